//! The edits that an editor offers at the cursor.

use lsp_types::{CodeActionKind, Range};
use serde_json::Value;

use super::buffer::Buffer;
use super::wire::{CodeAction, InRange, Reply, read};
use super::{Answer, diagnostics};
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::ide::{Document, Trial, marks};

pub fn actions(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let InRange { range } = read(params)?;
    let mut trial = Trial::of(document);
    let passes = |diagnostic: &Diagnostic, fix: &Fix| trial.passes(diagnostic, fix);
    Ok(Reply::Actions(fixes(buffer, range, passes)))
}

/// Those that mend a diagnostic on the lines of the range, or that change one of those lines.
pub fn fixes(
    buffer: &Buffer,
    wanted: Range,
    mut passes: impl FnMut(&Diagnostic, &Fix) -> bool,
) -> Vec<CodeAction> {
    let is_near = |span: Span| {
        let range = buffer.range(span);
        range.start.line <= wanted.end.line && wanted.start.line <= range.end.line
    };

    let mut actions = Vec::new();
    for diagnostic in &buffer.diagnostics {
        let mark = marks(diagnostic).first();
        let is_marked = mark.is_some_and(|label| is_near(label.span));
        let near = diagnostic
            .fixes
            .iter()
            .filter(|fix| is_marked || fix.edits.iter().any(|edit| is_near(edit.span)));

        for (rank, fix) in near.filter(|fix| passes(diagnostic, fix)).enumerate() {
            actions.push(CodeAction {
                title: fix.title.clone(),
                kind: CodeActionKind::QUICKFIX,
                diagnostics: vec![diagnostics::shown(buffer, diagnostic)],
                edit: buffer.workspace_edit(&fix.edits),
                is_preferred: rank == 0,
            });
        }
    }
    actions
}
