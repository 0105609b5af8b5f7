//! What crosses to TypeScript, where these types are generated. A count of steps is an `f64`, as it is there.

use serde::{Deserialize, Serialize};

use super::picture::Picture;
use super::towers::Towers;
use crate::diagnostic::{Diagnostic, Label};
use crate::image::SourceLine;
use crate::text::visible;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct Wanted {
    pub watches: Vec<String>,
    pub memory_start: u16,
    pub memory_size: u16,
    pub towers: bool,
    pub whole_output: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub status: Status,
    pub step: f64,
    pub earliest: f64,
    pub furthest: f64,
    pub place: Option<FileLine>,
    pub routine: String,
    pub trouble: Option<Trouble>,
    /// The answer, if the last motion asked who wrote something.
    pub writer: Option<Writer>,
    /// A, X, SP and PC, then the four flags.
    pub registers: Vec<Register>,
    pub next: Option<Next>,
    pub rewritten: Vec<Rewritten>,
    pub picture: Picture,
    pub memory_start: u16,
    pub memory: Vec<Byte>,
    /// A character for each byte, after `skipped` bytes that are left out.
    pub output: String,
    pub skipped: f64,
    pub watches: Vec<Watch>,
    pub towers: Option<Towers>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Running,
    /// For input.
    Waiting,
    Paused,
    Breakpoint,
    Ended,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Writer {
    /// The run has gone back to just before it.
    Instruction,
    /// It was set by hand, after this many steps.
    User {
        step: f64,
    },
    Nobody,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FileLine {
    pub file: String,
    pub line: u32,
}

impl FileLine {
    pub(super) fn of(place: SourceLine) -> Self {
        Self {
            file: place.program.source.name.clone(),
            line: place.statement.line,
        }
    }
}

/// An instruction whose bytes in memory are not those of its line.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rewritten {
    pub place: FileLine,
    /// The instruction that memory holds.
    pub text: String,
}

/// A mistake or a fault.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trouble {
    /// The lesson that explains it.
    pub kind: Option<String>,
    pub message: String,
    pub advice: Vec<String>,
    /// The first is at its own line.
    pub remarks: Vec<Remark>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Remark {
    pub place: FileLine,
    pub text: String,
}

impl Trouble {
    pub(in crate::protocol) fn of(diagnostic: &Diagnostic) -> Self {
        let remark = |label: &Label| Remark {
            place: FileLine {
                file: label.source.name.clone(),
                line: label.position().0,
            },
            text: visible(&label.text),
        };
        let advice = diagnostic.notes.iter().chain(&diagnostic.help);

        Self {
            kind: diagnostic.has_lesson.then(|| diagnostic.code.into()),
            message: visible(&diagnostic.message),
            advice: advice.map(|text| visible(text)).collect(),
            remarks: diagnostic.labels.iter().map(remark).collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Register {
    pub name: String,
    pub flag: bool,
    pub value: i32,
    pub changed: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Next {
    pub text: String,
    pub summary: String,
    pub opcode_bits: String,
    pub mode_bits: String,
    pub specifier_bits: Option<String>,
    pub mode: Option<String>,
    pub operand: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Byte {
    pub value: u8,
    pub region: Region,
    pub changed: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Region {
    Code,
    Data,
    Heap,
    Free,
    Stack,
    System,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Watch {
    pub value: String,
    pub failed: bool,
}
