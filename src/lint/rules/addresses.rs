//! Mode `i` where the value of a global is wanted, and mode `d` where its address is.

use super::Lint;
use crate::asm::Dot;
use crate::flow::{Cells, Use};
use crate::isa::{Compute, Mode, Operation, Register, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Global, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(address_for_value),
    Lint::Instruction(numbered_address_for_value),
    Lint::Instruction(text_for_address),
];

/// The uses of a name that show it to be one variable, rather than an array or a constant.
pub const AS_VARIABLE: &[Use] = &[
    Use::WordRead,
    Use::WordWritten,
    Use::ByteRead,
    Use::ByteWritten,
];

/// The address of a variable is used where its value is wanted.
///
/// ```pep
///        DECO total,i  ;should be total,d
/// total: .BLOCK 2
/// ```
///
/// Quiet for an array or a string, and wherever the address may be meant as a pointer. Only a hint
/// for HEXO, which is how an address is shown.
fn address_for_value(at: Line) -> Option<Suspect> {
    if at.immediate().is_none() || at.jumps() {
        return None;
    }

    // No address fits in a byte.
    let is_port = at.facts.map.is_port(at.target()) && at.definition().is_none();
    let is_sure = at.width() == Width::Byte && (is_port || at.global().is_some());
    if !is_sure {
        let global = at.global()?;
        if !is_one_variable(at, global) || !wants_value(at, global) {
            return None;
        }
    }

    let name = at.operand();
    let what = if at.is_named() {
        format!("`{name}`")
    } else {
        "the port".into()
    };
    let message = format!("`{name},i` is the address of {what}, not its value");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .with_definition(at)
        .help(format!("for its value, write `{name},d`"))
        .fix(at.with_mode(Mode::Direct))
        .only_a_hint_if(at.is_trap(Trap::HexOutput));
    Some(suspect)
}

fn is_one_variable(at: Line, global: Global) -> bool {
    let is_used_as_variable = at.is_used(AS_VARIABLE);
    if global.size() > 2 {
        return false;
    }

    // A cell with others after it may start a table, but its address is of no use where no pointer
    // is followed.
    if at.facts.follows_pointers() {
        is_used_as_variable && global.stands_alone()
    } else {
        is_used_as_variable || global.stands_alone() && !global.is_text()
    }
}

/// Whether the instruction does what makes no sense with an address.
fn wants_value(at: Line, global: Global) -> bool {
    if at.is_trap(Trap::HexOutput) {
        return at.is_used(&[Use::WordWritten]);
    }
    if measures_array(at, global) {
        return false;
    }
    if !at.facts.follows_pointers() {
        return true;
    }

    match at.operation() {
        Operation::Compute(Compute::LoadWord, register) => {
            !marks_end_of_array(global) && is_used_as_number(at, register)
        }
        Operation::Compute(Compute::CompareWord | Compute::Subtract, register) => {
            let origin = at.held(register).origin;
            let holds_pointer = origin.is_some_and(|load| load.is_used(&[Use::AsPointer]));
            !marks_end_of_array(global) && !holds_pointer
        }
        _ => true,
    }
}

/// The label after an array, less the array's own, is its size.
fn measures_array(load: Line, end: Global) -> bool {
    let Some(next) = load.next() else {
        return false;
    };
    let subtracts_address = next.does(Compute::Subtract) && next.mode() == Mode::Immediate;
    subtracts_address
        && next
            .global()
            .is_some_and(|array| array.size() > 2 && array.extent.end() == end.extent.start)
}

/// A pointer that walks an array may be compared with the label after it.
fn marks_end_of_array(global: Global) -> bool {
    let before = global.first.facts.global_at(global.extent.start - 1);
    before.is_some_and(|array| array.size() > 2 && array.is_used(&[Use::Taken]))
}

/// Whether what `load` gives is at once computed with, or stored in an element.
fn is_used_as_number(load: Line, register: Register) -> bool {
    const ON_NUMBERS: [Compute; 5] = [
        Compute::CompareWord,
        Compute::ShiftLeft,
        Compute::ShiftRight,
        Compute::Negate,
        Compute::Subtract,
    ];
    let Some(next) = load.next() else {
        return false;
    };

    let fills_element = next.stores_word_of(register) && next.mode().uses_index();
    ON_NUMBERS.iter().any(|&it| next.does_to(it, register))
        || fills_element && load.is_used(&[Use::WordWritten])
}

/// In a program without labels, an operand in mode `i` is the address of data that nothing reads.
///
/// ```pep
/// DECO 0x0004,i        ;should be 0x0004,d
/// STOP
/// .WORD 42
/// ```
///
/// Quiet if the program follows pointers, since the data may be read through one.
fn numbered_address_for_value(at: Line) -> Option<Suspect> {
    let is_constant = at.is_hex() && at.mode() == Mode::Immediate;
    if !is_constant || at.jumps() || at.moves_sp() || at.facts.follows_pointers() {
        return None;
    }
    let facts = at.facts;
    let data = facts.line_starting_at(at.target())?;
    if facts.global_at(at.target())?.label.is_some() || !is_never_read(data) {
        return None;
    }

    let operand = at.operand();
    let message = format!("`{operand},i` is the address of data that nothing reads, not its value");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .related(data, "the data")
        .help(format!("for its value, write `{operand},d`"))
        .fix(at.with_mode(Mode::Direct));
    Some(suspect)
}

/// Whether `data` is a value that goes unread, or a text whose second letter is read and whose
/// first is not.
fn is_never_read(data: Line) -> bool {
    let (facts, extent) = (data.facts, data.extent());
    let is_first_letter_skipped =
        data.is(Dot::Ascii) && facts.is_read(extent.start + 1) && !facts.is_read(extent.start);
    if is_first_letter_skipped {
        return true;
    }

    let is_value = extent.len <= 2 && data.value() != 0;
    let is_low_half_of_word = extent.len == 1 && facts.is_read(extent.start - 1);
    is_value && !is_low_half_of_word && !extent.addresses().any(|it| facts.is_read(it))
}

/// A word is loaded from the start of a text.
///
/// ```pep
///       LDWA text,d    ;should be text,i
/// text: .ASCII "hello\x00"
/// ```
///
/// Quiet if words are stored in it or indexed in it, since it is then not only text.
fn text_for_address(at: Line) -> Option<Suspect> {
    if !at.does(Compute::LoadWord) || at.mode() != Mode::Direct {
        return None;
    }
    let global = at.global().filter(|it| it.size() > 2)?;
    if !holds_characters(global) || at.is_used(&[Use::WordWritten, Use::WordIndexed]) {
        return None;
    }

    let (name, byte_load) = (at.operand(), at.other_width()?);
    let message = format!("this loads the first two characters of `{name}` as a number");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .with_definition(at)
        .help(format!(
            "for its address, write `{name},i`; for one character, use {byte_load}"
        ))
        .covers_symbol();
    Some(suspect)
}

fn holds_characters(global: Global) -> bool {
    if global.is_text() || global.shape == Cells::Bytes {
        return true;
    }

    // A text may have a word before it, such as its length.
    if global.first.is(Dot::Word) {
        return false;
    }

    let is_odd_buffer = global.size() % 2 == 1 && global.is_used(&[Use::Taken]);
    global.ty.is_none() && (is_odd_buffer || global.is_used(&[Use::Printed, Use::ByteIndexed]))
}
