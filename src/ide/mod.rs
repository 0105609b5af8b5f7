//! What an editor asks: functions of a source and a position, with plain results. A position is a byte offset.

pub mod bits;
mod completion;
mod document;
mod frame;
pub mod help;
mod hover;
mod microcode;
mod navigation;
mod structure;
mod symbol_table;
#[cfg(test)]
mod tests;
mod trial;
mod unfinished;

pub use completion::Offered;
pub use document::{Document, marks};
#[cfg(test)]
pub use frame::FrameRefusal;
pub use frame::{FrameAction, FrameEdit};
pub use microcode::{MicroDocument, MicroOptions};
pub use navigation::RenameError;
pub use structure::SymbolKind;
pub use symbol_table::SymbolRow;
pub use trial::Trial;
pub use unfinished::may_be_unfinished;
