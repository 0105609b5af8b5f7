//! The teacher's own gradebook: which column is to be filled, and which row is
//! each student's.

mod columns;
mod fill;
pub mod names;
pub mod rows;

use std::collections::HashMap;
use std::sync::Arc;

use regex_lite::Regex;

pub use columns::titles_for_scores;
use columns::{Asked, Placeholders, rows_of_students, takes_scores};
pub use fill::Existing;
use rows::{Basis, Claim, Rows};

use super::error::{ClassError, SheetProblem};
use super::lms::{self, Columns, Label, Maximum, System};
use super::table::{Record, SheetFile, Table};
use super::{Assignment, Student};
use crate::text::excerpt;

/// How many titles a message lists.
const MOST_LISTED: usize = 60;
/// A gradebook shows its maximum to two decimals.
const ROUNDING: f64 = 0.005;

pub struct Gradebook {
    table: Table,
    column: usize,
    /// The rows that are a student's.
    rows: Vec<usize>,
    maximum: Option<Maximum>,
    placeholders: Placeholders,
    /// For each student.
    claims: Vec<Claim>,
    /// What each of the claims to a row rests on.
    claims_by_row: HashMap<usize, Vec<Basis>>,
    /// What is odd, though the column can be filled.
    pub warning: Option<SheetProblem>,
}

impl Gradebook {
    /// `title` is that of the column to fill, or its start.
    pub fn read(
        export: SheetFile,
        title: &str,
        assignment: &Assignment,
        students: &[Student],
    ) -> Result<Self, ClassError> {
        let asked = Asked::all(students);
        let known: Vec<Columns> = asked.iter().map(|it| it.system.columns()).collect();
        let finder = TitleFinder::new(title, &known);
        let table = Table::read(export, |record| !finder.columns_in(record).is_empty())?;
        let refuse = |problem| table.error(&table.header, problem);

        let column = finder.only_column_in(&table.header).map_err(refuse)?;
        let title = table.header.cell(column).to_owned();
        if !takes_scores(&asked, &table, column) {
            return Err(refuse(SheetProblem::NotForScores(title)));
        }

        let maximum = asked
            .iter()
            .find_map(|it| it.system.maximum(&it.column(&table, column)));
        let ours = assignment.maximum();
        let other = maximum
            .map(|it| it.points)
            .filter(|it| (it - ours).abs() > ROUNDING);
        let warning = match other.map(|stated| SheetProblem::OtherMaximum {
            title,
            stated,
            ours,
        }) {
            Some(problem) if assignment.out_of.is_none() => return Err(refuse(problem)),
            warning => warning,
        };

        let rows = rows_of_students(&asked, &table, column);
        let user_name_titles = known.iter().flat_map(|it| it.user_names).copied().collect();
        let claims = claims_of(
            students,
            &Rows::new(&table, &rows, column, user_name_titles),
        );

        Ok(Self {
            table,
            column,
            rows,
            maximum,
            placeholders: Placeholders::of(&known),
            claims_by_row: by_row(&claims),
            claims,
            warning,
        })
    }

    /// Whether another submission has as good a claim to the row. An id wins
    /// over a name.
    fn is_contested(&self, row: usize, basis: Basis) -> bool {
        let is_as_good = |other: &&Basis| basis == Basis::Name || **other != Basis::Name;
        self.claims_by_row[&row].iter().filter(is_as_good).count() > 1
    }
}

fn systems_of(students: &[Student]) -> Vec<System> {
    let mut systems: Vec<System> = Vec::new();
    for student in students {
        if !systems.iter().any(|it| Arc::ptr_eq(it, &student.system)) {
            systems.push(student.system.clone());
        }
    }
    systems
}

/// Each system finds the rows of its own students.
fn claims_of(students: &[Student], rows: &Rows) -> Vec<Claim> {
    let mut claims = Vec::new();
    for system in systems_of(students) {
        let is_its_own = |&index: &usize| Arc::ptr_eq(&students[index].system, &system);
        let indices: Vec<usize> = (0..students.len()).filter(is_its_own).collect();
        let labels: Vec<&Label> = indices.iter().map(|&it| &students[it].label).collect();
        claims.extend(indices.into_iter().zip(system.find_rows(&labels, rows)));
    }

    claims.sort_by_key(|&(student, _)| student);
    claims.into_iter().map(|(_, claim)| claim).collect()
}

fn by_row(claims: &[Claim]) -> HashMap<usize, Vec<Basis>> {
    let mut by_row: HashMap<usize, Vec<Basis>> = HashMap::new();
    for found in claims.iter().filter_map(Claim::sure) {
        for &row in &found.rows {
            by_row.entry(row).or_default().push(found.basis);
        }
    }
    by_row
}

/// How well a column's title fits the one that was asked for, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TitleFit {
    Start,
    /// But for what a system adds.
    Assignment,
    Whole,
}

struct TitleFinder<'t> {
    written: &'t str,
    additions: Vec<Regex>,
}

impl<'t> TitleFinder<'t> {
    fn new(written: &'t str, known: &[Columns]) -> Self {
        let additions = known.iter().filter_map(|it| it.after_title);
        Self {
            written,
            additions: additions.map(lms::pattern).collect(),
        }
    }

    fn fit(&self, cell: &str) -> Option<TitleFit> {
        let (title, cell) = (self.written.trim().to_lowercase(), cell.to_lowercase());
        let rest = cell.strip_prefix(&title)?;
        // `Lab 1` is not the start of `Lab 10`.
        let is_digit = |c: char| c.is_ascii_digit();
        if title.is_empty() || title.ends_with(is_digit) && rest.starts_with(is_digit) {
            return None;
        }

        Some(if rest.is_empty() {
            TitleFit::Whole
        } else if self.additions.iter().any(|it| it.is_match(rest)) {
            TitleFit::Assignment
        } else {
            TitleFit::Start
        })
    }

    /// Those that fit best.
    fn columns_in(&self, header: &Record) -> Vec<usize> {
        let fit = |column: usize| self.fit(header.cell(column));
        let Some(best) = header.columns().filter_map(fit).max() else {
            return Vec::new();
        };
        header
            .columns()
            .filter(|&it| fit(it) == Some(best))
            .collect()
    }

    fn only_column_in(&self, header: &Record) -> Result<usize, SheetProblem> {
        let listed = |columns: Vec<usize>| {
            let titles = columns.into_iter().take(MOST_LISTED);
            let titles = titles.map(|it| format!("`{}`", excerpt(header.cell(it))));
            titles.collect::<Vec<_>>().join(", ")
        };

        let title = self.written.into();
        let found = self.columns_in(header);
        match found[..] {
            [column] => Ok(column),
            [] => Err(SheetProblem::NoSuchTitle {
                title,
                columns: listed(header.columns().collect()),
            }),
            _ => Err(SheetProblem::AmbiguousTitle {
                title,
                columns: listed(found),
            }),
        }
    }
}
