//! Requests that neither protocol has, and that need no session: files, help, tests and Hanoi.

mod hanoi;
mod help;
mod testing;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{Files, MachineOptions};
use crate::asm::object;
use crate::examples;
use crate::ide::Document;
use crate::text::{LARGEST_FILE, NotText, decode_file, with_line_feeds};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum Question {
    /// The text of a file, whose bytes are in base 64.
    Decode {
        bytes: String,
    },
    Build {
        file: String,
        settings: MachineOptions,
    },
    Disassemble {
        file: String,
        settings: MachineOptions,
    },
    Examples,
    Help,
    Test {
        spec: String,
        file: String,
        settings: MachineOptions,
    },
    /// Compares some cases with the reference solver, from number `from` on.
    Verify {
        file: String,
        settings: MachineOptions,
        from: u32,
    },
    /// The game after these moves. Rods count from 0.
    Game {
        discs: u32,
        moves: Vec<(u8, u8)>,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", content = "answer", rename_all = "camelCase")]
pub enum Answer {
    Decode(String),
    Build(Built),
    Disassemble(Disassembly),
    Examples(Vec<Example>),
    Help(help::Help),
    Test(testing::Results),
    Verify(hanoi::Verified),
    Game(hanoi::Position),
    Error(String),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Built {
    object: String,
    listing: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Disassembly {
    text: String,
    margins: Vec<super::view::Margin>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Example {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
}

pub(super) fn answer(question: &str, files: &Files) -> String {
    let answer = serde_json::from_str(question)
        .map_err(|error| error.to_string())
        .and_then(|question| reply(question, files));
    serde_json::to_string(&answer.unwrap_or_else(Answer::Error)).unwrap_or_default()
}

fn reply(question: Question, files: &Files) -> Result<Answer, String> {
    Ok(match question {
        Question::Decode { bytes } => Answer::Decode(decode(
            &BASE64_STANDARD
                .decode(bytes)
                .map_err(|error| error.to_string())?,
        )?),
        Question::Build { file, settings } => {
            let source = super::settings::read_source(files, &file)?;
            let document = Document::open(&source, &settings.setup_from(files)?)
                .map_err(|error| error.to_string())?;
            document
                .errors()
                .map_or(Ok(()), |errors| Err(errors.to_string()))?;
            Answer::Build(Built {
                object: object::write(&document.program().bytes),
                listing: document.program().listing(),
            })
        }
        Question::Disassemble { file, settings } => {
            let (image, _) = settings.load(files, &file)?;
            let program = image.shown().ok_or("it cannot be disassembled")?;
            let document =
                Document::open(&program.source, &image.setup).map_err(|error| error.to_string())?;
            Answer::Disassemble(Disassembly {
                text: program.source.text().into(),
                margins: super::view::Margin::of(&document),
            })
        }
        Question::Examples => Answer::Examples(
            examples::ALL
                .map(|it| Example {
                    name: it.name,
                    summary: it.summary,
                    text: it.text,
                })
                .into(),
        ),
        Question::Help => Answer::Help(help::all()),
        Question::Test {
            spec,
            file,
            settings,
        } => Answer::Test(testing::run(files, &spec, &file, &settings)?),
        Question::Verify {
            file,
            settings,
            from,
        } => Answer::Verify(hanoi::verify(settings.load(files, &file)?.0, from as usize)),
        Question::Game { discs, moves } => Answer::Game(hanoi::play(discs, &moves)?),
    })
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    match NotText::of(bytes) {
        _ if bytes.len() as u64 > LARGEST_FILE => Err(format!(
            "it is larger than the limit of {} MiB",
            LARGEST_FILE >> 20
        )),
        Some(kind) => Err(format!("{kind}: {}", NotText::HELP)),
        None => Ok(with_line_feeds(&decode_file(bytes).0)),
    }
}
