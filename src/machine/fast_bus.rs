//! The bus of the fast loop. It serves plain memory and the simple uses of the ports, and
//! declines everything else.

use std::hint::cold_path;

use super::execute::Bus;
use super::full_bus::FullBus;
use super::input::Cursor;
use super::memory::Bytes;
use super::{Call, CallStack, Input, OUTPUT_BATCH, Stop};
use crate::isa::{Address, MemoryMap, Width};

/// The instruction has had no effect and is left to the full bus.
pub(super) struct Declined;

/// All of the machine that the fast loop may touch, apart from registers and memory.
pub(super) struct Devices {
    pub plain_end: Address,
    /// The ports' addresses. One that is not installed matches no address.
    char_in: usize,
    char_out: usize,
    last_output: Address,
    pub has_system: bool,
    pub calls: CallStack,
    pub output: Vec<u8>,
    pub input: Input,
    pub cursor: Cursor,
}

pub(super) struct FastBus<'b, const QUIRKS: bool> {
    pub bytes: &'b mut Bytes,
    pub devices: &'b mut Devices,
    /// The two bytes after the opcode.
    pub specifier: u16,
}

impl<const QUIRKS: bool> FastBus<'_, QUIRKS> {
    #[inline(always)]
    fn word(&self, index: usize) -> u16 {
        u16::from_be_bytes([self.bytes[index], self.bytes[index + 1]])
    }
}

/// Declines a request that is seldom made.
#[inline(always)]
fn require(condition: bool) -> Result<(), Declined> {
    if condition {
        Ok(())
    } else {
        cold_path();
        Err(Declined)
    }
}

impl<const QUIRKS: bool> Bus for FastBus<'_, QUIRKS> {
    type Exit = Declined;

    #[inline(always)]
    fn quirks(&self) -> bool {
        QUIRKS
    }

    #[inline(always)]
    fn has_system(&self) -> bool {
        self.devices.has_system
    }

    #[inline(always)]
    fn call(&mut self, call: Call, return_address: Address) -> Result<(), Declined> {
        require(call.slot < self.devices.plain_end && self.devices.calls.try_enter(call))?;
        self.bytes[call.slot.index()..][..2].copy_from_slice(&return_address.0.to_be_bytes());
        Ok(())
    }

    #[inline(always)]
    fn return_from(&mut self, slot: Address) -> Result<Address, Declined> {
        let address = self.pointer(slot)?;
        require(self.devices.calls.try_leave(slot))?;
        Ok(address)
    }

    #[inline(always)]
    fn specifier(&mut self, _: Address) -> Result<u16, Declined> {
        Ok(self.specifier)
    }

    #[inline(always)]
    fn pointer(&mut self, address: Address) -> Result<Address, Declined> {
        self.read(address, Width::Word).map(Address)
    }

    #[inline(always)]
    fn read(&mut self, address: Address, width: Width) -> Result<u16, Declined> {
        if address >= self.devices.plain_end {
            cold_path();
            let Devices { char_in, input, cursor, .. } = &mut *self.devices;
            require(width == Width::Byte && address.index() == *char_in)?;
            return input.try_read(cursor).map(u16::from).ok_or(Declined);
        }
        Ok(match width {
            Width::Byte => self.bytes[address.index()].into(),
            Width::Word => self.word(address.index()),
        })
    }

    #[inline(always)]
    fn write(&mut self, address: Address, width: Width, value: u16) -> Result<(), Declined> {
        let index = address.index();
        if address >= self.devices.plain_end {
            let Devices { char_out, output, .. } = &mut *self.devices;
            require(width == Width::Byte && index == *char_out)?;
            // The full bus grows the buffer, or pauses the run.
            require(output.len() < output.capacity())?;
            output.push(value as u8);
        }
        match width {
            Width::Byte => self.bytes[index] = value as u8,
            Width::Word => self.bytes[index..index + 2].copy_from_slice(&value.to_be_bytes()),
        }
        Ok(())
    }

    #[inline(always)]
    fn print(&mut self, text: &[u8]) -> Result<(), Declined> {
        self.bytes[self.devices.last_output.index()] = self.devices.print(text)?;
        Ok(())
    }

    #[inline(always)]
    fn print_string(&mut self, address: Address) -> Result<(), Declined> {
        let ram = self.bytes.get(address.index()..self.devices.plain_end.index()).ok_or(Declined)?;
        let text = std::ffi::CStr::from_bytes_until_nul(ram).map_err(|_| Declined)?;
        self.bytes[self.devices.last_output.index()] = self.devices.print(text.to_bytes())?;
        Ok(())
    }

    #[inline(always)]
    fn with_full_bus<T>(&mut self, _: impl FnOnce(&mut FullBus) -> Result<T, Stop>) -> Result<T, Declined> {
        Err(Declined)
    }
}

impl Devices {
    pub fn new(map: MemoryMap, has_system: bool) -> Self {
        let (calls, output, input, cursor) = Default::default();
        let [char_in, char_out] =
            [map.char_in, map.char_out].map(|port| if port <= map.top { port.index() } else { usize::MAX });
        Self {
            plain_end: map.plain_end(),
            char_in,
            char_out,
            last_output: map.char_out,
            has_system,
            calls,
            output,
            input,
            cursor,
        }
    }

    /// Outputs `text` and returns its last byte, which the output port keeps.
    fn print(&mut self, text: &[u8]) -> Result<u8, Declined> {
        let last = *text.last().ok_or(Declined)?;
        require(self.output.len() < OUTPUT_BATCH)?;
        self.output.extend_from_slice(text);
        Ok(last)
    }
}
