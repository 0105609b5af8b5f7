//! STRO of a number or an address, and DECO of a string.

use super::Lint;
use crate::asm::{Dot, Literal};
use crate::flow::Use;
use crate::isa::{Compute, Mode, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Global, Holder, Line, Pointee};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(number_as_text),
    Lint::Instruction(element_as_text),
    Lint::Instruction(pointer_as_text),
    Lint::Instruction(word_as_text),
    Lint::Instruction(text_as_number),
];

/// How many instructions may have computed a number. It takes more to shift a character into the
/// high byte.
const LONGEST_SUM: usize = 3;
/// The smallest word whose high byte is a character that shows.
const SMALLEST_TEXT: u16 = 0x2000;
const LARGEST_BYTE: u16 = 0xFF;

/// The data that STRO starts at by mode `d`, if that is not an `.ASCII` line.
pub fn printed_variable(at: Line) -> Option<Global> {
    if !at.is_trap(Trap::StringOutput) || at.mode() != Mode::Direct {
        return None;
    }
    if at.facts.line_at(at.target())?.is(Dot::Ascii) {
        return None;
    }
    at.facts.global_at(at.target())
}

/// STRO prints a variable that holds a number.
///
/// ```pep
/// DECI total,d
/// STRO total,d         ;should be DECO
/// ```
///
/// Quiet for more than a word, which may be a buffer.
fn number_as_text(at: Line) -> Option<Suspect> {
    let is_local = at.is_trap(Trap::StringOutput) && at.mode() == Mode::Stack;
    if !is_local && printed_variable(at)?.size() != 2 {
        return None;
    }
    let source = [Use::Input, Use::Counted, Use::Scaled]
        .into_iter()
        .find_map(|way| at.first_use(way))?;

    Some(number(at, source))
}

/// STRO prints an element of an array of numbers.
///
/// ```pep
/// DECI list,x
/// STRO list,x          ;should be DECO
/// ```
///
/// Quiet if anything but numbers is stored in the array.
fn element_as_text(at: Line) -> Option<Suspect> {
    let is_indexed = matches!(at.mode(), Mode::Indexed | Mode::StackIndexed);
    if !at.is_trap(Trap::StringOutput) || !is_indexed || !at.is_used(&[Use::WrittenIndexed]) {
        return None;
    }

    let stores = at.definition()?.stores_to_label()?;
    let stores_number = |it: &Line| it.width() == Width::Word && it.stored_content().is_number();
    if !stores.iter().all(stores_number) {
        return None;
    }
    let input = stores
        .into_iter()
        .find(|it| it.is_trap(Trap::DecimalInput) && it.mode() == at.mode())?;
    Some(number(at, input))
}

fn number(stro: Line, source: Line) -> Suspect {
    let message = format!(
        "{} holds a number, but STRO prints characters",
        stro.variable_name()
    );
    Suspect::warning(stro, Kind::WidthMismatch, message)
        .related(source, "it gets a number here")
        .help("print it with DECO")
        .fix(stro.with_mnemonic("DECO"))
        .covers_symbol()
}

/// STRO prints a variable that holds the address of a string.
///
/// ```pep
/// LDWA hello,i
/// STWA chosen,d
/// STRO chosen,d        ;should be chosen,n
/// ```
fn pointer_as_text(at: Line) -> Option<Suspect> {
    if printed_variable(at)?.size() != 2 {
        return None;
    }
    let store = at.first_use(Use::WordWritten)?;
    let table = store.input()?.origin?.global();
    let is_from_table = table.is_some_and(|table| table.first.is(Dot::Addrss));
    if !is_from_table && !store.stored_content().is_address() {
        return None;
    }

    Some(pointer(at, store))
}

fn pointer(stro: Line, source: Line) -> Suspect {
    let meant = match stro.mode() {
        Mode::Direct => Mode::Indirect,
        _ => Mode::StackDeferred,
    };
    let (name, cell) = (stro.operand(), stro.variable_name());
    let message = format!("{cell} holds the address of a string, not its characters");
    Suspect::warning(stro, Kind::AddressAsValue, message)
        .related(source, "the address comes from here")
        .help(format!("to follow it, write `{name},{meant}`"))
        .fix(stro.with_mode(meant))
        .covers_symbol()
}

/// STRO prints a variable that is only ever stored as a word, with a value that comes from
/// elsewhere.
///
/// ```pep
/// LDWA bid,d
/// STWA best,d
/// STRO best,d          ;should be DECO
/// ```
///
/// Quiet unless that value is followed back to a number, an address or one character, since a word
/// may be given a text.
fn word_as_text(at: Line) -> Option<Suspect> {
    if !at.is_trap(Trap::StringOutput) {
        return None;
    }
    let low_byte = match at.mode() {
        Mode::Direct if printed_variable(at)?.size() == 2 => Holder::Global(at.target() + 1),
        Mode::Stack => Holder::Cell(at.access()?.position + 1),
        _ => return None,
    };
    let stores = at.last_writers(low_byte).lines;
    let is_byte_store = |it: &Line| it.stores() && it.width() == Width::Byte;
    if stores.iter().any(is_byte_store) || at.is_used(&[Use::ByteWritten, Use::WrittenIndexed]) {
        return None;
    }

    let makers = at.makers(low_byte).lines;
    if let Some(&maker) = makers.iter().find(|&&it| Pointee::of(it).is_some()) {
        return Some(pointer(at, maker));
    }
    if let Some(&maker) = makers.iter().find(|&&it| makes_number(it, LONGEST_SUM)) {
        return Some(number(at, maker));
    }

    let store = stores.into_iter().find(|&it| stores_one_character(it))?;
    let cell = at.variable_name();
    let message = format!(
        "{cell} has its character in its low byte, so STRO stops at the 0 in its high byte"
    );
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(store, "a word is stored here")
        .help("print one character with LDWA and `STBA charOut,d`")
        .covers_symbol();
    Some(suspect)
}

/// Whether a line gives a number: it is typed in, written in decimal, an element, or worked out
/// from one of these.
fn makes_number(maker: Line, patience: usize) -> bool {
    let written = maker.definition().unwrap_or(maker);
    let is_decimal = matches!(written.literal(), Some(&Literal::Decimal(number)) if number != 0 && number < SMALLEST_TEXT.into());
    if maker.is(Dot::Word) || maker.does(Compute::LoadWord) && maker.immediate().is_some() {
        let is_small_hex = written.is_hex() && (1..=LARGEST_BYTE).contains(&written.value());
        return (is_decimal || is_small_hex) && !written.is(Dot::Block);
    }
    if is_masked_to_a_byte(maker) || counts_from_zero(maker) {
        return true;
    }
    if maker.does(Compute::LoadWord) {
        let array = maker.global();
        return array.is_some_and(|it| {
            it.first.is(Dot::Word) || it.first.is(Dot::Block) && !it.is_used(&[Use::ByteIndexed])
        });
    }

    // Adding a large constant is how a character is put in the high byte.
    let is_arithmetic = maker.adds_or_subtracts() && maker.fixed_operand() < Some(SMALLEST_TEXT)
        || [Compute::Negate, Compute::ShiftLeft, Compute::ShiftRight]
            .into_iter()
            .any(|it| maker.does(it));
    let Some(register) = maker.register().filter(|_| is_arithmetic && patience > 0) else {
        return maker.is_trap(Trap::DecimalInput);
    };
    let holders = [Holder::LowByte(register)]
        .into_iter()
        .chain(maker.operand_holder());
    holders
        .flat_map(|holder| maker.makers(holder).lines)
        .any(|input| makes_number(input, patience - 1))
}

fn is_masked_to_a_byte(maker: Line) -> bool {
    let is_of_word = maker.input().is_some_and(|held| !held.is_byte);
    maker.does(Compute::And)
        && is_of_word
        && maker
            .fixed_operand()
            .is_some_and(|mask| mask <= LARGEST_BYTE)
}

fn counts_from_zero(maker: Line) -> bool {
    let Some(register) = maker.register() else {
        return false;
    };
    if !maker.adds_or_subtracts() || maker.immediate() != Some(1) {
        return false;
    }

    let inputs = maker.makers(Holder::LowByte(register)).lines;
    inputs
        .iter()
        .any(|it| it.does(Compute::LoadWord) && it.immediate() == Some(0))
}

fn stores_one_character(store: Line) -> bool {
    let Some(held) = store.input().filter(|it| it.is_small) else {
        return false;
    };
    let literal = held.origin.and_then(Line::literal);
    held.is_byte || matches!(literal, Some(Literal::Character(1..)))
}

/// DECO prints a string.
///
/// ```pep
///        DECO hello,d  ;should be STRO
/// hello: .ASCII "hello\x00"
/// ```
///
/// Quiet for a text of two characters, which is a word, and for one that the program may change.
fn text_as_number(at: Line) -> Option<Suspect> {
    if !at.is_trap(Trap::DecimalOutput) || at.mode() != Mode::Direct {
        return None;
    }
    let text = at.global().filter(|it| it.is_text() && it.size() > 2)?;
    if text.label?.may_change() {
        return None;
    }

    let name = at.operand();
    let message = format!("`{name}` is text, but DECO prints its first two bytes as a number");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .with_definition(at)
        .help("print it with STRO")
        .fix(at.with_mnemonic("STRO"))
        .covers_symbol();
    Some(suspect)
}
