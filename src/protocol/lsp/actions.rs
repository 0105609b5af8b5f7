//! The edits that an editor offers at the cursor.

use lsp_types::{CodeActionKind, CodeActionTriggerKind, Range};
use serde_json::Value;

use super::buffer::Buffer;
use super::wire::{ActionContext, CodeAction, CodeActions, Effect, Reply, read};
use super::{Answer, diagnostics};
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::ide::{Document, Trial, marks};

pub const KINDS: [CodeActionKind; 2] = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE];

impl ActionContext {
    /// Asking for `refactor` asks for `refactor.rewrite` too.
    fn wants(&self, kind: &CodeActionKind) -> bool {
        let covers = |wanted: &CodeActionKind| kind.as_str().starts_with(wanted.as_str());
        self.only
            .as_ref()
            .is_none_or(|only| only.iter().any(covers))
    }

    /// Whether the user asked, and not a light bulb. Only then is a refusal worth showing.
    fn is_deliberate(&self) -> bool {
        self.only.is_some() || self.trigger_kind == Some(CodeActionTriggerKind::INVOKED)
    }
}

pub fn actions(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let CodeActions { range, context } = read(params)?;
    let mut actions = Vec::new();
    if context.wants(&CodeActionKind::QUICKFIX) {
        let mut trial = Trial::of(document);
        let passes = |diagnostic: &Diagnostic, fix: &Fix| trial.passes(diagnostic, fix);
        actions.extend(fixes(buffer, range, passes));
    }
    if !context.wants(&CodeActionKind::REFACTOR_REWRITE) {
        return Ok(Reply::Actions(actions));
    }

    for action in document.frame_actions(range.start.line.saturating_add(1)) {
        let effect = match action.edits {
            Ok(edits) => Effect::Edit(buffer.workspace_edit(&edits)),
            Err(why) if context.is_deliberate() => Effect::Disabled {
                reason: why.to_string(),
            },
            Err(_) => continue,
        };
        actions.push(CodeAction {
            title: action.title,
            kind: CodeActionKind::REFACTOR_REWRITE,
            diagnostics: Vec::new(),
            effect,
            is_preferred: false,
        });
    }
    Ok(Reply::Actions(actions))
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
                effect: Effect::Edit(buffer.workspace_edit(&fix.edits)),
                is_preferred: rank == 0,
            });
        }
    }
    actions
}
