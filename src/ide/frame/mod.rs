//! Two edits to stack frames: renumbering one from its trace tags, and writing
//! the tags from the numbers.
//!
//! Between the two, a program's tags and numbers disagree, so `flow`, which
//! goes by the numbers, is not enough.
//!
//! | File | Question |
//! |---|---|
//! | `stacks` | Which SUBSPs are on the stack at an instruction, and what do their tags say? |
//! | `uses` | Which instructions reach into the stack? |
//! | `renumber` | What do the tags make of each `.EQUATE`? |
//! | `sizes` | And of each SUBSP and ADDSP? |
//! | `bare` | Are the offsets that have no name still right? |
//! | `arguments` | Which parameter does `STWA -4,s` mean? |
//! | `tagging` | Which tags do the numbers call for? |
//!
//! Each rewrites a student's program, so where it would have to guess, it refuses.

mod arguments;
mod bare;
mod comments;
mod refusal;
mod renumber;
mod sizes;
mod stacks;
mod tagging;
#[cfg(test)]
mod tests;
mod uses;

use super::Document;
use crate::asm::{Dot, Statement};
use crate::diagnostic::{Diagnostic, Edit};
use crate::flow::Flow;
use crate::isa::Operation;
pub use refusal::FrameRefusal;
use stacks::Stacks;

/// Each use of a parameter is checked at each call, and an editor asks at each move of the cursor.
const MOST_STATEMENTS: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameEdit {
    Renumber,
    WriteTags,
}

impl FrameEdit {
    pub const ALL: [Self; 2] = [Self::Renumber, Self::WriteTags];

    /// The one that may mend what the assembler says of a SUBSP or an ADDSP.
    pub fn mending(diagnostic: &Diagnostic) -> Option<Self> {
        match diagnostic.code {
            "tag-size" => Some(Self::Renumber),
            "missing-tags" => Some(Self::WriteTags),
            _ => None,
        }
    }
}

pub struct FrameAction {
    pub edit: FrameEdit,
    pub title: String,
    /// In the order of the source. There is at least one.
    pub edits: Result<Vec<Edit>, FrameRefusal>,
}

impl Document {
    /// Those that would change something, or that cannot tell. They are offered
    /// on a routine's first line, its SUBSPs and ADDSPs, and its `.EQUATE`s.
    pub fn frame_actions(&self, line: u32) -> Vec<FrameAction> {
        let program = self.program();
        let Some(index) = program.index_on(line) else {
            return Vec::new();
        };

        let flow = Flow::of_every_branch(program, self.map);
        let Some(routine) = self.routine_at(&flow, line) else {
            return Vec::new();
        };
        let is_entry = flow.routines.all[routine].entry == index;
        if !is_entry && !self.moves_sp(line) && !program.statements[index].is(Dot::Equate) {
            return Vec::new();
        }

        let has_a_point = |action: &FrameAction| {
            !matches!(
                action.edits,
                Err(FrameRefusal::NumbersAgree | FrameRefusal::TagsAreWhole)
            )
        };
        let actions = FrameEdit::ALL.map(|edit| self.action_on(edit, &flow, Some(routine)));
        actions.into_iter().filter(has_a_point).collect()
    }

    /// For a user who asks for it by name, from any line of a routine.
    pub fn frame_action(&self, edit: FrameEdit, line: u32) -> FrameAction {
        let flow = Flow::of_every_branch(self.program(), self.map);
        self.action_on(edit, &flow, self.routine_at(&flow, line))
    }

    /// Whether `line` has a SUBSP or an ADDSP.
    pub fn moves_sp(&self, line: u32) -> bool {
        let statement = self.program().statement_on(line);
        let operation = statement.and_then(Statement::operation);
        operation.is_some_and(Operation::moves_sp)
    }

    fn action_on(&self, edit: FrameEdit, flow: &Flow, routine: Option<usize>) -> FrameAction {
        let program = self.program();
        let entry = routine.map(|routine| &program.statements[flow.routines.all[routine].entry]);
        let title = match (edit, entry.and_then(|entry| program.label_of(entry))) {
            (FrameEdit::WriteTags, _) => "Write the missing trace tags".into(),
            (_, Some(name)) => format!("Renumber the frame of `{name}` from its trace tags"),
            (_, None) => "Renumber the frame from its trace tags".into(),
        };

        let edits = self.frame_edits(edit, flow, routine);
        FrameAction { edit, title, edits }
    }

    fn frame_edits(
        &self,
        edit: FrameEdit,
        flow: &Flow,
        routine: Option<usize>,
    ) -> Result<Vec<Edit>, FrameRefusal> {
        if self.has_errors() {
            return Err(FrameRefusal::Errors);
        }
        if self.program().statements.len() > MOST_STATEMENTS {
            return Err(FrameRefusal::TooLong);
        }

        let stacks = Stacks::of(self.program(), flow);
        let (mut edits, if_none) = match edit {
            FrameEdit::Renumber => {
                let routine = routine.ok_or(FrameRefusal::NoRoutine)?;
                let edits = renumber::edits(&stacks, routine)?;
                (edits, FrameRefusal::NumbersAgree)
            }
            FrameEdit::WriteTags => (tagging::edits(&stacks)?, FrameRefusal::TagsAreWhole),
        };
        if edits.is_empty() {
            return Err(if_none);
        }

        edits.sort_by_key(|edit| edit.span.start);
        Ok(edits)
    }

    /// The names of a frame, and its comments, stand just above their routine or among its lines.
    fn routine_at(&self, flow: &Flow, line: u32) -> Option<usize> {
        let mut statements = self.program().statements.iter();
        let index = statements.position(|it| it.line >= line && !it.is(Dot::Equate))?;
        flow.routines.owner(index)
    }
}
