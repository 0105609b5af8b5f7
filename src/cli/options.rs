//! Options that several commands share, so that each has one name and one meaning.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use super::feed::Feed;
use super::micro::Given;
use super::{Failure, Outcome, files, terminal};
use crate::asm::Define;
use crate::diagnostic::Source;
use crate::image::{Image, MachineOptions, OptionsError, Setup};
use crate::isa::{Mnemonics, TrapRename};
use crate::text::InputDecoder;

/// Keeps a value as it was written, but lets clap refuse a bad one, so that
/// the message names the flag.
fn valid<T: FromStr>(written: &str) -> Result<String, T::Err> {
    written.parse::<T>()?;
    Ok(written.to_owned())
}

impl From<OptionsError> for Failure {
    fn from(error: OptionsError) -> Self {
        match error {
            OptionsError::System(cause) => cause.into(),
            other => Failure::usage(other),
        }
    }
}

#[derive(clap::Args, Default)]
pub struct TrapFlags {
    /// Rename a trap, and perhaps set its modes: NOP0=ASL2, or NOP=MULA:i,d,s
    #[arg(
        long = "trap",
        value_name = "OLD=NEW[:MODES]",
        value_parser = valid::<TrapRename>,
        help_heading = "Machine"
    )]
    traps: Vec<String>,
}

impl TrapFlags {
    pub fn mnemonics(&self) -> Outcome<Mnemonics> {
        let options = MachineOptions {
            traps: self.traps.clone(),
            ..MachineOptions::default()
        };
        Ok(options.mnemonics()?)
    }
}

#[derive(clap::Args, Default)]
pub struct AssemblyFlags {
    /// Give an .EQUATE of the program another value
    #[arg(
        short = 'D',
        long = "define",
        value_name = "NAME=VALUE",
        value_parser = valid::<Define>,
        help_heading = "Machine"
    )]
    defines: Vec<String>,
    /// Use this operating system, a source with .BURN, in place of the built-in traps
    #[arg(long, value_name = "FILE", help_heading = "Machine")]
    pub os: Option<PathBuf>,
    #[command(flatten)]
    traps: TrapFlags,
}

impl AssemblyFlags {
    pub fn given(&self) -> [Given; 3] {
        [
            ("--define", !self.defines.is_empty()),
            ("--os", self.os.is_some()),
            ("--trap", !self.traps.traps.is_empty()),
        ]
    }

    pub fn setup(&self) -> Outcome<Setup> {
        let options = MachineOptions {
            traps: self.traps.traps.clone(),
            defines: self.defines.clone(),
            ..MachineOptions::default()
        };
        let system = self.os.as_deref().map(files::read_source).transpose()?;
        Ok(options.setup(system.as_ref())?)
    }
}

#[derive(clap::Args, Default)]
pub struct MachineFlags {
    #[command(flatten)]
    pub assembly: AssemblyFlags,
    /// Repeat the CPU mistakes of the official tools
    #[arg(long, help_heading = "Machine")]
    pub quirks: bool,
}

impl MachineFlags {
    pub fn setup(&self) -> Outcome<Setup> {
        Ok(Setup {
            quirks: self.quirks,
            ..self.assembly.setup()?
        })
    }

    /// Loads source or object code, and shows its warnings.
    pub fn load(&self, path: &Path) -> Outcome<Image> {
        self.load_source(&files::read_source(path)?)
    }

    pub fn load_source(&self, source: &Arc<Source>) -> Outcome<Image> {
        let (image, warnings) = self.setup()?.load(source)?;
        terminal::report(&warnings);
        Ok(image)
    }
}

#[derive(clap::Args)]
pub struct InputFlags {
    /// Take the program's input from this file instead of standard input
    #[arg(short, long, value_name = "IN")]
    pub input: Option<PathBuf>,
    /// Copy each line of input to the output, as a terminal would show it
    #[arg(long)]
    pub echo_input: bool,
    /// Pass bytes untouched, instead of UTF-8 outside and Latin-1 inside
    #[arg(long)]
    pub binary: bool,
    /// Stop after N instructions
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,
}

impl InputFlags {
    pub fn given(&self) -> [Given; 4] {
        [
            ("--input", self.input.is_some()),
            ("--echo-input", self.echo_input),
            ("--binary", self.binary),
            ("--max-steps", self.max_steps.is_some()),
        ]
    }

    pub fn open(&self, path: &Path) -> Outcome<Feed> {
        Feed::open(path, (!self.binary).then(InputDecoder::default))
    }
}
