//! Pep9Term's options. clap is not used here, because each kind of mistake has an exit code of
//! its own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{EarlyExit, HELP};
use crate::micro::Bus;

const DEFAULT_STEPS: u64 = 25_000;

// Pep9Term's exit codes.
const NOT_AN_INTEGER: u8 = 104;
const NOT_POSITIVE: u8 = 105;
const MISSING: u8 = 106;
const UNEXPECTED: u8 = 109;
const WRONG_COUNT: u8 = 114;

pub enum Request {
    Assemble(AssembleRequest),
    Run(RunRequest),
    Microcode(MicrocodeRequest),
}

pub struct AssembleRequest {
    pub source: PathBuf,
    pub object: PathBuf,
    pub log: Option<PathBuf>,
}

pub struct RunRequest {
    pub object: PathBuf,
    pub output: PathBuf,
    pub input: Option<PathBuf>,
    pub max_steps: u64,
    pub echo: bool,
}

pub struct MicrocodeRequest {
    pub source: PathBuf,
    pub bus: Bus,
    /// Whether this is `cpurun`, and not `cpuasm`.
    pub runs: bool,
    pub tests: Option<PathBuf>,
    pub log: Option<PathBuf>,
}

/// Of several mistakes, the one that Pep9Term finds first decides the exit code. So the checks
/// here keep its order.
pub fn parse(arguments: &[OsString]) -> Result<Request, EarlyExit> {
    let given = Given::read(arguments)?;
    let Some(command) = given.command else {
        return Err(misuse(MISSING, "A subcommand is required"));
    };
    let max_steps = match given.values.get(&'m') {
        Some(value) => step_limit(&value.to_string_lossy())?,
        None => DEFAULT_STEPS,
    };

    let Some(source) = given.path('s') else {
        return Err(misuse(MISSING, "-s is required"));
    };
    if command == Command::Assemble && given.path('o').is_none() {
        return Err(misuse(MISSING, "-o is required"));
    }
    if let Some(word) = &given.unexpected {
        let message = format!("The following argument was not expected: {word}");
        return Err(misuse(UNEXPECTED, &message));
    }
    let output = given.path('o').ok_or_else(|| {
        EarlyExit::on_stdout(EarlyExit::FILE_PROBLEM, "Must set output log file (-o).")
    });

    Ok(match command {
        Command::Assemble => Request::Assemble(AssembleRequest {
            source,
            object: output?,
            log: given.path('e'),
        }),
        Command::Run => Request::Run(RunRequest {
            object: source,
            output: output?,
            input: given.path('i'),
            max_steps,
            echo: given.echo,
        }),
        Command::CpuAssemble | Command::CpuRun => Request::Microcode(MicrocodeRequest {
            source,
            bus: given.bus,
            runs: command == Command::CpuRun,
            tests: given.path('p'),
            log: given.path('e'),
        }),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Assemble,
    Run,
    CpuAssemble,
    CpuRun,
}

/// The words of the command line, sorted but not yet judged.
#[derive(Default)]
struct Given {
    command: Option<Command>,
    /// By the letter of the option.
    values: HashMap<char, OsString>,
    echo: bool,
    bus: Bus,
    /// The first word that means nothing.
    unexpected: Option<String>,
}

impl Given {
    fn read(arguments: &[OsString]) -> Result<Self, EarlyExit> {
        let mut given = Self::default();
        let mut words = arguments.iter();

        while let Some(word) = words.next() {
            let word = word.to_string_lossy();
            let Some(letter) = given.option_letter(&word) else {
                given.take_word(&word)?;
                continue;
            };

            // The value is in the same word, as in `-m100`, or is the next.
            let value = match &word[2..] {
                "" => words.next().cloned(),
                attached => Some(attached.into()),
            };
            given.take_value(letter, value)?;
        }
        Ok(given)
    }

    /// The letter of `word`, if that is an option of this command which takes a value.
    fn option_letter(&self, word: &str) -> Option<char> {
        let letters = match self.command? {
            Command::Assemble => "soe",
            Command::Run => "soim",
            Command::CpuAssemble => "se",
            Command::CpuRun => "sep",
        };
        let letter = word.strip_prefix('-')?.chars().next()?;
        letters.contains(letter).then_some(letter)
    }

    fn take_value(&mut self, letter: char, value: Option<OsString>) -> Result<(), EarlyExit> {
        let Some(value) = value else {
            return Err(misuse(WRONG_COUNT, &format!("-{letter} needs a value")));
        };
        if self.values.insert(letter, value).is_some() {
            let message = format!("-{letter} may be given only once");
            return Err(misuse(WRONG_COUNT, &message));
        }
        Ok(())
    }

    fn take_word(&mut self, word: &str) -> Result<(), EarlyExit> {
        match (self.command, word) {
            (_, "--help" | "-h" | "--help-all") => return Err(EarlyExit::on_stdout(0, HELP)),
            (_, "--version" | "-v") => return Err(EarlyExit::on_stdout(0, "Pep9Term 9.4.2")),
            (None, "asm") => self.command = Some(Command::Assemble),
            (None, "run") => self.command = Some(Command::Run),
            (None, "cpuasm") => self.command = Some(Command::CpuAssemble),
            (None, "cpurun") => self.command = Some(Command::CpuRun),
            (Some(Command::CpuAssemble | Command::CpuRun), "--d2") => self.bus = Bus::TwoByte,
            (Some(Command::Run), "--echo-output") => self.echo = true,
            _ if self.unexpected.is_none() => self.unexpected = Some(word.into()),
            _ => {}
        }
        Ok(())
    }

    fn path(&self, letter: char) -> Option<PathBuf> {
        let name = self.values.get(&letter)?;
        // To Pep9Term, `-` is a file like any other.
        if name == "-" {
            return Some(Path::new(".").join(name));
        }
        Some(name.into())
    }
}

fn step_limit(text: &str) -> Result<u64, EarlyExit> {
    let whole = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    if let Ok(steps @ 1..) = whole {
        return Ok(steps);
    }

    let is_positive = |number: f64| number > 0.0 && number.is_finite();
    if text.parse().is_ok_and(is_positive) {
        let message = format!("-m needs a whole number, not {text}");
        return Err(misuse(NOT_AN_INTEGER, &message));
    }

    let message = format!("-m needs a positive number, not {text}");
    Err(EarlyExit::on_stdout(NOT_POSITIVE, message))
}

fn misuse(code: u8, message: &str) -> EarlyExit {
    let message = format!("{message}\nRun with --help for more information.");
    EarlyExit::on_stderr(code, message)
}
