//! What a class is graded by, and the grading of one student.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choose::{Choice, Chooser};
use super::feedback::Address;
use super::file_pattern::FilePattern;
use super::program_doubt::ProgramDoubt;
use super::sheet::notes;
use super::{Certainty, ClassError, Marks, Review, Student, feedback, sheet};
use crate::diagnostic::Source;
use crate::grade::{self, Cause, Graded, GradedInFull, Recording, Rejection, Spec, Worth, rounded};
use crate::image::Image;
use crate::text::Language;

pub struct Assignment {
    pub spec: Spec,
    /// For each part.
    patterns: Vec<FilePattern>,
    /// The maximum that scores are scaled to.
    pub(super) out_of: Option<f64>,
}

/// How much to find out about a failure.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Scores,
    /// Diffs too, and a second run of each failed case under the checks.
    Feedback,
    /// A [`Review`] of each part too.
    Reviews,
}

/// What is kept of one student's verdicts. The page sends it from worker to worker.
#[derive(Deserialize, Serialize)]
pub struct Work {
    /// With several parts, their files with `; ` between them.
    pub file: String,
    /// Of the text of what was graded.
    pub digest: String,
    /// Its name before the learning system numbered it.
    pub(super) file_before_renaming: Option<String>,
    /// A system that numbers its files shows feedback under the name of the
    /// file that it answers. The others want the last attempt's.
    pub(super) address: Option<Address>,
    /// For each case and check.
    pub items: Vec<ItemScore>,
    /// For each manual mark, whether there is a program to give it for.
    pub can_be_marked: Vec<bool>,
    pub remarks: Vec<String>,
    /// One for each program that failed.
    pub causes: Vec<Cause>,
    /// For the student. It is empty with [`Detail::Scores`].
    pub account: String,
    /// With [`Detail::Reviews`], one for each part.
    pub reviews: Vec<Review>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct ItemScore {
    #[serde(with = "as_bits")]
    pub points: f64,
    pub passed: bool,
}

/// A fraction that is read back from JSON may differ in its last bit, and then round otherwise.
mod as_bits {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(points: &f64, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(points.to_bits())
    }

    pub fn deserialize<'d, D: Deserializer<'d>>(from: D) -> Result<f64, D::Error> {
        u64::deserialize(from).map(f64::from_bits)
    }
}

pub type Examined = Certainty<Work, ProgramDoubt>;

/// The verdicts on each part of a student's work, unless a program is in doubt.
pub type JudgedParts<'s> = Certainty<Vec<Judged<'s>>, ProgramDoubt>;

/// One part of a student's work, with its verdicts.
pub struct Judged<'s> {
    pub spec: &'s Spec,
    /// Nothing for a part that was not handed in.
    choice: Option<Choice>,
    pub graded: Graded,
    cause: Option<Cause>,
    pub(super) image: Option<Arc<Image>>,
}

impl Assignment {
    pub fn new(spec: Spec, out_of: Option<f64>) -> Result<Self, ClassError> {
        let assignment = Self {
            patterns: FilePattern::for_each(spec.programs())?,
            spec,
            out_of,
        };
        if out_of.is_some() && assignment.points() == 0.0 {
            return Err(ClassError::NothingToScale);
        }
        Ok(assignment)
    }

    /// Refuses what could not be told apart in the sheet.
    pub fn check_titles(&self) -> Result<(), ClassError> {
        match self.manuals().find(|it| sheet::is_reserved(&it.name)) {
            Some(manual) => Err(ClassError::ReservedName(manual.name.clone())),
            None => Ok(()),
        }
    }

    /// The specification of each program that a student hands in.
    pub fn parts(&self) -> &[Spec] {
        self.spec.programs()
    }

    /// Each part's cases, then its checks.
    pub fn items(&self) -> impl Iterator<Item = &Worth> {
        self.parts().iter().flat_map(Spec::worths)
    }

    /// Those of the parts, then those of the whole.
    pub fn manuals(&self) -> impl Iterator<Item = &Worth> {
        let of_parts = self.spec.parts.iter().flat_map(|part| &part.manuals);
        of_parts.chain(&self.spec.manuals)
    }

    /// With the manual marks, and without bonuses.
    pub fn points(&self) -> f64 {
        let counted = self.items().chain(self.manuals()).filter(|it| !it.bonus);
        rounded(counted.map(|it| it.points).sum())
    }

    /// What a score is out of.
    pub fn maximum(&self) -> f64 {
        self.out_of.unwrap_or_else(|| self.points())
    }

    pub fn scaled(&self, points: f64) -> f64 {
        match self.out_of {
            Some(out_of) => rounded(points * out_of / self.points()),
            None => rounded(points),
        }
    }

    /// Picks the student's program for one part, and runs nothing.
    pub fn program_of(&self, part: usize, student: &Student, marks: &Marks) -> Option<Arc<Source>> {
        let choice = self.choose(part, student, marks);
        choice.sure().map(|it| it.source.clone())
    }

    /// The names that `use` can take.
    pub fn files_of(&self, student: &Student) -> Vec<String> {
        self.chooser(0).files_of(student)
    }

    fn chooser(&self, part: usize) -> Chooser<'_> {
        Chooser {
            spec: &self.parts()[part],
            wanted: &self.patterns[part],
        }
    }

    fn choose(
        &self,
        part: usize,
        student: &Student,
        marks: &Marks,
    ) -> Certainty<Choice, ProgramDoubt> {
        match self.named_under_use(part, &marks.use_file) {
            Ok(named) => self.chooser(part).choose(student, named),
            Err(why) => Certainty::InDoubt(why),
        }
    }

    /// With several parts, `use` is a list such as `sum2.pep; sort: mine.pep`.
    /// A name alone is for the part whose `file` it fits.
    pub fn named_under_use<'u>(
        &self,
        part: usize,
        cell: &'u str,
    ) -> Result<Option<&'u str>, ProgramDoubt> {
        if self.spec.parts.is_empty() {
            return Ok(Some(cell).filter(|cell| !cell.is_empty()));
        }

        let mut named = None;
        for entry in cell.split(';').map(str::trim).filter(|it| !it.is_empty()) {
            let (meant, file) = match entry.split_once(':') {
                Some((name, file)) => {
                    let mut parts = self.parts().iter();
                    (
                        parts.position(|it| it.part.as_deref() == Some(name.trim())),
                        file.trim(),
                    )
                }
                None => (
                    self.patterns.iter().position(|it| it.asks_for(entry)),
                    entry,
                ),
            };
            if meant.ok_or_else(|| ProgramDoubt::UseOfNoPart(entry.into()))? == part {
                named = Some(file);
            }
        }
        Ok(named)
    }

    /// Picks the student's program for each part, and runs every case. Of
    /// `marks`, only `use` matters.
    pub fn judge(&self, student: &Student, marks: &Marks, detail: Detail) -> JudgedParts<'_> {
        let mut parts = Vec::new();
        let mut first_missing = None;
        for (index, spec) in self.parts().iter().enumerate() {
            let judged = match self.choose(index, student, marks) {
                Certainty::Sure(choice) => Judged::of(spec, choice, detail),
                Certainty::InDoubt(ProgramDoubt::NotHandedIn(why)) => {
                    let judged = Judged::missing(spec);
                    first_missing.get_or_insert(*why);
                    Ok(judged)
                }
                Certainty::InDoubt(why) => Err(why),
            };
            match judged {
                Ok(judged) => parts.push(judged),
                Err(why) => return Certainty::InDoubt(why),
            }
        }

        match first_missing {
            Some(why) if parts.iter().all(|it| it.choice.is_none()) => Certainty::InDoubt(why),
            _ => Certainty::Sure(parts),
        }
    }

    pub fn examine(&self, student: &Student, marks: &Marks, detail: Detail) -> Examined {
        self.sum_up(self.judge(student, marks, detail), detail)
    }

    /// The second half of [`Self::examine`], after [`Self::judge`].
    pub fn sum_up(&self, judged: JudgedParts, detail: Detail) -> Examined {
        let parts = match judged {
            Certainty::Sure(parts) => parts,
            Certainty::InDoubt(why) => return Certainty::InDoubt(why),
        };
        let choices: Vec<&Choice> = parts.iter().filter_map(|it| it.choice.as_ref()).collect();
        let files: Vec<&str> = choices.iter().map(|it| it.source.name.as_str()).collect();
        let texts: Vec<&str> = choices.iter().map(|it| it.source.text()).collect();
        let label = &choices[0].label;

        let mut work = Work {
            file: files.join("; "),
            digest: grade::digest(texts.join("\0").as_bytes()),
            file_before_renaming: label.file_before_renaming.clone(),
            address: label.attachment.map(|_| Address::of(label)),
            items: Vec::new(),
            can_be_marked: Vec::new(),
            remarks: Vec::new(),
            causes: Vec::new(),
            account: String::new(),
            reviews: Vec::new(),
        };
        for part in parts {
            work.add(part, detail);
        }
        work.can_be_marked.resize(self.manuals().count(), true);
        Certainty::Sure(work)
    }
}

impl Work {
    fn add(&mut self, part: Judged, detail: Detail) {
        let (spec, graded) = (part.spec, &part.graded);
        self.items.extend(graded.items(spec).map(|item| ItemScore {
            points: item.points(),
            passed: item.passed(),
        }));
        self.can_be_marked
            .extend(spec.manuals.iter().map(|_| part.choice.is_some()));
        self.remarks
            .extend(part.remarks().iter().map(|it| spec.in_part(it)));
        if detail != Detail::Scores {
            self.account += &feedback::account(spec, graded);
        }
        if detail == Detail::Reviews {
            self.reviews.push(Review::of(spec, graded));
        }

        self.causes.extend(part.cause.map(|cause| Cause {
            kind: spec.in_part(&cause.kind),
            ..cause
        }));
    }
}

impl<'s> Judged<'s> {
    fn of(spec: &'s Spec, choice: Choice, detail: Detail) -> Result<Self, ProgramDoubt> {
        let recording = Recording {
            contrasts: detail != Detail::Scores,
            findings: detail != Detail::Scores,
            coverage: false,
        };
        let GradedInFull {
            graded,
            cause,
            image,
        } = grade::grade_in_full(spec, &choice.source, recording);
        if let Some(why) = doubt_after_running(spec, &choice, &graded) {
            return Err(why);
        }

        Ok(Self {
            spec,
            choice: Some(choice),
            graded,
            cause,
            image,
        })
    }

    fn missing(spec: &'s Spec) -> Self {
        let file = spec.file.as_deref().unwrap_or_default();
        let why = format!("{}: there is no {file}", notes::NOT_HANDED_IN);
        Self {
            spec,
            choice: None,
            graded: Graded::rejected("", Rejection::because(&why)),
            cause: Some(Cause {
                kind: notes::NOT_HANDED_IN.into(),
                digest: String::new(),
                example: String::new(),
            }),
            image: None,
        }
    }

    /// Nothing for a part that was not handed in.
    pub fn source(&self) -> Option<&Arc<Source>> {
        self.choice.as_ref().map(|choice| &choice.source)
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<String> = self
            .choice
            .iter()
            .flat_map(|it| it.remarks.clone())
            .collect();
        let is_object = self
            .source()
            .is_some_and(|it| it.language() == Language::Object);
        match &self.graded.rejection {
            Some(rejection) if notes::is_ours(&rejection.reason) => {
                remarks.push(rejection.reason.clone())
            }
            Some(rejection) => remarks.push(format!("{}{}", notes::CANNOT_RUN, rejection.reason)),
            None if is_object && self.spec.submission.is_none() => {
                remarks.push(notes::ONLY_OBJECT_CODE.into())
            }
            None => {}
        }
        remarks
    }
}

/// A zero is given only where the right file is sure to have earned it.
fn doubt_after_running(spec: &Spec, choice: &Choice, graded: &Graded) -> Option<ProgramDoubt> {
    let name = choice.source.name.clone();
    // A word processor's file may hold a right program.
    if let Some(kind) = choice.source.not_text
        && graded.rejection.is_some()
    {
        return Some(ProgramDoubt::NotText { name, kind });
    }

    let passes_something = graded
        .items(spec)
        .any(|it| it.passed() || it.points() > 0.0);
    if passes_something {
        return None;
    }
    let rivals = choice.rivals();
    if rivals.is_empty() {
        return None;
    }
    Some(ProgramDoubt::MayBeStarter {
        program: name,
        rivals,
    })
}
