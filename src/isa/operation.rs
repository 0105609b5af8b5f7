//! What instructions do, apart from how they are spelled and encoded.

use super::Width;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Register {
    A,
    X,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operation {
    #[default]
    Stop,
    Return,
    ReturnFromTrap,
    Branch(Condition),
    Call,
    Trap(Trap),
    Compute(Compute, Register),
    Store(Register, Width),
}

/// When a branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Always,
    LessOrEqual,
    Less,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
    Overflow,
    Carry,
}

/// What a trap does under the standard operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    Nothing,
    DecimalInput,
    DecimalOutput,
    HexOutput,
    StringOutput,
}

/// An operation that changes only registers and flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compute {
    MoveSpToA,
    MoveFlagsToA,
    MoveAToFlags,
    Not,
    Negate,
    ShiftLeft,
    ShiftRight,
    RotateLeft,
    RotateRight,
    AddSp,
    SubtractSp,
    Add,
    Subtract,
    And,
    Or,
    CompareWord,
    CompareByte,
    LoadWord,
    LoadByte,
}

impl Operation {
    /// The width of the operand, for an instruction that has one.
    pub const fn width(self) -> Width {
        match self {
            Self::Compute(Compute::CompareByte | Compute::LoadByte, _)
            | Self::Store(_, Width::Byte)
            | Self::Trap(Trap::StringOutput) => Width::Byte,
            _ => Width::Word,
        }
    }

    /// Whether this is a branch or CALL, whose mode may be left out.
    pub const fn jumps(self) -> bool {
        matches!(self, Self::Branch(_) | Self::Call)
    }

    /// Whether it writes its operand.
    pub const fn stores(self) -> bool {
        matches!(self, Self::Store(..) | Self::Trap(Trap::DecimalInput))
    }

    /// Whether this is ADDSP or SUBSP.
    pub const fn moves_sp(self) -> bool {
        matches!(self, Self::Compute(Compute::AddSp | Compute::SubtractSp, _))
    }

    /// Whether this is SUBSP.
    pub const fn pushes(self) -> bool {
        matches!(self, Self::Compute(Compute::SubtractSp, _))
    }

    /// Whether control can go on to the instruction that follows in memory.
    pub const fn falls_through(self) -> bool {
        !matches!(
            self,
            Self::Stop | Self::Return | Self::ReturnFromTrap | Self::Branch(Condition::Always)
        )
    }
}
