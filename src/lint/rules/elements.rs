//! An element of an array, or a field of a struct, that is moved at the wrong width.

use super::Lint;
use crate::asm::{Dot, Shape};
use crate::flow::values::Parity;
use crate::flow::{Cells, Meaning, Use};
use crate::isa::{Compute, Mode, Register, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Global, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(field_at_other_width),
    Lint::Instruction(element_at_other_width),
];

/// How many lines of an array that is written out are looked at.
const MOST_LINES: usize = 32;

fn moves_element(at: Line) -> bool {
    at.mode().uses_index() && !at.jumps() && !at.is_trap(Trap::StringOutput)
}

/// A field is moved at another width than its trace tag gives it.
///
/// ```pep
/// grade: .EQUATE 2     ;#1c
///        LDWX grade,i
///        STWA pupil,x  ;should be STBA
/// ```
///
/// Quiet if the operand is an array: the name in X is then only an index.
fn field_at_other_width(at: Line) -> Option<Suspect> {
    if !moves_element(at) || field_width(at)? == at.width() {
        return None;
    }

    let load = at.held(Register::X).writer;
    Some(mismatch(at, "this field").related(load, "the field is chosen here"))
}

/// The width of the field that X has been loaded with the name of.
fn field_width(at: Line) -> Option<Width> {
    let load = at.held(Register::X).writer?;
    if !load.does(Compute::LoadWord) || load.mode() != Mode::Immediate {
        return None;
    }
    let base = at.global_type().or(at.offset_type());
    if base.is_some_and(|ty| matches!(ty.shape, Shape::Array(_))) {
        return None;
    }

    match load.offset_type()?.shape {
        Shape::Scalar(cell) => Some(cell.width),
        _ => None,
    }
}

/// An array of bytes is used a word at a time, or an array of words a byte at a time.
///
/// ```pep
///        LDWA text,x   ;should be LDBA
/// text:  .ASCII "abc"
/// ```
///
/// Quiet where that is usual: bytes are cleared or copied two at a time, and the low byte of a word
/// is at an odd index.
fn element_at_other_width(at: Line) -> Option<Suspect> {
    if !moves_element(at) || field_width(at).is_some() {
        return None;
    }
    let width = match declared_width(at) {
        Some(width) => width,
        None if at.has_steady_width() || is_stepped_over(at) => return None,
        None => width_by_use(at)?,
    };

    let x = at.held(Register::X);
    let is_on_purpose = match width {
        Width::Byte => {
            let clears = at.stores() && at.input().is_some_and(|it| it.constant == Some(0));
            let steps_by_two = x.parity == Parity::Even && x.constant.is_none();
            clears || steps_by_two
        }
        Width::Word => x.parity != Parity::Even,
    };
    if width == at.width() || is_on_purpose {
        return None;
    }

    Some(mismatch(at, &format!("an element of `{}`", at.operand())))
}

/// The width of the elements by the array's trace tags, or by the dot commands that it is written
/// out with.
fn declared_width(at: Line) -> Option<Width> {
    let tagged = match at.meaning() {
        Meaning::Local { shape, .. } => Some(shape),
        _ => at.global().filter(|it| it.ty.is_some()).map(|it| it.shape),
    };
    match tagged {
        Some(Cells::Bytes) => return Some(Width::Byte),
        Some(Cells::Words) => return Some(Width::Word),
        _ => {}
    }

    let array = at.global()?;
    let has_even_index = is_doubled(at) || at.held(Register::X).parity == Parity::Even;
    if is_written_with(array, &[Dot::Byte, Dot::Ascii]) && !has_even_index {
        return Some(Width::Byte);
    }
    if is_written_with(array, &[Dot::Word]) && array.size() > 2 {
        return Some(Width::Word);
    }
    None
}

fn is_written_with(array: Global, dots: &[Dot]) -> bool {
    let lines = array.first.downward().take(MOST_LINES);
    lines
        .take_while(|line| array.extent.contains(line.address()))
        .all(|line| dots.iter().any(|&dot| line.is(dot)))
}

/// The width of the elements by how the array is indexed elsewhere, where what this instruction
/// holds agrees.
fn width_by_use(at: Line) -> Option<Width> {
    // The name of a pointer says nothing of what it points at.
    let is_array_name = at.mode() != Mode::StackDeferredIndexed;
    let holds_byte = at.input().is_some_and(|held| held.is_plain_byte());
    let counts_in_ones = at.held(Register::X).parity == Parity::Either;

    let has_bytes = is_array_name && at.is_used(&[Use::ByteIndexed]) && !is_doubled(at);
    if has_bytes && (holds_byte || counts_in_ones) {
        return Some(Width::Byte);
    }
    if holds_byte && counts_in_ones && at.stores() {
        return Some(Width::Byte);
    }
    if is_array_name && is_doubled(at) && at.is_used(&[Use::WordIndexed]) {
        return Some(Width::Word);
    }
    None
}

/// Whether X goes on by just the size of the word that is moved, as it does from field to field.
fn is_stepped_over(at: Line) -> bool {
    let steps_by_word = |it: Line| {
        it.does_to(Compute::Add, Register::X) && it.immediate() == Some(Width::Word.bytes())
    };
    at.width() == Width::Word && at.next().is_some_and(steps_by_word)
}

fn is_doubled(at: Line) -> bool {
    let writer = at.held(Register::X).writer;
    writer.is_some_and(|writer| writer.does(Compute::ShiftLeft))
}

fn mismatch(at: Line, what: &str) -> Suspect {
    let message = match at.width() {
        Width::Word => format!("{what} is a single byte, but this instruction moves a word"),
        Width::Byte => format!("{what} is a word, but this instruction moves only its high byte"),
    };
    let help = match at.other_width() {
        Some(other) => format!("use {other}"),
        None => format!(
            "{} takes a word: move the byte through a register and a word",
            at.mnemonic()
        ),
    };
    Suspect::warning(at, Kind::WidthMismatch, message)
        .with_definition(at)
        .help(help)
        .fix(at.with_other_width())
        .covers_symbol()
}
