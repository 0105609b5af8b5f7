//! What the teacher types. It goes through the reader of sheets, so the page
//! takes and refuses just what the command does.

use std::collections::{BTreeMap, HashMap};
use std::slice;

use serde::{Deserialize, Serialize};

use super::{DeskError, Session, own_columns};
use crate::class::csv_text::{self, SheetCell};
use crate::class::{
    Assignment, ClassError, Detail, Marks, Results, Row, SheetFile, Student, sheet,
};

/// By the title of the column, as they were typed. An empty one may be left out.
///
/// The title of a manual mark has `mark:` in front, and one that the teacher
/// added has `own:`, since they may be any word. A `digest` that is given and
/// empty says that there was no program.
pub type Cells = BTreeMap<String, String>;

#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Typed {
    /// The student's id.
    student: String,
    cells: Cells,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TypedSheet {
    typed: Vec<Typed>,
    /// The cells of the columns that the teacher added, from left to right.
    own_columns: Vec<String>,
    /// A line for each thing in the sheet that is not used, or does not fit the class.
    remarks: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CellFault {
    cell: String,
    pub(super) problem: String,
}

const LAST_TITLES: [&str; 6] = ["note", "override", "adjust", "comment", "use", "digest"];
pub const MANUAL: &str = "mark:";

fn manual_cell(name: &str) -> String {
    format!("{MANUAL}{name}")
}

impl Session {
    /// A student who is not in the class is passed over. The host keeps their marks.
    pub fn mark(&mut self, all: &[Typed]) {
        let by_id: HashMap<&str, &Typed> = all.iter().map(|it| (it.student.as_str(), it)).collect();
        for (place, student) in self.students.iter().enumerate() {
            let Some(typed) = by_id.get(student.id.as_str()) else {
                continue;
            };
            let (marks, faults) = usable(&self.assignment, student, &typed.cells);
            let is_other_file = marks.use_file != self.marks[place].use_file;
            self.typed[place] = typed.cells.clone();
            self.marks[place] = marks;
            self.faults[place] = faults;

            if is_other_file && place < self.examined.len() {
                self.examined[place] = self.examine_one(place);
                self.likenesses.clear();
            }
        }
    }

    pub fn read_sheet(&self, file: SheetFile) -> Result<TypedSheet, DeskError> {
        let read = sheet::read(file, &self.assignment, &self.students)?;
        let results = self.results_with(&read.marks)?;
        read.check_files(&results)?;

        let mut all = TypedSheet {
            typed: Vec::new(),
            own_columns: Vec::new(),
            remarks: Vec::new(),
        };
        for (place, row) in results.rows.iter().enumerate() {
            if all.own_columns.is_empty() {
                all.own_columns = own_columns::names_of(&row.marks.own_cells);
            }
            all.typed.push(Typed {
                student: row.student.id.clone(),
                cells: cells_of(&self.assignment, row.marks, &all.own_columns),
            });
            all.remarks.extend(self.remarks_on(place, row.marks));
        }
        Ok(all)
    }

    /// `marks` are from a sheet, whose `use` may name another program than the one graded here.
    fn remarks_on(&self, place: usize, marks: &Marks) -> Vec<String> {
        let student = &self.students[place];
        let examined = if marks.use_file == self.marks[place].use_file {
            &self.examined[place]
        } else {
            &self.assignment.examine(student, marks, Detail::Scores)
        };

        let results = Results::new(
            &self.assignment,
            slice::from_ref(student),
            slice::from_ref(examined),
            slice::from_ref(marks),
        );
        let notes = results.rows.iter().flat_map(Row::notes_on_sheet);
        notes
            .map(|note| format!("{}: {note}", student.title()))
            .collect()
    }
}

/// The marks of the cells that can be used, and what is wrong with each other.
fn usable(assignment: &Assignment, student: &Student, cells: &Cells) -> (Marks, Vec<CellFault>) {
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
    cells: &Cells,
) -> Result<Marks, ClassError> {
    let typed = |cell: &str| cells.get(cell).map_or("", String::as_str);
    let mut columns = vec![("student", student.id.as_str())];
    for manual in assignment.manuals() {
        columns.push((&manual.name, typed(&manual_cell(&manual.name))));
    }
    columns.extend(LAST_TITLES.map(|title| (title, typed(title))));

    let rows = columns
        .into_iter()
        .map(|(title, text)| (SheetCell::text(title), SheetCell::text(text)));
    let (header, row) = rows.unzip();
    let file = SheetFile {
        name: String::new(),
        bytes: csv_text::write(&[header, row]),
    };
    let mut marks = sheet::read(file, assignment, slice::from_ref(student))?
        .marks
        .remove(0);

    marks.shown.was_not_graded = cells.get("digest").is_some_and(String::is_empty);
    Ok(marks)
}

fn cells_of(assignment: &Assignment, marks: &Marks, own_columns: &[String]) -> Cells {
    let points = |points: Option<f64>| points.map(|it| it.to_string()).unwrap_or_default();
    let mut cells = BTreeMap::from([
        ("note".into(), marks.own_notes.join("; ")),
        ("override".into(), points(marks.override_score)),
        ("adjust".into(), points(marks.adjust)),
        ("comment".into(), marks.comment.clone()),
        ("use".into(), marks.use_file.clone()),
    ]);
    for (manual, &mark) in assignment.manuals().zip(&marks.manual) {
        cells.insert(manual_cell(&manual.name), points(mark));
    }
    for (name, own) in own_columns.iter().zip(&marks.own_cells) {
        cells.insert(name.clone(), own.text.clone());
    }
    cells.retain(|_, text| !text.is_empty());

    if marks.shown.was_not_graded || !marks.shown.digest.is_empty() {
        cells.insert("digest".into(), marks.shown.digest.clone());
    }
    cells
}
