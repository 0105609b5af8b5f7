//! The stack, the globals and the heap as named variables.

use super::{Block, Scope, Variable};
use crate::asm::{CellType, Dot, Format, Shape, Type};
use crate::flow::{MAIN, NamedCell};
use crate::image::Model;
use crate::isa::{Address, Extent, Width};
use crate::machine::{Call, SAVED_REGISTERS};

/// A longer stretch that has no name is one entry, and not a word at a time.
const LONGEST_NAMELESS: u16 = 64;
/// Where a trap saves the program's SP, among the registers on the system stack.
const SAVED_SP: u16 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    ReturnAddress,
    Parameter,
    /// A register that a trap has saved.
    Saved,
    Global,
    Heap,
}

#[derive(Clone, Debug)]
pub struct Named {
    /// Empty if nothing names it.
    pub name: String,
    pub variable: Variable,
    pub storage: Storage,
}

/// A live routine: its locals, its return address and its parameters.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// 0 is the innermost.
    pub index: usize,
    /// The instruction that it has got to.
    pub location: Address,
    /// Absent for the main program.
    pub call: Option<Call>,
    /// Its lowest byte, and where SP was when it was entered.
    pub low: Address,
    pub base: Address,
    pub parameter_bytes: u16,
}

impl<'s> Scope<'s> {
    /// Innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + use<'s> {
        let scope = *self;
        let innermost = scope.frame_at(0, self.state.cpu.sp, self.state.location());
        std::iter::successors(Some(innermost), move |frame| scope.caller_of(frame))
    }

    /// The call that made frame `index`. The main program has none.
    fn call_at(&self, index: usize) -> Option<Call> {
        self.state.calls.live().iter().rev().nth(index).copied()
    }

    fn frame_at(&self, index: usize, low: Address, location: Address) -> Frame {
        let memory = &self.state.memory;
        let call = self.call_at(index);
        let (base, parameter_bytes) = match call {
            None => (memory.user_stack_top(), 0),
            Some(call) if call.is_trap() => (memory.trap_frame(), 0),
            Some(call) => (call.slot, self.parameter_bytes(call, index)),
        };

        Frame {
            index,
            location,
            call,
            low,
            base,
            parameter_bytes,
        }
    }

    /// What the model says that `call` pushes, as far as its caller's frame has room for it.
    fn parameter_bytes(&self, call: Call, index: usize) -> u16 {
        let outer = self.call_at(index + 1).filter(|outer| !outer.is_trap());
        let callers_base = outer.map_or(self.state.memory.user_stack_top(), |outer| outer.slot);
        let room = callers_base.0.saturating_sub((call.slot + 2).0);

        let site = self.image.model_at(call.site);
        let pushed = site.map_or(0, |(model, at)| model.flow.frames.parameter_bytes(at));
        room.min(pushed as u16)
    }

    fn caller_of(&self, frame: &Frame) -> Option<Frame> {
        let call = frame.call?;
        let low = if call.is_trap() {
            Address(self.state.memory.word(frame.base + SAVED_SP))
        } else {
            call.slot + 2 + frame.parameter_bytes
        };
        Some(self.frame_at(frame.index + 1, low, call.site))
    }

    /// The cells that the code of `frame` calls by name, with their addresses.
    pub(super) fn named_cells(
        &self,
        frame: &Frame,
    ) -> impl Iterator<Item = (Address, &'s str, &'s NamedCell)> + use<'s> {
        let base = frame.base;
        let model = match frame.call {
            Some(call) => self
                .image
                .model_at(call.routine)
                .and_then(|(model, at)| Some((model, model.flow.routines.owner(at)?))),
            None => self.image.model().map(|model| (model, MAIN)),
        };
        model
            .into_iter()
            .flat_map(move |(Model { program, flow }, id)| {
                flow.frames
                    .all
                    .get(id)
                    .into_iter()
                    .flat_map(|frame| &frame.names)
                    .map(move |cell| {
                        (
                            base + cell.position as u16,
                            program
                                .label_of(&program.statements[cell.equate])
                                .unwrap_or_default(),
                            cell,
                        )
                    })
            })
    }

    pub(super) fn cell_variable(&self, address: Address, name: &str, cell: &NamedCell) -> Variable {
        match self
            .image
            .programs()
            .find_map(|program| program.tags.types.get(name))
        {
            Some(ty) => Variable::new(address, ty.clone()),
            None => Variable::guessed(address, Type::scalar(cell.width, Format::Decimal)),
        }
    }

    /// Lowest address first.
    pub fn cells(&self, frame: &Frame) -> Vec<Named> {
        let mut cells = self.stack_cells(frame, frame.low, frame.base, Storage::Local);
        let raw = |name: String, offset: u16, len: u16, storage: Storage| Named {
            name,
            variable: Variable::raw(Extent::new(frame.base + offset, len)),
            storage,
        };
        match frame.call {
            Some(call) if call.is_trap() => {
                cells.extend(SAVED_REGISTERS.map(|(name, offset, len)| {
                    raw(format!("({name})"), offset, len, Storage::Saved)
                }))
            }
            Some(_) => {
                cells.push(raw("(return)".into(), 0, 2, Storage::ReturnAddress));
                cells.extend(self.stack_cells(
                    frame,
                    frame.base + 2,
                    frame.base + 2 + frame.parameter_bytes,
                    Storage::Parameter,
                ));
            }
            None => {}
        }
        cells
    }

    /// Trace tags name a cell. Failing those, the routine's own instructions do.
    fn stack_cells(
        &self,
        frame: &Frame,
        mut low: Address,
        high: Address,
        storage: Storage,
    ) -> Vec<Named> {
        let in_code: Vec<_> = self
            .named_cells(frame)
            .filter(|&(address, ..)| (low..high).contains(&address))
            .collect();
        let named = |name: String, variable: Variable| Named {
            name,
            variable,
            storage,
        };

        let mut cells = Vec::new();
        while low < high {
            let slot = self.allocations.slot_at(low);
            let in_slot = slot.map_or(2, |slot| slot.extent.end().above(low));
            let room = in_slot.min(high.above(low));

            if let Some(slot) = slot.filter(|slot| slot.extent.start == low)
                && let Some(field) = self.allocations.field_of(&slot)
            {
                let name = self.shown_name(&slot, frame, &field.name);
                cells.push(named(name, Variable::new(low, field.ty.clone())));
                low = low + room;
                continue;
            }

            let later = &in_code[in_code.partition_point(|&(address, ..)| address <= low)..];
            let next_name = later.first().map_or(high, |&(address, ..)| address);
            let room = room.min(next_name.above(low));
            let Some(&(_, name, cell)) = in_code.iter().find(|&&(address, ..)| address == low)
            else {
                cells.extend(nameless(Extent::new(low, room), storage));
                low = low + room;
                continue;
            };

            let mut variable = self.cell_variable(low, name, cell);
            if cell.is_indexed && variable.ty.len() <= 2 {
                variable = variable.repeated(room);
            }
            low = low + variable.ty.len().clamp(1, high.above(low));
            cells.push(named(name.into(), variable));
        }
        cells
    }

    /// Every labelled variable. A string counts only if it has a tag.
    pub fn globals(&self) -> impl Iterator<Item = Named> + use<'s> {
        self.image.shown().into_iter().flat_map(move |program| {
            program.statements.iter().filter_map(move |statement| {
                let name = program.label_of(statement)?;
                let is_variable = [Dot::Block, Dot::Word, Dot::Byte]
                    .into_iter()
                    .any(|dot| statement.is(dot));
                let is_shown = is_variable && statement.extent.len > 0
                    || program.tags.globals.contains_key(name);
                is_shown.then(|| Named {
                    name: name.into(),
                    variable: Variable::global(program, statement),
                    storage: Storage::Global,
                })
            })
        })
    }

    /// What the tags on its `CALL malloc` describe, then any bytes that are left.
    pub fn heap_cells(&self, object: &Block) -> Vec<Named> {
        let Extent { start, len } = object.extent;
        let ty = self
            .allocations
            .type_of(object)
            .filter(|ty| ty.size <= len.into());
        let typed = ty.map(|ty| Named {
            name: String::new(),
            variable: Variable::new(start, ty.clone()),
            storage: Storage::Heap,
        });
        let used = ty.map_or(0, Type::len);
        typed
            .into_iter()
            .chain(nameless(
                Extent::new(start + used, len - used),
                Storage::Heap,
            ))
            .collect()
    }

    /// Where a word points, if it is not tagged as a mere number and leads to the heap, the stack or a variable.
    pub fn pointee(&self, word: &Variable) -> Option<Address> {
        let Shape::Scalar(CellType {
            width: Width::Word,
            format,
        }) = word.ty.shape
        else {
            return None;
        };
        let target = Address(self.state.memory.word(word.address));
        let is_on_stack = (self.state.cpu.sp..self.state.memory.user_stack_top()).contains(&target);
        let is_allocated = self
            .allocations
            .object_at(target)
            .is_some_and(|object| object.extent.start == target);
        // A small number is easily taken for the address of a global, so that needs a tag.
        let is_global = || {
            word.is_tagged
                && self.image.model().is_some_and(|model| {
                    model
                        .flow
                        .data
                        .object_at(target)
                        .is_some_and(|it| it.extent.start == target)
                })
        };
        let may_point = format == Format::Hex || !word.is_tagged;
        (may_point && (is_on_stack || is_allocated || is_global())).then_some(target)
    }

    /// The heap object, or the tagged array or struct, that starts at `address`.
    pub fn whole_at(&self, address: Address) -> Option<Variable> {
        let in_heap = || {
            self.allocations
                .object_at(address)
                .and_then(|object| Some((object.extent.start, self.allocations.type_of(object)?)))
        };
        let on_stack = || {
            self.allocations
                .slot_at(address)
                .and_then(|slot| Some((slot.extent.start, &self.allocations.field_of(&slot)?.ty)))
        };
        let global = || {
            self.image
                .model()?
                .flow
                .data
                .object_at(address)
                .and_then(|object| Some((object.extent.start, object.ty.as_ref()?)))
        };
        let (start, ty) = in_heap().or_else(on_stack).or_else(global)?;
        (start == address).then(|| Variable::new(start, ty.clone()))
    }
}

fn nameless(extent: Extent, storage: Storage) -> Vec<Named> {
    let named = |variable: Variable| Named {
        name: String::new(),
        variable,
        storage,
    };
    if extent.len > LONGEST_NAMELESS {
        return vec![named(
            Variable::guessed(extent.start, Type::scalar(Width::Byte, Format::Hex))
                .repeated(extent.len),
        )];
    }
    let word = |offset: u16| {
        Variable::raw(Extent::new(
            extent.start + offset,
            (extent.len - offset).min(2),
        ))
    };
    (0..extent.len).step_by(2).map(word).map(named).collect()
}
