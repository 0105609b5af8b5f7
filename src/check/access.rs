//! The rules for one instruction's reads and writes.

use super::{Checker, Mistake};
use crate::asm::{Shape, Type};
use crate::flow::{Cells, Meaning};
use crate::isa::{Address, Extent, Mode, Operation, Trap, Width};
use crate::machine::{State, Step};

/// With a larger X, the address is in X and a pointer of 0 is only a base.
const LARGEST_FIELD_OFFSET: u16 = 64;

impl Checker {
    pub(super) fn access(&self, step: &Step, state: &State) -> Option<Mistake> {
        // CALL's store of its return address is not its operand.
        let written = step.written.filter(|_| step.operation != Operation::Call);
        let touched = written.or(step.read)?;
        let meaning = self.layout.meaning(step.before.pc);
        let is_string = step.operation == Operation::Trap(Trap::StringOutput);
        let pointer = step
            .pointer
            .filter(|_| meaning != Meaning::Constant)
            .map(|pointer| Extent::new(pointer, 2));
        let is_wide_port =
            !is_string && touched.len == 2 && state.memory.map.is_port(touched.start);

        pointer
            .and_then(|pointer| {
                self.unwritten(pointer, step)
                    .or_else(|| self.reads_return_address(pointer, step))
            })
            .or(is_wide_port.then_some(Mistake::WordAccessToByte { is_port: true }))
            .or_else(|| self.null_pointer(meaning, step, touched, written.is_some()))
            .or_else(|| self.forbidden_write(written?, meaning, step, state))
            .or_else(|| self.constant_as_address(meaning, step, touched))
            .or_else(|| {
                if is_string {
                    self.unterminated(touched)
                } else {
                    self.misfit(meaning, step, touched)
                }
            })
            .or_else(|| {
                self.reads_return_address(step.read.filter(|_| step.pointer.is_none())?, step)
            })
            .or_else(|| self.unwritten(step.read?, step))
    }

    fn null_pointer(
        &self,
        meaning: Meaning,
        step: &Step,
        touched: Extent,
        is_store: bool,
    ) -> Option<Mistake> {
        let x = step.before.x;
        let is_null = match step.mode {
            _ if meaning == Meaning::Constant => false,
            Mode::Indirect | Mode::StackDeferred => touched.start == Address::ZERO,
            Mode::StackDeferredIndexed => touched.start.0 == x && x < LARGEST_FIELD_OFFSET,
            // The pointer is in X, and the specifier is a field's offset.
            Mode::Indexed => {
                x == 0
                    && meaning == Meaning::Other
                    && self.layout.is_code(touched.start)
                    && !self.names_a_label(step.before.pc)
            }
            _ => false,
        };
        is_null.then_some(Mistake::NullPointer {
            overwrites_code: is_store && self.layout.is_code(touched.start),
        })
    }

    fn names_a_label(&self, instruction: Address) -> bool {
        let place = self.image.locate(instruction);
        place.is_some_and(|place| {
            place
                .program
                .operand_name(place.statement)
                .is_some_and(|name| place.program.address_of(name).is_some())
        })
    }

    fn reads_return_address(&self, read: Extent, step: &Step) -> Option<Mistake> {
        let call = step.call.filter(|call| {
            step.mode.uses_stack() && !call.is_trap() && Extent::new(call.slot, 2).overlaps(read)
        })?;
        let is_marked = self.shadow.return_address_in(read).is_some();
        (is_marked && !self.moves_its_return_address(step)).then_some(Mistake::ReadsReturnAddress {
            call: call.site,
            offset: call.slot.above(step.before.sp),
        })
    }

    fn forbidden_write(
        &self,
        written: Extent,
        meaning: Meaning,
        step: &Step,
        state: &State,
    ) -> Option<Mistake> {
        if let Some(hit) = self
            .shadow
            .return_address_in(written)
            .filter(|_| !self.moves_its_return_address(step))
        {
            let call = state
                .calls
                .live()
                .iter()
                .rev()
                .find(|call| Extent::new(call.slot, 2).contains(hit));
            return Some(Mistake::ReturnAddress {
                call: call.map(|call| call.site),
            });
        }
        if let Some(object) = self
            .allocations
            .object_at(written.start)
            .filter(|_| !matches!(meaning, Meaning::Global(_)))
            && let Some(target) = written.find(|address| self.is_not_the_heaps(address))
        {
            return Some(Mistake::HeapOverrun {
                target,
                made_by: object.site,
            });
        }
        match written.find(|address| self.layout.is_code(address)) {
            // Running off a variable into the code after it is better named for its cause.
            Some(target) => self
                .misfit(meaning, step, written)
                .or(Some(Mistake::WritesCode { target })),
            None => Self::writes_rom(written, state),
        }
    }

    /// Whether `address` is a byte of the program that lies beyond the block which the heap starts in.
    pub(super) fn is_not_the_heaps(&self, address: Address) -> bool {
        self.layout.is_code(address)
            || self
                .layout
                .object_at(address)
                .is_some_and(|object| Some(object.extent.start) != self.layout.heap_start)
    }

    pub(super) fn writes_rom(written: Extent, state: &State) -> Option<Mistake> {
        written
            .find(|address| state.memory.map.is_rom(address))
            .map(|target| Mistake::WritesRom { target })
    }

    fn constant_as_address(
        &self,
        meaning: Meaning,
        step: &Step,
        touched: Extent,
    ) -> Option<Mistake> {
        let is_constant = match meaning {
            Meaning::Constant => true,
            Meaning::Doubtful => {
                step.read.is_some()
                    && touched
                        .addresses()
                        .all(|address| !self.shadow.is_written(address))
            }
            _ => false,
        };
        is_constant.then_some(Mistake::ConstantAsAddress {
            target: touched.start,
        })
    }

    fn unterminated(&self, read: Extent) -> Option<Mistake> {
        match self
            .layout
            .object_at(read.start)
            .filter(|object| object.reach.is_some())
        {
            Some(object) => (!object.text.covers(read)).then_some(Mistake::Unterminated {
                string: Some(object.extent.start),
            }),
            None => {
                let unwritten = self
                    .shadow
                    .first_unwritten(read)
                    .filter(|&address| address != read.start);
                unwritten
                    .or_else(|| self.shadow.return_address_in(read))
                    .map(|_| Mistake::Unterminated { string: None })
            }
        }
    }

    /// An access that does not fit the variable it is aimed at.
    fn misfit(&self, meaning: Meaning, step: &Step, touched: Extent) -> Option<Mistake> {
        let (mode, x) = (step.mode, step.before.x);
        let base = touched.start - x;
        let outside = |array: Extent, site: Option<Address>| {
            let offset = touched.start.above(array.start) as i16;
            (!array.covers(touched)).then_some(Mistake::OutOfBounds {
                offset,
                len: touched.len,
                size: Some(array.len),
                array: site,
            })
        };
        let (shape, bounds) = match (meaning, mode) {
            (Meaning::Global(index), Mode::Direct | Mode::Indexed) => {
                let object = &self.layout.objects[usize::from(index)];
                let is_indexed = mode == Mode::Indexed;
                let shape = if is_indexed && object.shape == Cells::OneByte {
                    Cells::Unknown
                } else {
                    object.shape
                };
                (
                    shape,
                    object
                        .reach
                        .filter(|_| is_indexed)
                        .and_then(|reach| outside(reach, Some(object.extent.start))),
                )
            }
            (Meaning::Local { shape, len }, Mode::StackIndexed) if shape.are_several() => {
                (shape, outside(Extent::new(base, len), None))
            }
            (Meaning::Local { .. }, Mode::StackIndexed) => {
                (Cells::Unknown, Self::leaves_frame(step, base, touched))
            }
            (Meaning::Local { shape, .. }, _) => (shape, None),
            (_, Mode::StackDeferredIndexed) => {
                // A pointer just past an array also points at the variable after it.
                let array = self
                    .array_at(base)
                    .filter(|(array, _)| array.len > 2 || x as i16 >= 0);
                (
                    Cells::Unknown,
                    array.and_then(|(array, site)| outside(array, Some(site))),
                )
            }
            _ => (Cells::Unknown, None),
        };
        if bounds.is_some() || touched.len == 1 {
            return bounds;
        }
        // Filling bytes two at a time is sound.
        let is_filling =
            matches!(step.operation, Operation::Store(..)) && step.value == step.value.swap_bytes();
        let is_unnamed = !matches!(mode, Mode::Direct | Mode::Stack) && shape != Cells::Words;
        let typed = self
            .variable_at(touched.start)
            .filter(|_| is_unnamed)
            .map(|(start, ty)| (ty, touched.start.above(start)));
        let cell = self
            .image
            .program
            .as_ref()
            .zip(typed)
            .and_then(|(program, (ty, offset))| program.tags.cell_in(ty, offset));
        if shape == Cells::OneByte
            || !is_filling
                && (shape == Cells::Bytes
                    || cell.is_some_and(|(cell, _)| cell.width == Width::Byte))
        {
            return Some(Mistake::WordAccessToByte { is_port: false });
        }
        let is_odd = shape == Cells::Words && x % 2 == 1
            || cell.is_some_and(|(_, inner)| inner == 1)
                && typed.is_some_and(|(ty, _)| matches!(ty.shape, Shape::Array(_)));
        if is_odd && mode.uses_index()
            || step.operation.jumps() && x % 2 == 1 && matches!(meaning, Meaning::Global(_))
        {
            return Some(Mistake::Unscaled {
                x,
                is_jump: step.operation.jumps(),
            });
        }
        let is_half_stored = self.shadow.is_half_stored(touched.start);
        let is_low_only =
            !self.shadow.is_written(touched.start) && self.shadow.is_half_stored(touched.start + 1);
        (step.read.is_some() && (is_half_stored || is_low_only)).then(|| Mistake::ByteInWord {
            store: self
                .shadow
                .byte_store_to(touched.start + u16::from(!is_half_stored)),
            is_high: is_half_stored,
        })
    }

    /// Without tags, a local array is only known to lie between SP and the return address.
    fn leaves_frame(step: &Step, base: Address, touched: Extent) -> Option<Mistake> {
        let sp = step.before.sp;
        let locals = Extent::new(sp, step.call.filter(|call| call.slot > sp)?.slot.above(sp));
        let offset = step.before.x as i16;
        (locals.contains(base) && !locals.covers(touched)).then_some(Mistake::OutOfBounds {
            offset,
            len: touched.len,
            size: None,
            array: None,
        })
    }

    /// The array or struct that a pointer aims at, and the statement that made it.
    fn array_at(&self, pointer: Address) -> Option<(Extent, Address)> {
        if let Some(object) = self.allocations.object_at(pointer) {
            return Some((object.extent, object.site));
        }
        if let Some(object) = self.layout.object_at(pointer) {
            let is_its_base = object.extent.start == pointer
                || object
                    .ty
                    .as_ref()
                    .is_some_and(|ty| Cells::of(ty).are_several());
            return object
                .reach
                .filter(|_| is_its_base)
                .map(|reach| (reach, object.extent.start));
        }
        let slot = self.allocations.slot_at(pointer)?;
        Cells::of(&self.allocations.field_of(&slot)?.ty)
            .are_several()
            .then_some((slot.extent, slot.site))
    }

    /// The tagged variable that holds `address`.
    pub(super) fn variable_at(&self, address: Address) -> Option<(Address, &Type)> {
        if let Some(object) = self.allocations.object_at(address) {
            return Some((object.extent.start, self.allocations.type_of(object)?));
        }
        if let Some(object) = self.layout.object_at(address) {
            return Some((object.extent.start, object.ty.as_ref()?));
        }
        let slot = self.allocations.slot_at(address)?;
        Some((slot.extent.start, &self.allocations.field_of(&slot)?.ty))
    }

    fn unwritten(&self, read: Extent, step: &Step) -> Option<Mistake> {
        let target = self.shadow.first_unwritten(read)?;
        let pushed_by = self.allocations.slot_at(target).map(|slot| slot.site);
        Some(match self.allocations.object_at(target) {
            Some(object) => Mistake::UnsetInHeap {
                offset: target.above(object.extent.start),
                made_by: object.site,
            },
            None if target < step.before.sp && self.shadow.is_dead(target) => Mistake::DeadLocal,
            None => Mistake::Uninitialized {
                target,
                pushed_by,
                on_stack: pushed_by.is_some()
                    || matches!(step.mode, Mode::Stack | Mode::StackIndexed),
            },
        })
    }
}
