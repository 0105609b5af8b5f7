//! The microcode level against its cases, and against microcode that is known to be right.

mod cases;
mod checks;
mod implements;
mod mutation;
mod picture;
mod session;
mod syntax;

use super::{Dialect, Program, parse};
use crate::diagnostic::Source;

/// The lines of `text` may be separated by ` / `.
fn parsed(text: &str) -> parse::Parsed {
    let source = Source::new("m.pepcpu", &text.replace(" / ", "\n"));
    parse(&source, Dialect::default())
}

#[track_caller]
fn program(text: &str) -> Program {
    parsed(text)
        .finish()
        .unwrap_or_else(|report| panic!("{report}"))
}

/// The programs in a folder of `fixtures/micro`, by name. There must be `expected` of them.
fn fixtures(folder: &str, expected: usize) -> Vec<Program> {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = root.join("fixtures/micro").join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert_eq!(paths.len(), expected, "cases in {folder}");

    let load = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        let source = Source::decode(name, &std::fs::read(path).unwrap());
        parse(&source, Dialect::default()).finish().unwrap()
    };
    paths.iter().map(load).collect()
}

/// Microcode that implements the instruction in its first comment.
fn right_programs() -> Vec<Program> {
    let examples = crate::examples::MICROCODE.map(|example| program(example.text));
    [fixtures("right", 7), examples.into()].concat()
}
