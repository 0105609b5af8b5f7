//! The page's help, from the same tables and pages as `pep9 explain`.

use serde::Serialize;

use crate::asm::{Dot, Head};
use crate::ide::help;
use crate::isa::{INSTRUCTIONS, Instruction, MemoryMap, Mode};
use crate::lint::Kind;
use crate::text::quote_bytes;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Help {
    pub(super) tables: Vec<HelpTable>,
    pub(super) lessons: Vec<Lesson>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HelpTable {
    pub(super) title: &'static str,
    pub(super) note: &'static str,
    /// The first `codes` columns are in the machine's own notation.
    pub(super) codes: u8,
    /// A column with no heading is searched but not shown.
    pub(super) headings: Vec<&'static str>,
    pub(super) rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Lesson {
    pub(super) kind: &'static str,
    pub(super) summary: String,
    pub(super) explanation: String,
    pub(super) wrong: String,
    pub(super) right: String,
}

pub fn all() -> Help {
    Help {
        tables: vec![
            instructions(),
            modes(),
            dot_commands(),
            ports(),
            trace_tags(),
            ascii(),
        ],
        lessons: Kind::ALL.into_iter().map(lesson).collect(),
    }
}

fn instructions() -> HelpTable {
    let row = |it: &Instruction| {
        let opcodes = it.modes.iter().map(|mode| it.encode(mode));
        vec![
            it.mnemonic.into(),
            format!("{:02X}", it.opcode),
            help::bit_pattern(it),
            it.modes.to_string().replace(',', ""),
            it.flags.to_string(),
            it.summary.into(),
            opcodes.map(|opcode| format!("0x{opcode:02X} ")).collect(),
        ]
    };

    HelpTable {
        title: "Instructions",
        note: "The mode fills in the bits marked a.",
        codes: 5,
        headings: vec!["Mnemonic", "Opcode", "Bits", "Modes", "Flags", "Effect", ""],
        rows: INSTRUCTIONS.iter().map(row).collect(),
    }
}

fn modes() -> HelpTable {
    let row = |mode: Mode| {
        let help = help::mode(mode);
        vec![
            mode.to_string(),
            format!("{:03b}", mode as u8),
            help.operand.into(),
            help.name.into(),
            help.typical_use.into(),
            format!(",{mode}"),
        ]
    };

    HelpTable {
        title: "Modes",
        note: "S is the number in the instruction, and [a] is the word at address a.",
        codes: 3,
        headings: vec!["Mode", "Bits", "The operand is", "Name", "Typical use", ""],
        rows: Mode::ALL.map(row).into(),
    }
}

fn dot_commands() -> HelpTable {
    let row = |dot: Dot| {
        let (gives, _example) = help::dot(dot);
        let takes = Head::Dot(dot).accepted();
        vec![dot.name().into(), gives.into(), takes.into()]
    };

    HelpTable {
        title: "Dot commands",
        note: "They tell the assembler what to put in memory.",
        codes: 1,
        headings: vec!["Command", "Gives", "Takes"],
        rows: Dot::ALL.map(row).into(),
    }
}

fn ports() -> HelpTable {
    let map = MemoryMap::STANDARD;
    let input = "The input port. `LDBA charIn,d` reads the next character.";
    let output = "The output port. `STBA charOut,d` prints a character.";

    HelpTable {
        title: "Ports",
        note: "Each is one byte, and every program may use its name.",
        codes: 2,
        headings: vec!["Symbol", "Address", "Use"],
        rows: vec![
            vec!["charIn".into(), map.char_in.to_string(), input.into()],
            vec!["charOut".into(), map.char_out.to_string(), output.into()],
        ],
    }
}

fn trace_tags() -> HelpTable {
    let row = |(tag, meaning): (&str, &str)| vec![tag.into(), meaning.into()];

    HelpTable {
        title: "Trace tags",
        note: "Tags in comments say what memory holds. They never change the object code.",
        codes: 1,
        headings: vec!["Tag", "Means"],
        rows: help::TAGS.map(row).into(),
    }
}

fn ascii() -> HelpTable {
    let row = |code: u8| {
        vec![
            quote_bytes(&[code], '\''),
            code.to_string(),
            format!("0x{code:02X}"),
            format!("{code:08b}"),
        ]
    };

    HelpTable {
        title: "ASCII",
        note: "Each character as it is written in a program.",
        codes: 4,
        headings: vec!["Character", "Decimal", "Hex", "Binary"],
        rows: (0..128).map(row).collect(),
    }
}

/// A lesson is a summary, an explanation, and then two programs in fences: the wrong and the right.
fn lesson((kind, name): (Kind, &'static str)) -> Lesson {
    let (prose, programs) = kind.lesson().split_once("\n\nWrong:").unwrap_or_default();
    let (summary, explanation) = prose.split_once("\n\n").unwrap_or_default();
    let mut fenced = programs
        .split("```")
        .filter_map(|block| block.strip_prefix("pep\n"));

    Lesson {
        kind: name,
        summary: summary.into(),
        explanation: explanation.replace('\n', " "),
        wrong: fenced.next().unwrap_or_default().into(),
        right: fenced.next().unwrap_or_default().into(),
    }
}
