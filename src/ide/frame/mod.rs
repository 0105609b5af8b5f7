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
use crate::diagnostic::Edit;
use crate::flow::Flow;
use crate::isa::Operation;
pub use refusal::FrameRefusal;
use stacks::Stacks;

/// Each use of a parameter is checked at each call, and an editor asks at each move of the cursor.
const MOST_STATEMENTS: usize = 4000;

pub struct FrameAction {
    pub title: String,
    /// In the order of the source.
    pub edits: Result<Vec<Edit>, FrameRefusal>,
}

impl Document {
    /// Those that would change something, or that cannot tell. They are offered
    /// on a routine's first line, its SUBSPs and ADDSPs, and its `.EQUATE`s.
    pub fn frame_actions(&self, line: u32) -> Vec<FrameAction> {
        let program = self.program();
        if program.index_on(line).is_none() {
            return Vec::new();
        }

        let flow = Flow::of_every_branch(program, self.map);
        let Some(routine) = self.routine_with_frame_line(&flow, line) else {
            return Vec::new();
        };
        let entry = &program.statements[flow.routines.all[routine].entry];
        let renumber_title = match program.label_of(entry) {
            Some(name) => format!("Renumber the frame of `{name}` from its trace tags"),
            None => "Renumber the frame from its trace tags".into(),
        };

        let (renumbered, tagged) = if self.has_errors() {
            (Err(FrameRefusal::Errors), Err(FrameRefusal::Errors))
        } else if program.statements.len() > MOST_STATEMENTS {
            (Err(FrameRefusal::TooLong), Err(FrameRefusal::TooLong))
        } else {
            let stacks = Stacks::of(program, &flow);
            (renumber::edits(&stacks, routine), tagging::edits(&stacks))
        };

        let mut actions = Vec::new();
        for (title, mut edits) in [
            (renumber_title, renumbered),
            ("Write the missing trace tags".into(), tagged),
        ] {
            if let Ok(edits) = &mut edits {
                edits.sort_by_key(|edit| edit.span.start);
            }
            if !edits.as_ref().is_ok_and(Vec::is_empty) {
                actions.push(FrameAction { title, edits });
            }
        }
        actions
    }

    fn routine_with_frame_line(&self, flow: &Flow, line: u32) -> Option<usize> {
        let program = self.program();
        let routines = &flow.routines;
        let index = program.index_on(line)?;
        let statement = &program.statements[index];

        // The names of a frame stand just above their routine, or among its lines.
        if statement.is(Dot::Equate) {
            let mut later = program.statements[index..].iter();
            let distance = later.position(|it: &Statement| !it.is(Dot::Equate))?;
            return routines.owner(index + distance);
        }

        let routine = routines.owner(index)?;
        let moves_sp = statement.operation().is_some_and(Operation::moves_sp);
        (moves_sp || routines.all[routine].entry == index).then_some(routine)
    }
}
