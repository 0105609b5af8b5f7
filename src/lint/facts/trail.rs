//! Where a value comes from: a search backward along every path, into the routines that are called
//! and out to the callers.
//!
//! It costs more than the other questions, so a lint asks it last, and all searches of one program
//! share a budget.

use std::collections::HashSet;

use super::{Facts, Line, LineId, Routine};
use crate::flow::Use;
use crate::isa::{Address, Compute, Mode, Parts, Register, Width};

/// The steps that all searches may take together: so many, and so many more for each statement.
const STEPS: usize = 20_000;
const STEPS_PER_STATEMENT: usize = 20;

/// How many calls deep a search goes, inward or outward.
const MOST_CALLS: usize = 6;

/// How often a value may be copied from place to place.
const MOST_COPIES: usize = 32;

/// One byte of the machine. A word is followed by its low byte.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    LowByte(Register),
    HighByte(Register),
    Global(Address),
    /// By its position in the routine that the search is in.
    Cell(i32),
}

impl Holder {
    /// The same byte for a routine whose positions are `shift` higher.
    pub fn shifted(self, shift: i32) -> Self {
        match self {
            Self::Cell(position) => Self::Cell(position + shift),
            other => other,
        }
    }
}

/// The lines that may have given a byte its value.
#[derive(Default)]
pub struct Trail<'f> {
    /// Instructions, or the dot command of a global that still has its first value.
    pub lines: Vec<Line<'f>>,
    /// On some path, nothing has given it a value.
    pub may_be_unset: bool,
    /// Some path could not be followed, so there may be more.
    pub is_cut_short: bool,
}

impl<'f> Trail<'f> {
    /// The one line that every path leads back to.
    pub fn only_line(&self) -> Option<Line<'f>> {
        match self.lines[..] {
            [line] if !self.may_be_unset && !self.is_cut_short => Some(line),
            _ => None,
        }
    }

    fn add(&mut self, line: Line<'f>) {
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }
}

pub(super) fn budget(statements: usize) -> usize {
    STEPS + STEPS_PER_STATEMENT * statements
}

impl Facts<'_> {
    /// Takes one step out of the budget, if there is one left.
    pub fn may_take_step(&self) -> bool {
        let left = self.steps_left.get();
        self.steps_left.set(left.saturating_sub(1));
        left > 0
    }
}

impl<'f> Line<'f> {
    /// The low byte of its operand, for modes `d` and `s`.
    pub fn operand_holder(self) -> Option<Holder> {
        match self.mode() {
            Mode::Direct if !self.uses_port() => {
                Some(Holder::Global(self.target() + (self.width().bytes() - 1)))
            }
            Mode::Stack => Some(Holder::Cell(self.access()?.end() - 1)),
            _ => None,
        }
    }

    /// The low byte of the pointer that it follows, for modes `n`, `sf` and `sfx`.
    pub fn pointer_holder(self) -> Option<Holder> {
        match self.mode() {
            Mode::Indirect => Some(Holder::Global(self.target() + 1)),
            Mode::StackDeferred | Mode::StackDeferredIndexed => {
                Some(Holder::Cell(self.access()?.end() - 1))
            }
            _ => None,
        }
    }

    /// What may have changed `holder` last before this instruction.
    pub fn last_writers(self, holder: Holder) -> Trail<'f> {
        let mut search = Search {
            trail: Trail::default(),
            entered: Vec::new(),
            is_exposed: is_exposed(self, holder),
        };
        search.outward_from(self, holder, MOST_CALLS);
        search.trail
    }

    /// What may have made the value that is in `holder` before this instruction, however it has
    /// been copied since.
    pub fn makers(self, holder: Holder) -> Trail<'f> {
        let mut makers = Trail::default();
        let mut waiting = vec![(self, holder)];
        let mut seen = HashSet::new();
        while let Some((at, holder)) = waiting.pop() {
            if seen.len() > MOST_COPIES {
                makers.is_cut_short = true;
                break;
            }

            let trail = at.last_writers(holder);
            makers.may_be_unset |= trail.may_be_unset;
            makers.is_cut_short |= trail.is_cut_short;
            for writer in trail.lines.into_iter().filter(|it| seen.insert(it.id())) {
                match writer.copied_holder() {
                    Some(source) => waiting.push((writer, source)),
                    None => makers.add(writer),
                }
            }
        }
        makers
    }

    /// Where a load or a store of a word takes it from, if that is a register or a known variable.
    fn copied_holder(self) -> Option<Holder> {
        let register = self.register()?;
        if self.stores_word_of(register) {
            return Some(Holder::LowByte(register));
        }
        self.operand_holder()
            .filter(|_| self.does(Compute::LoadWord))
    }
}

/// Whether a pointer may lead to the byte.
fn is_exposed(at: Line, holder: Holder) -> bool {
    match holder {
        Holder::Global(address) => {
            let global = at.facts.global_at(address);
            global.is_none_or(|it| it.label.is_none() || it.is_used(&[Use::Taken]))
        }
        Holder::Cell(_) => at.routine().is_none_or(Routine::takes_addresses),
        Holder::LowByte(_) | Holder::HighByte(_) => false,
    }
}

/// What an instruction does to the byte that is followed.
enum Effect {
    Keeps,
    Writes,
    /// It stores through a pointer, which may lead to the byte.
    MayWrite,
    /// It may change the byte in a way that is not followed.
    Unknown,
}

struct Search<'f> {
    trail: Trail<'f>,
    /// The routines that the search has gone into from their RETs.
    entered: Vec<Routine<'f>>,
    is_exposed: bool,
}

impl<'f> Search<'f> {
    /// Searches backward from `at`, and on from the callers of its routine.
    fn outward_from(&mut self, at: Line<'f>, holder: Holder, calls_left: usize) {
        let Some(routine) = at.routine() else {
            return;
        };
        if !self.reaches_entry(routine, vec![at], holder) {
            return;
        }

        let is_local =
            matches!(holder, Holder::Cell(position @ ..2) if !routine.is_handed(position));
        if is_local || routine.is_main() {
            return self.note_first_value(at.facts, holder);
        }
        for call in routine.callers() {
            match call.depth() {
                // A recursive call brings what the search has already found.
                _ if call == at => {}
                Some(depth) if calls_left > 0 && at.facts.may_take_step() => {
                    self.outward_from(call, holder.shifted(-2 - depth), calls_left - 1);
                }
                _ => return self.trail.is_cut_short = true,
            }
        }
    }

    fn note_first_value(&mut self, facts: &'f Facts<'f>, holder: Holder) {
        let data = match holder {
            Holder::Global(address) => facts.line_at(address).filter(|it| !it.is_instruction()),
            _ => None,
        };
        match data {
            Some(data) => self.trail.add(data),
            None => self.trail.may_be_unset = true,
        }
    }

    /// Searches one routine backward from just before `ends`. Gives whether the byte may be as it
    /// was at the entry.
    fn reaches_entry(&mut self, routine: Routine<'f>, ends: Vec<Line<'f>>, holder: Holder) -> bool {
        let mut reaches_entry = false;
        let mut seen: HashSet<LineId> = HashSet::new();
        let mut waiting = ends;
        while let Some(at) = waiting.pop() {
            reaches_entry |= at == routine.entry();

            for from in at.sources() {
                if !at.facts.may_take_step() {
                    self.trail.is_cut_short = true;
                    return false;
                }
                let runs_before =
                    from.is_reachable() && (!from.is_call() || from.next() == Some(at));
                if !runs_before || !seen.insert(from.id()) {
                    continue;
                }

                if !from.is_in(routine) {
                    self.trail.is_cut_short = true;
                } else if self.passes(from, holder) {
                    waiting.push(from);
                }
            }
        }
        reaches_entry
    }

    /// Notes what `at` does to the byte, and gives whether the search goes on before it.
    fn passes(&mut self, at: Line<'f>, holder: Holder) -> bool {
        match self.effect(at, holder) {
            Effect::Keeps => !at.is_call() || self.passes_call(at, holder),
            Effect::Writes => {
                self.trail.add(at);
                false
            }
            Effect::MayWrite => {
                self.trail.add(at);
                true
            }
            Effect::Unknown => {
                self.trail.is_cut_short = true;
                false
            }
        }
    }

    fn passes_call(&mut self, call: Line<'f>, holder: Holder) -> bool {
        let Some(depth) = call.depth() else {
            self.trail.is_cut_short = true;
            return false;
        };

        let mut passes = false;
        for callee in call.callees() {
            // A recursive call writes what the search finds in the routine anyway.
            if self.entered.contains(&callee) {
                passes = true;
            } else if self.entered.len() >= MOST_CALLS || !call.facts.may_take_step() {
                self.trail.is_cut_short = true;
                break;
            } else {
                self.entered.push(callee);
                let returns = callee.returns().collect();
                passes |= self.reaches_entry(callee, returns, holder.shifted(2 + depth));
                self.entered.pop();
            }
        }
        passes
    }

    fn effect(&self, at: Line, holder: Holder) -> Effect {
        if at.is_opaque() || at.has_unknown_target() {
            return Effect::Unknown;
        }

        let parts = match holder {
            Holder::LowByte(register) => Parts::low(register),
            Holder::HighByte(register) => Parts::whole(register) - Parts::low(register),
            _ if at.stores() => return self.effect_of_store(at, holder),
            _ => return Effect::Keeps,
        };
        if !at.is_call() && at.changes().meets(parts) {
            return Effect::Writes;
        }
        Effect::Keeps
    }

    fn effect_of_store(&self, store: Line, holder: Holder) -> Effect {
        let next_byte = match holder {
            Holder::Global(address) => Holder::Global(address + 1),
            cell => cell.shifted(1),
        };

        match store.operand_holder() {
            Some(low) if low == holder => Effect::Writes,
            Some(low) if low == next_byte && store.width() == Width::Word => Effect::Unknown,
            Some(_) => Effect::Keeps,
            None => match store.mode() {
                Mode::Stack => Effect::Unknown,
                Mode::Indirect | Mode::StackDeferred if self.is_exposed => Effect::MayWrite,
                _ if store.goes_through_pointer() && self.is_exposed => Effect::Unknown,
                _ if indexes(store, holder) => Effect::Unknown,
                _ => Effect::Keeps,
            },
        }
    }
}

/// Whether the byte may be an element of the array that `store` indexes.
fn indexes(store: Line, holder: Holder) -> bool {
    match (holder, store.global(), store.access()) {
        (Holder::Global(address), Some(array), _) if store.mode() == Mode::Indexed => {
            array.reach.is_none_or(|reach| reach.contains(address))
        }
        (Holder::Cell(position), _, Some(start)) if start.is_indexed => {
            let size = store.offset_type().map(|ty| i32::from(ty.len()));
            position >= start.position && size.is_none_or(|size| position < start.position + size)
        }
        _ => false,
    }
}
