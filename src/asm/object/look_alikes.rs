//! Machine language as a textbook prints it. Much of it is valid hex, but loading it as bytes
//! would give another program, so it is refused whole.

use std::sync::Arc;

use super::bad_object;
use crate::asm::resemblance::resembles_listing;
use crate::diagnostic::{Diagnostic, Source};
use crate::text::object_words::{before_terminator, is_hex, words};

const ADDRESS_DIGITS: usize = 4;

/// A column that does not start at 0000 is believed only after this many lines that add up.
const ROWS_OF_PROOF: usize = 3;

/// Fewer digits than these may be hex that happens to have only 0 and 1.
const FEWEST_BITS: usize = 16;

/// One error for the whole file, if it is something that only looks like object code.
pub fn refusal(source: &Arc<Source>) -> Option<Diagnostic> {
    let text = source.text();
    let first_word = words(text).next()?;

    let (message, help) = if resembles_listing(text) {
        (
            "this is an assembler listing, not object code",
            "run its source, or keep only the hex in the listing's object code column",
        )
    } else if is_binary(text) {
        (
            "this looks like binary, but object code is written in hex",
            "write each four bits as one hex digit, so that `0011 1000` becomes `38`",
        )
    } else if has_address_column(text) {
        (
            "the first column holds addresses, which would be loaded as if they were code",
            "delete the address column, or move each address into a comment after `;`",
        )
    } else {
        return None;
    };
    Some(bad_object(source, first_word, message).help(help))
}

/// In hex, the digits 0 and 1 spell only STOP, RET, RORA and RORX, which make no program.
fn is_binary(text: &str) -> bool {
    let mut bits = 0;
    let mut has_one = false;
    let mut is_spaced_as_hex = true;

    for word in words(text) {
        let digits = before_terminator(word).unwrap_or(word);
        if digits.contains(|digit| digit != '0' && digit != '1') {
            return false;
        }

        bits += digits.len();
        has_one |= digits.contains('1');
        is_spaced_as_hex &= digits.len() <= 2;
    }
    bits >= FEWEST_BITS && has_one && !is_spaced_as_hex
}

/// A line that starts with what may be an address.
struct Row {
    address: usize,
    /// How many bytes follow it on the line.
    bytes: usize,
    /// They are in groups as wide as the address, which then may be just one more of them.
    is_evenly_grouped: bool,
}

fn has_address_column(text: &str) -> bool {
    let has_code = |line: &&str| words(line).any(|word| before_terminator(word) != Some(""));
    let rows: Option<Vec<Row>> = text.lines().filter(has_code).map(row).collect();
    let Some(rows) = rows else {
        return false;
    };
    let neighbours = || rows.iter().zip(rows.iter().skip(1));

    // As code, 0000 would stop the program before it began, so miscounted addresses are told too.
    let starts_at_zero = rows.first().is_some_and(|row| row.address == 0);
    if starts_at_zero {
        let rises = neighbours().all(|(row, next)| row.address < next.address);
        let stands_out = rows.len() > 1 || !rows[0].is_evenly_grouped;
        return rises && stands_out;
    }

    let adds_up = neighbours().all(|(row, next)| row.address + row.bytes == next.address);
    adds_up && rows.len() >= ROWS_OF_PROOF
}

fn row(line: &str) -> Option<Row> {
    let mut words = words(line);
    let first = words.next()?;
    let address = first.trim_start_matches("0x").trim_end_matches([':', '|']);
    if address.len() != ADDRESS_DIGITS || !is_hex(address) {
        return None;
    }

    let groups: Vec<usize> = words
        .map(|word| before_terminator(word).unwrap_or(word).len())
        .filter(|&digits| digits > 0)
        .collect();
    Some(Row {
        address: usize::from_str_radix(address, 16).ok()?,
        bytes: groups.iter().sum::<usize>() / 2,
        is_evenly_grouped: groups.iter().all(|&digits| digits == ADDRESS_DIGITS),
    })
}
