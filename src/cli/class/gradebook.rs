//! Fills one column of the teacher's own gradebook.

use std::collections::HashSet;
use std::path::Path;

use super::matching::{Match, Matcher, letters, participant};
use super::naming::{System, pattern};
use super::results::{Row, Scale};
use super::roster::Student;
use super::table::{Record, Table, number};
use crate::cli::report::rounded;
use crate::cli::{Outcome, terminal};
use crate::diagnostic::Diagnostic;
use crate::text::{count, excerpt, visible};

const NOT_FOR_SCORES: [&str; 9] = [
    "Student",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Identifier",
    "Maximum Grade",
    "Username",
    "Student ID",
    "OrgDefinedId",
];

/// What the systems put in a cell that awaits a score. Other words, such as `EX` for excused, are the teacher's.
fn is_placeholder(cell: &str) -> bool {
    let words = cell
        .split('(')
        .next()
        .unwrap_or_default()
        .trim()
        .to_lowercase();
    ["-", "needs grading", "in progress"].contains(&words.as_str()) || cell.is_empty()
}

pub struct Gradebook {
    table: Table,
    column: usize,
    /// The rows that are a student's.
    rows: Vec<usize>,
    /// By student.
    matches: Vec<Result<Match, &'static str>>,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    pub report: String,
    /// Whether every student's score is in it.
    pub is_whole: bool,
}

/// The columns that `title` names best: whole, or but for what a system adds, or by their start.
fn named(header: &Record, title: &str) -> Vec<usize> {
    let title = title.trim().to_lowercase();
    let fit = |column: usize| {
        let cell = header.cell(column).to_lowercase();
        let rest = cell.strip_prefix(&title).filter(|_| !title.is_empty())?;
        // `Lab 1` is not the start of `Lab 10`.
        let cuts_number = title.ends_with(|c: char| c.is_ascii_digit())
            && rest.starts_with(|c: char| c.is_ascii_digit());
        let id = rest
            .strip_prefix(" (")
            .and_then(|rest| rest.strip_suffix(')'))
            .and_then(number);
        let is_added = id.is_some()
            || [" [total pts", " points grade"]
                .iter()
                .any(|start| rest.starts_with(start));
        (!cuts_number).then_some((rest.is_empty(), is_added))
    };
    let best = (0..header.cells.len()).filter_map(fit).max();
    (0..header.cells.len())
        .filter(|&column| best.is_some() && fit(column) == best)
        .collect()
}

impl Gradebook {
    pub fn read(path: &Path, title: &str, students: &[Student], scale: Scale) -> Outcome<Self> {
        let table = Table::read(path, |record| !named(record, title).is_empty())?;
        let header = &table.header;
        let titles = |columns: Vec<usize>| {
            columns
                .iter()
                .map(|&it| format!("`{}`", excerpt(header.cell(it))))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let column = match named(header, title)[..] {
            [column] => column,
            [] => {
                let help = format!(
                    "the columns are {}",
                    titles((0..header.cells.len().min(60)).collect())
                );
                return Err(table
                    .error(
                        header,
                        &format!("no column's title starts with `{}`", excerpt(title)),
                    )
                    .help(help));
            }
            ref several => {
                return Err(table.error(
                    header,
                    &format!("`{}` could be {}", excerpt(title), titles(several.into())),
                ));
            }
        };
        // Canvas has rows of its own, without an id. Their words may be translated, and sorting moves them.
        let is_canvas = header.columns_titled("SIS Login ID").count() > 0
            || students.iter().any(|it| it.system == System::Canvas);
        let id_column = header.columns_titled("ID").next().filter(|_| is_canvas);
        let is_own = |&row: &usize| {
            let row = &table.rows[row];
            row.cells
                .iter()
                .take(5)
                .any(|cell| letters(cell) == "pointspossible")
                || id_column.is_some_and(|id| row.cell(id).is_empty() && !row.cell(0).contains(','))
        };
        let (own, rows): (Vec<usize>, Vec<usize>) = (0..table.rows.len()).partition(is_own);
        let own: Vec<&Record> = own.into_iter().map(|row| &table.rows[row]).collect();
        if NOT_FOR_SCORES
            .iter()
            .any(|title| header.cell(column).eq_ignore_ascii_case(title))
            || own.iter().any(|row| row.cell(column) == "(read only)")
        {
            return Err(table.error(
                header,
                &format!("the column {} does not take scores", titles(vec![column])),
            ));
        }

        let stated = own
            .iter()
            .find_map(|row| number(row.cell(column)))
            .or_else(|| stated_maximum(&table, column, students));
        if let Some(stated) = stated.filter(|&stated| (stated - scale.maximum()).abs() > 0.005) {
            let message = format!(
                "{} is out of {stated}, but the scores are out of {}",
                titles(vec![column]),
                rounded(scale.maximum())
            );
            if scale.out_of.is_none() {
                return Err(table
                    .error(header, &message)
                    .help(format!("to scale them, add --out-of {stated}")));
            }
            terminal::report(&Diagnostic::warning(message).into());
        }
        let matches = Matcher {
            table: &table,
            rows: &rows,
            target: column,
        }
        .rows_of(students);
        Ok(Self {
            table,
            column,
            rows,
            matches,
        })
    }

    /// As the sheet's other numbers are written, or else as is usual with its separator.
    fn has_decimal_commas(&self) -> bool {
        let cells = || {
            self.table
                .rows
                .iter()
                .flat_map(|row| &row.cells)
                .filter(|cell| number(cell).is_some())
        };
        let is_decimal = |cell: &str, mark| {
            cell.trim()
                .split_once(mark)
                .is_some_and(|(_, digits)| digits.len() != 3)
        };
        let [commas, points] =
            [',', '.'].map(|mark| cells().filter(|cell| is_decimal(cell, mark)).count());
        if commas == points {
            self.table.separator == b';'
        } else {
            commas > points
        }
    }

    pub fn fill(&self, results: &[Row], scale: Scale) -> Outcome<Filled> {
        let (mut changes, mut lines, mut left) = (Vec::new(), String::new(), 0);
        let mark = if self.has_decimal_commas() { "," } else { "." };
        for (result, found) in results.iter().zip(&self.matches) {
            let old = found.map_or("", |found| self.table.rows[found.row].cell(self.column));
            let why = match (found, result.score(scale)) {
                (Err(why), _) => (*why).into(),
                (_, None) => "there is no score yet".into(),
                _ if number(old).is_none() && !is_placeholder(old) => {
                    format!("the cell holds `{}`", excerpt(old))
                }
                (&Ok(Match { row, is_by_name }), Some(score)) => {
                    if is_by_name {
                        let line = self.table.rows[row].line;
                        lines += &format!(
                            "  found by name alone: {}: line {line}\n",
                            result.student.title()
                        );
                    }
                    let score = (rounded(score * 100.0)).round() / 100.0;
                    if number(old).is_some_and(|old| old != score) {
                        lines += &format!(
                            "  changed: {}: from {old} to {score}\n",
                            result.student.title()
                        );
                    }
                    changes.push((row, score.to_string().replace('.', mark)));
                    continue;
                }
            };
            lines += &format!("  not filled: {}: {why}\n", result.student.title());
            left += 1;
        }
        let taken: HashSet<usize> = self
            .matches
            .iter()
            .flatten()
            .map(|found| found.row)
            .collect();
        for row in self
            .rows
            .iter()
            .filter(|row| !taken.contains(row))
            .map(|&row| &self.table.rows[row])
        {
            let cells: Vec<_> = row
                .cells
                .iter()
                .filter(|cell| !cell.is_empty())
                .take(3)
                .map(|it| excerpt(it))
                .collect();
            lines += &format!(
                "  no submission: line {}: {}\n",
                row.line,
                cells.join(" | ")
            );
        }
        changes.sort();
        let title = excerpt(self.table.header.cell(self.column));
        let report = visible(&format!(
            "filled `{title}` in {} of {}\n{lines}",
            changes.len(),
            count(self.rows.len(), "row")
        ));
        Ok(Filled {
            bytes: self.table.with_column(self.column, &changes)?,
            report,
            is_whole: left == 0,
        })
    }
}

/// In the title, or in a column of its own.
fn stated_maximum(table: &Table, column: usize, students: &[Student]) -> Option<f64> {
    let in_title = pattern(r"(?i)(?:Total Pts:(?: up to)?|MaxPoints:|out of) *(\d+(?:[.,]\d+)*)");
    // Blackboard's, in any language.
    let in_brackets = pattern(r"\[[^\]:]+:[^\]\d]*(\d+(?:[.,]\d+)*)[^\]]*\] *\|\d+$");
    let title = table.header.cell(column);
    in_title
        .captures(title)
        .or_else(|| in_brackets.captures(title))
        .and_then(|found| number(&found[1]))
        .or_else(|| {
            let first = table.rows.first()?;
            // Moodle translates the title, but the maximum always follows the grade.
            let is_moodle = students.iter().any(|it| it.system == System::Moodle)
                && participant(first.cell(0)).is_some()
                && table
                    .rows
                    .iter()
                    .all(|row| row.cell(column + 1) == first.cell(column + 1));
            number(
                first.cell(
                    table
                        .header
                        .columns_titled("Maximum Grade")
                        .next()
                        .or(is_moodle.then_some(column + 1))?,
                ),
            )
        })
}
