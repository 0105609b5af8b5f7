//! What the teacher types. It goes through the reader of sheets, so the page
//! takes and refuses just what the command does.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::slice;

use serde::{Deserialize, Serialize};

use super::{DeskError, Session};
use crate::class::csv_text::{self, SheetCell};
use crate::class::sheet::OwnCell;
use crate::class::{Assignment, ClassError, Marks, SheetFile, Student, sheet};

/// One student's cells, as they were typed. An empty one may be left out.
#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Typed {
    /// The student's id.
    student: String,
    /// By the title of the column. That of a manual mark has `mark:` in front,
    /// and one that the teacher added has `own:`, since they may be any word. A
    /// `digest` that is given and empty says that there was no program.
    cells: BTreeMap<String, String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CellFault {
    cell: String,
    pub(super) problem: String,
}

const LAST_TITLES: [&str; 6] = ["note", "override", "adjust", "comment", "use", "digest"];
const OWN: &str = "own:";

fn manual_cell(name: &str) -> String {
    format!("mark:{name}")
}

impl Session {
    /// A student who is not in the class is passed over, and so is a cell that
    /// the specification has no column for. The host keeps both.
    pub fn mark(&mut self, all: &[Typed]) {
        let by_id: HashMap<&str, &Typed> = all.iter().map(|it| (it.student.as_str(), it)).collect();
        for (place, student) in self.students.iter().enumerate() {
            let Some(typed) = by_id.get(student.id.as_str()) else {
                continue;
            };
            let (marks, faults) = usable(&self.assignment, student, &typed.cells);
            let is_other_file = marks.use_file != self.marks[place].use_file;
            self.marks[place] = marks;
            self.faults[place] = faults;

            if is_other_file && place < self.examined.len() {
                self.examined[place] = self.examine_one(place);
                self.likenesses.clear();
            }
        }
        align_own_cells(&mut self.marks);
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
    for (cell, text) in cells {
        if let Some(title) = cell.strip_prefix(OWN) {
            marks.own_cells.push(OwnCell {
                title: title.into(),
                text: text.clone(),
            });
        }
    }
    Ok(marks)
}

/// Gives every student a cell in each column that the teacher added.
fn align_own_cells(all: &mut [Marks]) {
    let cells = all.iter().flat_map(|marks| &marks.own_cells);
    let titles: BTreeSet<String> = cells.map(|cell| cell.title.clone()).collect();

    for marks in all
        .iter_mut()
        .filter(|it| it.own_cells.len() < titles.len())
    {
        let own = std::mem::take(&mut marks.own_cells);
        marks.own_cells.extend(titles.iter().map(|title| {
            let typed = own.iter().find(|cell| cell.title == *title);
            OwnCell {
                title: title.clone(),
                text: typed.map(|cell| cell.text.clone()).unwrap_or_default(),
            }
        }));
    }
}

fn cells_of(assignment: &Assignment, marks: &Marks) -> BTreeMap<String, String> {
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
    for own in &marks.own_cells {
        cells.insert(format!("{OWN}{}", own.title), own.text.clone());
    }
    cells.retain(|_, text| !text.is_empty());

    if marks.shown.was_not_graded || !marks.shown.digest.is_empty() {
        cells.insert("digest".into(), marks.shown.digest.clone());
    }
    cells
}
