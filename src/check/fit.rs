//! The rules for whether an access fits the variable that it is aimed at.

use super::access::OperandUse;
use super::finding::{Half, Overreach};
use super::layout::Content;
use super::{Checker, Mistake};
use crate::asm::Shape;
use crate::flow::{Cells, Meaning};
use crate::isa::{Address, Extent, Mode, Operation, Width};
use crate::machine::Step;

/// What the trace tags say lies at the start of an access.
struct TaggedCell {
    width: Width,
    /// The access starts at the low byte of a word of an array.
    is_between_elements: bool,
}

impl Checker {
    pub(super) fn misfit(&self, operand: OperandUse) -> Option<Mistake> {
        if let Some(mistake) = self.out_of_bounds(operand) {
            return Some(mistake);
        }
        // A byte fits anywhere in a variable.
        if operand.touched.len == 1 {
            return None;
        }

        let cells = self.cells_named_by(operand);
        let tagged = self.tagged_cell(operand, cells);
        word_access_to_byte(operand.step, cells, tagged.as_ref())
            .or_else(|| odd_index(operand, cells, tagged.as_ref()))
            .or_else(|| self.byte_in_word(operand))
    }

    fn out_of_bounds(&self, operand: OperandUse) -> Option<Mistake> {
        let OperandUse { step, touched, .. } = operand;
        let x = step.before.x;
        let base = touched.start - x;

        match (operand.meaning, step.mode) {
            (Meaning::Global(index), Mode::Indexed) => {
                let object = &self.layout.objects[usize::from(index)];
                overreach(touched, object.reach?, Some(object.extent.start))
            }
            (Meaning::Local { shape, len }, Mode::StackIndexed) if shape.are_several() => {
                overreach(touched, Extent::new(base, len), None)
            }
            (Meaning::Local { .. }, Mode::StackIndexed) => outside_locals(step, base, touched),
            (Meaning::Local { .. }, _) => None,
            (_, Mode::StackDeferredIndexed) => {
                let array = self.array_at(base)?;
                // A pointer just past an array also points at the variable after it.
                let may_look_back = array.extent.len <= 2 && (x as i16) < 0;
                if may_look_back {
                    return None;
                }
                overreach(touched, array.extent, Some(array.site))
            }
            _ => None,
        }
    }

    /// What the variable in the operand specifier is made of.
    fn cells_named_by(&self, operand: OperandUse) -> Cells {
        let mode = operand.step.mode;
        match (operand.meaning, mode) {
            (Meaning::Global(index), Mode::Direct | Mode::Indexed) => {
                let cells = self.layout.objects[usize::from(index)].shape;
                // An indexed byte is only the start of something longer.
                if mode == Mode::Indexed && cells == Cells::OneByte {
                    Cells::Unknown
                } else {
                    cells
                }
            }
            (Meaning::Local { shape, .. }, Mode::StackIndexed) if !shape.are_several() => {
                Cells::Unknown
            }
            (Meaning::Local { shape, .. }, _) => shape,
            _ => Cells::Unknown,
        }
    }

    /// Looks the cell up by its address, where the operand's name does not say enough.
    fn tagged_cell(&self, operand: OperandUse, named: Cells) -> Option<TaggedCell> {
        let names_its_cell = matches!(operand.step.mode, Mode::Direct | Mode::Stack);
        if names_its_cell || named == Cells::Words {
            return None;
        }

        let address = operand.touched.start;
        let (start, variable) = self.variable_at(address)?;
        let tags = &self.image.program.as_ref()?.tags;
        let (cell, offset_in_cell) = tags.cell_in(variable, address.above(start))?;
        Some(TaggedCell {
            width: cell.width,
            is_between_elements: offset_in_cell == 1 && matches!(variable.shape, Shape::Array(_)),
        })
    }

    /// A word is read of which only one byte was stored.
    fn byte_in_word(&self, operand: OperandUse) -> Option<Mistake> {
        let high = operand.step.read?.start;
        let low = high + 1;

        // Storing a zero in the high half is a way to keep only the low byte of a word.
        let is_masked = (1..=0xFF).contains(&operand.step.value) && self.shadow.is_written(low);
        if is_masked && self.shadow.is_written(high) {
            return None;
        }

        let (half, stored) = if self.shadow.is_lone_byte(high) {
            (Half::High, high)
        } else if self.shadow.is_lone_byte(low) && !self.shadow.is_written(high) {
            (Half::Low, low)
        } else {
            return None;
        };

        let store = self.shadow.byte_store_to(stored);
        Some(Mistake::ByteInWord { store, half })
    }

    /// STRO has read `text`, its zero byte included.
    pub(super) fn unterminated(&self, text: Extent) -> Option<Mistake> {
        let object = self.layout.object_at(text.start);
        if let Some(object) = object.filter(|object| object.reach.is_some()) {
            // STOP is a zero byte, and no variable that might come to hold another.
            let zero = text.end() - 1;
            let ends_at_stop =
                zero == object.text.end() && self.layout.content(zero) == Content::Opcode;
            if object.text.covers(text) || ends_at_stop {
                return None;
            }

            let string = Some(object.extent.start);
            return Some(Mistake::Unterminated { string });
        }

        // Elsewhere a string has no known size. It has ended where the program's stores end.
        let first_blank = self.shadow.first_unwritten(text);
        let runs_into_blanks = first_blank.is_some_and(|blank| blank != text.start);
        let runs_into_call = self.shadow.return_address_in(text).is_some();
        (runs_into_blanks || runs_into_call).then_some(Mistake::Unterminated { string: None })
    }
}

fn overreach(touched: Extent, array: Extent, made_by: Option<Address>) -> Option<Mistake> {
    if array.covers(touched) {
        return None;
    }

    Some(Mistake::OutOfBounds(Overreach {
        offset: touched.start.above(array.start) as i16,
        size: array.len,
        made_by,
    }))
}

/// Without tags, a local array is only known to lie between SP and the return address.
fn outside_locals(step: &Step, base: Address, touched: Extent) -> Option<Mistake> {
    let sp = step.before.sp;
    let call = step.call.filter(|call| call.slot > sp)?;
    let locals = Extent::new(sp, call.slot.above(sp));

    let x = step.before.x as i16;
    (locals.contains(base) && !locals.covers(touched)).then_some(Mistake::OutsideLocals { x })
}

fn word_access_to_byte(step: &Step, named: Cells, tagged: Option<&TaggedCell>) -> Option<Mistake> {
    let is_among_bytes = named == Cells::Bytes || tagged.is_some_and(|it| it.width == Width::Byte);
    // Filling bytes two at a time is sound.
    let [high, low] = step.value.to_be_bytes();
    let is_filling = matches!(step.operation, Operation::Store(..)) && high == low;

    let is_too_wide = named == Cells::OneByte || is_among_bytes && !is_filling;
    is_too_wide.then_some(Mistake::WordAccessToByte)
}

fn odd_index(operand: OperandUse, named: Cells, tagged: Option<&TaggedCell>) -> Option<Mistake> {
    let step = operand.step;
    let x = step.before.x as i16;
    let is_odd = x % 2 != 0;

    // A jump table is made of words, whatever else is known of it.
    let is_jump = step.operation.jumps();
    let is_table = is_jump && matches!(operand.meaning, Meaning::Global(_));
    let is_of_words = named == Cells::Words || is_table;
    let is_between_elements =
        is_of_words && is_odd || tagged.is_some_and(|cell| cell.is_between_elements);
    if !is_between_elements || !step.mode.uses_index() {
        return None;
    }

    Some(if is_jump {
        Mistake::OddJump { x }
    } else {
        Mistake::OddIndex { x }
    })
}
