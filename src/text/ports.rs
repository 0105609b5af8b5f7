//! The ports carry Latin-1; the world outside speaks Unicode.

use std::borrow::Cow;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use super::NotText;
use super::encoding::{Encoding, ends_lines_with_cr};

/// Turns input, in pieces of any size, into the bytes that the input port gives. What Latin-1
/// lacks becomes `?`.
///
/// The encoding and the kind of line end are those of the first piece that shows them.
#[derive(Default)]
pub struct InputDecoder {
    /// Absent while there has been only ASCII.
    decoder: Option<Decoder>,
    /// Bytes that may be the start of a UTF-8 sequence.
    held: Vec<u8>,
    has_started: bool,
    /// Absent while there has been no line end.
    cr_ends_lines: Option<bool>,
    /// Whether the last byte was a CR, whose LF may be in the next piece.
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
        let is_first = !self.has_started;
        self.has_started = true;
        if is_first && let Some(not_text) = NotText::of_data(piece) {
            return Err(not_text);
        }

        let mut bytes = std::mem::take(&mut self.held);
        bytes.extend_from_slice(piece);
        if self.decoder.is_none() && !bytes.is_ascii() {
            self.learn_encoding(&mut bytes, is_last);
        }
        if let Some(decoder) = &mut self.decoder {
            bytes = to_latin1(decoder, &bytes);
        }

        self.convert_line_ends(&mut bytes);
        Ok(bytes)
    }

    /// Chooses the decoder. If all that is not ASCII is a UTF-8 sequence which the end of the
    /// piece has cut short, it is too early to tell, and those bytes are held back.
    fn learn_encoding(&mut self, bytes: &mut Vec<u8>, is_last: bool) {
        let whole = match str::from_utf8(bytes) {
            Err(error) if error.error_len().is_none() && !is_last => error.valid_up_to(),
            _ => bytes.len(),
        };

        if bytes[..whole].is_ascii() {
            self.held = bytes.split_off(whole);
        } else {
            self.decoder = Some(Encoding::of(&bytes[..whole]).decoder());
        }
    }

    /// Leaves one LF at the end of each line, and no CR.
    fn convert_line_ends(&mut self, bytes: &mut Vec<u8>) {
        let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
        if self.cr_ends_lines.is_none() && bytes.iter().any(is_line_end) {
            self.cr_ends_lines = Some(ends_lines_with_cr(&latin1_to_string(bytes)));
        }

        if self.cr_ends_lines == Some(true) {
            self.turn_cr_into_lf(bytes);
        } else if bytes.contains(&b'\r') {
            bytes.retain(|&byte| byte != b'\r');
        }
    }

    fn turn_cr_into_lf(&mut self, bytes: &mut Vec<u8>) {
        bytes.retain_mut(|byte| {
            let is_lf_of_crlf = self.is_after_cr && *byte == b'\n';
            self.is_after_cr = *byte == b'\r';
            if self.is_after_cr {
                *byte = b'\n';
            }
            !is_lf_of_crlf
        });
    }
}

fn latin1_or_question_mark(unit: u16) -> u8 {
    u8::try_from(unit).unwrap_or(b'?')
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
                .copied()
                .map(latin1_or_question_mark),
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
        .map(latin1_or_question_mark)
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
        let saved_three_ways = [
            "\u{FEFF}a\r\nJosé".as_bytes(),
            "a\nJosé".as_bytes(),
            b"a\rJos\xE9",
        ];

        for size in 1..=official.len() {
            let decoded = in_pieces(InputDecoder::official(), &official, size);
            assert_eq!(decoded, b"a\n\xE9??????z");

            for text in saved_three_ways {
                let decoded = in_pieces(InputDecoder::default(), text, size);
                assert_eq!(decoded, b"a\nJos\xE9", "{text:?} by {size}");
            }
        }
    }
}
