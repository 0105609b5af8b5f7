//! What the learning systems say of a gradebook's columns, rows and cells.

use std::sync::Arc;

use super::systems_of;
use crate::class::Student;
use crate::class::lms::{self, Columns, Plain, ScoreColumn, System};
use crate::class::table::{Table, number};

/// A system, and whether the class came from it. A teacher may keep the
/// gradebook in another, so all are asked.
pub struct Asked {
    pub system: System,
    has_our_students: bool,
}

impl Asked {
    pub fn all(students: &[Student]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        let others = lms::all().into_iter().chain([Arc::new(Plain) as System]);
        all.extend(systems_of(students).into_iter().map(|system| Self {
            system,
            has_our_students: true,
        }));
        all.extend(others.map(|system| Self {
            system,
            has_our_students: false,
        }));
        all
    }

    pub fn column<'t>(&self, table: &'t Table, index: usize) -> ScoreColumn<'t> {
        ScoreColumn {
            table,
            index,
            has_our_students: self.has_our_students,
        }
    }
}

/// What the systems put in a cell that awaits a score.
pub struct Placeholders(Vec<&'static str>);

impl Placeholders {
    pub fn of(known: &[Columns]) -> Self {
        Self(
            known
                .iter()
                .flat_map(|it| it.placeholders)
                .copied()
                .collect(),
        )
    }

    pub fn awaits_score(&self, cell: &str) -> bool {
        let words = cell.split('(').next().unwrap_or_default();
        cell.is_empty() || self.0.contains(&words.trim().to_lowercase().as_str())
    }

    /// Such as `EX` for excused. It is never written over.
    pub fn is_teachers_word(&self, cell: &str) -> bool {
        number(cell).is_none() && !self.awaits_score(cell)
    }
}

pub fn takes_scores(asked: &[Asked], table: &Table, column: usize) -> bool {
    let title = table.header.cell(column);
    let is_kept_by = |asked: &Asked| {
        let known = asked.system.columns();
        let mut reserved = known.ids.iter().chain(known.user_names).chain(known.others);
        reserved.any(|it| it.eq_ignore_ascii_case(title))
            || asked.system.is_read_only(&asked.column(table, column))
    };
    !asked.iter().any(is_kept_by)
}

pub fn rows_of_students(asked: &[Asked], table: &Table, column: usize) -> Vec<usize> {
    let is_students = |&row: &usize| {
        let is_own = |it: &Asked| {
            it.system
                .is_own_row(&it.column(table, column), &table.rows[row])
        };
        !asked.iter().any(is_own)
    };
    (0..table.rows.len()).filter(is_students).collect()
}

/// The titles of the columns that could be filled, as far as that is known without a class.
pub fn titles_for_scores(table: &Table) -> Vec<String> {
    let asked = Asked::all(&[]);
    let known: Vec<Columns> = asked.iter().map(|it| it.system.columns()).collect();
    let placeholders = Placeholders::of(&known);

    let has_room = |column: usize| {
        let rows = rows_of_students(&asked, table, column);
        let is_free = |&row: &usize| !placeholders.is_teachers_word(table.rows[row].cell(column));
        rows.is_empty() || rows.iter().any(is_free)
    };
    let columns = table.header.columns();
    let fillable = columns.filter(|&it| takes_scores(&asked, table, it) && has_room(it));
    let titles = fillable.map(|it| table.header.cell(it));
    titles
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}
