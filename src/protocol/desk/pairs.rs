//! The programs that look alike.

use serde::Serialize;

use super::work::Listing;
use super::{DeskError, Session};
use crate::class::similar::{self, Comparer, MatchingPart, Other, Pair};
use crate::class::{Marks, Student};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AlikePairs {
    summary: String,
    /// Most alike first.
    pairs: Vec<AlikePair>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AlikePair {
    student: usize,
    other: Partner,
    share: f64,
    /// Which part of the assignment, if it has several.
    part: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Partner {
    Classmate { place: usize },
    Earlier { id: String, name: String },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PairView {
    listing: Listing,
    other: Listing,
    parts: Vec<MatchingPart>,
}

struct PairInPart<'p> {
    part: usize,
    pair: &'p Pair,
}

impl Session {
    fn compare(&mut self) {
        if !self.likenesses.is_empty() {
            return;
        }

        let comparer = Comparer::new(&self.assignment);
        let no_marks = Marks::blank(&self.assignment);
        let marked = self.students.iter().zip(&self.marks);
        let class = marked.map(|(student, marks)| comparer.outline(student, marks));
        let earlier = self
            .earlier
            .iter()
            .map(|it| comparer.outline(it, &no_marks));
        self.likenesses = comparer.compare(class.collect(), earlier.collect());
    }

    /// Those of all the parts, most alike first.
    fn ranked(&self) -> Vec<PairInPart<'_>> {
        let mut all = Vec::new();
        for (part, likeness) in self.likenesses.iter().enumerate() {
            all.extend(
                likeness
                    .pairs()
                    .iter()
                    .map(|pair| PairInPart { part, pair }),
            );
        }
        all.sort_by(|a, b| b.pair.share.total_cmp(&a.pair.share));
        all
    }

    pub fn pairs(&mut self) -> AlikePairs {
        self.compare();
        let specs = self.assignment.parts();
        let pairs = self
            .ranked()
            .into_iter()
            .map(|PairInPart { part, pair }| AlikePair {
                student: pair.student,
                other: match pair.other {
                    Other::Classmate(place) => Partner::Classmate { place },
                    Other::Earlier(place) => Partner::Earlier {
                        id: self.earlier[place].id.clone(),
                        name: self.earlier[place].name.clone(),
                    },
                },
                share: pair.share,
                part: specs[part].part.clone(),
            });

        let parts = specs.iter().zip(&self.likenesses);
        let lines: Vec<String> = parts
            .map(|(spec, it)| spec.in_part(&it.summary()))
            .collect();
        AlikePairs {
            summary: lines.join(". "),
            pairs: pairs.collect(),
        }
    }

    pub fn pair(&mut self, place: usize) -> Result<PairView, DeskError> {
        self.compare();
        let found = self.ranked().into_iter().nth(place);
        let PairInPart { part, pair } = found.ok_or(DeskError::NoSuchPlace)?;

        let spec = &self.assignment.parts()[part];
        let listing = |student: &Student, marks: &Marks| {
            let source = self.assignment.program_of(part, student, marks);
            let listing = source.map(|it| Listing::of(spec, &similar::readable(spec, &it)));
            listing.ok_or(DeskError::NoSuchPlace)
        };
        let other = match pair.other {
            Other::Classmate(place) => listing(&self.students[place], &self.marks[place]),
            Other::Earlier(place) => listing(&self.earlier[place], &Marks::blank(&self.assignment)),
        };
        Ok(PairView {
            listing: listing(&self.students[pair.student], &self.marks[pair.student])?,
            other: other?,
            parts: pair.parts.clone(),
        })
    }

    pub(super) fn sheet_of_pairs(&mut self) -> Vec<u8> {
        self.compare();
        let parts = self.assignment.parts();
        similar::sheet_of_parts(parts, &self.likenesses, &self.students, &self.earlier)
    }
}
