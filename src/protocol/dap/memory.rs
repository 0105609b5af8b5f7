//! Memory as bytes, and as instructions.
//!
//! A client may ask for what lies outside memory, so positions here are `i64`
//! until they are known to be addresses.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::error::RequestError;
use super::frames::source_of;
use super::wire::replies::{InstructionRow, Reply};
use super::wire::requests::{AddressOf, Disassemble, MemoryStart, ReadMemory, WriteMemory};
use super::{Answer, Debuggee};
use crate::console::extent_of_expression;
use crate::inspect::{Value, Variable};
use crate::isa::{Address, Extent, decode};

/// No more than this fit in memory.
const MOST_INSTRUCTIONS: i64 = Address::COUNT as i64;

fn number(reference: &str) -> Result<i64, RequestError> {
    let parsed = match reference.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => i64::from_str_radix(digits, 16),
        _ => reference.parse(),
    };
    parsed.map_err(|_| RequestError::NotAnAddress(reference.into()))
}

pub fn address(reference: &str) -> Result<Address, RequestError> {
    let address = u16::try_from(number(reference)?).map(Address);
    address.map_err(|_| RequestError::NotAnAddress(reference.into()))
}

impl MemoryStart {
    fn position(&self) -> Result<i64, RequestError> {
        let offset = self.offset.unwrap_or(0);
        Ok(number(&self.memory_reference)?.saturating_add(offset))
    }
}

/// The bytes of one row of a disassembly.
#[derive(Clone, Copy)]
struct Piece {
    extent: Extent,
    is_data: bool,
}

impl Debuggee {
    pub(super) fn address_of(&self, request: AddressOf) -> Answer {
        let extent = extent_of_expression(self.session.scope(), &request.place)?;
        Ok(Reply::Address(extent.start.0))
    }

    pub(super) fn read_memory(&self, request: ReadMemory) -> Answer {
        let start = request.start.position()?;
        let count = request.count.max(0);
        let memory = &self.session.state().memory;
        let bytes: Vec<u8> = (start..start.saturating_add(count))
            .map_while(|position| u16::try_from(position).ok())
            .map(|address| memory.byte(Address(address)))
            .collect();

        Ok(Reply::Memory {
            address: format!("0x{:04X}", start.max(0)),
            data: BASE64_STANDARD.encode(&bytes),
            unreadable_bytes: count - bytes.len() as i64,
        })
    }

    pub(super) fn write_memory(&mut self, request: WriteMemory) -> Answer {
        let start = request.start.position()?;
        let bytes = BASE64_STANDARD.decode(&request.data)?;
        let ram_end = self.session.state().memory.map.ram_end();
        if start < 0 || start.saturating_add(bytes.len() as i64) > ram_end.0.into() {
            return Err(RequestError::NotRam);
        }

        let extent = Extent::new(Address(start as u16), bytes.len() as u16);
        for (address, &byte) in extent.addresses().zip(&bytes) {
            let target = Value::Variable(Variable::raw(Extent::new(address, 1)));
            self.session.set("memory", &target, byte.into())?;
        }
        Ok(Reply::Written {
            bytes_written: bytes.len(),
        })
    }

    pub(super) fn disassemble(&self, request: Disassemble) -> Answer {
        let anchor = Address(request.start.position()?.clamp(0, u16::MAX.into()) as u16);
        let pieces = self.pieces(anchor);
        let at_anchor = pieces.partition_point(|piece| piece.extent.start < anchor) as i64;
        let first = at_anchor.saturating_add(request.instruction_offset.unwrap_or(0));
        let count = request.instruction_count.clamp(0, MOST_INSTRUCTIONS);

        let mut instructions = Vec::new();
        for index in first..first.saturating_add(count) {
            let piece = usize::try_from(index).ok().and_then(|at| pieces.get(at));
            instructions.push(match piece {
                Some(&piece) => self.row(piece),
                None => filler(index),
            });
        }
        Ok(Reply::Instructions { instructions })
    }

    /// Memory cannot be decoded backward, so it is swept from 0, keeping in
    /// step with the source and with `anchor`.
    fn pieces(&self, anchor: Address) -> Vec<Piece> {
        let memory = &self.session.state().memory;
        let mut pieces = Vec::new();
        let mut next = 0;

        while next < Address::COUNT {
            let start = Address(next as u16);
            let size = decode(memory.byte(start)).instruction.size();
            let place = self.session.image().locate(start);
            let is_declared_data = place.is_some_and(|place| !place.statement.is_instruction());
            let covers_anchor = (1..size).any(|offset| start + offset == anchor);
            let passes_the_end = next + usize::from(size) > Address::COUNT;

            let is_data = (is_declared_data && start != anchor) || covers_anchor || passes_the_end;
            let extent = Extent::new(start, if is_data { 1 } else { size });
            pieces.push(Piece { extent, is_data });
            next += usize::from(extent.len);
        }
        pieces
    }

    fn row(&self, Piece { extent, is_data }: Piece) -> InstructionRow {
        let image = self.session.image();
        let memory = &self.session.state().memory;
        let in_hex = |address| format!("{:02X}", memory.byte(address));
        let bytes: Vec<String> = extent.addresses().map(in_hex).collect();
        let instruction = if is_data {
            format!(".BYTE 0x{}", in_hex(extent.start))
        } else {
            image.instruction_at(memory, extent.start)
        };

        let place = image.locate(extent.start);
        InstructionRow {
            address: extent.start.to_string(),
            instruction,
            instruction_bytes: Some(bytes.join(" ")),
            symbol: image.name_at(extent.start).map(String::from),
            location: place.map(|place| source_of(image, place)),
            line: place.map(|place| self.lines.of(place)),
            presentation_hint: None,
        }
    }
}

/// A client must get as many rows as it asked for, even outside memory.
fn filler(index: i64) -> InstructionRow {
    let address = if index < 0 {
        "-1".into()
    } else {
        format!("0x{:X}", index.saturating_add(Address::COUNT as i64))
    };
    InstructionRow {
        address,
        presentation_hint: Some("invalid"),
        ..InstructionRow::default()
    }
}
