//! Recomputes a routine's `.EQUATE`s and its sizes from the trace tags.
//!
//! ```pep
//! n:   .EQUATE 4    ;#2d       becomes 6
//! sum: .EQUATE 0    ;#2d       becomes 2
//! new: .EQUATE 0    ;#2d
//! f:   SUBSP   2,i  ;#sum #new becomes 4, as does the ADDSP
//! ```
//!
//! A routine's parameters are those in the tags of its callers, so their sizes
//! change with it. If it pushes a new parameter for another routine, that one is
//! renumbered too.

use std::collections::{BTreeMap, BTreeSet};

use super::stacks::{Stacks, TaggedCell, TaggedPush};
use super::uses::{Manner, RETURN_ADDRESS, StackUse};
use super::{FrameRefusal, bare, sizes};
use crate::diagnostic::Edit;

/// What a renumbering has decided so far.
pub struct Renumbering<'s> {
    pub stacks: &'s Stacks<'s>,
    /// The routines whose names get new values.
    pub routines: BTreeSet<usize>,
    /// The pushes whose tags are believed over their numbers.
    believed: BTreeSet<usize>,
    /// Those of them in which some cell does not lie where the numbers have it.
    pub changed: BTreeSet<usize>,
    /// By the `.EQUATE`.
    values: BTreeMap<usize, Needed>,
    /// The instructions whose names were given those values.
    pub renamed_uses: BTreeSet<usize>,
}

/// A value, and an instruction that needs it.
#[derive(Clone, Copy)]
struct Needed {
    value: i32,
    by: usize,
}

/// A cell, as seen from one instruction.
struct Found {
    cell: TaggedCell,
    offset: i32,
    /// The pushes from the top of the stack down to the cell's own.
    pushes: Vec<usize>,
}

pub fn edits(stacks: &Stacks, routine: usize) -> Result<Vec<Edit>, FrameRefusal> {
    let mut renumbering = Renumbering {
        stacks,
        routines: BTreeSet::from([routine]),
        believed: BTreeSet::new(),
        changed: BTreeSet::new(),
        values: BTreeMap::new(),
        renamed_uses: BTreeSet::new(),
    };

    let mut waiting = vec![routine];
    while let Some(routine) = waiting.pop() {
        renumbering.take_in(routine)?;
        for callee in renumbering.callees_with_changed_parameters(routine) {
            if renumbering.routines.insert(callee) {
                waiting.push(callee);
            }
        }
    }
    renumbering.check_other_uses_of_names()?;
    renumbering.place_unused_cells();

    let mut edits = bare::edits(&renumbering)?;
    edits.extend(sizes::edits(stacks, &renumbering.believed)?);
    for (&equate, needed) in &renumbering.values {
        edits.extend(number_edit(stacks, equate, needed.value));
    }
    Ok(edits)
}

/// Nothing if the operand has that value already.
pub fn number_edit(stacks: &Stacks, at: usize, value: i32) -> Option<Edit> {
    let (_, span) = stacks.statement(at).operand.as_ref()?;
    let edit = Edit {
        span: *span,
        text: value.to_string(),
    };
    (stacks.value(at) != value).then_some(edit)
}

/// The topmost cell of that name on a routine's own part of the stack.
fn find(stacks: &Stacks, at: usize, equate: usize) -> Option<Found> {
    let mut pushes = Vec::new();
    let mut above = 0;
    for push in stacks.at(at) {
        pushes.push(push.site);
        if let Some(&cell) = push.cell(equate) {
            let offset = above + cell.start;
            return Some(Found {
                cell,
                offset,
                pushes,
            });
        }
        above += push.tagged_size();
    }
    None
}

fn tagged_depth(stacks: &Stacks, at: usize) -> i32 {
    stacks.at(at).map(TaggedPush::tagged_size).sum()
}

/// Whether the `.EQUATE`s lie side by side as the tags list them, and fill the size.
fn agrees_with_numbers(stacks: &Stacks, push: &TaggedPush) -> bool {
    let base = |cell: &TaggedCell| stacks.value(cell.equate) - cell.start;
    let mut neighbours = push.known_cells().windows(2);
    push.tagged_size() == push.written_size
        && neighbours.all(|pair| base(&pair[0]) == base(&pair[1]))
}

impl Renumbering<'_> {
    /// Whether a name that `routine` uses gets another value.
    pub fn moves_a_name_of(&self, routine: usize) -> bool {
        let uses = self.stacks.uses_in(routine);
        uses.iter().filter_map(|used| used.equate).any(|equate| {
            let needed = self.values.get(&equate);
            needed.is_some_and(|needed| needed.value != self.stacks.value(equate))
        })
    }

    fn take_in(&mut self, routine: usize) -> Result<(), FrameRefusal> {
        let stacks = self.stacks;
        stacks.require(routine)?;
        let own = &stacks.flow.routines.all[routine];
        for site in own.body.iter().filter(|at| stacks.pushes.contains_key(at)) {
            self.believe(*site)?;
        }

        // A parameter that the routine does not use yet shows only in its caller's tags.
        for &call in &own.callers {
            if let Some(push) = stacks.at(call).next()
                && holds_only_arguments(stacks, push)
            {
                self.believe(push.site)?;
            }
        }

        for used in stacks.uses_in(routine) {
            if let Some(equate) = used.equate {
                self.place_use(routine, used, equate)?;
            }
        }
        Ok(())
    }

    fn believe(&mut self, site: usize) -> Result<(), FrameRefusal> {
        let push = &self.stacks.pushes[&site];
        if !self.believed.insert(site) {
            return Ok(());
        }
        self.stacks.require(push.routine)?;
        push.cells.as_ref().map_err(Clone::clone)?;

        if !agrees_with_numbers(self.stacks, push) {
            self.changed.insert(site);
        }
        Ok(())
    }

    /// A name is a local if the routine has pushed it, and otherwise a parameter.
    fn place_use(
        &mut self,
        routine: usize,
        used: StackUse,
        equate: usize,
    ) -> Result<(), FrameRefusal> {
        let stacks = self.stacks;
        if let Some(local) = find(stacks, used.at, equate) {
            self.admit(used, &local.cell)?;
            return self.settle(equate, local.offset, used.at);
        }
        // A name for a place below SP is as good as a number.
        if used.offset < 0 {
            return Ok(());
        }

        let name = String::from(stacks.name(equate));
        let callers = &stacks.flow.routines.all[routine].callers;
        for &call in callers {
            stacks.require(stacks.flow.routines.owner(call).unwrap_or(routine))?;
        }
        if !callers
            .iter()
            .any(|&call| find(stacks, call, equate).is_some())
        {
            let line = stacks.line(used.at);
            return Err(FrameRefusal::NeverPushed { name, line });
        }

        let own_bytes = tagged_depth(stacks, used.at) + RETURN_ADDRESS;
        for &call in callers {
            let Some(parameter) = find(stacks, call, equate) else {
                let line = stacks.line(call);
                return Err(FrameRefusal::NotPassed { name, line });
            };
            for &site in &parameter.pushes {
                self.believe(site)?;
            }
            self.admit(used, &parameter.cell)?;
            self.settle(equate, own_bytes + parameter.offset, call)?;
        }
        Ok(())
    }

    fn admit(&mut self, used: StackUse, cell: &TaggedCell) -> Result<(), FrameRefusal> {
        // An index into a scalar runs on into its neighbours, which may part from it.
        if used.size > cell.size || (used.manner == Manner::Indexes && cell.is_scalar) {
            let name = self.stacks.name(cell.equate).into();
            let line = self.stacks.line(used.at);
            return Err(FrameRefusal::Outgrown { name, line });
        }
        self.renamed_uses.insert(used.at);
        Ok(())
    }

    fn settle(&mut self, equate: usize, value: i32, by: usize) -> Result<(), FrameRefusal> {
        let needed = self.values.entry(equate).or_insert(Needed { value, by });
        if needed.value == value {
            return Ok(());
        }
        Err(FrameRefusal::TwoValues {
            name: self.stacks.name(equate).into(),
            line: self.stacks.line(needed.by),
            other: self.stacks.line(by),
        })
    }

    fn callees_with_changed_parameters(&self, routine: usize) -> Vec<usize> {
        let stacks = self.stacks;
        let flow = stacks.flow;
        let mut found = Vec::new();

        for &call in &flow.routines.all[routine].body {
            let pushes = stacks
                .at(call)
                .filter(|push| self.changed.contains(&push.site));
            for push in pushes {
                for callee in flow.routines.callees(&flow.graph, call) {
                    let uses = stacks.uses_in(callee);
                    let mut names = uses.iter().filter_map(|used| used.equate);
                    let uses_a_cell = names.any(|equate| push.cell(equate).is_some());
                    if uses_a_cell || holds_only_arguments(stacks, push) {
                        found.push(callee);
                    }
                }
            }
        }
        found
    }

    /// A name may serve in another routine too, or as a plain number.
    fn check_other_uses_of_names(&self) -> Result<(), FrameRefusal> {
        for (at, statement) in self.stacks.program.statements.iter().enumerate() {
            if let Some(equate) = statement.definition()
                && let Some(needed) = self.values.get(&equate)
                && needed.value != self.stacks.value(equate)
                && !self.renamed_uses.contains(&at)
            {
                return Err(FrameRefusal::TwoValues {
                    name: self.stacks.name(equate).into(),
                    line: self.stacks.line(needed.by),
                    other: statement.line,
                });
            }
        }
        Ok(())
    }

    /// A cell that nothing uses yet gets the value that a use beside its neighbours would need.
    fn place_unused_cells(&mut self) {
        let stacks = self.stacks;
        let statements = stacks.program.statements.iter();
        let used: BTreeSet<usize> = statements.filter_map(|it| it.definition()).collect();

        for &site in &self.believed {
            let cells = stacks.pushes[&site].known_cells();
            let base = match cells.iter().find(|cell| used.contains(&cell.equate)) {
                Some(cell) => {
                    let needed = self.values.get(&cell.equate);
                    needed.map_or(stacks.value(cell.equate), |it| it.value) - cell.start
                }
                None => match self.base_of_unused(&stacks.pushes[&site]) {
                    Some(base) => base,
                    None => continue,
                },
            };

            for cell in cells.iter().filter(|cell| !used.contains(&cell.equate)) {
                let value = base + cell.start;
                self.values
                    .entry(cell.equate)
                    .or_insert(Needed { value, by: site });
            }
        }
    }

    /// The offset of a push of which no cell is used. Nothing if that is for another routine to say.
    fn base_of_unused(&self, push: &TaggedPush) -> Option<i32> {
        let stacks = self.stacks;
        let flow = stacks.flow;
        if !holds_only_arguments(stacks, push) {
            return Some(0);
        }

        let call = stacks.call_after(push.site)?;
        let callee = flow.routines.only_callee(&flow.graph, call)?;
        let locals = stacks.pushes.get(&flow.routines.all[callee].entry);
        let base = locals.map_or(0, TaggedPush::tagged_size) + RETURN_ADDRESS;
        self.routines.contains(&callee).then_some(base)
    }
}

/// Whether a push is made for one call: it comes just before it, and its
/// routine neither opens with it nor has a use for its cells.
fn holds_only_arguments(stacks: &Stacks, push: &TaggedPush) -> bool {
    let routine = &stacks.flow.routines.all[push.routine];
    let is_own_cell = |used: &StackUse| {
        let found = used.equate.and_then(|equate| find(stacks, used.at, equate));
        found.is_some_and(|found| found.pushes.last() == Some(&push.site))
    };

    stacks.call_after(push.site).is_some()
        && routine.entry != push.site
        && !stacks.uses_in(push.routine).iter().any(is_own_cell)
}
