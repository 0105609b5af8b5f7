//! The rules for one instruction's reads and writes.

use super::layout::{Cells, Operand, Role};
use super::{Checker, Detail};
use crate::isa::{Address, Extent, Mode, Operation, Trap};
use crate::machine::{State, Step};

impl Checker<'_> {
    #[inline]
    pub(super) fn access(&self, step: &Step, state: &State) -> Option<Detail> {
        // CALL's store of its return address is not its operand.
        let written = step.written.filter(|_| step.operation != Operation::Call);
        let touched = written.or(step.read)?;
        let operand = self.layout.operand(step.before.pc);
        let is_string = step.operation == Operation::Trap(Trap::StringOutput);
        if let Some(pointer) = step.pointer.filter(|_| !matches!(operand, Operand::Constant)) {
            let unwritten = self.unwritten(Extent::new(pointer, 2), step);
            if unwritten.is_some() {
                return unwritten;
            }
        }
        if !is_string && touched.len == 2 && state.memory.map.is_port(touched.start) {
            return Some(Detail::WordAccessToByte { is_port: true });
        }
        written
            .and_then(|written| self.forbidden_write(written, operand, step, state))
            .or_else(|| self.constant_as_address(operand, step, touched))
            .or_else(|| if is_string { self.unterminated(touched) } else { self.misfit(operand, step, touched) })
            .or_else(|| self.unwritten(step.read?, step))
    }

    #[inline]
    fn forbidden_write(&self, written: Extent, operand: Operand, step: &Step, state: &State) -> Option<Detail> {
        if let Some(hit) = self.shadow.return_address_in(written) {
            let call = state.calls.live().iter().rev().find(|call| Extent::new(call.slot, 2).contains(hit));
            return Some(Detail::ReturnAddress { call: call.map(|call| call.site) });
        }
        match written.find(|address| matches!(self.layout.role(address), Role::Opcode | Role::Specifier)) {
            // Running off a variable into the code after it is better named for its cause.
            Some(target) => self.misfit(operand, step, written).or(Some(Detail::WritesCode { target })),
            None => Self::writes_rom(written, state),
        }
    }

    #[inline]
    pub(super) fn writes_rom(written: Extent, state: &State) -> Option<Detail> {
        written.find(|address| state.memory.map.is_rom(address)).map(|target| Detail::WritesRom { target })
    }

    #[inline]
    fn constant_as_address(&self, operand: Operand, step: &Step, touched: Extent) -> Option<Detail> {
        let is_constant = match operand {
            Operand::Constant => true,
            Operand::Doubtful => step.read.is_some() && self.shadow.first_unwritten(touched).is_some(),
            _ => false,
        };
        is_constant.then_some(Detail::ConstantAsAddress { target: touched.start })
    }

    fn unterminated(&self, read: Extent) -> Option<Detail> {
        match self.layout.object_at(read.start).filter(|object| object.reach.is_some()) {
            Some(object) => {
                (!object.text.covers(read)).then_some(Detail::Unterminated { string: Some(object.extent.start) })
            }
            None => {
                let unwritten = self.shadow.first_unwritten(read).filter(|&address| address != read.start);
                unwritten.or_else(|| self.shadow.return_address_in(read)).map(|_| Detail::Unterminated { string: None })
            }
        }
    }

    /// An access that does not fit the variable it is aimed at.
    #[inline]
    fn misfit(&self, operand: Operand, step: &Step, touched: Extent) -> Option<Detail> {
        let (mode, x) = (step.mode, step.before.x);
        let base = touched.start - x;
        let outside = |array: Extent, site: Option<Address>| {
            let offset = touched.start.above(array.start) as i16;
            (!array.covers(touched)).then_some(Detail::OutOfBounds { offset, size: Some(array.len), array: site })
        };
        let (shape, bounds) = match (operand, mode) {
            (Operand::Global(index), Mode::Direct | Mode::Indexed) => {
                let object = &self.layout.objects[usize::from(index)];
                let is_indexed = mode == Mode::Indexed;
                let shape = if is_indexed && object.shape == Cells::OneByte { Cells::Unknown } else { object.shape };
                (shape, object.reach.filter(|_| is_indexed).and_then(|reach| outside(reach, Some(object.extent.start))))
            }
            (Operand::Local { shape, len }, Mode::StackIndexed) if shape.are_several() => {
                (shape, outside(Extent::new(base, len), None))
            }
            (Operand::Local { .. }, Mode::StackIndexed) => (Cells::Unknown, Self::leaves_frame(step, base, touched)),
            (Operand::Local { shape, .. }, _) => (shape, None),
            (_, Mode::StackDeferredIndexed) => {
                // A pointer just past an array also points at the variable after it.
                let array = self.array_at(base).filter(|(array, _)| array.len > 2 || x as i16 >= 0);
                (Cells::Unknown, array.and_then(|(array, site)| outside(array, Some(site))))
            }
            _ => (Cells::Unknown, None),
        };
        if bounds.is_some() || touched.len == 1 {
            return bounds;
        }
        let is_read = step.read.is_some();
        // Filling bytes two at a time is sound.
        let is_filling = matches!(step.operation, Operation::Store(..)) && step.value == step.value.swap_bytes();
        let is_unnamed = !matches!(mode, Mode::Direct | Mode::Stack);
        if shape == Cells::OneByte
            || !is_filling && (shape == Cells::Bytes || is_unnamed && self.is_tagged_byte(touched.start))
        {
            return Some(Detail::WordAccessToByte { is_port: false });
        }
        (is_read && self.shadow.is_half_stored(touched.start))
            .then(|| Detail::ByteInWord { store: self.shadow.byte_store_to(touched.start) })
    }

    /// Without tags, a local array is only known to lie between SP and the return address.
    fn leaves_frame(step: &Step, base: Address, touched: Extent) -> Option<Detail> {
        let sp = step.before.sp;
        let locals = Extent::new(sp, step.call.filter(|call| call.slot > sp)?.slot.above(sp));
        let offset = step.before.x as i16;
        (locals.contains(base) && !locals.covers(touched)).then_some(Detail::OutOfBounds {
            offset,
            size: None,
            array: None,
        })
    }

    /// The array or struct that a pointer aims at, and the statement that made it.
    #[inline]
    fn array_at(&self, pointer: Address) -> Option<(Extent, Address)> {
        if let Some(object) = self.allocations.object_at(pointer).filter(|_| self.allocations.is_heap_as_traced()) {
            return Some((object.extent, object.site));
        }
        if let Some(object) = self.layout.object_at(pointer) {
            let is_its_base = object.extent.start == pointer || object.shape.are_several();
            return object.reach.filter(|_| is_its_base).map(|reach| (reach, object.extent.start));
        }
        let slot = self.allocations.slot_at(pointer)?;
        Cells::of(&self.allocations.field_of(slot)?.ty).are_several().then_some((slot.extent, slot.site))
    }

    #[inline]
    fn unwritten(&self, read: Extent, step: &Step) -> Option<Detail> {
        let target = self.shadow.first_unwritten(read)?;
        let pushed_by = self.allocations.slot_at(target).map(|slot| slot.site);
        let on_stack = pushed_by.is_some() || matches!(step.mode, Mode::Stack | Mode::StackIndexed);
        Some(Detail::Uninitialized { target, pushed_by, on_stack })
    }
}
