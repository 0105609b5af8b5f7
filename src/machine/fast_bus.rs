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
pub(super) struct Devices<'m> {
    pub plain_end: Address,
    pub map: MemoryMap,
    pub has_system: bool,
    pub calls: CallStack,
    pub output: Vec<u8>,
    pub input: &'m Input,
    pub cursor: Cursor,
}

pub(super) struct FastBus<'b, 'm, const QUIRKS: bool> {
    pub bytes: &'b mut Bytes,
    pub devices: &'b mut Devices<'m>,
}

impl<const QUIRKS: bool> FastBus<'_, '_, QUIRKS> {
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

impl<const QUIRKS: bool> Bus for FastBus<'_, '_, QUIRKS> {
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
        self.write(call.slot, Width::Word, return_address.0)
    }

    #[inline(always)]
    fn return_from(&mut self, slot: Address) -> Result<Address, Declined> {
        let address = self.pointer(slot)?;
        require(self.devices.calls.try_leave(slot))?;
        Ok(address)
    }

    #[inline(always)]
    fn specifier(&mut self, pc: Address) -> Result<u16, Declined> {
        Ok(self.word(pc.index() + 1))
    }

    #[inline(always)]
    fn pointer(&mut self, address: Address) -> Result<Address, Declined> {
        self.read(address, Width::Word).map(Address)
    }

    #[inline(always)]
    fn read(&mut self, address: Address, width: Width) -> Result<u16, Declined> {
        if address >= self.devices.plain_end {
            cold_path();
            let Devices { map, input, cursor, .. } = &mut *self.devices;
            require(width == Width::Byte && address == map.char_in && address <= map.top)?;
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
            let Devices { map, output, .. } = &mut *self.devices;
            require(width == Width::Byte && address == map.char_out && address <= map.top)?;
            require(output.len() < OUTPUT_BATCH && output.len() < output.capacity())?;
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
        self.bytes[self.devices.map.char_out.index()] = self.devices.print(text)?;
        Ok(())
    }

    #[inline(always)]
    fn print_string(&mut self, address: Address) -> Result<(), Declined> {
        let ram = self.bytes.get(address.index()..self.devices.plain_end.index()).ok_or(Declined)?;
        let text = std::ffi::CStr::from_bytes_until_nul(ram).map_err(|_| Declined)?;
        self.bytes[self.devices.map.char_out.index()] = self.devices.print(text.to_bytes())?;
        Ok(())
    }

    #[inline(always)]
    fn with_full_bus<T>(&mut self, _: impl FnOnce(&mut FullBus) -> Result<T, Stop>) -> Result<T, Declined> {
        Err(Declined)
    }
}

impl Devices<'_> {
    /// Outputs `text` and returns its last byte, which the output port keeps.
    fn print(&mut self, text: &[u8]) -> Result<u8, Declined> {
        let last = *text.last().ok_or(Declined)?;
        require(self.output.len() < OUTPUT_BATCH)?;
        self.output.extend_from_slice(text);
        Ok(last)
    }
}
