//! A register that was never loaded, or whose high byte is left over.

use super::{Facts, Suspect, Topic};
use crate::flow::Use;
use crate::flow::values::Held;
use crate::isa::{Compute, Mode, Operation, Register, Trap, Width};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for index in facts.instructions() {
        let Some((register, held)) = facts.input(index) else {
            continue;
        };
        let suspect = not_loaded(facts, index, register, held)
            .map(|suspect| suspect.about(held.is_unloaded.then_some(Topic::Register(register))))
            .or_else(|| stale_high_byte(facts, index, register, held));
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
    let input = earlier
        .into_iter()
        .find(|&at| facts.operation(at) == Operation::Trap(Trap::DecimalInput));
    let is_untouched = held.is_unloaded && held.writer.is_none() && held.constant == Some(0);
    let is_compared = matches!(
        operation,
        Operation::Compute(Compute::CompareWord | Compute::CompareByte, _)
    ) && statement.mode == Mode::Immediate;
    let overwrites_input =
        input.is_some_and(|input| operation.stores() && facts.same_operand(input, index));
    // A and X start as 0, which a total or a count may rely on.
    let is_pointless = match operation {
        Operation::Compute(Compute::Add | Compute::Subtract | Compute::Or, _) => {
            input.is_some() && register == Register::A && statement.mode == Mode::Immediate
        }
        Operation::Compute(Compute::CompareWord | Compute::CompareByte, _) => {
            is_compared || input.is_some_and(|input| !facts.same_operand(input, index))
        }
        Operation::Compute(
            Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate | Compute::And,
            _,
        ) => true,
        Operation::Store(..) => {
            facts.prints(index)
                || input.is_some_and(|input| {
                    !facts.is_used(input, &[Use::WordRead]) && facts.at(input).symbol().is_some()
                })
        }
        _ => false,
    };
    let is_stale = input.is_some_and(|input| !facts.at(input).mode.uses_index())
        && is_compared
        && held.is_spent
        && register == Register::A;
    (is_untouched && is_pointless || overwrites_input || is_stale).then_some(())?;
    let Some(input) = input else {
        let suspect = facts.warn(
            index,
            Kind::RegisterNotLoaded,
            format!("nothing has loaded {register:?} yet"),
        );
        return Some(suspect.help(format!(
            "load it first, with LDW{register:?} or LDB{register:?}"
        )));
    };
    let suspect = facts.warn(
        index,
        Kind::RegisterNotLoaded,
        format!("{register:?} does not hold the number that was read: DECI stores it in memory"),
    );
    let load = format!("LDW{register:?}");
    let suspect = suspect
        .related(facts, input, format!("this leaves {register:?} as it was"))
        .help(format!(
            "load it first, with `{load} {}`",
            facts.written(input)
        ));
    let is_sure = is_untouched
        || overwrites_input
        || held.was_printed
        || !facts.is_used(input, &[Use::WordRead]);
    Some(
        suspect
            .fix(
                facts
                    .program
                    .insert_before(statement, &load, &facts.written(input)),
            )
            .only_a_hint_if(!is_sure),
    )
}

fn stale_high_byte(facts: &Facts, index: usize, register: Register, held: Held) -> Option<Suspect> {
    let (word, load) = (held.leftover?, held.origin?);
    let is_compared = matches!(
        facts.operation(index),
        Operation::Compute(Compute::CompareWord, _)
    );
    let is_stored = facts.operation(index) == Operation::Store(register, Width::Word)
        && !facts.map.is_port(facts.at(index).target());
    (is_compared || is_stored).then_some(())?;
    // Only a number that is known to be large, or that the user types, makes it sure.
    let source = facts
        .values
        .before(word, register)
        .origin
        .filter(|_| facts.input(word).is_some())
        .or(Some(word))
        .filter(|&at| !facts.flow.graph.nodes[at].is_call);
    let is_large = source.is_some_and(|source| {
        let definition = facts
            .program
            .definition_of(facts.at(source))
            .filter(|_| facts.at(source).mode == Mode::Direct);
        let first = definition
            .map(|it| it.value)
            .filter(|_| definition.is_some_and(|it| it.is(crate::asm::Dot::Word)));
        first
            .or((facts.at(source).mode == Mode::Immediate).then_some(facts.at(source).value))
            .is_some_and(|value| value > 0xFF)
    });
    let is_typed = source.is_some_and(|source| facts.is_used(source, &[Use::Input]));
    // A total that is multiplied on each turn of a loop soon needs its high byte.
    let grows = word > load
        && (load..word).take(32).any(|at| {
            facts.at(at).operation() == Some(Operation::Compute(Compute::ShiftLeft, register))
        });
    let message =
        format!("LDB{register:?} keeps the high byte of {register:?}, which this then uses");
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
        false => facts
            .program
            .insert_before(facts.at(load), &format!("LDW{register:?}"), "0,i"),
    };
    let help = format!(
        "compare bytes with CPB{register:?}, or clear {register:?} first with `LDW{register:?} 0,i`"
    );
    Some(
        suspect
            .help(help)
            .fix(fix)
            .about(Topic::Line(load))
            .only_a_hint_if(!(is_large || grows && is_stored || is_typed && is_compared)),
    )
}
