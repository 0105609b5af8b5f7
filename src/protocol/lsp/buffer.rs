//! An open file, and the way between its positions, which count UTF-16 units, and the core's.

use std::sync::Arc;

use lsp_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit};

use super::error::ServerError;
use super::uri::path_of;
use super::wire::{Location, Uri, WorkspaceEdit};
use crate::asm::object;
use crate::diagnostic::{Diagnostic, Edit, Source, Span};
use crate::ide::{Document, MicroDocument, MicroOptions};
use crate::image::{LoadError, Setup};
use crate::lint::Kind;
use crate::text::{LARGEST_FILE, Language};

/// More findings than this in one file would only slow the editor.
const MOST_DIAGNOSTICS: usize = 200;

#[derive(Clone)]
pub struct Opened {
    pub uri: Uri,
    pub version: i32,
}

pub struct Buffer {
    pub opened: Opened,
    /// As the editor has it.
    pub text: String,
    /// The same with LF between the same lines.
    source: Arc<Source>,
    /// Only source has one.
    pub document: Option<Document>,
    pub microcode: Option<MicroDocument>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Where a line starts. To the protocol, each of LF, CRLF and CR ends one.
fn line_start(text: &str, line: u32) -> Option<usize> {
    let mut start = 0;
    for _ in 0..line {
        let end = start + text[start..].find(['\n', '\r'])?;
        let is_crlf = text[end..].starts_with("\r\n");
        start = end + if is_crlf { 2 } else { 1 };
    }
    Some(start)
}

/// A column past the end of its line means that end, as the protocol asks.
fn offset_in(text: &str, position: Position) -> Result<usize, ServerError> {
    let start = line_start(text, position.line).ok_or(ServerError::PastTheEnd(position.line))?;

    let mut units = 0;
    for (offset, character) in text[start..].char_indices() {
        units += character.len_utf16();
        if units > position.character as usize || matches!(character, '\n' | '\r') {
            return Ok(start + offset);
        }
    }
    Ok(text.len())
}

pub fn apply(
    mut text: String,
    change: TextDocumentContentChangeEvent,
) -> Result<String, ServerError> {
    let Some(range) = change.range else {
        return Ok(change.text);
    };

    let start = offset_in(&text, range.start)?;
    let end = offset_in(&text, range.end).unwrap_or(text.len());
    text.replace_range(start..end.max(start), &change.text);
    Ok(text)
}

/// In UTF-16 units.
pub fn width(text: &str) -> u32 {
    if text.is_ascii() {
        return text.len() as u32;
    }
    text.encode_utf16().count() as u32
}

/// The text for the core, with every character on the line and in the column
/// where the editor has it.
fn plain(text: &str) -> String {
    let mut plain = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(rest) = plain.strip_prefix('\u{FEFF}') {
        plain = format!(" {rest}");
    }
    plain
}

/// A define that one file has no use for may be meant for another.
fn without_defines(setup: &Setup) -> Setup {
    Setup {
        defines: Vec::new(),
        ..setup.clone()
    }
}

fn open_document(source: &Arc<Source>, setup: &Setup) -> Option<Document> {
    let opened = Document::open(source, setup);
    opened
        .or_else(|_| Document::open(source, &without_defines(setup)))
        .ok()
}

fn object_diagnostics(source: &Arc<Source>, setup: &Setup) -> Vec<Diagnostic> {
    match without_defines(setup).read_object(source) {
        Ok((image, report)) => {
            let unofficial = object::warn_if_unofficial(source, &image.bytes);
            report.shown.into_iter().chain(unofficial).collect()
        }
        Err(LoadError::Rejected(report)) => report.shown,
        Err(_) => Vec::new(),
    }
}

impl Buffer {
    pub fn new(
        opened: Opened,
        text: String,
        setup: &Setup,
        allowed: &[Kind],
        micro_options: &MicroOptions,
    ) -> Self {
        if text.len() as u64 > LARGEST_FILE {
            return Self::too_large(opened, text);
        }

        let source = Source::new(&path_of(&opened.uri), &plain(&text));
        let language = source.language();
        let document = match language {
            Language::Source => open_document(&source, setup),
            _ => None,
        };

        let microcode =
            (language == Language::Microcode).then(|| MicroDocument::open(&source, micro_options));

        let mut diagnostics = match &document {
            Some(document) => document.diagnostics(allowed).shown,
            None if language == Language::Object => object_diagnostics(&source, setup),
            None => microcode
                .iter()
                .flat_map(|document| document.diagnostics(micro_options))
                .collect(),
        };
        diagnostics.truncate(MOST_DIAGNOSTICS);

        Self {
            opened,
            text,
            source,
            document,
            microcode,
            diagnostics,
        }
    }

    fn too_large(opened: Opened, text: String) -> Self {
        let limit = LARGEST_FILE >> 20;
        let message = format!("this file is larger than the limit of {limit} MiB");
        Self {
            source: Source::new(&path_of(&opened.uri), ""),
            opened,
            text,
            document: None,
            microcode: None,
            diagnostics: vec![Diagnostic::error(message)],
        }
    }

    pub fn offset(&self, position: Position) -> Result<u32, ServerError> {
        Ok(offset_in(self.source.text(), position)? as u32)
    }

    fn position(&self, offset: u32) -> Position {
        let number = self.source.line_number(Span::at(offset));
        let start = self.source.span_of(self.source.line(number)).start;
        let before = self.source.slice(Span { start, end: offset });

        // To an editor, a last line end is followed by one more, empty line.
        if before.ends_with('\n') {
            return Position::new(number, 0);
        }
        Position::new(number - 1, width(before))
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn location(&self, span: Span) -> Location {
        Location {
            uri: self.opened.uri.clone(),
            range: self.range(span),
        }
    }

    pub fn edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        let convert = |edit: &Edit| TextEdit {
            range: self.range(edit.span),
            new_text: edit.text_for(&self.text),
        };
        edits.iter().map(convert).collect()
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> WorkspaceEdit {
        WorkspaceEdit {
            changes: [(self.opened.uri.clone(), self.edits(edits))].into(),
        }
    }
}
