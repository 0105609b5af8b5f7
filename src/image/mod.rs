//! A program that is ready to run, joined to its operating system and to what is known of its
//! source.

mod backtrace;
mod disassemble;
pub mod options;
mod setup;
mod system;

use std::sync::OnceLock;

pub use options::{MachineOptions, OptionsError};
pub use setup::{LoadError, Setup};
pub use system::System;

use crate::asm::{Program, Statement};
use crate::diagnostic::{Label, Source};
use crate::flow::Flow;
use crate::isa::Address;
use crate::machine::{Machine, Memory};
use crate::text::visible;

#[derive(Debug)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// Absent for object code.
    pub program: Option<Program>,
    pub setup: Setup,
    /// The name under which object code is shown disassembled, if it is.
    shown_as: Option<String>,
    /// These two are worked out only if they are asked for, which a plain run never does.
    disassembly: OnceLock<Option<Program>>,
    flow: OnceLock<Flow>,
}

/// A program with its static model.
#[derive(Clone, Copy)]
pub struct Model<'i> {
    pub program: &'i Program,
    pub flow: &'i Flow,
}

/// A statement and the program that it belongs to.
#[derive(Clone, Copy)]
pub struct SourceLine<'i> {
    pub program: &'i Program,
    pub statement: &'i Statement,
}

impl std::fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.program.source.name, self.statement.line)
    }
}

impl Image {
    /// A fresh machine with this program loaded.
    pub fn machine(&self) -> Machine {
        let mut machine = match &self.setup.system {
            None => Machine::new(&self.bytes),
            Some(system) => Machine::with_system(&self.bytes, &system.program.bytes, system.map),
        };
        machine.quirks = self.setup.quirks;
        machine
    }

    pub fn disassemble(&self) -> String {
        disassemble::disassemble(&self.bytes, &self.setup.mnemonics, self.setup.map())
    }

    /// Gives object code lines and labels to show.
    pub fn with_disassembly(self, name: &str) -> Self {
        Self {
            shown_as: Some(name.into()),
            ..self
        }
    }

    fn source_or_disassembly(&self) -> Option<&Program> {
        if let Some(program) = &self.program {
            return Some(program);
        }
        self.disassembly.get_or_init(|| self.reassemble()).as_ref()
    }

    /// Object code gets its statements and symbols by being disassembled and assembled again.
    fn reassemble(&self) -> Option<Program> {
        let name = self.shown_as.as_deref().unwrap_or_default();
        let source = Source::new(name, &self.disassemble());
        let (image, _warnings) = self.setup.assemble(&source).ok()?;
        image.program
    }

    /// The user's program as it is shown: its source, or else its disassembly if that was asked
    /// for.
    pub fn shown(&self) -> Option<&Program> {
        if self.program.is_none() && self.shown_as.is_none() {
            return None;
        }
        self.source_or_disassembly()
    }

    /// Object code has a model too, whether or not it is shown disassembled.
    pub fn model(&self) -> Option<Model<'_>> {
        let program = self.source_or_disassembly()?;
        let flow = self
            .flow
            .get_or_init(|| Flow::of(program, self.setup.map()));
        Some(Model { program, flow })
    }

    /// The model that has a statement at `address`, and that statement's index.
    pub fn model_at(&self, address: Address) -> Option<(Model<'_>, usize)> {
        if let Some(model) = self.model()
            && let Some(index) = model.program.index_at(address)
        {
            return Some((model, index));
        }

        let model = self.setup.system.as_ref()?.model();
        Some((model, model.program.index_at(address)?))
    }

    /// The user's program, then the operating system.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.shown()
            .into_iter()
            .chain(self.setup.system.as_ref().map(|system| &system.program))
    }

    pub fn locate(&self, address: Address) -> Option<SourceLine<'_>> {
        self.programs().find_map(|program| {
            let statement = program.statement_at(address)?;
            Some(SourceLine { program, statement })
        })
    }

    /// Marks the statement at `address`.
    pub fn label(&self, address: Address, text: impl Into<String>) -> Option<Label> {
        let SourceLine { program, statement } = self.locate(address)?;
        Some(Label::new(&program.source, statement.span, text))
    }

    pub fn name_at(&self, address: Address) -> Option<&str> {
        self.programs()
            .find_map(|program| program.label_at(address))
    }

    /// `file:line`, or the address where there is no source.
    pub fn position(&self, address: Address) -> String {
        match self.locate(address) {
            Some(place) => place.to_string(),
            None => address.to_string(),
        }
    }

    /// An instruction that was found at `address`: as the source has it, unless it has been
    /// changed.
    pub fn instruction_text(&self, address: Address, opcode: u8, specifier: u16) -> String {
        if let Some(SourceLine { program, statement }) = self.locate(address) {
            let [high, low] = specifier.to_be_bytes();
            let starts_here = statement.is_instruction() && statement.address() == address;
            let is_unchanged = [opcode, high, low].starts_with(program.bytes_of(statement));
            if starts_here && is_unchanged {
                return visible(&program.text_of(statement));
            }
        }

        disassemble::instruction_text(opcode, specifier, &self.setup.mnemonics, self.setup.map())
    }

    pub fn instruction_at(&self, memory: &Memory, address: Address) -> String {
        self.instruction_text(address, memory.byte(address), memory.word(address + 1))
    }
}
