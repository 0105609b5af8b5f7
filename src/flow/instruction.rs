//! What one instruction tells by itself, with no other in view.

use crate::asm::{Program, Statement};
use crate::isa::{Compute, Mode, Operation, Trap};

/// A frame may be larger than 32 KB, but an offset is never far below SP. So only a specifier from
/// here up is taken as negative.
const FIRST_NEGATIVE_OFFSET: u16 = 0xF000;

/// A specifier as an offset from SP.
pub fn signed(specifier: u16) -> i32 {
    if specifier >= FIRST_NEGATIVE_OFFSET {
        i32::from(specifier as i16)
    } else {
        i32::from(specifier)
    }
}

/// The bytes that an instruction adds to the stack: 4 for `SUBSP 4,i`, -4 for `ADDSP 4,i`, and 0
/// for any that leaves SP alone. It is not known for `SUBSP size,d`.
pub fn growth(statement: &Statement) -> Option<i32> {
    let Some(operation) = statement.operation().filter(|it| it.moves_sp()) else {
        return Some(0);
    };
    if statement.mode != Mode::Immediate {
        return None;
    }

    let bytes = signed(statement.value);
    Some(if operation.pushes() { bytes } else { -bytes })
}

/// Whether this is a trap whose handler the user wrote, and which may so do anything.
pub fn is_opaque(program: &Program, statement: &Statement) -> bool {
    let Some(instruction) = statement.instruction() else {
        return false;
    };

    let is_spare_trap = instruction.operation == Operation::Trap(Trap::Nothing);
    program.mnemonics.is_renamed(instruction) || program.has_own_system && is_spare_trap
}

/// Whether a statement does this computation, on either register.
pub fn computes(statement: &Statement, wanted: Compute) -> bool {
    matches!(statement.operation(), Some(Operation::Compute(compute, _)) if compute == wanted)
}

/// Whether a statement writes its operand.
pub fn stores(statement: &Statement) -> bool {
    statement.operation().is_some_and(Operation::stores)
}

pub fn is_return(statement: &Statement) -> bool {
    statement.operation() == Some(Operation::Return)
}
