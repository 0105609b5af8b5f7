//! Reads what was typed into the sheet, however a spreadsheet saved it.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::layout::{Layout, StudentsById, cell, read_table};
use super::{ADJUST, Marks, OVERRIDE, OwnCell, notes};
use crate::class::csv_text::unguarded;
use crate::class::error::{ClassError, SheetProblem};
use crate::class::gradebook::names::letters;
use crate::class::table::{Record, SheetFile, Table, number};
use crate::class::{Assignment, Results, Student};
use crate::grade::rounded;

pub struct MarksSheet {
    table: Table,
    /// For each student.
    pub marks: Vec<Marks>,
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
    check_class(&table, &layout, &by_id, students)?;
    let own_columns = layout.own_columns(&table);

    let mut all_marks = vec![Marks::blank(assignment); students.len()];
    let mut lines = HashMap::new();
    for row in &table.rows {
        // Even an empty cell too many shows that a decimal comma split another.
        if row.cells.len() > table.header.cells.len() {
            return Err(table.error(row, SheetProblem::TooManyCells));
        }
        let mut marks = marks_in(row, &layout, assignment).map_err(|it| table.error(row, it))?;
        marks
            .own_cells
            .extend(own_columns.iter().map(|&column| OwnCell {
                title: unguarded(table.header.cell(column)),
                text: unguarded(row.cell(column)),
            }));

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

/// Two classes may use the same ids, so a row's name counts too.
fn check_class(
    table: &Table,
    layout: &Layout,
    by_id: &StudentsById,
    students: &[Student],
) -> Result<(), ClassError> {
    let mut ours = 0;
    let mut strangers = Vec::new();
    let mut renamed = 0;
    for row in table
        .rows
        .iter()
        .filter(|row| !row.cell(layout.student).is_empty())
    {
        let name = letters(cell(row, layout.name));
        match by_id
            .find(row.cell(layout.student))
            .map(|it| letters(&students[it].name))
        {
            Some(own) if own == name || own.is_empty() || name.is_empty() => ours += 1,
            Some(_) => {
                renamed += 1;
                strangers.push(row);
            }
            None => strangers.push(row),
        }
    }

    // A stranger's marks are refused on their own line, and a blank row is harmless.
    match strangers.first() {
        Some(row) if ours == 0 || renamed > ours => {
            let who = format!("{} {}", row.cell(layout.student), cell(row, layout.name));
            Err(table.error(row, SheetProblem::OtherClass(who.trim().into())))
        }
        _ => Ok(()),
    }
}

fn check_header(
    table: &Table,
    layout: &Layout,
    assignment: &Assignment,
) -> Result<(), SheetProblem> {
    let header = &table.header;
    if let Some(max_score) = layout.max_score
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
    let readable = [
        layout.override_score,
        layout.adjust,
        layout.comment,
        layout.use_file,
        layout.score,
    ];
    if layout.manuals.is_empty() && readable.iter().all(Option::is_none) {
        return Err(SheetProblem::MissingColumn(OVERRIDE.into()));
    }
    Ok(())
}

/// Nothing for an empty cell. The error is the cell.
fn points_in(cell: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, String> {
    // Some spreadsheets write a true minus sign.
    match number(&unguarded(cell).replace('−', "-")) {
        Some(points) if range.contains(&points) => Ok(Some(points)),
        _ if cell.is_empty() => Ok(None),
        _ => Err(cell.into()),
    }
}

fn marks_in(row: &Record, layout: &Layout, assignment: &Assignment) -> Result<Marks, SheetProblem> {
    let mut manual = Vec::new();
    for (worth, &column) in assignment.manuals().zip(&layout.manuals) {
        let mark = points_in(cell(row, column), 0.0..=worth.points);
        manual.push(mark.map_err(|cell| SheetProblem::BadMark {
            title: worth.name.clone(),
            cell,
            most: worth.points,
        })?);
    }

    let with_bonuses = assignment.items().chain(assignment.manuals());
    let most = rounded(with_bonuses.map(|it| it.points).sum());
    let points = |title: &'static str, column: Option<usize>, least: f64| {
        points_in(cell(row, column), least..=most).map_err(|cell| SheetProblem::BadPoints {
            title,
            cell,
            least,
            most,
        })
    };
    let note = unguarded(cell(row, layout.note));
    let own_notes =
        notes::split(&note).filter(|&it| !notes::is_ours(it) || it == notes::PROGRAM_CHANGED);

    Ok(Marks {
        manual,
        override_score: points(OVERRIDE, layout.override_score, 0.0)?,
        adjust: points(ADJUST, layout.adjust, -most)?,
        comment: unguarded(cell(row, layout.comment)),
        use_file: unguarded(cell(row, layout.use_file)),
        own_notes: own_notes.map(String::from).collect(),
        own_cells: Vec::new(),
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
            let is_uploaded_again = work.file_before_renaming.as_ref() == Some(marked);
            let is_explained = is_uploaded_again
                || row.student.has_resubmitted
                || !row.marks.use_file.is_empty()
                || row.marks.shown.digest == work.digest;
            if *marked != work.file && !is_explained {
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
