//! All that a lint may ask about a program.
//!
//! `flow` knows statements and routines by number. Here they are a [`Line`] and a [`Routine`],
//! which answer questions about themselves: `at.mode()`, `at.held(Register::X)`, `at.depth()`. Each
//! file has the questions of one sort.

mod control;
mod data;
mod edits;
mod line;
mod overview;
mod parts;
mod pointees;
mod registers;
mod routine;
mod stack;
mod trail;
mod variables;

use std::cell::{Cell, OnceCell};

pub use control::{Crossing, Landing};
pub use data::Global;
pub use line::{Line, LineId};
pub use pointees::Pointee;
pub use registers::Held;
pub use routine::{Routine, RoutineId};
pub use stack::{Access, Conflict};
pub use trail::Holder;
pub use variables::WordVariable;

use crate::asm::Program;
use crate::flow::Flow;
use crate::flow::cells::StackCells;
use crate::flow::contents::Contents;
use crate::flow::values::Values;
use crate::isa::{Address, MemoryMap};
use overview::Overview;
use parts::KnownParts;

pub struct Facts<'f> {
    pub program: &'f Program,
    pub flow: &'f Flow,
    pub map: MemoryMap,
    values: &'f Values,
    cells: StackCells,
    contents: Contents<'f>,
    /// The instructions that can run, and whose effect is known.
    instructions: Vec<LineId>,
    overview: OnceCell<Overview>,
    /// What is left of the budget for searches.
    steps_left: Cell<usize>,
    known_parts: OnceCell<KnownParts>,
}

impl<'f> Facts<'f> {
    pub fn new(program: &'f Program, flow: &'f Flow, values: &'f Values, map: MemoryMap) -> Self {
        let mut facts = Self {
            program,
            flow,
            map,
            values,
            cells: StackCells::of(program, flow),
            contents: Contents::of(program, flow, values),
            instructions: Vec::new(),
            overview: OnceCell::new(),
            steps_left: Cell::new(trail::budget(program.statements.len())),
            known_parts: OnceCell::new(),
        };

        let known = facts.reachable().filter(|line| !line.is_opaque());
        facts.instructions = known.map(Line::id).collect();
        facts
    }

    pub fn line(&self, id: LineId) -> Line<'_> {
        Line::new(self, id)
    }

    /// The statement that `flow` knows by this number.
    fn numbered(&self, index: usize) -> Line<'_> {
        self.line(LineId(index))
    }

    /// Every statement, in the order of the source.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        (0..self.program.statements.len()).map(|index| self.numbered(index))
    }

    /// The instructions that can run.
    pub fn reachable(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines().filter(|line| line.is_reachable())
    }

    /// The instructions that can run, without the traps whose handler the user wrote.
    pub fn instructions(&self) -> impl Iterator<Item = Line<'_>> {
        self.instructions.iter().map(|&id| self.line(id))
    }

    /// The statement whose bytes include `address`.
    pub fn line_at(&self, address: Address) -> Option<Line<'_>> {
        Some(self.numbered(self.program.index_at(address)?))
    }

    /// The statement whose first byte is at `address`.
    pub fn line_starting_at(&self, address: Address) -> Option<Line<'_>> {
        self.line_at(address).filter(|it| it.address() == address)
    }

    /// The statement that defines a symbol.
    pub fn definition_of(&self, name: &str) -> Option<Line<'_>> {
        let line = self.program.definition(name)?.line;
        Some(self.numbered(self.program.index_on(line)?))
    }
}
