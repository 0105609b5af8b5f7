//! The bus of the fast loop. It serves plain memory and the simple uses of the ports, and
//! declines everything else.

use std::hint::cold_path;

use super::bus::{Bus, WholeBus};
use super::input::Cursor;
use super::memory::Bytes;
use super::{Access, Call, CallStack, Guard, Input, OUTPUT_BATCH, Registers, Stop};
use crate::isa::{Address, Compute, Extent, MemoryMap, Register, Width};

/// The instruction has had no effect and is left to the full bus.
pub(super) struct Declined;

/// All of the machine that the fast loop may touch, apart from registers and memory.
pub(super) struct Devices {
    /// Any access that starts below here is to plain RAM.
    pub plain_end: Address,
    /// The ports' addresses. One that is not installed matches no address.
    char_in: usize,
    char_out: usize,
    /// The output port again, whose byte of memory keeps the last one printed.
    last_output: Address,
    pub has_system: bool,
    pub calls: CallStack,
    pub output: Vec<u8>,
    pub input: Input,
    pub cursor: Cursor,
}

pub(super) struct FastBus<'b, G: Guard> {
    pub guard: &'b mut G,
    pub plan: &'b G::Plan,
    pub quirks: bool,
    /// Only what it touches is yet to be filled in.
    pub access: Access,
    pub bytes: &'b mut Bytes,
    pub devices: &'b mut Devices,
    /// The two bytes after the opcode.
    pub specifier: u16,
}

impl<G: Guard> FastBus<'_, G> {
    #[inline(always)]
    fn touching(&self, start: Address, len: u16) -> Access {
        Access {
            touched: Extent::new(start, len),
            ..self.access
        }
    }

    #[inline(always)]
    fn address_at(&self, address: Address) -> Result<Address, Declined> {
        require(address < self.devices.plain_end)?;
        Ok(Address(self.word(address.index())))
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u16 {
        u16::from_be_bytes([self.bytes[index], self.bytes[index + 1]])
    }

    /// Not `copy_from_slice`, which stays a call unless the link is optimised.
    #[inline(always)]
    fn set_word(&mut self, index: usize, value: u16) {
        *self.bytes[index..]
            .first_chunk_mut()
            .expect("plain memory ends below the ports") = value.to_be_bytes();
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

impl<G: Guard> Bus for FastBus<'_, G> {
    type Exit = Declined;

    #[inline(always)]
    fn quirks(&self) -> bool {
        self.quirks
    }

    #[inline(always)]
    fn has_system(&self) -> bool {
        self.devices.has_system
    }

    #[inline(always)]
    fn call(&mut self, call: Call, return_address: Address) -> Result<(), Declined> {
        require(call.slot < self.devices.plain_end)?;
        require(self.devices.calls.try_push(call))?;
        if !self.guard.call(call) {
            cold_path();
            self.devices.calls.pop();
            return Err(Declined);
        }

        self.set_word(call.slot.index(), return_address.0);
        Ok(())
    }

    #[inline(always)]
    fn return_from(&mut self, slot: Address) -> Result<Address, Declined> {
        let address = self.address_at(slot)?;
        let (call, depth) = self.devices.calls.plain_pop(slot).ok_or(Declined)?;
        require(self.guard.leave(call, depth))?;
        self.devices.calls.pop();
        Ok(address)
    }

    #[inline(always)]
    fn specifier(&mut self, _: Address) -> Result<u16, Declined> {
        Ok(self.specifier)
    }

    #[inline(always)]
    fn pointer(&mut self, address: Address) -> Result<Address, Declined> {
        require(self.guard.pointer(address))?;
        self.address_at(address)
    }

    #[cfg_attr(optimised, inline(always))]
    fn read(&mut self, address: Address, width: Width) -> Result<u16, Declined> {
        require(
            self.guard
                .read(self.plan, self.touching(address, width.bytes())),
        )?;

        // Beyond plain memory, only a byte from the input port is served.
        if address >= self.devices.plain_end {
            cold_path();
            let Devices {
                char_in,
                input,
                cursor,
                ..
            } = &mut *self.devices;
            require(width == Width::Byte && address.index() == *char_in)?;
            return input.try_read(cursor).map(u16::from).ok_or(Declined);
        }

        Ok(match width {
            Width::Byte => self.bytes[address.index()].into(),
            Width::Word => self.word(address.index()),
        })
    }

    #[cfg_attr(optimised, inline(always))]
    fn write(&mut self, address: Address, width: Width, value: u16) -> Result<(), Declined> {
        let (index, access) = (address.index(), self.touching(address, width.bytes()));

        // Beyond plain memory, only a byte to the output port is served.
        if address >= self.devices.plain_end {
            let Devices {
                char_out, output, ..
            } = &mut *self.devices;
            require(width == Width::Byte && index == *char_out)?;
            // The full bus grows the buffer, or pauses the run.
            require(output.len() < output.capacity() && self.guard.write(self.plan, access))?;
            output.push(value as u8);
        } else {
            require(self.guard.write(self.plan, access))?;
        }

        match width {
            Width::Byte => self.bytes[index] = value as u8,
            Width::Word => self.set_word(index, value),
        }
        Ok(())
    }

    #[inline(always)]
    fn compute(
        &mut self,
        cpu: &Registers,
        what: (Compute, Register),
        operand: u16,
    ) -> Result<(), Declined> {
        require(
            self.guard
                .compute(self.plan, self.access.pc, cpu, what, operand),
        )
    }

    #[inline(always)]
    fn print(&mut self, text: &[u8]) -> Result<(), Declined> {
        self.bytes[self.devices.last_output.index()] = self.devices.print(text)?;
        Ok(())
    }

    #[inline(always)]
    fn print_string(&mut self, address: Address) -> Result<(), Declined> {
        let ram = self
            .bytes
            .get(address.index()..self.devices.plain_end.index())
            .ok_or(Declined)?;
        let text = std::ffi::CStr::from_bytes_until_nul(ram).map_err(|_| Declined)?;

        require(self.guard.string(
            self.plan,
            self.touching(address, text.count_bytes() as u16 + 1),
        ))?;
        if !text.is_empty() {
            self.bytes[self.devices.last_output.index()] = self.devices.print(text.to_bytes())?;
        }
        Ok(())
    }

    #[inline(always)]
    fn with_whole_bus<T>(
        &mut self,
        _: impl FnOnce(&mut dyn WholeBus) -> Result<T, Stop>,
    ) -> Result<T, Declined> {
        Err(Declined)
    }
}

impl Devices {
    pub fn new(map: MemoryMap, has_system: bool) -> Self {
        let index_if_installed = |port: Address| {
            if port <= map.top {
                port.index()
            } else {
                usize::MAX
            }
        };

        Self {
            plain_end: map.plain_end(),
            char_in: index_if_installed(map.char_in),
            char_out: index_if_installed(map.char_out),
            last_output: map.char_out,
            has_system,
            calls: CallStack::default(),
            output: Vec::new(),
            input: Input::default(),
            cursor: Cursor::default(),
        }
    }

    /// Outputs `text` and returns its last byte, which the output port keeps.
    #[inline]
    fn print(&mut self, text: &[u8]) -> Result<u8, Declined> {
        let last = *text.last().ok_or(Declined)?;
        require(self.output.len() < OUTPUT_BATCH)?;
        self.output.extend_from_slice(text);
        Ok(last)
    }
}
