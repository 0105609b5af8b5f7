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
        let line = label.source.line_at(label.span);
        let line_start = label.source.span_of(line).start;
        let boundary = |offset: usize| line.floor_char_boundary(offset);
        let on_line = |offset: u32| boundary(offset.saturating_sub(line_start) as usize);

        let start = on_line(label.span.start);
        let end = on_line(label.span.end).clamp(start, boundary(start + CONTEXT));
        let first = boundary(start.saturating_sub(CONTEXT));
        let last = boundary(end + CONTEXT);

        let before = visible_line(&line[first..start]);
        let marked = visible_line(&line[start..end]);
        let after = visible_line(&line[end..last]);
        Self {
            mark: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
            line: label.line() as usize,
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
        let mut kind = AnnotationKind::Primary;
        for label in &self.labels {
            group = with_label(group, label, kind);
            kind = AnnotationKind::Context;
        }

        for note in &self.notes {
            group = group.element(Level::NOTE.message(visible(note)));
        }
        for help in &self.help {
            group = group.element(Level::HELP.message(visible(help)));
        }
        renderer.render(&[group])
    }
}

fn with_label<'a>(group: Group<'a>, label: &'a Label, kind: AnnotationKind) -> Group<'a> {
    let excerpt = Excerpt::of(label);
    let words = (!label.text.is_empty()).then(|| visible(&label.text));
    let snippet = Snippet::source(excerpt.text)
        .line_start(excerpt.line)
        .annotation(kind.span(excerpt.mark).label(words));

    // The renderer would count the column from where the line was cut off.
    let path = label.source.name.as_str();
    match excerpt.column {
        None => group.element(snippet.path(path)),
        Some(column) => {
            let origin = Origin::path(path).line(excerpt.line).char_column(column);
            group.element(origin).element(snippet)
        }
    }
}

/// `{}` is plain and `{:#}` has colour.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let renderer = if f.alternate() {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        f.write_str(&self.render(&renderer))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.shown.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            diagnostic.fmt(f)?;
        }
        if self.omitted == 0 {
            return Ok(());
        }

        let noun = match self.shown.last().map(|last| last.severity) {
            Some(Severity::Warning | Severity::Hint) => "more warning",
            _ => "more error",
        };
        write!(f, "\n\n... and {}", count(self.omitted, noun))
    }
}
