//! Sets of flags and register halves: what an instruction reads and writes.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Sub};

use super::{Compute, Condition, Instruction, Mode, Operation, Register, Width};

/// A bit for each part. From the top: the high and low bytes of X, those of A, then N, Z, V and C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts(u8);

impl Parts {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);
    pub const C: Self = Self(0b0001);
    pub const V: Self = Self(0b0010);
    pub const Z: Self = Self(0b0100);
    pub const N: Self = Self(0b1000);
    pub const NZ: Self = Self(0b1100);
    pub const NZC: Self = Self(0b1101);
    pub const NZV: Self = Self(0b1110);
    pub const NZVC: Self = Self(0b1111);

    /// A register's low byte.
    pub const fn low(register: Register) -> Self {
        match register {
            Register::A => Self(0b0001_0000),
            Register::X => Self(0b0100_0000),
        }
    }

    pub const fn whole(register: Register) -> Self {
        match register {
            Register::A => Self(0b0011_0000),
            Register::X => Self(0b1100_0000),
        }
    }

    pub const fn bits(self) -> u8 {
        self.0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Parts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Parts {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Parts {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Parts {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Sub for Parts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self & !other
    }
}

/// The letters of the flags in the set.
impl fmt::Display for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = [
            (Self::N, "N"),
            (Self::Z, "Z"),
            (Self::V, "V"),
            (Self::C, "C"),
        ];
        for (flag, letter) in flags {
            if self.meets(flag) {
                f.write_str(letter)?;
            }
        }
        Ok(())
    }
}

impl Instruction {
    /// What it takes from the flags, A and X when it is in `mode`. A trap is taken to be the
    /// standard one.
    pub fn reads(&self, mode: Mode) -> Parts {
        let parts = match self.operation {
            Operation::Branch(condition) => flags_tested_by(condition),
            Operation::Compute(compute, register) => read_by(compute, register),
            Operation::Store(register, Width::Byte) => Parts::low(register),
            Operation::Store(register, Width::Word) => Parts::whole(register),
            _ => Parts::NONE,
        };

        if mode.uses_index() {
            return parts | Parts::whole(Register::X);
        }
        parts
    }

    /// What it sets among the flags, A and X.
    pub fn writes(&self) -> Parts {
        let beside_flags = match self.operation {
            Operation::ReturnFromTrap => Parts::ALL,
            Operation::Compute(compute, register) => written_by(compute, register),
            _ => Parts::NONE,
        };
        self.flags | beside_flags
    }
}

fn flags_tested_by(condition: Condition) -> Parts {
    match condition {
        Condition::Always => Parts::NONE,
        Condition::LessOrEqual | Condition::Greater => Parts::NZ,
        Condition::Less | Condition::GreaterOrEqual => Parts::N,
        Condition::Equal | Condition::NotEqual => Parts::Z,
        Condition::Overflow => Parts::V,
        Condition::Carry => Parts::C,
    }
}

fn read_by(compute: Compute, register: Register) -> Parts {
    use Compute::*;
    match compute {
        MoveSpToA | AddSp | SubtractSp | LoadWord | LoadByte => Parts::NONE,
        MoveFlagsToA => Parts::NZVC,
        RotateLeft | RotateRight => Parts::whole(register) | Parts::C,
        MoveAToFlags | CompareByte => Parts::low(register),
        _ => Parts::whole(register),
    }
}

/// The flags are left to the table.
fn written_by(compute: Compute, register: Register) -> Parts {
    use Compute::*;
    match compute {
        MoveAToFlags | AddSp | SubtractSp | CompareWord | CompareByte => Parts::NONE,
        LoadByte | MoveFlagsToA => Parts::low(register),
        _ => Parts::whole(register),
    }
}
