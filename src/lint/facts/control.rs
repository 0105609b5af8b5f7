//! Where control goes from an instruction, and where it comes from.

use std::collections::HashSet;

use super::{Facts, Line};
use crate::flow::{depth, graph};
use crate::isa::Address;

/// A search gives up after this many instructions, so that a tangle costs no more than its size.
const MOST_SEARCHED: usize = 128;

/// What lies at an address that control reaches.
#[derive(Clone, Copy)]
pub enum Landing<'f> {
    Code(Line<'f>),
    Data(Line<'f>),
    /// A later byte of this instruction.
    Inside(Line<'f>),
    Outside,
}

/// Control passes from the code of one routine into that of another, without a CALL.
#[derive(Clone, Copy)]
pub struct Crossing<'f> {
    pub from: Line<'f>,
    pub to: Line<'f>,
}

impl Facts<'_> {
    pub fn landing(&self, address: Address) -> Landing<'_> {
        match graph::Landing::at(self.program, address) {
            graph::Landing::Code(index) => Landing::Code(self.numbered(index)),
            graph::Landing::Data(index) => Landing::Data(self.numbered(index)),
            graph::Landing::Inside(index) => Landing::Inside(self.numbered(index)),
            graph::Landing::Outside => Landing::Outside,
        }
    }

    pub fn crossings(&self) -> impl Iterator<Item = Crossing<'_>> {
        let crossings = self.flow.routines.crossings.iter();
        crossings.map(|&graph::Edge { from, to }| Crossing {
            from: self.numbered(from),
            to: self.numbered(to),
        })
    }

    /// Whether control can go to places that are not known.
    pub fn has_unknown_jumps(&self) -> bool {
        self.flow.graph.is_incomplete
    }
}

impl<'f> Line<'f> {
    fn node(self) -> &'f graph::Node {
        &self.facts.flow.graph.nodes[self.index]
    }

    pub fn is_reachable(self) -> bool {
        self.node().is_reachable
    }

    pub fn is_call(self) -> bool {
        self.node().is_call
    }

    /// Whether some RET of its routine can be reached from it.
    pub fn can_return(self) -> bool {
        self.node().can_return
    }

    /// Whether control can pass it, to whatever follows. A branch that is always taken does not.
    pub fn goes_on(self) -> bool {
        self.node().goes_on
    }

    /// For a CALL, whether what it calls can return.
    pub fn call_returns(self) -> bool {
        self.facts.flow.graph.call_returns(self.index)
    }

    /// Whether it may jump to places that are not known.
    pub fn has_unknown_target(self) -> bool {
        self.node().is_open
    }

    /// Whether it is a trap whose handler the user wrote, and which may so do anything.
    pub fn is_opaque(self) -> bool {
        depth::is_opaque(self.facts.program, self.statement)
    }

    /// The instruction that follows in memory, if control can go on to it.
    pub fn next(self) -> Option<Self> {
        Some(self.facts.numbered(self.node().next?))
    }

    /// The instruction that follows in memory, whether or not control goes on to it.
    pub fn next_in_memory(self) -> Option<Self> {
        match self.facts.landing(self.extent().end()) {
            Landing::Code(next) => Some(next),
            _ => None,
        }
    }

    /// The instruction that must have run just before this one.
    pub fn previous(self) -> Option<Self> {
        self.before().next()
    }

    /// The instructions that must have run just before this one, the nearest first.
    pub fn before(self) -> impl Iterator<Item = Self> {
        let before = self.facts.flow.graph.straight_before(self.index);
        before.map(move |index| self.facts.numbered(index))
    }

    /// The instructions that follow this one for as long as no branch is taken.
    pub fn after(self) -> impl Iterator<Item = Self> {
        let after = self.facts.flow.graph.straight_after(self.index);
        after.map(move |index| self.facts.numbered(index))
    }

    /// Where a branch may go, or the entries of the routines of a CALL.
    pub fn targets(self) -> impl ExactSizeIterator<Item = Self> {
        let targets = self.facts.flow.graph.jumps(self.index).iter();
        targets.map(move |&index| self.facts.numbered(index))
    }

    /// Where a branch goes, if it has just one target. A CALL has none.
    pub fn branch_target(self) -> Option<Self> {
        if self.is_call() || self.targets().len() != 1 {
            return None;
        }
        self.targets().next()
    }

    /// Where control can go without leaving the routine.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        let successors = self.facts.flow.graph.successors(self.index);
        successors.map(move |index| self.facts.numbered(index))
    }

    /// The instructions that branch to this one, call it or come before it.
    pub fn sources(self) -> impl Iterator<Item = Self> {
        let sources = self.facts.flow.graph.sources(self.index);
        sources.map(move |index| self.facts.numbered(index))
    }

    /// Whether control soon reaches `other` from it, in its routine.
    pub fn leads_to(self, other: Self) -> bool {
        self.search(|line| line == other).is_some()
    }

    /// An instruction that passes `test`, among this one and those that control soon reaches from
    /// it in its routine.
    pub fn search(self, test: impl Fn(Self) -> bool) -> Option<Self> {
        let mut waiting = vec![self];
        let mut seen = HashSet::from([self.id()]);
        while seen.len() < MOST_SEARCHED {
            let line = waiting.pop()?;
            if test(line) {
                return Some(line);
            }

            let successors = line.successors().take(MOST_SEARCHED);
            waiting.extend(successors.filter(|to| seen.insert(to.id())));
        }
        None
    }
}
