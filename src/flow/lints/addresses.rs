//! Mode `i` on a variable, which gives its address and not its value.

use super::{Facts, Suspect};
use crate::asm::Dot;
use crate::flow::{Kind, Use};
use crate::isa::{Address, Compute, Mode, Operation, Register, Trap, Width};

const AS_VARIABLE: [Use; 4] = [Use::WordRead, Use::WordWritten, Use::ByteRead, Use::ByteWritten];

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let follows_pointers = facts.flow.graph.reachable().any(|index| {
        let mode = facts.at(index).mode;
        mode.is_deferred() || mode == Mode::Indexed && facts.global(index).is_none()
    });
    let named = facts.instructions().filter(|&index| {
        let (statement, operation) = (facts.at(index), facts.operation(index));
        let is_port = operation.width() == Width::Byte && facts.map.is_port(Address(statement.value));
        statement.mode == Mode::Immediate && (statement.symbol().is_some() || is_port) && !operation.jumps()
    });
    found.extend(named.filter_map(|index| global(facts, index, follows_pointers).or_else(|| local(facts, index))));
}

fn global(facts: &Facts, index: usize, follows_pointers: bool) -> Option<Suspect> {
    let (operation, name) = (facts.operation(index), facts.operand(index));
    let is_byte = operation.width() == Width::Byte;
    let is_port = facts.map.is_port(Address(facts.at(index).value)) && facts.at(index).definition().is_none();
    let is_sure = is_byte && (is_port || facts.global(index).is_some());
    if !is_sure {
        // A cell with others after it may start a table, but its address is of no use where no pointer is followed.
        let is_scalar = !follows_pointers && facts.is_used(index, &AS_VARIABLE);
        let object =
            facts.global(index).filter(|it| it.extent.len <= 2 && (is_scalar || it.reach == Some(it.extent)))?;
        let is_variable =
            facts.is_used(index, &AS_VARIABLE) || !follows_pointers && !facts.at(object.first).is(Dot::Ascii);
        // The label after an array may mark its end.
        let before = facts.flow.data.object_at(object.extent.start - 1).filter(|it| it.extent.len > 2);
        let ends_array = before.and_then(|it| it.label).is_some_and(|label| facts.flow.usage.any(label, &[Use::Taken]));
        let next = facts.flow.graph.nodes[index].next.map(|next| facts.operation(next));
        let is_computed_with = |register: Register| matches!(next, Some(Operation::Compute(Compute::CompareWord | Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate | Compute::Subtract, it)) if it == register);
        let is_value_wanted = match operation {
            Operation::Trap(Trap::HexOutput) => false,
            _ if !follows_pointers => true,
            Operation::Compute(Compute::LoadWord, register) => is_computed_with(register) && !ends_array,
            Operation::Compute(Compute::CompareWord | Compute::Subtract, register) => {
                !ends_array
                    && facts
                        .values
                        .before(index, register)
                        .origin
                        .is_none_or(|load| !facts.is_used(load, &[Use::AsPointer]))
            }
            _ => true,
        };
        (is_variable && is_value_wanted).then_some(())?;
    }
    let suspect =
        facts.warn(index, Kind::AddressAsValue, format!("`{name},i` is the address of `{name}`, not its value"));
    Some(
        suspect
            .defined(facts)
            .help(format!("for its value, write `{name},d`"))
            .fix(facts.with_mode(index, Mode::Direct)),
    )
}

fn local(facts: &Facts, index: usize) -> Option<Suspect> {
    let (flow, name) = (facts.flow, facts.operand(index));
    let frame = &flow.frames.all[flow.routines.owner(index)?];
    let is_offset_wanted = frame.takes_addresses
        || facts.operation(index).moves_sp()
        || matches!(facts.operation(index), Operation::Compute(Compute::LoadWord | Compute::Add, Register::X))
            && facts.at(index).value == 0;
    (facts.is_used(index, &[Use::AsOffset]) && facts.is_used(index, &AS_VARIABLE) && !is_offset_wanted).then_some(())?;
    let is_tagged = facts.program.tags.types.contains_key(&name);
    let is_own = frame.names.iter().take(64).any(|cell| Some(cell.equate) == facts.at(index).definition());
    let is_field = matches!(facts.operation(index), Operation::Compute(_, Register::X));
    (is_tagged && !is_field || is_own).then_some(())?;
    let suspect = facts.warn(
        index,
        Kind::AddressAsValue,
        format!("`{name},i` is the offset of `{name}` on the stack, not its value"),
    );
    let suspect = suspect
        .defined(facts)
        .help(format!("for its value, write `{name},s`"))
        .fix(facts.with_mode(index, Mode::Stack));
    Some(suspect.only_a_hint_if(!is_tagged || is_field && !is_own))
}
