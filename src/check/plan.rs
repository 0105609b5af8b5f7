//! For each instruction, what it may touch without the full rules being asked.

use std::sync::Arc;

use super::layout::Layout;
use crate::asm::{Shape, Statement, Tags, Type};
use crate::flow::{Cells, Meaning};
use crate::image::{Image, Model};
use crate::isa::{Address, Compute, Extent, Mode, Operation, Register, Trap, Width};

/// Where an access may start: at one of `count` addresses from `low`, at an offset that has no bit of `odd`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Window {
    pub low: Address,
    pub count: u16,
    pub odd: u8,
}

impl Window {
    pub fn over(extent: Extent, width: Width, is_of_words: bool) -> Self {
        let count = extent.len.saturating_sub(width.bytes() - 1);
        Self {
            low: extent.start,
            count,
            odd: u8::from(is_of_words && width == Width::Word),
        }
    }

    #[inline(always)]
    pub fn admits(self, start: Address) -> bool {
        let offset = start.above(self.low);
        offset < self.count && offset as u8 & self.odd == 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The opcode that the rest was worked out for. It is none that exists if the instruction needs the full rules.
    pub opcode: u16,
    /// For mode `sx` this bounds X, not the address.
    pub window: Window,
    /// Outside the window, the variable that the access aims at may be looked up.
    pub may_look_up: bool,
    /// A SUBSP of arguments, which may still be there from the last call.
    pub keeps_arguments: bool,
}

impl Plan {
    pub const CLOSED: Self = Self {
        opcode: u16::MAX,
        window: Window {
            low: Address::ZERO,
            count: 0,
            odd: 0,
        },
        may_look_up: false,
        keeps_arguments: false,
    };
}

/// Whether a word may lie anywhere in a variable that its shape allows.
pub fn is_all_words(tags: &Tags, ty: &Type) -> bool {
    let is_word = |ty: &Type| matches!(ty.shape, Shape::Scalar(cell) | Shape::Array(cell) if cell.width == Width::Word);
    is_word(ty)
        || matches!(&ty.shape, Shape::Struct(fields) if tags.fields(fields).iter().all(|field| is_word(&field.ty)))
}

/// By address.
pub fn make(image: &Image, layout: &Layout, allocator: Option<Address>) -> Arc<[Plan]> {
    let mut plans = vec![Plan::CLOSED; image.bytes.len()];
    if let Some(model @ Model { program, flow }) = image.model() {
        for (index, statement) in program.statements.iter().enumerate() {
            let Some(instruction) = statement.instruction() else {
                continue;
            };
            let plan = &mut plans[statement.address().index()];
            plan.keeps_arguments = flow.frames.call_prepared_by(index).is_some();
            if let Some((window, may_look_up)) = reach(image, model, layout, statement, allocator) {
                *plan = Plan {
                    opcode: instruction.encode(statement.mode).into(),
                    window,
                    may_look_up,
                    ..*plan
                };
            }
        }
    }
    plans.into()
}

fn reach(
    image: &Image,
    model: Model,
    layout: &Layout,
    statement: &Statement,
    allocator: Option<Address>,
) -> Option<(Window, bool)> {
    let (operation, mode, target) = (
        statement.operation()?,
        statement.mode,
        Address(statement.value),
    );
    let (width, map, nothing) = (operation.width(), image.setup.map(), Window::default());
    let needs_full_rules = match operation {
        Operation::Call => mode != Mode::Immediate || Some(target) == allocator,
        Operation::Compute(Compute::MoveFlagsToA, _)
        | Operation::Compute(Compute::RotateLeft, Register::X) => true,
        Operation::Trap(_) => image.setup.mnemonics.is_renamed(statement.instruction()?),
        _ => operation.moves_sp() && mode != Mode::Immediate,
    };
    (!needs_full_rules).then_some(())?;
    let is_byte = width == Width::Byte;
    Some(match (layout.meaning(statement.address()), mode) {
        (_, Mode::Immediate) => (nothing, false),
        (Meaning::Constant, _) => return None,
        (Meaning::Global(index), Mode::Direct | Mode::Indexed) => {
            let object = &layout.objects[usize::from(index)];
            let is_plain = object
                .ty
                .as_ref()
                .is_none_or(|ty| mode == Mode::Direct || is_all_words(&model.program.tags, ty));
            let is_in_heap = allocator.is_some()
                && layout
                    .heap_start
                    .is_some_and(|heap| heap <= object.extent.start);
            let suits =
                is_byte || is_plain && !matches!(object.shape, Cells::OneByte | Cells::Bytes);
            (suits
                && object.extent.start == target
                && object.extent.end() < map.plain_end()
                && !(is_in_heap && mode == Mode::Indexed))
                .then_some(())?;
            let is_string = operation == Operation::Trap(Trap::StringOutput);
            let is_of_words = object.shape == Cells::Words
                || operation.jumps()
                || object
                    .ty
                    .as_ref()
                    .is_some_and(|ty| Cells::of(ty) == Cells::Words);
            (
                Window::over(
                    if is_string {
                        object.text
                    } else {
                        object.extent
                    },
                    width,
                    is_of_words,
                ),
                false,
            )
        }
        _ if operation.jumps() => return None,
        (_, Mode::Direct) if map.is_port(target) => {
            (Window::over(Extent::new(target, 1), width, false), false)
        }
        (
            Meaning::Local {
                shape: Cells::OneByte | Cells::Bytes,
                ..
            },
            _,
        ) if !is_byte => return None,
        (
            Meaning::Local {
                shape: shape @ (Cells::Words | Cells::Bytes),
                len,
            },
            Mode::StackIndexed,
        ) => (
            Window::over(
                Extent::new(Address::ZERO, len),
                width,
                shape == Cells::Words,
            ),
            false,
        ),
        (
            Meaning::Local {
                shape: Cells::Fields,
                len,
            },
            Mode::StackIndexed,
        ) => (
            Window::over(Extent::new(Address::ZERO, len), width, false),
            true,
        ),
        _ => (nothing, true),
    })
}
