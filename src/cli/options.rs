//! Options that several commands share, so that each has one name and one meaning.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::feed::Feed;
use super::{Failure, Outcome, files, terminal};
use crate::asm::Define;
use crate::image::{Image, Setup, System};
use crate::isa::{Mnemonics, TrapRename};
use crate::text::InputDecoder;

#[derive(clap::Args, Default)]
pub struct TrapOptions {
    /// Rename a trap, and perhaps set its modes: NOP0=ASL2, or NOP=MULA:i,d,s
    #[arg(
        long = "trap",
        value_name = "OLD=NEW[:MODES]",
        help_heading = "Machine"
    )]
    traps: Vec<TrapRename>,
}

impl TrapOptions {
    pub fn mnemonics(&self) -> Outcome<Mnemonics> {
        Mnemonics::default()
            .and(&self.traps)
            .map_err(Failure::usage)
    }
}

#[derive(clap::Args, Default)]
pub struct AssemblyOptions {
    /// Give an .EQUATE of the program another value
    #[arg(
        short = 'D',
        long = "define",
        value_name = "NAME=VALUE",
        help_heading = "Machine"
    )]
    defines: Vec<Define>,
    /// Use this operating system, a source with .BURN, in place of the built-in traps
    #[arg(long, value_name = "FILE", help_heading = "Machine")]
    pub os: Option<PathBuf>,
    #[command(flatten)]
    traps: TrapOptions,
}

impl AssemblyOptions {
    pub fn setup(&self) -> Outcome<Setup> {
        let mnemonics = self.traps.mnemonics()?;
        let assemble = |path: &Path| {
            Outcome::Ok(Arc::new(System::assemble(
                &files::read_source(path)?,
                &mnemonics,
            )?))
        };
        let system = self.os.as_deref().map(assemble).transpose()?;
        Ok(Setup {
            mnemonics,
            defines: self.defines.clone(),
            system,
            quirks: false,
        })
    }
}

#[derive(clap::Args, Default)]
pub struct MachineOptions {
    #[command(flatten)]
    pub assembly: AssemblyOptions,
    /// Repeat the five CPU mistakes of the official tools
    #[arg(long, help_heading = "Machine")]
    quirks: bool,
}

impl MachineOptions {
    pub fn setup(&self) -> Outcome<Setup> {
        Ok(Setup {
            quirks: self.quirks,
            ..self.assembly.setup()?
        })
    }

    /// Loads source or object code, and shows its warnings.
    pub fn load(&self, path: &Path) -> Outcome<Image> {
        let (image, warnings) = self.setup()?.load(&files::read_source(path)?)?;
        terminal::report(&warnings);
        Ok(image)
    }
}

#[derive(clap::Args)]
pub struct InputOptions {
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

impl InputOptions {
    pub fn open(&self, path: &Path) -> Outcome<Feed> {
        Feed::open(path, (!self.binary).then(InputDecoder::default))
    }
}
