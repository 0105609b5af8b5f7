//! The lines that no case ran, and the branches that went only one way.

use crate::asm::{Program, Statement};
use crate::isa::{Condition, Operation};
use crate::machine::Step;
use crate::text::visible;

#[derive(Clone, Copy, Default)]
struct Seen {
    /// It ran and, if it is a branch, was not taken.
    passed: bool,
    taken: bool,
}

/// For each address of the program.
pub struct Coverage(Vec<Seen>);

impl Coverage {
    pub fn new(program_len: usize) -> Self {
        Self(vec![Seen::default(); program_len])
    }

    #[inline]
    pub fn observe(&mut self, step: &Step) {
        let Some(seen) = self.0.get_mut(step.before.pc.index()) else { return };
        match step.operation {
            Operation::Branch(condition) if step.before.flags.satisfy(condition) => seen.taken = true,
            _ => seen.passed = true,
        }
    }

    pub fn report(&self, program: &Program) -> String {
        let is_conditional =
            |it: &Statement| matches!(it.operation(), Some(Operation::Branch(when)) if when != Condition::Always);
        let (mut instructions, mut ran, mut branches, mut both_ways) = (0, 0, 0, 0);
        let mut gaps = String::new();
        for statement in program.statements.iter().filter(|statement| statement.is_instruction()) {
            let Seen { passed, taken } = self.0[statement.address().index()];
            instructions += 1;
            ran += usize::from(passed || taken);
            branches += usize::from(is_conditional(statement));
            both_ways += usize::from(passed && taken);
            let gap = match (passed, taken) {
                (false, false) => "never ran",
                (false, true) if is_conditional(statement) => "always taken",
                (true, false) if is_conditional(statement) => "never taken",
                _ => continue,
            };
            gaps += &format!("  {}:{}: {gap}: {}\n", program.source.name, statement.line, program.text_of(statement));
        }
        let name = &program.source.name;
        visible(&format!(
            "coverage of {name}: {ran} of {instructions} lines ran, {both_ways} of {branches} branches went both ways\n{gaps}"
        ))
    }
}
