//! For each instruction, what it may touch without the full rules being asked.

use std::sync::Arc;

use super::layout::Layout;
use crate::asm::{Shape, Statement, Tags, Type};
use crate::flow::{Cells, Meaning, Object};
use crate::image::{Image, Model};
use crate::isa::{Address, Compute, Extent, Mode, Operation, Register, Trap, Width};

/// Where an access may start: at one of `count` addresses from `low`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub low: Address,
    pub count: u16,
    /// 1 if the distance from `low` must be even, and 0 if it may be any.
    forbidden_bits: u8,
}

impl Window {
    const EMPTY: Self = Self {
        low: Address::ZERO,
        count: 0,
        forbidden_bits: 0,
    };

    /// The accesses of one width that lie wholly in `variable`.
    pub fn over(variable: Extent, width: Width, is_of_words: bool) -> Self {
        Self {
            low: variable.start,
            count: variable.len.saturating_sub(width.bytes() - 1),
            forbidden_bits: u8::from(is_of_words && width == Width::Word),
        }
    }

    #[inline(always)]
    pub fn admits(self, start: Address) -> bool {
        let offset = start.above(self.low);
        offset < self.count && offset as u8 & self.forbidden_bits == 0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Plan {
    /// For mode `sx` this bounds X, not the address.
    pub window: Window,
    /// Outside the window, the variable that the access aims at may be looked up.
    pub may_look_up: bool,
    /// A SUBSP of arguments, which may still be there from the last call.
    pub keeps_arguments: bool,
}

/// What is planned for one address.
#[derive(Clone, Copy, Debug, Default)]
pub struct Planned {
    /// The opcode that the plan was worked out for, since a program may overwrite it. Without one,
    /// the instruction always gets the full rules.
    pub opcode: Option<u8>,
    pub plan: Plan,
}

/// What the shortcut may let one instruction touch.
#[derive(Clone, Copy)]
struct Reach {
    window: Window,
    may_look_up: bool,
}

impl Reach {
    /// Only the run can tell which variable is meant.
    const BY_LOOKING_UP: Self = Self {
        window: Window::EMPTY,
        may_look_up: true,
    };

    fn only(window: Window) -> Self {
        Self {
            window,
            may_look_up: false,
        }
    }
}

/// The plans, by address.
pub fn make(image: &Image, layout: &Layout, allocator: Option<Address>) -> Arc<[Planned]> {
    let mut plans = vec![Planned::default(); image.bytes.len()];
    let Some(model) = image.model() else {
        return plans.into();
    };
    let planner = Planner {
        image,
        model,
        layout,
        allocator,
    };

    for (index, statement) in model.program.statements.iter().enumerate() {
        let Some(instruction) = statement.instruction() else {
            continue;
        };

        let Planned { opcode, plan } = &mut plans[statement.address().index()];
        plan.keeps_arguments = model.flow.frames.call_prepared_by(index).is_some();
        if let Some(reach) = planner.reach(statement, instruction.operation) {
            *opcode = Some(instruction.encode(statement.mode));
            plan.window = reach.window;
            plan.may_look_up = reach.may_look_up;
        }
    }
    plans.into()
}

/// The same plans, except that these instructions always get the full rules.
pub fn closed_at(plans: &Arc<[Planned]>, instructions: &[Address]) -> Arc<[Planned]> {
    let mut plans = plans.clone();
    for instruction in instructions {
        if instruction.index() < plans.len() {
            Arc::make_mut(&mut plans)[instruction.index()].opcode = None;
        }
    }
    plans
}

struct Planner<'p> {
    image: &'p Image,
    model: Model<'p>,
    layout: &'p Layout,
    allocator: Option<Address>,
}

impl Planner<'_> {
    /// Gives nothing for an instruction that must always get the full rules.
    fn reach(&self, statement: &Statement, operation: Operation) -> Option<Reach> {
        if self.needs_full_rules(statement, operation) {
            return None;
        }

        let target = Address(statement.value);
        match (self.layout.meaning(statement.address()), statement.mode) {
            (_, Mode::Immediate) => Some(Reach::only(Window::EMPTY)),
            (Meaning::Constant, _) => None,
            (Meaning::Global(index), Mode::Direct | Mode::Indexed) => {
                let global = &self.layout.objects[usize::from(index)];
                self.reach_in_global(statement, operation, global)
            }
            _ if operation.jumps() => None,
            (_, Mode::Direct) if self.image.setup.map().is_port(target) => {
                let port = Extent::new(target, 1);
                Some(Reach::only(Window::over(port, operation.width(), false)))
            }
            (Meaning::Local { shape, len }, mode) => {
                reach_in_local(shape, len, mode, operation.width())
            }
            _ => Some(Reach::BY_LOOKING_UP),
        }
    }

    fn needs_full_rules(&self, statement: &Statement, operation: Operation) -> bool {
        let is_computed = statement.mode != Mode::Immediate;
        match operation {
            Operation::Call => is_computed || Some(Address(statement.value)) == self.allocator,
            // The official tools give these another result.
            Operation::Compute(Compute::MoveFlagsToA, _)
            | Operation::Compute(Compute::RotateLeft, Register::X) => true,
            Operation::Trap(_) => {
                let mnemonics = &self.image.setup.mnemonics;
                let trap = statement.instruction();
                trap.is_some_and(|trap| mnemonics.is_renamed(trap))
            }
            _ => operation.moves_sp() && is_computed,
        }
    }

    fn reach_in_global(
        &self,
        statement: &Statement,
        operation: Operation,
        global: &Object,
    ) -> Option<Reach> {
        let is_indexed = statement.mode == Mode::Indexed;
        let width = operation.width();

        // An index may land on any cell, so all of them must be words.
        let tags = &self.model.program.tags;
        let has_byte_fields = global.ty.as_ref().is_some_and(|ty| !is_all_words(tags, ty));
        let may_hit_a_byte =
            matches!(global.shape, Cells::OneByte | Cells::Bytes) || is_indexed && has_byte_fields;
        if width == Width::Word && may_hit_a_byte {
            return None;
        }

        let names_its_start = global.extent.start == Address(statement.value);
        let is_in_plain_memory = global.extent.end() < self.image.setup.map().plain_end();
        let may_become_heap = self.allocator.is_some() && self.layout.is_in_way_of_heap(global);
        if !names_its_start || !is_in_plain_memory || is_indexed && may_become_heap {
            return None;
        }

        let extent = match operation {
            Operation::Trap(Trap::StringOutput) => global.text,
            _ => global.extent,
        };
        let is_tagged_as_words = global.ty.as_ref().map(Cells::of) == Some(Cells::Words);
        let is_of_words = global.shape == Cells::Words || is_tagged_as_words || operation.jumps();
        Some(Reach::only(Window::over(extent, width, is_of_words)))
    }
}

fn reach_in_local(cells: Cells, len: u16, mode: Mode, width: Width) -> Option<Reach> {
    if width == Width::Word && matches!(cells, Cells::OneByte | Cells::Bytes) {
        return None;
    }
    if mode != Mode::StackIndexed || !cells.are_several() {
        return Some(Reach::BY_LOOKING_UP);
    }

    let indexes = Extent::new(Address::ZERO, len);
    Some(Reach {
        window: Window::over(indexes, width, cells == Cells::Words),
        // The fields of a struct have widths of their own.
        may_look_up: cells == Cells::Fields,
    })
}

/// Whether a variable has no cell of one byte.
pub fn is_all_words(tags: &Tags, variable: &Type) -> bool {
    let is_of_words = |ty: &Type| match ty.shape {
        Shape::Scalar(cell) | Shape::Array(cell) => cell.width == Width::Word,
        Shape::Struct(_) => false,
    };

    match &variable.shape {
        Shape::Struct(fields) => tags.fields(fields).iter().all(|it| is_of_words(&it.ty)),
        _ => is_of_words(variable),
    }
}
