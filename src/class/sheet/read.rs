//! Reads what was typed into the sheet, however a spreadsheet saved it.

use std::collections::HashMap;

use super::{FILE, LAST_TITLES, MAX_SCORE, Marks, NOTE, OVERRIDE, SCORE, STUDENT, Shown};
use crate::class::csv_text::unguarded;
use crate::class::error::{ClassError, SheetProblem};
use crate::class::table::{Record, SheetFile, Table, number};
use crate::class::{Assignment, Results, Student};

pub struct MarksSheet {
    table: Table,
    /// For each student.
    pub marks: Vec<Marks>,
}

/// Where each thing stands in one sheet. The teacher may have moved or deleted
/// columns.
pub(super) struct Layout {
    pub student: usize,
    pub file: Option<usize>,
    pub score: Option<usize>,
    pub note: Option<usize>,
    pub override_score: Option<usize>,
    pub items: Vec<Option<usize>>,
    pub manuals: Vec<Option<usize>>,
}

pub(super) fn read_table(file: SheetFile) -> Result<Table, ClassError> {
    Table::read(file, |record| record.column_titled(STUDENT).is_some())
}

/// The columns with this very title, or else with it in any letter case.
fn columns_titled(header: &Record, title: &str) -> Vec<usize> {
    let is_exact = |&column: &usize| unguarded(header.cell(column)) == title.trim();
    let exact: Vec<usize> = header.columns().filter(is_exact).collect();
    if exact.is_empty() {
        header.columns_titled(title)
    } else {
        exact
    }
}

impl Layout {
    pub fn of(table: &Table, assignment: &Assignment) -> Result<Self, ClassError> {
        let header = &table.header;
        let first = |title: &str| columns_titled(header, title).first().copied();
        let Some(student) = first(STUDENT) else {
            return Err(table.error(header, SheetProblem::MissingColumn(STUDENT.into())));
        };
        let note = columns_titled(header, NOTE).last().copied();

        // A specification may use one of the titles after `note` for its own.
        let worths = || assignment.items().chain(assignment.manuals());
        let after_note = |title: &str| {
            let is_taken = worths().any(|it| it.name.eq_ignore_ascii_case(title));
            let mut columns = header.columns_titled(title).into_iter();
            columns.find(|&column| !is_taken || note.is_some_and(|note| column > note))
        };
        let ours: Vec<usize> = LAST_TITLES.into_iter().filter_map(after_note).collect();

        let mut manuals = Vec::new();
        for manual in assignment.manuals() {
            let mut columns = columns_titled(header, &manual.name);
            columns.retain(|column| !ours.contains(column));
            if columns.len() > 1 {
                let problem = SheetProblem::RepeatedColumn(manual.name.clone());
                return Err(table.error(header, problem));
            }
            manuals.push(columns.first().copied());
        }

        let max_score = first(MAX_SCORE);
        let item = |title: &str| {
            let mut columns = columns_titled(header, title).into_iter();
            columns.find(|&column| !super::is_reserved(title) || Some(column) > max_score)
        };
        Ok(Self {
            student,
            file: first(FILE),
            score: first(SCORE),
            note,
            override_score: after_note(OVERRIDE),
            items: assignment.items().map(|it| item(&it.name)).collect(),
            manuals,
        })
    }

    pub fn shown_in(&self, row: &Record) -> Shown {
        let points = |column: Option<usize>| number(cell(row, column));
        Shown {
            file: unguarded(cell(row, self.file)),
            score: points(self.score),
            items: self.items.iter().copied().map(points).collect(),
        }
    }
}

/// Empty if the sheet has no such column.
pub(super) fn cell(row: &Record, column: Option<usize>) -> &str {
    column.map_or("", |column| row.cell(column))
}

/// Finds students by the ids in a sheet.
pub(super) struct StudentsById {
    exact: HashMap<String, usize>,
    /// A spreadsheet drops the zeros in front of a number.
    without_zeros: HashMap<String, Vec<usize>>,
}

impl StudentsById {
    pub fn new<'s>(students: impl Iterator<Item = &'s Student>) -> Self {
        let mut exact = HashMap::new();
        let mut without_zeros: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, student) in students.enumerate() {
            exact.insert(unguarded(&student.id), index);
            let bare = student.id.trim_start_matches('0');
            without_zeros.entry(bare.into()).or_default().push(index);
        }
        Self {
            exact,
            without_zeros,
        }
    }

    pub fn find(&self, cell: &str) -> Option<usize> {
        let id = unguarded(cell);
        // A `'` in front is how a spreadsheet's user keeps a number as text.
        let bare = id.trim_start_matches('\'');
        if let Some(&index) = self.exact.get(&id).or(self.exact.get(bare)) {
            return Some(index);
        }
        match self.without_zeros.get(bare)?[..] {
            [only] if !bare.is_empty() => Some(only),
            _ => None,
        }
    }
}

pub fn read(
    file: SheetFile,
    assignment: &Assignment,
    students: &[Student],
) -> Result<MarksSheet, ClassError> {
    let table = read_table(file)?;
    let layout = Layout::of(&table, assignment)?;
    check_header(&table, &layout, assignment).map_err(|it| table.error(&table.header, it))?;

    let by_id = StudentsById::new(students.iter());
    let mut all_marks = vec![Marks::blank(assignment); students.len()];
    let mut lines = HashMap::new();
    for row in &table.rows {
        // Even an empty cell too many shows that a decimal comma split another.
        if row.cells.len() > table.header.cells.len() {
            return Err(table.error(row, SheetProblem::TooManyCells));
        }
        let marks = marks_in(row, &layout, assignment).map_err(|it| table.error(row, it))?;

        let id = row.cell(layout.student);
        let Some(student) = by_id.find(id) else {
            if marks.is_blank() {
                continue;
            }
            return Err(table.error(row, SheetProblem::Stranger(id.into())));
        };
        if let Some(first_line) = lines.insert(student, row.line) {
            let student = id.into();
            return Err(table.error(
                row,
                SheetProblem::RepeatedStudent {
                    student,
                    first_line,
                },
            ));
        }
        all_marks[student] = marks;
    }

    Ok(MarksSheet {
        table,
        marks: all_marks,
    })
}

fn check_header(
    table: &Table,
    layout: &Layout,
    assignment: &Assignment,
) -> Result<(), SheetProblem> {
    let header = &table.header;
    if let Some(max_score) = header.column_titled(MAX_SCORE)
        && let Some(note) = layout.note
        && layout.items.iter().all(Option::is_none)
        && let Some(case) = (max_score + 1..note).find(|&it| !layout.manuals.contains(&Some(it)))
    {
        return Err(SheetProblem::OtherCases(header.cell(case).into()));
    }

    let mut manuals = assignment.manuals().zip(&layout.manuals);
    if let Some((manual, _)) = manuals.find(|(_, column)| column.is_none()) {
        return Err(SheetProblem::MissingColumn(manual.name.clone()));
    }
    if layout.manuals.is_empty() && layout.override_score.is_none() && layout.score.is_none() {
        return Err(SheetProblem::MissingColumn(OVERRIDE.into()));
    }
    Ok(())
}

/// Nothing for an empty cell. The error is the cell.
fn points_in(cell: &str, most: f64) -> Result<Option<f64>, String> {
    match number(cell) {
        Some(points) if (0.0..=most).contains(&points) => Ok(Some(points)),
        _ if cell.is_empty() => Ok(None),
        _ => Err(cell.into()),
    }
}

fn marks_in(row: &Record, layout: &Layout, assignment: &Assignment) -> Result<Marks, SheetProblem> {
    let mut manual = Vec::new();
    for (worth, &column) in assignment.manuals().zip(&layout.manuals) {
        let mark = points_in(cell(row, column), worth.points);
        manual.push(mark.map_err(|cell| SheetProblem::BadMark {
            title: worth.name.clone(),
            cell,
            most: worth.points,
        })?);
    }

    let with_bonuses = assignment.items().chain(assignment.manuals());
    let most = crate::grade::rounded(with_bonuses.map(|it| it.points).sum());
    let override_score = points_in(cell(row, layout.override_score), most)
        .map_err(|cell| SheetProblem::BadOverride { cell, most })?;

    Ok(Marks {
        manual,
        override_score,
        shown: layout.shown_in(row),
    })
}

impl MarksSheet {
    /// Refuses a sheet whose marks were mostly given for other files than
    /// those that were graded.
    pub fn check_files(&self, results: &Results) -> Result<(), ClassError> {
        let mut compared = 0;
        let mut differing = Vec::new();
        for row in &results.rows {
            let marked = &row.marks.shown.file;
            let Some(work) = row.work().filter(|_| !marked.is_empty()) else {
                continue;
            };

            compared += 1;
            let is_uploaded_again = work.label.file_before_renaming.as_ref() == Some(marked);
            if *marked != work.file && !is_uploaded_again {
                differing.push(SheetProblem::OtherFiles {
                    marked: marked.clone(),
                    graded: work.file.clone(),
                });
            }
        }

        if 2 * differing.len() > compared {
            return Err(self.table.error(&self.table.header, differing.remove(0)));
        }
        Ok(())
    }
}
