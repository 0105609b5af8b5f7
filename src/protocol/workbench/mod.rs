//! Requests that neither protocol has, and that need no session: files, settings, help, tests and Hanoi.

mod comparison;
mod files;
mod game;
mod hand_in;
mod help;
mod help_on_microcode;
mod results;
mod settings;
mod specification;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};
use thiserror::Error;

use super::micro::{CyclePlace, MicroCase, MicroError, MicroMoment, MicroReport};
use super::settings::{FileError, ProgramError, read_source};
use super::{Files, MachineOptions};
use crate::asm::UnknownDefine;
use crate::diagnostic::{Report, Source};
use crate::grade::HandInError;
use crate::ide::SymbolRow;
use crate::ide::bits::{self, ConvertError};
use crate::micro::Bus;
use crate::text::{LARGEST_FILE, NotText};

/// A `file` or a `spec` is the name of a file that the host has stored.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question {
    /// The text of a file, whose bytes are in base 64.
    Decode {
        bytes: String,
    },
    /// What kind of file this is.
    Describe {
        name: String,
        text: String,
    },
    /// A specification's text, for when the files that it names have other names.
    Relink {
        text: String,
        renamed: BTreeMap<String, String>,
    },
    /// The options that a form comes to.
    Settings {
        file: String,
        form: settings::SettingsForm,
    },
    Build {
        file: String,
        settings: MachineOptions,
    },
    Disassemble {
        file: String,
        settings: MachineOptions,
    },
    Symbols {
        file: String,
        settings: MachineOptions,
    },
    /// Object code, written in bits.
    Binary {
        file: String,
        settings: MachineOptions,
    },
    /// The converter's three questions.
    Number {
        text: String,
        notation: bits::Notation,
        size: bits::Size,
    },
    Sum {
        left: u16,
        operator: bits::Operator,
        right: u16,
        size: bits::Size,
    },
    Instruction {
        text: String,
        form: bits::InstructionForm,
    },
    Examples,
    Help,
    HelpOnMicrocode,
    Test {
        spec: String,
        file: String,
        settings: MachineOptions,
    },
    HandIn {
        spec: String,
        file: String,
        settings: MachineOptions,
        author: String,
    },
    /// The tests of a file of microcode, and its comparison with its instruction.
    Microcode {
        text: String,
        bus: Bus,
        quirks: bool,
    },
    /// One cycle of a file of microcode, in a run from the start of `case`.
    Cycle {
        text: String,
        case: MicroCase,
        at: CyclePlace,
    },
    /// Compares some cases with the reference solver, from number `from` on.
    Verify {
        file: String,
        settings: MachineOptions,
        from: u32,
    },
    /// The game after these moves.
    Game {
        discs: u32,
        moves: Vec<game::GameMove>,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", content = "answer", rename_all = "camelCase")]
pub enum Answer {
    Decode(files::Decoded),
    Describe(files::Description),
    Relink(String),
    Settings(settings::SettingsVerdict),
    Build(files::Built),
    Disassemble(files::Disassembly),
    Symbols(Vec<SymbolRow>),
    Binary(String),
    Number(bits::Number),
    Sum(bits::Sum),
    Instruction(bits::InstructionBits),
    Examples(Vec<files::Example>),
    Help(help::Help),
    HelpOnMicrocode(help::Help),
    Test(results::Results),
    HandIn(hand_in::HandedIn),
    Microcode(MicroReport),
    Cycle(Box<MicroMoment>),
    Verify(comparison::Verified),
    Game(game::GamePosition),
    Error(#[cfg_attr(feature = "typescript", ts(type = "string"))] AskError),
}

/// Why a question has no answer. It crosses as its message.
#[derive(Debug, Error)]
pub enum AskError {
    #[error(transparent)]
    NotAQuestion(#[from] serde_json::Error),
    #[error(transparent)]
    NotBase64(#[from] base64::DecodeError),
    #[error("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)]
    TooLarge,
    #[error("{0}: {help}", help = NotText::HELP)]
    NotText(NotText),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Program(#[from] ProgramError),
    #[error(transparent)]
    Define(#[from] UnknownDefine),
    /// A program or a specification has errors.
    #[error("{0}")]
    Rejected(Report),
    #[error("it cannot be disassembled")]
    NoDisassembly,
    #[error(transparent)]
    Convert(#[from] ConvertError),
    #[error(transparent)]
    HandIn(#[from] HandInError),
    #[error("the zip cannot be written: {0}")]
    Zip(#[from] std::io::Error),
    #[error(transparent)]
    Microcode(#[from] MicroError),
    #[error("there are three rods")]
    NoSuchRod,
    #[error(transparent)]
    Puzzle(#[from] crate::hanoi::Error),
}

impl Serialize for AskError {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(super) fn answer(question: &str, files: &Files) -> String {
    let answer = reply(question, files).unwrap_or_else(Answer::Error);
    serde_json::to_string(&answer).unwrap_or_default()
}

fn microcode(text: &str) -> Result<Arc<Source>, AskError> {
    if text.len() as u64 > LARGEST_FILE {
        return Err(AskError::TooLarge);
    }
    Ok(Source::decode("", text.as_bytes()))
}

fn reply(question: &str, stored: &Files) -> Result<Answer, AskError> {
    Ok(match serde_json::from_str(question)? {
        Question::Decode { bytes } => Answer::Decode(files::decode(&bytes)?),
        Question::Describe { name, text } => Answer::Describe(files::describe(&name, &text)),
        Question::Relink { text, renamed } => {
            Answer::Relink(specification::relink(&text, &renamed))
        }
        Question::Settings { file, form } => {
            Answer::Settings(settings::judge(stored, &read_source(stored, &file)?, form))
        }

        Question::Build { file, settings } => {
            Answer::Build(files::build(stored, &file, &settings)?)
        }
        Question::Disassemble { file, settings } => {
            Answer::Disassemble(files::disassemble(stored, &file, &settings)?)
        }
        Question::Symbols { file, settings } => {
            Answer::Symbols(files::symbols(stored, &file, &settings)?)
        }
        Question::Binary { file, settings } => {
            Answer::Binary(files::in_binary(stored, &file, &settings)?)
        }

        Question::Number {
            text,
            notation,
            size,
        } => Answer::Number(bits::Number::read(&text, notation, size)?),
        Question::Sum {
            left,
            operator,
            right,
            size,
        } => Answer::Sum(bits::Sum::of(left, operator, right, size)),
        Question::Instruction { text, form } => {
            Answer::Instruction(bits::InstructionBits::read(&text, form)?)
        }
        Question::Examples => Answer::Examples(files::examples()),
        Question::Help => Answer::Help(help::all()),
        Question::HelpOnMicrocode => Answer::HelpOnMicrocode(help_on_microcode::all()),

        Question::Test {
            spec,
            file,
            settings,
        } => Answer::Test(results::of(stored, &spec, &file, &settings)?),
        Question::HandIn {
            spec,
            file,
            settings,
            author,
        } => Answer::HandIn(hand_in::of(stored, &spec, &file, &settings, &author)?),

        Question::Microcode { text, bus, quirks } => {
            Answer::Microcode(MicroReport::of(&microcode(&text)?, bus, quirks))
        }
        Question::Cycle { text, case, at } => {
            let moment = MicroMoment::at(&microcode(&text)?, &case, at)?;
            Answer::Cycle(Box::new(moment))
        }
        Question::Verify {
            file,
            settings,
            from,
        } => {
            let (image, _) = settings.load(stored, &file)?;
            Answer::Verify(comparison::slice(image, from as usize))
        }
        Question::Game { discs, moves } => Answer::Game(game::play(discs, &moves)?),
    })
}
