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

pub fn main(args: &Args) -> Outcome {
    let source = files::read_source(&args.file)?;
    let beside = || {
        if files::is_standard(&args.file) {
            args.file.clone()
        } else {
            args.file.with_extension("pepo")
        }
    };
    let mut gate = Gate::reading([&args.file].into_iter().chain(&args.assembly.os));
    let output = gate.allow(&args.output.clone().unwrap_or_else(beside), Content::Object)?;
    let listing = gate.allow_any(args.listing.as_ref(), Content::Report)?;
    let mut options = args.assembly.setup()?.options();
    if args.rom {
        options.target = Target::System;
    }
    let (program, warnings) = asm::assemble(&source, &options)
        .map_err(Failure::usage)?
        .finish()
        .map_err(LoadError::Rejected)?;
    terminal::report(&warnings);
    let texts = [
        object::write(&program.bytes),
        args.listing
            .as_ref()
            .map(|_| program.listing())
            .unwrap_or_default(),
    ];
    output::write_all(
        &[&output]
            .into_iter()
            .chain(&listing)
            .zip(texts.iter().map(String::as_bytes))
            .collect::<Vec<_>>(),
    )?;
    Ok(Exit::Success)
}
