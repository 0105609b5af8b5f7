//! The registers and the four flags.

use std::fmt;

use crate::isa::{Address, Condition, Register};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub a: u16,
    pub x: u16,
    pub sp: Address,
    pub pc: Address,
    pub flags: Flags,
}

impl Registers {
    /// Assigns field by field, for the reason given at [`Flags::copy_from`].
    #[inline(always)]
    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.a, self.x, self.sp, self.pc) = (other.a, other.x, other.sp, other.pc);
        self.flags.copy_from(&other.flags);
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> u16 {
        match register {
            Register::A => self.a,
            Register::X => self.x,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: u16) {
        match register {
            Register::A => self.a = value,
            Register::X => self.x = value,
        }
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "A={:04X} X={:04X} SP={:04X} NZVC={:04b}",
            self.a,
            self.x,
            self.sp.0,
            self.flags.bits()
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Flags {
    /// N is this number's sign, and Z says that its low 16 bits are zero. Keeping the result
    /// instead of two bits makes most instructions set both with one move.
    result: i32,
    pub v: bool,
    pub c: bool,
}

impl Flags {
    pub const N: u8 = 8;
    pub const Z: u8 = 4;
    pub const V: u8 = 2;
    pub const C: u8 = 1;

    #[inline(always)]
    pub fn from_bits(bits: u8) -> Self {
        let mut flags = Self {
            result: 1,
            v: bits & Self::V != 0,
            c: bits & Self::C != 0,
        };
        flags.set_n_and_z(bits & Self::N != 0, bits & Self::Z != 0);
        flags
    }

    /// The flags packed as `0000NZVC`.
    #[inline(always)]
    pub fn bits(&self) -> u8 {
        u8::from(self.n()) << 3 | u8::from(self.z()) << 2 | u8::from(self.v) << 1 | u8::from(self.c)
    }

    #[inline(always)]
    pub fn n(&self) -> bool {
        self.result < 0
    }

    #[inline(always)]
    pub fn z(&self) -> bool {
        self.result as u16 == 0
    }

    /// Assigns field by field. One wide load of flags that were just stored one by one would stall
    /// the host.
    #[inline(always)]
    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.result, self.v, self.c) = (other.result, other.v, other.c);
    }

    /// Sets N and Z from a signed result between -65535 and 65535.
    #[inline(always)]
    pub fn set_result(&mut self, result: i32) {
        self.result = result;
    }

    #[inline(always)]
    pub fn set_n_and_z(&mut self, n: bool, z: bool) {
        self.result = i32::from(n) << 31 | i32::from(!z);
    }

    #[inline(always)]
    pub fn satisfy(&self, condition: Condition) -> bool {
        match condition {
            Condition::Always => true,
            Condition::LessOrEqual => self.result <= 0,
            Condition::Less => self.n(),
            Condition::Equal => self.z(),
            Condition::NotEqual => !self.z(),
            Condition::GreaterOrEqual => !self.n(),
            Condition::Greater => self.result > 0,
            Condition::Overflow => self.v,
            Condition::Carry => self.c,
        }
    }
}

impl Default for Flags {
    fn default() -> Self {
        Self::from_bits(0)
    }
}

impl PartialEq for Flags {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Flags {}
