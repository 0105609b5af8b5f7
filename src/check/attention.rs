//! What an observer of a checked run asks to be shown.

use crate::isa::{Address, Extent};

/// The steps that an observer must be shown, apart from those that make a finding.
#[derive(Clone, Debug, Default)]
pub struct Attention {
    pub every_step: bool,
    /// It sees the state before the instruction at each of these, and then that step.
    pub addresses: Vec<Address>,
    /// Each write to these bytes.
    pub written: Vec<Extent>,
    /// Each RET that leaves fewer live calls than this.
    pub depth: usize,
}

/// One stretch of memory that has every watched byte, so that a store needs only two comparisons.
#[derive(Clone, Copy)]
pub(super) struct Watched {
    first: Address,
    last: Address,
}

impl Watched {
    const NOTHING: Self = Self {
        first: Address::MAX,
        last: Address::ZERO,
    };

    #[inline(always)]
    pub fn may_include(self, written: Extent) -> bool {
        written.start <= self.last && written.start + (written.len - 1) >= self.first
    }
}

impl Attention {
    pub(super) fn watched(&self) -> Watched {
        let mut watched = Watched::NOTHING;
        for extent in &self.written {
            let wraps = extent.end() < extent.start;
            let first = if wraps { Address::ZERO } else { extent.start };
            let last = extent.start.0.saturating_add(extent.len.saturating_sub(1));

            watched.first = watched.first.min(first);
            watched.last = watched.last.max(Address(last));
        }
        watched
    }
}
