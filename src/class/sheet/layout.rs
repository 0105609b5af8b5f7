//! Finds the columns and the students of a sheet that a teacher has worked in.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::{
    ADJUST, COMMENT, DIGEST, FILE, FIRST_TITLES, LAST_TITLES, MAX_SCORE, NAME, NOTE, OVERRIDE,
    SCORE, STUDENT, Shown, USE, notes,
};
use crate::class::csv_text::unguarded;
use crate::class::error::{ClassError, SheetProblem};
use crate::class::table::{Record, SheetFile, Table, number, without_decimal_zeros};
use crate::class::{Assignment, Student};

/// Where each thing stands in one sheet. The teacher may have moved or deleted
/// columns.
pub(super) struct Layout {
    pub student: usize,
    pub name: Option<usize>,
    pub file: Option<usize>,
    pub score: Option<usize>,
    pub max_score: Option<usize>,
    pub note: Option<usize>,
    pub override_score: Option<usize>,
    pub adjust: Option<usize>,
    pub comment: Option<usize>,
    pub use_file: Option<usize>,
    pub digest: Option<usize>,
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
            name: first(NAME),
            file: first(FILE),
            max_score,
            score: first(SCORE),
            note,
            override_score: after_note(OVERRIDE),
            adjust: after_note(ADJUST),
            comment: after_note(COMMENT),
            use_file: after_note(USE),
            digest: after_note(DIGEST),
            items: assignment.items().map(|it| item(&it.name)).collect(),
            manuals,
        })
    }

    /// The columns that are none of ours. One among the cases' is a removed
    /// case's, but one after them may be a removed manual mark's.
    pub fn own_columns(&self, table: &Table) -> Vec<usize> {
        let header = &table.header;
        let last_item = self.items.iter().flatten().max().copied();
        let is_among_cases = |column: usize| {
            self.max_score.is_some_and(|start| column > start) && Some(column) < last_item
        };
        let is_ours = |column: usize| {
            let mut titles = FIRST_TITLES.iter().chain(&LAST_TITLES);
            titles.any(|it| it.eq_ignore_ascii_case(header.cell(column)))
                || self
                    .items
                    .iter()
                    .chain(&self.manuals)
                    .any(|&it| it == Some(column))
        };
        let is_used = |column: usize| table.rows.iter().any(|row| !row.cell(column).is_empty());

        let own = header
            .columns()
            .filter(|&it| !is_ours(it) && !is_among_cases(it) && is_used(it));
        own.collect()
    }

    pub fn shown_in(&self, row: &Record) -> Shown {
        let points = |column: Option<usize>| number(cell(row, column));
        Shown {
            name: unguarded(cell(row, self.name)),
            file: unguarded(cell(row, self.file)),
            digest: cell(row, self.digest).into(),
            was_not_graded: cell(row, self.note).starts_with(notes::NOT_GRADED),
            max_score: points(self.max_score),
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

/// macOS writes an accent apart from its letter, so the sheet and the file's
/// name may differ in that.
fn id_in(cell: &str) -> String {
    unguarded(cell).nfc().collect()
}

impl StudentsById {
    pub fn new<'s>(students: impl Iterator<Item = &'s Student>) -> Self {
        let mut exact = HashMap::new();
        let mut without_zeros: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, student) in students.enumerate() {
            exact.insert(id_in(&student.id), index);
            let bare = student.id.trim_start_matches('0');
            without_zeros.entry(bare.into()).or_default().push(index);
        }
        Self {
            exact,
            without_zeros,
        }
    }

    pub fn find(&self, cell: &str) -> Option<usize> {
        let id = id_in(cell);
        // A `'` in front is how a spreadsheet's user keeps a number as text.
        let bare = without_decimal_zeros(id.trim_start_matches('\''));
        if let Some(&index) = self.exact.get(&id).or(self.exact.get(bare)) {
            return Some(index);
        }
        match self.without_zeros.get(bare)?[..] {
            [only] if !bare.is_empty() => Some(only),
            _ => None,
        }
    }
}
