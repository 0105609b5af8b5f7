//! Diagnostics in the style of rustc. No control character from a user's file gets through.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Label, Report, Severity};
use crate::text::{count, visible, visible_line};

/// How many bytes of a very long line are kept before a mark, in it, and after it.
const CONTEXT: usize = 400;

/// The part of one line that a label needs.
struct Excerpt {
    text: String,
    mark: Range<usize>,
    line: usize,
    /// The mark's column, if the start of the line was cut off.
    column: Option<usize>,
}

impl Excerpt {
    fn of(label: &Label) -> Self {
        let number = label.source.line_number(label.span);
        let line = label.source.line(number);
        let line_start = label.source.span_of(line).start;
        let within =
            |offset: u32| line.floor_char_boundary(offset.saturating_sub(line_start) as usize);
        let start = within(label.span.start);
        let end = within(label.span.end).clamp(start, line.floor_char_boundary(start + CONTEXT));
        let first = line.floor_char_boundary(start.saturating_sub(CONTEXT));
        let last = line.floor_char_boundary(end + CONTEXT);
        let [before, marked, after] =
            [first..start, start..end, end..last].map(|range| visible_line(&line[range]));
        Self {
            mark: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
            line: number as usize,
            column: (first > 0).then(|| line[..start].chars().count() + 1),
        }
    }
}

impl Diagnostic {
    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::HELP.with_name("hint"),
        };
        let mut title = level.primary_title(visible(&self.message));
        if self.has_lesson {
            title = title.id(self.code);
        }
        let mut group = Group::with_title(title);
        for (index, label) in self.labels.iter().enumerate() {
            let Excerpt {
                text,
                mark,
                line,
                column,
            } = Excerpt::of(label);
            let kind = if index == 0 {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            let words = (!label.text.is_empty()).then(|| visible(&label.text));
            let snippet = Snippet::source(text)
                .line_start(line)
                .annotation(kind.span(mark).label(words));
            let path = label.source.name.as_str();
            group = match column {
                None => group.element(snippet.path(path)),
                Some(column) => group
                    .element(Origin::path(path).line(line).char_column(column))
                    .element(snippet),
            };
        }
        let notes = self
            .notes
            .iter()
            .map(|note| Level::NOTE.message(visible(note)));
        let help = self
            .help
            .iter()
            .map(|help| Level::HELP.message(visible(help)));
        renderer.render(&[group.elements(notes.chain(help))])
    }
}

/// `{}` is plain and `{:#}` has colour.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&if f.alternate() {
            Renderer::styled()
        } else {
            Renderer::plain()
        }))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.shown.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            diagnostic.fmt(f)?;
        }
        match self.shown.last().map(|last| last.severity) {
            _ if self.omitted == 0 => Ok(()),
            Some(Severity::Warning | Severity::Hint) => {
                write!(f, "\n\n... and {}", count(self.omitted, "more warning"))
            }
            _ => write!(f, "\n\n... and {}", count(self.omitted, "more error")),
        }
    }
}
