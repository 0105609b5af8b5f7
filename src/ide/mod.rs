//! What an editor asks: functions of a source and a position, with plain results.

pub mod help;

mod document;

pub use document::Document;
