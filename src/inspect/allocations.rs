//! Follows SUBSP, ADDSP and `CALL malloc`, to know what lies on the stack and in the heap.

use std::sync::Arc;

use crate::asm::{Field, Type};
use crate::image::Image;
use crate::isa::{Address, Extent, Operation};
use crate::machine::{State, Step};

/// A tagged cell on the stack, or all that an untagged SUBSP reserved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub extent: Extent,
    pub site: Address,
    field: Option<u32>,
}

/// The bytes that the instruction at `site` reserved, on the stack or in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub extent: Extent,
    pub site: Address,
}

#[derive(Clone, Copy)]
struct TracedHeap {
    malloc: Address,
    next_object: Address,
}

impl TracedHeap {
    fn of(image: &Image) -> Option<Self> {
        let model = image.model().filter(|_| image.program.is_some())?;
        let heap = model.flow.data.heap?;
        Some(Self {
            malloc: heap.allocator?,
            next_object: heap.start,
        })
    }
}

#[derive(Clone)]
pub struct Allocations {
    image: Arc<Image>,
    /// Highest address first.
    pushes: Vec<Block>,
    /// Lowest address first.
    objects: Vec<Block>,
    heap: Option<TracedHeap>,
    /// False once `malloc` has returned, in X, some other address than was expected.
    is_heap_as_traced: bool,
}

impl Allocations {
    pub fn new(image: &Arc<Image>) -> Self {
        Self {
            image: image.clone(),
            pushes: Vec::new(),
            objects: Vec::new(),
            heap: TracedHeap::of(image),
            is_heap_as_traced: true,
        }
    }

    pub fn observe(&mut self, step: &Step, state: &State) {
        let (old, new, site) = (step.before.sp, state.cpu.sp, step.before.pc);
        // A trap handler has a stack of its own.
        if old == new
            || state.calls.in_trap_handler()
            || step.operation == Operation::ReturnFromTrap
        {
            return;
        }

        self.release_below(old.max(new));
        if step.operation.moves_sp() && new < old {
            let extent = Extent::new(new, old.above(new));
            self.pushes.push(Block { extent, site });
            return;
        }

        let Some(heap) = &mut self.heap else {
            return;
        };
        match step.operation {
            Operation::Call if state.cpu.pc == heap.malloc => {
                let (start, size) = (heap.next_object, step.before.a);
                let fits_in_memory = start.0.checked_add(size).is_some();
                if size > 0 && fits_in_memory {
                    let extent = Extent::new(start, size);
                    self.objects.push(Block { extent, site });
                    heap.next_object = start + size;
                }
            }
            Operation::Return if step.call.is_some_and(|call| call.routine == heap.malloc) => {
                let newest = self.objects.last();
                self.is_heap_as_traced &= newest.is_none_or(|it| it.extent.start.0 == state.cpu.x);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn release_below(&mut self, sp: Address) {
        while let Some(top) = self.pushes.last_mut().filter(|top| top.extent.start < sp) {
            if top.extent.contains(sp) {
                top.extent = Extent::new(sp, top.extent.end().above(sp));
            } else {
                self.pushes.pop();
            }
        }
    }

    /// Whether anything that was pushed is still noted below `sp`.
    #[inline(always)]
    pub fn reaches_below(&self, sp: Address) -> bool {
        self.pushes.last().is_some_and(|top| top.extent.start < sp)
    }

    /// Notes a SUBSP, unless that would take more than a store.
    #[inline(always)]
    pub fn try_push(&mut self, extent: Extent, site: Address) -> bool {
        let has_room = self.pushes.len() != self.pushes.capacity();
        if !has_room || self.reaches_below(extent.end()) {
            return false;
        }

        self.pushes.push(Block { extent, site });
        true
    }

    /// Notes an ADDSP.
    #[inline(always)]
    pub fn pop(&mut self, extent: Extent) {
        let undoes_last_push = self.pushes.last().is_some_and(|top| top.extent == extent);
        if undoes_last_push {
            self.pushes.pop();
        } else {
            self.release_below(extent.end());
        }
    }

    /// Highest address first. What has been popped of a cell leaves the rest of it without a name.
    fn slots_of(&self, push: &Block) -> impl Iterator<Item = Slot> {
        let Block { extent, site } = *push;
        let tags = self.image.program.as_ref().map(|program| &program.tags);
        let pushed = tags.and_then(|tags| tags.pushes.get(&site));
        let mut fields = pushed.cloned().unwrap_or_default();

        let mut room = extent.len;
        std::iter::from_fn(move || {
            // Unless the next tagged cell fits, all the room that is left is one nameless slot.
            let (mut field, mut len) = (None, room);
            if let (Some(next), Some(tags)) = (fields.next(), tags) {
                let next_len = tags.fields[next as usize].ty.len();
                if next_len <= room {
                    field = Some(next);
                    len = next_len;
                }
            }
            if len == 0 {
                return None;
            }

            room -= len;
            let extent = Extent::new(extent.start + room, len);
            Some(Slot {
                extent,
                site,
                field,
            })
        })
    }

    /// The innermost cell called `name` that is not below `lowest`.
    pub fn slot_named(&self, name: &str, lowest: Address) -> Option<Slot> {
        let has_name = |slot: &Slot| self.field_of(slot).is_some_and(|field| field.name == name);
        let innermost_first = self.pushes.iter().rev();
        let mut slots = innermost_first.flat_map(|push| self.slots_of(push));
        slots.find(|slot| slot.extent.start >= lowest && has_name(slot))
    }

    pub fn slot_at(&self, address: Address) -> Option<Slot> {
        let index = self
            .pushes
            .partition_point(|push| push.extent.start > address);
        let push = self
            .pushes
            .get(index)
            .filter(|push| push.extent.contains(address))?;
        self.slots_of(push)
            .find(|slot| slot.extent.contains(address))
    }

    pub fn field_of(&self, slot: &Slot) -> Option<&Field> {
        let program = self.image.program.as_ref()?;
        program.tags.fields.get(slot.field? as usize)
    }

    pub fn objects(&self) -> &[Block] {
        &self.objects
    }

    /// Gives nothing once the program's `malloc` has turned out to work in some other way.
    pub fn object_at(&self, address: Address) -> Option<&Block> {
        let after = self
            .objects
            .partition_point(|object| object.extent.start <= address);
        self.objects[..after]
            .last()
            .filter(|object| self.is_heap_as_traced && object.extent.contains(address))
    }

    pub fn type_of(&self, object: &Block) -> Option<&Type> {
        let program = self.image.program.as_ref()?;
        program.tags.allocations.get(&object.site)
    }

    /// Where `malloc` is, if the program has a heap that can be followed.
    pub fn allocator(&self) -> Option<Address> {
        self.heap.map(|heap| heap.malloc)
    }
}
