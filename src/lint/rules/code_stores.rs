//! A store that changes an instruction. A program may do so on purpose, so the help says how to
//! allow it.

use super::Lint;
use crate::flow::{Meaning, Use};
use crate::isa::{Mode, Operation, Register, Width};
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;
use crate::lint::{Kind, misplaced_number};

pub const LINTS: &[Lint] = &[
    Lint::Instruction(store_by_label),
    Lint::Instruction(patch_by_number),
    Lint::Instruction(miscounted_store),
];

const HOW_TO_ALLOW: &str = "if it is meant, add the comment `;allow writes-code`";

/// Whether a store seems to replace one part of an instruction on purpose.
pub fn is_meant_patch(at: Line) -> bool {
    let suspect = store_by_label(at).or_else(|| patch_by_number(at));
    suspect.is_some_and(|it| it.is_hint())
}

/// A store names the label of an instruction.
///
/// ```pep
///        DECI show,d   ;should be shown,d
/// show:  DECO shown,d
/// shown: .BLOCK 2
/// ```
///
/// Only a hint if it looks meant: see [`is_patched`].
fn store_by_label(at: Line) -> Option<Suspect> {
    let code = at.definition().filter(|it| it.is_instruction())?;
    if !at.stores() || !matches!(at.mode(), Mode::Direct | Mode::Indexed) {
        return None;
    }

    let name = at.operand();
    let message = format!("`{name}` labels an instruction, which this store overwrites");
    let suspect = Suspect::warning(at, Kind::WritesCode, message)
        .related(code, "the instruction")
        .help("a variable is a label on `.BLOCK`, `.WORD` or `.BYTE`")
        .help(HOW_TO_ALLOW)
        .only_a_hint_if(is_patched(code))
        .covers_symbol();
    Some(suspect)
}

/// Whether the program gives a labelled instruction a new opcode or operand, and then runs it.
pub fn is_patched(code: Line) -> bool {
    // The operand has no label of its own, so it is reached with X = 1.
    let by_index = code.first_use_of_label(Use::WrittenIndexed);
    if by_index.is_some_and(|store| store.held(Register::X).constant == Some(1)) {
        return code.is_reachable();
    }

    let Some(store) = code.first_use_of_label(Use::ByteWritten) else {
        return false;
    };
    let is_typed_in = store.value_source().reads_character();
    let is_word = code.is_label_used(&[Use::WordRead, Use::WordWritten]);
    !is_typed_in && !is_word && runs_after(code, store)
}

fn runs_after<'f>(code: Line<'f>, store: Line<'f>) -> bool {
    code != store && code.is_reachable() && (store < code || store.leads_to(code))
}

/// A store by number replaces one part of an instruction that is still to run.
///
/// ```pep
/// DECI 0x0004,d        ;the operand of the DECO
/// DECO 0,i
/// ```
///
/// Only a hint, since that is how a program modifies itself.
fn patch_by_number(at: Line) -> Option<Suspect> {
    let part = patched_part(at)?;
    let hit = at.facts.line_at(at.target())?;

    let (target, instruction) = (at.target(), hit.text());
    let message = format!("{target} is the {part} of `{instruction}`, which this store changes");
    let suspect = Suspect::hint(at, Kind::WritesCode, message)
        .related(hit, "the instruction")
        .help("if a variable was meant, count again, or use a label")
        .help(HOW_TO_ALLOW);
    Some(suspect)
}

/// The part of an instruction that a store replaces, if that looks meant.
pub fn patched_part(store: Line) -> Option<&'static str> {
    if !store.stores() || !is_counted_by_hand(store) {
        return None;
    }
    let hit = store.facts.line_at(store.target())?;

    // A word that is read back is meant as a variable.
    let is_variable = store
        .facts
        .direct_read(store.target(), Width::Word)
        .is_some();
    if !hit.is_instruction() || is_variable || !runs_after(hit, store) {
        return None;
    }

    // These show a byte variable that was counted wrongly. It often lies just after STOP.
    let is_typed_in = store.value_source().reads_character();
    let is_read_as_byte = store
        .facts
        .direct_read(store.target(), Width::Byte)
        .is_some();
    match (store.target().above(hit.address()), store.width()) {
        (0, Width::Byte) if !is_typed_in && hit.operation() != Operation::Stop => Some("opcode"),
        (1, _) | (2, Width::Byte) if !is_read_as_byte => Some("operand"),
        _ => None,
    }
}

/// An address is written in hex. A decimal number is more likely a constant or an offset in the
/// wrong mode.
fn is_counted_by_hand(at: Line) -> bool {
    at.is_hex() && at.mode() == Mode::Direct && at.meaning() == Meaning::Constant
}

/// A store has an address that was counted by hand, and misses its data.
///
/// ```pep
/// STWA 0x0003,d        ;the data is at 0x0004
/// STOP
/// .BLOCK 2
/// ```
///
/// Only a hint if it replaces just an opcode, which nothing reads back.
fn miscounted_store(at: Line) -> Option<Suspect> {
    if !at.stores() || at.meaning() != Meaning::Constant || patched_part(at).is_some() {
        return None;
    }
    let facts = at.facts;
    let misplaced = misplaced_number(facts.program, facts.flow, at.statement())?;

    let is_opcode = at.width() == Width::Byte && facts.line_starting_at(at.target()).is_some();
    let suspect = Suspect::warning(at, Kind::WritesCode, misplaced.message)
        .related(facts.line_at(misplaced.data), "the data")
        .help(misplaced.help)
        .help(HOW_TO_ALLOW)
        .only_a_hint_if(is_opcode && !facts.is_read(at.target()))
        .covers_address(at.target());
    Some(suspect)
}
