//! Values as text.

use super::{Scope, Value, Variable};
use crate::asm::{CellType, Format, Shape};
use crate::isa::{Address, Width};
use crate::text::quote_bytes;

/// Structs can nest to make any number of fields, so printing stops after this many.
const MOST_FIELDS: usize = 200;

fn byte_text(variable: &Variable, number: i32) -> String {
    let text = format!("{number} (0x{number:02X})");
    match variable.ty.shape {
        Shape::Scalar(cell) if cell.format == Format::Character => {
            format!("{text} {}", quote_bytes(&[number as u8], '\''))
        }
        _ => text,
    }
}

impl Scope<'_> {
    /// A number as `5007 (0x138F)`; an array, struct or string whole.
    pub fn show(&self, value: &Value) -> String {
        match (value, self.as_number(value)) {
            (Value::Variable(variable), Ok(number)) if variable.ty.size == 1 => {
                byte_text(variable, number)
            }
            (_, Ok(number)) => format!("{number} (0x{:04X})", number as u16),
            (Value::Variable(variable), Err(_)) => self.brief(variable),
            (_, Err(error)) => error.to_string(),
        }
    }

    /// A variable in the one format that its tag asks for.
    pub fn brief(&self, variable: &Variable) -> String {
        let mut fields_left = MOST_FIELDS;
        self.brief_within(variable, &mut fields_left)
    }

    fn brief_within(&self, variable: &Variable, fields_left: &mut usize) -> String {
        match variable.ty.shape {
            Shape::Scalar(cell) => self.cell_text(variable.address, cell),
            Shape::Array(cell) if cell.format == Format::Character => self.string_text(variable),
            Shape::Array(cell) => self.array_text(variable, cell),
            Shape::Struct(_) => self.struct_text(variable, fields_left),
        }
    }

    /// The zeros at the end are left out.
    fn string_text(&self, string: &Variable) -> String {
        let addresses = string.extent().addresses();
        let mut bytes: Vec<u8> = addresses.map(|it| self.state.memory.byte(it)).collect();
        while bytes.last() == Some(&0) {
            bytes.pop();
        }
        quote_bytes(&bytes, '"')
    }

    fn array_text(&self, array: &Variable, cell: CellType) -> String {
        let starts = array
            .extent()
            .addresses()
            .step_by(cell.width.bytes().into());
        let texts: Vec<String> = starts.map(|start| self.cell_text(start, cell)).collect();
        format!("[{}]", texts.join(", "))
    }

    fn struct_text(&self, variable: &Variable, fields_left: &mut usize) -> String {
        let mut texts = Vec::new();
        for (name, member) in self.members(variable) {
            if *fields_left == 0 {
                texts.push("...".into());
                break;
            }

            *fields_left -= 1;
            let value = self.brief_within(&member, fields_left);
            texts.push(format!("{name} = {value}"));
        }
        format!("{{{}}}", texts.join(", "))
    }

    pub fn cell_text(&self, address: Address, cell: CellType) -> String {
        let number = self.read(address, cell);
        match (cell.format, cell.width) {
            (Format::Character, _) => quote_bytes(&[number as u8], '\''),
            (Format::Decimal, _) => number.to_string(),
            (Format::Hex, Width::Byte) => format!("0x{number:02X}"),
            (Format::Hex, Width::Word) => format!("0x{number:04X}"),
        }
    }
}
