//! The converter: numbers, sums and instructions as bits.

mod instruction;
mod number;
mod sum;
#[cfg(test)]
mod tests;

use thiserror::Error;

pub use instruction::{InstructionBits, InstructionForm};
pub use number::{Notation, Number, Size};
pub use sum::{Operator, Sum};

/// Why a text cannot be converted.
#[derive(Debug, Error, PartialEq, Eq)]
pub enum ConvertError {
    #[error("type something to convert")]
    Empty,
    #[error("`{found}` is not a {notation} digit")]
    NotADigit { found: char, notation: &'static str },
    #[error("a {size} has room for {most} {things}, but this has {found}")]
    TooLong {
        size: &'static str,
        most: usize,
        things: &'static str,
        found: usize,
    },
    #[error("{kind} {size} is a whole number from {least} to {most}")]
    OutOfRange {
        kind: &'static str,
        size: &'static str,
        least: i32,
        most: i32,
    },
    #[error("`{0}` has no code that fits in one byte")]
    WideCharacter(char),
    #[error("an instruction starts with a whole byte: type {0} digits for it")]
    NoOpcode(usize),
    #[error("{mnemonic} takes {needed} digits in all, but this has {found}")]
    WrongLength {
        mnemonic: String,
        needed: usize,
        found: usize,
    },
    #[error("type one instruction, such as `LDWA 5,i`")]
    NotOneInstruction,
    #[error("{0}")]
    DoesNotAssemble(String),
}

/// How many bits one digit stands for.
#[derive(Clone, Copy)]
enum Base {
    Binary = 1,
    Hex = 4,
}

impl Base {
    /// How many of its digits make this many bytes.
    fn digits_in(self, bytes: usize) -> usize {
        8 * bytes / self as usize
    }

    /// The values of the digits in `text`, which may be grouped, and may have a prefix as in C.
    fn digits(self, text: &str) -> Result<Vec<u32>, ConvertError> {
        let (notation, prefix) = match self {
            Self::Binary => ("binary", "0b"),
            Self::Hex => ("hex", "0x"),
        };
        let text = text.trim().to_ascii_lowercase();
        let text = text.strip_prefix(prefix).unwrap_or(&text);

        let value = |found: char| {
            let digit = found.to_digit(1 << self as u32);
            digit.ok_or(ConvertError::NotADigit { found, notation })
        };
        text.chars()
            .filter(|&it| !it.is_whitespace() && it != '_')
            .map(value)
            .collect()
    }

    fn value_of(self, digits: &[u32]) -> u32 {
        let append = |value: u32, digit: &u32| (value << self as u32) | digit;
        digits.iter().fold(0, append)
    }
}

/// The low `count` bits of `value`, in groups of four.
fn grouped_bits(value: u32, count: usize) -> String {
    let groups = (0..count / 4).rev();
    let nibbles = groups.map(|group| format!("{:04b}", (value >> (4 * group)) & 0xF));
    nibbles.collect::<Vec<_>>().join(" ")
}
