//! The bytes of memory.

use crate::isa::{Address, MemoryMap, Width};

/// Spare bytes after the last address, so that fetching two instructions needs no bounds check.
const PADDING: usize = 5;

pub(super) type Bytes = [u8; Address::COUNT + PADDING];

/// The words at the end of ROM that the hardware reads, by their distance from the last address.
#[derive(Clone, Copy)]
pub(super) enum Vector {
    UserSp = 11,
    SystemSp = 9,
    TrapEntry = 1,
}

/// What a trap saves, each with its offset in the frame and its size.
pub const SAVED_REGISTERS: [(&str, u16, u16); 6] = [
    ("NZVC", 0, 1),
    ("A", 1, 2),
    ("X", 3, 2),
    ("PC", 5, 2),
    ("SP", 7, 2),
    ("opcode", 9, 1),
];
pub(super) const TRAP_FRAME_SIZE: u16 = 10;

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
        let vectors = STANDARD_VECTORS.map(u16::to_be_bytes);
        Self::with_rom(vectors.as_flattened(), MemoryMap::STANDARD)
    }

    /// A memory that has `rom` up against its last address.
    pub(super) fn with_rom(rom: &[u8], map: MemoryMap) -> Self {
        let mut memory = Self {
            bytes: Box::new([0; _]),
            map,
        };
        let installed = memory.bytes[..=map.top.index()].iter_mut();
        for (cell, &byte) in installed.rev().zip(rom.iter().rev()) {
            *cell = byte;
        }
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

    /// A word that does not wrap round the end of memory.
    #[inline(always)]
    pub(super) fn plain_word(&self, address: Address) -> u16 {
        u16::from_be_bytes([self.bytes[address.index()], self.bytes[address.index() + 1]])
    }

    #[inline(always)]
    pub(super) fn set_plain_word(&mut self, address: Address, word: u16) {
        self.bytes[address.index()..][..2].copy_from_slice(&word.to_be_bytes());
    }

    pub fn user_stack_top(&self) -> Address {
        self.vector(Vector::UserSp)
    }

    /// Where a trap saves the registers.
    pub fn trap_frame(&self) -> Address {
        self.vector(Vector::SystemSp) - TRAP_FRAME_SIZE
    }

    pub(super) fn vector(&self, vector: Vector) -> Address {
        Address(self.word(self.map.top - vector as u16))
    }
}
