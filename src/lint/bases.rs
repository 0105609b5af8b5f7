//! A character's code that is written in the wrong base.

use super::{Facts, Suspect};
use crate::asm::{Dot, Literal, Statement};
use crate::diagnostic::Fix;
use crate::isa::{Compute, Condition, Mode, Operation, Register, Width};
use crate::lint::Kind;

/// What is done with a constant.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Printed,
    /// It turns a digit into a character or back, or changes a letter's case.
    Converts,
    Masks,
    Equals,
    /// A character is tested for lying above or below it.
    Bounds,
}

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    found.extend(
        facts
            .instructions()
            .filter_map(|index| wrong_base(facts, index).or_else(|| both_bases(facts, index))),
    );
}

/// `CPWA 25,i` and then `SUBA 0x25,i`.
fn both_bases(facts: &Facts, index: usize) -> Option<Suspect> {
    let literal = |at: usize| {
        facts
            .at(at)
            .operand
            .as_ref()
            .filter(|_| facts.at(at).mode == Mode::Immediate && !facts.operation(at).jumps())
    };
    let &(Literal::Hex(hex @ 0x10..), span) = literal(index)? else {
        return None;
    };
    let (digits, graph) = (format!("{hex:x}").parse().ok()?, &facts.flow.graph);
    let mut near = graph
        .straight_before(index)
        .take(2)
        .chain(graph.straight_after(index).take(2));
    let other = near.find(|&at| literal(at).is_some_and(|it| it.0 == Literal::Decimal(digits)))?;
    let suspect = facts.hint(
        index,
        Kind::WrongBase,
        format!("`{}` is {hex}, not {digits}", facts.operand(index)),
    );
    let fix = Fix::replace(format!("Change to `{digits}`"), span, digits.to_string());
    Some(
        suspect
            .related(facts, other, "this is decimal")
            .help("write both in the same base")
            .fix(fix),
    )
}

fn purpose(facts: &Facts, index: usize) -> Option<Purpose> {
    let next = facts.flow.graph.nodes[index].next;
    let Operation::Compute(compute, register) = facts.operation(index) else {
        return None;
    };
    let is_printed = |register: Register| {
        next.is_some_and(|next| {
            facts.prints(next) && facts.input(next).is_some_and(|(it, _)| it == register)
        })
    };
    let is_stored_as_byte = |register: Register| {
        facts
            .flow
            .graph
            .straight_after(index)
            .take(2)
            .any(|at| facts.operation(at) == Operation::Store(register, Width::Byte))
    };
    let held = facts.values.before(index, register);
    let is_character = held.is_byte && held.writer == held.origin;
    match compute {
        Compute::LoadByte | Compute::LoadWord => is_printed(register).then_some(Purpose::Printed),
        Compute::Add | Compute::Subtract | Compute::Or
            if is_character || is_stored_as_byte(register) =>
        {
            Some(Purpose::Converts)
        }
        Compute::And => Some(Purpose::Masks),
        Compute::CompareByte | Compute::CompareWord if is_character => match facts.operation(next?)
        {
            Operation::Branch(Condition::Equal | Condition::NotEqual) => Some(Purpose::Equals),
            _ => Some(Purpose::Bounds),
        },
        _ => None,
    }
}

/// The line on which the operand's value is written, if it never changes.
fn constant<'f>(facts: &'f Facts, index: usize) -> Option<&'f Statement> {
    let statement = facts.at(index);
    match (statement.mode, statement.definition()) {
        (Mode::Immediate, None) => Some(statement),
        (Mode::Immediate, Some(equate)) => Some(facts.at(equate)).filter(|it| it.is(Dot::Equate)),
        (Mode::Direct, Some(label)) if facts.flow.usage.may_change(label) => None,
        (Mode::Direct, _) => facts
            .program
            .statement_at(statement.target())
            .filter(|it| it.is(Dot::Word) || it.is(Dot::Byte)),
        _ => None,
    }
}

fn wrong_base(facts: &Facts, index: usize) -> Option<Suspect> {
    use Purpose::{Bounds, Converts, Equals, Masks, Printed};
    let (purpose, written) = (purpose(facts, index)?, constant(facts, index)?);
    let says_space = || {
        let line = facts.program.source.line(written.line).to_ascii_lowercase();
        line.contains("space") || line.contains("blank")
    };
    let (literal, span) = written.operand.as_ref()?;
    // What no terminal shows is sure to be a slip.
    let (right, is_sure): (u8, bool) = match (literal, purpose) {
        (&Literal::Decimal(digits @ (20..=26 | 28..=31)), Printed) => {
            ((digits / 10 * 16 + digits % 10) as u8, true)
        }
        (Literal::Decimal(30), Converts | Equals | Bounds) => (0x30, false),
        (Literal::Decimal(20), Converts | Equals) => (0x20, false),
        (Literal::Decimal(39), Bounds) => (0x39, false),
        (Literal::Decimal(41), Converts | Bounds) => (0x41, false),
        (Literal::Decimal(61), Converts | Bounds) => (0x61, false),
        (Literal::Hex(0x10), Printed) => (10, true),
        (Literal::Hex(0x10), Equals) => (10, false),
        (Literal::Hex(0x15), Masks) => (15, false),
        (Literal::Hex(0x32), Converts) => (32, false),
        (Literal::Hex(0x32), Printed | Equals) if says_space() => (32, false),
        (Literal::Hex(0x48), Converts | Bounds) => (48, false),
        (Literal::Hex(0x57), Bounds) => (57, false),
        (Literal::Hex(0x65), Converts | Bounds) => (65, false),
        (&Literal::Hex(digits @ (0x90..=0x99 | 0x100..=0x126)), _) if purpose != Masks => {
            (format!("{digits:x}").parse().ok()?, purpose == Printed)
        }
        _ => return None,
    };
    let wrote = facts.program.operand_text(written);
    let meant = if matches!(literal, Literal::Hex(_)) {
        right.to_string()
    } else {
        format!("0x{right:02X}")
    };
    let (message, help) = match char::from(right) {
        _ if purpose == Masks => (
            format!("{right} is 0x{right:02X}"),
            format!("write `{meant}`"),
        ),
        character => (
            format!("the code of {character:?} is {right}, or 0x{right:02X}"),
            format!("write `{meant}`, or the character itself: `{character:?}`"),
        ),
    };
    let suspect = facts.warn(
        index,
        Kind::WrongBase,
        format!("`{wrote}` mixes decimal and hex: {message}"),
    );
    let fix = Fix::replace(format!("Change to `{meant}`"), *span, meant);
    let place = facts.program.index_on(written.line);
    Some(
        suspect
            .related(facts, place, "written here")
            .help(help)
            .fix(fix)
            .about_symbol(facts)
            .only_a_hint_if(!is_sure),
    )
}
