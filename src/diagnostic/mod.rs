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
    /// It may be a mistake.
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning", "hint"][self as usize]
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
    pub fn position(&self) -> (u32, u32) {
        (
            self.source.line_number(self.span),
            self.source.column(self.span),
        )
    }

    pub fn new(source: &Arc<Source>, span: Span, text: impl Into<String>) -> Self {
        Self {
            source: source.clone(),
            span,
            text: text.into(),
        }
    }
}

/// New text for a span of the source that a diagnostic is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

impl Fix {
    pub fn replace(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            edits: vec![Edit {
                span,
                text: text.into(),
            }],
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
        let (labels, notes, help, fixes) = Default::default();
        Self {
            severity,
            code: "failure",
            has_lesson: false,
            message: message.into(),
            labels,
            notes,
            help,
            fixes,
        }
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

    /// The line and the column of the fault, or the start of the file if it has no place.
    pub fn position(&self) -> (u32, u32) {
        self.labels.first().map_or((1, 1), Label::position)
    }

    /// The message and its place, on one line.
    pub fn summary(&self) -> String {
        let code = if self.has_lesson {
            format!("{}: ", self.code)
        } else {
            String::new()
        };
        let place = self
            .labels
            .first()
            .map(|label| format!(" (line {})", label.source.line_number(label.span)));
        crate::text::visible(&format!(
            "{code}{}{}",
            self.message,
            place.unwrap_or_default()
        ))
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
