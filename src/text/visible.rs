//! Wording for messages, and a user's text made safe to put in one.

use std::fmt::{Display, Write};

/// How many characters of a user's text a message quotes.
const LONGEST_EXCERPT: usize = 60;

/// Unicode's pictures of the control characters, such as ␛, start here.
const CONTROL_PICTURES: u32 = 0x2400;

/// A word that is more slips than this from a name is another word.
const MOST_SLIPS: usize = 2;

/// Replaces a character that would act on a terminal with one that only shows.
pub fn visible_char(c: char) -> char {
    match c {
        '\t' => c,
        '\0'..='\x1F' => {
            char::from_u32(CONTROL_PICTURES + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        // The last two ranges reorder the text that follows them.
        '\x7F'..='\u{9F}'
        | '\u{FFFE}'
        | '\u{FFFF}'
        | '\u{2028}'..='\u{202E}'
        | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// `text` with its line feeds kept and every other control character made harmless.
pub fn visible(text: &str) -> String {
    text.chars()
        .map(|c| if c == '\n' { c } else { visible_char(c) })
        .collect()
}

/// `text` as one harmless line.
pub fn visible_line(text: &str) -> String {
    text.chars().map(visible_char).collect()
}

/// The start of `text`, as one harmless line.
pub fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(visible_char);
    let start: String = chars.by_ref().take(LONGEST_EXCERPT).collect();
    if chars.next().is_some() {
        start + "..."
    } else {
        start
    }
}

/// `bytes` between two `quote`s, with the escapes of Pep/9 assembly language.
pub fn quote_bytes(bytes: &[u8], quote: char) -> String {
    let mut text = String::from(quote);
    for &byte in bytes {
        match char::from(byte) {
            '\n' => text.push_str("\\n"),
            '\t' => text.push_str("\\t"),
            c if c == quote || c == '\\' => text.extend(['\\', c]),
            c @ ' '..='~' => text.push(c),
            _ => _ = write!(text, "\\x{byte:02X}"),
        }
    }
    text.push(quote);
    text
}

/// `1 byte`, `2 bytes`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// What to put after a complaint about a name, if another may have been meant.
pub fn suggestion(name: Option<&str>) -> String {
    name.map(|name| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    if word.len() > LONGEST_EXCERPT {
        return None;
    }
    let word = word.to_lowercase();

    // One slip is allowed for every three letters, but never a slip in every letter.
    let by_length = word.chars().count().div_ceil(3);
    let allowed = by_length.min(MOST_SLIPS).min(word.len().saturating_sub(1));

    let mut best = None;
    let mut fewest_slips = allowed + 1;
    for candidate in candidates {
        // Comparing the lengths first saves most of the work.
        if candidate.len().abs_diff(word.len()) > allowed {
            continue;
        }

        let slips = strsim::osa_distance(&word, &candidate.to_lowercase());
        if slips < fewest_slips {
            best = Some(candidate);
            fewest_slips = slips;
        }
    }
    best
}
