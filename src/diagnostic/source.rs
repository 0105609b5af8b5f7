//! A file's text, with its lines indexed.

use std::ops::Range;
use std::sync::Arc;

use super::Diagnostic;
use crate::text::{
    Language, NotText, decode_file, ends_lines_with_cr, visible_line, with_line_feeds,
};

/// Byte offsets into a [`Source`]. Files are limited to a few megabytes, so 32 bits are enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn at(offset: u32) -> Self {
        Self {
            start: offset,
            end: offset,
        }
    }

    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

#[derive(Debug)]
pub struct Source {
    /// Safe to show.
    pub name: String,
    text: String,
    line_starts: Vec<u32>,
    /// What the file seems to be, if not plain text. That explains its errors, should it have any.
    pub not_text: Option<NotText>,
    /// The first line with a lone CR, in a file that also has LF.
    pub stray_cr: Option<u32>,
    /// If so, a stray CR has joined no lines.
    pub ends_lines_with_cr: bool,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Self::build(name, text.into(), NotText::of(text.as_bytes()))
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Arc<Self> {
        Self::build(name, decode_file(bytes).0, NotText::of(bytes))
    }

    fn build(name: &str, mut text: String, not_text: Option<NotText>) -> Arc<Self> {
        let ends_lines_with_cr = ends_lines_with_cr(&text);
        let mut stray_cr = None;
        if text.contains('\r') {
            stray_cr = line_with_stray_cr(&text);
            text = with_line_feeds(&text);
        }

        // A last line feed starts no line.
        let mut line_starts = vec![0];
        let after_line_feeds = text.match_indices('\n').map(|(at, _)| at + 1);
        line_starts.extend(
            after_line_feeds
                .filter(|&at| at < text.len())
                .map(|at| at as u32),
        );

        Arc::new(Self {
            name: visible_line(name),
            text,
            line_starts,
            not_text,
            stray_cr,
            ends_lines_with_cr,
        })
    }

    /// The error for a binary or word-processor file.
    pub fn not_text_error(&self) -> Option<Diagnostic> {
        let error = Diagnostic::error(format!("{}:1:1: {}", self.name, self.not_text?));
        Some(error.coded("not-text").help(NotText::HELP))
    }

    pub fn language(&self) -> Language {
        Language::of(&self.name, &self.text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The span of `part`, which must be a slice of this text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = nom::Offset::offset(self.text.as_str(), part);
        (start..start + part.len()).into()
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    /// The line that `span` starts on, counting from 1.
    pub fn line_number(&self, span: Span) -> u32 {
        self.line_starts
            .partition_point(|&start| start <= span.start) as u32
    }

    /// The character that `span` starts at on its line, counting from 1.
    pub fn column(&self, span: Span) -> u32 {
        self.before(span).chars().count() as u32 + 1
    }

    /// What is on the line before `span`.
    pub fn before(&self, span: Span) -> &str {
        let line = self.span_of(self.line_at(span));
        self.slice(line.to(Span::at(span.start)))
    }

    /// The white space that puts a new line's text where `span` is on its line: tabs, if that line
    /// has them.
    pub fn indent_to(&self, span: Span) -> String {
        let before = self.before(span);
        if !before.contains('\t') {
            return " ".repeat(before.chars().count());
        }

        // A label stands within the first tab.
        let after_label = before.rsplit(':').next().unwrap_or(before);
        if after_label.contains('\t') {
            return after_label.into();
        }
        before.replace(|it| it != '\t', " ")
    }

    /// A line without its line feed. One that does not exist is empty.
    pub fn line(&self, number: u32) -> &str {
        let start = |index: u32| {
            self.line_starts
                .get(index as usize)
                .map_or(self.text.len(), |&at| at as usize)
        };
        let line = &self.text[start(number.saturating_sub(1))..start(number)];
        line.strip_suffix('\n').unwrap_or(line)
    }

    /// The whole line that `span` starts on.
    pub fn line_at(&self, span: Span) -> &str {
        self.line(self.line_number(span))
    }
}

/// In a file whose lines end in LF, the first line that has a CR inside it.
fn line_with_stray_cr(text: &str) -> Option<u32> {
    if !text.contains('\n') {
        return None;
    }
    let has_inner_cr = |line: &str| line.trim_matches('\r').contains('\r');
    let index = text.split('\n').position(has_inner_cr)?;
    Some(index as u32 + 1)
}
