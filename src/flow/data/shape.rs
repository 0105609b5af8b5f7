//! What a variable is made of: by its trace tags, or else by its size and how it is indexed.

use super::Object;
use crate::asm::{Dot, Program, Shape, Type};
use crate::flow::{Usage, Use};
use crate::isa::Width;

/// What a variable is known to be made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cells {
    /// This includes a single word, which any access fits.
    #[default]
    Unknown,
    OneByte,
    Bytes,
    Words,
    Fields,
}

impl Cells {
    pub fn of(ty: &Type) -> Self {
        match ty.shape {
            Shape::Scalar(cell) if cell.width == Width::Byte => Self::OneByte,
            Shape::Scalar(_) => Self::Unknown,
            Shape::Array(cell) if cell.width == Width::Byte => Self::Bytes,
            Shape::Array(_) => Self::Words,
            Shape::Struct(_) => Self::Fields,
        }
    }

    /// Whether it is an array or a struct.
    pub fn are_several(self) -> bool {
        matches!(self, Self::Bytes | Self::Words | Self::Fields)
    }
}

/// `next` is the object that starts where this one ends.
pub fn of_object(
    program: &Program,
    usage: &Usage,
    object: &Object,
    next: Option<&Object>,
) -> Cells {
    if next.is_some_and(|next| is_padding(program, usage, object, next)) {
        return Cells::Unknown;
    }

    let is_text = program.statements[object.first].is(Dot::Ascii);
    let is_one_byte = object.extent.len == 1 && !is_text;

    match object.ty.as_ref().map(Cells::of) {
        None | Some(Cells::OneByte) if is_one_byte => Cells::OneByte,
        None if is_array_of_words(program, usage, object) => Cells::Words,
        // A byte's tag on the first line of several says nothing of the others.
        None | Some(Cells::OneByte) => Cells::Unknown,
        // Text may be read at any width.
        Some(_) if is_text => Cells::Fields,
        Some(tagged) => tagged,
    }
}

/// Whether a byte is only there to make a word with the byte after it:
///
/// ```pep
/// code:   .BYTE 0    ;for DECO
/// letter: .BYTE 0    ;for STBA
/// ```
fn is_padding(program: &Program, usage: &Usage, high: &Object, low: &Object) -> bool {
    let is_zero = program.bytes_of(&program.statements[high.first]) == [0];
    let stays_so = high.label.is_some_and(|label| !usage.may_change(label));
    let is_low_a_byte = low.extent.len == 1 && low.is_used(usage, &[Use::ByteWritten]);
    high.extent.len == 1
        && is_zero
        && stays_so
        && is_low_a_byte
        && !low.is_used(usage, &[Use::WordRead])
}

/// Whether an object with no tags holds several words, and is indexed by words alone.
fn is_array_of_words(program: &Program, usage: &Usage, object: &Object) -> bool {
    let first = &program.statements[object.first];
    let word = Width::Word.bytes();
    let holds_words = object.extent.len > word
        && object.extent.len.is_multiple_of(word)
        && !first.is(Dot::Ascii)
        && !first.is(Dot::Byte);

    let by_bytes = [
        Use::ByteIndexed,
        Use::ByteRead,
        Use::ByteWritten,
        Use::Printed,
    ];
    holds_words && object.is_used(usage, &[Use::WordIndexed]) && !object.is_used(usage, &by_bytes)
}
