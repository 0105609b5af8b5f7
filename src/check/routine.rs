//! A quick test that lets most steps skip the rules. It may say no to a sound step, but never yes to a faulty one.

use super::Checker;
use super::layout::{Cells, Operand, Role};
use crate::isa::{Address, Compute, Extent, Mode, Operation};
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

    /// Whether `step` leaves SP alone, and at most reads or writes a variable in the plain way.
    #[inline(always)]
    pub(super) fn is_routine(&self, step: &Step, state: &State) -> bool {
        let pc = step.before.pc;
        if step.before.sp != state.cpu.sp || self.layout.role(pc) != Role::Opcode || self.official.is_concerned(step) {
            return false;
        }
        match (step.operation, &step.read, &step.written) {
            (_, None, None) => true,
            (Operation::Compute(..), Some(read), _) => {
                self.is_in_variable(step, read.start, read.len) && (read.len == 1 || self.shadow.holds_word(read.start))
            }
            (Operation::Store(..), _, Some(written)) => {
                self.is_in_variable(step, written.start, written.len)
                    && self.shadow.return_address_in(*written).is_none()
            }
            _ => false,
        }
    }

    /// Whether the access is to a word on the stack, or lies inside the global that it names and suits its type.
    #[inline(always)]
    fn is_in_variable(&self, step: &Step, start: Address, len: u16) -> bool {
        match (step.mode, self.layout.operand(step.before.pc)) {
            (Mode::Stack, Operand::Other | Operand::Local { shape: Cells::Unknown, .. }) => {
                len == 2 && self.stack.holds(start)
            }
            (Mode::Direct | Mode::Indexed, Operand::Global(index)) => {
                let object = &self.layout.objects[usize::from(index)];
                let suits =
                    len == 1 || object.shape == Cells::Unknown && (step.mode == Mode::Direct || object.ty.is_none());
                suits && object.extent.covers(Extent::new(start, len)) && start < self.stack.ram_end
            }
            _ => false,
        }
    }
}
