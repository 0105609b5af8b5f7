//! Object code that we read as it was meant, but that the official tools would not.

use std::sync::Arc;

use super::read_laxly;
use crate::diagnostic::{Diagnostic, Source};

const END: &str = "zz";

/// The first place where the text leaves the official form.
struct Departure<'t> {
    part: &'t str,
    message: &'static str,
}

/// A warning for the text of `source`, which we have read as `bytes`.
pub fn warn_if_unofficial(source: &Arc<Source>, bytes: &[u8]) -> Option<Diagnostic> {
    let text = source.text();
    let term_reads_otherwise = read_laxly(text) != bytes;
    let departure = match departure(text) {
        Some(departure) => departure,
        None if term_reads_otherwise => Departure {
            part: text.split_once(END)?.1.trim(),
            message: "Pep9Term reads on after `zz`, and takes a word of this for a byte",
        },
        None => return None,
    };

    let mut warning = Diagnostic::warning(departure.message)
        .coded("unofficial-object")
        .at(source, source.span_of(departure.part), "")
        .help("it runs here; for the official tools write only pairs of digits, then `zz`");
    if term_reads_otherwise {
        let note = "Pep9Term would load other bytes than these, with no message";
        warning.notes.push(note.into());
    }
    Some(warning)
}

/// The official form is two digits and exactly one space or line end for each byte, then `zz`.
fn departure(text: &str) -> Option<Departure<'_>> {
    let mut unread = text;
    loop {
        let message = match unread.as_bytes() {
            [b'z', b'z', ..] => return None,
            [high, low, b' ' | b'\n', ..] if is_byte(*high, *low) => {
                unread = &unread[3..];
                continue;
            }

            [b'Z', ..] => "the official loader takes only a lower-case `zz` as the end",
            [b';', ..] | [_, _, b';', ..] => "the official loader takes no comments",
            [high, low, _, ..] if is_byte(*high, *low) => {
                "the official loader needs one space or line end after each byte"
            }
            _ if unread.trim().len() <= 2 => "the official loader needs `zz` after the last byte",
            _ if unread.trim_start().starts_with(';') => "the official loader takes no comments",
            _ => "the official loader takes exactly one space or line end between bytes",
        };

        // At the very end there is nothing left to point to but the last byte.
        let word = unread.split_whitespace().next();
        let part = word.or_else(|| text.split_whitespace().next_back())?;
        return Some(Departure { part, message });
    }
}

fn is_byte(high: u8, low: u8) -> bool {
    high.is_ascii_hexdigit() && low.is_ascii_hexdigit()
}

#[test]
fn the_first_departure_from_the_official_form_is_named() {
    let warning = |text: &str| {
        let source = Source::new("p.pepo", text);
        let bytes = super::read(&source).unwrap();
        warn_if_unofficial(&source, &bytes)
    };

    for text in ["38 00 07\n00 zz\n", "d0 00 41 00\r\nzz", "00 zz ;the end"] {
        assert!(warning(text).is_none(), "{text}");
    }
    for (text, words, position, term_differs) in [
        ("380007 00 zz", "after each byte", (1, 1), true),
        ("38 00 07 00zz", "after each byte", (1, 10), true),
        ("38 00  07 00 zz", "exactly one space", (1, 8), false),
        ("38 00 07 \n00 zz", "exactly one space", (2, 1), false),
        ("38 00 07 ;print\n00 zz", "no comments", (1, 10), false),
        ("38 00 07 ; add 7\n00 zz", "no comments", (1, 10), true),
        ("38 00 07 00 ZZ", "lower-case", (1, 13), false),
        ("38 00 07 00\n", "needs `zz`", (1, 10), false),
        ("00 zz ; a face", "reads on after", (1, 7), true),
    ] {
        let warning = warning(text).unwrap();
        assert!(warning.message.contains(words), "{text}: {warning}");
        assert_eq!(warning.position(), position, "{text}");
        assert_eq!(!warning.notes.is_empty(), term_differs, "{text}");
    }
}
