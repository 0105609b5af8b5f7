//! The instructions of a routine that reach into the stack.

use super::stacks::Stacks;
use crate::asm::Dot;
use crate::isa::{Compute, Mode, Operation, Register, Width};

/// The bytes between a routine's own part of the stack and its caller's.
pub const RETURN_ADDRESS: i32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Reads,
    Writes,
    /// Modes `sf` and `sfx`, which read a pointer from the cell.
    Follows,
    /// Mode `sx`.
    Indexes,
    /// MOVSPA, and the `ADDA name,i` after it if there is one.
    TakesAddress,
}

#[derive(Clone, Copy)]
pub struct StackUse {
    /// The instruction that has the offset, or else the MOVSPA.
    pub at: usize,
    pub offset: i32,
    /// The `.EQUATE` that gives the offset, if one does.
    pub equate: Option<usize>,
    pub manner: Manner,
    /// How many bytes it touches. Taking an address touches none.
    pub size: i32,
}

impl StackUse {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.offset < other.offset + other.size && other.offset < self.offset + self.size
    }
}

impl Stacks<'_> {
    /// In the order of the source.
    pub fn uses_in(&self, routine: usize) -> Vec<StackUse> {
        let body = &self.flow.routines.all[routine].body;
        body.iter().filter_map(|&at| self.use_by(at)).collect()
    }

    pub fn use_by(&self, at: usize) -> Option<StackUse> {
        let statement = self.statement(at);
        let operation = statement.operation()?;
        if matches!(operation, Operation::Compute(Compute::MoveSpToA, _)) {
            return Some(self.address_taken(at));
        }

        let (manner, width) = match statement.mode {
            mode if !mode.uses_stack() => return None,
            mode if mode.is_deferred() => (Manner::Follows, Width::Word),
            Mode::StackIndexed => (Manner::Indexes, operation.width()),
            _ if operation.stores() => (Manner::Writes, operation.width()),
            _ => (Manner::Reads, operation.width()),
        };
        Some(self.use_with_operand(at, manner, width.bytes().into()))
    }

    fn address_taken(&self, at: usize) -> StackUse {
        let adds_constant = |&next: &usize| {
            let sum = self.statement(next);
            sum.operation() == Some(Operation::Compute(Compute::Add, Register::A))
                && sum.mode == Mode::Immediate
                && !self.flow.graph.nodes[next].is_target
        };

        match self.flow.graph.nodes[at].next.filter(adds_constant) {
            Some(sum) => self.use_with_operand(sum, Manner::TakesAddress, 0),
            None => StackUse {
                at,
                offset: 0,
                equate: None,
                manner: Manner::TakesAddress,
                size: 0,
            },
        }
    }

    fn use_with_operand(&self, at: usize, manner: Manner, size: i32) -> StackUse {
        let definition = self.statement(at).definition();
        StackUse {
            at,
            offset: self.value(at),
            equate: definition.filter(|&index| self.statement(index).is(Dot::Equate)),
            manner,
            size,
        }
    }
}
