//! Object code as Pep9Term reads it.

use crate::text::object_words::is_hex;

/// Each piece that is a hex number from -8000 to 7FFF gives its low byte. Any other is skipped in
/// silence.
pub fn read_laxly(text: &str) -> Vec<u8> {
    text.replace('\r', "")
        .split([' ', '\n'])
        .filter_map(signed_word)
        .map(|number| number as u8)
        .collect()
}

fn signed_word(piece: &str) -> Option<i16> {
    let piece = piece.trim();
    let unsigned = piece.strip_prefix(['+', '-']).unwrap_or(piece);
    let digits = unsigned
        .strip_prefix("0x")
        .or_else(|| unsigned.strip_prefix("0X"))
        .unwrap_or(unsigned);
    if !is_hex(digits) {
        return None;
    }

    let magnitude = i32::from_str_radix(digits, 16).ok()?;
    let sign = if piece.starts_with('-') { -1 } else { 1 };
    i16::try_from(sign * magnitude).ok()
}
