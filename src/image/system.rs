//! A user's own operating system.

use std::sync::{Arc, OnceLock};

use super::{LoadError, Model};
use crate::asm::{self, Program, Target};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::flow::Flow;
use crate::isa::{Address, MemoryMap, Mnemonics};

const VECTOR_BYTES: usize = 12;

#[derive(Debug)]
pub struct System {
    pub program: Program,
    pub map: MemoryMap,
    flow: OnceLock<Flow>,
}

impl System {
    pub fn assemble(source: &Arc<Source>, mnemonics: &Mnemonics) -> Result<Self, LoadError> {
        let options = asm::Options {
            mnemonics: mnemonics.clone(),
            target: Target::System,
            ..asm::Options::default()
        };
        let (program, _) = asm::assemble(source, &options)?
            .finish()
            .map_err(LoadError::Rejected)?;
        let reject = |message: String, help: &str| {
            let error = Diagnostic::error(message).at(
                source,
                Span::default(),
                "in the system that starts here",
            );
            LoadError::Rejected(error.help(help).into())
        };
        if program.bytes.len() < VECTOR_BYTES {
            let message = format!("the ROM has no room for the {VECTOR_BYTES} bytes of vectors");
            return Err(reject(
                message,
                "`pep9 example os` prints a complete system",
            ));
        }
        let port = |name: &str| {
            let missing = || {
                reject(
                    format!("the operating system does not define `{name}`"),
                    "give each port a `.BLOCK 1` above .BURN",
                )
            };
            program
                .symbol(name)
                .map(|symbol| Address(symbol.value))
                .ok_or_else(missing)
        };
        let (rom_start, rom_len) = (program.origin(), program.bytes.len() as u16);
        let map = MemoryMap {
            char_in: port("charIn")?,
            char_out: port("charOut")?,
            rom_start,
            top: rom_start + (rom_len - 1),
        };
        Ok(Self {
            program,
            map,
            flow: OnceLock::new(),
        })
    }

    pub fn model(&self) -> Model<'_> {
        Model {
            program: &self.program,
            flow: self.flow.get_or_init(|| Flow::of(&self.program, self.map)),
        }
    }
}
