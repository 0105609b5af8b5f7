//! The ports carry Latin-1; the world outside speaks UTF-8.

use std::borrow::Cow;

use encoding_rs::{Decoder, DecoderResult, UTF_8};

/// Turns input text, in pieces of any size, into the bytes that the input port gives.
pub struct InputDecoder(Decoder);

impl Default for InputDecoder {
    fn default() -> Self {
        Self(UTF_8.new_decoder())
    }
}

impl InputDecoder {
    /// Drops CR. What Latin-1 lacks becomes `?`, once for each UTF-16 unit or invalid byte.
    pub fn decode(&mut self, mut bytes: &[u8]) -> Vec<u8> {
        let mut decoded = Vec::with_capacity(bytes.len());
        let mut units = [0_u16; 1024];
        loop {
            let (result, read, written) = self.0.decode_to_utf16_without_replacement(bytes, &mut units, false);
            let latin1 = units[..written].iter().map(|&unit| u8::try_from(unit).unwrap_or(b'?'));
            decoded.extend(latin1.filter(|&byte| byte != b'\r'));
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return decoded,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(len, _) => decoded.extend(std::iter::repeat_n(b'?', len.into())),
            }
        }
    }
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

    #[test]
    fn input_is_the_same_however_it_is_cut() {
        let text = ["\u{FEFF}a\r\né€😀".as_bytes(), b"\xFF\xE2\x82z\xC3"].concat();
        for size in 1..=text.len() {
            let mut decoder = InputDecoder::default();
            let bytes: Vec<u8> = text.chunks(size).flat_map(|piece| decoder.decode(piece)).collect();
            assert_eq!(bytes, b"a\n\xE9??????z", "pieces of {size}");
        }
    }
}
