//! Sets of flags and register halves: what an instruction reads and writes.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Sub};

use super::{Compute, Condition, Instruction, Mode, Operation, Register, Width};

/// The flags have the bits that they have in `0000NZVC`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts(u8);

impl Parts {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);
    pub const C: Self = Self(1);
    pub const V: Self = Self(2);
    pub const Z: Self = Self(4);
    pub const N: Self = Self(8);
    pub const NZ: Self = Self(12);
    pub const NZC: Self = Self(13);
    pub const NZV: Self = Self(14);
    pub const NZVC: Self = Self(15);

    pub const fn low(register: Register) -> Self {
        Self(0x10 << (2 * register as u8))
    }

    pub const fn whole(register: Register) -> Self {
        Self(Self::low(register).0 * 3)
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
        flags
            .into_iter()
            .filter(|&(flag, _)| self.meets(flag))
            .try_for_each(|(_, letter)| f.write_str(letter))
    }
}

impl Instruction {
    /// What it takes from the flags, A and X when it is in `mode`. A trap is taken to be the standard one.
    pub fn reads(&self, mode: Mode) -> Parts {
        use Compute::*;
        let index = if mode.uses_index() {
            Parts::whole(Register::X)
        } else {
            Parts::NONE
        };
        index
            | match self.operation {
                Operation::Branch(Condition::LessOrEqual | Condition::Greater) => Parts::NZ,
                Operation::Branch(Condition::Less | Condition::GreaterOrEqual) => Parts::N,
                Operation::Branch(Condition::Equal | Condition::NotEqual) => Parts::Z,
                Operation::Branch(Condition::Overflow) => Parts::V,
                Operation::Branch(Condition::Carry) => Parts::C,
                Operation::Compute(MoveSpToA | AddSp | SubtractSp | LoadWord | LoadByte, _) => {
                    Parts::NONE
                }
                Operation::Compute(MoveFlagsToA, _) => Parts::NZVC,
                Operation::Compute(RotateLeft | RotateRight, register) => {
                    Parts::whole(register) | Parts::C
                }
                Operation::Compute(MoveAToFlags | CompareByte, register)
                | Operation::Store(register, Width::Byte) => Parts::low(register),
                Operation::Compute(_, register) | Operation::Store(register, _) => {
                    Parts::whole(register)
                }
                _ => Parts::NONE,
            }
    }

    /// What it sets among the flags, A and X.
    pub fn writes(&self) -> Parts {
        use Compute::*;
        self.flags
            | match self.operation {
                Operation::ReturnFromTrap => Parts::ALL,
                Operation::Compute(
                    MoveAToFlags | AddSp | SubtractSp | CompareWord | CompareByte,
                    _,
                ) => Parts::NONE,
                Operation::Compute(LoadByte | MoveFlagsToA, register) => Parts::low(register),
                Operation::Compute(_, register) => Parts::whole(register),
                _ => Parts::NONE,
            }
    }
}
