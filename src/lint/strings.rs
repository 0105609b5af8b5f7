//! Strings that STRO does not print as they are written.

use std::collections::HashSet;

use super::{Facts, Suspect, Topic};
use crate::asm::{Dot, Literal, Statement};
use crate::diagnostic::{Fix, Span};
use crate::flow::{Meaning, Object, Use};
use crate::isa::{Address, Compute, Condition, Mode, Operation, Trap, Width};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let direct = || {
        facts
            .instructions()
            .filter(|&index| facts.at(index).mode == Mode::Direct)
    };
    let zeroed: HashSet<usize> = facts
        .instructions()
        .filter(|&index| may_store_zero(facts, index))
        .filter_map(|index| facts.at(index).definition())
        .collect();
    let mut seen = HashSet::new();
    for index in
        direct().filter(|&index| seen.insert((facts.at(index).value, facts.mnemonic(index))))
    {
        found.extend(match facts.operation(index) {
            Operation::Trap(Trap::StringOutput) => printed(facts, index, &zeroed),
            Operation::Trap(Trap::DecimalOutput) => number_of_string(facts, index),
            _ => None,
        });
    }
    let is_through_pointer = |&index: &usize| {
        (facts.operation(index) == Operation::Trap(Trap::StringOutput) || seeks_zero(facts, index))
            && (facts.at(index).mode.is_deferred()
                || facts.at(index).mode == Mode::Indexed && facts.global(index).is_none())
    };
    let reader = facts.instructions().find(is_through_pointer);
    found.extend(
        facts
            .flow
            .data
            .objects
            .iter()
            .filter_map(|object| handed_on(facts, object, reader?)),
    );
    found.extend(
        facts
            .instructions()
            .filter_map(|index| scanned(facts, index).or_else(|| local_number(facts, index))),
    );
}

fn may_change(facts: &Facts, object: &Object) -> bool {
    let stores = [Use::ByteWritten, Use::WordWritten, Use::WrittenIndexed];
    object
        .label
        .is_some_and(|label| facts.flow.usage.any(label, &stores))
}

fn lacks_zero(facts: &Facts, object: &Object) -> bool {
    let text = facts
        .program
        .bytes
        .get(object.text.start.index()..object.text.start.index() + usize::from(object.text.len));
    facts.at(object.first).is(Dot::Ascii)
        && !may_change(facts, object)
        && text.is_some_and(|text| !text.contains(&0))
}

fn unterminated(facts: &Facts, at: usize, object: &Object, message: &str) -> Option<Suspect> {
    let last = facts.program.index_at(object.text.end() - 1)?;
    let fix =
        closing_quote(facts.at(last)).map(|quote| Fix::replace(r"Add `\x00`", quote, r"\x00"));
    let suspect = facts.warn(at, Kind::UnterminatedString, message).related(
        facts,
        last,
        "the string ends here",
    );
    let suspect = suspect
        .related(facts, object.first, "it starts here")
        .help(r"end the string with `\x00`");
    Some(suspect.fix(fix).about(Topic::Line(last)))
}

/// A string that is only ever known by its address, in a program that prints through pointers.
fn handed_on(facts: &Facts, object: &Object, reader: usize) -> Option<Suspect> {
    let (usage, label) = (&facts.flow.usage, object.label?);
    let taken = usage
        .first(label, Use::Taken)
        .filter(|_| !usage.any(label, &[Use::ByteIndexed, Use::WordIndexed]))?;
    lacks_zero(facts, object).then_some(())?;
    let suspect = unterminated(
        facts,
        taken,
        object,
        "this string has no zero byte to end it",
    )?;
    Some(suspect.related(facts, reader, "this goes on until a zero"))
}

/// A loop of the program's own that looks for the zero.
fn scanned(facts: &Facts, index: usize) -> Option<Suspect> {
    let is_scan = facts.at(index).mode == Mode::Indexed && seeks_zero(facts, index);
    let object = facts
        .global(index)
        .filter(|it| is_scan && lacks_zero(facts, it))?;
    unterminated(
        facts,
        index,
        object,
        "this looks for the zero byte at the end of a string that has none",
    )
}

fn seeks_zero(facts: &Facts, index: usize) -> bool {
    let is_test_of_zero = |&at: &usize| {
        matches!(
            facts.operation(at),
            Operation::Compute(Compute::CompareByte | Compute::CompareWord, _)
        ) && (facts.at(at).mode, facts.at(at).value) == (Mode::Immediate, 0)
    };
    let after = || facts.flow.graph.straight_after(index);
    let test = after()
        .take(3)
        .take_while(|&at| !facts.operation(at).jumps())
        .position(|at| is_test_of_zero(&at));
    let branch = after().nth(test.map_or(0, |distance| distance + 1));
    matches!(
        facts.operation(index),
        Operation::Compute(Compute::LoadByte, _)
    ) && branch.is_some_and(|at| {
        matches!(
            facts.operation(at),
            Operation::Branch(Condition::Equal | Condition::NotEqual)
        )
    })
}

fn number_as_text(facts: &Facts, index: usize, source: usize) -> Suspect {
    let message = format!(
        "`{}` holds a number, but STRO prints characters",
        facts.operand(index)
    );
    let suspect = facts.warn(index, Kind::WidthMismatch, message).related(
        facts,
        source,
        "it gets a number here",
    );
    suspect
        .help("print it with DECO")
        .fix(facts.with_mnemonic(index, "DECO"))
}

fn numbered_by(facts: &Facts, index: usize) -> Option<usize> {
    [Use::Input, Use::Counted, Use::Scaled]
        .into_iter()
        .find_map(|way| facts.first_use(index, way))
}

fn local_number(facts: &Facts, index: usize) -> Option<Suspect> {
    (facts.operation(index) == Operation::Trap(Trap::StringOutput)
        && facts.at(index).mode == Mode::Stack)
        .then_some(())?;
    Some(number_as_text(facts, index, numbered_by(facts, index)?))
}

/// A word variable that is filled from a table or with an address.
fn pointer_as_text(facts: &Facts, index: usize, object: &Object) -> Option<Suspect> {
    let store = facts
        .first_use(index, Use::WordWritten)
        .filter(|_| object.extent.len == 2)?;
    let load = facts.input(store)?.1.origin?;
    let is_from_table = facts
        .global(load)
        .is_some_and(|table| facts.at(table.first).is(Dot::Addrss));
    (is_from_table || facts.contents.stored_by(store).is_address()).then_some(())?;
    let name = facts.operand(index);
    let suspect = facts.warn(
        index,
        Kind::AddressAsValue,
        format!("`{name}` holds the address of a string, not its characters"),
    );
    let suspect = suspect
        .related(facts, store, "the address is stored here")
        .help(format!("to follow it, write `{name},n`"));
    Some(suspect.fix(facts.with_mode(index, Mode::Indirect)))
}

/// A `.BYTE` or a variable of one byte, with text or code after it.
fn lone_character(facts: &Facts, index: usize, object: &Object) -> Option<Suspect> {
    let bytes = facts.program.bytes.get(
        object.text.start.index()..=object.text.start.index() + usize::from(object.text.len),
    )?;
    let (&after, own) = bytes.split_last()?;
    let is_full = !own.contains(&0) || own.len() == 1 && may_change(facts, object);
    (after != 0 && is_full && !facts.at(object.first).is(Dot::Word)).then_some(())?;
    let suspect = facts.warn(
        index,
        Kind::UnterminatedString,
        "STRO runs on past this, since no zero byte follows it",
    );
    let help = "put `.BYTE 0` after it, or print one character with LDBA and `STBA charOut,d`";
    Some(
        suspect
            .related(
                facts,
                facts.program.index_at(object.extent.end() - 1),
                "it ends here",
            )
            .help(help),
    )
}

/// Whether a store may put a zero byte in its operand. A character that is typed or written out is none.
fn may_store_zero(facts: &Facts, index: usize) -> bool {
    let load = facts
        .input(index)
        .and_then(|(_, held)| held.origin.filter(|_| held.is_byte))
        .map(|at| facts.at(at));
    let is_character = load.is_some_and(|load| match load.mode {
        Mode::Immediate => load.value != 0,
        mode => mode == Mode::Direct && load.target() == facts.map.char_in,
    });
    facts.operation(index).stores()
        && !(is_character && facts.operation(index).width() == Width::Byte)
}

/// `zeroed` has the labels of the data that may be given a zero.
fn printed(facts: &Facts, index: usize, zeroed: &HashSet<usize>) -> Option<Suspect> {
    let (program, start) = (facts.program, Address(facts.at(index).value));
    let (object, first) = (facts.flow.data.object_at(start)?, program.index_at(start)?);
    if !facts.at(first).is(Dot::Ascii) {
        return match numbered_by(facts, index).filter(|_| object.extent.len == 2) {
            Some(source) => Some(number_as_text(facts, index, source)),
            None => pointer_as_text(facts, index, object).or_else(|| {
                lone_character(facts, index, object).filter(|_| object.extent.start == start)
            }),
        };
    }
    let end = object.text.start.index() + usize::from(object.text.len);
    let text = program
        .bytes
        .get(start.index()..end)
        .filter(|_| !object.label.is_some_and(|it| zeroed.contains(&it)))?;
    let Some(zero) = text.iter().position(|&byte| byte == 0) else {
        return unterminated(
            facts,
            index,
            object,
            "STRO runs past the end of its string, which has no zero byte",
        );
    };
    // Where strings are reached by number or by index, one line may hold several.
    let is_whole = object.text.len <= object.extent.len.saturating_add(2)
        && !may_change(facts, object)
        && matches!(facts.flow.meanings[index], Meaning::Global(_))
        && !facts.is_used(index, &[Use::ByteIndexed, Use::WordIndexed, Use::Taken]);
    let hidden = zero
        + text[zero..]
            .iter()
            .position(|&byte| byte != 0)
            .filter(|_| is_whole)?;
    let [ends, goes_on] = [zero, hidden].map(|offset| program.index_at(start + offset as u16));
    let (line, statement) = (ends?, facts.at(goes_on?));
    statement.is(Dot::Ascii).then_some(())?;
    let moved = format!(
        "{}\\x00\"",
        program
            .operand_text(statement)
            .replace(r"\x00", "")
            .strip_suffix('"')?
    );
    let fix = statement
        .operand
        .as_ref()
        .filter(|_| ends == goes_on)
        .map(|&(_, span)| Fix::replace(r"Move `\x00` to the end", span, moved));
    let suspect = facts.warn(
        line,
        Kind::TextAfterZero,
        r"STRO stops at `\x00`, so it never prints the text after it",
    );
    Some(
        suspect
            .related(facts, index, "printed here")
            .help(r"put `\x00` only at the very end")
            .fix(fix)
            .only_a_hint_if(ends != goes_on),
    )
}

fn closing_quote(statement: &Statement) -> Option<Span> {
    let Some((Literal::String(_), span)) = statement.operand else {
        return None;
    };
    statement.is(Dot::Ascii).then(|| Span::at(span.end - 1))
}

fn number_of_string(facts: &Facts, index: usize) -> Option<Suspect> {
    let object = facts
        .global(index)
        .filter(|it| facts.at(it.first).is(Dot::Ascii) && it.extent.len > 2)?;
    (!facts.flow.usage.may_change(object.label?)).then_some(())?;
    let suspect = facts.warn(
        index,
        Kind::WidthMismatch,
        format!(
            "`{}` is text, but DECO prints its first two bytes as a number",
            facts.operand(index)
        ),
    );
    Some(
        suspect
            .defined(facts)
            .help("print it with STRO")
            .fix(facts.with_mnemonic(index, "STRO")),
    )
}
