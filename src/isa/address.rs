//! Places in memory.

use std::fmt;
use std::ops::{Add, Sub};

/// A place in the 65,536 bytes of memory. Arithmetic wraps, as it does on the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u16);

impl Address {
    /// How many addresses there are.
    pub const COUNT: usize = 0x1_0000;
    pub const ZERO: Self = Self(0);
    pub const MAX: Self = Self(u16::MAX);

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// How far this address lies above `base`, going upward and wrapping.
    pub const fn above(self, base: Self) -> u16 {
        self.0.wrapping_sub(base.0)
    }
}

impl Add<u16> for Address {
    type Output = Self;

    #[inline(always)]
    fn add(self, offset: u16) -> Self {
        Self(self.0.wrapping_add(offset))
    }
}

impl Sub<u16> for Address {
    type Output = Self;

    #[inline(always)]
    fn sub(self, offset: u16) -> Self {
        Self(self.0.wrapping_sub(offset))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:04X}", self.0)
    }
}

/// How much one access moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Byte,
    Word,
}

impl Width {
    pub const fn bytes(self) -> u16 {
        match self {
            Self::Byte => 1,
            Self::Word => 2,
        }
    }
}

/// A run of neighbouring bytes, which may wrap past the last address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub start: Address,
    pub len: u16,
}

impl Extent {
    pub const fn new(start: Address, len: u16) -> Self {
        Self { start, len }
    }

    /// The address just past the last byte.
    #[inline(always)]
    pub fn end(self) -> Address {
        self.start + self.len
    }

    pub const fn contains(self, address: Address) -> bool {
        address.above(self.start) < self.len
    }

    pub const fn covers(self, inner: Self) -> bool {
        inner.start.above(self.start) as u32 + inner.len as u32 <= self.len as u32
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.contains(other.start) || other.contains(self.start)
    }

    pub fn addresses(self) -> impl Iterator<Item = Address> {
        (0..self.len).map(move |offset| self.start + offset)
    }

    /// The first address that passes `test`. Most extents are one or two bytes, and need no loop.
    #[inline(always)]
    pub fn find(self, mut test: impl FnMut(Address) -> bool) -> Option<Address> {
        match self.len {
            1 | 2 if test(self.start) => Some(self.start),
            1 => None,
            2 => Some(self.start + 1).filter(|&second| test(second)),
            _ => self.addresses().find(|&address| test(address)),
        }
    }
}
