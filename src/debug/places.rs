//! The ways that a command can name a place in the program.

use super::Debugger;
use super::command::{Done, not_understood};
use crate::asm::Program;
use crate::inspect::{Expression, Value};
use crate::isa::{Address, Extent};
use crate::text::excerpt;

impl<'i> Debugger<'i> {
    /// A line number, `FILE:LINE`, a label or `*ADDRESS`, as a line of some source.
    pub(super) fn source_line(&self, text: &str) -> Done<(&'i Program, u32)> {
        let (file, number) = text.rsplit_once(':').unwrap_or(("", text));
        if let Ok(line) = number.parse::<u32>() {
            let program = self.image.programs().find(|program| program.source.name.ends_with(file));
            return match program {
                Some(program) if (1..=program.source.line_count()).contains(&line) => Ok((program, line)),
                Some(program) => not_understood(format!("{} has no line {line}", program.source.name)),
                None => not_understood(format!("there is no source file `{}`", excerpt(file))),
            };
        }
        if text.starts_with('*') {
            let address = self.instruction_address(text)?;
            let place = self.image.locate(address).map(|place| (place.program, place.statement.line));
            return place.map_or_else(|| not_understood(format!("{address} has no source line")), Ok);
        }
        if text.starts_with("0x") {
            return not_understood(format!("an address needs a star: *{}", excerpt(text)));
        }
        let defined = self.image.programs().find_map(|program| Some((program, program.definition(text)?.line)));
        Ok(defined.ok_or_else(|| self.scope().unknown(text))?)
    }

    /// The same, as the address of the first instruction there or after.
    pub(super) fn instruction_address(&self, text: &str) -> Done<Address> {
        if let Some(address) = text.strip_prefix('*') {
            return Ok(self.extent_of(&address.parse()?)?.start);
        }
        let (program, line) = self.source_line(text)?;
        if program
            .definition(text)
            .is_some_and(|it| !it.is_instruction() && (it.extent.len > 0 || program.address_of(text).is_none()))
        {
            return not_understood(format!("`{text}` is not an instruction's label; for data, try `watch {text}`"));
        }
        let instruction = program.instruction_from(line);
        instruction.map_or_else(
            || not_understood(format!("there is no instruction from line {line} on")),
            |it| Ok(it.address()),
        )
    }

    /// A variable's own bytes, or else the place whose address is the value.
    pub(super) fn extent_of(&self, expression: &Expression) -> Done<Extent> {
        Ok(match self.scope().evaluate(expression)? {
            Value::Variable(variable) => variable.extent(),
            other => Extent::new(Address(self.scope().as_number(&other)? as u16), 0),
        })
    }
}
