//! Object code as text.

mod lax;
mod look_alikes;
mod official;

use std::sync::Arc;

pub use lax::read_laxly;
pub use official::warn_if_unofficial;

use super::LARGEST_PROGRAM;
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::text::object_words::{before_terminator, is_hex, words};
use crate::text::{LookAlike, excerpt};

const BYTES_IN_LINE: usize = 16;
const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

/// The official form: sixteen bytes to a line, then `zz`.
pub fn write(bytes: &[u8]) -> String {
    let mut text = String::new();

    for (count, &byte) in (1..).zip(bytes) {
        text.push(HEX_DIGITS[usize::from(byte >> 4)].into());
        text.push(HEX_DIGITS[usize::from(byte & 0xF)].into());

        let ends_line = count % BYTES_IN_LINE == 0;
        text.push(if ends_line { '\n' } else { ' ' });
    }
    text + "zz\n"
}

/// Reads hex in any spacing, with `;` comments and an optional `zz`. Nothing else is passed over.
pub fn read(source: &Arc<Source>) -> Result<Vec<u8>, Report> {
    if words(source.text()).next().is_none() {
        return Err(empty_file(source).into());
    }
    if let Some(error) = look_alikes::refusal(source) {
        return Err(error.into());
    }

    let mut reader = Reader::default();
    let faults = words(source.text()).filter_map(|word| Some((reader.take(word).err()?, word)));
    let report = Report::of(faults, |(fault, word)| fault.explain(source, word));
    if report.shown.is_empty() {
        return Ok(reader.bytes);
    }

    match source.not_text_error() {
        Some(cause) => Err(cause.into()),
        None => Err(report),
    }
}

fn empty_file(source: &Source) -> Diagnostic {
    let name = &source.name;
    Diagnostic::error(format!("{name}: this file is empty: it has no object code"))
        .coded("empty-object")
        .help("assemble the source again, or type its bytes in hex")
}

#[derive(Default)]
struct Reader {
    bytes: Vec<u8>,
    /// The last word was `zz`, or ended in it.
    has_just_ended: bool,
}

impl Reader {
    /// Text after the end and a program that is too large are each told once, at their first word.
    fn take(&mut self, word: &str) -> Result<(), WordFault> {
        let before_end = before_terminator(word);
        let follows_end = std::mem::replace(&mut self.has_just_ended, before_end.is_some());
        if follows_end {
            return Err(WordFault::AfterEnd);
        }

        let digits = before_end.unwrap_or(word);
        if !is_hex(digits) {
            return Err(WordFault::NotHex);
        }
        if !digits.len().is_multiple_of(2) {
            return Err(WordFault::HalfAByte);
        }

        let had_room = self.bytes.len() <= LARGEST_PROGRAM;
        for at in (0..digits.len()).step_by(2) {
            let byte = u8::from_str_radix(&digits[at..at + 2], 16);
            self.bytes.push(byte.map_err(|_| WordFault::NotHex)?);
        }
        if had_room && self.bytes.len() > LARGEST_PROGRAM {
            return Err(WordFault::TooLarge);
        }
        Ok(())
    }
}

enum WordFault {
    NotHex,
    HalfAByte,
    AfterEnd,
    TooLarge,
}

impl WordFault {
    fn explain(self, source: &Arc<Source>, word: &str) -> Diagnostic {
        if let Some((part, character)) = LookAlike::find(word) {
            return bad_object(source, part, character.message(part)).help(character.help());
        }

        let text = excerpt(word);
        let (message, help) = match self {
            Self::NotHex => (
                format!("`{text}` is not hex"),
                "object code is pairs of the digits 0-9 and A-F, without `0x`",
            ),
            Self::HalfAByte => (
                format!("`{text}` has an odd number of hex digits"),
                "every byte takes two digits",
            ),
            Self::AfterEnd => (
                format!("`{text}` follows the `zz` that ends the code"),
                "remove it, or put `;` before it",
            ),
            Self::TooLarge => (
                format!("the object code is larger than {LARGEST_PROGRAM} bytes"),
                "memory holds no more",
            ),
        };
        bad_object(source, word, message).help(help)
    }
}

/// An error about `part`, which is a slice of the text of `source`.
fn bad_object(source: &Arc<Source>, part: &str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message)
        .coded("bad-object")
        .at(source, source.span_of(part), "")
}
