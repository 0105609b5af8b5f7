//! What the teacher types. It goes through the reader of sheets, so the page
//! takes and refuses just what the command does.

use std::collections::{BTreeMap, HashMap};
use std::slice;

use serde::{Deserialize, Serialize};

use super::{DeskError, Session};
use crate::class::csv_text::{self, SheetCell};
use crate::class::{Assignment, ClassError, Detail, Marks, SheetFile, Student, sheet};

/// One student's cells, as they were typed. An empty one may be left out.
#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Typed {
    /// The student's id.
    student: String,
    /// By the title of the column. That of a manual mark has `mark:` in front,
    /// since it may be any word.
    cells: BTreeMap<String, String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CellFault {
    cell: String,
    pub(super) problem: String,
}

/// The columns after `note`.
const DECISIONS: [&str; 5] = ["override", "adjust", "comment", "use", "digest"];

fn manual_cell(name: &str) -> String {
    format!("mark:{name}")
}

impl Session {
    /// A student who is not in the class is passed over, and so is a cell that
    /// the specification has no column for. The host keeps both.
    pub fn mark(&mut self, all: &[Typed]) {
        let by_id: HashMap<&str, &Typed> = all.iter().map(|it| (it.student.as_str(), it)).collect();
        for (place, student) in self.students.iter().enumerate() {
            if let Some(typed) = by_id.get(student.id.as_str()) {
                let (marks, faults) = usable(&self.assignment, student, &typed.cells);
                if marks.use_file != self.marks[place].use_file {
                    self.likeness = None;
                    if let Some(examined) = self.examined.get_mut(place) {
                        *examined = self.assignment.examine(student, &marks, Detail::Feedback);
                    }
                }
                self.marks[place] = marks;
                self.faults[place] = faults;
            }
        }
    }

    pub fn read_sheet(&self, file: SheetFile) -> Result<Vec<Typed>, DeskError> {
        let read = sheet::read(file, &self.assignment, &self.students)?;
        read.check_files(&self.results_with(&read.marks)?)?;

        let typed = self
            .students
            .iter()
            .zip(&read.marks)
            .map(|(student, marks)| Typed {
                student: student.id.clone(),
                cells: cells_of(&self.assignment, marks),
            });
        Ok(typed.collect())
    }
}

/// The marks of the cells that can be used, and what is wrong with each other.
fn usable(
    assignment: &Assignment,
    student: &Student,
    cells: &BTreeMap<String, String>,
) -> (Marks, Vec<CellFault>) {
    if let Ok(marks) = read_row(assignment, student, cells) {
        return (marks, Vec::new());
    }

    let mut taken = BTreeMap::new();
    let mut marks = Marks::blank(assignment);
    let mut faults = Vec::new();
    for (cell, text) in cells {
        taken.insert(cell.clone(), text.clone());
        match read_row(assignment, student, &taken) {
            Ok(more) => marks = more,
            Err(error) => {
                taken.remove(cell);
                let problem = match error {
                    ClassError::InSheet { problem, .. } => problem.to_string(),
                    other => other.to_string(),
                };
                faults.push(CellFault {
                    cell: cell.clone(),
                    problem,
                });
            }
        }
    }
    (marks, faults)
}

fn read_row(
    assignment: &Assignment,
    student: &Student,
    cells: &BTreeMap<String, String>,
) -> Result<Marks, ClassError> {
    let typed = |cell: &str| cells.get(cell).map_or("", String::as_str);
    let mut columns = vec![("student", student.id.as_str())];
    for manual in assignment.manuals() {
        columns.push((&manual.name, typed(&manual_cell(&manual.name))));
    }
    columns.push(("note", ""));
    columns.extend(DECISIONS.map(|title| (title, typed(title))));

    // A negative number would otherwise be guarded, as a text that starts so is.
    let cell = |(title, text): &(&str, &str)| match crate::class::number(text) {
        Some(points) if points < 0.0 && *title == "adjust" => SheetCell::Points(Some(points)),
        _ => SheetCell::text(
            text.trim()
                .trim_start_matches(|it| it == '+' && *title == "adjust"),
        ),
    };
    let titles = columns.iter().map(|(title, _)| SheetCell::text(title));
    let file = SheetFile {
        name: String::new(),
        bytes: csv_text::write(&[titles.collect(), columns.iter().map(cell).collect()]),
    };
    let mut read = sheet::read(file, assignment, slice::from_ref(student))?;
    Ok(read.marks.remove(0))
}

fn cells_of(assignment: &Assignment, marks: &Marks) -> BTreeMap<String, String> {
    let points = |points: Option<f64>| points.map(|it| it.to_string()).unwrap_or_default();
    let mut cells = BTreeMap::new();
    for (manual, &mark) in assignment.manuals().zip(&marks.manual) {
        cells.insert(manual_cell(&manual.name), points(mark));
    }
    cells.insert("override".into(), points(marks.override_score));
    cells.insert("adjust".into(), points(marks.adjust));
    cells.insert("comment".into(), marks.comment.clone());
    cells.insert("use".into(), marks.use_file.clone());
    cells.insert("digest".into(), marks.shown.digest.clone());

    cells.retain(|_, text| !text.is_empty());
    cells
}
