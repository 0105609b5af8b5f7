//! The sixteen functions of the ALU.

use super::quirks::{Quirk, Quirks};

const SIGN: u8 = 0x80;

/// In the order of the values of the signal `ALU`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Pass,
    Add,
    AddWithCarry,
    Subtract,
    SubtractWithCarry,
    And,
    Nand,
    Or,
    Nor,
    Xor,
    Not,
    ShiftLeft,
    RotateLeft,
    ShiftRight,
    RotateRight,
    ToFlags,
}

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub result: u8,
    pub n: bool,
    pub z: bool,
    pub v: bool,
    pub c: bool,
}

impl Output {
    fn new(result: u8, v: bool, c: bool) -> Self {
        Self {
            result,
            n: result & SIGN != 0,
            z: result == 0,
            v,
            c,
        }
    }

    fn plain(result: u8) -> Self {
        Self::new(result, false, false)
    }
}

impl Function {
    pub const ALL: [Self; 16] = [
        Self::Pass,
        Self::Add,
        Self::AddWithCarry,
        Self::Subtract,
        Self::SubtractWithCarry,
        Self::And,
        Self::Nand,
        Self::Or,
        Self::Nor,
        Self::Xor,
        Self::Not,
        Self::ShiftLeft,
        Self::RotateLeft,
        Self::ShiftRight,
        Self::RotateRight,
        Self::ToFlags,
    ];

    pub fn numbered(number: u8) -> Self {
        Self::ALL[usize::from(number) % Self::ALL.len()]
    }

    pub fn number(self) -> u8 {
        self as u8
    }

    pub fn uses_b(self) -> bool {
        (Self::Add.number()..=Self::Xor.number()).contains(&self.number())
    }

    pub fn uses_carry(self) -> bool {
        matches!(
            self,
            Self::AddWithCarry | Self::SubtractWithCarry | Self::RotateLeft | Self::RotateRight
        )
    }

    /// The function that does the same for the second byte of a word, if a carry must pass between the two.
    pub fn with_carry(self) -> Option<Self> {
        match self {
            Self::Add | Self::AddWithCarry => Some(Self::AddWithCarry),
            Self::Subtract | Self::SubtractWithCarry => Some(Self::SubtractWithCarry),
            Self::ShiftLeft | Self::RotateLeft => Some(Self::RotateLeft),
            Self::ShiftRight | Self::RotateRight => Some(Self::RotateRight),
            _ => None,
        }
    }

    /// `a` is the left input, and `b` the B bus.
    pub fn apply(self, a: u8, b: u8, carry: bool, quirks: Quirks) -> Output {
        match self {
            Self::Pass => Output::plain(a),
            Self::Add => add(a, b, false, quirks),
            Self::AddWithCarry => add(a, b, carry, quirks),
            Self::Subtract => add(a, !b, true, quirks),
            Self::SubtractWithCarry => add(a, !b, carry, quirks),
            Self::And => Output::plain(a & b),
            Self::Nand => Output::plain(!(a & b)),
            Self::Or => Output::plain(a | b),
            Self::Nor => Output::plain(!(a | b)),
            Self::Xor => Output::plain(a ^ b),
            Self::Not => Output::plain(!a),
            Self::ShiftLeft => shift_left(a, false, quirks),
            Self::RotateLeft => shift_left(a, carry, quirks),
            Self::ShiftRight => shift_right(a, a & SIGN != 0),
            Self::RotateRight => shift_right(a, carry),
            Self::ToFlags => Output {
                result: 0,
                n: a & 0b1000 != 0,
                z: a & 0b0100 != 0,
                v: a & 0b0010 != 0,
                c: a & 0b0001 != 0,
            },
        }
    }
}

fn add(a: u8, b: u8, carry: bool, quirks: Quirks) -> Output {
    let sum = u16::from(a) + u16::from(b) + u16::from(carry);
    let result = sum as u8;
    let overflows = (a ^ result) & (b ^ result) & SIGN != 0;
    let loses_carry = sum == 0x1FF && quirks.has(Quirk::LostCarry);
    Output::new(result, overflows, sum > 0xFF && !loses_carry)
}

fn shift_left(a: u8, entering: bool, quirks: Quirks) -> Output {
    let result = a << 1 | u8::from(entering);
    let leaving = a & SIGN != 0;
    let mut output = Output::new(result, (a ^ result) & SIGN != 0, leaving);
    output.z |= leaving && quirks.has(Quirk::ShiftSetsZ);
    output
}

fn shift_right(a: u8, entering: bool) -> Output {
    Output::new(u8::from(entering) << 7 | a >> 1, false, a & 1 != 0)
}
