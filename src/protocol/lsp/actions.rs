//! The edits that an editor offers at the cursor.

use lsp_types::{CodeActionKind, CodeActionTriggerKind, Range};
use serde_json::Value;

use super::buffer::Buffer;
use super::wire::{ActionContext, CodeAction, CodeActions, Effect, Reply, read};
use super::{Answer, diagnostics};
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::ide::{Document, FrameAction, FrameEdit, Trial, marks};

pub const KINDS: [CodeActionKind; 2] = [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE];

/// Each costs an analysis of the program, and the page asks for every fix at each key.
const MOST_FRAME_FIXES: usize = 4;

/// A client can ask for one of the two by its kind.
fn kind_of(edit: FrameEdit) -> CodeActionKind {
    CodeActionKind::new(match edit {
        FrameEdit::Renumber => "refactor.rewrite.frame",
        FrameEdit::WriteTags => "refactor.rewrite.tags",
    })
}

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
        actions.extend(frame_fixes(buffer, document, range));
    }

    let line = range.start.line.saturating_add(1);
    for action in refactorings(document, line, &context) {
        let is_offered_as_fix = actions.iter().any(|fix| fix.title == action.title);
        let effect = match action.edits {
            _ if is_offered_as_fix => continue,
            Ok(edits) => Effect::Edit(buffer.workspace_edit(&edits)),
            Err(why) if context.is_deliberate() => Effect::Disabled {
                reason: why.to_string(),
            },
            Err(_) => continue,
        };
        actions.push(CodeAction {
            title: action.title,
            kind: kind_of(action.edit),
            diagnostics: Vec::new(),
            effect,
            is_preferred: false,
        });
    }
    Ok(Reply::Actions(actions))
}

/// One that is asked for by its kind is always answered, if only with a reason.
fn refactorings(document: &Document, line: u32, context: &ActionContext) -> Vec<FrameAction> {
    if context.only.is_none() {
        return document.frame_actions(line);
    }

    let mut wanted = FrameEdit::ALL.to_vec();
    wanted.retain(|&edit| context.wants(&kind_of(edit)));
    let action_for = |edit| document.frame_action(edit, line);
    wanted.into_iter().map(action_for).collect()
}

/// Where trace tags disagree with their SUBSP or ADDSP, a frame's action is the fix.
fn frame_fixes(buffer: &Buffer, document: &Document, wanted: Range) -> Vec<CodeAction> {
    let mendable = buffer.diagnostics.iter().filter_map(|diagnostic| {
        let edit = FrameEdit::mending(diagnostic)?;
        let (line, _) = marks(diagnostic).first()?.position();
        let is_near = (wanted.start.line..=wanted.end.line).contains(&(line - 1));
        (is_near && document.moves_sp(line)).then_some((diagnostic, edit, line))
    });

    let mut actions = Vec::new();
    for (diagnostic, edit, line) in mendable.take(MOST_FRAME_FIXES) {
        let action = document.frame_action(edit, line);
        let Ok(edits) = action.edits else {
            continue;
        };
        actions.push(CodeAction {
            title: action.title,
            kind: CodeActionKind::QUICKFIX,
            diagnostics: vec![diagnostics::shown(buffer, diagnostic)],
            effect: Effect::Edit(buffer.workspace_edit(&edits)),
            is_preferred: true,
        });
    }
    actions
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
