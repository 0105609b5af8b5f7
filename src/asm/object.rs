//! Object code as text.

use std::sync::Arc;

use super::LARGEST_PROGRAM;
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::text::object_words::{before_terminator, is_hex, words};
use crate::text::{LookAlike, excerpt};

const BYTES_IN_LINE: usize = 16;

/// The official form: sixteen bytes to a line, then `zz`.
pub fn write(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len() * 3 + 3);
    for (number, byte) in (1..).zip(bytes) {
        text.extend(
            [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])),
        );
        text.push(if number % BYTES_IN_LINE == 0 {
            '\n'
        } else {
            ' '
        });
    }
    text + "zz\n"
}

/// Reads hex in any spacing, with `;` comments and an optional `zz`. Nothing else is passed over.
pub fn read(source: &Arc<Source>) -> Result<Vec<u8>, Report> {
    if words(source.text()).next().is_none() {
        let error = Diagnostic::error(format!(
            "{}: this file is empty: it has no object code",
            source.name
        ));
        return Err(error
            .coded("empty-object")
            .help("assemble the source again, or type its bytes in hex")
            .into());
    }
    let mut bytes = Vec::new();
    let mut ended = false;
    let faults = words(source.text()).filter_map(|word| {
        let digits = before_terminator(word).unwrap_or(word);
        let fault = if std::mem::replace(&mut ended, digits.len() < word.len()) {
            Fault::AfterEnd
        } else if !is_hex(digits) {
            Fault::NotHex
        } else if digits.len() % 2 == 1 {
            Fault::HalfAByte
        } else {
            let had_room = bytes.len() <= LARGEST_PROGRAM;
            bytes.extend(
                (0..digits.len())
                    .step_by(2)
                    .filter_map(|at| u8::from_str_radix(&digits[at..at + 2], 16).ok()),
            );
            (had_room && bytes.len() > LARGEST_PROGRAM).then_some(Fault::TooLarge)?
        };
        Some((fault, word))
    });
    let report = Report::of(faults, |(fault, word)| fault.explain(source, word));
    if report.shown.is_empty() {
        Ok(bytes)
    } else {
        Err(source.not_text_error().map_or(report, Report::from))
    }
}

enum Fault {
    NotHex,
    HalfAByte,
    AfterEnd,
    TooLarge,
}

impl Fault {
    fn explain(self, source: &Arc<Source>, word: &str) -> Diagnostic {
        if let Some((part, character)) = LookAlike::find(word) {
            let error = Diagnostic::error(character.message(part)).coded("bad-object");
            return error
                .at(source, source.span_of(part), "")
                .help(character.help());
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
        Diagnostic::error(message)
            .coded("bad-object")
            .at(source, source.span_of(word), "")
            .help(help)
    }
}

/// Reads as Pep9Term does: a piece that is not a hex number from -8000 to 7FFF is skipped in silence.
pub fn read_laxly(text: &str) -> Vec<u8> {
    let number = |piece: &str| {
        let piece = piece.trim();
        let unsigned = piece.strip_prefix(['+', '-']).unwrap_or(piece);
        let digits = unsigned
            .strip_prefix("0x")
            .or_else(|| unsigned.strip_prefix("0X"))
            .unwrap_or(unsigned);
        let magnitude = i32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| is_hex(digits))?;
        i16::try_from(if piece.starts_with('-') {
            -magnitude
        } else {
            magnitude
        })
        .ok()
    };
    text.replace('\r', "")
        .split([' ', '\n'])
        .filter_map(number)
        .map(|number| number as u8)
        .collect()
}
