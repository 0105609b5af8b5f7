//! Values as text.

use super::{Scope, Value, Variable};
use crate::asm::{Cell, Format, Shape};
use crate::isa::{Address, Width};
use crate::text::quote_bytes;

/// Structs can nest to make any number of fields, so printing stops after this many.
const MOST_FIELDS: usize = 200;

impl Scope<'_> {
    /// A number as `5007 (0x138F)`; an array, struct or string whole.
    pub fn show(&self, value: &Value) -> String {
        let number = self.as_number(value);
        match (value, number) {
            (Value::Variable(Variable { ty, .. }), Ok(number)) if ty.size == 1 => {
                let is_character = matches!(
                    ty.shape,
                    Shape::Scalar(Cell {
                        format: Format::Character,
                        ..
                    })
                );
                let character = if is_character {
                    format!(" {}", quote_bytes(&[number as u8], '\''))
                } else {
                    String::new()
                };
                format!("{number} (0x{number:02X}){character}")
            }
            (_, Ok(number)) => format!("{number} (0x{:04X})", number as u16),
            (Value::Variable(variable), Err(_)) => self.brief(variable),
            (_, Err(error)) => error.to_string(),
        }
    }

    /// A variable in the one format that its tag asks for.
    pub fn brief(&self, variable: &Variable) -> String {
        self.brief_within(variable, &mut { MOST_FIELDS })
    }

    fn brief_within(&self, variable: &Variable, fields_left: &mut usize) -> String {
        match variable.ty.shape {
            Shape::Scalar(cell) => self.cell_text(variable.address, cell),
            Shape::Array(Cell {
                format: Format::Character,
                ..
            }) => {
                let bytes: Vec<u8> = variable
                    .extent()
                    .addresses()
                    .map(|address| self.state.memory.byte(address))
                    .collect();
                quote_bytes(
                    &bytes[..bytes
                        .iter()
                        .rposition(|&byte| byte != 0)
                        .map_or(0, |last| last + 1)],
                    '"',
                )
            }
            Shape::Array(cell) => {
                let cells = variable
                    .extent()
                    .addresses()
                    .step_by(cell.width.bytes().into());
                format!(
                    "[{}]",
                    cells
                        .map(|address| self.cell_text(address, cell))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Shape::Struct(_) => {
                let mut texts = Vec::new();
                for (name, member) in self.members(variable) {
                    let Some(left) = fields_left.checked_sub(1) else {
                        texts.push("...".into());
                        break;
                    };
                    *fields_left = left;
                    texts.push(format!(
                        "{name} = {}",
                        self.brief_within(&member, fields_left)
                    ));
                }
                format!("{{{}}}", texts.join(", "))
            }
        }
    }

    pub fn cell_text(&self, address: Address, cell: Cell) -> String {
        let number = self.read(address, cell);
        match (cell.format, cell.width) {
            (Format::Character, _) => quote_bytes(&[number as u8], '\''),
            (Format::Decimal, _) => number.to_string(),
            (Format::Hex, Width::Byte) => format!("0x{number:02X}"),
            (Format::Hex, Width::Word) => format!("0x{number:04X}"),
        }
    }
}
