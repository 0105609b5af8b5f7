//! What a file of unknown kind seems to hold.

use super::parse::parse;
use super::problem::Kind;
use crate::diagnostic::Source;
use crate::isa::Mnemonics;

/// Whether `source` is meant as assembly language, though it may have mistakes.
pub fn resembles_source(source: &Source) -> bool {
    let mut problems = Vec::new();
    let parsed = parse(source, &Mnemonics::default(), &mut problems);
    let lines = || source.text().lines().filter(|line| !line.trim().is_empty());
    let is_log = lines().all(|line| line.contains(";ERROR: ") || line.contains(";WARNING: "));
    let is_listing = lines().take(3).any(|line| line.starts_with("Addr  code "));
    // A line that starts well counts, but a program's output may be the word STOP, over and over.
    let is_begun = |kind: Kind| {
        matches!(
            kind,
            Kind::MissingMode(_) | Kind::IllegalMode(_) | Kind::TrailingText(_)
        )
    };
    let begun = problems
        .iter()
        .filter(|problem| is_begun(problem.kind))
        .count();
    let good = parsed
        .statements
        .iter()
        .filter(|statement| statement.operand.is_some())
        .count();
    let is_several = parsed.statements.len() + begun > 1;
    !is_log
        && !is_listing
        && is_several
        && (parsed.end.is_some() || good > 0 && good + 2 * begun >= problems.len())
}
