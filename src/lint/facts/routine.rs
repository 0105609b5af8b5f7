//! A routine: its code, its callers and its use of the stack.

use super::{Access, Facts, Line};
use crate::flow::MAIN;
use crate::flow::cells::parameters;
use crate::isa::Parts;

/// A [`Routine`] without its program, to keep in a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoutineId(usize);

/// The main program, or what a CALL enters.
#[derive(Clone, Copy)]
pub struct Routine<'f> {
    facts: &'f Facts<'f>,
    index: usize,
}

impl PartialEq for Routine<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Facts<'_> {
    /// The main program comes first.
    pub fn routines(&self) -> impl Iterator<Item = Routine<'_>> {
        (0..self.flow.routines.all.len()).map(|index| Routine { facts: self, index })
    }
}

impl<'f> Line<'f> {
    /// The routine that an instruction belongs to.
    pub fn routine(self) -> Option<Routine<'f>> {
        let facts = self.facts;
        let index = facts.flow.routines.owner(self.index)?;
        Some(Routine { facts, index })
    }

    pub fn is_in(self, routine: Routine<'f>) -> bool {
        self.routine() == Some(routine)
    }

    pub fn is_in_main(self) -> bool {
        self.routine().is_some_and(Routine::is_main)
    }

    /// The routines that a CALL may enter.
    pub fn callees(self) -> impl Iterator<Item = Routine<'f>> {
        let facts = self.facts;
        let callees = facts.flow.routines.callees(&facts.flow.graph, self.index);
        callees.map(move |index| Routine { facts, index })
    }

    /// The routine that a CALL enters, if there is just one.
    pub fn callee(self) -> Option<Routine<'f>> {
        if self.targets().len() != 1 {
            return None;
        }
        self.callees().next()
    }

    pub fn calls_malloc(self) -> bool {
        let allocator = self.facts.flow.data.heap.and_then(|heap| heap.allocator);
        self.is_call() && self.immediate().is_some() && allocator == Some(self.target())
    }
}

impl<'f> Routine<'f> {
    pub fn id(self) -> RoutineId {
        RoutineId(self.index)
    }

    pub fn is_main(self) -> bool {
        self.index == MAIN
    }

    /// For a message.
    pub fn name(self) -> String {
        if self.is_main() {
            return "the main program".into();
        }

        let address = self.entry().address();
        match self.facts.program.label_at(address) {
            Some(label) => format!("`{label}`"),
            None => format!("the routine at {address}"),
        }
    }

    fn lines(self, indices: &'f [usize]) -> impl DoubleEndedIterator<Item = Line<'f>> {
        indices.iter().map(move |&index| self.facts.numbered(index))
    }

    pub fn entry(self) -> Line<'f> {
        self.facts
            .numbered(self.facts.flow.routines.all[self.index].entry)
    }

    /// Its instructions, in the order of the source.
    pub fn body(self) -> impl DoubleEndedIterator<Item = Line<'f>> {
        self.lines(&self.facts.flow.routines.all[self.index].body)
    }

    /// Its instructions from `first` on, in the order of the source.
    pub fn body_from(self, first: Line) -> impl Iterator<Item = Line<'f>> + use<'f> {
        let body = &self.facts.flow.routines.all[self.index].body;
        self.lines(&body[body.partition_point(|&index| index < first.index)..])
    }

    /// The CALLs that enter it.
    pub fn callers(self) -> impl Iterator<Item = Line<'f>> {
        self.lines(&self.facts.flow.routines.all[self.index].callers)
    }

    pub fn is_called(self) -> bool {
        self.callers().next().is_some()
    }

    /// Its RETs.
    pub fn returns(self) -> impl Iterator<Item = Line<'f>> {
        self.lines(&self.facts.flow.routines.all[self.index].returns)
    }

    /// Whether it has code in common with another routine.
    pub fn is_shared(self) -> bool {
        self.facts.flow.routines.all[self.index].is_shared
    }

    /// Whether it reads what its caller left in these registers or flags.
    pub fn takes(self, parts: Parts) -> bool {
        let effects = self.facts.flow.liveness.from(self.entry().index);
        effects.reads.meets(parts)
    }

    /// If it moves its return address on purpose: how many bytes of its caller's it pops.
    pub fn pops_for_caller(self) -> Option<i32> {
        self.facts.flow.depths.own_pops[self.index]
    }

    /// Its uses of the stack, in the order of the source.
    pub fn accesses(self) -> impl Iterator<Item = Access<'f>> {
        let accesses = self.facts.flow.frames.all[self.index].accesses.iter();
        accesses.map(move |access| Access::new(self.facts, access))
    }

    /// One use of each sort of each of its caller's cells: its arguments and its results.
    pub fn parameters(self) -> impl Iterator<Item = Access<'f>> {
        parameters(self.facts.flow, self.index).map(move |access| Access::new(self.facts, access))
    }

    /// Whether some caller stores an argument at this position below the return address.
    pub fn is_handed(self, position: i32) -> bool {
        self.facts.flow.frames.all[self.index]
            .handed
            .contains(&position)
    }

    /// How many bytes of its caller's it reaches into.
    pub fn parameter_bytes(self) -> i32 {
        self.facts.flow.frames.all[self.index].reach
    }

    /// The `.EQUATE`s that it uses as offsets.
    pub fn offset_names(self) -> impl Iterator<Item = Line<'f>> {
        let names = self.facts.flow.frames.all[self.index].names.iter();
        names.map(move |cell| self.facts.numbered(cell.equate))
    }

    /// Whether it may write cells of the stack that [`Self::accesses`] does not show.
    pub fn has_hidden_stores(self) -> bool {
        self.facts.flow.frames.all[self.index].is_wild
    }

    /// Whether it has a MOVSPA.
    pub fn takes_addresses(self) -> bool {
        self.facts.flow.frames.all[self.index].takes_addresses
    }
}
