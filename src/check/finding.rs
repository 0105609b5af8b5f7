//! A mistake that was seen, as plain facts.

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
    /// `left` bytes are still on the stack; if negative, too many were popped.
    Unbalanced {
        call: Address,
        left: i16,
        pushed_by: Option<Address>,
    },
    ReturnWithoutCall,
    ReturnAddress {
        call: Option<Address>,
    },
    Overflow {
        blame: Address,
        depth: usize,
        call: Option<Address>,
        has_heap: bool,
    },
    Uninitialized {
        target: Address,
        pushed_by: Option<Address>,
        on_stack: bool,
    },
    /// The access starts `offset` bytes into an array of `size`, if that is known.
    OutOfBounds {
        offset: i16,
        len: u16,
        size: Option<u16>,
        array: Option<Address>,
    },
    WordAccessToByte {
        is_port: bool,
    },
    ByteInWord {
        store: Option<Address>,
        is_high: bool,
    },
    /// It lies `offset` bytes above SP.
    ReadsReturnAddress {
        call: Address,
        offset: u16,
    },
    Unscaled {
        x: u16,
        is_jump: bool,
    },
    NullPointer {
        overwrites_code: bool,
    },
    HeapOverrun {
        target: Address,
        made_by: Address,
    },
    UnsetInHeap {
        offset: u16,
        made_by: Address,
    },
    DeadLocal,
    IntoInstruction {
        from: Address,
        target: Address,
    },
    Unterminated {
        string: Option<Address>,
    },
    ConstantAsAddress {
        target: Address,
    },
    ExecutesData {
        from: Option<Address>,
    },
    WritesCode {
        target: Address,
    },
    WritesRom {
        target: Address,
    },
    BranchDiffers {
        cause: Address,
        is_taken: bool,
    },
    RegisterDiffers {
        cause: Option<Address>,
        register: Register,
        here: u16,
        there: u16,
    },
}

impl Mistake {
    /// The instruction at fault, if it is not the one that has just run.
    pub fn blamed(&self) -> Option<Address> {
        match *self {
            Self::Overflow { blame, .. } | Self::IntoInstruction { from: blame, .. } => Some(blame),
            _ => None,
        }
    }

    /// Whether the program goes on to run what was never meant to be run.
    pub fn derails(&self) -> bool {
        matches!(
            self,
            Self::Unbalanced { .. }
                | Self::ReturnWithoutCall
                | Self::ReturnAddress { .. }
                | Self::Overflow { .. }
                | Self::ExecutesData { .. }
                | Self::IntoInstruction { .. }
                | Self::Unscaled { is_jump: true, .. }
        )
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Unbalanced { .. } | Self::ReturnWithoutCall => Kind::UnbalancedStack,
            Self::ReturnAddress { .. } => Kind::ReturnAddressOverwritten,
            Self::Overflow { .. } => Kind::StackOverflow,
            Self::Uninitialized { .. } | Self::UnsetInHeap { .. } | Self::DeadLocal => {
                Kind::UninitializedRead
            }
            Self::ReadsReturnAddress { .. } => Kind::ReadsReturnAddress,
            Self::Unscaled { .. } => Kind::UnscaledIndex,
            Self::NullPointer {
                overwrites_code: false,
            } => Kind::NullPointer,
            Self::HeapOverrun { .. } => Kind::HeapOverrun,
            Self::IntoInstruction { .. } => Kind::IntoAnInstruction,
            Self::OutOfBounds { .. } => Kind::OutOfBounds,
            Self::WordAccessToByte { .. } | Self::ByteInWord { .. } => Kind::WidthMismatch,
            Self::Unterminated { .. } => Kind::UnterminatedString,
            Self::ConstantAsAddress { .. } => Kind::ConstantAsAddress,
            Self::ExecutesData { .. } => Kind::ExecutesData,
            Self::WritesCode { .. }
            | Self::NullPointer {
                overwrites_code: true,
            } => Kind::WritesCode,
            Self::WritesRom { .. } => Kind::WritesRom,
            Self::BranchDiffers { .. } | Self::RegisterDiffers { .. } => Kind::DiffersInPep9,
        }
    }
}
