//! What becomes of an earlier sheet when this run's takes its place.

use super::changes::change;
use super::layout::{Layout, StudentsById, cell, read_table};
use super::notes::{self, NO_MARK, NOT_GRADED};
use crate::class::csv_text::unguarded;
use crate::class::table::{Record, SheetFile, Table, number};
use crate::class::{ClassError, Results};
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
        let shown = layout.shown_in(old_row);
        let is_carried_over = student.is_some_and(|it| results.rows[it].marks.shown == shown);
        if let Some(column) = sheets.lost_column(old_row, new_row, is_carried_over) {
            return Err(ClassError::WouldLoseMarks {
                file: old.name().into(),
                title: old.header.cell(column).into(),
                line: old_row.line,
            });
        }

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

    /// The first cell of `old` that was typed, and that `new` lacks. If the
    /// row is carried over, its score may be older than its marks.
    fn lost_column(
        &self,
        old: &Record,
        new: Option<&Record>,
        is_carried_over: bool,
    ) -> Option<usize> {
        let layout = self.layout;
        let now = |column: usize| new.map_or("", |new| cell(new, self.twins[column]));
        let is_same = |column: usize| {
            let (before, after) = (old.cell(column), now(column));
            unguarded(before) == unguarded(after)
                || as_number(before).is_some() && as_number(before) == as_number(after)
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
                loses_words(
                    &unguarded(old_note),
                    &unguarded(now(column)),
                    is_unchanged && !is_carried_over,
                )
            } else if Some(column) == layout.digest {
                false
            } else if Some(column) == layout.score {
                let is_overridden = !cell(old, layout.override_score).is_empty();
                let was_blank = old_note.starts_with(NOT_GRADED) && !is_overridden;
                !is_carried_over && (was_blank || is_unchanged && layout.manuals.is_empty())
            } else {
                let was_manual =
                    self.twins[column].is_none() && awaited.contains(self.old.header.cell(column));
                let decisions = [
                    layout.override_score,
                    layout.adjust,
                    layout.comment,
                    layout.use_file,
                ];
                let is_decision = decisions.contains(&Some(column));
                is_manual(column) || was_manual || is_decision || is_after_note(column)
            }
        };

        let mut columns = self.old.header.columns();
        columns.find(|&it| !old.cell(it).is_empty() && !is_same(it) && is_typed(it))
    }
}

fn as_number(cell: &str) -> Option<f64> {
    number(&unguarded(cell).replace('−', "-"))
}

/// Whether an old note has a part that the teacher typed, and the new one lacks.
/// While nothing else differs, even a note that starts as ours was edited.
fn loses_words(old_note: &str, new_note: &str, is_unchanged: bool) -> bool {
    let mut lost = notes::split(old_note).filter(|it| !new_note.contains(&visible_line(it)));
    lost.any(|it| !notes::is_ours(it) || is_unchanged && !notes::is_passing(it))
}
