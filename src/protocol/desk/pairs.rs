//! The programs that look alike.

use serde::Serialize;

use super::work::Listing;
use super::{DeskError, Session};
use crate::class::similar::{self, Likeness, MatchingPart, Other, Outliner};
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

impl Session {
    /// Makes sure that `likeness` has been found.
    pub(super) fn compare(&mut self) {
        if self.likeness.is_some() {
            return;
        }
        let spec = &self.assignment.parts()[0];
        let outliner = Outliner::new(spec, spec.starter.as_ref());
        let outline = |student, marks| {
            outliner.outline(self.assignment.program_of(0, student, marks).as_ref())
        };
        let no_marks = Marks::blank(&self.assignment);
        let class = self
            .students
            .iter()
            .zip(&self.marks)
            .map(|(it, marks)| outline(it, marks));
        let earlier = self.earlier.iter().map(|it| outline(it, &no_marks));
        self.likeness = Some(similar::compare(
            &class.collect::<Vec<_>>(),
            &earlier.collect::<Vec<_>>(),
        ));
    }

    pub fn pairs(&mut self) -> AlikePairs {
        self.compare();
        let likeness = self.likeness.as_ref();
        let pairs = likeness
            .into_iter()
            .flat_map(Likeness::pairs)
            .map(|pair| AlikePair {
                student: pair.student,
                other: match pair.other {
                    Other::Classmate(place) => Partner::Classmate { place },
                    Other::Earlier(place) => Partner::Earlier {
                        id: self.earlier[place].id.clone(),
                        name: self.earlier[place].name.clone(),
                    },
                },
                share: pair.share,
            });
        AlikePairs {
            summary: likeness.map(Likeness::summary).unwrap_or_default(),
            pairs: pairs.collect(),
        }
    }

    pub fn pair(&self, place: usize) -> Result<PairView, DeskError> {
        let pair = self.likeness.as_ref().and_then(|it| it.pairs().get(place));
        let pair = pair.ok_or(DeskError::NoSuchPlace)?;
        let no_marks = Marks::blank(&self.assignment);
        let (other, others_marks) = match pair.other {
            Other::Classmate(place) => (&self.students[place], &self.marks[place]),
            Other::Earlier(place) => (&self.earlier[place], &no_marks),
        };

        let spec = &self.assignment.parts()[0];
        let listing = |student: &Student, marks: &Marks| {
            let source = self
                .assignment
                .program_of(0, student, marks)
                .ok_or(DeskError::NoSuchPlace)?;
            Ok::<_, DeskError>(Listing::of(spec, &similar::readable(spec, &source)))
        };
        Ok(PairView {
            listing: listing(&self.students[pair.student], &self.marks[pair.student])?,
            other: listing(other, others_marks)?,
            parts: pair.parts.clone(),
        })
    }
}
