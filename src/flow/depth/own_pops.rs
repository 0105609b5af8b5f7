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
//! A routine that steps over data after its CALL does the same, and pops 0 bytes.

use super::{Code, Depths};
use crate::flow::MAIN;
use crate::flow::instruction::{computes, signed};
use crate::isa::{Compute, Mode, Operation, Width};

impl Depths {
    /// The bytes that a routine pops for its caller, if it loads its return address and stores it
    /// where RET will find it.
    pub(super) fn find_own_pops(&self, code: Code, id: usize) -> Option<i32> {
        if id == MAIN {
            return None;
        }
        let routine = &code.routines.all[id];
        let popped = -self.stacks[*routine.returns.first()?].depth?;

        // Without one of these, such a load and store are a parameter at the wrong offset.
        let is_above_entry = |&at: &usize| self.stacks[at].depth.is_some_and(|depth| depth < 0);
        let is_before_data = |&call: &usize| code.graph.nodes[call].next.is_none();
        let has_reason =
            routine.body.iter().any(is_above_entry) || routine.callers.iter().any(is_before_data);
        if !has_reason {
            return None;
        }

        let loads_it = |&at: &usize| {
            computes(&code.program.statements[at], Compute::LoadWord)
                && self.position_of_operand(code, at) == Some(0)
        };
        let stores_it = |&at: &usize| {
            let operation = code.program.statements[at].operation();
            matches!(operation, Some(Operation::Store(_, Width::Word)))
                && self.position_of_operand(code, at) == Some(popped)
        };
        let moves_it = routine.body.iter().any(loads_it) && routine.body.iter().any(stores_it);
        moves_it.then_some(popped)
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
