//! The rules for the stack as a whole: it is balanced at RET, and it stays clear of the program.

use super::finding::{Overflow, Unbalanced};
use super::{Checker, Mistake};
use crate::image::Model;
use crate::inspect::Allocations;
use crate::isa::{Address, Extent, MemoryMap, Mode};
use crate::machine::{State, Step};

/// A store through a pointer this close below the deepest SP may be aimed at a dead frame, and
/// not at the heap.
const STACK_MARGIN: u16 = 256;

/// A handler whose SP is further than this from the saved registers has moved it on purpose,
/// as one does that switches to another process.
const LARGEST_HANDLER_FRAME: u16 = 64;

/// How many instructions may lie between the store of an argument and its SUBSP.
const LONGEST_CALL_SEQUENCE: usize = 24;

/// The bytes of a CALL instruction.
const CALL_SIZE: u16 = 3;

/// Knows how much room the stack has.
#[derive(Clone)]
pub struct StackWatch {
    program_end: Address,
    /// The end of the program, or of its heap.
    floor: Address,
    /// A word that starts below here is in plain RAM.
    ceiling: Address,
    /// The lowest that SP has been pushed to.
    deepest: Address,
    /// The program has put SP somewhere of its own choosing.
    is_relocated: bool,
}

impl StackWatch {
    pub fn new(program_len: usize, map: MemoryMap) -> Self {
        let program_end = Address(program_len as u16);
        Self {
            program_end,
            floor: program_end,
            ceiling: map.plain_end(),
            deepest: Address::MAX,
            is_relocated: false,
        }
    }

    /// Whether `address` lies where the stack may be.
    #[inline(always)]
    pub fn holds(&self, address: Address) -> bool {
        address >= self.floor && address < self.ceiling
    }

    /// The memory from `start` to the end of the heap.
    pub fn below_stack(&self, start: Address) -> Extent {
        let end = self.floor.min(self.ceiling);
        Extent::new(start, end.0.saturating_sub(start.0))
    }

    pub fn is_in_its_place(&self) -> bool {
        !self.is_relocated && self.deepest >= self.floor
    }

    #[inline(always)]
    pub fn note_sp(&mut self, sp: Address) {
        self.deepest = self.deepest.min(sp);
    }

    pub fn note_heap(&mut self, allocations: &Allocations) {
        if let Some(newest) = allocations.objects().last() {
            self.floor = self.floor.max(newest.extent.end());
        }
    }

    /// Follows a step, and gives the lowest address that it took for the stack, if it took any.
    #[inline]
    fn growth(&mut self, step: &Step, new_sp: Address) -> Option<Address> {
        if step.before.sp != new_sp {
            return self.note_move(step, new_sp);
        }

        let written = step.written?;
        if step.mode != Mode::Stack {
            self.note_store(written, new_sp);
            return None;
        }

        let is_below_sp = (step.specifier as i16) < 0;
        is_below_sp.then_some(written.start)
    }

    fn note_move(&mut self, step: &Step, new_sp: Address) -> Option<Address> {
        let old_sp = step.before.sp;
        if new_sp < old_sp {
            self.note_sp(new_sp);
        }

        let is_computed = step.operation.moves_sp() && step.mode != Mode::Immediate;
        if is_computed && new_sp <= self.program_end {
            self.is_relocated = true;
        }

        let pushes_bytes = step.operation.pushes() && step.value as i16 > 0;
        let has_wrapped = pushes_bytes && new_sp > old_sp;
        if has_wrapped {
            return Some(Address::ZERO);
        }
        (new_sp < old_sp).then_some(new_sp)
    }

    /// Takes a store that does not go through SP as the growth of a heap.
    fn note_store(&mut self, written: Extent, sp: Address) {
        let deepest = self.deepest.min(sp);
        let is_far_from_stack = written.start.0 < deepest.0.saturating_sub(STACK_MARGIN);
        let is_next_to_heap = written.start.above(self.floor) < STACK_MARGIN;

        if written.start < sp && (is_far_from_stack || is_next_to_heap) {
            self.floor = self.floor.max(written.end());
        }
    }
}

/// The rule for a RETTR: SP must be back at the registers that the trap saved.
pub(super) fn unbalanced_handler(rettr: &Step, state: &State) -> Option<Mistake> {
    let trap = rettr.call.filter(|call| call.is_trap())?;
    let left = state.memory.trap_frame().above(rettr.before.sp) as i16;
    if left == 0 || left.unsigned_abs() > LARGEST_HANDLER_FRAME {
        return None;
    }

    Some(Mistake::UnbalancedHandler {
        trap: trap.site,
        left,
    })
}

impl Checker {
    /// The rule for a RET.
    pub(super) fn unbalanced(&self, ret: &Step, state: &State) -> Option<Mistake> {
        let Some(call) = ret.call.filter(|call| !call.is_trap()) else {
            return Some(Mistake::ReturnWithoutCall);
        };

        let sp = ret.before.sp;
        if sp == call.slot {
            return None;
        }
        let has_returned = state.cpu.pc == call.site + CALL_SIZE;
        if has_returned && self.moves_its_return_address(ret) {
            return None;
        }

        let left_on_top = self.allocations.slot_at(sp).filter(|_| sp < call.slot);
        Some(Mistake::Unbalanced(Unbalanced {
            call: call.site,
            left: call.slot.above(sp) as i16,
            pushed_by: left_on_top.map(|slot| slot.site),
        }))
    }

    /// Whether `step` is in a routine that pops its own arguments, and so moves its return address.
    pub(super) fn moves_its_return_address(&self, step: &Step) -> bool {
        let Some((model, entry)) = step.call.and_then(|call| self.image.model_at(call.routine))
        else {
            return false;
        };

        let routine = model.flow.routines.owner(entry);
        routine.is_some_and(|routine| model.flow.depths.own_pops[routine].is_some())
    }

    #[inline]
    pub(super) fn overflow(&mut self, step: &Step, state: &State) -> Option<Mistake> {
        let lowest = self.stack.growth(step, state.cpu.sp)?;
        if lowest >= self.stack.floor || self.stack.is_relocated {
            return None;
        }

        Some(Mistake::Overflow(Overflow {
            blame: self.call_being_prepared(step).unwrap_or(step.before.pc),
            depth: state.calls.depth(),
            call: step.call.map(|call| call.site),
            has_heap: self.stack.floor > self.stack.program_end,
        }))
    }

    /// The CALL that `step` is pushing arguments for.
    fn call_being_prepared(&self, step: &Step) -> Option<Address> {
        let (Model { program, flow }, at) = self.image.model_at(step.before.pc)?;
        let pushes_or_jumps = |&index: &usize| {
            let operation = program.statements[index].operation().unwrap_or_default();
            operation.pushes() || operation.jumps()
        };

        let push = std::iter::once(at)
            .chain(flow.graph.straight_after(at))
            .take(LONGEST_CALL_SEQUENCE)
            .find(pushes_or_jumps)?;
        let call = flow.frames.call_prepared_by(push)?;
        Some(program.statements[call].address())
    }
}
