//! How a file becomes an [`Image`].

use std::sync::{Arc, OnceLock};

use thiserror::Error;

use super::{Image, System};
use crate::asm::{self, Define, Target, UnknownDefine};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::isa::{MemoryMap, Mnemonics};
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
    #[error("{0} is microcode, and not a Pep/9 program")]
    Microcode(String),
}

impl LoadError {
    /// The assembler's errors would say nothing true about microcode.
    pub fn of_assembly(source: &Source, errors: Report) -> Self {
        match source.language() {
            Language::Microcode => Self::Microcode(source.name.clone()),
            _ => Self::Rejected(errors),
        }
    }
}

impl Setup {
    pub fn map(&self) -> MemoryMap {
        self.system
            .as_ref()
            .map_or(MemoryMap::STANDARD, |system| system.map)
    }

    /// The assembler's options for a user's program.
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
        let assembly = asm::assemble(source, &self.options())?;
        let (program, warnings) = assembly
            .finish()
            .map_err(|errors| LoadError::of_assembly(source, errors))?;

        let mut image = self.object(program.bytes.clone());
        image.program = Some(program);
        Ok((image, warnings))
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

        let mut warnings = Report::default();
        let ram_end = self.map().ram_end();
        if bytes.len() > ram_end.index() {
            let name = &source.name;
            let message =
                format!("{name}: the program does not fit in RAM, which ends before {ram_end}");
            warnings = Diagnostic::warning(message).coded("reaches-rom").into();
        }
        Ok((self.object(bytes), warnings))
    }

    /// An image that has only its bytes.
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
