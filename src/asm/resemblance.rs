//! What a file of unknown kind seems to hold.

use super::parse::parse;
use super::problem::ProblemKind;
use crate::diagnostic::Source;
use crate::isa::Mnemonics;

/// A listing's heading ends on this line.
const LISTING_HEADING_LINES: usize = 3;

/// Whether `source` is meant as assembly language, though it may have mistakes.
pub fn resembles_source(source: &Source) -> bool {
    if is_error_log(source.text()) || has_listing_heading(source.text()) {
        return false;
    }

    let mut problems = Vec::new();
    let parsed = parse(source, &Mnemonics::default(), &mut problems);
    let begun = problems.iter().filter(|it| starts_well(it.kind)).count();
    if parsed.statements.len() + begun < 2 {
        return false;
    }
    if parsed.end.is_some() {
        return true;
    }

    // Unary instructions do not count: a program's output may be the word STOP, over and over.
    let statements = parsed.statements.iter();
    let whole = statements.filter(|it| it.operand.is_some()).count();
    let other_problems = problems.len() - begun;
    whole > 0 && whole + begun >= other_problems
}

/// Whether a line with this problem has a mnemonic and an operand all the same.
fn starts_well(problem: ProblemKind) -> bool {
    matches!(
        problem,
        ProblemKind::MissingMode(_) | ProblemKind::IllegalMode(_) | ProblemKind::TrailingText(_)
    )
}

fn lines_with_text(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

fn is_error_log(text: &str) -> bool {
    lines_with_text(text).all(|line| line.contains(";ERROR: ") || line.contains(";WARNING: "))
}

fn has_listing_heading(text: &str) -> bool {
    let mut first_lines = lines_with_text(text).take(LISTING_HEADING_LINES);
    first_lines.any(|line| line.trim_start().starts_with("Addr  code "))
}

/// Whether `text` is an assembler listing, or rows that were copied from one.
pub(super) fn resembles_listing(text: &str) -> bool {
    let shows_source = |line: &&str| {
        let mut after_code = line.split_whitespace().skip(2);
        let first = after_code.next().unwrap_or_default();
        first.starts_with('.') || first.ends_with(':') || Mnemonics::default().find(first).is_some()
    };
    let rows = lines_with_text(text)
        .filter(|line| is_listing_row(line))
        .filter(shows_source);
    let statements = lines_with_text(text).filter(|line| !line.trim_start().starts_with(';'));

    has_listing_heading(text) || rows.count() * 2 > statements.count()
}

/// Whether `line` starts with an address, and then object code or a dot command.
pub(super) fn is_listing_row(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let (Some(address), Some(code)) = (words.next(), words.next()) else {
        return false;
    };

    // ADDA is the one mnemonic that is also a hex number.
    let is_address = address.len() == 4 && is_upper_hex(address) && address != "ADDA";
    let is_code = [2, 4, 6].contains(&code.len()) && is_upper_hex(code);
    is_address && (is_code || code.starts_with('.'))
}

fn is_upper_hex(word: &str) -> bool {
    word.bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'))
}
