//! Follows SUBSP, ADDSP and `CALL malloc`, to know what lies on the stack and in the heap.

use crate::asm::{Field, Tags, Type};
use crate::image::Image;
use crate::isa::{Address, Extent, Operation};
use crate::machine::{State, Step};

/// Bytes that one instruction pushed: a tagged cell, or all that an untagged SUBSP reserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub extent: Extent,
    pub site: Address,
    field: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct HeapObject {
    pub extent: Extent,
    pub site: Address,
}

#[derive(Clone)]
pub struct Allocations<'i> {
    tags: Option<&'i Tags>,
    /// Highest address first.
    slots: Vec<Slot>,
    /// Lowest address first.
    objects: Vec<HeapObject>,
    /// Where `malloc` is, and where its next object will be.
    heap: Option<(Address, Address)>,
    /// False once `malloc` has returned, in X, some other address than was expected.
    is_heap_as_traced: bool,
}

impl<'i> Allocations<'i> {
    pub fn new(image: &'i Image) -> Self {
        let program = image.program.as_ref();
        let heap = program.and_then(|program| program.address_of("malloc").zip(program.address_of("heap")));
        Self {
            tags: program.map(|program| &program.tags),
            slots: Vec::new(),
            objects: Vec::new(),
            heap,
            is_heap_as_traced: true,
        }
    }

    #[inline]
    pub fn observe(&mut self, step: &Step, state: &State) {
        // A trap handler has a stack of its own.
        if step.before.sp != state.cpu.sp
            && !state.calls.in_trap_handler()
            && step.operation != Operation::ReturnFromTrap
        {
            self.follow_sp(step, state);
        }
    }

    #[inline(always)]
    fn follow_sp(&mut self, step: &Step, state: &State) {
        let (old, new, site) = (step.before.sp, state.cpu.sp, step.before.pc);
        if self.slots.last().is_some_and(|top| top.extent.start < old.max(new)) {
            self.release_below(old.max(new));
        }
        match (step.operation, self.heap) {
            (operation, _) if operation.moves_sp() && new < old => self.push(Extent::new(new, old.above(new)), site),
            (Operation::Call, Some((malloc, next))) if state.cpu.pc == malloc => {
                let size = step.before.a;
                if size > 0 && next.0.checked_add(size).is_some() {
                    self.objects.push(HeapObject { extent: Extent::new(next, size), site });
                    self.heap = Some((malloc, next + size));
                }
            }
            (Operation::Return, Some((malloc, _))) if step.call.is_some_and(|call| call.routine == malloc) => {
                self.is_heap_as_traced &= self.objects.last().is_none_or(|last| last.extent.start.0 == state.cpu.x);
            }
            _ => {}
        }
    }

    #[inline(never)]
    fn release_below(&mut self, sp: Address) {
        while let Some(slot) = self.slots.pop_if(|slot| slot.extent.start < sp) {
            if slot.extent.contains(sp) {
                let extent = Extent::new(sp, slot.extent.end().above(sp));
                self.slots.push(Slot { extent, site: slot.site, field: None });
            }
        }
    }

    #[inline(never)]
    fn push(&mut self, extent: Extent, site: Address) {
        let Some((tags, cells)) = self.tags.and_then(|tags| Some((tags, tags.pushes.get(&site)?))) else {
            return self.slots.push(Slot { extent, site, field: None });
        };
        let mut room = extent.len;
        for (field, cell) in cells.clone().zip(tags.fields(cells)) {
            // The instruction may have been overwritten since it was tagged.
            let Some(left) = room.checked_sub(cell.ty.len()) else { return };
            room = left;
            self.slots.push(Slot { extent: Extent::new(extent.start + room, cell.ty.len()), site, field: Some(field) });
        }
    }

    /// Innermost first.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().rev()
    }

    pub fn slot_at(&self, address: Address) -> Option<&Slot> {
        let index = self.slots.partition_point(|slot| slot.extent.start > address);
        self.slots.get(index).filter(|slot| slot.extent.contains(address))
    }

    pub fn field_of(&self, slot: &Slot) -> Option<&'i Field> {
        self.tags?.fields.get(slot.field? as usize)
    }

    pub fn objects(&self) -> &[HeapObject] {
        &self.objects
    }

    pub fn object_at(&self, address: Address) -> Option<&HeapObject> {
        let after = self.objects.partition_point(|object| object.extent.start <= address);
        self.objects[..after].last().filter(|object| object.extent.contains(address))
    }

    pub fn type_of(&self, object: &HeapObject) -> Option<&'i Type> {
        self.tags?.allocations.get(&object.site)
    }

    /// Whether the program has both `malloc` and `heap`.
    pub fn traces_heap(&self) -> bool {
        self.heap.is_some()
    }

    pub fn is_heap_as_traced(&self) -> bool {
        self.is_heap_as_traced
    }
}
