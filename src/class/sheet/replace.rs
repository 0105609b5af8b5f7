//! What becomes of an earlier sheet when this run's takes its place.

use super::read::{Layout, StudentsById, cell, read_table};
use super::{NO_MARK, NOT_GRADED, OF_MARKS_SHEET, Shown};
use crate::class::csv_text::unguarded;
use crate::class::results::{Row, TOLERANCE};
use crate::class::table::{Record, SheetFile, Table, number};
use crate::class::{Assignment, ClassError, Results};
use crate::grade::rounded;
use crate::text::{excerpt, visible_line};

/// A line for each student whose points in `earlier` differ from this run's.
/// It is an error if something that was typed there would be lost.
pub fn changes_from(earlier: SheetFile, results: &Results) -> Result<Vec<String>, ClassError> {
    let Ok(old) = read_table(earlier) else {
        return Ok(Vec::new());
    };
    let Ok(layout) = Layout::of(&old, results.assignment) else {
        return Ok(Vec::new());
    };
    let new = read_table(SheetFile {
        name: String::new(),
        bytes: super::write(results),
    })?;
    let sheets = Sheets::new(&old, &layout, &new);
    let by_id = StudentsById::new(results.rows.iter().map(|row| row.student));

    let mut changes = Vec::new();
    for old_row in &old.rows {
        let student = by_id.find(old_row.cell(layout.student));
        let new_row = student.and_then(|index| new.rows.get(index));
        if let Some(column) = sheets.lost_column(old_row, new_row) {
            return Err(ClassError::WouldLoseMarks {
                file: old.name().into(),
                title: old.header.cell(column).into(),
                line: old_row.line,
            });
        }

        let shown = layout.shown_in(old_row);
        changes.extend(match student {
            Some(index) => change(results.assignment, &shown, &results.rows[index]),
            None => shown.score.map(|score| {
                let id = excerpt(old_row.cell(layout.student));
                format!("{id}: from {score} to nothing: there is no such student in the class")
            }),
        });
    }
    Ok(changes)
}

fn change(assignment: &Assignment, shown: &Shown, row: &Row) -> Option<String> {
    let differs = |old: f64, new: Option<f64>| new.is_none_or(|new| (new - old).abs() > TOLERANCE);
    let or_nothing = |it: Option<f64>| it.map_or("nothing".into(), |it| rounded(it).to_string());

    let mut reasons = Vec::new();
    for (index, (worth, old)) in assignment.items().zip(&shown.items).enumerate() {
        let new = row.work().map(|work| work.items[index].points);
        if let Some(old) = old.filter(|&old| differs(old, new)) {
            reasons.push(format!("{} from {old} to {}", worth.name, or_nothing(new)));
        }
    }

    let mut parts = vec![row.student.title()];
    if let Some(old) = shown.score.filter(|&old| differs(old, row.score())) {
        parts.push(format!("from {old} to {}", or_nothing(row.score())));
    }
    if !reasons.is_empty() {
        parts.push(reasons.join(", "));
    }
    (parts.len() > 1).then(|| visible_line(&parts.join(": ")))
}

struct Sheets<'s> {
    old: &'s Table,
    layout: &'s Layout,
    /// For each column of the old sheet, that of the new with its title.
    twins: Vec<Option<usize>>,
}

impl<'s> Sheets<'s> {
    fn new(old: &'s Table, layout: &'s Layout, new: &Table) -> Self {
        // The second column of a title is the twin of the second.
        let twin = |column: usize| {
            let title = old.header.cell(column);
            let before = old
                .header
                .columns_titled(title)
                .into_iter()
                .position(|it| it == column);
            let titled = |it: &usize| {
                unguarded(new.header.cell(*it)).eq_ignore_ascii_case(&unguarded(title))
            };
            new.header.columns().filter(titled).nth(before?)
        };
        Self {
            old,
            layout,
            twins: old.header.columns().map(twin).collect(),
        }
    }

    /// The first cell of `old` that was typed, and that `new` lacks.
    fn lost_column(&self, old: &Record, new: Option<&Record>) -> Option<usize> {
        let layout = self.layout;
        let now = |column: usize| new.map_or("", |new| cell(new, self.twins[column]));
        let is_same = |column: usize| {
            let (before, after) = (old.cell(column), now(column));
            unguarded(before) == unguarded(after)
                || number(before).is_some() && number(before) == number(after)
        };
        let is_manual = |column: usize| layout.manuals.contains(&Some(column));
        let is_after_note = |column: usize| layout.note.is_some_and(|note| column > note);

        // Where the program and its points are as they were, only the teacher
        // can have changed the score or the note.
        let is_derived = |column| [layout.score, layout.note].contains(&Some(column));
        let is_teachers =
            |it: usize| is_manual(it) || is_after_note(it) && self.twins[it].is_none();
        let is_unchanged = new.is_some()
            && (self.old.header.columns())
                .all(|it| is_derived(it) || is_teachers(it) || is_same(it));

        let old_note = cell(old, layout.note);
        let (_, awaited) = old_note.split_once(NO_MARK).unwrap_or_default();
        let is_typed = |column: usize| {
            if Some(column) == layout.note {
                is_unchanged && has_own_words(old_note, now(column))
            } else if Some(column) == layout.score {
                let is_overridden = !cell(old, layout.override_score).is_empty();
                let was_blank = old_note.starts_with(NOT_GRADED) && !is_overridden;
                was_blank || is_unchanged && layout.manuals.is_empty()
            } else {
                let was_manual =
                    self.twins[column].is_none() && awaited.contains(self.old.header.cell(column));
                let is_override = Some(column) == layout.override_score;
                is_manual(column) || was_manual || is_override || is_after_note(column)
            }
        };

        let mut columns = self.old.header.columns();
        columns.find(|&it| !old.cell(it).is_empty() && !is_same(it) && is_typed(it))
    }
}

/// Whether an old note has a part that we would not have written.
fn has_own_words(old_note: &str, new_note: &str) -> bool {
    let is_ours = |part: &str| {
        new_note.contains(part)
            || [NO_MARK, OF_MARKS_SHEET]
                .iter()
                .any(|it| part.starts_with(it))
    };
    !old_note.split("; ").all(is_ours)
}
