//! What crosses to TypeScript, where these types are generated. A count of steps is an `f64`, as it is there.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::hanoi::{Error, follow};
use crate::ide::Document;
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
    pub place: Option<Place>,
    pub routine: String,
    pub trouble: Option<Trouble>,
    /// A, X, SP and PC, then the four flags.
    pub registers: Vec<Register>,
    pub next: Option<Next>,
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
    /// At the instruction that wrote what was asked about.
    Writer,
    NeverWritten,
    Ended,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub file: String,
    pub line: u32,
}

/// A mistake or a fault.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Trouble {
    /// The lesson that explains it.
    pub kind: Option<String>,
    pub message: String,
    pub advice: Vec<String>,
    /// The first is its own.
    pub places: Vec<(Place, String)>,
}

impl Trouble {
    pub(in crate::protocol) fn of(diagnostic: &Diagnostic) -> Self {
        let places = diagnostic.labels.iter().map(|label| {
            (
                Place {
                    file: label.source.name.clone(),
                    line: label.position().0,
                },
                visible(&label.text),
            )
        });
        Self {
            kind: diagnostic.has_lesson.then(|| diagnostic.code.into()),
            message: visible(&diagnostic.message),
            advice: diagnostic
                .notes
                .iter()
                .chain(&diagnostic.help)
                .map(|text| visible(text))
                .collect(),
            places: places.collect(),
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

/// Cells come lowest address first, which is how the textbook draws a stack.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    pub sp: u16,
    pub below: Vec<Cell>,
    pub frames: Vec<Block>,
    pub hidden_frames: u32,
    pub globals: Vec<Block>,
    pub heap: Vec<Block>,
    pub hidden_objects: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Block {
    pub title: String,
    pub cells: Vec<Cell>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cell {
    pub address: u16,
    pub size: u16,
    pub name: String,
    pub value: String,
    pub kind: CellKind,
    pub changed: bool,
    /// Where it points, if it is a pointer.
    pub target: Option<u16>,
    /// The line that a return address leads to.
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CellKind {
    Local,
    Return,
    Parameter,
    Saved,
    Variable,
    Below,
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

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Towers {
    /// The sizes on each rod, from the bottom up.
    pub rods: [Vec<u32>; 3],
    pub discs: u32,
    pub moves: u32,
    /// Why the next move breaks the rules, and where its line starts in the output.
    pub illegal: Option<(String, f64)>,
}

/// The page counts rods from 1, as the assignment does.
pub(in crate::protocol) fn illegal_move(error: Error) -> String {
    match error {
        Error::EmptyRod(rod) => format!("rod {} is empty", rod.index() + 1),
        Error::OntoSmaller { disc, onto, rod } => {
            format!(
                "disc {disc} cannot go on the smaller disc {onto}, on rod {}",
                rod.index() + 1
            )
        }
        _ => "a disc must go to another rod".into(),
    }
}

impl Towers {
    pub(super) fn of(
        follow::Towers {
            rods,
            discs,
            moves,
            illegal,
        }: follow::Towers,
    ) -> Self {
        Self {
            rods,
            discs,
            moves: moves as u32,
            illegal: illegal.map(|(error, index)| (illegal_move(error), index as f64)),
        }
    }
}

/// The answer to `pep9/margins`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Margins {
    pub rows: Vec<Margin>,
    /// Whether the program prints the moves of the Towers of Hanoi.
    pub hanoi: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Margin {
    pub line: u32,
    pub address: u16,
    pub code: String,
    pub depth: Option<i32>,
}

impl Margin {
    pub(in crate::protocol) fn of(document: &Document) -> Vec<Self> {
        document
            .margins()
            .into_iter()
            .map(|it| Self {
                line: it.line,
                address: it.address.0,
                code: it.code,
                depth: it.depth,
            })
            .collect()
    }
}
