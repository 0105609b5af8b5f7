//! `pep9 asm`

use std::path::PathBuf;

use super::options::AssemblyFlags;
use super::output::{self, Content, Gate};
use super::{Exit, Failure, Outcome, files, terminal};
use crate::asm::{self, Target, object};
use crate::image::LoadError;

/// Assemble a source file to object code
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 asm prog.pep                      writes prog.pepo
  pep9 asm prog.pep --listing prog.pepl  and the listing too
  pep9 asm hanoi.pep -D vertical=0 -o -  prints the object code")]
pub struct Args {
    /// The source file, or - for standard input
    file: PathBuf,
    /// Where the object code goes; - is standard output [default: FILE with .pepo]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write the listing too
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// The source is an operating system: write its ROM image
    #[arg(long, conflicts_with = "os")]
    rom: bool,
    #[command(flatten)]
    assembly: AssemblyFlags,
}

impl Args {
    /// Without `-o`, the object code goes beside the source, or down the same pipeline.
    fn object_path(&self) -> PathBuf {
        match &self.output {
            Some(path) => path.clone(),
            None if files::is_standard(&self.file) => self.file.clone(),
            None => self.file.with_extension("pepo"),
        }
    }
}

pub fn main(args: &Args) -> Outcome {
    let source = files::read_source(&args.file)?;
    let mut gate = Gate::reading([&args.file].into_iter().chain(&args.assembly.os));
    let object_file = gate.allow(&args.object_path(), Content::Object)?;
    let listing_file = gate.allow_any(args.listing.as_ref(), Content::Report)?;

    let mut options = args.assembly.setup()?.options();
    if args.rom {
        options.target = Target::System;
    }
    let assembly = asm::assemble(&source, &options).map_err(Failure::usage)?;
    let (program, warnings) = assembly
        .finish()
        .map_err(|errors| LoadError::of_assembly(&source, errors))?;
    terminal::report(&warnings);

    let object = object::write(&program.bytes);
    match listing_file {
        None => object_file.write(object.as_bytes())?,
        Some(listing_file) => output::write_all(&[
            (&object_file, object.as_bytes()),
            (&listing_file, program.listing().as_bytes()),
        ])?,
    }
    Ok(Exit::Success)
}
