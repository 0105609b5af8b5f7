//! The rules for the stack as a whole: it is balanced at RET, and it stays clear of the program.

use super::{Checker, Mistake};
use crate::image::Model;
use crate::inspect::Allocations;
use crate::isa::{Address, Extent, MemoryMap, Mode, Operation};
use crate::machine::{State, Step};

/// A store through a pointer this close below the deepest SP may be aimed at a dead frame, not the heap.
const STACK_MARGIN: u16 = 256;

/// How many instructions may lie between the store of an argument and its SUBSP.
const LONGEST_CALL_SEQUENCE: usize = 24;

#[derive(Clone)]
pub struct StackWatch {
    program_end: Address,
    /// The end of the program, or of its heap.
    floor: Address,
    /// A word that starts below here is in plain RAM.
    ceiling: Address,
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
        Extent::new(
            start,
            self.floor.min(self.ceiling).0.saturating_sub(start.0),
        )
    }

    pub fn is_in_its_place(&self) -> bool {
        !self.is_relocated && self.deepest >= self.floor
    }

    #[inline(always)]
    pub fn note_sp(&mut self, sp: Address) {
        self.deepest = self.deepest.min(sp);
    }

    pub fn note_heap(&mut self, allocations: &Allocations) {
        self.floor = allocations
            .objects()
            .last()
            .map_or(self.floor, |object| self.floor.max(object.extent.end()));
    }

    /// Takes a store that does not go through SP as the growth of a heap.
    fn note_store(&mut self, written: Extent, sp: Address) {
        let is_far_from_stack =
            written.start.0 < self.deepest.min(sp).0.saturating_sub(STACK_MARGIN);
        let is_next_to_heap = written.start.above(self.floor) < STACK_MARGIN;
        if written.start < sp && (is_far_from_stack || is_next_to_heap) {
            self.floor = self.floor.max(written.end());
        }
    }
}

impl Checker {
    pub(super) fn unbalanced(&self, step: &Step, state: &State) -> Option<Mistake> {
        let sp = step.before.sp;
        match step.call.filter(|call| !call.is_trap()) {
            _ if step.operation != Operation::Return => None,
            None => Some(Mistake::ReturnWithoutCall),
            Some(call)
                if call.slot == sp
                    || state.cpu.pc == call.site + 3 && self.moves_its_return_address(step) =>
            {
                None
            }
            Some(call) => {
                let pushed_by = self
                    .allocations
                    .slot_at(sp)
                    .filter(|_| sp < call.slot)
                    .map(|slot| slot.site);
                Some(Mistake::Unbalanced {
                    call: call.site,
                    left: call.slot.above(sp) as i16,
                    pushed_by,
                })
            }
        }
    }

    #[inline]
    pub(super) fn overflow(&mut self, step: &Step, state: &State) -> Option<Mistake> {
        let (old, new) = (step.before.sp, state.cpu.sp);
        let (operation, mode) = (step.operation, step.mode);
        let lowest = if old != new {
            self.stack.is_relocated |=
                operation.moves_sp() && mode != Mode::Immediate && new <= self.stack.program_end;

            self.stack.note_sp(new);
            let has_wrapped = operation.pushes() && new > old && step.value as i16 > 0;
            if has_wrapped {
                Address::ZERO
            } else {
                (new < old).then_some(new)?
            }
        } else {
            let written = step.written?;
            if mode != Mode::Stack {
                self.stack.note_store(written, old);
                return None;
            }
            ((step.specifier as i16) < 0).then_some(written.start)?
        };
        (lowest < self.stack.floor && !self.stack.is_relocated).then(|| Mistake::Overflow {
            blame: self.call_being_prepared(step).unwrap_or(step.before.pc),
            depth: state.calls.depth(),
            call: step.call.map(|call| call.site),
            has_heap: self.stack.floor > self.stack.program_end,
        })
    }

    /// The CALL that `step` is pushing arguments for.
    fn call_being_prepared(&self, step: &Step) -> Option<Address> {
        let (Model { program, flow }, at) = self.image.model_at(step.before.pc)?;
        let operation = |index: usize| program.statements[index].operation().unwrap_or_default();
        let mut ahead = [at]
            .into_iter()
            .chain(flow.graph.straight_after(at))
            .take(LONGEST_CALL_SEQUENCE);
        let push = ahead.find(|&index| operation(index).pushes() || operation(index).jumps())?;
        flow.frames
            .call_prepared_by(push)
            .map(|call| program.statements[call].address())
    }
}
