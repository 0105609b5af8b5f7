//! `pep9 disasm`

use std::path::{Path, PathBuf};

use super::options::AssemblyFlags;
use super::output::{Content, Gate};
use super::{Exit, Outcome, files};

/// Turn object code back into source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pep9 disasm prog.pepo -o again.pep")]
pub struct Args {
    /// The object file, or - for standard input
    file: PathBuf,
    /// Write the source to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    assembly: AssemblyFlags,
}

pub fn main(args: &Args) -> Outcome {
    let path = args.output.as_deref().unwrap_or(Path::new("-"));
    let mut gate = Gate::reading([&args.file].into_iter().chain(&args.assembly.os));
    let output = gate.allow(path, Content::Source)?;

    let setup = args.assembly.setup()?;
    let (image, _warnings) = setup.load(&files::read_source(&args.file)?)?;
    output.write(image.disassemble().as_bytes())?;
    Ok(Exit::Success)
}
