//! What differs between two moments of a run, by name.

use std::collections::HashSet;

use super::{CpuPart, Scope, Variable};
use crate::asm::Shape;
use crate::isa::{Address, Extent};
use crate::machine::State;

impl Scope<'_> {
    pub fn has_changed(&self, earlier: &State, extent: Extent) -> bool {
        extent
            .addresses()
            .any(|address| self.state.memory.byte(address) != earlier.memory.byte(address))
    }

    pub fn has_part_changed(&self, earlier: &State, part: CpuPart) -> bool {
        part.read(&self.state.cpu) != part.read(&earlier.cpu)
    }

    /// The first `most` cells that hold something else than in `earlier`, lowest address first.
    pub fn changed_cells(&self, earlier: &State, most: usize) -> Vec<(String, Variable)> {
        let (mut changes, mut named) = (Vec::new(), HashSet::new());
        let mut unseen = (0..self.state.memory.map.ram_end().0).map(Address);
        let is_single_step = self.state.steps.abs_diff(earlier.steps) == 1;
        while let Some(address) =
            unseen.find(|&at| self.state.memory.byte(at) != earlier.memory.byte(at))
        {
            // After a long run, dead frames are only noise.
            let Some((name, cell)) = self.cell_at(address, is_single_step) else {
                continue;
            };
            (1..cell.extent().end().above(address)).for_each(|_| _ = unseen.next());
            // Of a recursive routine's variables, only the innermost goes by its name.
            if named.insert(name.clone()) {
                changes.push((name, cell));
            }
            if changes.len() == most {
                break;
            }
        }
        changes
    }

    /// The smallest named cell that holds `address`.
    fn cell_at(&self, address: Address, or_nameless: bool) -> Option<(String, Variable)> {
        let local = || {
            let slot = self.allocations.slot_at(address)?;
            let tagged = self.allocations.field_of(&slot).map(|field| {
                (
                    field.name.clone(),
                    Variable::new(slot.extent.start, field.ty.clone()),
                )
            });
            tagged.or_else(|| {
                let cells = self
                    .named_cells(&self.frames().next()?)
                    .map(|(start, name, cell)| {
                        (name.to_owned(), self.cell_variable(start, name, cell))
                    });
                cells
                    .into_iter()
                    .find(|(_, variable)| variable.extent().contains(address))
            })
        };
        let return_address = || {
            let call = self.state.calls.live().last().filter(|_| or_nameless)?;
            Some((
                "(return)".to_owned(),
                Variable::raw(Extent::new(call.slot, 2)),
            ))
        };
        let global = || {
            let place = self
                .image
                .locate(address)
                .filter(|place| !place.statement.is_instruction())?;
            Some((
                place.program.label_of(place.statement)?.to_owned(),
                Variable::global(place.program, place.statement),
            ))
        };
        let Some((mut name, mut variable)) = local()
            .or_else(global)
            .or_else(return_address)
            .filter(|(_, it)| it.extent().contains(address))
        else {
            let is_shown = or_nameless || self.image.locate(address).is_some();
            return is_shown.then(|| {
                (
                    format!("[{address}]"),
                    Variable::raw(Extent::new(address, 1)),
                )
            });
        };
        while !matches!(variable.ty.shape, Shape::Scalar(_)) {
            let (suffix, part) = self
                .parts(&variable)
                .find(|(_, part)| part.extent().contains(address))?;
            (name, variable) = (name + &suffix, part);
        }
        Some((name, variable))
    }
}
