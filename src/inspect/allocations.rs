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

#[derive(Clone)]
pub struct Allocations {
    image: Arc<Image>,
    /// Highest address first.
    pushes: Vec<Block>,
    /// Lowest address first.
    objects: Vec<Block>,
    /// Where `malloc` is, and where its next object will be.
    heap: Option<(Address, Address)>,
    /// False once `malloc` has returned, in X, some other address than was expected.
    is_heap_as_traced: bool,
}

impl Allocations {
    pub fn new(image: &Arc<Image>) -> Self {
        let heap = image
            .program
            .as_ref()
            .and(image.model())
            .and_then(|model| model.flow.data.heap);
        let heap = heap.and_then(|heap| heap.allocator.zip(Some(heap.start)));
        Self {
            image: image.clone(),
            pushes: Vec::new(),
            objects: Vec::new(),
            heap,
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
        match (step.operation, self.heap) {
            (operation, _) if operation.moves_sp() && new < old => {
                self.push(Extent::new(new, old.above(new)), site)
            }
            (Operation::Call, Some((malloc, next))) if state.cpu.pc == malloc => {
                let size = step.before.a;
                if size > 0 && next.0.checked_add(size).is_some() {
                    self.objects.push(Block {
                        extent: Extent::new(next, size),
                        site,
                    });
                    self.heap = Some((malloc, next + size));
                }
            }
            (Operation::Return, Some((malloc, _)))
                if step.call.is_some_and(|call| call.routine == malloc) =>
            {
                self.is_heap_as_traced &= self
                    .objects
                    .last()
                    .is_none_or(|last| last.extent.start.0 == state.cpu.x);
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn release_below(&mut self, sp: Address) {
        while let Some(top) = self.pushes.last_mut().filter(|top| top.extent.start < sp) {
            if top.extent.contains(sp) {
                top.extent = Extent::new(sp, top.extent.end().above(sp));
            } else {
                self.pushes.pop();
            }
        }
    }

    #[inline(always)]
    pub fn push(&mut self, extent: Extent, site: Address) {
        self.pushes.push(Block { extent, site });
    }

    /// Whether [`Self::push`] would take no more than a store.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.pushes.len() < self.pushes.capacity()
    }

    /// Highest address first. What has been popped of a cell leaves the rest of it without a name.
    fn slots_of(&self, push: &Block) -> impl Iterator<Item = Slot> {
        let Block { extent, site } = *push;
        let tags = self.image.program.as_ref().map(|program| &program.tags);
        let mut cells = tags
            .and_then(|tags| tags.pushes.get(&site))
            .cloned()
            .unwrap_or_default();
        let mut room = extent.len;
        std::iter::from_fn(move || {
            let cell = cells
                .next()
                .zip(tags)
                .map(|(field, tags)| (field, tags.fields[field as usize].ty.len()));
            let (field, len) = cell
                .filter(|&(_, len)| len <= room)
                .map_or((None, room), |(field, len)| (Some(field), len));
            room -= len;
            (len > 0).then(|| Slot {
                extent: Extent::new(extent.start + room, len),
                site,
                field,
            })
        })
    }

    /// The innermost cell called `name` that is not below `lowest`.
    pub fn slot_named(&self, name: &str, lowest: Address) -> Option<Slot> {
        let slots = self
            .pushes
            .iter()
            .rev()
            .flat_map(|push| self.slots_of(push));
        slots.into_iter().find(|slot| {
            slot.extent.start >= lowest
                && self.field_of(slot).is_some_and(|field| field.name == name)
        })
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
        self.image
            .program
            .as_ref()?
            .tags
            .fields
            .get(slot.field? as usize)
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
        self.image
            .program
            .as_ref()?
            .tags
            .allocations
            .get(&object.site)
    }

    /// Where `malloc` is, if the program has a heap that can be followed.
    pub fn allocator(&self) -> Option<Address> {
        self.heap.map(|(malloc, _)| malloc)
    }
}
