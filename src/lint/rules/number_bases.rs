//! A number that is written with the digits of one base, in the other.

use super::Lint;
use crate::asm::{Dot, Literal};
use crate::isa::{Compute, Condition, Mode, Operation, Register, Width};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(character_in_wrong_base),
    Lint::Instruction(one_number_in_both_bases),
];

/// How many instructions away a constant's use, or its twin in the other base, may be.
const NEAR: usize = 2;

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

/// A character's code is written in the wrong base.
///
/// ```pep
/// LDBA charIn,d
/// SUBA 30,i            ;should be 0x30
/// ```
///
/// Quiet unless the digits are those of a code that is often used for that purpose. Only a hint,
/// unless what is printed is a code that no terminal shows.
fn character_in_wrong_base(at: Line) -> Option<Suspect> {
    let written = line_with_constant(at)?;
    let purpose = purpose(at)?;
    let code = meant_code(written, purpose)?;

    let meant = if written.is_hex() {
        code.to_string()
    } else {
        format!("0x{code:02X}")
    };
    let character = char::from(code);
    let (fact, help) = match purpose {
        Purpose::Masks => (
            format!("{code} is 0x{code:02X}"),
            format!("write `{meant}`"),
        ),
        _ => (
            format!("the code of {character:?} is {code}, or 0x{code:02X}"),
            format!("write `{meant}`, or the character itself: `{character:?}`"),
        ),
    };

    let is_shown = u8::try_from(written.value()).is_ok_and(|it| it.is_ascii_graphic());
    let message = format!("`{}` mixes decimal and hex: {fact}", written.operand());
    let suspect = Suspect::warning(at, Kind::WrongBase, message)
        .related(written, "written here")
        .help(help)
        .fix(written.with_literal(format!("Change to `{meant}`"), &meant))
        .only_a_hint_if(purpose != Purpose::Printed || is_shown)
        .covers_symbol();
    Some(suspect)
}

/// The line on which the operand's value is written, if it never changes.
fn line_with_constant(at: Line) -> Option<Line> {
    match (at.mode(), at.definition()) {
        (Mode::Immediate, None) => Some(at),
        (Mode::Immediate, Some(equate)) if equate.is(Dot::Equate) => Some(equate),
        (Mode::Direct, Some(label)) if label.may_change() => None,
        (Mode::Direct, _) => {
            let data = at.facts.line_at(at.target());
            data.filter(|it| it.is(Dot::Word) || it.is(Dot::Byte))
        }
        _ => None,
    }
}

fn purpose(at: Line) -> Option<Purpose> {
    let Operation::Compute(compute, register) = at.operation() else {
        return None;
    };
    let is_character = || at.held(register).is_plain_byte();

    match compute {
        Compute::LoadByte | Compute::LoadWord if is_printed_next(at, register) => {
            Some(Purpose::Printed)
        }
        Compute::Add | Compute::Subtract | Compute::Or
            if is_character() || is_stored_as_byte(at, register) =>
        {
            Some(Purpose::Converts)
        }
        Compute::And => Some(Purpose::Masks),
        Compute::CompareByte | Compute::CompareWord if is_character() => {
            match at.next()?.operation() {
                Operation::Branch(Condition::Equal | Condition::NotEqual) => Some(Purpose::Equals),
                _ => Some(Purpose::Bounds),
            }
        }
        _ => None,
    }
}

fn is_printed_next(at: Line, register: Register) -> bool {
    at.next()
        .is_some_and(|next| next.prints_character() && next.register() == Some(register))
}

fn is_stored_as_byte(at: Line, register: Register) -> bool {
    let mut soon = at.after().take(NEAR);
    soon.any(|it| it.operation() == Operation::Store(register, Width::Byte))
}

/// The code that the digits on `written` have in the other base, if that is one which suits the
/// purpose.
fn meant_code(written: Line, purpose: Purpose) -> Option<u8> {
    use Literal::{Decimal, Hex};
    use Purpose::{Bounds, Converts, Equals, Masks, Printed};

    let says_space = || {
        let line = written
            .source()
            .line_at(written.span())
            .to_ascii_lowercase();
        line.contains("space") || line.contains("blank")
    };
    let literal = written.literal()?;
    let is_likely = match (literal, purpose) {
        // 27 is the escape that starts a colour.
        (Decimal(20..=26 | 28..=31), Printed) => true,
        // '0', and a blank, which also parts the cases.
        (Decimal(30), Converts | Equals | Bounds) | (Decimal(20), Converts | Equals) => true,
        (Hex(0x48), Converts | Bounds) | (Hex(0x32), Converts) => true,
        // As it stands this is '2', which may well be meant.
        (Hex(0x32), Printed | Equals) => says_space(),
        // '9'.
        (Decimal(39) | Hex(0x57), Bounds) => true,
        // 'A' and 'a'.
        (Decimal(41 | 61) | Hex(0x65), Converts | Bounds) => true,
        // A line feed.
        (Hex(0x10), Printed | Equals) => true,
        // The low four bits.
        (Hex(0x15), Masks) => true,
        // From 'Z' to '~'. As they stand, these are past the end of ASCII.
        (Hex(0x90..=0x99 | 0x100..=0x126), _) => purpose != Masks,
        _ => false,
    };

    match literal {
        Decimal(number) if is_likely => u8::from_str_radix(&number.to_string(), 16).ok(),
        Hex(number) if is_likely => format!("{number:x}").parse().ok(),
        _ => None,
    }
}

/// The same digits are written in decimal, and in hex close by.
///
/// ```pep
/// CPWA 25,i
/// BRLT done
/// SUBA 0x25,i          ;should be 25
/// ```
///
/// Only a hint. Quiet for one digit, which is the same in both.
fn one_number_in_both_bases(at: Line) -> Option<Suspect> {
    let &Literal::Hex(hex @ 0x10..) = constant(at)? else {
        return None;
    };
    let digits = format!("{hex:x}");
    let twin = Literal::Decimal(digits.parse().ok()?);
    let mut near = at.before().take(NEAR).chain(at.after().take(NEAR));
    let decimal = near.find(|&it| constant(it) == Some(&twin))?;

    let message = format!("`{}` is {hex}, not {digits}", at.operand());
    let suspect = Suspect::hint(at, Kind::WrongBase, message)
        .related(decimal, "this is decimal")
        .help("write both in the same base")
        .fix(at.with_literal(format!("Change to `{digits}`"), &digits));
    Some(suspect)
}

fn constant(at: Line<'_>) -> Option<&Literal> {
    if at.mode() != Mode::Immediate || at.jumps() {
        return None;
    }
    at.literal()
}
