//! Follows the flags as the official tools would set them, to see whether a difference comes to
//! matter. `machine/alu.rs` has the five cases in which they differ.

use super::Mistake;
use super::finding::RegisterDifference;
use crate::image::Image;
use crate::isa::{Address, Compute, Condition, Mode, Operation, Parts, Register, Trap, decode};
use crate::machine::{Flags, Registers, State, Step, compute, has_quirk};

/// The one number whose negation overflows. The official tools subtract by negating.
const MOST_NEGATIVE: u16 = 0x8000;

#[derive(Clone, Default)]
pub struct OfficialFlags {
    /// The bits of NZVC that would be the other way.
    differing: u8,
    /// The instruction that made them so.
    cause: Address,
}

impl OfficialFlags {
    #[inline(always)]
    pub fn differs(&self) -> bool {
        self.differing != 0
    }

    pub fn differs_beyond_carry(&self) -> bool {
        self.differing & !Flags::C != 0
    }

    /// The shortcut's form of [`Self::observe`], which runs ahead of the instruction. It follows C
    /// alone, and returns false for an instruction that may do more.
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
            Compute::Subtract | Compute::CompareWord => {
                if operand == MOST_NEGATIVE {
                    return false;
                }

                let (mut here, mut there) = (*cpu, *cpu);
                compute(&mut here, operation, register, operand, false);
                compute(&mut there, operation, register, operand, true);
                let carry_differs = is_wanted && here.flags.c != there.flags.c;
                self.differing = if carry_differs { Flags::C } else { 0 };
                self.cause = pc;
                true
            }

            // These read C.
            Compute::RotateLeft | Compute::RotateRight => !self.differs(),

            // These set C alike on both machines.
            Compute::Add
            | Compute::ShiftLeft
            | Compute::ShiftRight
            | Compute::CompareByte
            | Compute::MoveAToFlags => {
                self.differing = 0;
                true
            }

            _ => true,
        }
    }

    pub fn observe(&mut self, image: &Image, step: &Step, state: &State) -> Option<Mistake> {
        match step.operation {
            Operation::Branch(condition) => self.branch(step, condition),
            Operation::Compute(operation, register) => {
                self.computation(image, step, state, operation, register)
            }
            // DECI sets all the flags but C.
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

    /// The registers as the official tools would have had them before `step`.
    fn registers_before(&self, step: &Step) -> Registers {
        Registers {
            flags: Flags::from_bits(step.before.flags.bits() ^ self.differing),
            ..step.before
        }
    }

    fn branch(&self, step: &Step, condition: Condition) -> Option<Mistake> {
        if !self.differs() {
            return None;
        }

        let is_taken = step.before.flags.satisfy(condition);
        let is_taken_there = self.registers_before(step).flags.satisfy(condition);
        (is_taken != is_taken_there).then_some(Mistake::BranchDiffers {
            cause: self.cause,
            is_taken,
        })
    }

    fn computation(
        &mut self,
        image: &Image,
        step: &Step,
        state: &State,
        operation: Compute,
        register: Register,
    ) -> Option<Mistake> {
        if !self.differs() && !has_quirk(&step.before, operation, register, step.value) {
            return None;
        }

        let cause = self.differs().then_some(self.cause);
        let mut official = self.registers_before(step);
        compute(&mut official, operation, register, step.value, true);

        self.differing = official.flags.bits() ^ state.cpu.flags.bits();
        if matches!(operation, Compute::Subtract | Compute::CompareWord) {
            self.cause = step.before.pc;
        }

        let here = state.cpu.get(register);
        let there = official.get(register);
        let differing_bits = here ^ there;
        let is_harmless = differing_bits == 0
            || is_masked_next(state, register, differing_bits)
            || spares_the_byte_in_use(image, step, register, differing_bits);
        if is_harmless {
            return None;
        }

        Some(Mistake::RegisterDiffers(RegisterDifference {
            cause,
            register,
            here,
            there,
        }))
    }
}

/// Whether the next instruction is an ANDA that clears the bits that differ, as is usual after
/// MOVFLGA.
fn is_masked_next(state: &State, register: Register, differing_bits: u16) -> bool {
    let next = decode(state.memory.byte(state.cpu.pc));
    let is_mask = next.instruction.operation == Operation::Compute(Compute::And, Register::A)
        && next.mode == Mode::Immediate;
    let mask = state.memory.word(state.cpu.pc + 1);

    register == Register::A && is_mask && mask & differing_bits == 0
}

/// Whether only the high byte differs, and the program goes on to use only the low one.
fn spares_the_byte_in_use(
    image: &Image,
    step: &Step,
    register: Register,
    differing_bits: u16,
) -> bool {
    let [_, differing_low_bits] = differing_bits.to_be_bytes();
    if differing_low_bits != 0 {
        return false;
    }
    let Some((model, at)) = image.model_at(step.before.pc) else {
        return false;
    };

    let read_later = model.flow.liveness.after(&model.flow.graph, at).reads;
    read_later & Parts::whole(register) == Parts::low(register)
}
