//! What A and X hold before each instruction, and where that came from.
//!
//! ```pep
//! LDWX 3,i       ;X is the constant 3, and this is its origin
//! ASLX           ;X is 6, which is even. This is its writer, and the origin stays
//! DECO list,x    ;X is spent
//! ```
//!
//! The facts are carried forward through each routine by `step`. Where paths join, only what holds
//! on both is kept. Nothing is known at the entry of a routine that is called.

mod held;
mod step;

pub use held::{Held, Parity};

use super::worklist::Worklist;
use super::{Flow, MAIN};
use crate::asm::Program;
use crate::isa::{MemoryMap, Register};
use step::Step;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Registers {
    a: Held,
    x: Held,
}

impl Registers {
    const fn both(held: Held) -> Self {
        Self { a: held, x: held }
    }

    fn join(self, other: Self) -> Self {
        Self {
            a: self.a.join(other.a),
            x: self.x.join(other.x),
        }
    }
}

pub struct Values {
    /// For each statement. `None` where nothing reaches.
    before: Vec<Option<Registers>>,
}

impl Values {
    pub fn of(program: &Program, flow: &Flow, map: MemoryMap) -> Self {
        let mut before = vec![None; program.statements.len()];
        let mut work = Worklist::new(before.len(), []);
        for (id, routine) in flow.routines.all.iter().enumerate() {
            let is_only_started = id == MAIN && routine.callers.is_empty();
            let held = if is_only_started {
                Held::at_start()
            } else {
                Held::default()
            };
            before[routine.entry] = Some(Registers::both(held));
            work.push(routine.entry);
        }

        while let Some(index) = work.pop() {
            let step = Step {
                program,
                flow,
                map,
                index,
            };
            let registers: Registers = before[index].unwrap_or_default();
            let after = Registers {
                a: step.apply(Register::A, registers.a),
                x: step.apply(Register::X, registers.x),
            };

            for to in flow.graph.successors(index) {
                let joined = before[to].map_or(after, |known| known.join(after));
                if before[to] != Some(joined) {
                    before[to] = Some(joined);
                    work.push(to);
                }
            }
        }
        Self { before }
    }

    pub fn before(&self, index: usize, register: Register) -> Held {
        let Some(registers) = &self.before[index] else {
            return Held::default();
        };
        match register {
            Register::A => registers.a,
            Register::X => registers.x,
        }
    }
}
