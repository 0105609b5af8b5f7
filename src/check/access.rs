//! The rules for what one instruction reads and writes: where it is aimed, and what lies there.

use super::{Checker, Mistake};
use crate::flow::Meaning;
use crate::isa::{Address, Extent, Mode, Operation, Trap};
use crate::machine::{State, Step};

/// With a larger X, the address is in X and a pointer of 0 is only a base.
const LARGEST_FIELD_OFFSET: u16 = 64;

/// One instruction's use of its operand.
#[derive(Clone, Copy)]
pub(super) struct OperandUse<'s> {
    pub step: &'s Step,
    /// What the operand specifier stands for in the source.
    pub meaning: Meaning,
    pub touched: Extent,
    pub is_store: bool,
}

impl OperandUse<'_> {
    fn prints_string(&self) -> bool {
        self.step.operation == Operation::Trap(Trap::StringOutput)
    }
}

impl Checker {
    pub(super) fn wrong_access(&self, step: &Step, state: &State) -> Option<Mistake> {
        // CALL's store of its return address is not its operand.
        let written = step.written.filter(|_| step.operation != Operation::Call);
        let operand = OperandUse {
            step,
            meaning: self.layout.meaning(step.before.pc),
            touched: written.or(step.read)?,
            is_store: written.is_some(),
        };

        // Causes come before their effects: a bad pointer explains whatever it leads to.
        self.bad_pointer(operand)
            .or_else(|| word_access_to_port(operand, state))
            .or_else(|| self.null_pointer(operand))
            .or_else(|| self.forbidden_write(operand, state))
            .or_else(|| self.constant_as_address(operand))
            .or_else(|| self.does_not_fit(operand))
            .or_else(|| self.reads_no_value(step))
    }

    /// The cell that modes `n`, `sf` and `sfx` take their address from holds no address.
    fn bad_pointer(&self, operand: OperandUse) -> Option<Mistake> {
        // Then the cell itself is a slip, which `constant_as_address` names.
        if operand.meaning == Meaning::Constant {
            return None;
        }

        let pointer = Extent::new(operand.step.pointer?, 2);
        self.unwritten(pointer, operand.step)
            .or_else(|| self.reads_return_address(pointer, operand.step))
    }

    fn null_pointer(&self, operand: OperandUse) -> Option<Mistake> {
        if operand.meaning == Meaning::Constant {
            return None;
        }

        let cpu = &operand.step.before;
        let target = operand.touched.start;
        let is_null = match operand.step.mode {
            Mode::Indirect | Mode::StackDeferred => target == Address::ZERO,
            Mode::StackDeferredIndexed => target.0 == cpu.x && cpu.x < LARGEST_FIELD_OFFSET,
            // The pointer is in X, and the specifier is a field's offset.
            Mode::Indexed => {
                cpu.x == 0
                    && operand.meaning == Meaning::Other
                    && self.layout.is_code(target)
                    && !self.names_a_label(cpu.pc)
            }
            _ => false,
        };

        let overwrites_code = operand.is_store && self.layout.is_code(target);
        is_null.then_some(Mistake::NullPointer { overwrites_code })
    }

    fn names_a_label(&self, instruction: Address) -> bool {
        let Some(line) = self.image.locate(instruction) else {
            return false;
        };
        let name = line.program.operand_name(line.statement);
        name.is_some_and(|name| line.program.address_of(name).is_some())
    }

    fn forbidden_write(&self, operand: OperandUse, state: &State) -> Option<Mistake> {
        if !operand.is_store {
            return None;
        }

        self.writes_return_address(operand, state)
            .or_else(|| self.heap_overrun(operand))
            .or_else(|| self.writes_code(operand))
            .or_else(|| writes_rom(operand.touched, state))
    }

    fn writes_return_address(&self, store: OperandUse, state: &State) -> Option<Mistake> {
        let hit = self.shadow.return_address_in(store.touched)?;
        if self.moves_its_return_address(store.step) {
            return None;
        }

        let mut innermost_first = state.calls.live().iter().rev();
        let call = innermost_first.find(|call| Extent::new(call.slot, 2).contains(hit));
        Some(Mistake::WritesReturnAddress {
            call: call.map(|call| call.site),
        })
    }

    fn heap_overrun(&self, store: OperandUse) -> Option<Mistake> {
        // A variable that the heap has grown over may still be set by its own name.
        if matches!(store.meaning, Meaning::Global(_)) {
            return None;
        }

        let object = self.allocations.object_at(store.touched.start)?;
        let target = store
            .touched
            .find(|address| self.layout.is_off_limits_to_heap(address))?;
        Some(Mistake::HeapOverrun {
            target,
            made_by: object.site,
        })
    }

    fn writes_code(&self, store: OperandUse) -> Option<Mistake> {
        let target = store.touched.find(|address| self.layout.is_code(address))?;

        // Running off a variable into the code after it is better named for its cause.
        self.misfit(store).or(Some(Mistake::WritesCode { target }))
    }

    fn constant_as_address(&self, operand: OperandUse) -> Option<Mistake> {
        let reads_only_blanks = || {
            let mut addresses = operand.touched.addresses();
            operand.step.read.is_some() && !addresses.any(|it| self.shadow.is_written(it))
        };
        let is_constant = match operand.meaning {
            Meaning::Constant => true,
            Meaning::Doubtful => reads_only_blanks(),
            _ => false,
        };

        let target = operand.touched.start;
        is_constant.then_some(Mistake::ConstantAsAddress { target })
    }

    fn does_not_fit(&self, operand: OperandUse) -> Option<Mistake> {
        if operand.prints_string() {
            self.unterminated(operand.touched)
        } else {
            self.misfit(operand)
        }
    }

    fn reads_no_value(&self, step: &Step) -> Option<Mistake> {
        let read = step.read?;
        // Through a pointer, the offset in the instruction is not what led here.
        let is_by_offset = step.pointer.is_none();

        if is_by_offset && let Some(mistake) = self.reads_return_address(read, step) {
            return Some(mistake);
        }
        self.unwritten(read, step)
    }

    fn reads_return_address(&self, read: Extent, step: &Step) -> Option<Mistake> {
        let call = step.call.filter(|call| !call.is_trap())?;
        let hits_its_own = step.mode.uses_stack() && Extent::new(call.slot, 2).overlaps(read);
        let is_still_there = self.shadow.return_address_in(read).is_some();
        if !hits_its_own || !is_still_there || self.moves_its_return_address(step) {
            return None;
        }

        Some(Mistake::ReadsReturnAddress {
            call: call.site,
            offset: call.slot.above(step.before.sp),
        })
    }

    fn unwritten(&self, read: Extent, step: &Step) -> Option<Mistake> {
        let target = self.shadow.first_unwritten(read)?;

        if let Some(object) = self.allocations.object_at(target) {
            return Some(Mistake::UnsetInHeap {
                offset: target.above(object.extent.start),
                made_by: object.site,
            });
        }
        if target < step.before.sp && self.shadow.is_dead(target) {
            return Some(Mistake::DeadLocal);
        }

        let pushed_by = self.allocations.slot_at(target).map(|slot| slot.site);

        // An array that was passed by its address is another matter: there the index may be wrong.
        let names_its_cell = step.mode == Mode::Stack || step.pointer == Some(read.start);
        if let Some(call) = step
            .call
            .filter(|call| call.slot < target && names_its_cell)
        {
            return Some(Mistake::UnsetByCaller {
                call: call.site,
                pushed_by,
            });
        }

        let is_by_offset = matches!(step.mode, Mode::Stack | Mode::StackIndexed);
        if pushed_by.is_some() || is_by_offset {
            Some(Mistake::UnsetOnStack { pushed_by })
        } else {
            Some(Mistake::UnsetElsewhere { target })
        }
    }
}

fn word_access_to_port(operand: OperandUse, state: &State) -> Option<Mistake> {
    let is_word = operand.touched.len == 2 && !operand.prints_string();
    let is_port = state.memory.map.is_port(operand.touched.start);
    (is_word && is_port).then_some(Mistake::WordAccessToPort)
}

pub(super) fn writes_rom(written: Extent, state: &State) -> Option<Mistake> {
    let target = written.find(|address| state.memory.map.is_rom(address))?;
    Some(Mistake::WritesRom { target })
}
