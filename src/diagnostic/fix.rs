//! Edits that mend what a diagnostic is about.

use super::{Source, Span};

/// New text for a span of a [`Source`]. Like the source, it has LF between its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// The new text for the file as its user has it: with the line end that the file's first line
    /// has.
    pub fn text_for(&self, file: &str) -> String {
        if !self.text.contains('\n') {
            return self.text.clone();
        }

        let line_end = match file.find(['\n', '\r']).map(|end| &file[end..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        self.text.replace('\n', line_end)
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// In the order of the source. No two overlap.
    pub edits: Vec<Edit>,
}

impl Fix {
    pub fn replace(title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        let edit = Edit {
            span,
            text: text.into(),
        };
        Self {
            title: title.into(),
            edits: vec![edit],
        }
    }

    /// The whole text of `source`, with the edits made.
    pub fn applied_to(&self, source: &Source) -> String {
        let mut text = String::with_capacity(source.text().len());
        let mut copied = 0;
        for edit in &self.edits {
            text += source.slice(Span::at(copied).to(Span::at(edit.span.start)));
            text += &edit.text;
            copied = edit.span.end;
        }
        text + source.slice((copied as usize..source.text().len()).into())
    }
}
