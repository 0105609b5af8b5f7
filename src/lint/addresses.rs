//! Mode `i` where a variable's value is wanted, and another mode where its address is.

use std::collections::HashSet;

use super::{Facts, Suspect};
use crate::asm::{Dot, Literal};
use crate::flow::{Cells, Use};
use crate::isa::{Address, Compute, Mode, Operation, Register, Trap, Width};
use crate::lint::Kind;

const AS_VARIABLE: [Use; 4] = [
    Use::WordRead,
    Use::WordWritten,
    Use::ByteRead,
    Use::ByteWritten,
];

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let follows_pointers = facts.flow.graph.reachable().any(|index| {
        let mode = facts.at(index).mode;
        mode.is_deferred() || mode == Mode::Indexed && facts.global(index).is_none()
    });
    let named = facts.instructions().filter(|&index| {
        let (statement, operation) = (facts.at(index), facts.operation(index));
        let is_port =
            operation.width() == Width::Byte && facts.map.is_port(Address(statement.value));
        statement.mode == Mode::Immediate
            && (statement.symbol().is_some() || is_port)
            && !operation.jumps()
    });
    found.extend(named.filter_map(|index| {
        global(facts, index, follows_pointers).or_else(|| local(facts, index))
    }));
    if !follows_pointers {
        let is_read =
            |&at: &usize| facts.at(at).mode != Mode::Immediate && !facts.operation(at).stores();
        let read: HashSet<u16> = facts
            .instructions()
            .filter(is_read)
            .map(|at| facts.at(at).value)
            .collect();
        found.extend(
            facts
                .instructions()
                .filter_map(|index| by_number(facts, index, &read)),
        );
    }
    found.extend(facts.instructions().filter_map(|index| {
        value_for_offset(facts, index).or_else(|| text_for_address(facts, index))
    }));
}

/// In a program without labels: the address of data that nothing reads.
fn by_number(facts: &Facts, index: usize, read: &HashSet<u16>) -> Option<Suspect> {
    let (statement, operation) = (facts.at(index), facts.operation(index));
    let is_hex = matches!(statement.operand, Some((Literal::Hex(_), _)))
        && statement.mode == Mode::Immediate;
    (is_hex && !operation.jumps() && !operation.moves_sp()).then_some(())?;
    facts
        .flow
        .data
        .object_at(statement.target())
        .filter(|object| object.label.is_none())?;
    let data = facts
        .program
        .index_at(statement.target())
        .filter(|&at| facts.at(at).address() == statement.target())?;
    let (extent, operand) = (facts.at(data).extent, facts.operand(index));
    let is_letter = facts.at(data).is(Dot::Ascii)
        && read.contains(&(extent.start + 1).0)
        && !read.contains(&statement.value);
    (is_letter
        || extent.len <= 2
            && facts.at(data).value != 0
            && !extent
                .addresses()
                .chain([extent.start - 1].into_iter().filter(|_| extent.len == 1))
                .any(|address| read.contains(&address.0)))
    .then_some(())?;
    let message = format!("`{operand},i` is the address of data that nothing reads, not its value");
    let suspect = facts
        .warn(index, Kind::AddressAsValue, message)
        .related(facts, data, "the data");
    Some(
        suspect
            .help(format!("for its value, write `{operand},d`"))
            .fix(facts.with_mode(index, Mode::Direct)),
    )
}

/// Whether the trace tags of a SUBSP that is in force name the operand.
fn is_pushed(facts: &Facts, index: usize) -> bool {
    super::frame::tagged_cells(facts, index)
        .any(|(_, _, cell)| Some(&*cell.name) == facts.program.operand_name(facts.at(index)))
}

/// `MOVSPA`, `ADDA n,s`.
fn value_for_offset(facts: &Facts, index: usize) -> Option<Suspect> {
    let (graph, statement) = (&facts.flow.graph, facts.at(index));
    let is_sum = facts.operation(index) == Operation::Compute(Compute::Add, Register::A)
        && statement.mode == Mode::Stack;
    let before = graph
        .straight_before(index)
        .next()
        .filter(|_| is_sum && statement.symbol().is_some())?;
    let is_stored =
        facts.operation(graph.nodes[index].next?) == Operation::Store(Register::A, Width::Word);
    (is_stored
        && matches!(
            facts.operation(before),
            Operation::Compute(Compute::MoveSpToA, _)
        ))
    .then_some(())?;
    let name = facts.operand(index);
    let suspect = facts.warn(
        index,
        Kind::ConstantAsAddress,
        format!("this adds the value of `{name}` to SP, not its offset"),
    );
    let suspect = suspect
        .help(format!("for the address of `{name}`, write `{name},i`"))
        .about_frame(facts);
    Some(suspect.fix(facts.with_mode(index, Mode::Immediate)))
}

/// `LDWA text,d`.
fn text_for_address(facts: &Facts, index: usize) -> Option<Suspect> {
    let is_load = matches!(
        facts.operation(index),
        Operation::Compute(Compute::LoadWord, _)
    );
    let object = facts
        .global(index)
        .filter(|it| is_load && facts.at(index).mode == Mode::Direct && it.extent.len > 2)?;
    let is_text = facts.at(object.first).is(Dot::Ascii)
        || object.shape == Cells::Bytes
        || object.ty.is_none()
            && (facts.is_used(index, &[Use::Printed, Use::ByteIndexed])
                || object.extent.len % 2 == 1 && facts.is_used(index, &[Use::Taken]));
    (is_text && !facts.is_used(index, &[Use::WordWritten, Use::WordIndexed])).then_some(())?;
    let name = facts.operand(index);
    let suspect = facts.warn(
        index,
        Kind::WidthMismatch,
        format!("this loads the first two characters of `{name}` as a number"),
    );
    Some(
        suspect
            .defined(facts)
            .help(format!(
                "for its address, write `{name},i`; for one character, use LDBA"
            ))
            .about_symbol(facts),
    )
}

fn global(facts: &Facts, index: usize, follows_pointers: bool) -> Option<Suspect> {
    let (operation, name) = (facts.operation(index), facts.operand(index));
    let is_byte = operation.width() == Width::Byte;
    let is_port =
        facts.map.is_port(Address(facts.at(index).value)) && facts.at(index).definition().is_none();
    let is_sure = is_byte && (is_port || facts.global(index).is_some());
    if !is_sure {
        // A cell with others after it may start a table, but its address is of no use where no pointer is followed.
        let is_scalar = !follows_pointers && facts.is_used(index, &AS_VARIABLE);
        let object = facts
            .global(index)
            .filter(|it| it.extent.len <= 2 && (is_scalar || it.reach == Some(it.extent)))?;
        let is_variable = facts.is_used(index, &AS_VARIABLE)
            || !follows_pointers && !facts.at(object.first).is(Dot::Ascii);
        // The label after an array may mark its end.
        let before = facts
            .flow
            .data
            .object_at(object.extent.start - 1)
            .filter(|it| it.extent.len > 2);
        let ends_array = before
            .and_then(|it| it.label)
            .is_some_and(|label| facts.flow.usage.any(label, &[Use::Taken]));
        let next = facts.flow.graph.nodes[index]
            .next
            .map(|next| facts.operation(next));
        let is_computed_with = |register: Register| {
            let ways = [
                Compute::CompareWord,
                Compute::ShiftLeft,
                Compute::ShiftRight,
                Compute::Negate,
                Compute::Subtract,
            ];
            ways.into_iter()
                .any(|way| next == Some(Operation::Compute(way, register)))
        };
        let is_value_wanted = match operation {
            Operation::Trap(Trap::HexOutput) => facts.is_used(index, &[Use::WordWritten]),
            _ if !follows_pointers => true,
            Operation::Compute(Compute::LoadWord, register) => {
                let fills_field = facts.flow.graph.nodes[index].next.is_some_and(|next| {
                    facts.operation(next) == Operation::Store(register, Width::Word)
                        && facts.at(next).mode.uses_index()
                });
                (is_computed_with(register)
                    || fills_field && facts.is_used(index, &[Use::WordWritten]))
                    && !ends_array
            }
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
    let suspect = facts.warn(
        index,
        Kind::AddressAsValue,
        format!("`{name},i` is the address of `{name}`, not its value"),
    );
    Some(
        suspect
            .defined(facts)
            .help(format!("for its value, write `{name},d`"))
            .fix(facts.with_mode(index, Mode::Direct))
            .only_a_hint_if(operation == Operation::Trap(Trap::HexOutput)),
    )
}

fn local(facts: &Facts, index: usize) -> Option<Suspect> {
    let (flow, name) = (facts.flow, facts.operand(index));
    let frame = &flow.frames.all[flow.routines.owner(index)?];
    let is_offset_wanted = match facts.operation(index) {
        Operation::Compute(Compute::LoadWord | Compute::Add, Register::X) => {
            frame.takes_addresses || facts.at(index).value == 0
        }
        Operation::Compute(Compute::Add | Compute::Subtract, register) => {
            let origin = facts.values.before(index, register).origin;
            frame.takes_addresses
                && origin.is_none_or(|at| {
                    !facts.contents.of_operand(at).is_number()
                        || facts.at(at).mode == Mode::Immediate
                })
        }
        // It may be stored, and added to SP later.
        Operation::Compute(Compute::LoadWord, _) => {
            let after = flow.graph.straight_after(index).take(2);
            frame.takes_addresses
                && after.skip(1).any(|at| {
                    matches!(
                        facts.operation(at),
                        Operation::Compute(Compute::MoveSpToA, _)
                    )
                })
        }
        operation => operation.moves_sp(),
    };
    let is_field = matches!(facts.operation(index), Operation::Compute(_, Register::X));
    let is_tagged = facts.program.tags.types.contains_key(&name);
    (!is_offset_wanted).then_some(())?;
    if !facts.is_used(index, &AS_VARIABLE) {
        let is_array = facts.is_used(index, &[Use::AsOffset])
            && !facts.is_used(index, &[Use::AsPointer])
            || is_pushed(facts, index);
        let is_loaded =
            facts.operation(index) == Operation::Compute(Compute::LoadWord, Register::A);
        let message = format!("`{name},i` is the offset of `{name}` on the stack, not its address");
        let suspect = facts
            .warn(index, Kind::AddressAsValue, message)
            .defined(facts);
        return (is_array && is_loaded).then(|| {
            suspect.help(format!(
                "for its address, write MOVSPA and then `ADDA {name},i`"
            ))
        });
    }
    facts.is_used(index, &[Use::AsOffset]).then_some(())?;
    let is_own = frame
        .names
        .iter()
        .take(64)
        .any(|cell| Some(cell.equate) == facts.at(index).definition());
    (is_tagged && !is_field || is_own).then_some(())?;
    let suspect = facts.warn(
        index,
        Kind::AddressAsValue,
        format!("`{name},i` is the offset of `{name}` on the stack, not its value"),
    );
    let suspect = suspect
        .defined(facts)
        .help(format!(
            "for its value, write `{name},s`; for its address, MOVSPA and then `ADDA {name},i`"
        ))
        .fix(facts.with_mode(index, Mode::Stack));
    Some(suspect.only_a_hint_if(!is_tagged || is_field && !is_own))
}
