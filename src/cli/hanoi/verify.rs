//! `pep9 hanoi verify`

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use crate::cli::options::MachineFlags;
use crate::cli::{Exit, Failure, Outcome, terminal};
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
    let exact = args.exact || args.file.is_none();

    // The cases differ vastly in length, so they are handed to the threads one at a time.
    let cases = cases();
    let first_mismatch = cases.par_iter().with_max_len(1).find_map_first(|&answers| {
        Transcript::of(&image, answers)
            .and_then(|transcript| transcript.compare(None, exact))
            .err()
    });

    let Some(mismatch) = first_mismatch else {
        let moves: u64 = cases.iter().map(|answers| total_moves(answers.discs)).sum();
        terminal::show(&format!(
            "ok: {} cases and {moves} moves agree with the reference\n",
            cases.len()
        ))?;
        return Ok(Exit::Success);
    };

    let typed = mismatch.answers.typed().join(" ");
    let mut report = format!("FAILED for the input {typed}\n{:#}\n", mismatch.reason);
    if let Some(finding) = mismatch.finding(&image) {
        report += &format!("on that input, `--check` finds:\n{finding:#}\n");
    }
    let command = if args.file.is_some() { "run" } else { "hanoi" };
    let arguments = shared_arguments();
    report += &format!("to reproduce: printf '%s\\n' {typed} | pep9 {command}{arguments}\n");

    terminal::show(&report).or_else(Failure::ignore_if_harmless)?;
    Ok(Exit::Rejected)
}

/// The file and the machine options that this command was given, each after a space.
fn shared_arguments() -> String {
    std::env::args_os()
        .skip_while(|word| word != "verify")
        .skip(1)
        .filter(|word| word != "--exact")
        .map(|word| format!(" {}", quoted_for_shell(&word.to_string_lossy())))
        .collect()
}

fn quoted_for_shell(word: &str) -> String {
    let word = visible(word);
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,".contains(c);
    if word.chars().all(is_plain) {
        return word;
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
