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
        let Some(program) = image.programs().find(|it| it.source.name.ends_with(file)) else {
            return not_understood(format!("there is no source file `{}`", excerpt(file)));
        };
        if !(1..=program.source.line_count()).contains(&line) {
            return not_understood(format!("{} has no line {line}", program.source.name));
        }
        return Ok((program, line));
    }

    if text.starts_with('*') {
        let address = instruction_address(session, text)?;
        return match image.locate(address) {
            Some(place) => Ok((place.program, place.statement.line)),
            None => not_understood(format!("{address} has no source line")),
        };
    }
    if text.starts_with("0x") {
        return not_understood(format!("an address needs a star: *{}", excerpt(text)));
    }

    for program in image.programs() {
        if let Some(definition) = program.definition(text) {
            return Ok((program, definition.line));
        }
    }
    Err(session.scope().unknown(text).into())
}

/// The same, as the address of the first instruction there or after.
pub fn instruction_address(session: &Session, text: &str) -> Done<Address> {
    if let Some(address) = text.strip_prefix('*') {
        return Ok(extent_of(session.scope(), address)?.start);
    }

    let (program, line) = source_line(session, text)?;
    let names_data = program.definition(text).is_some_and(|definition| {
        let is_constant = program.address_of(text).is_none();
        !definition.is_instruction() && (definition.extent.len > 0 || is_constant)
    });
    if names_data {
        return not_understood(format!(
            "`{text}` is not an instruction's label; for data, try `watch {text}`"
        ));
    }

    match program.instruction_from(line) {
        Some(instruction) => Ok(instruction.address()),
        None => not_understood(format!("there is no instruction from line {line} on")),
    }
}

/// Four hex digits as a dump or a listing prints them, unless they could as well be decimal.
pub fn dumped_address(text: &str) -> Option<Address> {
    let is_hex = text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let could_be_decimal = !text.starts_with('0') && text.parse::<u16>().is_ok();
    if !is_hex || could_be_decimal {
        return None;
    }
    u16::from_str_radix(text, 16).ok().map(Address)
}

/// A variable's own bytes, or else the place whose address is the value.
pub fn extent_of(scope: Scope, text: &str) -> Done<Extent> {
    let is_symbol = scope.image.programs().any(|it| it.symbol(text).is_some());
    match dumped_address(text) {
        Some(address) if !is_symbol => Ok(Extent::new(address, 0)),
        _ => extent_of_expression(scope, text),
    }
}

/// The same, with numbers read only as in any other expression: decimal, or hex after `0x`.
pub fn extent_of_expression(scope: Scope, text: &str) -> Done<Extent> {
    Ok(match scope.evaluate(&text.parse()?)? {
        Value::Variable(variable) => variable.extent(),
        other => Extent::new(Address(scope.as_number(&other)? as u16), 0),
    })
}
