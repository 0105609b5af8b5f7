//! A constant or an offset that is used as an address.

use super::Lint;
use super::code_stores::patched_part;
use crate::asm::Literal;
use crate::flow::values::Parity;
use crate::flow::{Meaning, Use};
use crate::isa::{Mode, Register};
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;
use crate::lint::{Kind, misplaced_number, mode_advice};

pub const LINTS: &[Lint] = &[
    Lint::Instruction(miscounted_address),
    Lint::Instruction(constant_as_address),
    Lint::Instruction(character_as_offset),
];

/// A hex number from here up may be the address of free memory, rather than a mask or a character.
const LOWEST_FREE_MEMORY: u16 = 0x100;

/// A read has an address that was counted by hand, and misses its data.
///
/// ```pep
/// STRO 0x0003,d        ;the string is at 0x0004
/// STOP
/// .ASCII "Hi\x00"
/// ```
fn miscounted_address(at: Line) -> Option<Suspect> {
    if at.stores() || !is_no_address(at) {
        return None;
    }
    let facts = at.facts;
    let misplaced = misplaced_number(facts.program, facts.flow, at.statement())?;

    let suspect = Suspect::warning(at, Kind::ConstantAsAddress, misplaced.message)
        .related(facts.line_at(misplaced.data), "the data")
        .help(misplaced.help)
        .covers_address(at.target());
    Some(suspect)
}

/// A number, a character or an offset has a mode that takes it for an address.
///
/// ```pep
/// BONUS: .EQUATE 5
///        ADDA BONUS,d  ;should be BONUS,i
/// ```
///
/// Quiet where the number is the address of data, or of free memory that the program stores to.
/// Only a hint for a large hex number, which may be free memory that is read as zero.
fn constant_as_address(at: Line) -> Option<Suspect> {
    if !is_no_address(at) || is_explained_as_counted(at) {
        return None;
    }
    let facts = at.facts;
    let advice = mode_advice(facts.program, facts.flow, at.statement());

    let what = if advice.modes.first().is_some_and(|it| it.uses_stack()) {
        "an offset on the stack"
    } else if matches!(at.literal(), Some(Literal::Character(_))) {
        "a character, not a variable"
    } else {
        "a number, not a variable"
    };
    let message = format!("`{}` is {what}, so {}", at.operand(), effect(at));
    let is_free_memory =
        at.meaning() == Meaning::Doubtful && at.is_hex() && at.value() >= LOWEST_FREE_MEMORY;
    let mut suspect = Suspect::warning(at, Kind::ConstantAsAddress, message)
        .with_definition(at)
        .help(advice.help)
        .only_a_hint_if(is_free_memory)
        .covers_symbol();

    // A number that is stored to is meant as a variable, in all its uses.
    let is_variable = !at.is_named() && facts.is_stored_to(at.target());
    if is_variable {
        suspect = suspect.covers_address(at.target());
    }
    for mode in advice
        .modes
        .into_iter()
        .filter(|&it| !is_variable || it != Mode::Immediate)
    {
        suspect = suspect.fix(at.with_mode(mode));
    }

    // The cell that it was meant for will seem to have no value.
    if at.stores() && !at.is_named() {
        return Some(suspect.covers_frame());
    }
    Some(suspect)
}

/// A character has mode `s`.
///
/// ```pep
/// LDBA '?',s           ;should be '?',i
/// ```
///
/// Quiet for a store, where the character itself cannot be meant either.
fn character_as_offset(at: Line) -> Option<Suspect> {
    let is_character = matches!(at.literal(), Some(Literal::Character(_)));
    if !is_character || at.mode() != Mode::Stack {
        return None;
    }
    let fix = at.with_mode(Mode::Immediate)?;

    let operand = at.operand();
    let message =
        format!("`{operand}` is a character, but mode `s` takes it for an offset from SP");
    let suspect = Suspect::warning(at, Kind::ConstantAsAddress, message)
        .help(format!("for the value itself, write `{operand},i`"))
        .fix(fix);
    Some(suspect)
}

/// What the instruction does as it stands.
fn effect(at: Line) -> String {
    let (facts, target) = (at.facts, at.target());
    match at.mode() {
        Mode::Indexed => return format!("this counts X from address {target}"),
        Mode::Indirect => return format!("this follows whatever lies at address {target}"),
        _ if !at.stores() => return format!("this uses whatever lies at address {target}"),
        _ => {}
    }

    match facts.line_at(target) {
        Some(hit) if hit.is_instruction() => {
            let start = hit.address();
            format!("this store overwrites the instruction at address {start}")
        }
        Some(_) => format!("this store overwrites the data at address {target}"),
        None if facts.map.is_rom(target) => {
            format!("this store is aimed at ROM, at address {target}, and does nothing")
        }
        None => format!("this stores outside the program, at address {target}"),
    }
}

/// Whether a lint about addresses that were counted by hand has more to say of it.
fn is_explained_as_counted(at: Line) -> bool {
    let facts = at.facts;
    misplaced_number(facts.program, facts.flow, at.statement()).is_some()
        || patched_part(at).is_some()
}

fn is_no_address(at: Line) -> bool {
    if !at.uses_memory() {
        return false;
    }

    match at.meaning() {
        Meaning::Constant => true,
        Meaning::Doubtful => {
            !at.stores() && at.target() < at.facts.map.ram_end() && !may_be_stored(at)
        }
        _ => is_offset_of_array(at),
    }
}

/// Whether anything may store a value at the operand's address, or a byte to either side of it.
fn may_be_stored(at: Line) -> bool {
    let (facts, target) = (at.facts, at.target());
    let around = [target - 1, target, target + 1];
    facts.stores_through_pointers() || around.into_iter().any(|it| facts.is_stored_to(it))
}

/// In `field,x` the address is in X. So an offset is wrong there only if X is an index.
fn is_offset_of_array(at: Line) -> bool {
    if at.mode() != Mode::Indexed || !at.is_used(&[Use::AsOffset]) || at.global().is_some() {
        return false;
    }

    let x = at.held(Register::X);
    let loads_address = |load: Line| load.global().is_some() && load.is_used(&[Use::Taken]);
    x.parity != Parity::Unknown && !x.origin.is_some_and(loads_address)
}
