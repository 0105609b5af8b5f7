//! Text at the edges: the encodings of files, the conversion at the ports, and safe display.

mod archive;
mod encoding;
mod language;
mod look_alike;
mod not_text;
pub mod object_words;
mod ports;
mod visible;

pub use archive::zipped;
pub use encoding::{decode_file, ends_lines_with_cr, with_line_feeds};
pub use language::Language;
pub use look_alike::LookAlike;
pub use not_text::NotText;
pub use object_words::resembles_object;
pub use ports::{InputDecoder, latin1_to_string, latin1_to_utf8, string_to_latin1};
pub use visible::{
    count, excerpt, nearest, quote_bytes, suggestion, visible, visible_char, visible_line,
};

/// The largest source, object or specification file.
pub const LARGEST_FILE: u64 = 8 << 20;
