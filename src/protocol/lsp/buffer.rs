//! An open file, and the way between its positions, which count UTF-16 units, and the core's.

use std::sync::Arc;

use lsp_types::{
    DiagnosticSeverity, DiagnosticTag, NumberOrString, Position, Range,
    TextDocumentContentChangeEvent, TextEdit,
};
use serde_json::{Value, json};

use super::{INVALID_PARAMS, Refusal, Uri, path_of};
use crate::diagnostic::{Diagnostic, Edit, Severity, Source, Span};
use crate::ide::Document;
use crate::image::{LoadError, Setup};
use crate::lint::Kind;
use crate::text::{LARGEST_FILE, visible};

/// More findings than this in one file would only slow the editor.
const MOST_DIAGNOSTICS: usize = 200;

pub struct Opened {
    pub uri: Uri,
    pub version: i32,
    pub is_object: bool,
}

pub struct Buffer {
    pub opened: Opened,
    /// As the editor has it.
    pub text: String,
    /// The same with LF between the same lines.
    source: Arc<Source>,
    /// Absent for object code.
    pub document: Option<Document>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A column past the end of its line means that end, as the protocol asks. A line past the end is an error.
fn offset_in(text: &str, Position { line, character }: Position) -> Result<usize, Refusal> {
    let ends = text
        .match_indices(['\n', '\r'])
        .filter(|&(at, end)| end == "\n" || !text[at + 1..].starts_with('\n'));
    let start = [0]
        .into_iter()
        .chain(ends.map(|(at, _)| at + 1))
        .nth(line as usize);
    let start = start.ok_or_else(|| {
        (
            INVALID_PARAMS,
            format!("line {line} is past the end of the file"),
        )
    })?;
    let mut units = 0;
    let within = text[start..].chars().take_while(|&c| {
        units += c.len_utf16();
        units <= character as usize && !matches!(c, '\n' | '\r')
    });
    Ok(start + within.map(char::len_utf8).sum::<usize>())
}

pub fn apply(mut text: String, change: TextDocumentContentChangeEvent) -> Result<String, Refusal> {
    let Some(Range { start, end }) = change.range else {
        return Ok(change.text);
    };
    let (start, end) = (
        offset_in(&text, start)?,
        offset_in(&text, end).unwrap_or(text.len()),
    );
    text.replace_range(start..end.max(start), &change.text);
    Ok(text)
}

pub fn width(text: &str) -> u32 {
    (if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }) as u32
}

impl Buffer {
    pub fn new(opened: Opened, text: String, setup: &Setup, allowed: &[Kind]) -> Self {
        let (name, is_too_large) = (path_of(&opened.uri), text.len() as u64 > LARGEST_FILE);
        // A space takes the place of a byte order mark, so that no column moves.
        let plain = text
            .strip_prefix('\u{FEFF}')
            .map_or_else(|| text.clone(), |rest| format!(" {rest}"))
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        let source = Source::new(&name, if is_too_large { "" } else { &plain });
        let is_source = !is_too_large && !opened.is_object;
        // A define may be meant for another file.
        let open = || {
            Document::open(&source, setup)
                .or_else(|_| {
                    Document::open(
                        &source,
                        &Setup {
                            defines: Vec::new(),
                            ..setup.clone()
                        },
                    )
                })
                .ok()
        };
        let document = is_source.then(open).flatten();
        let mut diagnostics = match &document {
            Some(document) => document.diagnostics(allowed).shown,
            None if is_too_large => {
                vec![Diagnostic::error(format!(
                    "this file is larger than the limit of {} MiB",
                    LARGEST_FILE >> 20
                ))]
            }
            None => match setup.read_object(&source) {
                Ok((_, report)) | Err(LoadError::Rejected(report)) => report.shown,
                Err(_) => Vec::new(),
            },
        };
        diagnostics.truncate(MOST_DIAGNOSTICS);
        // The commands put it on line 1, as the official tools do. A writer looks for it where it is missing.
        for unended in diagnostics
            .iter_mut()
            .filter(|it| it.code == "missing-end" && it.labels.len() > 1)
        {
            unended.labels.remove(0);
        }
        Self {
            opened,
            text,
            source,
            document,
            diagnostics,
        }
    }

    pub fn offset(&self, position: Position) -> Result<u32, Refusal> {
        offset_in(self.source.text(), position).map(|offset| offset as u32)
    }

    pub fn position(&self, offset: u32) -> Position {
        let (line, start) = (
            self.source.line_number(Span::at(offset)),
            self.source
                .span_of(self.source.line_at(Span::at(offset)))
                .start,
        );
        match self.source.slice(Span { start, end: offset }) {
            before if before.ends_with('\n') => Position::new(line, 0),
            before => Position::new(line - 1, width(before)),
        }
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn location(&self, span: Span) -> Value {
        json!({ "uri": self.opened.uri, "range": self.range(span) })
    }

    pub fn edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        let line_end = if self
            .text
            .split_once('\n')
            .is_some_and(|(first, _)| first.ends_with('\r'))
        {
            "\r\n"
        } else {
            "\n"
        };
        edits
            .iter()
            .map(|edit| TextEdit::new(self.range(edit.span), edit.text.replace('\n', line_end)))
            .collect()
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let related = diagnostic.labels.iter().skip(1);
        let related =
            related.map(|label| json!({ "location": self.location(label.span), "message": visible(&label.text) }));
        let advice = diagnostic
            .notes
            .iter()
            .chain(&diagnostic.help)
            .map(|text| format!("\n{text}"));
        let mut shown = json!(lsp_types::Diagnostic {
            range: self.range(
                diagnostic
                    .labels
                    .first()
                    .map(|label| label.span)
                    .unwrap_or_default()
            ),
            severity: Some(match diagnostic.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Hint => DiagnosticSeverity::HINT,
            }),
            code: Some(NumberOrString::String(diagnostic.code.into())),
            source: Some("pep9".into()),
            message: visible(&(diagnostic.message.clone() + &advice.collect::<String>())),
            tags: (diagnostic.code == Kind::UnreachableCode.name())
                .then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Default::default()
        });
        shown["relatedInformation"] = related.collect();
        shown
    }
}
