//! `--similar`: outlines the programs on every core, and has them compared.

use std::num::NonZeroUsize;

use crate::class::similar::{self, Likeness, Outliner};
use crate::class::{Assignment, Marks, Results, Student};
use crate::cli::marking::on_every_core;
use crate::cli::{Failure, Outcome};
use crate::grade::Spec;
use crate::text::Language;

pub struct Alike {
    pub sheet: Vec<u8>,
    /// A line for each part.
    pub summary: String,
}

pub fn find(
    results: &Results,
    class: &[Student],
    earlier: &[Student],
    jobs: Option<NonZeroUsize>,
) -> Outcome<Alike> {
    let assignment: &Assignment = results.assignment;
    let is_microcode = |spec: &Spec| spec.language() == Language::Microcode;
    if assignment.parts().iter().all(is_microcode) {
        return Err(Failure::usage("--similar does not compare microcode"));
    }
    let no_marks = Marks::blank(assignment);

    let mut starts = Vec::new();
    let mut found = Vec::new();
    for (part, spec) in assignment.parts().iter().enumerate() {
        starts.push(spec.in_part(""));
        if is_microcode(spec) {
            found.push(Likeness::Microcode);
            continue;
        }

        let outliner = Outliner::new(spec, spec.starter.as_ref());
        let outline =
            |student, marks| outliner.outline(assignment.program_of(part, student, marks).as_ref());
        let ours = on_every_core(&results.rows, jobs, |row| outline(row.student, row.marks))?;
        let theirs = on_every_core(&Vec::from_iter(earlier), jobs, |it| outline(it, &no_marks))?;
        found.push(similar::compare(&ours, &theirs));
    }

    let parts: Vec<_> = starts.iter().map(String::as_str).zip(&found).collect();
    let lines = parts
        .iter()
        .map(|(start, it)| format!("{start}{}\n", it.summary()));
    Ok(Alike {
        sheet: similar::sheet_of_parts(&parts, class, earlier),
        summary: lines.collect(),
    })
}
