//! The words of object code, for its reader and for telling it from source.

/// Everything between blanks, without `;` comments.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        let before_comment = line.split(';').next().unwrap_or_default();
        before_comment.split_whitespace()
    })
}

/// The part of `word` before a terminator, if it ends in one.
pub fn before_terminator(word: &str) -> Option<&str> {
    word.strip_suffix("zz").or_else(|| word.strip_suffix("ZZ"))
}

pub fn is_hex(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `text` is meant as object code, though it may have mistakes.
pub fn resembles_object(text: &str) -> bool {
    let mut hex_words = 0_usize;
    let mut other_words = 0_usize;

    for word in words(text) {
        let is_assembly = word.starts_with('.') || word.contains([':', ',']);
        if is_assembly {
            return false;
        }

        let digits = before_terminator(word).unwrap_or(word);
        if is_hex(digits) && digits.len().is_multiple_of(2) {
            hex_words += 1;
        } else {
            other_words += 1;
        }
    }

    hex_words > other_words
}
