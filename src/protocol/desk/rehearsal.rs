//! Grades a made-up class, for the sake of the browser's compiler.
//!
//! A browser compiles each function when it is first called, and again, better, once it has been
//! called often. For a class with quick tests that is half of the wait. All the workers of a page
//! share the compiled code, so it can be made while the teacher still looks for the files.

use std::rc::Rc;

use super::overview::Overview;
use super::{DeskError, Inputs, Session};
use crate::examples::HANOI;
use crate::protocol::{FileError, Files};
use crate::text::zipped;

const SPECIFICATION: &str = "reference = 'right.pep'
[[case]]
input = '2 1 2 n -1'
[[case]]
input = '3 2 1 y 0'
[[case]]
input = '4 1 3 y 3'";

/// Few, since a worker cannot be stopped at once in the middle of a request.
const STUDENTS: usize = 10;

pub fn rehearse() -> Result<Overview, DeskError> {
    let wrong = HANOI.text.replace("Total moves", "Moves");
    let programs = [HANOI.text, &wrong].into_iter().cycle();
    let names = (1..=STUDENTS).map(|id| format!("somebody_{id}_{id}_hanoi.pep"));
    let class = zipped(names.zip(programs))?;

    let files: Files = Rc::new(move |name| match name {
        "class.zip" => Ok(class.clone()),
        "lab.toml" => Ok(SPECIFICATION.into()),
        "right.pep" => Ok(HANOI.text.into()),
        _ => Err(FileError::Missing(name.into())),
    });
    let inputs = Inputs {
        specification: "lab.toml".into(),
        zips: vec!["class.zip".into()],
        ..Inputs::default()
    };

    // These are the steps that the page takes.
    let mut session = Session::open(&files, &inputs)?;
    let help = session.help(0, STUDENTS)?;
    session.take_help(&help)?;
    session.examine(STUDENTS);
    session.overview()
}
