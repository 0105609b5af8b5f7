//! Stores that change an instruction on purpose.
//!
//! ```pep
//!      DECI 0x0004,d    ;fills in the operand of the next instruction
//!      DECO 0,i
//!      STBA sum,d       ;gives `sum` another opcode
//! sum: ADDA 4,i
//! ```
//!
//! A store that hits code by mistake, such as `STWA 0,d` for `STWA 0,s`, is not one of them. The
//! model must go on trusting what that hits, or one mistake would hide all the others.

use super::instruction::{computes, stores};
use crate::asm::{Dot, Literal, Program, Statement};
use crate::isa::{Compute, Mode, Operation, Width};

/// The instruction that a statement patches.
pub fn patched_by(program: &Program, store: &Statement) -> Option<usize> {
    let is_hex = matches!(store.operand, Some((Literal::Hex(_), _)));
    let is_label = program
        .definition_of(store)
        .is_some_and(|it| !it.is(Dot::Equate));
    if !stores(store) || !(is_hex || is_label) {
        return None;
    }

    let index = program.index_at(store.target())?;
    let hit = &program.statements[index];
    let is_on_specifier = store.target() == hit.address() + 1;
    let fits = match store.mode {
        Mode::Direct => is_on_specifier || store.operation()?.width() == Width::Byte,
        // X is how a label reaches the specifier after it.
        Mode::Indexed => is_label,
        _ => false,
    };
    (hit.is_instruction() && fits).then_some(index)
}

/// Whether a statement loads an opcode by its address, to change it and store it back.
pub fn loads_opcode_to_patch(program: &Program, index: usize) -> bool {
    let Some([load, change, store]) = program.statements.get(index..index + 3) else {
        return false;
    };
    if !computes(load, Compute::LoadByte) || load.mode != Mode::Direct || store.value != load.value
    {
        return false;
    }

    let is_change = [Compute::And, Compute::Or, Compute::Add, Compute::Subtract]
        .into_iter()
        .any(|it| computes(change, it));
    let patched = patched_by(program, store).map(|hit| &program.statements[hit]);
    is_change
        && patched.is_some_and(|hit| {
            hit.address() == load.target()
                && hit.operation() != Some(Operation::Stop)
                && hit.line > store.line
        })
}
