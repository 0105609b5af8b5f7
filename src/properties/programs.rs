//! Realistic programs, right and wrong: the project's own, with a few slips made in them.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::diagnostic::Source;
use crate::image::{Image, Setup};

static SOURCES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let folders = [
        "asm",
        "benches/programs",
        "fixtures/sound",
        "fixtures/mistakes",
        "fixtures/flow/static",
        "fixtures/flow/run-time",
        "fixtures/flow/sound",
    ];
    let entries = folders.into_iter().flat_map(|folder| {
        std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    });
    let mut paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "pep")
        .collect();
    paths.sort();
    paths
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect()
});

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

fn slip(lines: &mut [String], at: Index, swap: Option<(&str, &str)>) {
    let is_suitable = |line: &String| {
        swap.map_or(line.starts_with(' '), |(old, _)| {
            line.split(';').next().unwrap().contains(old)
        })
    };
    let mut suitable: Vec<&mut String> =
        lines.iter_mut().filter(|line| is_suitable(line)).collect();
    if !suitable.is_empty() {
        let line = suitable.swap_remove(at.index(suitable.len()));
        *line = swap.map_or(String::new(), |(old, new)| line.replacen(old, new, 1));
    }
}

pub fn slipped() -> impl Strategy<Value = Arc<Image>> {
    let slips = prop::collection::vec(
        (
            any::<Index>(),
            prop::option::weighted(0.8, select(&SWAPS[..])),
        ),
        0..4,
    );
    (select(&SOURCES[..]), slips).prop_filter_map("it must assemble", |(text, slips)| {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        slips
            .into_iter()
            .for_each(|(at, swap)| slip(&mut lines, at, swap));
        Setup::default()
            .assemble(&Source::new("p.pep", &lines.join("\n")))
            .ok()
            .map(|(image, _)| Arc::new(image))
    })
}

/// Those, their object code, and random bytes with and without a source.
pub fn any_image() -> impl Strategy<Value = Arc<Image>> {
    let disassembled = |bytes: Vec<u8>| {
        Setup::default()
            .assemble(&Source::new(
                "p.pep",
                &Setup::default().object(bytes).disassemble(),
            ))
            .unwrap()
            .0
    };
    prop_oneof![
        6 => slipped(),
        1 => slipped().prop_map(|image| Arc::new(Setup::default().object(image.bytes.clone()))),
        1 => super::runs::program().prop_map(move |bytes| Arc::new(disassembled(bytes))),
        1 => super::runs::program().prop_map(|bytes| Arc::new(Setup::default().object(bytes))),
    ]
}
