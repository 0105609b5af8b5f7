//! The offsets that a renumbering cannot follow by name: numbers, such as
//! `LDWA 4,s`, and the names of routines that it leaves alone.
//!
//! One that lies clear of every change stays. One that is an argument of a call
//! goes to `arguments`. Any other is a reason to refuse.

use std::collections::{BTreeMap, BTreeSet};

use super::renumber::Renumbering;
use super::uses::{Manner, RETURN_ADDRESS, StackUse};
use super::{FrameRefusal, arguments};
use crate::diagnostic::Edit;

/// How many instructions are searched for the push that an offset below SP belongs to.
const MOST_SEARCHED: usize = 256;

pub fn edits(renumbering: &Renumbering) -> Result<Vec<Edit>, FrameRefusal> {
    let stacks = renumbering.stacks;
    let mut by_push: BTreeMap<usize, Vec<StackUse>> = BTreeMap::new();

    for routine in 0..stacks.flow.routines.all.len() {
        let mut uses = stacks.uses_in(routine);
        uses.retain(|used| !renumbering.renamed_uses.contains(&used.at));
        if uses.is_empty() || !renumbering.concerns(routine) {
            continue;
        }

        stacks.require(routine)?;
        for used in uses {
            if let Some(push) = renumbering.changed_push_under(routine, used)? {
                by_push.entry(push).or_default().push(used);
            }
        }
    }

    let mut edits = Vec::new();
    for (push, uses) in by_push {
        edits.extend(arguments::edits(stacks, &stacks.pushes[&push], &uses)?);
    }
    Ok(edits)
}

/// What the bytes below SP at some instruction may have to do with.
#[derive(Default)]
struct Neighbours {
    pushes: BTreeSet<usize>,
    /// For a load: the stores below SP whose value it may get.
    stores: Vec<StackUse>,
}

impl Renumbering<'_> {
    fn has_change_at(&self, at: usize) -> bool {
        let mut pushes = self.stacks.at(at);
        pushes.any(|push| self.changed.contains(&push.site))
    }

    fn holds_a_change(&self, routine: usize) -> bool {
        let mut changed = self.changed.iter();
        changed.any(|site| self.stacks.pushes[site].routine == routine)
    }

    fn concerns(&self, routine: usize) -> bool {
        let callers = &self.stacks.flow.routines.all[routine].callers;
        self.routines.contains(&routine)
            || self.holds_a_change(routine)
            || callers.iter().any(|&call| self.has_change_at(call))
    }

    /// Whether anything has changed between SP and `offset`, by the numbers as they stand.
    fn crosses_a_change(&self, at: usize, offset: i32) -> bool {
        let mut start = 0;
        for push in self.stacks.at(at) {
            if start > offset {
                break;
            }
            if self.changed.contains(&push.site) {
                return true;
            }
            start += push.written_size;
        }
        false
    }

    /// The changed push that an offset may be a parameter in. Nothing if the offset stays right.
    fn changed_push_under(
        &self,
        routine: usize,
        used: StackUse,
    ) -> Result<Option<usize>, FrameRefusal> {
        let stacks = self.stacks;
        let line = stacks.line(used.at);
        let refusal = FrameRefusal::BareOffset { line };

        // Anything may yet be added to an address or an index, so it may lead to any cell.
        if matches!(used.manner, Manner::TakesAddress | Manner::Indexes) && used.equate.is_none() {
            let is_unsafe = self.has_change_at(used.at)
                || (used.offset < 0 && self.holds_a_change(routine))
                || self.moves_in_caller(routine, used);
            return match used.manner {
                _ if !is_unsafe => Ok(None),
                Manner::TakesAddress => Err(FrameRefusal::BareAddress { line }),
                _ => Err(refusal),
            };
        }
        if used.offset < 0 {
            return self.changed_push_below_sp(routine, used);
        }

        let top = stacks.at(used.at).next();
        if let Some(top) = top
            && self.changed.contains(&top.site)
        {
            return Ok(Some(top.site));
        }
        if self.crosses_a_change(used.at, used.offset) || self.moves_in_caller(routine, used) {
            return Err(refusal);
        }
        Ok(None)
    }

    /// Whether an offset reaches the routine's parameters, and those move.
    fn moves_in_caller(&self, routine: usize, used: StackUse) -> bool {
        let stacks = self.stacks;
        let in_caller = used.offset - stacks.written_depth(used.at) - RETURN_ADDRESS;
        if in_caller < 0 {
            return false;
        }

        let mut callers = stacks.flow.routines.all[routine].callers.iter();
        callers.any(|&call| self.crosses_a_change(call, in_caller)) || self.moves_a_name_of(routine)
    }

    fn changed_push_below_sp(
        &self,
        routine: usize,
        used: StackUse,
    ) -> Result<Option<usize>, FrameRefusal> {
        if !self.holds_a_change(routine) {
            return Ok(None);
        }
        let line = self.stacks.line(used.at);
        let refusal = FrameRefusal::BareOffset { line };
        let neighbours = self.neighbours(used).ok_or(refusal.clone())?;

        // A load of what was just stored would have to move with that store.
        for &store in &neighbours.stores {
            if self.changed_push_below_sp(routine, store)?.is_some() {
                return Err(refusal);
            }
        }

        let is_changed = |site: &usize| self.changed.contains(site);
        let is_passed = |site: &usize| -used.offset > self.stacks.pushes[site].written_size;
        let pushes = Vec::from_iter(neighbours.pushes);
        match pushes[..] {
            [only] if is_changed(&only) && neighbours.stores.is_empty() => Ok(Some(only)),
            // Past its own push, it may lie in the next, which may have changed.
            _ if pushes.iter().any(|it| is_changed(it) || is_passed(it)) => Err(refusal),
            _ => Ok(None),
        }
    }

    /// A store below SP is for the next SUBSP, and a load is from the last ADDSP.
    /// Nothing if they lie too far away.
    fn neighbours(&self, used: StackUse) -> Option<Neighbours> {
        let stacks = self.stacks;
        let graph = &stacks.flow.graph;
        let is_store = used.manner == Manner::Writes;
        let onward = |at: usize| -> Vec<usize> {
            if is_store {
                graph.successors(at).collect()
            } else {
                graph.sources(at).collect()
            }
        };

        let mut found = Neighbours::default();
        let mut seen = BTreeSet::new();
        let mut waiting = onward(used.at);
        while let Some(at) = waiting.pop() {
            if !seen.insert(at) {
                continue;
            }
            if seen.len() > MOST_SEARCHED {
                return None;
            }

            let is_source = |other: &StackUse| {
                !is_store && other.manner == Manner::Writes && other.overlaps(&used)
            };
            if let Some(store) = stacks.use_by(at).filter(is_source) {
                found.stores.push(store);
            } else if !stacks.moves_stack(at) {
                waiting.extend(onward(at));
            } else if is_store {
                found
                    .pushes
                    .extend(stacks.pushes.get(&at).map(|push| push.site));
            } else {
                found
                    .pushes
                    .extend(stacks.pops.get(&at).and_then(|popped| popped.last()));
            }
        }
        Some(found)
    }
}
