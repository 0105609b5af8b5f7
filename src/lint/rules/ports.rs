//! The wrong port, and stores that miss the ports for the ROM behind them.

use super::Lint;
use crate::isa::{Mode, Width};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(stores_to_input),
    Lint::Instruction(reads_output),
    Lint::Instruction(stores_to_rom),
    Lint::Instruction(word_at_port),
];

/// A character is stored to the input port.
///
/// ```pep
/// STBA charIn,d        ;should be charOut,d
/// ```
fn stores_to_input(at: Line) -> Option<Suspect> {
    if !at.stores() || !at.uses_port() || at.prints_character() {
        return None;
    }

    let message = "this stores to the input port, which prints nothing";
    let suspect = Suspect::warning(at, Kind::WrongPort, message)
        .help("write `charOut,d`")
        .fix_if(at.width() == Width::Byte, at.with_operand("charOut"));
    Some(suspect)
}

/// A character is read from the output port.
///
/// ```pep
/// LDBA charOut,d       ;should be charIn,d
/// ```
///
/// That port holds the last byte that was printed. So it is only a hint once the program has shown
/// that it knows the input port.
fn reads_output(at: Line) -> Option<Suspect> {
    if at.stores() || !at.uses_port() || at.reads_character() {
        return None;
    }

    let first_input = at.facts.direct_read(at.facts.map.char_in, Width::Byte);
    let message = "this reads the output port, which takes no input";
    let suspect = Suspect::warning(at, Kind::WrongPort, message)
        .help("write `charIn,d`")
        .fix_if(at.width() == Width::Byte, at.with_operand("charIn"))
        .only_a_hint_if(first_input.is_some_and(|input| input < at));
    Some(suspect)
}

/// A store is aimed at ROM.
///
/// ```pep
/// STBA 0xFC61,d        ;should be 0xFC16
/// ```
fn stores_to_rom(at: Line) -> Option<Suspect> {
    let target = at.target();
    if !at.stores() || at.mode() != Mode::Direct || !at.facts.map.is_rom(target) {
        return None;
    }

    let message = format!("address {target} is in ROM, so this store does nothing");
    let suspect = Suspect::warning(at, Kind::WritesRom, message)
        .help("check the address; the output port is `charOut`");
    Some(suspect)
}

/// A word is moved to or from a port.
///
/// ```pep
/// STWA charOut,d       ;should be STBA
/// ```
fn word_at_port(at: Line) -> Option<Suspect> {
    if !at.uses_port() || at.width() != Width::Word {
        return None;
    }

    let mut message = "a port is a single byte, but this instruction moves a word".to_owned();
    if at.stores() {
        message += ", and sends it the high byte";
    }
    let help = match at.other_width() {
        Some(other) => {
            format!("for a character, use {other}; for a number, DECI or DECO on a variable")
        }
        None => "a character goes through a register; a number goes to or from a variable".into(),
    };
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .help(help)
        .fix(at.with_other_width())
        .covers_symbol();
    Some(suspect)
}
