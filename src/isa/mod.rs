//! The instruction set: one table that the assembler, the machine and the help all read.

mod address;
mod map;
mod mnemonics;
mod mode;
mod operation;
mod parts;
mod table;

pub use address::{Address, Extent, Width};
pub use map::MemoryMap;
pub use mnemonics::{Mnemonics, RenameError, TrapRename};
pub use mode::{Mode, ModeSet};
pub use operation::{Compute, Condition, Operation, Register, Trap};
pub use parts::Parts;
pub use table::{Decoded, INSTRUCTIONS, Instruction, decode};
