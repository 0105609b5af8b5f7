//! Realistic programs, right and wrong: the project's own, with a few slips made in them.

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::runs;
use crate::diagnostic::Source;
use crate::image::{Image, Setup};

const FOLDERS: [&str; 7] = [
    "asm",
    "benches/programs",
    "fixtures/sound",
    "fixtures/mistakes",
    "fixtures/flow/static",
    "fixtures/flow/run-time",
    "fixtures/flow/sound",
];

static SOURCES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = Vec::new();
    for folder in FOLDERS {
        let entries = fs::read_dir(project.join(folder)).unwrap();
        paths.extend(entries.map(|entry| entry.unwrap().path()));
    }
    paths.retain(|path| path.extension().unwrap() == "pep");

    // One seed must give the same cases on every file system.
    paths.sort();
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
});

/// What was meant, and what a student might write for it.
const SWAPS: [(&str, &str); 22] = [
    (",s", ",d"),
    (",d", ",s"),
    (",i", ",d"),
    (",x", ",sx"),
    (",sfx", ",sf"),
    (",s", ",sfx"),
    (",d", ",x"),
    (",d", ",n"),
    ("LDW", "LDB"),
    ("LDB", "LDW"),
    ("STW", "STB"),
    ("STB", "STW"),
    ("ADDSP", "SUBSP"),
    ("SUBSP", "ADDSP"),
    ("CALL", "BR"),
    ("BRLT", "BRLE"),
    ("BRNE", "BRC"),
    ("ASLX", "RORX"),
    ("2,", "1,"),
    ("2", "4"),
    ("RET", "NOP0"),
    ("BR ", "CALL "),
];

#[derive(Clone, Copy, Debug)]
struct Slip {
    /// Chooses among the lines that suit.
    line: Index,
    /// One of `SWAPS`. Without one, the slip is to leave out a line.
    swap: Option<(&'static str, &'static str)>,
}

impl Slip {
    fn any() -> impl Strategy<Value = Self> {
        let swap = prop::option::weighted(0.8, select(&SWAPS[..]));
        (any::<Index>(), swap).prop_map(|(line, swap)| Self { line, swap })
    }

    fn suits(self, line: &str) -> bool {
        let code = line.split(';').next().unwrap();
        match self.swap {
            Some((meant, _)) => code.contains(meant),
            // Without a line that has a label, the program would seldom assemble.
            None => line.starts_with(' '),
        }
    }

    fn make(self, lines: &mut [String]) {
        let mut suitable: Vec<&mut String> =
            lines.iter_mut().filter(|line| self.suits(line)).collect();
        if suitable.is_empty() {
            return;
        }

        let line = suitable.swap_remove(self.line.index(suitable.len()));
        *line = match self.swap {
            Some((meant, written)) => line.replacen(meant, written, 1),
            None => String::new(),
        };
    }
}

/// A program of ours with up to three slips.
pub fn slipped() -> impl Strategy<Value = Arc<Image>> {
    let slips = prop::collection::vec(Slip::any(), 0..4);
    (select(&SOURCES[..]), slips).prop_filter_map("it must assemble", |(text, slips)| {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        for slip in slips {
            slip.make(&mut lines);
        }
        assembled(&lines.join("\n"))
    })
}

/// Those, their object code, and random bytes with and without a source.
pub fn any_image() -> impl Strategy<Value = Arc<Image>> {
    prop_oneof![
        6 => slipped(),
        1 => slipped().prop_map(|image| without_source(image.bytes.clone())),
        1 => runs::program().prop_map(with_disassembly_as_source),
        1 => runs::program().prop_map(without_source),
    ]
}

fn assembled(text: &str) -> Option<Arc<Image>> {
    let source = Source::new("p.pep", text);
    let (image, _warnings) = Setup::default().assemble(&source).ok()?;
    Some(Arc::new(image))
}

fn without_source(bytes: Vec<u8>) -> Arc<Image> {
    Arc::new(Setup::default().object(bytes))
}

fn with_disassembly_as_source(bytes: Vec<u8>) -> Arc<Image> {
    assembled(&without_source(bytes).disassemble()).unwrap()
}
