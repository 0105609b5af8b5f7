//! The page's help while microcode is in hand.

use super::help::{Help, HelpTable, Lesson};
use crate::micro::{Mistake, Name, Signal, named_by};

pub fn all() -> Help {
    let cells = "`A`, `B` and `C` name a cell by its number. A write to a constant is ignored.";
    let functions = "Here a is the left input, which `AMux` chooses, and b is the B bus.";
    Help {
        tables: vec![
            signals(),
            values_of(Signal::A, "Cells", cells),
            values_of(Signal::Alu, "ALU", functions),
        ],
        lessons: Mistake::ALL.into_iter().map(lesson).collect(),
    }
}

fn signals() -> HelpTable {
    let row = |name: Name| {
        let bus = name.only_on().map(|bus| format!(", on {bus}"));
        let meaning = format!("{}{}", name.summary(), bus.unwrap_or_default());
        vec![name.text().into(), meaning]
    };
    HelpTable {
        title: "Signals",
        note: "A cycle gives its signals, then a semicolon and its clocks: `A=9, B=10; MARCk`.",
        codes: 1,
        headings: vec!["Name", "What it does"],
        rows: Name::all().map(row).collect(),
    }
}

fn values_of(signal: Signal, title: &'static str, note: &'static str) -> HelpTable {
    let row = |value: u8| {
        vec![
            value.to_string(),
            named_by(signal, value).unwrap_or_default(),
        ]
    };
    HelpTable {
        title,
        note,
        codes: 2,
        headings: vec!["Number", "Means"],
        rows: (0..=signal.largest().unwrap_or(0)).map(row).collect(),
    }
}

/// These lessons have no programs of their own.
fn lesson(mistake: Mistake) -> Lesson {
    let (summary, explanation) = mistake.lesson().split_once("\n\n").unwrap_or_default();
    Lesson {
        kind: mistake.name(),
        summary: summary.into(),
        explanation: explanation.replace('\n', " "),
        wrong: String::new(),
        right: String::new(),
    }
}
