//! One class under one specification, and how far its grading has come.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::Arc;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::typed::{CellFault, Cells};
use super::{DeskError, base_name};
use crate::class::similar::Likeness;
use crate::class::{
    self, Assignment, Certainty, Detail, Examined, Marks, Results, Store, Student, Work,
    resubmission, roster,
};
use crate::grade::{self, Worth};
use crate::image::Setup;
use crate::protocol::Files;
use crate::protocol::settings::read_source;

const LARGEST_MAXIMUM: f64 = 1e9;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inputs {
    pub(super) specification: String,
    /// The class's zip, then those with later work.
    pub(super) zips: Vec<String>,
    /// The zips of earlier classes.
    pub(super) earlier: Vec<String>,
    /// As `--student`, or empty.
    pub(super) pattern: String,
    /// As `--out-of`, or empty.
    pub(super) out_of: String,
}

/// What is the same for every student.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rubric {
    /// The cases, then the checks.
    items: Vec<RubricItem>,
    manuals: Vec<RubricItem>,
    /// What a score is out of.
    maximum: f64,
    /// What the cases and checks alone are out of.
    testable: f64,
    /// The name of each program that a student hands in, if there are several.
    parts: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RubricItem {
    name: String,
    points: f64,
}

pub struct Session {
    pub(super) assignment: Assignment,
    pub(super) students: Vec<Student>,
    pub(super) earlier: Vec<Student>,
    /// For as many students as have been graded.
    pub(super) examined: Vec<Examined>,
    /// What `help` has graded, here or at another desk, by the student's place.
    helped: HashMap<usize, Work>,
    /// For each student.
    pub(super) typed: Vec<Cells>,
    /// For each student, what counts of that.
    pub(super) marks: Vec<Marks>,
    /// For each student, what was typed and cannot be used.
    pub(super) faults: Vec<Vec<CellFault>>,
    /// For each part. They are found when they are first asked for.
    pub(super) likenesses: Vec<Likeness>,
}

fn student_pattern(written: &str) -> Result<Option<Regex>, DeskError> {
    if written.is_empty() {
        return Ok(None);
    }
    let pattern = Regex::new(written)?;
    if pattern.captures_len() < 2 {
        return Err(DeskError::NoGroup);
    }
    Ok(Some(pattern))
}

fn download(files: &Files, zip: &str) -> Result<Arc<Store>, DeskError> {
    let name = base_name(zip);
    Store::zip(name, Cursor::new(files(zip)?)).map_err(|why| DeskError::Zip {
        name: name.into(),
        why,
    })
}

pub fn students_in(files: &Files, zip: &str, pattern: &str) -> Result<Vec<Student>, DeskError> {
    let pattern = student_pattern(pattern)?;
    Ok(roster::students(&download(files, zip)?, pattern.as_ref())?)
}

fn maximum(written: &str) -> Result<Option<f64>, DeskError> {
    match class::number(written) {
        Some(number) if number > 0.0 && number <= LARGEST_MAXIMUM => Ok(Some(number)),
        _ if written.trim().is_empty() => Ok(None),
        _ => Err(DeskError::Maximum),
    }
}

fn assignment(files: &Files, inputs: &Inputs) -> Result<Assignment, DeskError> {
    let read = |path: &str| {
        let name = base_name(path);
        let bytes = files(name).map_err(|_| format!("add {name} too: the specification needs it"));
        Ok((name.into(), bytes?))
    };
    let source = read_source(files, &inputs.specification)?;
    let spec = grade::load(&source, Setup::default(), &read).map_err(DeskError::Specification)?;

    let assignment = Assignment::new(spec, maximum(&inputs.out_of)?)?;
    assignment.check_titles()?;
    Ok(assignment)
}

impl Session {
    pub fn open(files: &Files, inputs: &Inputs) -> Result<Self, DeskError> {
        let assignment = assignment(files, inputs)?;
        let read = |zip: &String| students_in(files, zip, &inputs.pattern);
        let (first, later) = inputs.zips.split_first().ok_or(DeskError::NotOpen)?;
        let mut students = read(first)?;
        let pattern = student_pattern(&inputs.pattern)?;
        for zip in later {
            resubmission::add(&mut students, &download(files, zip)?, pattern.as_ref())?;
        }

        let mut earlier = Vec::new();
        for zip in &inputs.earlier {
            earlier.extend(read(zip)?);
        }

        Ok(Self {
            marks: vec![Marks::blank(&assignment); students.len()],
            faults: vec![Vec::new(); students.len()],
            typed: vec![Cells::new(); students.len()],
            examined: Vec::new(),
            helped: HashMap::new(),
            likenesses: Vec::new(),
            assignment,
            students,
            earlier,
        })
    }

    pub fn rubric(&self) -> Rubric {
        let item = |worth: &Worth| RubricItem {
            name: worth.name.clone(),
            points: worth.points,
        };
        let warnings = self.assignment.spec.warnings.iter();
        let parts = self.assignment.parts().iter();

        Rubric {
            items: self.assignment.items().map(item).collect(),
            manuals: self.assignment.manuals().map(item).collect(),
            maximum: self.assignment.maximum(),
            testable: grade::rounded(
                self.assignment
                    .items()
                    .filter(|it| !it.bonus)
                    .map(|it| it.points)
                    .sum(),
            ),
            parts: parts.filter_map(|it| it.part.clone()).collect(),
            warnings: warnings.map(|it| it.summary()).collect(),
        }
    }

    pub fn examine(&mut self, count: usize) -> usize {
        for place in (self.examined.len()..self.students.len()).take(count) {
            let examined = match self.helped.remove(&place) {
                Some(work) => Certainty::Sure(work),
                None => self.examine_one(place),
            };
            self.examined.push(examined);
        }
        self.students.len() - self.examined.len()
    }

    /// A student who is in doubt is left out. They are few, and the other desk finds the doubt again.
    pub fn help(&mut self, first: usize, count: usize) -> Result<String, DeskError> {
        let mut graded = HashMap::new();
        for place in (first..self.students.len()).take(count) {
            if let Certainty::Sure(work) = self.examine_one(place) {
                graded.insert(place, work);
            }
        }

        let help = serde_json::to_string(&graded)?;
        self.helped.extend(graded);
        Ok(help)
    }

    pub fn take_help(&mut self, help: &str) -> Result<(), DeskError> {
        let graded: HashMap<usize, Work> = serde_json::from_str(help)?;
        self.helped.extend(graded);
        Ok(())
    }

    pub(super) fn examine_one(&self, place: usize) -> Examined {
        self.assignment
            .examine(&self.students[place], &self.marks[place], Detail::Reviews)
    }

    pub fn results(&self) -> Result<Results<'_>, DeskError> {
        self.results_with(&self.marks)
    }

    pub fn results_with<'r>(&'r self, marks: &'r [Marks]) -> Result<Results<'r>, DeskError> {
        if self.examined.len() < self.students.len() {
            return Err(DeskError::NotGraded);
        }
        Ok(Results::new(
            &self.assignment,
            &self.students,
            &self.examined,
            marks,
        ))
    }
}
