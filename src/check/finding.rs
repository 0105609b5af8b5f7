//! A mistake that was seen, as plain facts.

use super::Kind;
use crate::isa::{Address, Register};

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// The offending instruction.
    pub at: Address,
    pub(super) detail: Detail,
}

impl Finding {
    pub fn kind(&self) -> Kind {
        self.detail.kind()
    }
}

/// An `Address` here is that of a related statement, unless it is called `target`.
#[derive(Clone, Copy, Debug)]
pub(super) enum Detail {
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
        size: Option<u16>,
        array: Option<Address>,
    },
    WordAccessToByte {
        is_port: bool,
    },
    ByteInWord {
        store: Option<Address>,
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

impl Detail {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Unbalanced { .. } | Self::ReturnWithoutCall => Kind::UnbalancedStack,
            Self::ReturnAddress { .. } => Kind::ReturnAddressOverwritten,
            Self::Overflow { .. } => Kind::StackOverflow,
            Self::Uninitialized { .. } => Kind::UninitializedRead,
            Self::OutOfBounds { .. } => Kind::OutOfBounds,
            Self::WordAccessToByte { .. } | Self::ByteInWord { .. } => Kind::WidthMismatch,
            Self::Unterminated { .. } => Kind::UnterminatedString,
            Self::ConstantAsAddress { .. } => Kind::ConstantAsAddress,
            Self::ExecutesData { .. } => Kind::ExecutesData,
            Self::WritesCode { .. } => Kind::WritesCode,
            Self::WritesRom { .. } => Kind::WritesRom,
            Self::BranchDiffers { .. } | Self::RegisterDiffers { .. } => Kind::DiffersInPep9,
        }
    }
}
