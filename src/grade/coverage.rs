//! The lines that no case ran, and the branches that went only one way.

use crate::asm::Program;
use crate::isa::{Condition, Operation};
use crate::machine::Step;

#[derive(Clone, Copy, Default)]
struct Seen {
    /// It ran and, if it is a branch, was not taken.
    passed: bool,
    taken: bool,
}

/// For each address of the program.
pub struct Tally(Vec<Seen>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    NeverRan,
    AlwaysTaken,
    NeverTaken,
}

#[derive(Default)]
pub struct Coverage {
    pub instructions: usize,
    pub ran: usize,
    pub branches: usize,
    pub both_ways: usize,
    /// Each with its line and its statement.
    pub gaps: Vec<(Gap, u32, String)>,
}

impl Tally {
    pub fn new(program_len: usize) -> Self {
        Self(vec![Seen::default(); program_len])
    }

    pub fn observe(&mut self, step: &Step) {
        let Some(seen) = self.0.get_mut(step.before.pc.index()) else {
            return;
        };
        match step.operation {
            Operation::Branch(condition) if step.before.flags.satisfy(condition) => {
                seen.taken = true
            }
            _ => seen.passed = true,
        }
    }

    pub fn coverage(&self, program: &Program) -> Coverage {
        let mut coverage = Coverage::default();
        for statement in program.statements.iter().filter(|it| it.is_instruction()) {
            let Seen { passed, taken } = self.0[statement.address().index()];
            let is_conditional = match statement.operation() {
                Some(Operation::Branch(condition)) => condition != Condition::Always,
                _ => false,
            };

            coverage.instructions += 1;
            coverage.ran += usize::from(passed || taken);
            coverage.branches += usize::from(is_conditional);
            coverage.both_ways += usize::from(passed && taken);

            let gap = match (passed, taken) {
                (false, false) => Gap::NeverRan,
                (false, true) if is_conditional => Gap::AlwaysTaken,
                (true, false) if is_conditional => Gap::NeverTaken,
                _ => continue,
            };
            let text = program.text_of(statement);
            coverage.gaps.push((gap, statement.line, text));
        }
        coverage
    }
}
