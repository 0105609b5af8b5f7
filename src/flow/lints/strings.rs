//! Strings that STRO does not print as they are written.

use super::{Facts, Suspect, Topic};
use crate::asm::{Dot, Literal, Statement};
use crate::diagnostic::{Fix, Span};
use crate::flow::{Kind, Meaning, Use};
use crate::isa::{Address, Mode, Operation, Trap};

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let direct = || facts.instructions().filter(|&index| facts.at(index).mode == Mode::Direct);
    let mut seen = std::collections::HashSet::new();
    for index in direct().filter(|&index| seen.insert((facts.at(index).value, facts.mnemonic(index)))) {
        found.extend(match facts.operation(index) {
            Operation::Trap(Trap::StringOutput) => printed(facts, index),
            Operation::Trap(Trap::DecimalOutput) => number_of_string(facts, index),
            _ => None,
        });
    }
}

fn printed(facts: &Facts, index: usize) -> Option<Suspect> {
    let (program, start) = (facts.program, Address(facts.at(index).value));
    let (object, first) = (facts.flow.data.object_at(start)?, program.index_at(start)?);
    if !facts.at(first).is(Dot::Ascii) {
        let input = facts.first_use(index, Use::Input).filter(|_| object.extent.len == 2)?;
        let suspect = facts.warn(
            index,
            Kind::WidthMismatch,
            format!("`{}` holds a number, but STRO prints characters", facts.operand(index)),
        );
        return Some(
            suspect
                .related(facts, input, "read as a number here")
                .help("print it with DECO")
                .fix(facts.with_mnemonic(index, "DECO")),
        );
    }
    let may_change = object
        .label
        .is_some_and(|label| facts.flow.usage.any(label, &[Use::ByteWritten, Use::WordWritten, Use::WrittenIndexed]));
    let text = program
        .bytes
        .get(start.index()..object.text.start.index() + usize::from(object.text.len))
        .filter(|_| !may_change)?;
    let Some(zero) = text.iter().position(|&byte| byte == 0) else {
        let last = program.index_at(object.extent.end() - 1)?;
        let suspect =
            facts.warn(index, Kind::UnterminatedString, "STRO runs past the end of its string, which has no zero byte");
        let fix = closing_quote(facts.at(last)).map(|quote| Fix::replace(r"Add `\x00`", quote, r"\x00"));
        return Some(
            suspect
                .related(facts, last, "the string ends here")
                .help(r"end the string with `\x00`")
                .fix(fix)
                .about(Topic::Line(last)),
        );
    };
    // Where strings are reached by number or by index, one line may hold several.
    let is_whole = matches!(facts.flow.meanings[index], Meaning::Global(_))
        && !facts.is_used(index, &[Use::ByteIndexed, Use::WordIndexed, Use::Taken]);
    let hidden = zero + text[zero..].iter().position(|&byte| byte != 0).filter(|_| is_whole)?;
    let [ends, goes_on] = [zero, hidden].map(|offset| program.index_at(start + offset as u16));
    let (line, statement) = (ends?, facts.at(goes_on?));
    statement.is(Dot::Ascii).then_some(())?;
    let moved = format!("{}\\x00\"", program.operand_text(statement).replace(r"\x00", "").strip_suffix('"')?);
    let fix = statement
        .operand
        .as_ref()
        .filter(|_| ends == goes_on)
        .map(|&(_, span)| Fix::replace(r"Move `\x00` to the end", span, moved));
    let suspect = facts.warn(line, Kind::TextAfterZero, r"STRO stops at `\x00`, so it never prints the text after it");
    Some(
        suspect
            .related(facts, index, "printed here")
            .help(r"put `\x00` only at the very end")
            .fix(fix)
            .only_a_hint_if(ends != goes_on),
    )
}

fn closing_quote(statement: &Statement) -> Option<Span> {
    let Some((Literal::String(_), span)) = statement.operand else { return None };
    statement.is(Dot::Ascii).then(|| Span::at(span.end - 1))
}

fn number_of_string(facts: &Facts, index: usize) -> Option<Suspect> {
    let object = facts.global(index).filter(|it| facts.at(it.first).is(Dot::Ascii) && it.extent.len > 2)?;
    (!facts.flow.usage.may_change(object.label?)).then_some(())?;
    let suspect = facts.warn(
        index,
        Kind::WidthMismatch,
        format!("`{}` is text, but DECO prints its first two bytes as a number", facts.operand(index)),
    );
    Some(suspect.defined(facts).help("print it with STRO").fix(facts.with_mnemonic(index, "STRO")))
}
