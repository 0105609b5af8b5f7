//! `pep9 hanoi verify`

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cli::options::MachineFlags;
use crate::cli::{Exit, Outcome, terminal};
use crate::hanoi::assignment::total_moves;
use crate::hanoi::verify::{Transcript, cases};
use crate::text::visible;

/// Compare a Pep/9 solution with the reference solver
#[derive(clap::Args)]
pub struct Args {
    /// The solution [default: the built-in hanoi.pep, compared exactly]
    file: Option<PathBuf>,
    /// Compare bytes instead of words
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn main(args: &Args) -> Outcome {
    let image = Arc::new(match &args.file {
        Some(path) => args.machine.load(path)?,
        None => super::embedded(args.machine.setup()?, None)?,
    });
    let (cases, exact) = (cases(), args.exact || args.file.is_none());
    let failure = cases.par_iter().with_max_len(1).find_map_first(|&answers| {
        Transcript::of(&image, answers)
            .and_then(|it| it.compare(None, exact))
            .err()
    });
    let Some(failure) = failure else {
        let moves: u64 = cases.iter().map(|answers| total_moves(answers.discs)).sum();
        terminal::show(&format!(
            "ok: {} cases and {moves} moves agree with the reference\n",
            cases.len()
        ))?;
        return Ok(Exit::Success);
    };
    let (typed, reason) = (failure.answers.typed().join(" "), &failure.reason);
    let finding = failure
        .finding(&image)
        .map(|finding| format!("on that input, `--check` finds:\n{finding:#}\n"))
        .unwrap_or_default();
    let command = if args.file.is_some() { "run" } else { "hanoi" };
    let text = format!(
        "FAILED for the input {typed}\n{reason:#}\n{finding}to reproduce: printf '%s\\n' {typed} | pep9 {command}{}\n",
        shared_arguments()
    );
    terminal::show(&text).or_else(|failure| {
        if failure.is_harmless() {
            Ok(())
        } else {
            Err(failure)
        }
    })?;
    Ok(Exit::Rejected)
}

/// The file and the machine options that this command was given, quoted for a shell.
fn shared_arguments() -> String {
    let quote = |word: OsString| {
        let word = visible(&word.to_string_lossy());
        let is_plain = word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./=:,".contains(c));
        if is_plain {
            format!(" {word}")
        } else {
            format!(" '{}'", word.replace('\'', r"'\''"))
        }
    };
    std::env::args_os()
        .skip_while(|word| word != "verify")
        .skip(1)
        .filter(|word| word != "--exact")
        .map(quote)
        .collect()
}
