//! What looks like a mistake in one step, and is meant when the whole program is seen.

use super::{Checker, Mistake};
use crate::image::{Image, Model};
use crate::isa::{Address, decode};
use crate::lint::meant_patches;
use crate::machine::{State, Step};

/// The stores with which a program changes its own instructions on purpose, in order.
pub fn patches(image: &Image) -> Vec<Address> {
    let Some(Model { program, flow }) = image.model() else {
        return Vec::new();
    };
    // Most programs have none, and are spared the lints.
    if !flow.graph.nodes.iter().any(|node| node.is_patched) {
        return Vec::new();
    }
    meant_patches(program, flow, image.setup.map())
}

impl Checker {
    pub(super) fn is_meant(&self, mistake: Mistake, step: &Step, state: &State) -> bool {
        match mistake {
            Mistake::WritesCode { target } => self.is_patch(step, target, state),
            Mistake::Unbalanced(_) | Mistake::ReturnWithoutCall => self.is_return_jump(step),
            _ => self.is_passed_below(mistake, step),
        }
    }

    /// The instruction must keep its size, or those after it are no longer what the source says.
    fn is_patch(&self, store: &Step, target: Address, state: &State) -> bool {
        if self.patches.binary_search(&store.before.pc).is_err() {
            return false;
        }
        let (Some(hit), Some(written)) = (self.image.locate(target), store.written) else {
            return false;
        };

        let extent = hit.statement.extent;
        let instruction = decode(state.memory.byte(extent.start)).instruction;
        extent.covers(written) && extent.len == instruction.size()
    }

    fn is_return_jump(&self, ret: &Step) -> bool {
        let found = self.image.model_at(ret.before.pc);
        found.is_some_and(|(model, at)| model.flow.graph.nodes[at].is_open)
    }
}
