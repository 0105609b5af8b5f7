//! Questions about one file: its text, its kind, and what it is built into.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::AskError;
use super::specification::{self, Reference};
use crate::asm::{self, Dot, object};
use crate::diagnostic::Source;
use crate::examples;
use crate::grade::asks_for_microcode;
use crate::hanoi::follow::prints_moves;
use crate::ide::bits::{Number, Size};
use crate::ide::{Document, SymbolRow};
use crate::image::Setup;
use crate::protocol::settings::read_source;
use crate::protocol::view::Margin;
use crate::protocol::{Files, MachineOptions};
use crate::text::{
    LARGEST_FILE, Language, NotText, decode_file, ends_lines_with_cr, with_line_feeds,
};

/// As many as the longest instruction has.
const BYTES_IN_A_ROW: usize = 3;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Decoded {
    /// With LF at the end of its lines.
    text: String,
    /// What ended them in the file.
    line_end: &'static str,
    /// The name of the file's encoding.
    encoding: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Description {
    language: Language,
    /// Whether it is an operating system, which runs only under a program.
    is_system: bool,
    /// Whether it has the move line of the Towers of Hanoi.
    prints_moves: bool,
    /// Whether it is a specification with `submission = "microcode"`.
    tests_microcode: bool,
    /// The files that a specification names.
    references: Vec<Reference>,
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
    margins: Vec<Margin>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Example {
    name: &'static str,
    summary: &'static str,
    /// Of its file's name, without the dot.
    ending: &'static str,
    chapter: u8,
    text: &'static str,
}

pub fn decode(base64: &str) -> Result<Decoded, AskError> {
    let bytes = BASE64_STANDARD.decode(base64)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(AskError::TooLarge);
    }
    if let Some(kind) = NotText::of(&bytes) {
        return Err(AskError::NotText(kind));
    }

    let (text, encoding) = decode_file(&bytes);
    Ok(Decoded {
        text: with_line_feeds(&text),
        line_end: line_end_of(&text),
        encoding: encoding.name(),
    })
}

/// In a file that mixes them, the first decides.
fn line_end_of(text: &str) -> &'static str {
    if ends_lines_with_cr(text) {
        return "\r";
    }

    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

pub fn describe(name: &str, text: &str) -> Description {
    let language = Language::of(name, text);
    let is_source = language == Language::Source;
    let references = match language {
        Language::Specification => specification::references(text),
        _ => Vec::new(),
    };

    Description {
        language,
        is_system: is_source && burns(name, text),
        prints_moves: is_source && prints_moves(text),
        tests_microcode: language == Language::Specification && asks_for_microcode(text),
        references,
    }
}

fn burns(name: &str, text: &str) -> bool {
    // This is asked at each key, and few files are worth assembling for it.
    if !text.to_ascii_uppercase().contains(Dot::Burn.name()) {
        return false;
    }

    let assembly = asm::assemble(&Source::new(name, text), &Setup::default().options());
    assembly.is_ok_and(|it| it.program.statements.iter().any(|it| it.is(Dot::Burn)))
}

pub fn build(files: &Files, file: &str, settings: &MachineOptions) -> Result<Built, AskError> {
    let document = Document::open(&read_source(files, file)?, &settings.setup_from(files)?)?;
    if let Some(errors) = document.errors() {
        return Err(AskError::Rejected(errors));
    }

    Ok(Built {
        object: object::write(&document.program().bytes),
        listing: document.program().listing(),
    })
}

pub fn symbols(
    files: &Files,
    file: &str,
    settings: &MachineOptions,
) -> Result<Vec<SymbolRow>, AskError> {
    let document = Document::open(&read_source(files, file)?, &settings.setup_from(files)?)?;

    // A line with an error takes up no bytes, so the addresses after it would be untrue.
    match document.errors() {
        Some(errors) => Err(AskError::Rejected(errors)),
        None => Ok(document.symbol_table()),
    }
}

/// A line for each instruction, or piece of data, with its address.
pub fn in_binary(files: &Files, file: &str, settings: &MachineOptions) -> Result<String, AskError> {
    let (image, _) = settings.load(files, file)?;
    let program = image.shown().ok_or(AskError::NoDisassembly)?;

    let mut lines = Vec::new();
    for statement in &program.statements {
        let rows = program.bytes_of(statement).chunks(BYTES_IN_A_ROW);
        for (offset, row) in (0..).step_by(BYTES_IN_A_ROW).zip(rows) {
            let in_bits = |&byte: &u8| Number::of(byte.into(), Size::Byte).binary;
            let bits: Vec<String> = row.iter().map(in_bits).collect();
            let address = statement.address() + offset;
            lines.push(format!("{:04X}  {}", address.0, bits.join("  ")));
        }
    }
    Ok(lines.join("\n"))
}

pub fn disassemble(
    files: &Files,
    file: &str,
    settings: &MachineOptions,
) -> Result<Disassembly, AskError> {
    let (image, _) = settings.load(files, file)?;
    let program = image.shown().ok_or(AskError::NoDisassembly)?;
    let document = Document::open(&program.source, &image.setup)?;

    Ok(Disassembly {
        text: program.source.text().into(),
        margins: Margin::of(&document),
    })
}

pub fn examples() -> Vec<Example> {
    let offer = |example: examples::Example, language: Language| Example {
        name: example.name,
        summary: example.summary,
        ending: language.ending(),
        chapter: example.chapter,
        text: example.text,
    };

    let programs = examples::ALL.map(|it| offer(it, Language::Source));
    let microcode = examples::MICROCODE.map(|it| offer(it, Language::Microcode));
    programs.into_iter().chain(microcode).collect()
}

#[test]
fn a_files_line_end_is_found() {
    let cases = [
        ("a\nb\n", "\n"),
        ("a", "\n"),
        ("a\r\nb\r\n", "\r\n"),
        ("a\r\n", "\r\n"),
        ("a\rb\r", "\r"),
        ("a\rb\r\n", "\r"),
        ("a\rb\nc\n", "\n"),
    ];
    for (text, line_end) in cases {
        assert_eq!(line_end_of(text), line_end, "{text:?}");
    }
}
