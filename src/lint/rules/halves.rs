//! A word that is stored or read by halves, where no name or trace tag says that it is one.

use super::Lint;
use super::widths::{same_width_help, stores_large_word, whole_word_help};
use crate::asm::Dot;
use crate::isa::{Mode, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(byte_stored_in_numbered_word),
    Lint::Instruction(byte_read_from_numbered_word),
    Lint::Instruction(word_on_numbered_byte),
    Lint::Instruction(high_byte_of_argument),
];

/// Whether the operand is an address that is written as a number, and this much is moved there.
fn moves_by_number(at: Line, width: Width) -> bool {
    let is_numbered = at.mode() == Mode::Direct && !at.is_named() && !at.uses_port();
    is_numbered && at.width() == width && !at.is_trap(Trap::StringOutput)
}

/// The dot command that starts at the operand's address.
fn data_line(at: Line) -> Option<Line> {
    let line = at.facts.line_starting_at(at.target());
    line.filter(|line| !line.is_instruction())
}

fn is_low_half_used(at: Line) -> bool {
    let (facts, low) = (at.facts, at.target() + 1);
    facts.direct_read(low, Width::Byte).is_some() || facts.direct_store(low, Width::Byte).is_some()
}

/// A byte is stored at the address that a word is read from.
///
/// ```pep
/// STBA 0x0007,d        ;should be STWA, or 0x0008
/// DECO 0x0007,d
/// ```
///
/// Quiet if the low half is used too, or the whole word is stored elsewhere: the program then knows
/// the halves apart.
fn byte_stored_in_numbered_word(at: Line) -> Option<Suspect> {
    if !moves_by_number(at, Width::Byte) || !at.stores() || is_low_half_used(at) {
        return None;
    }
    let (facts, address) = (at.facts, at.target());
    let read = facts.direct_read(address, Width::Word)?;
    if facts.direct_store(address, Width::Word).is_some() {
        return None;
    }

    let is_read_as_byte = facts.direct_read(address, Width::Byte).is_some();
    let message = format!("this stores a byte in the high half of the word at {address}");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(read, "it is read as a word here")
        .help(same_width_help(at, read))
        .help(format!("the low byte of the word is at {}", address + 1))
        .fix_if(!is_read_as_byte, at.with_other_width())
        .covers_symbol_defined_by(facts.line_at(address));
    Some(suspect)
}

/// A byte is read at the address of a word.
///
/// ```pep
/// LDBA 0x0007,d        ;should be LDWA, or 0x0008
/// .WORD 65
/// ```
///
/// Quiet if the low half is used too, if a byte is stored there, or if the word is known to be
/// large.
fn byte_read_from_numbered_word(at: Line) -> Option<Suspect> {
    if !moves_by_number(at, Width::Byte) || at.stores() || is_low_half_used(at) {
        return None;
    }
    let (facts, address) = (at.facts, at.target());
    let word = data_line(at).filter(|it| it.extent().len == 2 && !it.is(Dot::Ascii))?;
    if facts.direct_store(address, Width::Byte).is_some() {
        return None;
    }

    let is_small_constant = word.is(Dot::Word) && matches!(word.bytes(), [0, 1..=u8::MAX]);
    let source = match facts.direct_store(address, Width::Word) {
        Some(store) if stores_large_word(store) => return None,
        Some(store) => store,
        None if is_small_constant => word,
        None => return None,
    };

    let message = format!(
        "this reads only the high byte of the word at {address}, which is 0 for any number below 256"
    );
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(source, "the word comes from here")
        .help(whole_word_help(at)?)
        .help(format!("the low byte of the word is at {}", address + 1))
        .fix(at.with_other_width())
        .covers_symbol_defined_by(word);
    Some(suspect)
}

/// A word is moved at the address of a single byte.
///
/// ```pep
/// LDWA 0x0004,d        ;should be LDBA
/// STOP
/// .BYTE 65
/// ```
///
/// Quiet if more bytes follow that may be its other half, or if it is a zero that pads the next one.
fn word_on_numbered_byte(at: Line) -> Option<Suspect> {
    if !moves_by_number(at, Width::Word) {
        return None;
    }
    let byte = data_line(at).filter(|it| it.extent().len == 1)?;
    let (facts, address) = (at.facts, at.target());

    let next = facts.line_at(address + 1);
    let is_next_apart = next.is_none_or(|it| it.is_instruction() || it.is(Dot::Ascii))
        || facts.direct_store(address + 1, Width::Word).is_some();
    let is_character = facts.direct_store(address, Width::Byte).is_some()
        && at.next().is_some_and(Line::prints_character);
    let is_padding = byte.bytes() == [0]
        && !facts.is_stored_to(address)
        && next.is_some_and(|it| !it.is_instruction());
    if is_padding || !is_next_apart && !is_character {
        return None;
    }

    let help = match at.other_width() {
        Some(other) => format!("use {other}, or reserve 2 bytes"),
        None => format!("{} needs a variable of 2 bytes", at.mnemonic()),
    };
    let message = format!("{address} is a single byte, but this instruction moves a word");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(byte, "the byte")
        .help(help)
        .fix(at.with_other_width())
        .covers_symbol_defined_by(byte);
    Some(suspect)
}

/// A caller passes a small value as a word, and the routine reads the first byte of it.
///
/// ```pep
///       LDWA 'a',i
///       STWA -2,s
///       SUBSP 2,i
///       CALL show
/// show: LDBA 2,s       ;should be LDWA, or 3,s
/// ```
///
/// Quiet if the word may be large.
fn high_byte_of_argument(at: Line) -> Option<Suspect> {
    let reads_byte = at.width() == Width::Byte && (at.loads() || at.compares());
    if at.mode() != Mode::Stack || !reads_byte {
        return None;
    }
    let is_small_word = |store: &Line| {
        let is_small = store.input().is_some_and(|held| held.fits_byte());
        store.width() == Width::Word && is_small && !stores_large_word(*store)
    };
    let store = at.variable()?.argument_stores().find(is_small_word)?;

    let operand = at.written();
    let message =
        format!("`{operand}` is the high byte of the word that was passed, not its value");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(store, "a word is stored here")
        .help(same_width_help(store, at))
        .covers_symbol()
        .covers_frame()
        .covers_line(store);
    Some(suspect)
}
