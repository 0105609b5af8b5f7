//! The rules for the stack as a whole: it is balanced at RET, and it stays clear of the program.

use super::{Checker, Detail};
use crate::isa::{Address, Extent, MemoryMap, Mode, Operation};
use crate::machine::{State, Step};

/// A store through a pointer this close below the deepest SP may be aimed at a dead frame, not the heap.
const STACK_MARGIN: u16 = 256;

/// How many statements may lie between the first push of an argument and its CALL.
const LONGEST_CALL_SEQUENCE: usize = 24;

#[derive(Clone)]
pub struct StackWatch {
    program_end: Address,
    /// The end of the program, or of its heap.
    floor: Address,
    /// A word below here is in RAM.
    pub ram_end: Address,
    deepest: Address,
    /// The program has put SP somewhere of its own choosing.
    is_relocated: bool,
}

impl StackWatch {
    pub fn new(program_len: usize, map: MemoryMap) -> Self {
        let program_end = Address(program_len as u16);
        Self { program_end, floor: program_end, ram_end: map.plain_end(), deepest: Address::MAX, is_relocated: false }
    }

    /// Whether `address` lies where the stack may be.
    #[inline]
    pub fn holds(&self, address: Address) -> bool {
        address >= self.floor && address < self.ram_end
    }

    #[inline]
    pub fn has_held(&self, sp: Address) -> bool {
        sp >= self.deepest && self.holds(sp)
    }

    #[inline]
    fn note_sp(&mut self, sp: Address) {
        if sp < self.deepest {
            self.deepest = sp;
        }
    }

    /// Takes a store that does not go through SP as the growth of a heap.
    fn note_store(&mut self, written: Extent, sp: Address) {
        self.note_sp(sp);
        let is_far_from_stack = written.start.0 < self.deepest.0.saturating_sub(STACK_MARGIN);
        let is_next_to_heap = written.start.above(self.floor) < STACK_MARGIN;
        if written.start < sp && (is_far_from_stack || is_next_to_heap) {
            self.floor = self.floor.max(written.end());
        }
    }
}

impl Checker<'_> {
    pub(super) fn unbalanced(&self, step: &Step) -> Option<Detail> {
        let sp = step.before.sp;
        match step.call.filter(|call| !call.is_trap()) {
            _ if step.operation != Operation::Return => None,
            None => Some(Detail::ReturnWithoutCall),
            Some(call) if call.slot == sp => None,
            Some(call) => {
                let pushed_by = self.allocations.slot_at(sp).filter(|_| sp < call.slot).map(|slot| slot.site);
                Some(Detail::Unbalanced { call: call.site, left: call.slot.above(sp) as i16, pushed_by })
            }
        }
    }

    #[inline]
    pub(super) fn overflow(&mut self, step: &Step, state: &State) -> Option<Detail> {
        let (old, new) = (step.before.sp, state.cpu.sp);
        let (operation, mode) = (step.operation, step.mode);
        let lowest = if old != new {
            self.stack.is_relocated |= operation.moves_sp() && mode != Mode::Immediate && new <= self.stack.program_end;
            if let Some(object) = self.allocations.objects().last() {
                self.stack.floor = self.stack.floor.max(object.extent.end());
            }
            self.stack.note_sp(new);
            let has_wrapped = operation.pushes() && new > old && step.value as i16 > 0;
            if has_wrapped { Address::ZERO } else { (new < old).then_some(new)? }
        } else {
            let written = step.written?;
            if mode != Mode::Stack {
                self.stack.note_store(written, old);
                return None;
            }
            ((step.specifier as i16) < 0).then_some(written.start)?
        };
        (lowest < self.stack.floor && !self.stack.is_relocated).then(|| Detail::Overflow {
            blame: self.call_being_prepared(step).unwrap_or(step.before.pc),
            depth: state.calls.depth(),
            call: step.call.map(|call| call.site),
            has_heap: self.stack.floor > self.stack.program_end,
        })
    }

    /// The CALL that `step` is pushing arguments for.
    fn call_being_prepared(&self, step: &Step) -> Option<Address> {
        let program = self.image.program.as_ref()?;
        let is_prologue = step.operation.pushes() && step.call.is_some_and(|call| call.routine == step.before.pc);
        let ahead = program.statements_from(program.statement_at(step.before.pc).filter(|_| !is_prologue)?.line);
        let mut operations =
            ahead.iter().take(LONGEST_CALL_SEQUENCE).map_while(|it| Some((it.address(), it.operation()?)));
        let (address, operation) = operations.find(|(_, operation)| operation.jumps() || !operation.falls_through())?;
        (operation == Operation::Call).then_some(address)
    }
}
