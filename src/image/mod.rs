//! A program that is ready to run, joined to its operating system and to what is known of its source.

mod backtrace;
mod disassemble;
pub mod options;
mod system;

use std::sync::{Arc, OnceLock};

pub use options::{MachineOptions, OptionsError};
pub use system::System;
use thiserror::Error;

use crate::asm::{self, Define, Program, Statement, Target, UnknownDefine};
use crate::diagnostic::{Diagnostic, Label, Report, Source};
use crate::flow::Flow;
use crate::isa::{Address, MemoryMap, Mnemonics};
use crate::machine::{Machine, Memory};
use crate::text::Language;

/// Everything but the program itself that decides how it is assembled and run.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub mnemonics: Mnemonics,
    pub defines: Vec<Define>,
    pub system: Option<Arc<System>>,
    pub quirks: bool,
}

#[derive(Debug, Error)]
pub enum LoadError {
    #[error("{0}")]
    Rejected(Report),
    #[error(transparent)]
    Define(#[from] UnknownDefine),
    #[error("{0} is object code, so it has no `.EQUATE` to define")]
    DefineInObject(String),
}

impl Setup {
    pub fn map(&self) -> MemoryMap {
        self.system
            .as_ref()
            .map_or(MemoryMap::STANDARD, |system| system.map)
    }

    pub fn options(&self) -> asm::Options {
        let target = Target::Program(self.map());
        asm::Options {
            mnemonics: self.mnemonics.clone(),
            defines: self.defines.clone(),
            target,
            has_own_system: self.system.is_some(),
        }
    }

    /// Assembles `source`, and gives its warnings too.
    pub fn assemble(&self, source: &Arc<Source>) -> Result<(Image, Report), LoadError> {
        let (program, warnings) = asm::assemble(source, &self.options())?
            .finish()
            .map_err(LoadError::Rejected)?;
        let bytes = program.bytes.clone();
        Ok((
            Image {
                program: Some(program),
                ..self.object(bytes)
            },
            warnings,
        ))
    }

    /// Takes source or object code.
    pub fn load(&self, source: &Arc<Source>) -> Result<(Image, Report), LoadError> {
        if source.language() == Language::Object {
            self.read_object(source)
        } else {
            self.assemble(source)
        }
    }

    pub fn read_object(&self, source: &Arc<Source>) -> Result<(Image, Report), LoadError> {
        if !self.defines.is_empty() {
            return Err(LoadError::DefineInObject(source.name.clone()));
        }
        let bytes = asm::object::read(source).map_err(LoadError::Rejected)?;
        let ram_end = self.map().ram_end();
        let message = format!(
            "{}: the program does not fit in RAM, which ends before {ram_end}",
            source.name
        );
        let warning = (bytes.len() > ram_end.index())
            .then(|| Diagnostic::warning(message).coded("reaches-rom").into());
        Ok((self.object(bytes), warning.unwrap_or_default()))
    }

    pub fn object(&self, bytes: Vec<u8>) -> Image {
        Image {
            bytes,
            program: None,
            setup: self.clone(),
            shown_as: None,
            disassembly: OnceLock::new(),
            flow: OnceLock::new(),
        }
    }
}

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
pub struct Place<'i> {
    pub program: &'i Program,
    pub statement: &'i Statement,
}

impl std::fmt::Display for Place<'_> {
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
        let assembled = || {
            self.setup.assemble(&Source::new(
                self.shown_as.as_deref().unwrap_or_default(),
                &self.disassemble(),
            ))
        };
        self.program.as_ref().or_else(|| {
            self.disassembly
                .get_or_init(|| assembled().ok()?.0.program)
                .as_ref()
        })
    }

    /// The user's program as it is shown: its source, or else its disassembly.
    pub fn shown(&self) -> Option<&Program> {
        self.program.as_ref().or_else(|| {
            self.shown_as
                .as_ref()
                .and_then(|_| self.source_or_disassembly())
        })
    }

    pub fn model(&self) -> Option<Model<'_>> {
        let program = self.source_or_disassembly()?;
        Some(Model {
            program,
            flow: self
                .flow
                .get_or_init(|| Flow::of(program, self.setup.map())),
        })
    }

    /// The model that has a statement at `address`, and that statement's index.
    pub fn model_at(&self, address: Address) -> Option<(Model<'_>, usize)> {
        let mut models = self
            .model()
            .into_iter()
            .chain(self.setup.system.iter().map(|system| system.model()));
        models.find_map(|model| Some((model, model.program.index_at(address)?)))
    }

    /// The user's program, then the operating system.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.shown()
            .into_iter()
            .chain(self.setup.system.as_ref().map(|system| &system.program))
    }

    pub fn locate(&self, address: Address) -> Option<Place<'_>> {
        self.programs().find_map(|program| {
            Some(Place {
                program,
                statement: program.statement_at(address)?,
            })
        })
    }

    /// Marks the statement at `address`.
    pub fn label(&self, address: Address, text: impl Into<String>) -> Option<Label> {
        self.locate(address)
            .map(|place| Label::new(&place.program.source, place.statement.span, text))
    }

    pub fn name_at(&self, address: Address) -> Option<&str> {
        self.programs()
            .find_map(|program| program.label_at(address))
    }

    /// `file:line`, or the address where there is no source.
    pub fn position(&self, address: Address) -> String {
        self.locate(address)
            .map_or_else(|| address.to_string(), |place| place.to_string())
    }

    /// An instruction that was found at `address`: as the source has it, unless it has been changed.
    pub fn instruction_text(&self, address: Address, opcode: u8, specifier: u16) -> String {
        let [high, low] = specifier.to_be_bytes();
        let is_unchanged = |Place { program, statement }: &Place| {
            let is_start = statement.is_instruction() && statement.address() == address;
            is_start && [opcode, high, low].starts_with(program.bytes_of(statement))
        };
        match self.locate(address).filter(is_unchanged) {
            Some(place) => crate::text::visible(&place.program.text_of(place.statement)),
            None => disassemble::instruction_text(
                opcode,
                specifier,
                &self.setup.mnemonics,
                self.setup.map(),
            ),
        }
    }

    pub fn instruction_at(&self, memory: &Memory, address: Address) -> String {
        self.instruction_text(address, memory.byte(address), memory.word(address + 1))
    }
}
