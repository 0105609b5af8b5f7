//! The debugger's model: one test, a cycle at a time, forward and back.

use std::collections::BTreeSet;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::cpu::{Fault, Write};
use super::memory::Access;
use super::program::Cycle;
use super::state::Field;
use super::{Claim, ClaimError, Cpu, CycleView, Program, Quirks, Test, TestRun};

/// Which state a session starts from.
#[derive(Clone, Debug)]
pub enum Scenario {
    /// One of [`Program::tests`], counting from 0. A file with none has its `UnitPre` lines as the first.
    Test(usize),
    Counterexample(Claim),
    /// A test from elsewhere, such as a case of a specification.
    Given {
        title: String,
        test: Test,
    },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScenarioError {
    #[error("there is no test {number}; the last is {last}")]
    NoSuchTest { number: usize, last: usize },
    #[error("there is no counterexample: the microcode agrees with {0}")]
    Agrees(Claim),
    #[error(transparent)]
    Untestable(#[from] ClaimError),
}

impl Scenario {
    pub fn test_in(&self, program: &Program) -> Result<Test, ScenarioError> {
        match *self {
            Self::Given { ref test, .. } => Ok(test.clone()),
            Self::Test(0) => Ok(program.first_test().clone()),
            Self::Test(index) => program.tests().nth(index).cloned().ok_or_else(|| {
                let (number, last) = (index.saturating_add(1), program.tests().count().max(1));
                ScenarioError::NoSuchTest { number, last }
            }),
            Self::Counterexample(claim) => match claim.find_counterexample(program)? {
                Some(counterexample) => Ok(counterexample.test),
                None => Err(ScenarioError::Agrees(claim)),
            },
        }
    }
}

/// Why a motion has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It has gone as many cycles as it was asked to.
    Stepped,
    Breakpoint,
    Watched(Field),
    AtStart,
    AtEnd,
    /// The next cycle cannot run.
    Fault(Fault),
}

/// What it takes to go back over one cycle.
struct Undo {
    access: Access,
    writes: Vec<Write>,
}

pub struct Session {
    pub program: Program,
    pub scenario: Scenario,
    pub test: Test,
    pub cpu: Cpu,
    /// The cycles to stop before, counting from 0.
    pub breakpoints: BTreeSet<usize>,
    pub watches: Vec<Field>,
    history: Vec<Undo>,
}

impl Session {
    pub fn new(
        program: Program,
        scenario: Scenario,
        quirks: Quirks,
    ) -> Result<Self, ScenarioError> {
        let test = scenario.test_in(&program)?;
        Ok(Self {
            cpu: program.cpu(test.start(), quirks),
            program,
            scenario,
            test,
            breakpoints: BTreeSet::new(),
            watches: Vec::new(),
            history: Vec::new(),
        })
    }

    /// Goes to the start of `scenario`, and keeps the breakpoints.
    pub fn switch_to(&mut self, scenario: Scenario) -> Result<(), ScenarioError> {
        self.test = scenario.test_in(&self.program)?;
        self.scenario = scenario;
        self.restart();
        Ok(())
    }

    pub fn restart(&mut self) {
        self.cpu = self.program.cpu(self.test.start(), self.cpu.quirks);
        self.history.clear();
    }

    /// Starts over with edited microcode. A breakpoint follows the text of its cycle, or else keeps its number.
    /// A counterexample stays the same state, so that a mend can be watched; a test that has gone gives way to the first.
    pub fn reload(&mut self, program: Program) {
        let texts = |it: &Program| -> Vec<String> {
            it.cycles
                .iter()
                .map(|cycle| cycle.control.to_string())
                .collect()
        };
        let (old, new) = (texts(&self.program), texts(&program));
        let stretches = capture_diff_slices(Algorithm::Patience, &old, &new);
        let moved = |&cycle: &usize| {
            let stretch = stretches.iter().find(|it| it.old_range().contains(&cycle));
            match stretch {
                Some(&DiffOp::Equal {
                    old_index,
                    new_index,
                    ..
                }) => new_index + (cycle - old_index),
                _ => cycle,
            }
        };
        let breakpoints = self.breakpoints.iter().map(moved);
        self.breakpoints = breakpoints.filter(|&cycle| cycle < new.len()).collect();

        self.program = program;
        if let Scenario::Test(index) = self.scenario {
            let index = if index < self.program.tests().count() {
                index
            } else {
                0
            };
            self.scenario = Scenario::Test(index);
            self.test = self.scenario.test_in(&self.program).unwrap_or_default();
        }
        self.restart();
    }

    /// What it starts from, as in "test 1 of 2".
    pub fn title(&self) -> String {
        match &self.scenario {
            Scenario::Given { title, .. } => title.clone(),
            Scenario::Counterexample(claim) => claim.counterexample_title(),
            Scenario::Test(_) if self.test.post.is_empty() => "no test".into(),
            Scenario::Test(index) => {
                format!("test {} of {}", index + 1, self.program.tests().count())
            }
        }
    }

    /// How many cycles have run, which is also the index of the next.
    pub fn position(&self) -> usize {
        self.history.len()
    }

    pub fn next_cycle(&self) -> Option<&Cycle> {
        self.program.cycles.get(self.position())
    }

    /// The cycle that is about to run.
    pub fn view(&self) -> Option<CycleView> {
        Some(CycleView::of(&self.cpu, &self.next_cycle()?.control))
    }

    /// The same, or after the last cycle the datapath at rest.
    pub fn view_or_rest(&self) -> CycleView {
        let control = self.next_cycle().map(|cycle| cycle.control);
        CycleView::of(&self.cpu, &control.unwrap_or_default())
    }

    /// What comes of the whole test.
    pub fn outcome(&self) -> TestRun {
        TestRun::of(&self.program, &self.test, self.cpu.quirks)
    }

    /// Runs at most `cycles` cycles.
    pub fn forward(&mut self, cycles: usize) -> Halt {
        for _ in 0..cycles {
            let Some(&Cycle { control, .. }) = self.next_cycle() else {
                break;
            };
            let access = self.cpu.access;
            if let Err(fault) = self.cpu.step(&control) {
                return Halt::Fault(fault);
            }

            let writes = self.cpu.writes.clone();
            let watched = self.watched_among(&writes);
            self.history.push(Undo { access, writes });
            if let Some(halt) = watched.or(self.breakpoint()) {
                return halt;
            }
        }

        match self.next_cycle() {
            Some(_) => Halt::Stepped,
            None => Halt::AtEnd,
        }
    }

    /// Undoes at most `cycles` cycles.
    pub fn backward(&mut self, cycles: usize) -> Halt {
        for _ in 0..cycles {
            let Some(Undo { access, writes }) = self.history.pop() else {
                break;
            };
            self.cpu.access = access;
            for write in &writes {
                self.cpu.state.set(write.location, write.old);
            }
            if let Some(halt) = self.watched_among(&writes).or(self.breakpoint()) {
                return halt;
            }
        }

        match self.position() {
            0 => Halt::AtStart,
            _ => Halt::Stepped,
        }
    }

    fn breakpoint(&self) -> Option<Halt> {
        self.breakpoints.get(&self.position())?;
        Some(Halt::Breakpoint)
    }

    fn watched_among(&self, writes: &[Write]) -> Option<Halt> {
        let changes = |location| {
            writes
                .iter()
                .any(|it| it.location == location && it.old != it.new)
        };
        let field = self
            .watches
            .iter()
            .find(|field| field.locations().any(changes))?;
        Some(Halt::Watched(*field))
    }
}
