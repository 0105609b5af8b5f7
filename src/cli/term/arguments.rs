//! Pep9Term's options. clap is not used here, because each kind of mistake has an exit code of its own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Ending, HELP};

const DEFAULT_STEPS: u64 = 25_000;

const NOT_AN_INTEGER: u8 = 104;
const NOT_POSITIVE: u8 = 105;
const MISSING: u8 = 106;
const UNEXPECTED: u8 = 109;
const WRONG_COUNT: u8 = 114;

pub enum Request {
    Assemble {
        source: PathBuf,
        object: PathBuf,
        log: Option<PathBuf>,
    },
    Run(RunRequest),
}

pub struct RunRequest {
    pub object: PathBuf,
    pub output: PathBuf,
    pub input: Option<PathBuf>,
    pub max_steps: u64,
    pub echo: bool,
}

fn misuse(code: u8, message: &str) -> Ending {
    Ending::on_stderr(
        code,
        format!("{message}\nRun with --help for more information."),
    )
}

pub fn parse(arguments: &[OsString]) -> Result<Request, Ending> {
    let mut command = None;
    let mut values: HashMap<char, OsString> = HashMap::new();
    let (mut echo, mut unexpected) = (false, None);
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let letters = match command {
            Some("asm") => "soe",
            Some(_) => "soim",
            None => "",
        };
        match (
            &*text,
            text.strip_prefix('-')
                .and_then(|rest| rest.chars().next())
                .filter(|&it| letters.contains(it)),
        ) {
            (_, Some(letter)) => {
                let value = if text.len() > 2 {
                    Some(text[2..].into())
                } else {
                    words.next().cloned()
                };
                let value = value
                    .ok_or_else(|| misuse(WRONG_COUNT, &format!("-{letter} needs a value")))?;
                if values.insert(letter, value).is_some() {
                    return Err(misuse(
                        WRONG_COUNT,
                        &format!("-{letter} may be given only once"),
                    ));
                }
            }
            ("--help" | "-h" | "--help-all", _) => return Err(Ending::on_stdout(0, HELP)),
            ("--version" | "-v", _) => return Err(Ending::on_stdout(0, "Pep9Term 9.4.2")),
            ("asm", _) if command.is_none() => command = Some("asm"),
            ("run", _) if command.is_none() => command = Some("run"),
            ("cpuasm" | "cpurun", _) if command.is_none() => {
                return Err(Ending::on_stderr(
                    2,
                    format!("{text} is not supported: pep9 has no microcode tools."),
                ));
            }
            ("--echo-output", _) if command == Some("run") => echo = true,
            _ => _ = unexpected.get_or_insert(text),
        }
    }

    let command = command.ok_or_else(|| misuse(MISSING, "A subcommand is required"))?;
    let max_steps = values.get(&'m').map_or(Ok(DEFAULT_STEPS), |value| {
        step_limit(&value.to_string_lossy())
    })?;
    // To Pep9Term, `-` is a file like any other.
    let path = |letter: char| {
        values.get(&letter).map(|name| {
            if name == "-" {
                Path::new(".").join(name)
            } else {
                name.into()
            }
        })
    };
    let required = |letter: char| {
        path(letter).ok_or_else(|| misuse(MISSING, &format!("-{letter} is required")))
    };
    let source = required('s')?;
    let output = if command == "asm" {
        Some(required('o')?)
    } else {
        path('o')
    };
    if let Some(word) = unexpected {
        return Err(misuse(
            UNEXPECTED,
            &format!("The following argument was not expected: {word}"),
        ));
    }
    let output = output
        .ok_or_else(|| Ending::on_stdout(Ending::FILE_PROBLEM, "Must set output log file (-o)."))?;
    Ok(match command {
        "asm" => Request::Assemble {
            source,
            object: output,
            log: path('e'),
        },
        _ => Request::Run(RunRequest {
            object: source,
            output,
            input: path('i'),
            max_steps,
            echo,
        }),
    })
}

fn step_limit(text: &str) -> Result<u64, Ending> {
    let hex = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"));
    match hex.map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16)) {
        Ok(steps @ 1..) => Ok(steps),
        _ if text
            .parse::<f64>()
            .is_ok_and(|number| number > 0.0 && number.is_finite()) =>
        {
            Err(misuse(
                NOT_AN_INTEGER,
                &format!("-m needs a whole number, not {text}"),
            ))
        }
        _ => Err(Ending::on_stdout(
            NOT_POSITIVE,
            format!("-m needs a positive number, not {text}"),
        )),
    }
}
