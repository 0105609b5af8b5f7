//! What a file of unknown kind seems to hold.

use super::parse::parse;
use super::problem::Kind;
use crate::diagnostic::Source;
use crate::isa::Mnemonics;

/// Whether `source` is meant as assembly language, though it may have mistakes.
pub fn resembles_source(source: &Source) -> bool {
    let mut problems = Vec::new();
    let parsed = parse(source, &Mnemonics::default(), &mut problems);
    let is_log = source.text().contains(";ERROR: ") || source.text().contains(";WARNING: ");
    // A line that starts well counts, but a program's output may be the word STOP, over and over.
    let is_begun = |kind: Kind| matches!(kind, Kind::MissingMode(_) | Kind::IllegalMode(_) | Kind::TrailingText(_));
    let begun = problems.iter().filter(|problem| is_begun(problem.kind)).count();
    let good = parsed.statements.iter().filter(|statement| statement.operand.is_some()).count();
    !is_log && (parsed.end.is_some() || good > 0 && good + 2 * begun >= problems.len())
}
