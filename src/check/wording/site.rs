//! What the source says about an offending instruction.

use crate::asm::{Statement, Tags, Type};
use crate::diagnostic::Label;
use crate::image::{Image, Model};
use crate::isa::{Address, Compute, INSTRUCTIONS, Operation, Width, decode};
use crate::text::excerpt;

/// The offending instruction. Object code has no source, so every answer may be missing.
pub struct Site<'i> {
    pub image: &'i Image,
    pub at: Address,
}

impl<'i> Site<'i> {
    pub fn new(image: &'i Image, at: Address) -> Self {
        Self { image, at }
    }

    pub fn statement(&self) -> Option<&'i Statement> {
        Some(self.image.locate(self.at)?.statement)
    }

    /// The offending statement, with the model of the program that it is in.
    pub fn model(&self) -> Option<(Model<'i>, &'i Statement)> {
        let statement = self.statement()?;
        let (model, _) = self.image.model_at(statement.address())?;
        Some((model, statement))
    }

    /// The operand as it was written, without its mode.
    pub fn operand(&self) -> String {
        match self.image.locate(self.at) {
            Some(line) => excerpt(line.program.operand_text(line.statement)),
            None => String::new(),
        }
    }

    /// The operand, if it is a symbol.
    pub fn symbol(&self) -> Option<&'i str> {
        let line = self.image.locate(self.at)?;
        line.program.operand_name(line.statement)
    }

    /// The operand's name in quotes, or else `otherwise`.
    pub fn name_or(&self, otherwise: &str) -> String {
        match self.symbol() {
            Some(name) => format!("`{name}`"),
            None => otherwise.into(),
        }
    }

    /// The statement that defines the operand.
    pub fn defining_statement(&self) -> Option<&'i Statement> {
        let line = self.image.locate(self.at)?;
        line.program.definition(self.symbol()?)
    }

    /// Points to where the operand is defined.
    pub fn definition(&self) -> Option<Label> {
        let source = &self.image.locate(self.at)?.program.source;
        let text = format!("`{}` is defined here", self.symbol()?);
        Some(Label::new(source, self.defining_statement()?.span, text))
    }

    /// Points to the statement at `address`.
    pub fn label(&self, address: impl Into<Option<Address>>, text: &str) -> Option<Label> {
        self.image.label(address.into()?, text)
    }

    /// For a load, a store or a comparison, the one for the same register and the other width.
    pub fn twin_at(&self, instruction: Address) -> Option<&'static str> {
        let &opcode = self.image.bytes.get(instruction.index())?;
        let twin = match decode(opcode).instruction.operation {
            Operation::Store(register, Width::Byte) => Operation::Store(register, Width::Word),
            Operation::Store(register, Width::Word) => Operation::Store(register, Width::Byte),
            Operation::Compute(Compute::LoadWord, register) => {
                Operation::Compute(Compute::LoadByte, register)
            }
            Operation::Compute(Compute::CompareWord, register) => {
                Operation::Compute(Compute::CompareByte, register)
            }
            _ => return None,
        };

        let twin = INSTRUCTIONS.iter().find(|it| it.operation == twin)?;
        Some(twin.mnemonic)
    }

    /// What the trace tags on the `CALL malloc` at `call` say that it makes.
    pub fn allocated_by(&self, call: Address) -> Option<(&'i Tags, &'i Type)> {
        let tags = &self.image.program.as_ref()?.tags;
        Some((tags, tags.allocations.get(&call)?))
    }
}
