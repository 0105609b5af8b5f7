//! A condition that a run tests after some of its writes, without stopping for it.

use std::sync::Arc;

use super::Session;
use crate::check::{Attention, Sight};
use crate::isa::Extent;
use crate::machine::State;

#[derive(Clone)]
pub struct Tripwire {
    /// Only a write to these bytes can trip it.
    pub written: Vec<Extent>,
    pub is_tripped: Arc<dyn Fn(&State) -> bool + Send + Sync>,
}

impl Tripwire {
    /// `attention`, and the writes that this must see.
    pub(super) fn widen(&self, attention: &Attention) -> Attention {
        let mut wider = attention.clone();
        wider.written.extend(&self.written);
        wider
    }

    pub(super) fn is_tripped_by(&self, sight: Sight) -> bool {
        let Some(written) = sight.step.and_then(|step| step.written) else {
            return false;
        };
        self.written.iter().any(|&extent| written.overlaps(extent))
            && (self.is_tripped)(sight.scope.state)
    }
}

impl Session {
    /// It holds until the next restart.
    pub fn lay_tripwire(&mut self, tripwire: Tripwire) {
        self.timeline.tripwire = Some(tripwire);
    }

    /// The state that first tripped it, if that is not later than the present.
    pub fn tripped_at(&self) -> Option<&State> {
        let tripped = self.timeline.tripped_at.as_ref();
        tripped.filter(|state| state.steps <= self.timeline.now())
    }
}
