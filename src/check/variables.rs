//! Finds the variable at an address: in the heap, among the globals, or on the stack.

use super::Checker;
use crate::asm::Type;
use crate::flow::Cells;
use crate::inspect::Block;
use crate::isa::Address;

impl Checker {
    /// The array or struct that a pointer aims at, with the statement that made it.
    pub(super) fn array_at(&self, pointer: Address) -> Option<Block> {
        if let Some(&object) = self.allocations.object_at(pointer) {
            return Some(object);
        }

        if let Some(global) = self.layout.object_at(pointer) {
            // Untagged data may be several arrays under one label.
            let is_one_array = global.ty.as_ref().is_some_and(has_several_cells);
            if global.extent.start != pointer && !is_one_array {
                return None;
            }
            return Some(Block {
                extent: global.reach?,
                site: global.extent.start,
            });
        }

        let slot = self.allocations.slot_at(pointer)?;
        let local = self.allocations.field_of(&slot)?;
        has_several_cells(&local.ty).then_some(Block {
            extent: slot.extent,
            site: slot.site,
        })
    }

    /// The start and the type of the tagged variable that holds `address`.
    pub(super) fn variable_at(&self, address: Address) -> Option<(Address, &Type)> {
        if let Some(object) = self.allocations.object_at(address) {
            return Some((object.extent.start, self.allocations.type_of(object)?));
        }

        if let Some(global) = self.layout.object_at(address) {
            return Some((global.extent.start, global.ty.as_ref()?));
        }

        let slot = self.allocations.slot_at(address)?;
        let local = self.allocations.field_of(&slot)?;
        Some((slot.extent.start, &local.ty))
    }
}

fn has_several_cells(variable: &Type) -> bool {
    Cells::of(variable).are_several()
}
