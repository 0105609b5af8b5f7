//! The ways that a command can name a place in the program.

use super::command::{Done, not_understood};
use crate::asm::Program;
use crate::debug::Session;
use crate::inspect::{Scope, Value};
use crate::isa::{Address, Extent};
use crate::text::excerpt;

/// A line number, `FILE:LINE`, a label or `*ADDRESS`, as a line of some source.
pub fn source_line<'s>(session: &'s Session, text: &str) -> Done<(&'s Program, u32)> {
    let image = session.image();
    let (file, number) = text.rsplit_once(':').unwrap_or(("", text));
    if let Ok(line) = number.parse::<u32>() {
        return match image
            .programs()
            .find(|program| program.source.name.ends_with(file))
        {
            Some(program) if (1..=program.source.line_count()).contains(&line) => {
                Ok((program, line))
            }
            Some(program) => not_understood(format!("{} has no line {line}", program.source.name)),
            None => not_understood(format!("there is no source file `{}`", excerpt(file))),
        };
    }
    if text.starts_with('*') {
        let address = instruction_address(session, text)?;
        let place = image
            .locate(address)
            .map(|place| (place.program, place.statement.line));
        return place.map_or_else(
            || not_understood(format!("{address} has no source line")),
            Ok,
        );
    }
    if text.starts_with("0x") {
        return not_understood(format!("an address needs a star: *{}", excerpt(text)));
    }
    let defined = image
        .programs()
        .find_map(|program| Some((program, program.definition(text)?.line)));
    Ok(defined.ok_or_else(|| session.scope().unknown(text))?)
}

/// The same, as the address of the first instruction there or after.
pub fn instruction_address(session: &Session, text: &str) -> Done<Address> {
    if let Some(address) = text.strip_prefix('*') {
        return Ok(extent_of(session.scope(), address)?.start);
    }
    let (program, line) = source_line(session, text)?;
    if program.definition(text).is_some_and(|it| {
        !it.is_instruction() && (it.extent.len > 0 || program.address_of(text).is_none())
    }) {
        return not_understood(format!(
            "`{text}` is not an instruction's label; for data, try `watch {text}`"
        ));
    }
    let instruction = program.instruction_from(line);
    instruction.map_or_else(
        || not_understood(format!("there is no instruction from line {line} on")),
        |it| Ok(it.address()),
    )
}

/// Four hex digits as a dump or a listing prints them, unless they could as well be decimal.
pub fn dumped_address(text: &str) -> Option<Address> {
    let is_hex = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_hex && (text.starts_with('0') || text.parse::<u16>().is_err()))
        .then(|| u16::from_str_radix(text, 16).ok().map(Address))?
}

/// A variable's own bytes, or else the place whose address is the value.
pub fn extent_of(scope: Scope, text: &str) -> Done<Extent> {
    if let Some(address) = dumped_address(text).filter(|_| {
        scope
            .image
            .programs()
            .all(|program| program.symbol(text).is_none())
    }) {
        return Ok(Extent::new(address, 0));
    }
    extent_of_expression(scope, text)
}

/// The same, with numbers read only as in any other expression: decimal, or hex after `0x`.
pub fn extent_of_expression(scope: Scope, text: &str) -> Done<Extent> {
    Ok(match scope.evaluate(&text.parse()?)? {
        Value::Variable(variable) => variable.extent(),
        other => Extent::new(Address(scope.as_number(&other)? as u16), 0),
    })
}
