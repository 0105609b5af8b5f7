//! A class's results, as text for the teacher.

use super::assignment::Work;
use super::results::Row;
use super::{Results, causes};
use crate::text::count;

/// A longer cell pushes its own line's next column, and not every line's.
const WIDEST_COLUMN: usize = 48;

struct Line {
    student: String,
    score: String,
    cases: String,
    note: String,
}

/// A line for each student, how many passed each case, and what went wrong.
pub fn text(results: &Results) -> String {
    table(results) + &passes(results) + &causes::text(results)
}

fn table(results: &Results) -> String {
    let mut lines = vec![Line {
        student: "student".into(),
        score: "score".into(),
        cases: "cases".into(),
        note: "note".into(),
    }];
    let maximum = results.assignment.maximum();
    lines.extend(results.rows.iter().map(|row| line_of(row, maximum)));

    let width = |cell: fn(&Line) -> &String| {
        let widths = lines.iter().map(|line| cell(line).chars().count());
        widths.max().unwrap_or(0).min(WIDEST_COLUMN)
    };
    let students = width(|line| &line.student);
    let scores = width(|line| &line.score);
    let cases = width(|line| &line.cases);

    let mut text = String::new();
    for line in &lines {
        let padded = format!(
            "{:students$}  {:>scores$}  {:cases$}  {}",
            line.student, line.score, line.cases, line.note
        );
        text += padded.trim_end();
        text.push('\n');
    }
    text
}

fn line_of(row: &Row, maximum: f64) -> Line {
    let score = match row.score() {
        Some(score) => format!("{score}/{maximum}"),
        None => "-".into(),
    };
    let items = row.work().into_iter().flat_map(|work| &work.items);
    let note = match (row.student.is_late(), row.note()) {
        (false, note) => note,
        (true, note) if note.is_empty() => "late".into(),
        (true, note) => format!("late; {note}"),
    };

    Line {
        student: row.student.title(),
        score,
        cases: items.map(|it| if it.passed { '.' } else { 'F' }).collect(),
        note,
    }
}

fn passes(results: &Results) -> String {
    let graded: Vec<&Work> = results.rows.iter().filter_map(Row::work).collect();
    let students = count(results.rows.len(), "student");
    let mut text = format!("graded {} of {students}\n", graded.len());
    if graded.is_empty() {
        return text;
    }

    let width = graded.len().to_string().len();
    for (index, worth) in results.assignment.items().enumerate() {
        let passed = graded.iter().filter(|it| it.items[index].passed).count();
        text += &format!("  {passed:width$} passed {}", worth.name);
        if passed == 0 && graded.len() > 1 {
            text += " (is the specification right?)";
        }
        text.push('\n');
    }
    text
}
