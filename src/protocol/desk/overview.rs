//! The table of students.

use serde::Serialize;

use super::typed::CellFault;
use super::{DeskError, Session};
use crate::class::{Row, causes};
use crate::grade::rounded;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Overview {
    rows: Vec<StudentRow>,
    /// The largest first.
    groups: Vec<FailureGroup>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StudentRow {
    place: usize,
    id: String,
    name: String,
    is_late: bool,
    /// Scaled. There is none while a mark is missing.
    score: Option<f64>,
    /// From the cases and checks alone, if there was a program to grade.
    tested: Option<f64>,
    /// For each case and check. Empty if nothing could be graded.
    passed: Vec<bool>,
    /// For each manual mark, whether there is a program to give it for.
    can_be_marked: Vec<bool>,
    note: String,
    /// Of the program that was graded.
    digest: String,
    faults: Vec<CellFault>,
}

/// Students who failed for one cause.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FailureGroup {
    cause: String,
    /// It names a student.
    example: String,
    /// Their places.
    students: Vec<usize>,
}

impl Session {
    pub fn overview(&self) -> Result<Overview, DeskError> {
        let results = self.results()?;
        let rows = results.rows.iter().enumerate();
        let groups = causes::groups(&results)
            .into_iter()
            .map(|group| FailureGroup {
                cause: group.cause,
                example: group.example,
                students: group.students,
            });
        Ok(Overview {
            rows: rows.map(|(place, row)| self.describe(place, row)).collect(),
            groups: groups.collect(),
        })
    }

    pub fn row(&self, place: usize) -> Result<StudentRow, DeskError> {
        let results = self.results()?;
        let row = results.rows.get(place).ok_or(DeskError::NoSuchPlace)?;
        Ok(self.describe(place, row))
    }

    fn describe(&self, place: usize, row: &Row) -> StudentRow {
        let items = row.work().into_iter().flat_map(|work| &work.items);
        StudentRow {
            place,
            id: row.student.id.clone(),
            name: row.student.name.clone(),
            is_late: row.student.is_late(),
            score: row.score(),
            tested: row
                .work()
                .map(|_| rounded(items.clone().map(|it| it.points).sum())),
            passed: items.map(|it| it.passed).collect(),
            can_be_marked: row
                .work()
                .map(|it| it.can_be_marked.clone())
                .unwrap_or_default(),
            note: row.note(),
            digest: row.work().map(|it| it.digest.clone()).unwrap_or_default(),
            faults: self.faults[place].clone(),
        }
    }
}
