//! How much the comparison with an instruction catches: one signal at a time is changed in right microcode.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::right_programs;
use crate::micro::alu::Function;
use crate::micro::circuit::Reliance;
use crate::micro::memory::{Access, Direction, Lane};
use crate::micro::program::Cycle;
use crate::micro::signal::{Clock, Control, Name, Signal};
use crate::micro::state::{Register, Slot};
use crate::micro::{Bus, Program, Quirks, TestRun};

/// Every cycle that differs from `control` in one signal or one clock.
fn variants(control: Control, bus: Bus) -> Vec<Control> {
    let mut variants = Vec::new();
    for name in Name::all().filter(|name| name.only_on().is_none_or(|it| it == bus)) {
        let mut variant = control;
        match name {
            Name::Clock(clock) => {
                variant.set_pulse(clock, !control.pulses(clock));
                variants.push(variant);
            }
            // To add any other signal changes nothing, since no clock can have relied on it.
            Name::Signal(signal) if signal.largest().is_some() && !control.gives(signal) => {}
            Name::Signal(signal) => {
                let values = signal.largest().map_or(1..=1, |largest| 0..=largest);
                for value in values.map(Some).chain([None]) {
                    variant.set(signal, value);
                    variants.push(variant);
                }
            }
        }
    }

    let is_legal = |it: &Control| !(it.gives(Signal::MemRead) && it.gives(Signal::MemWrite));
    variants.retain(|variant| *variant != control && is_legal(variant));
    variants
}

/// Stands for a formula over the starting state. Equal formulas have equal terms.
type Term = u64;

fn term(parts: impl Hash) -> Term {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

/// Runs microcode on formulas in place of values.
#[derive(Clone)]
struct Formulas {
    slots: BTreeMap<Slot, Term>,
    memory: Term,
}

impl Formulas {
    /// Every result that `program` can have, whichever of its MARCk change the address.
    fn of(program: &Program) -> BTreeSet<Vec<Term>> {
        let cycles = program.cycles.iter();
        let addresses = cycles.filter(|it| it.control.pulses(Clock::Mar)).count();
        (0..1 << addresses)
            .map(|changes| Self::at_end(program, changes))
            .collect()
    }

    /// All that a program can see. `changes` has a bit for each MARCk.
    fn at_end(program: &Program, mut changes: u32) -> Vec<Term> {
        let mut formulas = Self {
            slots: BTreeMap::new(),
            memory: 0,
        };
        let mut access = Access::default();
        for Cycle { control, .. } in &program.cycles {
            let clocks_mar = control.pulses(Clock::Mar);
            access = access.next(Direction::of(control), clocks_mar && changes & 1 == 1);
            changes >>= u32::from(clocks_mar);
            formulas = formulas.after(control, program.bus, access);
        }

        let words = [Register::A, Register::X, Register::SP, Register::PC];
        let slots = words.into_iter().flat_map(Register::slots);
        let visible = slots.chain([Slot::N, Slot::Z, Slot::V, Slot::C]);
        visible
            .map(|slot| formulas.get(slot))
            .chain([formulas.memory])
            .collect()
    }

    fn get(&self, slot: Slot) -> Term {
        self.slots
            .get(&slot)
            .copied()
            .unwrap_or_else(|| term(format!("{slot:?}")))
    }

    fn after(&self, control: &Control, bus: Bus, access: Access) -> Self {
        let value = |signal: Signal| control.get(signal).unwrap_or(0);
        let choose = |signal: Signal, terms: [Term; 2]| terms[usize::from(value(signal))];
        let [a, b] = [Signal::A, Signal::B].map(|signal| self.get(Slot::cell(value(signal))));
        let lanes = Lane::all(bus);
        let data: Vec<Term> = lanes.iter().map(|lane| self.get(lane.register())).collect();

        let function = Function::numbered(value(Signal::Alu));
        let left = choose(Signal::AMux, [data[usize::from(value(Signal::EoMux))], a]);
        let carry = choose(Signal::CsMux, [self.get(Slot::C), self.get(Slot::S)]);
        let right = if function.uses_b() { b } else { 0 };
        let carry = if function.uses_carry() { carry } else { 0 };
        let alu = term((function.number(), left, right, carry));
        let flags = term([Slot::N, Slot::Z, Slot::V, Slot::C].map(|flag| self.get(flag)));
        let c_bus = choose(Signal::CMux, [flags, alu]);
        let address = [self.get(Slot::MARA), self.get(Slot::MARB)];

        let mut next = self.clone();
        let mut latch = |clock: Clock, slot: Slot, new: Term| {
            if control.pulses(clock) && slot.constant().is_none() {
                next.slots.insert(slot, new);
            }
        };
        let takes_data = control.get(Signal::MarMux) == Some(0);
        latch(Clock::Mar, Slot::MARA, if takes_data { data[0] } else { a });
        latch(Clock::Mar, Slot::MARB, if takes_data { data[1] } else { b });
        latch(Clock::Load, Slot::cell(value(Signal::C)), c_bus);
        for (index, lane) in lanes.iter().enumerate() {
            let read = term((
                self.memory,
                address,
                index,
                access.is_ready(Direction::Read),
            ));
            latch(
                lane.clock(),
                lane.register(),
                choose(lane.multiplexer(), [read, c_bus]),
            );
        }

        let old_z = choose(Signal::AndZ, [0, self.get(Slot::Z)]);
        latch(Clock::N, Slot::N, term((alu, "sign")));
        latch(Clock::Z, Slot::Z, term((alu, "zero", old_z)));
        latch(Clock::V, Slot::V, term((alu, "overflow")));
        latch(Clock::C, Slot::C, term((alu, "carry")));
        latch(Clock::S, Slot::S, term((alu, "carry")));
        if access.is_ready(Direction::Write) {
            next.memory = term((self.memory, address, data));
        }
        next
    }
}

#[derive(Default)]
struct Tally {
    changes: usize,
    /// A clock lacks a signal, which any run shows.
    faults: usize,
    caught_by_tests: usize,
    caught_by_comparison: usize,
    /// Not caught, and computing the very same formulas.
    same_formulas: usize,
    other_survivors: String,
}

impl Tally {
    fn judge(&mut self, original: &Program, cycle: usize, variant: Control) {
        self.changes += 1;
        if !Reliance::of(&variant, original.bus)
            .missing(&variant)
            .is_empty()
        {
            self.faults += 1;
            return;
        }

        let mut mutant = original.clone();
        mutant.cycles[cycle].control = variant;
        let fails = |test| !TestRun::of(&mutant, test, Quirks::NONE).holds();
        let is_caught_by_tests = mutant.tests().any(fails);
        self.caught_by_tests += usize::from(is_caught_by_tests);

        if original.claim.unwrap().claim.is_refuted_by_a_state(&mutant) {
            self.caught_by_comparison += 1;
            return;
        }
        assert!(!is_caught_by_tests, "only a Unit test catches {variant}");
        if Formulas::of(&mutant) == Formulas::of(original) {
            self.same_formulas += 1;
            return;
        }
        let name = &original.source.name;
        writeln!(self.other_survivors, "{name} {}. {variant}", cycle + 1).unwrap();
    }
}

/// The manual's figures come from this. The survivors that it lists are other ways to clear V and C.
#[test]
fn the_comparison_catches_every_change_that_does_harm() {
    let mut tally = Tally::default();
    for program in right_programs() {
        for (index, cycle) in program.cycles.iter().enumerate() {
            for variant in variants(cycle.control, program.bus) {
                tally.judge(&program, index, variant);
            }
        }
    }

    let summary = format!(
        "changes: {}\nmissing signals: {}\ncaught by the Unit tests: {}\ncaught by the comparison: {}\n\
        survivors with the same formulas: {}\nother survivors: {}\n\n{}",
        tally.changes,
        tally.faults,
        tally.caught_by_tests,
        tally.caught_by_comparison,
        tally.same_formulas,
        tally.other_survivors.lines().count(),
        tally.other_survivors
    );
    insta::assert_snapshot!(summary);
}
