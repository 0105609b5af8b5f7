//! One class under one specification, and how far its grading has come.

use std::io::Cursor;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::typed::CellFault;
use super::{DeskError, base_name};
use crate::class::similar::Likeness;
use crate::class::{self, Assignment, Detail, Examined, Marks, Results, Store, Student, roster};
use crate::grade::{self, Worth};
use crate::image::Setup;
use crate::protocol::Files;
use crate::protocol::settings::read_source;

const LARGEST_MAXIMUM: f64 = 1e9;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Inputs {
    specification: String,
    /// The class's zip, then those with later work.
    zips: Vec<String>,
    /// The zips of earlier classes.
    earlier: Vec<String>,
    /// As `--student`, or empty.
    pattern: String,
    /// As `--out-of`, or empty.
    out_of: String,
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
    /// For each student.
    pub(super) marks: Vec<Marks>,
    /// For each student, what was typed and cannot be used.
    pub(super) faults: Vec<Vec<CellFault>>,
    /// Found when it is first asked for.
    pub(super) likeness: Option<Likeness>,
}

pub fn students_in(files: &Files, zip: &str, pattern: &str) -> Result<Vec<Student>, DeskError> {
    let pattern = match pattern {
        "" => None,
        written => Some(Regex::new(written)?),
    };
    if pattern.as_ref().is_some_and(|it| it.captures_len() < 2) {
        return Err(DeskError::NoGroup);
    }

    let name = base_name(zip);
    let store = Store::zip(name, Cursor::new(files(zip)?)).map_err(|why| DeskError::Zip {
        name: name.into(),
        why,
    })?;
    Ok(roster::students(&store, pattern.as_ref())?)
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
        let students = read(inputs.zips.first().ok_or(DeskError::NotOpen)?)?;
        let mut earlier = Vec::new();
        for zip in &inputs.earlier {
            earlier.extend(read(zip)?);
        }

        Ok(Self {
            marks: vec![Marks::blank(&assignment); students.len()],
            faults: vec![Vec::new(); students.len()],
            examined: Vec::new(),
            likeness: None,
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
        Rubric {
            items: self.assignment.items().map(item).collect(),
            manuals: self.assignment.manuals().map(item).collect(),
            maximum: self.assignment.maximum(),
            warnings: warnings.map(|it| it.summary()).collect(),
        }
    }

    pub fn examine(&mut self, count: usize) -> usize {
        for student in self.students[self.examined.len()..].iter().take(count) {
            let marks = &self.marks[self.examined.len()];
            let examined = self.assignment.examine(student, marks, Detail::Feedback);
            self.examined.push(examined);
        }
        self.students.len() - self.examined.len()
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
