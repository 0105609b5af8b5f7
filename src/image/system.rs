//! A user's own operating system.

use std::sync::{Arc, OnceLock};

use super::{LoadError, Model};
use crate::asm::{self, Program, Target};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::flow::Flow;
use crate::isa::{Address, MemoryMap, Mnemonics};

/// The ROM ends with six words that the hardware reads.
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
        let assembly = asm::assemble(source, &options)?;
        let (program, _warnings) = assembly.finish().map_err(LoadError::Rejected)?;

        if program.bytes.len() < VECTOR_BYTES {
            let message = format!("the ROM has no room for the {VECTOR_BYTES} bytes of vectors");
            let help = "`pep9 example os` prints a complete system";
            return Err(rejection(source, message, help));
        }

        let rom_start = program.origin();
        let rom_len = program.bytes.len() as u16;
        let map = MemoryMap {
            char_in: port(&program, "charIn")?,
            char_out: port(&program, "charOut")?,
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

/// A port lies wherever the system puts the symbol of that name.
fn port(system: &Program, name: &str) -> Result<Address, LoadError> {
    let Some(symbol) = system.symbol(name) else {
        let message = format!("the operating system does not define `{name}`");
        let help = "give each port a `.BLOCK 1` above .BURN";
        return Err(rejection(&system.source, message, help));
    };
    Ok(Address(symbol.value))
}

/// An error in the system as a whole.
fn rejection(source: &Arc<Source>, message: String, help: &str) -> LoadError {
    let error = Diagnostic::error(message)
        .at(source, Span::default(), "in the system that starts here")
        .help(help);
    LoadError::Rejected(error.into())
}
