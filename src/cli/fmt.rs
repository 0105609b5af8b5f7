//! `pep9 fmt`

use std::path::{Path, PathBuf};

use super::options::TrapFlags;
use super::output::{Content, Gate};
use super::{Exit, Failure, Outcome, files, terminal};
use crate::asm;
use crate::diagnostic::{Diagnostic, Source};
use crate::micro;
use crate::text::{Language, decode_file, visible};

/// Put source files and microcode into the canonical columns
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

    let mut worst = Exit::Success;
    for path in files::expand(&args.files) {
        let exit = format_file(&path, args.check, &options).unwrap_or_else(Failure::report);
        worst = worst.max(exit);
    }
    Ok(worst)
}

fn format_file(path: &Path, only_check: bool, options: &asm::Options) -> Outcome {
    let name = files::name_of(path);
    let bytes = files::read(path)?;
    let (text, encoding) = decode_file(&bytes);

    let formatted = match Language::of(&name, &text) {
        Language::Microcode => micro::format(&name, &text),
        _ => asm::format(&name, &text, options),
    };
    let formatted =
        formatted.map_err(
            |errors| match Source::decode(&name, &bytes).not_text_error() {
                Some(not_text) => Failure::new(Exit::Rejected, not_text),
                None => Failure::new(Exit::Rejected, errors),
            },
        )?;
    if encoding.encode(&text) != bytes {
        return Err(damaged(&name, &text));
    }

    let has_changed = formatted != text;
    if only_check {
        if has_changed {
            terminal::tell(visible(&format!("{name} is not in the canonical columns")));
            return Ok(Exit::Rejected);
        }
        return Ok(Exit::Success);
    }

    // A filter passes its text on, changed or not.
    if has_changed || files::is_standard(path) {
        // This is the one command that may replace its own input.
        let output = Gate::default().allow(path, Content::Source)?;
        output.write(&encoding.encode(&formatted))?;
    }
    Ok(Exit::Success)
}

/// Decoding has put a replacement character in `text` for bytes that it could not read.
fn damaged(name: &str, text: &str) -> Failure {
    let sound_part = text.split('\u{FFFD}').next().unwrap_or_default();
    let line = sound_part.matches('\n').count() + 1;

    let message =
        format!("{name}:{line}: these bytes are not valid text, and formatting would lose them");
    let error = Diagnostic::error(message).help("type the damaged characters again");
    Failure::new(Exit::Rejected, error)
}
