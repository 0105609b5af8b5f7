//! What differs between two moments of a run, by name.

use std::collections::HashSet;

use super::{CpuPart, Scope, Variable};
use crate::asm::Shape;
use crate::image::SourceLine;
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

    /// The instruction that memory holds in the place of the one on this line, if that was overwritten.
    pub fn rewritten(&self, SourceLine { program, statement }: SourceLine) -> Option<String> {
        let memory = &self.state.memory;
        if !statement.is_instruction() {
            return None;
        }

        let held = statement.extent.addresses().map(|at| memory.byte(at));
        if held.eq(program.bytes_of(statement).iter().copied()) {
            return None;
        }
        Some(self.image.instruction_at(memory, statement.address()))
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
        let return_address = || {
            let call = self.state.calls.live().last().filter(|_| or_nameless)?;
            let variable = Variable::raw(Extent::new(call.slot, 2));
            Some(("(return)".to_owned(), variable))
        };
        let whole = self
            .local_at(address)
            .or_else(|| self.global_at(address))
            .or_else(return_address)
            .filter(|(_, variable)| variable.extent().contains(address));

        let Some((mut name, mut variable)) = whole else {
            let is_shown = or_nameless || self.image.locate(address).is_some();
            let byte = Variable::raw(Extent::new(address, 1));
            return is_shown.then(|| (format!("[{address}]"), byte));
        };

        while !matches!(variable.ty.shape, Shape::Scalar(_)) {
            let (suffix, part) = self
                .parts(&variable)
                .find(|(_, part)| part.extent().contains(address))?;
            name += &suffix;
            variable = part;
        }
        Some((name, variable))
    }

    fn local_at(&self, address: Address) -> Option<(String, Variable)> {
        let slot = self.allocations.slot_at(address)?;
        let running = self.frames().next()?;
        if let Some(field) = self.allocations.field_of(&slot) {
            let name = self.shown_name(&slot, &running, &field.name);
            return Some((name, Variable::new(slot.extent.start, field.ty.clone())));
        }

        self.named_cells(&running)
            .map(|(start, name, cell)| (name.to_owned(), self.cell_variable(start, name, cell)))
            .find(|(_, variable)| variable.extent().contains(address))
    }

    fn global_at(&self, address: Address) -> Option<(String, Variable)> {
        let SourceLine { program, statement } = self.image.locate(address)?;
        if statement.is_instruction() {
            return None;
        }

        let name = program.label_of(statement)?;
        Some((name.to_owned(), Variable::global(program, statement)))
    }
}
