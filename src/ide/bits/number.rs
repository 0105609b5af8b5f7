//! One byte or word in each way of writing it.

use serde::{Deserialize, Serialize};

use super::{Base, ConvertError, grouped_bits};
use crate::asm::{Literal, Token, token};
use crate::text::quote_bytes;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Size {
    Byte,
    Word,
}

impl Size {
    fn name(self) -> &'static str {
        match self {
            Self::Byte => "byte",
            Self::Word => "word",
        }
    }

    fn bytes(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Word => 2,
        }
    }

    pub(super) fn bits(self) -> usize {
        8 * self.bytes()
    }

    /// How many different values it can hold.
    fn values(self) -> i32 {
        1 << self.bits()
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Notation {
    Binary,
    Hex,
    Unsigned,
    Signed,
    Characters,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "NumberBits"))]
pub struct Number {
    pub value: u16,
    pub binary: String,
    pub hex: String,
    pub unsigned: String,
    pub signed: String,
    /// With the assembler's escapes, but without quotes.
    pub characters: String,
}

impl Number {
    /// Takes as many of the low bits of `value` as `size` holds.
    pub fn of(value: u16, size: Size) -> Self {
        let unsigned = i32::from(value) % size.values();
        let is_negative = unsigned >= size.values() / 2;
        let signed = unsigned - if is_negative { size.values() } else { 0 };

        let bytes = value.to_be_bytes();
        let quoted = quote_bytes(&bytes[bytes.len() - size.bytes()..], '"');
        Self {
            value: unsigned as u16,
            binary: grouped_bits(value.into(), size.bits()),
            hex: format!("{unsigned:0width$X}", width = 2 * size.bytes()),
            unsigned: unsigned.to_string(),
            signed: signed.to_string(),
            characters: quoted[1..quoted.len() - 1].into(),
        }
    }

    pub fn read(text: &str, notation: Notation, size: Size) -> Result<Self, ConvertError> {
        // A space is a character.
        let is_blank = text.trim().is_empty() && !matches!(notation, Notation::Characters);
        if text.is_empty() || is_blank {
            return Err(ConvertError::Empty);
        }

        let half = size.values() / 2;
        let value = match notation {
            Notation::Binary => from_digits(text, Base::Binary, size)?,
            Notation::Hex => from_digits(text, Base::Hex, size)?,
            Notation::Unsigned => from_decimal(text, "an unsigned", size, 0)?,
            Notation::Signed => from_decimal(text, "a signed", size, -half)?,
            Notation::Characters => from_characters(text, size)?,
        };
        Ok(Self::of(value, size))
    }
}

fn from_digits(text: &str, base: Base, size: Size) -> Result<u16, ConvertError> {
    let digits = base.digits(text)?;
    let most = base.digits_in(size.bytes());
    if digits.len() > most {
        return Err(too_long(size, most, "digits", digits.len()));
    }
    Ok(base.value_of(&digits) as u16)
}

fn from_decimal(
    text: &str,
    kind: &'static str,
    size: Size,
    least: i32,
) -> Result<u16, ConvertError> {
    let most = least + size.values() - 1;
    // A book prints its minus sign longer than a keyboard's.
    match text.trim().replace('−', "-").parse::<i32>() {
        Ok(number) if (least..=most).contains(&number) => Ok(number as u16),
        _ => Err(ConvertError::OutOfRange {
            kind,
            size: size.name(),
            least,
            most,
        }),
    }
}

fn from_characters(text: &str, size: Size) -> Result<u16, ConvertError> {
    let code_of = |it: char| u8::try_from(it).map_err(|_| ConvertError::WideCharacter(it));
    let as_typed: Vec<u8> = text.chars().map(code_of).collect::<Result<_, _>>()?;

    // What the assembler would not take as a string, such as a lone `\`, stands for itself.
    let bytes = match token(&format!("\"{text}\"")) {
        Ok(("", Token::Value(Literal::String(bytes)))) => bytes.to_vec(),
        _ => as_typed,
    };
    match (&bytes[..], size) {
        (&[byte], _) => Ok(byte.into()),
        (&[high, low], Size::Word) => Ok(u16::from_be_bytes([high, low])),
        _ if size.bytes() == 1 => Err(too_long(size, 1, "character", bytes.len())),
        _ => Err(too_long(size, 2, "characters", bytes.len())),
    }
}

fn too_long(size: Size, most: usize, things: &'static str, found: usize) -> ConvertError {
    ConvertError::TooLong {
        size: size.name(),
        most,
        things,
        found,
    }
}
