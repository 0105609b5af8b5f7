//! `--similar`: has the class compared, and an earlier class with it.

use std::num::NonZeroUsize;

use crate::class::similar::{self, Comparer, Outlines};
use crate::class::{Assignment, Marks, Student};
use crate::cli::marking::on_every_core;
use crate::cli::{Failure, Outcome};

pub struct Alike {
    pub sheet: Vec<u8>,
    /// A line for each part.
    pub summary: String,
}

pub fn comparer(assignment: &Assignment) -> Outcome<Comparer<'_>> {
    let comparer = Comparer::new(assignment);
    if comparer.has_only_microcode() {
        return Err(Failure::usage("--similar does not compare microcode"));
    }
    Ok(comparer)
}

/// `outlines` are those of `class`.
pub fn find(
    comparer: &Comparer,
    outlines: Vec<Outlines>,
    class: &[Student],
    earlier: &[Student],
    jobs: Option<NonZeroUsize>,
) -> Outcome<Alike> {
    let no_marks = Marks::blank(comparer.assignment);
    let of_earlier = on_every_core(earlier, jobs, |it| comparer.outline(it, &no_marks))?;
    let likenesses = comparer.compare(outlines, of_earlier);

    let parts = comparer.assignment.parts();
    let lines = parts.iter().zip(&likenesses);
    let lines = lines.map(|(spec, it)| spec.in_part(&it.summary()) + "\n");
    Ok(Alike {
        sheet: similar::sheet_of_parts(parts, &likenesses, class, earlier),
        summary: lines.collect(),
    })
}
