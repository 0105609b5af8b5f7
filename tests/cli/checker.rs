//! The findings and the fixes of a text, as `pep9 lsp` gives them to an editor.

use lsp_types::{CodeAction, Diagnostic, DiagnosticSeverity, NumberOrString, Position, TextEdit};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::wire::Wire;

const URI: &str = "file:///p.pep";

/// One server, which checks one text after another.
pub struct Checker {
    wire: Wire,
    _folder: Sandbox,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: &'static str,
    pub code: String,
    /// With its help on further lines.
    pub message: String,
    /// Counting from 0.
    pub line: usize,
    pub related: Vec<RelatedLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RelatedLine {
    pub line: usize,
    pub message: String,
}

#[derive(Debug)]
pub struct OfferedFix {
    pub title: String,
    pub mends: Finding,
    /// The whole text, after the fix.
    pub text: String,
}

impl Checker {
    pub fn start() -> Self {
        let folder = Sandbox::new();
        let mut checker = Self {
            wire: Wire::start(&folder, "lsp"),
            _folder: folder,
        };
        checker.request("initialize", json!({ "capabilities": {} }));
        checker
    }

    pub fn findings(&mut self, text: &str) -> Vec<Finding> {
        let item = json!({ "uri": URI, "languageId": "pep9", "version": 1, "text": text });
        let params = json!({ "textDocument": item });
        self.wire
            .send(json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": params }));

        let is_report = |it: &Value| it["method"] == "textDocument/publishDiagnostics";
        let mut report = self.wire.wait_for(is_report);
        let diagnostics: Vec<Diagnostic> =
            serde_json::from_value(report["params"]["diagnostics"].take()).unwrap();
        diagnostics.into_iter().map(finding).collect()
    }

    /// All that are offered anywhere in `text`.
    pub fn fixes(&mut self, text: &str) -> Vec<OfferedFix> {
        self.findings(text);
        let last = Position::new(lines(text).len() as u32, 0);
        let params = json!({
            "textDocument": { "uri": URI },
            "range": { "start": Position::new(0, 0), "end": last },
            "context": { "diagnostics": [], "only": ["quickfix"] },
        });

        let mut reply = self.request("textDocument/codeAction", params);
        let actions: Vec<CodeAction> = serde_json::from_value(reply["result"].take()).unwrap();
        actions.into_iter().map(|it| offered(text, it)).collect()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.wire
            .send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        self.wire.wait_for(|it| it["id"] == method)
    }
}

fn finding(diagnostic: Diagnostic) -> Finding {
    let Some(NumberOrString::String(code)) = diagnostic.code else {
        panic!("no code in {diagnostic:?}");
    };
    let severity = match diagnostic.severity {
        Some(DiagnosticSeverity::ERROR) => "error",
        Some(DiagnosticSeverity::WARNING) => "warning",
        _ => "hint",
    };

    let related = diagnostic.related_information.into_iter().flatten();
    let related = related.map(|it| RelatedLine {
        line: it.location.range.start.line as usize,
        message: it.message,
    });
    Finding {
        severity,
        code,
        message: diagnostic.message,
        line: diagnostic.range.start.line as usize,
        related: related.collect(),
    }
}

fn offered(text: &str, action: CodeAction) -> OfferedFix {
    let changes = action.edit.unwrap().changes.into_iter().flatten();
    let edits: Vec<TextEdit> = changes.flat_map(|(_, edits)| edits).collect();

    // From the last to the first, so that no edit moves the place of another.
    let mut edited = text.to_owned();
    for edit in edits.iter().rev() {
        let replaced = offset(text, edit.range.start)..offset(text, edit.range.end);
        edited.replace_range(replaced, &edit.new_text);
    }
    OfferedFix {
        title: action.title,
        mends: finding(action.diagnostics.unwrap().remove(0)),
        text: edited,
    }
}

/// The lines of a text that has one kind of line end, each with its end.
pub fn lines(text: &str) -> Vec<&str> {
    let last_of_end = if text.contains('\n') { '\n' } else { '\r' };
    text.split_inclusive(last_of_end).collect()
}

/// A position counts UTF-16 units.
fn offset(text: &str, position: Position) -> usize {
    let above = lines(text).into_iter().take(position.line as usize);
    let line_start: usize = above.map(str::len).sum();

    let units = text[line_start..].encode_utf16();
    let before: Vec<u16> = units.take(position.character as usize).collect();
    line_start + String::from_utf16(&before).unwrap().len()
}
