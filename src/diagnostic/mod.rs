//! Errors and warnings as data, and the one place that renders them.

mod render;
mod source;

use std::sync::Arc;

pub use source::{Source, Span};

/// A report shows this many diagnostics and counts the rest.
pub const MOST_SHOWN: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A marked piece of a source file.
#[derive(Clone, Debug)]
pub struct Label {
    pub source: Arc<Source>,
    pub span: Span,
    pub text: String,
}

impl Label {
    pub fn new(source: &Arc<Source>, span: Span, text: impl Into<String>) -> Self {
        Self { source: source.clone(), span, text: text.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Option<&'static str>,
    pub message: String,
    /// The first is the place of the fault; the others are related to it.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, code: None, message: message.into(), labels: vec![], notes: vec![], help: vec![] }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn at(mut self, source: &Arc<Source>, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label::new(source, span, text));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    /// The message and its place, on one line.
    pub fn summary(&self) -> String {
        let code = self.code.map(|code| format!("{code}: ")).unwrap_or_default();
        let place = self.labels.first().map(|label| format!(" (line {})", label.source.line_number(label.span)));
        crate::text::visible(&format!("{code}{}{}", self.message, place.unwrap_or_default()))
    }
}

/// The diagnostics of one file.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub shown: Vec<Diagnostic>,
    pub omitted: usize,
}

impl Report {
    /// Explains only as many of `problems` as are shown.
    pub fn of<P>(problems: impl IntoIterator<Item = P>, explain: impl FnMut(P) -> Diagnostic) -> Self {
        let mut problems = problems.into_iter();
        Self { shown: problems.by_ref().take(MOST_SHOWN).map(explain).collect(), omitted: problems.count() }
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { shown: vec![diagnostic], omitted: 0 }
    }
}
