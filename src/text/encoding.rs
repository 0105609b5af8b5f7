//! The encodings that editors save source files in.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that it can be saved the same way again.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    scheme: &'static encoding_rs::Encoding,
    marked: bool,
}

/// Reads a file as UTF-8, as UTF-16 if a byte order mark says so, or as Windows-1252.
pub fn decode_file(bytes: &[u8]) -> (String, Encoding) {
    let (scheme, mark_len) = encoding_rs::Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, _) = scheme.decode_without_bom_handling(&bytes[mark_len..]);
    (text.into_owned(), Encoding { scheme, marked: mark_len > 0 })
}

/// Windows-1252 text almost never holds a valid multibyte sequence, so one of those means damaged UTF-8.
fn guess(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    if bytes.is_ascii() || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) { UTF_8 } else { WINDOWS_1252 }
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.marked { format!("\u{FEFF}{text}") } else { text.into() };
        if self.scheme == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.scheme == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.scheme.encode(&text).0.into_owned()
        }
    }
}
