//! What a class is graded by, and the grading of one student.

use std::sync::Arc;

use super::choose::{Choice, Chooser, ProgramDoubt};
use super::lms::Label;
use super::{Certainty, ClassError, Student, feedback, sheet};
use crate::diagnostic::Source;
use crate::grade::{self, Graded, Recording, Spec, Worth, rounded};
use crate::text::Language;

pub struct Assignment {
    pub spec: Spec,
    chooser: Chooser,
    /// The maximum that scores are scaled to.
    pub(super) out_of: Option<f64>,
}

/// How much to find out about a failure.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Scores,
    /// Diffs too, and a second run under the checks.
    Feedback,
}

/// What is kept of one program's verdicts.
pub struct Work {
    pub file: String,
    pub(super) label: Label,
    /// For each case and check.
    pub items: Vec<ItemScore>,
    pub remarks: Vec<String>,
    /// For the student. It is empty without [`Detail::Feedback`].
    pub account: String,
}

#[derive(Clone, Copy)]
pub struct ItemScore {
    pub points: f64,
    pub passed: bool,
}

pub type Examined = Certainty<Work, ProgramDoubt>;

/// A student's program, with its verdicts.
pub struct Judged {
    choice: Choice,
    pub graded: Graded,
}

impl Judged {
    pub fn source(&self) -> &Arc<Source> {
        &self.choice.source
    }
}

impl Assignment {
    pub fn new(spec: Spec, out_of: Option<f64>) -> Result<Self, ClassError> {
        let assignment = Self {
            chooser: Chooser::new(&spec)?,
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

    /// The cases, then the checks.
    pub fn items(&self) -> impl Iterator<Item = &Worth> {
        self.spec.worths()
    }

    pub fn manuals(&self) -> impl Iterator<Item = &Worth> {
        self.spec.manuals.iter()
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

    /// Picks the student's program, and runs nothing.
    pub fn program_of(&self, student: &Student) -> Option<Arc<Source>> {
        let choice = self.chooser.choose(&self.spec, student);
        choice.sure().map(|it| it.source.clone())
    }

    /// Picks the student's program, and runs every case.
    pub fn judge(&self, student: &Student, detail: Detail) -> Certainty<Judged, ProgramDoubt> {
        let choice = match self.chooser.choose(&self.spec, student) {
            Certainty::Sure(choice) => choice,
            Certainty::InDoubt(why) => return Certainty::InDoubt(why),
        };
        let recording = Recording {
            contrasts: detail == Detail::Feedback,
            findings: detail == Detail::Feedback,
            coverage: false,
        };
        let graded = grade::grade(&self.spec, &choice.source, recording);

        match doubt_after_running(&self.spec, &choice, &graded) {
            Some(why) => Certainty::InDoubt(why),
            None => Certainty::Sure(Judged { choice, graded }),
        }
    }

    pub fn examine(&self, student: &Student, detail: Detail) -> Examined {
        let Judged { choice, graded } = match self.judge(student, detail) {
            Certainty::Sure(judged) => judged,
            Certainty::InDoubt(why) => return Certainty::InDoubt(why),
        };

        let mut remarks = choice.remarks;
        if let Some(rejection) = &graded.rejection {
            remarks.push(rejection.reason.clone());
        } else if self.spec.submission.is_none() && choice.source.language() == Language::Object {
            remarks.push("object code, with no source".into());
        }

        let items = graded.items(&self.spec).map(|item| ItemScore {
            points: item.points(),
            passed: item.passed(),
        });
        let account = match detail {
            Detail::Feedback => feedback::account(&self.spec, &graded),
            Detail::Scores => String::new(),
        };
        Certainty::Sure(Work {
            file: choice.source.name.clone(),
            label: choice.label,
            items: items.collect(),
            remarks,
            account,
        })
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
