//! Gathers what the checks find, and words only as much as a report can show.

use super::Mistake;
use crate::diagnostic::{Diagnostic, MOST_SHOWN, Report, Severity, Span, comment_allows};
use crate::micro::Program;

pub struct Findings<'p> {
    program: &'p Program,
    allowed: &'p [Mistake],
    /// How many have been kept of each kind, by severity.
    counts: [[usize; 3]; Mistake::ALL.len()],
    report: Report,
}

impl<'p> Findings<'p> {
    pub fn new(program: &'p Program, allowed: &'p [Mistake], syntax_errors: Report) -> Self {
        Self {
            program,
            allowed,
            counts: Default::default(),
            report: syntax_errors,
        }
    }

    /// `explain` must give a diagnostic of that kind and severity, for the line of `span`.
    pub fn add(
        &mut self,
        mistake: Mistake,
        severity: Severity,
        span: Span,
        explain: impl FnOnce() -> Diagnostic,
    ) {
        if severity != Severity::Error && self.is_allowed(mistake, span) {
            return;
        }

        let count = &mut self.counts[mistake as usize][severity as usize];
        *count += 1;
        if *count > MOST_SHOWN {
            self.report.omitted += 1;
            return;
        }
        self.report.shown.push(Diagnostic {
            severity,
            ..explain()
        });
    }

    /// A warning at `span`, to which `elaborate` adds labels and help.
    pub fn warn(
        &mut self,
        mistake: Mistake,
        span: Span,
        message: String,
        elaborate: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        let source = &self.program.source;
        self.add(mistake, Severity::Warning, span, || {
            let warning = mistake.diagnostic(Severity::Warning, message);
            elaborate(warning.at(source, span, ""))
        });
    }

    pub fn extend(&mut self, diagnostics: impl Iterator<Item = Diagnostic>) {
        self.report.shown.extend(diagnostics.take(MOST_SHOWN));
    }

    pub fn has_errors(&self) -> bool {
        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        self.report.shown.iter().any(is_error)
    }

    /// A comment with `allow KIND` silences that kind on its line.
    fn is_allowed(&self, mistake: Mistake, span: Span) -> bool {
        let line = self.program.source.line_at(span);
        let (_, comment) = line.split_once("//").unwrap_or_default();
        self.allowed.contains(&mistake) || comment_allows(comment, mistake.name())
    }

    /// In the order of the source. If some must be left out, the gravest stay.
    pub fn finish(self) -> Report {
        let Report { mut shown, omitted } = self.report;
        shown.sort_by_key(|it| (it.severity as u8, it.position()));
        let omitted = omitted + shown.len().saturating_sub(MOST_SHOWN);
        shown.truncate(MOST_SHOWN);
        shown.sort_by_key(Diagnostic::position);
        Report { shown, omitted }
    }
}
