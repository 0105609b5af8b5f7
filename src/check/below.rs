//! Arguments and results that a program keeps below a return address.
//!
//! The shadow takes such a cell for a local, which is stale at a CALL and dead at RET. Only the
//! static model can tell that caller and routine have agreed on it.

use super::{Checker, Mistake};
use crate::flow::frames::access;
use crate::isa::Mode;
use crate::machine::Step;

impl Checker {
    /// Whether `mistake` is only the read of such a cell.
    pub(super) fn is_passed_below(&self, mistake: Mistake, step: &Step) -> bool {
        let Some((model, at)) = self.image.model_at(step.before.pc) else {
            return false;
        };
        let flow = model.flow;

        match mistake {
            Mistake::DeadLocal => step.mode == Mode::Stack && flow.frames.has_cells_below(),
            Mistake::UnsetOnStack { .. } => {
                let call = step.call.and_then(|call| self.image.model_at(call.site));
                let cell = access(model.program, &flow.depths, at);
                let (Some((_, call)), Some(cell)) = (call, cell) else {
                    return false;
                };
                step.mode == Mode::Stack
                    && cell
                        .positions()
                        .all(|position| flow.frames.is_handed_down(call, position))
            }
            _ => false,
        }
    }
}
