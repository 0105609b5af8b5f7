//! The memory map.

use super::Address;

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
    pub const STANDARD: Self = Self {
        char_in: Address(0xFC15),
        char_out: Address(0xFC16),
        rom_start: Address(0xFC17),
        top: Address::MAX,
    };

    pub fn is_port(&self, address: Address) -> bool {
        address == self.char_in || address == self.char_out
    }

    pub fn is_rom(&self, address: Address) -> bool {
        (self.rom_start..=self.top).contains(&address) && !self.is_port(address)
    }

    /// Three bytes from any address below this are plain RAM, so one test serves a whole access.
    pub fn plain_end(&self) -> Address {
        Address(self.ram_end().0.saturating_sub(2))
    }

    /// The first address that is not plain RAM.
    pub fn ram_end(&self) -> Address {
        self.char_in.min(self.char_out).min(self.rom_start)
    }
}
