//! The ports carry Latin-1; the world outside speaks Unicode.

use std::borrow::Cow;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::NotText;
use super::encoding::{Encoding, ends_lines_with_cr};

/// Turns input, in pieces of any size, into the bytes that the input port gives. What Latin-1 lacks becomes `?`.
///
/// The encoding and the kind of line end are those of the first piece that shows them.
#[derive(Default)]
pub struct InputDecoder {
    /// Absent while there has been only ASCII.
    decoder: Option<Decoder>,
    /// Bytes that may be the start of a UTF-8 sequence.
    held: Vec<u8>,
    has_started: bool,
    cr_ends_lines: Option<bool>,
    is_after_cr: bool,
}

impl InputDecoder {
    /// Reads as Pep9Term does: UTF-8 unless a byte order mark says otherwise, and no CR counts.
    pub fn official() -> Self {
        Self {
            decoder: Some(UTF_8.new_decoder()),
            has_started: true,
            cr_ends_lines: Some(false),
            ..Self::default()
        }
    }

    pub fn decode(&mut self, piece: &[u8], is_last: bool) -> Result<Vec<u8>, NotText> {
        if !std::mem::replace(&mut self.has_started, true) {
            NotText::of_data(piece).map_or(Ok(()), Err)?;
        }
        let mut bytes = std::mem::take(&mut self.held);
        bytes.extend_from_slice(piece);
        if self.decoder.is_none() && !bytes.is_ascii() {
            let cut = str::from_utf8(&bytes)
                .err()
                .filter(|error| error.error_len().is_none() && !is_last);
            let whole = cut.map_or(bytes.len(), |error| error.valid_up_to());
            if bytes[..whole].is_ascii() {
                self.held = bytes.split_off(whole);
            } else {
                self.decoder = Some(Encoding::of(&bytes[..whole]).decoder());
            }
        }
        let decoded = self
            .decoder
            .as_mut()
            .map(|decoder| to_latin1(decoder, &bytes));
        Ok(self.with_line_feeds(decoded.unwrap_or(bytes)))
    }

    fn with_line_feeds(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.cr_ends_lines.is_none() && bytes.iter().any(|byte| matches!(byte, b'\r' | b'\n')) {
            self.cr_ends_lines = Some(ends_lines_with_cr(&latin1_to_string(&bytes)));
        }
        if self.cr_ends_lines == Some(true) {
            bytes.retain_mut(|byte| {
                let is_second_half =
                    std::mem::replace(&mut self.is_after_cr, *byte == b'\r') && *byte == b'\n';
                *byte = if self.is_after_cr { b'\n' } else { *byte };
                !is_second_half
            });
        } else if bytes.contains(&b'\r') {
            bytes.retain(|&byte| byte != b'\r');
        }
        bytes
    }
}

/// Gives one `?` for each UTF-16 unit that Latin-1 lacks, and for each invalid byte.
fn to_latin1(decoder: &mut Decoder, mut bytes: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(bytes.len());
    let mut units = [0_u16; 1024];
    loop {
        let (result, read, written) =
            decoder.decode_to_utf16_without_replacement(bytes, &mut units, false);
        decoded.extend(
            units[..written]
                .iter()
                .map(|&unit| u8::try_from(unit).unwrap_or(b'?')),
        );
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty => return decoded,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(len, _) => {
                decoded.extend(std::iter::repeat_n(b'?', len.into()))
            }
        }
    }
}

/// Text as the input port gives it, without CR.
pub fn string_to_latin1(text: &str) -> Vec<u8> {
    let units = text.strip_prefix('\u{FEFF}').unwrap_or(text).encode_utf16();
    units
        .map(|unit| u8::try_from(unit).unwrap_or(b'?'))
        .filter(|&byte| byte != b'\r')
        .collect()
}

pub fn latin1_to_string(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::mem::decode_latin1(bytes)
}

pub fn latin1_to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    match latin1_to_string(bytes) {
        Cow::Borrowed(ascii) => ascii.as_bytes().into(),
        Cow::Owned(text) => text.into_bytes().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_pieces(mut decoder: InputDecoder, text: &[u8], size: usize) -> Vec<u8> {
        let bytes: Vec<u8> = text
            .chunks(size)
            .flat_map(|piece| decoder.decode(piece, false).unwrap())
            .collect();
        [bytes, decoder.decode(&[], true).unwrap()].concat()
    }

    #[test]
    fn input_is_the_same_however_it_is_cut() {
        let official = ["\u{FEFF}a\r\né€😀".as_bytes(), b"\xFF\xE2\x82z\xC3"].concat();
        for size in 1..=official.len() {
            assert_eq!(
                in_pieces(InputDecoder::official(), &official, size),
                b"a\n\xE9??????z"
            );
            for text in [
                "\u{FEFF}a\r\nJosé".as_bytes(),
                "a\nJosé".as_bytes(),
                b"a\rJos\xE9",
            ] {
                assert_eq!(
                    in_pieces(InputDecoder::default(), text, size),
                    b"a\nJos\xE9",
                    "{text:?} by {size}"
                );
            }
        }
    }
}
