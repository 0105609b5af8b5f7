//! A register that was never loaded, whose high byte is left over, or that meets a number in the wrong base.

use super::{Facts, Suspect, Topic};
use crate::asm::Literal;
use crate::flow::values::Held;
use crate::flow::{Kind, Use};
use crate::isa::{Address, Compute, Mode, Operation, Register, Trap, Width};

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for index in facts.instructions() {
        let Some((register, held)) = facts.input(index) else { continue };
        let suspect = not_loaded(facts, index, register, held)
            .or_else(|| stale_high_byte(facts, index, register, held))
            .or_else(|| wrong_base(facts, index, held));
        found.extend(suspect);
    }
}

fn not_loaded(facts: &Facts, index: usize, register: Register, held: Held) -> Option<Suspect> {
    let (statement, operation) = (facts.at(index), facts.operation(index));
    let earlier = facts
        .flow
        .graph
        .straight_before(index)
        .take(8)
        .take_while(|&at| matches!(facts.operation(at), Operation::Trap(_)));
    let input = earlier.into_iter().find(|&at| facts.operation(at) == Operation::Trap(Trap::DecimalInput));
    let is_untouched = held.is_unloaded && held.writer.is_none() && held.constant == Some(0);
    let is_compared = matches!(operation, Operation::Compute(Compute::CompareWord | Compute::CompareByte, _))
        && statement.mode == Mode::Immediate;
    let overwrites_input = input.is_some_and(|input| operation.stores() && facts.same_operand(input, index));
    // A and X start as 0, which a total or a count may rely on.
    let is_pointless = match operation {
        Operation::Compute(Compute::Add | Compute::Subtract | Compute::Or, _) => {
            input.is_some() && register == Register::A && statement.mode == Mode::Immediate
        }
        Operation::Compute(Compute::CompareWord | Compute::CompareByte, _) => {
            is_compared || input.is_some_and(|input| !facts.same_operand(input, index))
        }
        Operation::Compute(Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate | Compute::And, _) => true,
        Operation::Store(..) => {
            statement.mode == Mode::Direct && Address(statement.value) == facts.map.char_out
                || input
                    .is_some_and(|input| !facts.is_used(input, &[Use::WordRead]) && facts.at(input).symbol().is_some())
        }
        _ => false,
    };
    let is_stale = input.is_some_and(|input| !facts.at(input).mode.uses_index())
        && is_compared
        && held.is_spent
        && register == Register::A;
    (is_untouched && is_pointless || overwrites_input || is_stale).then_some(())?;
    let Some(input) = input else {
        let suspect = facts.warn(index, Kind::RegisterNotLoaded, format!("nothing has loaded {register:?} yet"));
        return Some(suspect.help(format!("load it first, with LDW{register:?} or LDB{register:?}")));
    };
    let suspect = facts.warn(
        index,
        Kind::RegisterNotLoaded,
        format!("{register:?} does not hold the number that was read: DECI stores it in memory"),
    );
    let load = format!("LDW{register:?}");
    let suspect = suspect
        .related(facts, input, format!("this leaves {register:?} as it was"))
        .help(format!("load it first, with `{load} {}`", facts.written(input)));
    let is_sure = is_untouched || overwrites_input || held.was_printed || !facts.is_used(input, &[Use::WordRead]);
    Some(suspect.fix(facts.program.insert_before(statement, &load, &facts.written(input))).only_a_hint_if(!is_sure))
}

fn stale_high_byte(facts: &Facts, index: usize, register: Register, held: Held) -> Option<Suspect> {
    let (word, load) = (held.leftover?, held.origin?);
    let is_compared = matches!(facts.operation(index), Operation::Compute(Compute::CompareWord, _));
    let is_stored = facts.operation(index) == Operation::Store(register, Width::Word)
        && !facts.map.is_port(Address(facts.at(index).value));
    (is_compared || is_stored).then_some(())?;
    // Only a number that is known to be large, or that the user types, makes it sure.
    let source = facts.values.before(load, register).origin.filter(|&at| !facts.flow.graph.nodes[at].is_call);
    let is_large = source.is_some_and(|source| {
        let definition =
            facts.program.definition_of(facts.at(source)).filter(|_| facts.at(source).mode == Mode::Direct);
        let first = definition.map(|it| it.value).filter(|_| definition.is_some_and(|it| it.is(crate::asm::Dot::Word)));
        first
            .or((facts.at(source).mode == Mode::Immediate).then_some(facts.at(source).value))
            .is_some_and(|value| value > 0xFF)
    });
    let is_typed = source.is_some_and(|source| facts.is_used(source, &[Use::Input]));
    let message = format!("LDB{register:?} keeps the high byte of {register:?}, which this then uses");
    let suspect = facts
        .warn(index, Kind::StaleHighByte, message)
        .related(facts, load, "this loads only the low byte")
        .related(facts, word, "the high byte is left from this");
    let is_simple = is_compared
        && held.writer == held.origin
        && facts.at(index).mode == Mode::Immediate
        && facts.at(index).value <= 0xFF;
    let fix = match is_simple {
        true => facts.with_mnemonic(index, &format!("CPB{register:?}")),
        false => facts.program.insert_before(facts.at(load), &format!("LDW{register:?}"), "0,i"),
    };
    let help = format!("compare bytes with CPB{register:?}, or clear {register:?} first with `LDW{register:?} 0,i`");
    Some(suspect.help(help).fix(fix).about(Topic::Line(load)).only_a_hint_if(!(is_large || is_typed && is_compared)))
}

/// A number that is the code of `0`, `9`, `A` or `a`, or the gap between the cases, only in the other base.
fn wrong_base(facts: &Facts, index: usize, held: Held) -> Option<Suspect> {
    let (statement, operation) = (facts.at(index), facts.operation(index));
    let written = facts.program.definition_of(statement).unwrap_or(statement);
    let converts = matches!(operation, Operation::Compute(Compute::Add | Compute::Subtract | Compute::Or, _));
    let compares = matches!(operation, Operation::Compute(Compute::CompareByte, _));
    let (meant, right): (&str, u8) = match written.operand.as_ref().filter(|_| statement.mode == Mode::Immediate)?.0 {
        Literal::Decimal(30) if converts || compares => ("0x30", 0x30),
        Literal::Decimal(20) if converts && held.is_byte => ("0x20", 0x20),
        Literal::Hex(0x48) if converts => ("48", 48),
        Literal::Hex(0x32) if converts && held.is_byte => ("32", 32),
        Literal::Hex(0x65) if converts => ("65", 65),
        Literal::Hex(0x97) if converts || compares => ("97", 97),
        _ => return None,
    };
    let is_printed = facts.flow.graph.nodes[index]
        .next
        .is_some_and(|next| facts.operation(next).stores() && Address(facts.at(next).value) == facts.map.char_out);
    (held.is_byte && held.writer == held.origin || is_printed).then_some(())?;
    let (wrote, character) = (facts.program.operand_text(written), char::from(right));
    let suspect = facts.hint(
        index,
        Kind::WrongBase,
        format!("`{wrote}` mixes decimal and hex: the code of '{character}' is {right}, or 0x{right:02X}"),
    );
    Some(suspect.help(format!("write `{meant}`, or the character itself: `'{character}'`")).fix(facts.program.rewrite(
        statement,
        facts.mnemonic(index),
        &format!("{meant},i"),
    )))
}
