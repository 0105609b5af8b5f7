//! Writes the scores into the gradebook's column, and says all that a teacher
//! should look at before importing it.

use std::collections::{HashMap, HashSet, VecDeque};

use super::Gradebook;
use super::rows::{Basis, RowDoubt};
use crate::class::results::Row;
use crate::class::table::{CellChange, Record, SheetFile, Table, number};
use crate::class::{Certainty, ClassError, Results};
use crate::grade::rounded;
use crate::text::{count, excerpt, visible};

/// How many of a row's cells say whose it is.
const CELLS_SHOWN: usize = 3;

/// What to do with a cell that holds another score.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replace,
    Keep,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    /// Whole lines.
    pub report: String,
    /// Whether every student's score is in it.
    pub is_whole: bool,
}

struct Filling<'f> {
    gradebook: &'f Gradebook,
    existing: Existing,
    decimal_mark: &'static str,
    changes: Vec<CellChange>,
    lines: Vec<String>,
    is_whole: bool,
    has_replaced: bool,
}

impl Gradebook {
    pub fn fill(&self, results: &Results, existing: Existing) -> Result<Filled, ClassError> {
        let mut filling = Filling {
            gradebook: self,
            existing,
            decimal_mark: self.table.decimal_mark(),
            changes: Vec::new(),
            lines: Vec::new(),
            is_whole: true,
            has_replaced: false,
        };
        for (result, claim) in results.rows.iter().zip(&self.claims) {
            match claim {
                Certainty::InDoubt(unplaced) => filling.leave(result, unplaced.why),
                Certainty::Sure(found) => {
                    for &row in &found.rows {
                        filling.place(result, row, found.basis);
                    }
                }
            }
        }

        let mut lines = filling.lines;
        lines.extend(self.unclaimed_rows());
        if filling.has_replaced {
            lines.push("to leave the scores that the gradebook has, add --keep-existing".into());
        }

        let mut report = format!(
            "filled `{}` in {} of {}\n",
            excerpt(self.table.header.cell(self.column)),
            filling.changes.len(),
            count(self.rows.len(), "row")
        );
        report.extend(lines.iter().map(|line| format!("  {line}\n")));

        filling.changes.sort_by_key(|change| change.row);
        Ok(Filled {
            bytes: self.table.with_column(self.column, &filling.changes)?,
            report: visible(&report),
            is_whole: filling.is_whole,
        })
    }

    fn unclaimed_rows(&self) -> Vec<String> {
        let doubts = self.claims.iter().filter_map(Certainty::doubt);
        let in_doubt: HashSet<usize> = doubts.flat_map(|it| it.rows.iter().copied()).collect();

        let unclaimed = self
            .rows
            .iter()
            .filter(|row| !self.claims_by_row.contains_key(row));
        let line = |row: &usize| {
            let why = if in_doubt.contains(row) {
                "in doubt"
            } else {
                "no submission"
            };
            let row = &self.table.rows[*row];
            format!("{why}: line {}: {}", row.line, whose(row, self.column))
        };
        unclaimed.map(line).collect()
    }

    /// A line for each score in an earlier filled file that `filled` does not
    /// have. The teacher may have typed it there.
    pub fn changes_from(&self, earlier: SheetFile, filled: &Filled) -> Vec<String> {
        let title = self.table.header.cell(self.column);
        let read = |file| Table::read(file, |it| it.column_titled(title).is_some()).ok();
        let new = read(SheetFile {
            name: String::new(),
            bytes: filled.bytes.clone(),
        });
        let (Some(old), Some(new)) = (read(earlier), new) else {
            return Vec::new();
        };
        let Some(old_column) = old.header.column_titled(title) else {
            return Vec::new();
        };

        // Namesakes are paired in their order.
        let mut new_cells: HashMap<String, VecDeque<&str>> = HashMap::new();
        for row in &new.rows {
            let cells = new_cells.entry(whose(row, self.column)).or_default();
            cells.push_back(row.cell(self.column));
        }

        let mut lines = Vec::new();
        for row in &old.rows {
            let student = whose(row, old_column);
            let before = row.cell(old_column);
            let after = new_cells.get_mut(&student).and_then(VecDeque::pop_front);
            let after = after.filter(|it| !it.is_empty()).unwrap_or("nothing");

            let is_same =
                before == after || number(before).is_some() && number(before) == number(after);
            if !is_same && !self.placeholders.awaits_score(before) {
                lines.push(format!(
                    "{student}: from {} to {}",
                    excerpt(before),
                    excerpt(after)
                ));
            }
        }
        lines
    }
}

/// The first cells of a row, without the score.
fn whose(row: &Record, score_column: usize) -> String {
    let cells = row
        .columns()
        .filter(|&it| it != score_column)
        .map(|it| row.cell(it));
    let shown = cells.filter(|cell| !cell.is_empty()).take(CELLS_SHOWN);
    shown.map(excerpt).collect::<Vec<_>>().join(" | ")
}

impl Filling<'_> {
    fn tell(&mut self, what: &str, result: &Row, details: impl std::fmt::Display) {
        self.lines
            .push(format!("{what}: {}: {details}", result.student.title()));
    }

    fn leave(&mut self, result: &Row, why: impl std::fmt::Display) {
        self.tell("not filled", result, why);
        self.is_whole = false;
    }

    fn place(&mut self, result: &Row, row: usize, basis: Basis) {
        let gradebook = self.gradebook;
        let record = &gradebook.table.rows[row];
        if gradebook.is_contested(row, basis) {
            return self.leave(result, RowDoubt::Contested);
        }
        let Some(score) = result.score() else {
            return self.leave(result, "there is no score yet");
        };

        let earned = rounded(score * 100.0).round() / 100.0;
        let strict_maximum = gradebook.maximum.filter(|it| it.is_strict);
        let score = strict_maximum.map_or(earned, |it| earned.min(it.points));

        let cell = record.cell(gradebook.column);
        let other_score = number(cell).filter(|&old| old != score);
        let is_teachers_word = gradebook.placeholders.is_teachers_word(cell);
        if is_teachers_word || other_score.is_some() && self.existing == Existing::Keep {
            return self.leave(result, format!("the cell holds `{}`", excerpt(cell)));
        }

        match basis {
            Basis::Id => {}
            Basis::Name => self.tell(
                "found by name alone",
                result,
                format!("line {}", record.line),
            ),
            Basis::Group => self.tell("found by group", result, format!("line {}", record.line)),
        }
        if score < earned {
            let details = format!("the score is {earned}, but the gradebook takes at most {score}");
            self.tell("capped", result, details);
        }
        if let Some(old) = other_score {
            self.tell("changed", result, format!("from {old} to {score}"));
            self.has_replaced = true;
        }

        let text = score.to_string().replace('.', self.decimal_mark);
        self.changes.push(CellChange { row, text });
    }
}
