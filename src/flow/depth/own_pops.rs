//! Routines that move their return address on purpose.
//!
//! ```pep
//! show: DECO  2,s
//!       LDWA  0,s    ;the return address
//!       STWA  2,s    ;goes over the argument,
//!       ADDSP 2,i    ;so the routine pops 2 bytes for its caller
//!       RET
//! ```
//!
//! A routine that steps over data or a branch after its CALL does the same, and pops 0 bytes. One
//! that pushes a word for its caller pops -2.

use super::{Code, Depths};
use crate::flow::MAIN;
use crate::flow::instruction::{computes, is_return, signed};
use crate::isa::{Compute, Condition, Mode, Operation, Width};

impl Depths {
    /// The bytes that a routine pops for its caller, if it loads its return address and stores it
    /// where RET will find it.
    pub(super) fn find_own_pops(&self, code: Code, id: usize) -> Option<i32> {
        if id == MAIN {
            return None;
        }
        let routine = &code.routines.all[id];
        let popped = -self.stacks[*routine.returns.first()?].depth?;
        let stores_word_at = |position: i32| {
            routine.body.iter().any(|&at| {
                let operation = code.program.statements[at].operation();
                matches!(operation, Some(Operation::Store(_, Width::Word)))
                    && self.position_of_operand(code, at) == Some(position)
            })
        };

        if popped < 0 && stores_word_at(0) && self.carries_return_address_down(code, id, popped) {
            return Some(popped);
        }

        // Without one of these, such a load and store are a parameter at the wrong offset.
        let is_above_entry = |&at: &usize| self.stacks[at].depth.is_some_and(|depth| depth < 0);
        let is_before_data = |&call: &usize| code.graph.nodes[call].next.is_none();
        let has_reason = routine.body.iter().any(is_above_entry)
            || routine.callers.iter().any(is_before_data)
            || skips_a_branch(code, id);
        if !has_reason {
            return None;
        }

        let loads_it = |&at: &usize| {
            computes(&code.program.statements[at], Compute::LoadWord)
                && self.position_of_operand(code, at) == Some(0)
        };

        let moves_it = routine.body.iter().any(loads_it) && stores_word_at(popped);
        moves_it.then_some(popped)
    }

    /// Whether a routine that leaves bytes on the stack has put its return address on top of them.
    fn carries_return_address_down(&self, code: Code, id: usize, top: i32) -> bool {
        let mut carrier = None;
        for &at in &code.routines.all[id].body {
            let position = self.position_of_operand(code, at);
            match code.program.statements[at].operation() {
                Some(Operation::Compute(Compute::LoadWord, register)) if position == Some(0) => {
                    carrier = Some(register)
                }
                Some(Operation::Compute(Compute::AddSp | Compute::SubtractSp, _)) => {}
                Some(Operation::Compute(_, register)) if carrier == Some(register) => {
                    carrier = None
                }
                // It is the last thing that the routine does, or this is a parameter being copied to a local.
                Some(Operation::Store(register, Width::Word))
                    if carrier == Some(register) && position == Some(top) =>
                {
                    let next = code.graph.nodes[at].next;
                    return next.is_some_and(|next| is_return(&code.program.statements[next]));
                }
                _ => {}
            }
        }
        false
    }

    /// For mode `s`, how far the operand lies above where the CALL put the return address.
    fn position_of_operand(&self, code: Code, index: usize) -> Option<i32> {
        let statement = &code.program.statements[index];
        if statement.mode != Mode::Stack {
            return None;
        }
        Some(signed(statement.value) - self.stacks[index].depth?)
    }
}

/// Whether a BR follows every CALL of a routine, and the routine adds the size of one to something.
fn skips_a_branch(code: Code, id: usize) -> bool {
    const BRANCH_BYTES: u16 = 3;

    let (routine, statements) = (&code.routines.all[id], &code.program.statements);
    let is_before_branch = |&call: &usize| {
        let next = code.graph.nodes[call].next;
        next.is_some_and(|at| {
            statements[at].operation() == Some(Operation::Branch(Condition::Always))
        })
    };
    let adds_its_size = |&at: &usize| {
        let sum = &statements[at];
        computes(sum, Compute::Add) && sum.mode == Mode::Immediate && sum.value == BRANCH_BYTES
    };
    routine.callers.iter().all(is_before_branch) && routine.body.iter().any(adds_its_size)
}
