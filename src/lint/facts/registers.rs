//! What A and X hold before an instruction, and who reads what it leaves in them.

use super::Line;
use crate::flow::values::Parity;
use crate::isa::{Compute, Mode, Operation, Parts, Register};

/// What a register holds on every path to an instruction.
#[derive(Clone, Copy)]
pub struct Held<'f> {
    pub register: Register,
    /// The load or CALL that the value goes back to, whatever has been done to it since.
    pub origin: Option<Line<'f>>,
    /// The instruction that changed it last.
    pub writer: Option<Line<'f>>,
    pub constant: Option<u16>,
    pub parity: Parity,
    /// Nothing has been loaded since the program began.
    pub is_unloaded: bool,
    /// It was loaded as a byte.
    pub is_byte: bool,
    /// It went to the output port after it was loaded.
    pub was_printed: bool,
    /// It has been stored, compared or used as an index since it last changed.
    pub is_spent: bool,
    /// The high byte is known to be 0.
    pub is_small: bool,
    /// After a byte load, on some path: the instruction whose word the high byte is left over from.
    pub leftover: Option<Line<'f>>,
}

impl Held<'_> {
    /// Whether it is still the 0 that the program started with.
    pub fn is_untouched(self) -> bool {
        self.is_unloaded && self.writer.is_none() && self.constant == Some(0)
    }

    /// Whether it is a byte, just as it was loaded.
    pub fn is_plain_byte(self) -> bool {
        self.is_byte && self.writer == self.origin
    }

    /// Whether all that matters of it is in its low byte.
    pub fn fits_byte(self) -> bool {
        self.is_small || self.is_byte
    }
}

impl<'f> Line<'f> {
    /// What a register holds just before this instruction.
    pub fn held(self, register: Register) -> Held<'f> {
        let held = self.facts.values.before(self.index, register);
        let line = |index: usize| self.facts.numbered(index);
        Held {
            register,
            origin: held.origin.map(line),
            writer: held.writer.map(line),
            constant: held.constant,
            parity: held.parity,
            is_unloaded: held.is_unloaded,
            is_byte: held.is_byte,
            was_printed: held.was_printed,
            is_spent: held.is_spent,
            is_small: held.is_small,
            leftover: held.leftover.map(line),
        }
    }

    /// What it stores or computes with: the register in its mnemonic, if it reads that.
    pub fn input(self) -> Option<Held<'f>> {
        let register = self.register()?;
        if !self.reads_itself().meets(Parts::low(register)) {
            return None;
        }
        Some(self.held(register))
    }

    /// Whether it shifts its register left, or adds to it the variable that it holds.
    pub fn doubles(self) -> bool {
        if !self.does(Compute::Add) {
            return self.does(Compute::ShiftLeft);
        }

        let moves_same_word = |it: Self| {
            let is_move = it.loads() || it.stores();
            is_move && it.register() == self.register() && it.has_same_operand(self)
        };
        let writer = self.input().and_then(|held| held.writer);
        writer.is_some_and(moves_same_word) || self.previous().is_some_and(moves_same_word)
    }

    /// The registers and flags that its operation reads, leaving out an index and what it calls.
    pub fn reads_itself(self) -> Parts {
        let instruction = self.statement.instruction();
        instruction.map_or(Parts::NONE, |it| it.reads(Mode::Immediate))
    }

    /// The registers and flags that it reads, with all that it calls.
    pub fn reads(self) -> Parts {
        let (program, flow) = (self.facts.program, self.facts.flow);
        flow.liveness.own(program, &flow.graph, self.index).reads
    }

    /// The registers and flags that it may change, with all that it calls.
    pub fn changes(self) -> Parts {
        let (program, flow) = (self.facts.program, self.facts.flow);
        flow.liveness.own(program, &flow.graph, self.index).changes
    }

    /// Whether its routine may go on to read what these registers or flags hold after it.
    pub fn is_read_later(self, parts: Parts) -> bool {
        let flow = self.facts.flow;
        let later = flow.liveness.after(&flow.graph, self.index);
        later.reads.meets(parts)
    }

    /// Whether it works something out that neither its routine nor a caller can read.
    pub fn is_dead(self) -> bool {
        let (Operation::Compute(..), Some(instruction)) =
            (self.operation(), self.statement.instruction())
        else {
            return false;
        };

        let flow = self.facts.flow;
        let live = flow.liveness.live_after(&flow.graph, self.index);
        !instruction.writes().is_empty() && !live.meets(instruction.writes())
    }
}
