//! What the CPU and memory hold between two cycles.

use std::collections::BTreeMap;
use std::fmt;

use super::Bus;
use crate::isa::Address;

/// One byte or flag of the CPU: a cell of the bank, or what lies beside the bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u8);

pub const BANK_SIZE: u8 = 32;
const FIRST_CONSTANT: u8 = 22;
const CONSTANTS: [u8; 10] = [0x00, 0x01, 0x02, 0x03, 0x04, 0x08, 0xF0, 0xF6, 0xFE, 0xFF];

impl Slot {
    pub const OPCODE: Self = Self(8);
    pub const MARA: Self = Self(32);
    pub const MARB: Self = Self(33);
    pub const MDR: Self = Self(34);
    pub const MDRE: Self = Self(35);
    pub const MDRO: Self = Self(36);
    pub const N: Self = Self(37);
    pub const Z: Self = Self(38);
    pub const V: Self = Self(39);
    pub const C: Self = Self(40);
    pub const S: Self = Self(41);
    const COUNT: usize = 42;

    /// The cell that the signal A, B or C names with `number`.
    pub fn cell(number: u8) -> Self {
        Self(number % BANK_SIZE)
    }

    pub fn is_flag(self) -> bool {
        self >= Self::N
    }

    /// Its number, if it is a cell of the bank.
    pub fn number(self) -> Option<u8> {
        Some(self.0).filter(|&number| number < BANK_SIZE)
    }

    /// Its value, if it is one of the bank's constants.
    pub fn constant(self) -> Option<u8> {
        let index = self.0.checked_sub(FIRST_CONSTANT)?;
        CONSTANTS.get(usize::from(index)).copied()
    }

    /// The register that it is part of. A constant has none.
    pub fn register(self) -> Option<Register> {
        let holds_it = |register: &Register| register.slots().any(|slot| slot == self);
        Register::ALL.into_iter().find(holds_it)
    }

    /// Which byte of a word it is. The operand specifier counts as a word.
    pub fn half(self) -> Option<Half> {
        match self.0 {
            0 | 2 | 4 | 6 | 9 | 12 | 14 | 16 | 18 | 20 => Some(Half::High),
            1 | 3 | 5 | 7 | 10 | 13 | 15 | 17 | 19 | 21 => Some(Half::Low),
            _ => None,
        }
    }

    /// The other byte of the same word.
    pub fn other_half(self) -> Option<Self> {
        match self.half()? {
            Half::High => Some(Self(self.0 + 1)),
            Half::Low => Some(Self(self.0 - 1)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    High,
    Low,
}

/// `X(low)`, `T1`, `IR(opcode)`, or a constant's value.
impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(register) = self.register() else {
            return match self.constant().unwrap_or_default() {
                small @ ..10 => write!(f, "{small}"),
                large => write!(f, "0x{large:02X}"),
            };
        };

        match self.half() {
            Some(Half::High) => write!(f, "{register}(high)"),
            Some(Half::Low) => write!(f, "{register}(low)"),
            None if register == Register::IR => f.write_str("IR(opcode)"),
            None => write!(f, "{register}"),
        }
    }
}

/// What a Unit line can name, memory aside: one or more slots, high byte first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub name: &'static str,
    first: Slot,
    bytes: u8,
}

impl Register {
    pub const A: Self = Self::new("A", Slot(0), 2);
    pub const X: Self = Self::new("X", Slot(2), 2);
    pub const SP: Self = Self::new("SP", Slot(4), 2);
    pub const PC: Self = Self::new("PC", Slot(6), 2);
    pub const IR: Self = Self::new("IR", Slot(8), 3);
    pub const MDR: Self = Self::new("MDR", Slot::MDR, 1);
    pub const MDRE: Self = Self::new("MDRE", Slot::MDRE, 1);
    pub const MDRO: Self = Self::new("MDRO", Slot::MDRO, 1);
    pub const N: Self = Self::new("N", Slot::N, 1);
    pub const Z: Self = Self::new("Z", Slot::Z, 1);
    pub const V: Self = Self::new("V", Slot::V, 1);
    pub const C: Self = Self::new("C", Slot::C, 1);

    pub const ALL: [Self; 21] = [
        Self::IR,
        Self::A,
        Self::X,
        Self::SP,
        Self::PC,
        Self::new("T1", Slot(11), 1),
        Self::new("T2", Slot(12), 2),
        Self::new("T3", Slot(14), 2),
        Self::new("T4", Slot(16), 2),
        Self::new("T5", Slot(18), 2),
        Self::new("T6", Slot(20), 2),
        Self::new("MARA", Slot::MARA, 1),
        Self::new("MARB", Slot::MARB, 1),
        Self::MDR,
        Self::MDRE,
        Self::MDRO,
        Self::N,
        Self::Z,
        Self::V,
        Self::C,
        Self::new("S", Slot::S, 1),
    ];

    const fn new(name: &'static str, first: Slot, bytes: u8) -> Self {
        Self { name, first, bytes }
    }

    pub fn find(word: &str) -> Option<Self> {
        let is_named = |register: &Self| register.name.eq_ignore_ascii_case(word);
        Self::ALL.into_iter().find(is_named)
    }

    pub fn is_flag(self) -> bool {
        self.first.is_flag()
    }

    pub fn is_on(self, bus: Bus) -> bool {
        match self.first {
            Slot::MDR => bus == Bus::OneByte,
            Slot::MDRE | Slot::MDRO => bus == Bus::TwoByte,
            _ => true,
        }
    }

    pub fn slots(self) -> impl Iterator<Item = Slot> {
        (self.first.0..self.first.0 + self.bytes).map(Slot)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// Anything that holds one byte or flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Cpu(Slot),
    Memory(Address),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu(slot) => slot.fmt(f),
            Self::Memory(address) => write!(f, "Mem[{address}]"),
        }
    }
}

/// What stands before the `=` in a Unit line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Register(Register),
    Byte(Address),
    Word(Address),
}

impl Field {
    fn bytes(self) -> u8 {
        match self {
            Self::Register(register) => register.bytes,
            Self::Byte(_) => 1,
            Self::Word(_) => 2,
        }
    }

    /// High byte first.
    pub fn locations(self) -> impl Iterator<Item = Location> {
        (0..self.bytes()).map(move |offset| match self {
            Self::Register(register) => Location::Cpu(Slot(register.first.0 + offset)),
            Self::Byte(start) | Self::Word(start) => Location::Memory(start + offset.into()),
        })
    }

    pub fn is_flag(self) -> bool {
        matches!(self, Self::Register(register) if register.is_flag())
    }

    pub fn largest(self) -> u32 {
        if self.is_flag() {
            return 1;
        }
        (1 << (8 * self.bytes())) - 1
    }

    /// `value` as a Unit line has it.
    pub fn show(self, value: u32) -> String {
        if self.is_flag() {
            return value.to_string();
        }
        let digits = 2 * usize::from(self.bytes());
        format!("0x{value:0digits$X}")
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Register(register) => register.fmt(f),
            Self::Byte(address) | Self::Word(address) => Location::Memory(address).fmt(f),
        }
    }
}

/// One item of a Unit line, such as `X=0x12FF`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    pub field: Field,
    pub value: u32,
}

impl Setting {
    /// Several, as they follow the colon of a Unit line.
    pub fn list(settings: impl IntoIterator<Item = Self>) -> String {
        let items: Vec<String> = settings.into_iter().map(|it| it.to_string()).collect();
        items.join(", ")
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.field, self.field.show(self.value))
    }
}

#[derive(Clone, Debug)]
pub struct State {
    slots: [u8; Slot::COUNT],
    /// Only the bytes that have been given a value. All others are 0.
    pub memory: BTreeMap<Address, u8>,
}

impl Default for State {
    fn default() -> Self {
        let mut slots = [0; Slot::COUNT];
        slots[FIRST_CONSTANT.into()..BANK_SIZE.into()].copy_from_slice(&CONSTANTS);
        Self {
            slots,
            memory: BTreeMap::new(),
        }
    }
}

impl State {
    pub fn slot(&self, slot: Slot) -> u8 {
        self.slots[usize::from(slot.0)]
    }

    pub fn byte(&self, address: Address) -> u8 {
        self.memory.get(&address).copied().unwrap_or(0)
    }

    pub fn get(&self, location: Location) -> u8 {
        match location {
            Location::Cpu(slot) => self.slot(slot),
            Location::Memory(address) => self.byte(address),
        }
    }

    /// A write to a constant is ignored.
    pub fn set(&mut self, location: Location, value: u8) {
        match location {
            Location::Cpu(slot) if slot.constant().is_some() => {}
            Location::Cpu(slot) => self.slots[usize::from(slot.0)] = value,
            Location::Memory(address) => _ = self.memory.insert(address, value),
        }
    }

    /// The address in MAR.
    pub fn address(&self) -> Address {
        let bytes = [self.slot(Slot::MARA), self.slot(Slot::MARB)];
        Address(u16::from_be_bytes(bytes))
    }

    /// The flags packed as `0000NZVC`.
    pub fn nzvc(&self) -> u8 {
        let [n, z, v, c] = [Slot::N, Slot::Z, Slot::V, Slot::C].map(|flag| self.slot(flag));
        n << 3 | z << 2 | v << 1 | c
    }

    pub fn read(&self, field: Field) -> u32 {
        let bytes = field.locations().map(|location| self.get(location));
        bytes.fold(0, |value, byte| value << 8 | u32::from(byte))
    }

    /// `field` with the value that it has.
    pub fn setting(&self, field: Field) -> Setting {
        let value = self.read(field);
        Setting { field, value }
    }

    pub fn apply(&mut self, setting: Setting) {
        let bytes = setting.value.to_be_bytes();
        let unused = bytes.len() - usize::from(setting.field.bytes());
        for (location, &byte) in setting.field.locations().zip(&bytes[unused..]) {
            self.set(location, byte);
        }
    }

    /// Every register, and every byte of memory that has been given a value.
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        let registers = Register::ALL.into_iter().map(Field::Register);
        registers.chain(self.memory.keys().copied().map(Field::Byte))
    }
}
