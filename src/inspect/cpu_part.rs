//! The registers and flags, by the names that expressions give them.

use crate::isa::Address;
use crate::machine::{Flags, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CpuPart {
    A,
    X,
    Sp,
    Pc,
    /// One bit of [`Flags::bits`].
    Flag(u8),
}

impl CpuPart {
    pub const NAMES: [(&str, Self); 8] = [
        ("a", Self::A),
        ("x", Self::X),
        ("sp", Self::Sp),
        ("pc", Self::Pc),
        ("n", Self::Flag(Flags::N)),
        ("z", Self::Flag(Flags::Z)),
        ("v", Self::Flag(Flags::V)),
        ("c", Self::Flag(Flags::C)),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, part)| part)
    }

    /// A and X are signed; the addresses are not.
    pub fn read(self, cpu: &Registers) -> i32 {
        match self {
            Self::A => (cpu.a as i16).into(),
            Self::X => (cpu.x as i16).into(),
            Self::Sp => cpu.sp.0.into(),
            Self::Pc => cpu.pc.0.into(),
            Self::Flag(bit) => (cpu.flags.bits() & bit != 0).into(),
        }
    }

    pub fn write(self, cpu: &mut Registers, value: u16) {
        match self {
            Self::A => cpu.a = value,
            Self::X => cpu.x = value,
            Self::Sp => cpu.sp = Address(value),
            Self::Pc => cpu.pc = Address(value),
            Self::Flag(bit) => {
                cpu.flags =
                    Flags::from_bits(cpu.flags.bits() & !bit | if value == 0 { 0 } else { bit })
            }
        }
    }
}
