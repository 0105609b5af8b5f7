//! Follows the flags as the official tools would set them, to see whether a difference comes to matter.

use super::Detail;
use crate::isa::{Address, Compute, Mode, Operation, Register, Trap, decode};
use crate::machine::{Flags, State, Step, compute, has_quirk};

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
    let is_mask =
        next.instruction.operation == Operation::Compute(Compute::And, Register::A) && next.mode == Mode::Immediate;
    is_mask && state.memory.word(state.cpu.pc + 1) & differing == 0
}

impl OfficialFlags {
    /// Whether `step` may make, carry on or read a difference.
    #[inline]
    pub fn is_concerned(&self, step: &Step) -> bool {
        self.differing != 0
            || matches!(step.operation, Operation::Compute(operation, register) if has_quirk(&step.before, operation, register, step.value))
    }

    #[inline]
    pub fn observe(&mut self, step: &Step, state: &State) -> Option<Detail> {
        if self.is_concerned(step) { self.compare(step, state) } else { None }
    }

    fn compare(&mut self, step: &Step, state: &State) -> Option<Detail> {
        let mut official = step.before;
        official.flags = Flags::from_bits(step.before.flags.bits() ^ self.differing);
        match step.operation {
            Operation::Branch(condition) => {
                let is_taken = step.before.flags.satisfy(condition);
                (official.flags.satisfy(condition) != is_taken)
                    .then_some(Detail::BranchDiffers { cause: self.cause, is_taken })
            }
            Operation::Compute(operation, register) => {
                let cause = (self.differing != 0).then_some(self.cause);
                compute(&mut official, operation, register, step.value, true);
                self.differing = official.flags.bits() ^ state.cpu.flags.bits();
                if matches!(operation, Compute::Subtract | Compute::CompareWord) {
                    self.cause = step.before.pc;
                }
                let (here, there) = (state.cpu.get(register), official.get(register));
                (here != there && !(register == Register::A && is_masked_next(state, here ^ there)))
                    .then_some(Detail::RegisterDiffers { cause, register, here, there })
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
