//! The bytes of memory, and the map that says which of them are ports and ROM.

use crate::isa::{Address, Width};

/// Spare bytes after the last address, so that a wide load needs no bounds check.
const PADDING: usize = 3;

pub(super) type Bytes = [u8; Address::COUNT + PADDING];

/// Where the ports and the ROM lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryMap {
    pub char_in: Address,
    pub char_out: Address,
    pub rom_start: Address,
    /// The last installed address, where the ROM ends.
    pub top: Address,
}

impl MemoryMap {
    pub const STANDARD: Self =
        Self { char_in: Address(0xFC15), char_out: Address(0xFC16), rom_start: Address(0xFC17), top: Address::MAX };

    pub fn is_port(&self, address: Address) -> bool {
        address == self.char_in || address == self.char_out
    }

    pub fn is_rom(&self, address: Address) -> bool {
        (self.rom_start..=self.top).contains(&address) && !self.is_port(address)
    }

    /// Three bytes from any address below this are plain RAM, so one test serves a whole access.
    pub(super) fn plain_end(&self) -> Address {
        Address(self.ram_end().0.saturating_sub(2))
    }

    /// The first address that is not plain RAM.
    pub fn ram_end(&self) -> Address {
        self.char_in.min(self.char_out).min(self.rom_start)
    }
}

/// The words at the end of ROM that the hardware reads, by their distance from the last address.
#[derive(Clone, Copy)]
pub(super) enum Vector {
    UserSp = 11,
    SystemSp = 9,
    TrapEntry = 1,
}

/// The six vectors of the standard operating system.
const STANDARD_VECTORS: [u16; 6] = [0xFB8F, 0xFC0F, 0xFC15, 0xFC16, 0xFC17, 0xFC52];

#[derive(Clone, PartialEq, Eq)]
pub struct Memory {
    pub(super) bytes: Box<Bytes>,
    pub map: MemoryMap,
}

impl Memory {
    /// The standard memory, whose ROM holds only the vectors.
    pub(super) fn standard() -> Self {
        Self::with_rom(STANDARD_VECTORS.map(u16::to_be_bytes).as_flattened(), MemoryMap::STANDARD)
    }

    /// A memory that has `rom` up against its last address.
    pub(super) fn with_rom(rom: &[u8], map: MemoryMap) -> Self {
        let mut memory = Self { bytes: Box::new([0; _]), map };
        let installed = memory.bytes[..=map.top.index()].iter_mut();
        installed.rev().zip(rom.iter().rev()).for_each(|(cell, &byte)| *cell = byte);
        memory
    }

    /// Copies `image` to address 0 upward, stopping before `end`.
    pub(super) fn load(&mut self, image: &[u8], end: usize) {
        let len = image.len().min(end);
        self.bytes[..len].copy_from_slice(&image[..len]);
        for port in [self.map.char_in, self.map.char_out] {
            self.set_byte(port, 0);
        }
    }

    /// Looks at a byte without the effect that reading a port has.
    pub fn byte(&self, address: Address) -> u8 {
        self.bytes[address.index()]
    }

    pub fn word(&self, address: Address) -> u16 {
        u16::from_be_bytes([self.byte(address), self.byte(address + 1)])
    }

    pub fn value(&self, address: Address, width: Width) -> u16 {
        match width {
            Width::Byte => self.byte(address).into(),
            Width::Word => self.word(address),
        }
    }

    /// Changes a byte without regard to ports and ROM.
    pub fn set_byte(&mut self, address: Address, byte: u8) {
        self.bytes[address.index()] = byte;
    }

    pub(super) fn vector(&self, vector: Vector) -> Address {
        Address(self.word(self.map.top - vector as u16))
    }
}
