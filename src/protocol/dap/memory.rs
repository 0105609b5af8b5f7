//! Memory as bytes, and as instructions.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::frames::source_of;
use super::{Answer, Debuggee, text};
use crate::console::extent_of;
use crate::inspect::{Value as Target, Variable};
use crate::isa::{Address, Extent, decode};

const MOST_INSTRUCTIONS: i64 = 1 << 16;

fn number(reference: &str) -> Result<i64, String> {
    let hex = reference
        .strip_prefix("0x")
        .or(reference.strip_prefix("0X"));
    hex.map_or_else(
        || reference.parse(),
        |digits| i64::from_str_radix(digits, 16),
    )
    .map_err(|_| format!("`{reference}` is not an address"))
}

pub fn address(reference: &str) -> Result<Address, String> {
    u16::try_from(number(reference)?)
        .map(Address)
        .map_err(|_| format!("`{reference}` is not an address"))
}

/// The reference plus its offset, which may lie outside memory.
fn start(arguments: &Value) -> Result<i64, String> {
    Ok(number(text(arguments, "memoryReference")?)?
        .saturating_add(arguments["offset"].as_i64().unwrap_or(0)))
}

impl Debuggee {
    /// Of a variable, a number or an expression, as the console's `x` takes them.
    pub fn address_of(&self, place: &str) -> Answer {
        Ok(extent_of(self.session.scope(), place)
            .map_err(|error| error.to_string())?
            .start
            .0
            .into())
    }

    pub fn read_memory(&self, arguments: &Value) -> Answer {
        let (start, count) = (
            start(arguments)?,
            arguments["count"]
                .as_i64()
                .ok_or("`count` is missing")?
                .max(0),
        );
        let addresses =
            (0..count).map_while(|offset| u16::try_from(start.saturating_add(offset)).ok());
        let bytes: Vec<u8> = addresses
            .map(|address| self.session.state().memory.byte(Address(address)))
            .collect();
        let (address, unreadable) = (
            format!("0x{:04X}", start.max(0)),
            count - bytes.len() as i64,
        );
        Ok(
            json!({ "address": address, "data": BASE64_STANDARD.encode(&bytes), "unreadableBytes": unreadable }),
        )
    }

    pub fn write_memory(&mut self, arguments: &Value) -> Answer {
        let (start, bytes) = (
            start(arguments)?,
            BASE64_STANDARD
                .decode(text(arguments, "data")?)
                .map_err(|error| error.to_string())?,
        );
        if start < 0
            || start.saturating_add(bytes.len() as i64)
                > self.session.state().memory.map.ram_end().0.into()
        {
            return Err("only RAM can be written".into());
        }
        for (address, &byte) in Extent::new(Address(start as u16), bytes.len() as u16)
            .addresses()
            .zip(&bytes)
        {
            self.session
                .set(
                    "memory",
                    &Target::Variable(Variable::raw(Extent::new(address, 1))),
                    byte.into(),
                )
                .map_err(|error| error.to_string())?;
        }
        Ok(json!({ "bytesWritten": bytes.len() }))
    }

    /// Memory cannot be decoded backward, so it is swept from 0, keeping in step with the source and with `anchor`.
    fn rows(&self, anchor: Address) -> Vec<(Extent, bool)> {
        let (image, memory) = (self.session.image(), &self.session.state().memory);
        let mut next = 0;
        std::iter::from_fn(|| {
            let start = Address(u16::try_from(next).ok()?);
            let size = decode(memory.byte(start)).instruction.size();
            let is_data = image
                .locate(start)
                .is_some_and(|place| !place.statement.is_instruction())
                && start != anchor;
            let is_cut = (1..size).any(|offset| start + offset == anchor)
                || next + usize::from(size) > Address::COUNT;
            let len = if is_data || is_cut { 1 } else { size };
            next += usize::from(len);
            Some((Extent::new(start, len), is_data || is_cut))
        })
        .collect()
    }

    pub fn disassemble(&self, arguments: &Value, first_line: u32) -> Answer {
        let (image, memory) = (self.session.image(), &self.session.state().memory);
        let anchor = Address(start(arguments)?.clamp(0, 0xFFFF) as u16);
        let rows = self.rows(anchor);
        let first = (rows.partition_point(|(extent, _)| extent.start < anchor) as i64)
            .saturating_add(arguments["instructionOffset"].as_i64().unwrap_or(0));
        let count = arguments["instructionCount"]
            .as_i64()
            .ok_or("`instructionCount` is missing")?
            .clamp(0, MOST_INSTRUCTIONS);
        let instructions = (first..first.saturating_add(count)).map(|index| {
            let Some(&(extent, is_data)) = usize::try_from(index).ok().and_then(|index| rows.get(index)) else {
                let address = if index < 0 { "-1".into() } else { format!("0x{:X}", index.saturating_add(0x1_0000)) };
                return json!({ "address": address, "instruction": "", "presentationHint": "invalid" });
            };
            let bytes: Vec<String> =
                extent.addresses().map(|address| format!("{:02X}", memory.byte(address))).collect();
            let text =
                if is_data { format!(".BYTE 0x{}", bytes[0]) } else { image.instruction_at(memory, extent.start) };
            let (address, bytes) = (extent.start.to_string(), bytes.join(" "));
            let mut row = json!({ "address": address, "instructionBytes": bytes, "instruction": text });
            image.name_at(extent.start).inspect(|&name| row["symbol"] = name.into());
            if let Some(place) = image.locate(extent.start) {
                (row["location"], row["line"]) =
                    (source_of(image, place), (place.statement.line - 1 + first_line).into());
            }
            row
        });
        Ok(json!({ "instructions": instructions.collect::<Vec<_>>() }))
    }
}
