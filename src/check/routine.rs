//! A quick test that lets most steps skip the rules. It may say no to a sound step, but never yes to a faulty one.

use super::Checker;
use super::layout::{Cells, Operand, Role};
use crate::isa::{Compute, Mode, Operation};
use crate::machine::{State, Step};

impl Checker<'_> {
    /// Whether `step` is a plain push, pop, CALL or RET, within the depth that the stack has had before.
    #[inline(always)]
    pub(super) fn is_routine_stack_move(&self, step: &Step, state: &State) -> bool {
        let is_plain = match step.operation {
            Operation::Return => step.call.is_some_and(|call| call.slot == step.before.sp),
            Operation::Compute(Compute::SubtractSp, _) => state.cpu.sp < step.before.sp,
            operation => matches!(operation, Operation::Call | Operation::Compute(Compute::AddSp, _)),
        };
        let is_in_program = self.layout.role(step.before.pc) == Role::Opcode;
        is_plain
            && step.mode == Mode::Immediate
            && is_in_program
            && self.stack.has_held(state.cpu.sp)
            && !self.allocations.traces_heap()
    }

    /// Whether `step` leaves SP alone, and at most reads or writes a whole word variable.
    #[inline(always)]
    pub(super) fn is_routine(&self, step: &Step, state: &State) -> bool {
        let pc = step.before.pc;
        if step.before.sp != state.cpu.sp || self.layout.role(pc) != Role::Opcode || self.official.is_concerned(step) {
            return false;
        }
        let Some(touched) = step.written.or(step.read) else { return true };
        let is_word_variable = match (step.mode, self.layout.operand(pc)) {
            (Mode::Stack, Operand::Other | Operand::Local { shape: Cells::Unknown, .. }) => {
                self.stack.holds(touched.start)
            }
            (Mode::Direct, Operand::Global(index)) => {
                let object = &self.layout.objects[usize::from(index)];
                object.shape == Cells::Unknown
                    && object.extent.len >= 2
                    && touched.start == object.extent.start
                    && touched.start < self.stack.ram_end
            }
            _ => false,
        };
        is_word_variable
            && touched.len == 2
            && match step.operation {
                Operation::Compute(..) => self.shadow.holds_word(touched.start),
                Operation::Store(..) => self.shadow.return_address_in(touched).is_none(),
                _ => false,
            }
    }
}
