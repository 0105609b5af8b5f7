//! Compares a class, part by part.

use super::outliner::Outliner;
use super::{Likeness, Outline, ranking};
use crate::class::assignment::JudgedParts;
use crate::class::{Assignment, Marks, Student};
use crate::text::Language;

/// One student's, for each part of the assignment.
pub struct Outlines(Vec<Outline>);

pub struct Comparer<'c> {
    pub assignment: &'c Assignment,
    /// For each part. Microcode has none.
    outliners: Vec<Option<Outliner<'c>>>,
}

impl<'c> Comparer<'c> {
    pub fn new(assignment: &'c Assignment) -> Self {
        let outliners = assignment.parts().iter().map(|spec| {
            let is_microcode = spec.language() == Language::Microcode;
            (!is_microcode).then(|| Outliner::new(spec))
        });
        Self {
            assignment,
            outliners: outliners.collect(),
        }
    }

    pub fn has_only_microcode(&self) -> bool {
        self.outliners.iter().all(Option::is_none)
    }

    /// Reads and assembles the student's programs. Of `marks`, only `use` matters.
    pub fn outline(&self, student: &Student, marks: &Marks) -> Outlines {
        self.for_each_part(|part, outliner| {
            let source = self.assignment.program_of(part, student, marks)?;
            outliner.of_source(&source)
        })
    }

    /// Gives the same as [`Self::outline`], from what the grading has read and assembled.
    pub fn outline_judged(
        &self,
        student: &Student,
        marks: &Marks,
        judged: &JudgedParts,
    ) -> Outlines {
        // A program that could not be graded may still look like another.
        let Some(parts) = judged.sure() else {
            return self.outline(student, marks);
        };

        self.for_each_part(|part, outliner| {
            let judged = &parts[part];
            outliner.of_loaded(judged.source()?, judged.image.as_deref())
        })
    }

    fn for_each_part(&self, outline: impl Fn(usize, &Outliner) -> Option<Outline>) -> Outlines {
        let outliners = self.outliners.iter().enumerate();
        let outlines = outliners.map(|(part, outliner)| outline(part, outliner.as_ref()?));
        Outlines(outlines.map(Option::unwrap_or_default).collect())
    }

    /// Gives the likeness of each part.
    pub fn compare(&self, mut class: Vec<Outlines>, mut earlier: Vec<Outlines>) -> Vec<Likeness> {
        let outliners = self.outliners.iter().enumerate();
        let likenesses = outliners.map(|(part, outliner)| match outliner {
            Some(_) => ranking::compare(&take(part, &mut class), &take(part, &mut earlier)),
            None => Likeness::Microcode,
        });
        likenesses.collect()
    }
}

fn take(part: usize, students: &mut [Outlines]) -> Vec<Outline> {
    let outlines = students.iter_mut().map(|Outlines(all)| &mut all[part]);
    outlines.map(std::mem::take).collect()
}
