//! A local has an offset, an address and a value, and one of them is taken for another.

use super::Lint;
use super::addresses::AS_VARIABLE;
use crate::flow::Use;
use crate::isa::{Compute, Mode, Operation, Register};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(offset_for_value),
    Lint::Instruction(offset_for_address),
    Lint::Instruction(value_for_offset),
];

/// How many of a routine's names are looked at.
const MOST_NAMES: usize = 64;

/// A local has mode `i`, which gives its offset.
///
/// ```pep
/// total: .EQUATE 2     ;#2d
///        DECO total,i  ;should be total,s
/// ```
///
/// Quiet where an offset is wanted, and if the name belongs to another routine and has no tag. Only
/// a hint if the name may be a constant or a field as well.
fn offset_for_value(at: Line) -> Option<Suspect> {
    let is_local = at.is_used(AS_VARIABLE) && at.is_used(&[Use::AsOffset]);
    if !is_local || !gives_unwanted_offset(at) {
        return None;
    }

    let mut names = at.routine()?.offset_names().take(MOST_NAMES);
    let is_own = names.any(|equate| Some(equate) == at.definition());
    let is_tagged = at.offset_type().is_some();
    let may_be_field = at.register() == Some(Register::X);
    if !is_own && (!is_tagged || may_be_field) {
        return None;
    }

    let name = at.operand();
    let message = format!("`{name},i` is the offset of `{name}` on the stack, not its value");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .with_definition(at)
        .help(format!(
            "for its value, write `{name},s`; for its address, MOVSPA and then `ADDA {name},i`"
        ))
        .fix(at.with_mode(Mode::Stack))
        .only_a_hint_if(!is_tagged);
    Some(suspect)
}

/// The offset of an array on the stack is loaded as if it were its address.
///
/// ```pep
/// list: .EQUATE 0      ;#2d4a
///       LDWA list,i    ;should be MOVSPA, and then ADDA list,i
/// ```
fn offset_for_address(at: Line) -> Option<Suspect> {
    let loads_a = at.does_to(Compute::LoadWord, Register::A);
    if !loads_a || at.is_used(AS_VARIABLE) || !gives_unwanted_offset(at) {
        return None;
    }

    let is_indexed = at.is_used(&[Use::AsOffset]) && !at.is_used(&[Use::AsPointer]);
    let is_pushed = || {
        let cells = at.tagged_cells();
        cells
            .iter()
            .any(|cell| Some(&*cell.field.name) == at.name())
    };
    if !is_indexed && !is_pushed() {
        return None;
    }

    let name = at.operand();
    let message = format!("`{name},i` is the offset of `{name}` on the stack, not its address");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .with_definition(at)
        .help(format!(
            "for its address, write MOVSPA and then `ADDA {name},i`"
        ));
    Some(suspect)
}

/// Whether a name has mode `i`, and is not on its way to being added to SP or used as an index.
fn gives_unwanted_offset(at: Line) -> bool {
    if at.mode() != Mode::Immediate || !at.is_named() || at.jumps() || at.moves_sp() {
        return false;
    }
    let takes_addresses = at.routine().is_some_and(|it| it.takes_addresses());

    let is_wanted = match at.operation() {
        Operation::Compute(Compute::LoadWord | Compute::Add, Register::X) => {
            takes_addresses || at.value() == 0
        }
        Operation::Compute(Compute::Add | Compute::Subtract, register) => {
            let loads_number =
                |load: Line| load.operand_content().is_number() && load.mode() != Mode::Immediate;
            takes_addresses && !at.held(register).origin.is_some_and(loads_number)
        }
        // It may be stored, and then added to SP.
        Operation::Compute(Compute::LoadWord, _) => {
            let after_store = at.after().nth(1);
            after_store.is_some_and(|it| it.does(Compute::MoveSpToA))
        }
        _ => false,
    };
    !is_wanted
}

/// The value of a local is added to SP, where its address is being worked out.
///
/// ```pep
/// MOVSPA
/// ADDA total,s         ;should be total,i
/// STWA -2,s
/// ```
///
/// Quiet if the sum is not stored at once: the local may then be an index.
fn value_for_offset(at: Line) -> Option<Suspect> {
    let adds_local =
        at.does_to(Compute::Add, Register::A) && at.mode() == Mode::Stack && at.is_named();
    if !adds_local || !at.previous()?.does(Compute::MoveSpToA) {
        return None;
    }
    if !at.next()?.stores_word_of(Register::A) {
        return None;
    }

    let name = at.operand();
    let message = format!("this adds the value of `{name}` to SP, not its offset");
    let suspect = Suspect::warning(at, Kind::ConstantAsAddress, message)
        .help(format!("for the address of `{name}`, write `{name},i`"))
        .fix(at.with_mode(Mode::Immediate))
        .covers_frame();
    Some(suspect)
}
