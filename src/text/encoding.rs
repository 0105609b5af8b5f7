//! The one rule that turns a file into text: a byte order mark, else UTF-8 if all of it is valid,
//! else Windows-1252.

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that it can be saved the same way again.
#[derive(Clone, Copy, Debug)]
pub struct Encoding {
    scheme: &'static encoding_rs::Encoding,
    /// Whether it starts with a byte order mark.
    marked: bool,
}

pub fn decode_file(bytes: &[u8]) -> (String, Encoding) {
    let encoding = Encoding::of(bytes);
    let (text, _had_errors) = encoding.scheme.decode_with_bom_removal(bytes);
    (text.into_owned(), encoding)
}

/// Whether CR ends the lines of `text`. Some tools add one last LF to such a file.
pub fn ends_lines_with_cr(text: &str) -> bool {
    let inner = text.trim_end_matches(['\r', '\n']);
    !inner.contains('\n') && (inner.contains('\r') || text.ends_with('\r'))
}

/// `text` with LF at the end of its lines. A CR that does not end a line is deleted, as in the
/// official tools.
pub fn with_line_feeds(text: &str) -> String {
    if ends_lines_with_cr(text) {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.replace('\r', "")
    }
}

impl Encoding {
    pub(super) fn of(bytes: &[u8]) -> Self {
        if let Some((scheme, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self {
                scheme,
                marked: true,
            };
        }

        let is_utf8 = str::from_utf8(bytes).is_ok();
        Self {
            scheme: if is_utf8 { UTF_8 } else { WINDOWS_1252 },
            marked: false,
        }
    }

    pub fn name(self) -> &'static str {
        self.scheme.name()
    }

    pub(super) fn decoder(self) -> Decoder {
        self.scheme.new_decoder_with_bom_removal()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.marked {
            format!("\u{FEFF}{text}")
        } else {
            text.into()
        };

        // encoding_rs reads UTF-16, but does not write it.
        if self.scheme == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.scheme == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (bytes, ..) = self.scheme.encode(&text);
            bytes.into_owned()
        }
    }
}
