//! Runs a Unit test.

use std::collections::BTreeMap;

use super::cpu::Fault;
use super::memory::Access;
use super::program::{Condition, Program, Test};
use super::quirks::{Quirk, Quirks};
use super::state::{Field, Location, Setting, State};

/// A cycle, with how far memory came in it. That is enough to say what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    /// Counting from 0.
    pub cycle: usize,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crash {
    pub moment: Moment,
    pub fault: Fault,
}

/// An item of a `UnitPost` line that does not hold.
#[derive(Clone, Copy, Debug)]
pub struct Mismatch {
    pub expected: Condition,
    pub got: u32,
    /// The first byte or flag of it that is wrong.
    pub location: Location,
    /// The last cycle that wrote that byte.
    pub writer: Option<Moment>,
}

#[derive(Clone, Debug)]
pub struct TestRun {
    pub quirks: Quirks,
    pub start: State,
    pub end: State,
    pub crash: Option<Crash>,
    /// None are looked for after a crash.
    pub mismatches: Vec<Mismatch>,
}

impl TestRun {
    pub fn of(program: &Program, test: &Test, quirks: Quirks) -> Self {
        let start = test.start();
        let mut cpu = program.cpu(start.clone(), quirks);
        let mut writers = BTreeMap::new();
        let mut crash = None;
        for (cycle, line) in program.cycles.iter().enumerate() {
            if let Err(fault) = cpu.step(&line.control) {
                let access = cpu.under(&line.control).access();
                let moment = Moment { cycle, access };
                crash = Some(Crash { moment, fault });
                break;
            }
            let access = cpu.access;
            for write in &cpu.writes {
                writers.insert(write.location, Moment { cycle, access });
            }
        }

        let judged = if crash.is_some() { &[][..] } else { &test.post };
        let mismatches = judged
            .iter()
            .filter_map(|&expected| mismatch(expected, &cpu.state, &writers))
            .collect();
        Self {
            quirks,
            start,
            end: cpu.state,
            crash,
            mismatches,
        }
    }

    pub fn holds(&self) -> bool {
        self.crash.is_none() && self.mismatches.is_empty()
    }

    /// The registers, flags and bytes of memory that the run has changed.
    pub fn changed(&self) -> impl Iterator<Item = Field> {
        let differs = |&field: &Field| self.start.read(field) != self.end.read(field);
        self.end.fields().filter(differs)
    }

    /// The faults of the official tools that would change the result of this run of `test`.
    pub fn depends_on(&self, program: &Program, test: &Test) -> Vec<Quirk> {
        let differs_with = |quirks: Quirks| {
            let other = Self::of(program, test, quirks);
            other.crash != self.crash || other.result(test) != self.result(test)
        };
        if !differs_with(Quirks::all_if(self.quirks == Quirks::NONE)) {
            return Vec::new();
        }

        let matters = |&quirk: &Quirk| differs_with(self.quirks.toggled(quirk));
        let culprits: Vec<Quirk> = Quirk::ALL.into_iter().filter(matters).collect();
        if culprits.is_empty() {
            // It takes more than one of them together.
            return Quirk::ALL.into();
        }
        culprits
    }

    /// What the test looks at, or else all that has changed.
    fn result(&self, test: &Test) -> Vec<Setting> {
        let fields: Vec<Field> = if test.post.is_empty() {
            self.changed().collect()
        } else {
            test.post.iter().map(|it| it.setting.field).collect()
        };
        fields.into_iter().map(|it| self.end.setting(it)).collect()
    }
}

fn mismatch(
    expected: Condition,
    end: &State,
    writers: &BTreeMap<Location, Moment>,
) -> Option<Mismatch> {
    let field = expected.setting.field;
    let mut wanted = State::default();
    wanted.apply(expected.setting);

    let is_wrong = |&location: &Location| end.get(location) != wanted.get(location);
    let location = field.locations().find(is_wrong)?;
    Some(Mismatch {
        expected,
        got: end.read(field),
        location,
        writer: writers.get(&location).copied(),
    })
}
