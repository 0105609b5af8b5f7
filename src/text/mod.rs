//! Text at the edges: the encodings of files, the conversion at the ports, and safe display.

mod encoding;
mod ports;
mod visible;

pub use encoding::decode_file;
pub use ports::{InputDecoder, latin1_to_string, latin1_to_utf8};
pub use visible::{count, excerpt, nearest, quote_bytes, suggestion, visible, visible_char, visible_line};
