//! A mistake that was seen, as plain facts. `wording` puts it into words.

use crate::isa::{Address, Register};
use crate::lint::Kind;

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// The offending instruction.
    pub at: Address,
    pub(super) mistake: Mistake,
}

impl Finding {
    pub fn kind(&self) -> Kind {
        self.mistake.kind()
    }
}

/// An `Address` here is that of a related statement, unless it is called `target`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mistake {
    Unbalanced(Unbalanced),
    UnbalancedHandler {
        trap: Address,
        left: i16,
    },
    ReturnWithoutCall,
    WritesReturnAddress {
        call: Option<Address>,
    },
    ReadsReturnAddress {
        call: Address,
        offset: u16,
    },
    Overflow(Overflow),

    UnsetOnStack {
        pushed_by: Option<Address>,
    },
    UnsetByCaller {
        call: Address,
        pushed_by: Option<Address>,
    },
    UnsetInHeap {
        offset: u16,
        made_by: Address,
    },
    UnsetElsewhere {
        target: Address,
    },
    DeadLocal,

    OutOfBounds(Overreach),
    OutsideLocals {
        x: i16,
    },
    WordAccessToByte,
    WordAccessToPort,
    ByteInWord {
        store: Option<Address>,
        half: Half,
    },
    OddIndex {
        x: i16,
    },
    Unterminated {
        string: Option<Address>,
    },

    NullPointer {
        overwrites_code: bool,
    },
    HeapOverrun {
        target: Address,
        made_by: Address,
    },
    ConstantAsAddress {
        target: Address,
    },
    WritesCode {
        target: Address,
    },
    WritesRom {
        target: Address,
    },

    OddJump {
        x: i16,
    },
    UndoubledJump {
        x: i16,
    },
    IntoInstruction {
        from: Address,
        target: Address,
    },
    ExecutesData {
        from: Option<Address>,
    },

    BranchDiffers {
        cause: Address,
        is_taken: bool,
    },
    RegisterDiffers(RegisterDifference),
}

/// RET runs with SP not where its CALL left it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unbalanced {
    pub call: Address,
    /// How many bytes are still on the stack. It is negative if too many were popped.
    pub left: i16,
    pub pushed_by: Option<Address>,
}

/// The stack has grown down into the program or its heap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overflow {
    /// The push, or the CALL that it was for.
    pub blame: Address,
    /// How many calls are live, and the innermost of them.
    pub depth: usize,
    pub call: Option<Address>,
    pub has_heap: bool,
}

/// An access starts `offset` bytes into an array of `size` bytes, and does not fit in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overreach {
    pub offset: i16,
    pub size: u16,
    pub made_by: Option<Address>,
}

/// One of the two bytes of a word.
#[derive(Clone, Copy, Debug)]
pub(super) enum Half {
    High,
    Low,
}

/// A register gets the value `here`, and would get the value `there` in the official tools.
#[derive(Clone, Copy, Debug)]
pub(super) struct RegisterDifference {
    /// The instruction that set the flags differently, unless it is this one that differs.
    pub cause: Option<Address>,
    pub register: Register,
    pub here: u16,
    pub there: u16,
}

impl Mistake {
    /// The instruction at fault, if it is not the one that has just run.
    pub fn blamed(&self) -> Option<Address> {
        match *self {
            Self::Overflow(overflow) => Some(overflow.blame),
            Self::IntoInstruction { from, .. } => Some(from),
            _ => None,
        }
    }

    /// Whether the program goes on to run what was never meant to be run.
    pub fn derails(&self) -> bool {
        matches!(
            self,
            Self::Unbalanced(_)
                | Self::UnbalancedHandler { .. }
                | Self::ReturnWithoutCall
                | Self::WritesReturnAddress { .. }
                | Self::Overflow(_)
                | Self::OddJump { .. }
                | Self::IntoInstruction { .. }
                | Self::ExecutesData { .. }
        )
    }

    pub fn kind(&self) -> Kind {
        match *self {
            Self::Unbalanced(_) | Self::UnbalancedHandler { .. } | Self::ReturnWithoutCall => {
                Kind::UnbalancedStack
            }
            Self::WritesReturnAddress { .. } => Kind::ReturnAddressOverwritten,
            Self::ReadsReturnAddress { .. } => Kind::ReadsReturnAddress,
            Self::Overflow(_) => Kind::StackOverflow,

            Self::UnsetOnStack { .. }
            | Self::UnsetByCaller { .. }
            | Self::UnsetInHeap { .. }
            | Self::UnsetElsewhere { .. }
            | Self::DeadLocal => Kind::UninitializedRead,

            Self::OutOfBounds(_) | Self::OutsideLocals { .. } => Kind::OutOfBounds,
            Self::WordAccessToByte | Self::WordAccessToPort | Self::ByteInWord { .. } => {
                Kind::WidthMismatch
            }
            Self::OddIndex { .. } | Self::OddJump { .. } | Self::UndoubledJump { .. } => {
                Kind::UnscaledIndex
            }
            Self::Unterminated { .. } => Kind::UnterminatedString,

            Self::NullPointer { overwrites_code } if overwrites_code => Kind::WritesCode,
            Self::NullPointer { .. } => Kind::NullPointer,
            Self::HeapOverrun { .. } => Kind::HeapOverrun,
            Self::ConstantAsAddress { .. } => Kind::ConstantAsAddress,
            Self::WritesCode { .. } => Kind::WritesCode,
            Self::WritesRom { .. } => Kind::WritesRom,

            Self::IntoInstruction { .. } => Kind::IntoAnInstruction,
            Self::ExecutesData { .. } => Kind::ExecutesData,
            Self::BranchDiffers { .. } | Self::RegisterDiffers(_) => Kind::DiffersInPep9,
        }
    }
}
