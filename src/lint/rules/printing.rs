//! STRO of what is not a string, and DECO of what is.

use super::Lint;
use crate::asm::Dot;
use crate::flow::Use;
use crate::isa::{Extent, Mode, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Global, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(number_as_text),
    Lint::Instruction(pointer_as_text),
    Lint::Instruction(character_as_text),
    Lint::Instruction(text_as_number),
];

/// The data that STRO starts at by mode `d`, if that is not an `.ASCII` line.
fn printed_variable(at: Line) -> Option<Global> {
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

    let name = at.operand();
    let message = format!("`{name}` holds a number, but STRO prints characters");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(source, "it gets a number here")
        .help("print it with DECO")
        .fix(at.with_mnemonic("DECO"))
        .covers_symbol();
    Some(suspect)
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

    let name = at.operand();
    let message = format!("`{name}` holds the address of a string, not its characters");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .related(store, "the address is stored here")
        .help(format!("to follow it, write `{name},n`"))
        .fix(at.with_mode(Mode::Indirect))
        .covers_symbol();
    Some(suspect)
}

/// STRO prints a character that has no zero byte after it.
///
/// ```pep
///        STRO grade,d  ;should be LDBA, and STBA charOut,d
/// grade: .BYTE 'A'
/// next:  .ASCII "more"
/// ```
///
/// Quiet if a zero follows, whatever line it belongs to.
fn character_as_text(at: Line) -> Option<Suspect> {
    let global = printed_variable(at)?;
    if global.extent.start != at.target() || global.first.is(Dot::Word) {
        return None;
    }

    let facts = at.facts;
    let own = facts.bytes_in(global.text)?;
    let is_full = !own.contains(&0) || own.len() == 1 && global.is_stored_to();
    let after = facts.bytes_in(Extent::new(global.text.end(), 1))?;
    if !is_full || after == [0] {
        return None;
    }

    let message = "STRO runs on past this, since no zero byte follows it";
    let suspect = Suspect::warning(at, Kind::UnterminatedString, message)
        .related(facts.line_at(global.extent.end() - 1), "it ends here")
        .help("put `.BYTE 0` after it, or print one character with LDBA and `STBA charOut,d`")
        .covers_symbol_defined_by(global.label.unwrap_or(global.first));
    Some(suspect)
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
