//! `pep9 hanoi verify`

use std::ffi::OsString;
use std::path::PathBuf;

use crate::cli::options::MachineOptions;
use crate::cli::{Exit, Outcome, console};
use crate::hanoi::verify::{Difference, Reason, verify};
use crate::text::{count, quote_bytes, visible};

/// How much of a wrong line is shown.
const LONGEST_LINE: usize = 200;

/// Compare a Pep/9 solution with the reference solver
#[derive(clap::Args)]
pub struct Args {
    /// The solution [default: the built-in hanoi.pep, compared exactly]
    file: Option<PathBuf>,
    /// Compare bytes instead of words
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

pub fn main(args: &Args) -> Outcome {
    let image = match &args.file {
        Some(path) => args.machine.load(path)?,
        None => super::embedded(args.machine.setup()?, None)?,
    };
    let failure = match verify(&image, args.exact || args.file.is_none()) {
        Ok(compared) => {
            console::show(&format!(
                "ok: {} cases and {} moves agree with the reference\n",
                compared.cases, compared.moves
            ))?;
            return Ok(Exit::Success);
        }
        Err(failure) => failure,
    };
    let typed = failure.answers.typed().join(" ");
    let reason = match failure.reason {
        Reason::Crashed(diagnostic) => format!("{diagnostic:#}"),
        Reason::StoppedEarly(read) => format!("the program stopped after reading {} of the 5", count(read, "answer")),
        Reason::Differs(Difference { line, expected, actual }) => {
            format!(
                "line {line} after the last answer differs:\n  expected: {}\n  actual:   {}",
                quoted(expected),
                quoted(actual)
            )
        }
    };
    let command = if args.file.is_some() { "run" } else { "hanoi" };
    let text = format!(
        "FAILED for the input {typed}\n{reason}\nto reproduce: printf '%s\\n' {typed} | pep9 {command}{}\n",
        shared_arguments()
    );
    console::show(&text).or_else(|failure| if failure.is_harmless() { Ok(()) } else { Err(failure) })?;
    Ok(Exit::Rejected)
}

fn quoted(line: Option<String>) -> String {
    let latin1 = |line: String| line.chars().take(LONGEST_LINE).map(|c| c as u8).collect::<Vec<u8>>();
    line.map_or("(the end of the output)".into(), |line| quote_bytes(&latin1(line), '"'))
}

/// The file and the machine options that this command was given, quoted for a shell.
fn shared_arguments() -> String {
    let quote = |word: OsString| {
        let word = visible(&word.to_string_lossy());
        let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=:,".contains(c));
        if is_plain { format!(" {word}") } else { format!(" '{}'", word.replace('\'', r"'\''")) }
    };
    std::env::args_os()
        .skip_while(|word| word != "verify")
        .skip(1)
        .filter(|word| word != "--exact")
        .map(quote)
        .collect()
}
