//! What was most likely meant by a number that is used as an address.
//!
//! The same mistake is found before a run and during one, and both say it in these words.

use super::{Cells, Data, Object, Usage, Use};
use crate::asm::{Dot, Literal, Program, Statement};
use crate::isa::{Address, Mode, Operation, Trap};
use crate::text::excerpt;

/// An address that was counted by hand is off by an instruction or two. A number that lies further
/// from any data is more likely a constant in the wrong mode.
const LARGEST_MISCOUNT: u16 = 6;

/// The mode that was most likely meant, where a constant or an offset is used as an address, and
/// the advice.
pub fn mode_advice(
    program: &Program,
    usage: &Usage,
    statement: &Statement,
) -> (Option<Mode>, String) {
    let operand = excerpt(program.operand_text(statement));
    let write =
        |mode: Mode, what: &str| (Some(mode), format!("for {what}, write `{operand},{mode}`"));

    let name = program.operand_name(statement);
    let ty = name.and_then(|name| program.tags.types.get(name));
    let is_array = match ty {
        Some(ty) => Cells::of(ty).are_several(),
        None => !usage.of_operand(statement, &[Use::WordWritten, Use::AsPointer]),
    };
    let is_offset = ty.is_some() || usage.of_operand(statement, &[Use::AsOffset]);

    let operation = statement.operation().unwrap_or_default();
    let needs_memory = operation.stores() || operation == Operation::Trap(Trap::StringOutput);
    match statement.mode {
        Mode::Indexed if is_array => write(Mode::StackIndexed, "an array on the stack"),
        Mode::Indexed => write(
            Mode::StackDeferredIndexed,
            "an array whose address is on the stack",
        ),
        Mode::Indirect => write(Mode::StackDeferred, "a pointer on the stack"),
        _ if is_offset => write(Mode::Stack, "a cell on the stack"),
        _ if needs_memory => (
            None,
            format!("for a cell on the stack, write `{operand},s`; a global needs a `.BLOCK`"),
        ),
        _ => (
            Some(Mode::Immediate),
            format!(
                "for the number itself, write `{operand},i`; for a cell on the stack, `{operand},s`"
            ),
        ),
    }
}

/// For a hex address that was counted by hand and misses its data: what is wrong, the advice, and
/// the data.
pub fn misplaced_number(
    program: &Program,
    data: &Data,
    statement: &Statement,
) -> Option<(String, String, Address)> {
    let (target, operation) = (statement.target(), statement.operation()?);
    let is_hex = matches!(statement.operand, Some((Literal::Hex(_), _)));
    let hit = program.statement_at(target)?;
    if !is_hex || !hit.is_instruction() {
        return None;
    }

    let nearest = nearest_object(data, target)?;
    let start = nearest.extent.start;
    let needs_memory = operation.stores() || operation == Operation::Trap(Trap::StringOutput);
    let is_near_miss = nearest.label.is_none() && start.0.abs_diff(target.0) <= LARGEST_MISCOUNT;
    if !needs_memory && !is_near_miss {
        return None;
    }

    let is_string = program.statements[nearest.first].is(Dot::Ascii);
    let what = if is_string { "string" } else { "nearest data" };
    let instruction = program.text_of(hit);
    let message =
        format!("{target} is the `{instruction}` instruction, not data; the {what} is at {start}");
    let help = "adding or removing a line moves all that follows: count again, or use a label";
    Some((message, help.into(), start))
}

/// The object that starts nearest to an address, before it or after it.
fn nearest_object(data: &Data, address: Address) -> Option<&Object> {
    let split = data
        .objects
        .partition_point(|object| object.extent.start < address);
    let (before, after) = data.objects.split_at(split);

    let neighbours = [before.last(), after.first()].into_iter().flatten();
    neighbours.min_by_key(|object| object.extent.start.0.abs_diff(address.0))
}
