//! One instruction as assembly language, as hex, and as bits field by field.

use serde::{Deserialize, Serialize};

use super::{Base, ConvertError, grouped_bits};
use crate::diagnostic::Source;
use crate::ide::help;
use crate::image::{LoadError, Setup};
use crate::isa::{Address, Decoded, INSTRUCTIONS, Instruction, Operation, Register, decode};

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum InstructionForm {
    Assembly,
    Hex,
    Binary,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct InstructionBits {
    pub assembly: String,
    pub hex: String,
    pub binary: String,
    /// From left to right.
    pub fields: Vec<BitField>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BitField {
    pub name: &'static str,
    pub bits: String,
    pub meaning: String,
}

impl InstructionBits {
    pub fn read(text: &str, form: InstructionForm) -> Result<Self, ConvertError> {
        if text.trim().is_empty() {
            return Err(ConvertError::Empty);
        }

        let bytes = match form {
            InstructionForm::Assembly => assemble(text)?,
            InstructionForm::Hex => bytes_of(text, Base::Hex)?,
            InstructionForm::Binary => bytes_of(text, Base::Binary)?,
        };
        Ok(Self::of(&bytes))
    }

    /// `bytes` are those of one whole instruction.
    fn of(bytes: &[u8]) -> Self {
        let opcode = bytes[0];
        let specifier = match *bytes {
            [_, high, low] => Some(u16::from_be_bytes([high, low])),
            _ => None,
        };

        let image = Setup::default().object(bytes.into());
        let each = |write: fn(&u8) -> String| bytes.iter().map(write).collect::<Vec<_>>().join(" ");
        let mut fields = opcode_fields(opcode);
        fields.extend(specifier.map(|specifier| BitField {
            name: "operand specifier",
            bits: grouped_bits(specifier.into(), 16),
            meaning: format!("0x{specifier:04X}, or {}", specifier as i16),
        }));

        Self {
            assembly: image.instruction_text(Address::ZERO, opcode, specifier.unwrap_or(0)),
            hex: each(|byte| format!("{byte:02X}")),
            binary: each(|&byte| grouped_bits(byte.into(), 8)),
            fields,
        }
    }
}

fn assemble(text: &str) -> Result<Vec<u8>, ConvertError> {
    let source = Source::new("", &format!("{text}\n.END"));
    let image = match Setup::default().assemble(&source) {
        Ok((image, _)) => image,
        Err(LoadError::Rejected(report)) if !report.shown.is_empty() => {
            let error = &report.shown[0];
            let advice = error.help.iter().map(|help| format!("; {help}"));
            let words = error.message.clone() + &advice.collect::<String>();
            return Err(ConvertError::DoesNotAssemble(words));
        }
        Err(error) => return Err(ConvertError::DoesNotAssemble(error.to_string())),
    };

    let statements = image.program.as_ref().map(|it| &it.statements[..]);
    match statements {
        Some([only, _end]) if only.is_instruction() => Ok(image.bytes),
        _ => Err(ConvertError::NotOneInstruction),
    }
}

fn bytes_of(text: &str, base: Base) -> Result<Vec<u8>, ConvertError> {
    let digits = base.digits(text)?;
    let in_a_byte = base.digits_in(1);
    let bytes: Vec<u8> = digits
        .chunks_exact(in_a_byte)
        .map(|byte| base.value_of(byte) as u8)
        .collect();

    let &opcode = bytes.first().ok_or(ConvertError::NoOpcode(in_a_byte))?;
    let instruction = decode(opcode).instruction;
    let needed = base.digits_in(instruction.size().into());
    if digits.len() != needed {
        return Err(ConvertError::WrongLength {
            mnemonic: instruction.mnemonic.into(),
            needed,
            found: digits.len(),
        });
    }
    Ok(bytes)
}

/// The first byte is the operation, then perhaps a register, then perhaps a mode.
fn opcode_fields(opcode: u8) -> Vec<BitField> {
    let Decoded { instruction, mode } = decode(opcode);
    let register = register_field(instruction);
    let mode_bits = help::bit_pattern(instruction).matches('a').count();

    let bits = format!("{opcode:08b}");
    let (rest, mode_field) = bits.split_at(bits.len() - mode_bits);
    let (operation_field, register_bit) =
        rest.split_at(rest.len() - usize::from(register.is_some()));

    let mut fields = vec![BitField {
        name: "opcode",
        bits: operation_field.into(),
        meaning: format!("{}: {}", instruction.mnemonic, instruction.summary),
    }];
    fields.extend(register.map(|register| BitField {
        name: "register",
        bits: register_bit.into(),
        meaning: format!("{register:?}"),
    }));
    if !instruction.is_unary() {
        let is_allowed = instruction.modes.iter().any(|allowed| allowed == mode);
        let objection = if is_allowed {
            String::new()
        } else {
            format!(", which {} does not allow", instruction.mnemonic)
        };
        fields.push(BitField {
            name: "addressing mode",
            bits: mode_field.into(),
            meaning: format!("{mode}: {}{objection}", help::mode(mode).name),
        });
    }
    fields
}

/// An instruction has a register bit if it exists for both A and X.
fn register_field(instruction: &Instruction) -> Option<Register> {
    let (register, for_x) = match instruction.operation {
        Operation::Compute(what, register) => (register, Operation::Compute(what, Register::X)),
        Operation::Store(register, width) => (register, Operation::Store(Register::X, width)),
        _ => return None,
    };

    let exists_for_x = INSTRUCTIONS.iter().any(|other| other.operation == for_x);
    exists_for_x.then_some(register)
}
