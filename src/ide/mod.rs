//! What an editor asks: functions of a source and a position, with plain results. A position is a byte offset.

mod completion;
mod document;
pub mod help;
mod hover;
mod microcode;
mod navigation;
mod structure;
#[cfg(test)]
mod tests;
mod trial;

pub use completion::Offered;
pub use document::{Document, marks};
pub use microcode::MicroDocument;
pub use navigation::RenameError;
pub use structure::SymbolKind;
pub use trial::Trial;
