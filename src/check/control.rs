//! The rules for control that goes astray.

use super::layout::Content;
use super::{Checker, Mistake};
use crate::asm::Dot;
use crate::isa::Operation;
use crate::machine::Step;

impl Checker {
    pub(super) fn undoubled_jump(&self, step: &Step) -> Option<Mistake> {
        let is_undoubled = self.undoubled_jumps.contains(&step.before.pc);
        let x = step.before.x as i16;
        is_undoubled.then_some(Mistake::UndoubledJump { x })
    }

    /// For a step that starts where the source has no instruction.
    pub(super) fn astray(&self, step: &Step) -> Option<Mistake> {
        let pc = step.before.pc;
        let came_from = self.previous.map(|previous| self.layout.content(previous));

        match self.layout.content(pc) {
            Content::Specifier if came_from == Some(Content::Opcode) => {
                Some(Mistake::IntoInstruction {
                    from: self.previous?,
                    target: pc,
                })
            }
            // Only the first step into data is a mistake of its own.
            Content::Data if came_from == Some(Content::Data) => None,
            Content::Data if self.stops_in_trailing_block(step) => None,
            Content::Data if self.is_stop_written_as_data(step) => None,
            Content::Data => Some(Mistake::ExecutesData {
                from: self.previous,
            }),
            _ => None,
        }
    }

    /// A lone zero byte that has no label, and that the main program runs on into, is its STOP.
    fn is_stop_written_as_data(&self, step: &Step) -> bool {
        let Some(line) = self.image.locate(step.before.pc) else {
            return false;
        };

        let is_lone_zero =
            line.program.bytes_of(line.statement) == [0] && line.statement.label.is_none();
        is_lone_zero && self.main_runs_on_into_stop(step)
    }

    /// Control has come from the instruction just before, or back from a CALL that stands there.
    fn main_runs_on_into_stop(&self, step: &Step) -> bool {
        let Some(line) = self.previous.and_then(|it| self.image.locate(it)) else {
            return false;
        };

        let before = line.statement;
        let fell_through = before.is_instruction() && before.extent.end() == step.before.pc;
        let has_returned = before.operation() == Some(Operation::Return);
        (fell_through || has_returned) && step.operation == Operation::Stop && step.call.is_none()
    }

    /// The zeros of a `.BLOCK` after the main program's last instruction are as good as STOP.
    fn stops_in_trailing_block(&self, step: &Step) -> bool {
        let Some(line) = self.image.locate(step.before.pc) else {
            return false;
        };

        let later = line.program.statements_from(line.statement.line);
        line.statement.is(Dot::Block)
            && self.main_runs_on_into_stop(step)
            && !later.iter().any(|statement| statement.is_instruction())
    }
}
