//! Mistakes that can be seen without running.
//!
//! A lint is a function in `rules`. It asks `facts` about the program, and answers with a
//! `Suspect`. Then `select` keeps one finding for each mistake.
//!
//! A warning is almost surely a mistake, and a hint may be one. Where a lint cannot know, it says
//! nothing.

mod advice;
mod facts;
mod kind;
mod rules;
mod select;
mod suspect;

use std::collections::HashSet;

pub use advice::{misplaced_number, mode_advice};
pub use kind::Kind;

use crate::asm::Program;
use crate::diagnostic::{Diagnostic, Report, Severity};
use crate::flow::Flow;
use crate::flow::values::Values;
use crate::isa::{Address, MemoryMap};
use facts::{Facts, Line};

/// The assembler's warnings about trace tags that are left out, which is no fault of the program.
const ABOUT_MISSING_TAGS: [&str; 2] = ["missing-tags", "untraced-mode"];

/// In the order of the source. A comment with `allow KIND` silences that kind on its line.
pub fn find_mistakes(
    program: &Program,
    flow: &Flow,
    map: MemoryMap,
    allowed: &[Kind],
) -> Vec<Diagnostic> {
    let values = Values::of(program, flow, map);
    let facts = Facts::new(program, flow, &values, map);

    // What is silenced still holds back what follows from it, so it is taken out last.
    let mut findings = select::one_for_each_mistake(rules::suspects(&facts));
    findings.retain(|it| {
        !allowed.contains(&it.kind) && !it.kind.is_allowed_by(facts.line(it.at).comment())
    });

    findings.sort_by_key(|finding| finding.at);
    findings.into_iter().map(|it| it.diagnostic).collect()
}

/// The jumps through a table whose index was surely never doubled.
pub fn undoubled_jumps(program: &Program, flow: &Flow, map: MemoryMap) -> Vec<Address> {
    addresses_where(program, flow, map, rules::is_surely_undoubled)
}

/// The stores that seem to change an instruction on purpose.
pub fn meant_patches(program: &Program, flow: &Flow, map: MemoryMap) -> Vec<Address> {
    addresses_where(program, flow, map, rules::is_meant_patch)
}

fn addresses_where(
    program: &Program,
    flow: &Flow,
    map: MemoryMap,
    test: fn(Line) -> bool,
) -> Vec<Address> {
    let values = Values::of(program, flow, map);
    let facts = Facts::new(program, flow, &values, map);
    let found = facts.instructions().filter(|&at| test(at));
    found.map(Line::address).collect()
}

/// Joins the assembler's warnings to the mistakes, in the order of the source.
///
/// A warning about missing tags becomes a hint, and is left out on a line that a mistake points at.
pub fn with_mistakes(mut report: Report, mistakes: Vec<Diagnostic>) -> Report {
    let places = mistakes.iter().flat_map(|mistake| &mistake.labels);
    let blamed_lines: HashSet<u32> = places.map(|label| label.line()).collect();

    for warning in &mut report.shown {
        if ABOUT_MISSING_TAGS.contains(&warning.code) {
            warning.severity = Severity::Hint;
        }
    }
    report
        .shown
        .retain(|it| it.severity != Severity::Hint || !blamed_lines.contains(&it.line()));

    report.shown.extend(mistakes);
    report
        .shown
        .sort_by_key(|it| it.labels.first().map(|label| label.span.start));
    report
}
