//! The cell of the stack that one instruction uses, or takes the address of.

use std::ops::Range;

use super::position_in_caller;
use crate::asm::{Dot, Program};
use crate::flow::instruction::{computes, is_opaque, signed};
use crate::flow::{Depths, Graph};
use crate::isa::{Compute, Mode, Operation, Register, Width};

#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The instruction.
    pub at: usize,
    pub position: i32,
    /// Of the cell itself, which for modes `sf` and `sfx` is a pointer.
    pub width: Width,
    /// A store through a pointer only reads the cell that holds the pointer.
    pub writes: bool,
    /// X is added, so the position is only where an array starts.
    pub is_indexed: bool,
}

impl Access {
    /// The position just past the cell.
    pub fn end(&self) -> i32 {
        self.position + i32::from(self.width.bytes())
    }

    /// Those of the cell's bytes.
    pub fn positions(&self) -> Range<i32> {
        self.position..self.end()
    }

    /// The same bytes for a caller that has `depth` at its CALL.
    pub fn positions_in_caller(&self, depth: i32) -> Range<i32> {
        position_in_caller(self.position, depth)..position_in_caller(self.end(), depth)
    }
}

/// `None` if the instruction does not use the stack, or if its cell is not known.
pub fn access(program: &Program, depths: &Depths, at: usize) -> Option<Access> {
    let statement = &program.statements[at];
    let (operation, mode) = (statement.operation()?, statement.mode);
    if !mode.uses_stack() || is_opaque(program, statement) {
        return None;
    }

    // A global's label is no offset. That is a mistake of its own, and says nothing of the frame.
    let definition = program.definition_of(statement);
    if definition.is_some_and(|it| !it.is(Dot::Equate)) {
        return None;
    }

    let is_pointer = mode.is_deferred();
    Some(Access {
        at,
        position: signed(statement.value) - depths.at(at)?,
        width: if is_pointer {
            Width::Word
        } else {
            operation.width()
        },
        writes: operation.stores() && !is_pointer,
        is_indexed: mode == Mode::StackIndexed,
    })
}

/// The address of a cell, made in A by `MOVSPA` and `ADDA total,i`.
#[derive(Clone, Copy, Debug)]
pub struct TakenAddress {
    pub position: i32,
    /// The ADDA. The cell on top of the stack needs none.
    pub sum: Option<usize>,
}

/// `None` unless the instruction is a MOVSPA whose depth is known.
pub fn address_taken(
    program: &Program,
    graph: &Graph,
    depths: &Depths,
    at: usize,
) -> Option<TakenAddress> {
    if !computes(&program.statements[at], Compute::MoveSpToA) {
        return None;
    }

    let sum = graph.nodes[at].next.filter(|&next| {
        let next = &program.statements[next];
        next.operation() == Some(Operation::Compute(Compute::Add, Register::A))
            && next.mode == Mode::Immediate
    });
    let offset = sum.map_or(0, |sum| signed(program.statements[sum].value));
    Some(TakenAddress {
        position: offset - depths.at(at)?,
        sum,
    })
}
