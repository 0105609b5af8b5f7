//! `pep9 fmt`

use std::path::{Path, PathBuf};

use super::options::TrapFlags;
use super::output::{Content, Gate};
use super::{Exit, Failure, Outcome, files, terminal};
use crate::asm;
use crate::diagnostic::{Diagnostic, Source};
use crate::text::{decode_file, visible};

/// Put source files into the canonical columns
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 fmt prog.pep       rewrites the file
  pep9 fmt --check *.pep  lists the files that would change")]
pub struct Args {
    /// The files to rewrite; - filters standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    traps: TrapFlags,
}

pub fn main(args: &Args) -> Outcome {
    let options = asm::Options {
        mnemonics: args.traps.mnemonics()?,
        ..asm::Options::default()
    };
    let paths = files::expand(&args.files);
    let exits = paths
        .iter()
        .map(|path| format_file(path, args.check, &options).unwrap_or_else(Failure::report));
    Ok(exits.max().unwrap_or(Exit::Success))
}

fn format_file(path: &Path, check: bool, options: &asm::Options) -> Outcome {
    let (name, bytes) = (files::name_of(path), files::read(path)?);
    let (text, encoding) = decode_file(&bytes);
    let formatted = asm::format(&name, &text, options).map_err(|report| {
        Failure::new(
            Exit::Rejected,
            Source::decode(&name, &bytes)
                .not_text_error()
                .map_or(report, Into::into),
        )
    })?;
    if encoding.encode(&text) != bytes {
        let line = text
            .split('\u{FFFD}')
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        let error = Diagnostic::error(format!(
            "{name}:{line}: these bytes are not valid text, and formatting would lose them"
        ));
        return Err(Failure::new(
            Exit::Rejected,
            error.help("type the damaged characters again"),
        ));
    }
    if check && formatted != text {
        terminal::tell(visible(&format!("{name} is not in the canonical columns")));
        return Ok(Exit::Rejected);
    }
    if !check && (formatted != text || files::is_standard(path)) {
        Gate::reading::<&Path>([])
            .allow(path, Content::Source)?
            .write(&encoding.encode(&formatted))?;
    }
    Ok(Exit::Success)
}
