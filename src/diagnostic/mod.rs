//! Errors and warnings as data, and the one place that renders them.

mod allow;
mod fix;
mod render;
mod source;

use std::sync::Arc;

pub use allow::comment_allows;
pub use fix::{Edit, Fix};
pub use source::{Source, Span};

use crate::text::visible;

/// A report shows this many diagnostics and counts the rest.
pub const MOST_SHOWN: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// It may be a mistake.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

/// A marked piece of a source file.
#[derive(Clone, Debug)]
pub struct Label {
    pub source: Arc<Source>,
    pub span: Span,
    pub text: String,
}

impl Label {
    pub fn line(&self) -> u32 {
        self.source.line_number(self.span)
    }

    /// Its line and its column.
    pub fn position(&self) -> (u32, u32) {
        (self.line(), self.source.column(self.span))
    }

    pub fn new(source: &Arc<Source>, span: Span, text: impl Into<String>) -> Self {
        Self {
            source: source.clone(),
            span,
            text: text.into(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: &'static str,
    /// Whether `pep9 explain` knows the code. Only then does a terminal show it.
    pub has_lesson: bool,
    pub message: String,
    /// The first is the place of the fault; the others are related to it.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            code: "failure",
            has_lesson: false,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn coded(self, code: &'static str) -> Self {
        Self { code, ..self }
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fixes.extend(fix.into());
        self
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

    /// The line and the column of the fault, or the start of the file if it has no place.
    pub fn position(&self) -> (u32, u32) {
        self.labels.first().map_or((1, 1), Label::position)
    }

    pub fn line(&self) -> u32 {
        self.labels.first().map_or(1, Label::line)
    }

    /// The place of the fault, or the start of the file if it has none.
    pub fn span(&self) -> Span {
        self.labels.first().map_or(Span::at(0), |label| label.span)
    }

    /// The message and its place, on one line.
    pub fn summary(&self) -> String {
        let mut summary = self.message.clone();
        if self.has_lesson {
            summary = format!("{}: {summary}", self.code);
        }
        if let Some(label) = self.labels.first() {
            summary += &format!(" (line {})", label.line());
        }
        visible(&summary)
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
    pub fn of<P>(
        problems: impl IntoIterator<Item = P>,
        explain: impl FnMut(P) -> Diagnostic,
    ) -> Self {
        let mut problems = problems.into_iter();
        Self {
            shown: problems.by_ref().take(MOST_SHOWN).map(explain).collect(),
            omitted: problems.count(),
        }
    }
}

impl FromIterator<Diagnostic> for Report {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        Self::of(diagnostics, |diagnostic| diagnostic)
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            shown: vec![diagnostic],
            omitted: 0,
        }
    }
}
