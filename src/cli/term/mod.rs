//! `pep9 term`: the command line of Pep9Term 9.4.2, with its files, messages and exit codes.

mod arguments;
mod asm;
mod microcode;
mod run;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use arguments::Request;

use super::{Failure, files, terminal};
use crate::text::visible;

const HELP: &str = "\
Acts as Pep9Term 9.4.2, the CPU quirks included. A trap counts as one step.

Usage: pep9 term asm -s SOURCE -o OBJECT [-e LOG]
       pep9 term run -s OBJECT -o OUTPUT [-i INPUT] [-m STEPS] [--echo-output]
       pep9 term cpuasm -s MICROCODE [--d2] [-e LOG]
       pep9 term cpurun -s MICROCODE [--d2] [-e LOG] [-p TESTS]

  asm             Write OBJECT and a .pepl listing, and a log if there are errors or warnings
  run             Run object code, and write what it prints to OUTPUT
  cpuasm          Read microcode, and write a log if it has an error
  cpurun          Run microcode on its Unit lines, and write a log if they fail
  -e LOG          The log [default: beside OBJECT or MICROCODE, ending in _errLog.txt]
  -i INPUT        The program's input [default: none]
  -m STEPS        The step limit [default: 25000]
  --echo-output   Copy the output to standard output too
  --d2            Use the two-byte data bus
  -p TESTS        Take the Unit lines from this file instead
  -h, --help      Print this
  -v, --version   Print the version of Pep9Term that is imitated

A copy of pep9 or a link to it named pep9term does the same without the word `term`.";

/// A way out other than the usual one, with the message and the exit code that scripts expect.
struct EarlyExit {
    code: u8,
    message: String,
    on_stdout: bool,
}

impl EarlyExit {
    const FILE_PROBLEM: u8 = 255;

    fn on_stdout(code: u8, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            on_stdout: true,
        }
    }

    fn on_stderr(code: u8, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            on_stdout: false,
        }
    }
}

impl From<Failure> for EarlyExit {
    fn from(failure: Failure) -> Self {
        let code = if failure.is_harmless() {
            0
        } else {
            Self::FILE_PROBLEM
        };
        Self::on_stderr(code, failure.summary())
    }
}

pub fn main(arguments: &[OsString]) -> ExitCode {
    let Err(exit) = obey(arguments) else {
        return ExitCode::SUCCESS;
    };

    let message = visible(&exit.message);
    if exit.on_stdout {
        _ = terminal::write((message + "\n").as_bytes());
    } else if !message.is_empty() {
        terminal::tell(message);
    }
    exit.code.into()
}

fn obey(arguments: &[OsString]) -> Result<(), EarlyExit> {
    match arguments::parse(arguments)? {
        Request::Assemble(request) => asm::assemble(&request),
        Request::Microcode(request) => microcode::obey(&request),
        Request::Run(request) => run::run(&request),
    }
}

/// Pep9Term takes any text that is not UTF-16 for UTF-8.
fn read_text(path: &Path) -> Result<String, EarlyExit> {
    let Ok(file) = files::open(path) else {
        let message = format!("Could not open file: {}.", path.display());
        return Err(EarlyExit::on_stdout(EarlyExit::FILE_PROBLEM, message));
    };

    let bytes = files::read_open(file, path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

/// For any file but that of `-s`, Pep9Term gives the whole path.
fn could_not_open(path: &Path) -> String {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    format!("Could not open file: {}.", whole.display())
}
