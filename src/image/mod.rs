//! A program that is ready to run, joined to its operating system and to what is known of its source.

mod backtrace;
mod explain;
mod system;

use std::sync::Arc;

pub use explain::Interruption;
pub use system::System;
use thiserror::Error;

use crate::asm::{self, Define, Program, Statement, Target, UnknownDefine};
use crate::diagnostic::{Diagnostic, Label, Report, Severity, Source};
use crate::isa::{Address, MemoryMap, Mnemonics};
use crate::machine::{Machine, Memory};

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
        self.system.as_ref().map_or(MemoryMap::STANDARD, |system| system.map)
    }

    pub fn options(&self) -> asm::Options {
        let target = Target::Program(self.map());
        asm::Options { mnemonics: self.mnemonics.clone(), defines: self.defines.clone(), target }
    }

    /// Assembles `source`, and gives its warnings too.
    pub fn assemble(&self, source: &Arc<Source>) -> Result<(Image, Report), LoadError> {
        let (program, warnings) = asm::assemble(source, &self.options())?.finish().map_err(LoadError::Rejected)?;
        let bytes = program.bytes.clone();
        Ok((Image { bytes, program: Some(program), disassembly: None, setup: self.clone() }, warnings))
    }

    /// Takes source or object code. The names `.pep` and `.pepo` say which; otherwise the content does.
    pub fn load(&self, source: &Arc<Source>) -> Result<(Image, Report), LoadError> {
        let name = source.name.to_ascii_lowercase();
        if name.ends_with(".pep") || !name.ends_with(".pepo") && !asm::object::resembles(source.text()) {
            return self.assemble(source);
        }
        if !self.defines.is_empty() {
            return Err(LoadError::DefineInObject(source.name.clone()));
        }
        let bytes = asm::object::read(source).map_err(LoadError::Rejected)?;
        let ram_end = self.map().ram_end();
        let message = format!("{}: the program does not fit in RAM, which ends before {ram_end}", source.name);
        let warning = (bytes.len() > ram_end.index()).then(|| Diagnostic::new(Severity::Warning, message).into());
        Ok((self.object(bytes), warning.unwrap_or_default()))
    }

    pub fn object(&self, bytes: Vec<u8>) -> Image {
        Image { bytes, program: None, disassembly: None, setup: self.clone() }
    }
}

#[derive(Debug)]
pub struct Image {
    pub bytes: Vec<u8>,
    /// Absent for object code.
    pub program: Option<Program>,
    /// Stands in for the source of object code, for display only.
    disassembly: Option<Program>,
    pub setup: Setup,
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
        asm::disassemble(&self.bytes, &self.setup.mnemonics, self.setup.map())
    }

    /// Gives object code lines and labels to show.
    pub fn with_disassembly(mut self, name: &str) -> Self {
        if self.program.is_none() {
            let assembled = self.setup.assemble(&Source::new(name, &self.disassemble()));
            self.disassembly = assembled.ok().and_then(|(image, _)| image.program);
        }
        self
    }

    /// The user's program as it is shown: its source, or else its disassembly.
    pub fn shown(&self) -> Option<&Program> {
        self.program.as_ref().or(self.disassembly.as_ref())
    }

    /// The user's program, then the operating system.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.shown().into_iter().chain(self.setup.system.as_ref().map(|system| &system.program))
    }

    pub fn locate(&self, address: Address) -> Option<Place<'_>> {
        self.programs().find_map(|program| Some(Place { program, statement: program.statement_at(address)? }))
    }

    /// Marks the statement at `address`.
    pub fn label(&self, address: Address, text: impl Into<String>) -> Option<Label> {
        self.locate(address).map(|place| Label::new(&place.program.source, place.statement.span, text))
    }

    pub fn name_at(&self, address: Address) -> Option<&str> {
        self.programs().find_map(|program| program.label_at(address))
    }

    /// `file:line`, or the address where there is no source.
    pub fn position(&self, address: Address) -> String {
        self.locate(address).map_or_else(|| address.to_string(), |place| place.to_string())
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
            None => asm::instruction_text(opcode, specifier, &self.setup.mnemonics),
        }
    }

    pub fn instruction_at(&self, memory: &Memory, address: Address) -> String {
        self.instruction_text(address, memory.byte(address), memory.word(address + 1))
    }
}
