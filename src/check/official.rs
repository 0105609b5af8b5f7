//! Follows the flags as the official tools would set them, to see whether a difference comes to matter.

use super::Mistake;
use crate::image::Image;
use crate::isa::{Address, Compute, Mode, Operation, Parts, Register, Trap, decode};
use crate::machine::{Flags, Registers, State, Step, compute, has_quirk};

#[derive(Clone, Default)]
pub struct OfficialFlags {
    /// The bits of NZVC that would be the other way.
    differing: u8,
    /// The instruction that made them so.
    cause: Address,
}

/// Whether the next instruction is an ANDA that clears all the bits that differ, as is usual after MOVFLGA.
fn is_masked_next(state: &State, differing: u16) -> bool {
    let next = decode(state.memory.byte(state.cpu.pc));
    let is_mask = next.instruction.operation == Operation::Compute(Compute::And, Register::A)
        && next.mode == Mode::Immediate;
    is_mask && state.memory.word(state.cpu.pc + 1) & differing == 0
}

/// Whether only the high byte differs, and the program goes on to use only the low one.
fn is_only_low_byte_used(image: &Image, step: &Step, register: Register, differing: u16) -> bool {
    let live = image
        .model_at(step.before.pc)
        .map(|(model, at)| model.flow.liveness.after(&model.flow.graph, at).reads);
    differing & 0xFF == 0
        && live.is_some_and(|live| live & Parts::whole(register) == Parts::low(register))
}

impl OfficialFlags {
    #[inline(always)]
    pub fn differs(&self) -> bool {
        self.differing != 0
    }

    pub fn differs_beyond_carry(&self) -> bool {
        self.differing & !Flags::C != 0
    }

    /// Does [`Self::observe`] ahead of the instruction, if at most C comes to differ and nothing reads it.
    #[cfg_attr(optimised, inline(always))]
    pub fn follow_carry(
        &mut self,
        pc: Address,
        cpu: &Registers,
        (operation, register): (Compute, Register),
        operand: u16,
        is_wanted: bool,
    ) -> bool {
        match operation {
            Compute::Subtract | Compute::CompareWord if operand == 0x8000 => return false,
            Compute::Subtract | Compute::CompareWord => {
                let [mut here, mut there] = [*cpu; 2];
                compute(&mut here, operation, register, operand, false);
                compute(&mut there, operation, register, operand, true);
                (self.differing, self.cause) =
                    (u8::from(is_wanted && here.flags.c != there.flags.c), pc);
            }
            Compute::RotateLeft | Compute::RotateRight => return !self.differs(),
            Compute::Add
            | Compute::ShiftLeft
            | Compute::ShiftRight
            | Compute::CompareByte
            | Compute::MoveAToFlags => self.differing = 0,
            _ => {}
        }
        true
    }

    pub fn observe(&mut self, image: &Image, step: &Step, state: &State) -> Option<Mistake> {
        let is_quirky = match step.operation {
            Operation::Compute(operation, register) => {
                has_quirk(&step.before, operation, register, step.value)
            }
            _ => false,
        };
        (self.differs() || is_quirky).then_some(())?;
        let mut official = step.before;
        official.flags = Flags::from_bits(step.before.flags.bits() ^ self.differing);
        match step.operation {
            Operation::Branch(condition) => {
                let is_taken = step.before.flags.satisfy(condition);
                (official.flags.satisfy(condition) != is_taken).then_some(Mistake::BranchDiffers {
                    cause: self.cause,
                    is_taken,
                })
            }
            Operation::Compute(operation, register) => {
                let cause = (self.differing != 0).then_some(self.cause);
                compute(&mut official, operation, register, step.value, true);
                self.differing = official.flags.bits() ^ state.cpu.flags.bits();
                if matches!(operation, Compute::Subtract | Compute::CompareWord) {
                    self.cause = step.before.pc;
                }
                let (here, there) = (state.cpu.get(register), official.get(register));
                let is_masked = register == Register::A && is_masked_next(state, here ^ there);
                (here != there
                    && !is_masked
                    && !is_only_low_byte_used(image, step, register, here ^ there))
                .then_some(Mistake::RegisterDiffers {
                    cause,
                    register,
                    here,
                    there,
                })
            }
            Operation::Trap(Trap::DecimalInput) => {
                self.differing &= Flags::C;
                None
            }
            Operation::ReturnFromTrap => {
                self.differing = 0;
                None
            }
            _ => None,
        }
    }
}
