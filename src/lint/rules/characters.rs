//! STRO of a single character, which has no zero byte to end it.

use super::Lint;
use super::printing::printed_variable;
use crate::asm::Dot;
use crate::flow::Use;
use crate::flow::frames::FIRST_PARAMETER;
use crate::isa::{Extent, Mode, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(character_as_text),
    Lint::Instruction(character_before_variable),
    Lint::Instruction(local_character_as_text),
    Lint::Instruction(passed_character_as_text),
];

/// How many uses of the stack in one routine are searched for a neighbour.
const MOST_SEARCHED: usize = 128;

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

/// STRO prints a variable of one byte, and the byte after it belongs to another variable.
///
/// ```pep
///         STRO grade,d ;should be LDBA, and STBA charOut,d
/// grade:  .BLOCK 1
/// points: .BLOCK 2
/// ```
///
/// That works only for as long as the other one starts with a zero. Quiet if it is only ever given
/// a zero, or is a byte that nothing else reads, and so the next character of the same string.
fn character_before_variable(at: Line) -> Option<Suspect> {
    let character = printed_variable(at).filter(|it| it.text.len == 1)?;
    if !character.is_stored_to() && character.first.bytes() == [0] {
        return None;
    }

    let next = character.next()?.label?;
    let is_word = next.is_label_used(&[Use::WordWritten, Use::WordIndexed]);
    if !is_word && !next.is_label_used(&[Use::ByteRead, Use::ByteIndexed, Use::Printed]) {
        return None;
    }

    let store = next
        .stores_to_label()?
        .into_iter()
        .find(|&it| !stores_zero(it))?;
    Some(runs_into_neighbour(at, store).with_definition(at))
}

/// STRO prints a local of one byte, and the byte after it belongs to a word.
///
/// ```pep
/// STBA grade,s
/// DECI points,s
/// STRO grade,s         ;should be LDBA, and STBA charOut,d
/// ```
fn local_character_as_text(at: Line) -> Option<Suspect> {
    if !at.is_trap(Trap::StringOutput) || at.mode() != Mode::Stack {
        return None;
    }
    let position = at.access()?.position;
    let stores_at = |position: i32, width: Width| {
        let accesses = at.routine().into_iter().flat_map(|it| it.accesses());
        let stores = accesses
            .take(MOST_SEARCHED)
            .filter(|it| it.writes && !it.is_indexed);
        stores.filter(move |it| it.position == position && it.width == width)
    };
    stores_at(position, Width::Byte).next()?;

    // A word that is read as one is a variable, and not more of the string.
    let mut words = stores_at(position + 1, Width::Word);
    let store = words.find(|it| it.at.is_used(&[Use::WordRead]))?;
    Some(runs_into_neighbour(at, store.at))
}

/// STRO prints a parameter of one byte, and the caller passes nothing after it.
///
/// ```pep
///       STBA -1,s
///       SUBSP 1,i
///       CALL show
/// show: STRO 2,s       ;should be LDBA, and STBA charOut,d
/// ```
fn passed_character_as_text(at: Line) -> Option<Suspect> {
    if !at.is_trap(Trap::StringOutput) || at.mode() != Mode::Stack {
        return None;
    }

    let bytes_up_to_it = at.access()?.position + 1 - FIRST_PARAMETER;
    let store = at.variable()?.arguments().find_map(|argument| {
        let store = argument.store.filter(|it| it.width() == Width::Byte)?;
        let push = argument.call.pushes().next()?;
        let is_last = push.to - push.from == bytes_up_to_it
            && argument.call.argument_bytes() == bytes_up_to_it;
        is_last.then_some(store)
    })?;

    let name = at.variable_name();
    let message =
        format!("{name} is one character with no zero byte of its own, so STRO runs on past it");
    let suspect = Suspect::warning(at, Kind::UnterminatedString, message)
        .related(store, "one byte is passed here")
        .help(how_to_print(at))
        .covers_symbol();
    Some(suspect)
}

fn how_to_print(stro: Line) -> String {
    format!(
        "print one character with `LDBA {}` and `STBA charOut,d`",
        stro.written()
    )
}

fn stores_zero(store: Line) -> bool {
    let Some(held) = store.input() else {
        return false;
    };
    let loads_zero = held.is_plain_byte() && held.origin.and_then(Line::immediate) == Some(0);
    held.constant == Some(0) || loads_zero
}

fn runs_into_neighbour(stro: Line, store: Line) -> Suspect {
    let (name, other) = (stro.variable_name(), store.variable_name());
    let message = format!(
        "{name} is one character with no zero byte of its own, so STRO runs on into {other}"
    );
    Suspect::warning(stro, Kind::UnterminatedString, message)
        .related(store, "this stores in the byte after it")
        .help(how_to_print(stro))
        .covers_symbol()
}
