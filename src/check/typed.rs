//! What the trace tags say lies at an address, for accesses that do not name their variable.

use super::Checker;
use crate::asm::{Program, Shape, Type};
use crate::isa::{Address, Width};

impl<'i> Checker<'i> {
    /// Whether the byte at `address` is a variable, an element or a field on its own.
    pub(super) fn is_tagged_byte(&self, address: Address) -> bool {
        let typed = self.image.program.as_ref().zip(self.variable_at(address));
        typed.is_some_and(|(program, (start, ty))| is_byte_in(program, ty, address.above(start)))
    }

    fn variable_at(&self, address: Address) -> Option<(Address, &Type)> {
        let allocations = &self.allocations;
        if let Some(object) = allocations.object_at(address).filter(|_| allocations.is_heap_as_traced()) {
            return Some((object.extent.start, allocations.type_of(object)?));
        }
        if let Some(object) = self.layout.object_at(address) {
            return Some((object.extent.start, object.ty.as_ref()?));
        }
        let slot = allocations.slot_at(address)?;
        Some((slot.extent.start, &allocations.field_of(slot)?.ty))
    }
}

fn is_byte_in<'p>(program: &'p Program, mut ty: &'p Type, mut offset: u16) -> bool {
    loop {
        let fields = match &ty.shape {
            Shape::Scalar(cell) | Shape::Array(cell) => return cell.width == Width::Byte && offset < ty.len(),
            Shape::Struct(fields) => program.tags.fields(fields),
        };
        // A field's own `.EQUATE` is what the program goes by, even if the tags list it out of order.
        let inside = fields.iter().find_map(|field| {
            let inner = offset.checked_sub(program.symbol(&field.name)?.value)?;
            (inner < field.ty.len()).then_some((&field.ty, inner))
        });
        let Some(inside) = inside else { return false };
        (ty, offset) = inside;
    }
}
