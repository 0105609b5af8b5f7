//! Files that are not plain text.

use thiserror::Error;

/// How much of a file is enough to tell.
const SAMPLE: usize = 4096;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum NotText {
    #[error("this is a word-processor file (RTF), not plain text")]
    Rtf,
    #[error("this is a word-processor file or a zip archive, not plain text")]
    Zip,
    #[error("this is a word-processor file or a spreadsheet, not plain text")]
    Office,
    #[error("this is a PDF document, not plain text")]
    Pdf,
    #[error("this is UTF-16 text without a byte order mark, not plain text")]
    UnmarkedUtf16,
    #[error("this is UTF-32 text, not plain text")]
    Utf32,
    #[error("this is a binary or word-processor file, not plain text")]
    Binary,
}

impl NotText {
    pub const HELP: &str = "save it as plain text (UTF-8), from a text editor";

    pub fn of(bytes: &[u8]) -> Option<Self> {
        let sample = &bytes[..bytes.len().min(SAMPLE)];
        let kind = match sample {
            // Byte order marks. UTF-16 that has one is text that we can read.
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Self::Utf32,
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => return None,

            _ if sample.starts_with(b"{\\rtf") => Self::Rtf,
            _ if sample.starts_with(b"PK\x03\x04") => Self::Zip,
            _ if sample.starts_with(b"\xD0\xCF\x11\xE0") => Self::Office,
            _ if sample.starts_with(b"%PDF-") => Self::Pdf,

            // Each in both byte orders.
            _ if is_wide_text(sample, 2, 0) || is_wide_text(sample, 2, 1) => Self::UnmarkedUtf16,
            _ if is_wide_text(sample, 4, 0) || is_wide_text(sample, 4, 3) => Self::Utf32,
            _ if is_binary(sample) => Self::Binary,
            _ => return None,
        };
        Some(kind)
    }

    /// The same for a program's input or output, where control characters may be meant.
    pub fn of_data(bytes: &[u8]) -> Option<Self> {
        Self::of(bytes).filter(|&kind| kind != Self::Binary)
    }
}

/// Whether `sample` reads as units of `unit_len` bytes that are mostly Latin characters. Such a
/// unit is all zeros but for its byte number `low`.
fn is_wide_text(sample: &[u8], unit_len: usize, low: usize) -> bool {
    let units = sample.len() / unit_len;
    let high_bytes = units * (unit_len - 1);

    let low_bytes = sample.iter().skip(low).step_by(unit_len);
    let low_zeros = low_bytes.filter(|&&byte| byte == 0).count();
    let high_zeros = count_zeros(sample) - low_zeros;

    let are_low_bytes_used = low_zeros * 8 < units;
    let are_high_bytes_empty = high_zeros * 4 >= high_bytes * 3;
    units >= 2 && are_low_bytes_used && are_high_bytes_empty
}

/// Text may have a stray zero byte, and a few control characters: four, and one in every sixteen.
fn is_binary(sample: &[u8]) -> bool {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let controls = sample.iter().filter(is_control).count();
    count_zeros(sample) > 1 || controls > 4 + sample.len() / 16
}

fn count_zeros(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == 0).count()
}
