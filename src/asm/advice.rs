//! Turns problems into diagnostics: the message, its places, the help and the fixes.

use std::sync::Arc;

use super::problem::{Problem, ProblemKind};
use super::{Program, fixes, help, near_miss};
use crate::diagnostic::{Diagnostic, Report, Severity, Source};

/// The label at line 1, where a fault of the whole program is reported.
const WHOLE_PROGRAM: &str = "in the program that starts here";

pub fn report(program: &Program, problems: &[Problem]) -> Report {
    if let Some(not_source) = near_miss::in_file(&program.source, problems) {
        return not_source.into();
    }

    let mut report = Report::of(problems, |problem| {
        near_miss::in_line(program, problem).unwrap_or_else(|| explain(program, problem))
    });

    // A lone CR joins two lines that an editor shows apart, which may be all that is wrong.
    if let Some(line) = program.source.stray_cr
        && let Some(first) = report.shown.first_mut()
        && first.severity == Severity::Error
    {
        first.notes.push(format!(
            "line {line} has a carriage return (CR) with no line feed: \
             the file mixes kinds of line end"
        ));
    }
    report
}

fn explain(program: &Program, problem: &Problem) -> Diagnostic {
    let message = problem.message(&program.source, &program.mnemonics);
    let diagnostic = Diagnostic::new(problem.severity(), message).coded(problem.code());

    let mut diagnostic = with_places(diagnostic, &program.source, problem);
    diagnostic.fixes = fixes::of(program, problem);
    diagnostic.help.extend(help::of(program, problem));
    diagnostic.help.extend(help::about_traps(program, problem));
    diagnostic
}

/// Marks the place of the problem, and any other line that has a part in it.
fn with_places(diagnostic: Diagnostic, source: &Arc<Source>, problem: &Problem) -> Diagnostic {
    match problem.kind {
        ProblemKind::NoEnd => {
            let diagnostic = diagnostic.at(source, problem.span, WHOLE_PROGRAM);
            match source.text().trim_end().lines().next_back() {
                Some(last) if source.line_count() > 1 => {
                    diagnostic.at(source, source.span_of(last.trim()), "its last line")
                }
                _ => diagnostic,
            }
        }
        ProblemKind::TooLarge { at } | ProblemKind::BurnInProgram { at } => diagnostic
            .at(source, problem.span, WHOLE_PROGRAM)
            .at(source, at, "because of this line"),
        ProblemKind::Redefined { first } => {
            diagnostic
                .at(source, problem.span, "")
                .at(source, first, "first defined here")
        }
        _ => diagnostic.at(source, problem.span, ""),
    }
}
