//! A RET that is used as a jump.
//!
//! ```pep
//! LDWA  there,i    ;the address of an instruction
//! SUBSP 2,i
//! STWA  0,s        ;goes on top of the stack,
//! RET              ;so this goes there, and leaves SP as it was
//! ```

use crate::asm::{Program, Statement};
use crate::flow::instruction::{growth, is_return, signed};
use crate::isa::{Compute, Mode, Operation, Width};

/// The load, the push and the store may come in any order that works.
const LEAD_IN: usize = 3;
const ADDRESS_BYTES: i32 = 2;

pub fn is_return_jump(program: &Program, index: usize) -> bool {
    if !is_return(&program.statements[index]) {
        return false;
    }

    let mut holder = None;
    let mut pushed = 0;
    let mut stored_at = None;
    for statement in &program.statements[index.saturating_sub(LEAD_IN)..index] {
        match statement.operation() {
            Some(Operation::Compute(Compute::LoadWord, register))
                if is_address_of_code(program, statement) =>
            {
                holder = Some(register);
            }
            Some(Operation::Store(register, Width::Word))
                if holder == Some(register) && statement.mode == Mode::Stack =>
            {
                stored_at = Some(signed(statement.value) - pushed);
            }
            _ => pushed += growth(statement).unwrap_or(0),
        }
    }
    pushed == ADDRESS_BYTES && stored_at == Some(-ADDRESS_BYTES)
}

fn is_address_of_code(program: &Program, load: &Statement) -> bool {
    load.mode == Mode::Immediate
        && program
            .definition_of(load)
            .is_some_and(Statement::is_instruction)
}
