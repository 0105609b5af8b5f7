//! What one instruction does to what is known of a register.

use super::held::{Held, Parity, fits_a_byte};
use crate::asm::{Program, Statement};
use crate::flow::instruction::is_opaque;
use crate::flow::{Flow, Use};
use crate::isa::{Compute, MemoryMap, Mode, Operation, Parts, Register, Width};

pub struct Step<'s> {
    pub program: &'s Program,
    pub flow: &'s Flow,
    pub map: MemoryMap,
    /// The instruction.
    pub index: usize,
}

impl Step<'_> {
    pub fn apply(&self, register: Register, mut held: Held) -> Held {
        let statement = self.statement();
        if is_opaque(self.program, statement) {
            return Held::default();
        }
        if register == Register::X && statement.mode.uses_index() {
            held.is_spent = true;
        }

        let after = match statement.operation().unwrap_or_default() {
            Operation::Call if self.call_changes(register) => Held::made_by(self.index),
            Operation::Store(stored, width) if stored == register => self.store(held, width),
            Operation::Compute(compute, on) if on == register => self.compute(held, compute),
            _ => held,
        };
        after.noting_used_word()
    }

    fn statement(&self) -> &Statement {
        &self.program.statements[self.index]
    }

    /// The operand, if it is written in the instruction and stays so.
    fn immediate(&self) -> Option<u16> {
        let statement = self.statement();
        let is_patched = self.flow.graph.nodes[self.index].is_patched;
        (statement.mode == Mode::Immediate && !is_patched).then_some(statement.value)
    }

    fn call_changes(&self, register: Register) -> bool {
        let effects = self
            .flow
            .liveness
            .own(self.program, &self.flow.graph, self.index);
        effects.changes.meets(Parts::whole(register))
    }

    fn store(&self, held: Held, width: Width) -> Held {
        let statement = self.statement();
        let prints = width == Width::Byte
            && statement.mode == Mode::Direct
            && statement.target() == self.map.char_out;
        Held {
            is_spent: true,
            was_printed: held.was_printed || prints,
            ..held
        }
    }

    fn compute(&self, held: Held, compute: Compute) -> Held {
        match compute {
            Compute::AddSp | Compute::SubtractSp => held,
            Compute::CompareWord | Compute::CompareByte | Compute::MoveAToFlags => Held {
                is_spent: true,
                ..held
            },
            Compute::MoveSpToA | Compute::MoveFlagsToA => Held::made_by(self.index),
            Compute::LoadWord => self.load_word(),
            Compute::LoadByte => self.load_byte(held),
            Compute::Add => self.add(held, u16::wrapping_add),
            Compute::Subtract => self.add(held, u16::wrapping_sub),
            Compute::ShiftLeft => self.double(held),
            Compute::And => self.mask(held),
            Compute::Or
            | Compute::Not
            | Compute::Negate
            | Compute::ShiftRight
            | Compute::RotateLeft
            | Compute::RotateRight => self.changed(held),
        }
    }

    fn load_word(&self) -> Held {
        let (statement, usage) = (self.statement(), &self.flow.usage);
        let counts_in_ones = matches!(statement.mode, Mode::Direct | Mode::Stack)
            && usage.of_operand(statement, &[Use::Counted, Use::Input])
            && !usage.of_operand(statement, &[Use::Scaled]);

        let mut loaded = Held::made_by(self.index);
        if counts_in_ones {
            loaded.parity = Parity::Either;
        }
        loaded.with_constant(self.immediate())
    }

    /// The high byte stays as it was.
    fn load_byte(&self, held: Held) -> Held {
        Held {
            is_byte: true,
            is_small: held.is_small,
            leftover: held.leftover.or(held.used_word),
            ..Held::made_by(self.index)
        }
    }

    /// What is left of the facts after any arithmetic.
    fn changed(&self, held: Held) -> Held {
        Held {
            writer: Some(self.index),
            constant: None,
            parity: Parity::Unknown,
            was_printed: false,
            is_spent: false,
            is_small: false,
            ..held
        }
    }

    fn add(&self, held: Held, combine: fn(u16, u16) -> u16) -> Held {
        let Some(step) = self.immediate() else {
            return self.changed(held);
        };

        let constant = held.constant.map(|number| combine(number, step));
        Held {
            parity: held.parity.after_step(step),
            was_printed: held.was_printed,
            ..self.changed(held).with_constant(constant)
        }
    }

    fn double(&self, held: Held) -> Held {
        let constant = held.constant.map(|number| number << 1);
        Held {
            parity: Parity::Even,
            was_printed: held.was_printed,
            ..self.changed(held).with_constant(constant)
        }
    }

    /// Whoever masks a register has thought of its high byte.
    fn mask(&self, held: Held) -> Held {
        let mask = self.immediate();
        let keeps_lowest_bit = mask.is_some_and(|mask| mask & 1 == 1);
        Held {
            parity: if keeps_lowest_bit {
                held.parity
            } else {
                Parity::Unknown
            },
            is_small: held.is_small || mask.is_some_and(fits_a_byte),
            leftover: None,
            ..self.changed(held)
        }
    }
}
