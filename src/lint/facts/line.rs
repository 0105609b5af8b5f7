//! A statement, and what is written on its line.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Facts;
use crate::asm::{Dot, Literal, Statement};
use crate::diagnostic::{Source, Span};
use crate::isa::{Address, Compute, Condition, Extent, Mode, Operation, Register, Trap, Width};
use crate::text::excerpt;

/// A [`Line`] without its program, to keep in a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LineId(pub(super) usize);

/// An instruction or a dot command. Lines compare by their order in the source.
#[derive(Clone, Copy)]
pub struct Line<'f> {
    pub facts: &'f Facts<'f>,
    pub(super) index: usize,
    pub(super) statement: &'f Statement,
}

impl PartialEq for Line<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl PartialOrd for Line<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.index.partial_cmp(&other.index)
    }
}

/// Its place.
impl<'f> Line<'f> {
    pub(super) fn new(facts: &'f Facts<'f>, LineId(index): LineId) -> Self {
        Self {
            facts,
            index,
            statement: &facts.program.statements[index],
        }
    }

    pub fn id(self) -> LineId {
        LineId(self.index)
    }

    pub fn statement(self) -> &'f Statement {
        self.statement
    }

    pub fn source(self) -> &'f Arc<Source> {
        &self.facts.program.source
    }

    /// From the mnemonic to the mode.
    pub fn span(self) -> Span {
        self.statement.span
    }

    pub fn address(self) -> Address {
        self.statement.address()
    }

    pub fn extent(self) -> Extent {
        self.statement.extent
    }

    /// This line and those below it in the source.
    pub fn downward(self) -> impl Iterator<Item = Self> {
        let end = self.facts.program.statements.len();
        (self.index..end).map(move |index| self.facts.numbered(index))
    }

    /// The lines above this one in the source, the nearest first.
    pub fn upward(self) -> impl Iterator<Item = Self> {
        (0..self.index)
            .rev()
            .map(move |index| self.facts.numbered(index))
    }

    /// The lines of the source from this one to just before `end`.
    pub fn until(self, end: Self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..end.index).map(move |index| self.facts.numbered(index))
    }

    /// The lines of the source from this one to `last`, with both.
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        (self.index..=last.index).map(move |index| self.facts.numbered(index))
    }

    /// Whether this is `other`, or fewer than `limit` statements above it.
    pub fn is_just_above(self, other: Self, limit: usize) -> bool {
        self <= other && other.index - self.index < limit
    }
}

/// Its text.
impl<'f> Line<'f> {
    pub fn label(self) -> Option<&'f str> {
        self.facts.program.label_of(self.statement)
    }

    pub fn mnemonic(self) -> &'f str {
        self.statement.head.name(&self.facts.program.mnemonics)
    }

    /// The operand without its mode, cut short for a message.
    pub fn operand(self) -> String {
        excerpt(self.operand_text())
    }

    pub fn operand_text(self) -> &'f str {
        self.facts.program.operand_text(self.statement)
    }

    /// The operand with its mode: `total,d`.
    pub fn written(self) -> String {
        format!("{},{}", self.operand_text(), self.mode())
    }

    /// What to call a cell of the stack: its name, or else its offset with the mode.
    pub fn cell_name(self) -> String {
        if self.is_named() {
            self.operand()
        } else {
            self.written()
        }
    }

    /// What to call the variable that it names, in a message.
    pub fn variable_name(self) -> String {
        if self.is_named() {
            format!("`{}`", self.operand())
        } else {
            format!("the cell at offset {}", self.operand())
        }
    }

    /// The mnemonic and the operand: `LDWA total,d`.
    pub fn text(self) -> String {
        self.facts.program.text_of(self.statement)
    }

    pub fn comment(self) -> &'f str {
        let span = self.statement.comment;
        span.map_or("", |span| self.source().slice(span))
    }

    pub fn literal(self) -> Option<&'f Literal> {
        self.statement.operand.as_ref().map(|(literal, _)| literal)
    }

    pub fn is_hex(self) -> bool {
        matches!(self.literal(), Some(Literal::Hex(_)))
    }

    /// The symbol that is its operand.
    pub fn name(self) -> Option<&'f str> {
        self.facts.program.operand_name(self.statement)
    }

    /// Whether its operand is a symbol.
    pub fn is_named(self) -> bool {
        self.statement.symbol().is_some()
    }

    /// The line that defines its operand.
    pub fn definition(self) -> Option<Self> {
        Some(self.facts.numbered(self.statement.definition()?))
    }

    pub fn bytes(self) -> &'f [u8] {
        self.facts.program.bytes_of(self.statement)
    }
}

/// What it does.
impl Line<'_> {
    pub fn is(self, dot: Dot) -> bool {
        self.statement.is(dot)
    }

    pub fn is_instruction(self) -> bool {
        self.statement.is_instruction()
    }

    /// A dot command counts as STOP: control does not go on from it.
    pub fn operation(self) -> Operation {
        self.statement.operation().unwrap_or_default()
    }

    pub fn mode(self) -> Mode {
        self.statement.mode
    }

    /// The operand specifier, or the value of a dot command.
    pub fn value(self) -> u16 {
        self.statement.value
    }

    /// The operand specifier as an address.
    pub fn target(self) -> Address {
        self.statement.target()
    }

    /// The operand, if there is one and its mode is `i`.
    pub fn immediate(self) -> Option<u16> {
        let is_immediate = self.mode() == Mode::Immediate && self.literal().is_some();
        is_immediate.then_some(self.value())
    }

    pub fn width(self) -> Width {
        self.operation().width()
    }

    /// Whether it writes its operand, as DECI does too.
    pub fn stores(self) -> bool {
        self.operation().stores()
    }

    /// Whether it is a branch or a CALL.
    pub fn jumps(self) -> bool {
        self.operation().jumps()
    }

    /// Whether it reads or writes data in memory.
    pub fn uses_memory(self) -> bool {
        self.mode() != Mode::Immediate && !self.jumps()
    }

    pub fn is_conditional_branch(self) -> bool {
        matches!(self.operation(), Operation::Branch(when) if when != Condition::Always)
    }

    pub fn is_trap(self, trap: Trap) -> bool {
        self.operation() == Operation::Trap(trap)
    }

    /// Whether it does this, to either register.
    pub fn does(self, wanted: Compute) -> bool {
        matches!(self.operation(), Operation::Compute(compute, _) if compute == wanted)
    }

    pub fn does_to(self, compute: Compute, register: Register) -> bool {
        self.operation() == Operation::Compute(compute, register)
    }

    pub fn stores_word_of(self, register: Register) -> bool {
        self.operation() == Operation::Store(register, Width::Word)
    }

    pub fn loads(self) -> bool {
        self.does(Compute::LoadWord) || self.does(Compute::LoadByte)
    }

    pub fn compares(self) -> bool {
        self.does(Compute::CompareWord) || self.does(Compute::CompareByte)
    }

    pub fn adds_or_subtracts(self) -> bool {
        self.does(Compute::Add) || self.does(Compute::Subtract)
    }

    /// The register in its mnemonic.
    pub fn register(self) -> Option<Register> {
        match self.operation() {
            operation if operation.moves_sp() => None,
            Operation::Compute(_, register) | Operation::Store(register, _) => Some(register),
            _ => None,
        }
    }

    /// Whether it stores to the output port.
    pub fn prints_character(self) -> bool {
        self.stores() && self.mode() == Mode::Direct && self.target() == self.facts.map.char_out
    }

    /// Whether it takes its operand from the input port.
    pub fn reads_character(self) -> bool {
        !self.stores() && self.mode() == Mode::Direct && self.target() == self.facts.map.char_in
    }

    /// Whether its operand is one of the ports.
    pub fn uses_port(self) -> bool {
        self.mode() == Mode::Direct && self.facts.map.is_port(self.target())
    }

    /// Whether two instructions have the same variable as their operand.
    pub fn has_same_operand(self, other: Self) -> bool {
        self.mode() != Mode::Immediate
            && self.mode() == other.mode()
            && self.value() == other.value()
    }
}
