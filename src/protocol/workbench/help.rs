//! The page's help, from the same tables and pages as `pep9 explain`.

use serde::Serialize;

use crate::asm::{Dot, Head};
use crate::ide::help;
use crate::isa::{INSTRUCTIONS, Mode};
use crate::lint::Kind;
use crate::text::quote_bytes;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Help {
    tables: Vec<Table>,
    lessons: Vec<Lesson>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Table {
    title: &'static str,
    note: &'static str,
    /// The first `codes` columns are in the machine's own notation.
    codes: u8,
    /// A column with no heading is searched but not shown.
    headings: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Lesson {
    kind: &'static str,
    summary: String,
    explanation: String,
    wrong: String,
    right: String,
}

fn table<const N: usize>(
    title: &'static str,
    note: &'static str,
    codes: u8,
    headings: [&'static str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Table {
    Table {
        title,
        note,
        codes,
        headings: headings.into(),
        rows: rows.map(Vec::from).collect(),
    }
}

fn lesson((kind, name): (Kind, &'static str)) -> Lesson {
    let (prose, programs) = kind.lesson().split_once("\n\nWrong:").unwrap_or_default();
    let (summary, explanation) = prose.split_once("\n\n").unwrap_or_default();
    let program = |index: usize| {
        programs
            .split("```")
            .nth(index)
            .and_then(|block| block.strip_prefix("pep\n"))
            .unwrap_or_default()
            .into()
    };
    Lesson {
        kind: name,
        summary: summary.into(),
        explanation: explanation.replace('\n', " "),
        wrong: program(1),
        right: program(3),
    }
}

pub fn all() -> Help {
    let instructions = INSTRUCTIONS.iter().map(|it| {
        [
            it.mnemonic.into(),
            format!("{:02X}", it.opcode),
            help::bit_pattern(it),
            it.modes.to_string().replace(',', ""),
            it.flags.to_string(),
            it.summary.into(),
            it.modes
                .iter()
                .map(|mode| format!("0x{:02X} ", it.encode(mode)))
                .collect(),
        ]
    });
    let modes = Mode::ALL.into_iter().map(|mode| {
        let help::ModeHelp {
            name,
            operand,
            typical_use,
        } = help::mode(mode);
        [
            mode.to_string(),
            format!("{:03b}", mode as u8),
            operand.into(),
            name.into(),
            typical_use.into(),
        ]
    });
    let dots = Dot::ALL.into_iter().map(|dot| {
        [
            dot.name().into(),
            help::dot(dot).0.into(),
            Head::Dot(dot).accepted().into(),
        ]
    });
    let ascii = (0..128_u8).map(|code| {
        [
            quote_bytes(&[code], '\''),
            code.to_string(),
            format!("0x{code:02X}"),
            format!("{code:08b}"),
        ]
    });
    let tables = vec![
        table(
            "Instructions",
            "The mode fills in the bits marked a.",
            5,
            ["Mnemonic", "Opcode", "Bits", "Modes", "Flags", "Effect", ""],
            instructions,
        ),
        table(
            "Modes",
            "S is the number in the instruction, and [a] is the word at address a.",
            3,
            ["Mode", "Bits", "The operand is", "Name", "Typical use"],
            modes,
        ),
        table(
            "Dot commands",
            "They tell the assembler what to put in memory.",
            1,
            ["Command", "Gives", "Takes"],
            dots,
        ),
        table(
            "Trace tags",
            "Tags in comments say what memory holds. They never change the object code.",
            1,
            ["Tag", "Means"],
            help::TAGS
                .into_iter()
                .map(|(tag, meaning)| [tag.into(), meaning.into()]),
        ),
        table(
            "ASCII",
            "Each character as it is written in a program.",
            4,
            ["Character", "Decimal", "Hex", "Binary"],
            ascii,
        ),
    ];
    Help {
        tables,
        lessons: Kind::ALL.map(lesson).into(),
    }
}
