//! Each student's score and note, from the tests and from what was typed.

use super::assignment::{Examined, Work};
use super::sheet::{self, Marks};
use super::{Assignment, Student};
use crate::text::visible_line;

/// Points that differ by less than this are the same to a spreadsheet's user.
pub(super) const TOLERANCE: f64 = 0.01;

pub struct Results<'r> {
    pub assignment: &'r Assignment,
    pub rows: Vec<Row<'r>>,
}

pub struct Row<'r> {
    assignment: &'r Assignment,
    pub student: &'r Student,
    pub examined: &'r Examined,
    pub marks: &'r Marks,
}

impl<'r> Results<'r> {
    /// `examined` and `marks` have an item for each student.
    pub fn new(
        assignment: &'r Assignment,
        students: &'r [Student],
        examined: &'r [Examined],
        marks: &'r [Marks],
    ) -> Self {
        let rows = students.iter().zip(examined).zip(marks);
        let rows = rows.map(|((student, examined), marks)| Row {
            assignment,
            student,
            examined,
            marks,
        });
        Self {
            assignment,
            rows: rows.collect(),
        }
    }

    /// Whether every student was graded, by the tests or by the teacher.
    pub fn is_whole(&self) -> bool {
        let is_graded = |row: &Row| row.work().is_some() || row.marks.override_score.is_some();
        self.rows.iter().all(is_graded)
    }
}

impl Row<'_> {
    pub fn work(&self) -> Option<&Work> {
        self.examined.sure()
    }

    /// In the specification's points. Nothing while a mark is missing.
    pub fn points(&self) -> Option<f64> {
        if self.marks.override_score.is_some() {
            return self.marks.override_score;
        }

        let tested: f64 = self.work()?.items.iter().map(|it| it.points).sum();
        let marked: Option<f64> = self.marks.manual.iter().copied().sum();
        Some(tested + marked?)
    }

    /// Scaled.
    pub fn score(&self) -> Option<f64> {
        Some(self.assignment.scaled(self.points()?))
    }

    /// One line for the teacher.
    pub fn note(&self) -> String {
        let mut notes = Vec::new();
        if let Some(why) = self.examined.doubt() {
            notes.push(format!("{}{why}", sheet::NOT_GRADED));
        }
        notes.extend(self.student.remarks.iter().cloned());
        if let Some(work) = self.work() {
            notes.extend(work.remarks.iter().cloned());
            notes.extend(self.missing_marks());
            notes.extend(self.notes_on_marks_sheet(work));
        }
        if self.has_score_typed_over() {
            notes.push(format!(
                "{}score is not used: to set one, type it under `override`",
                sheet::OF_MARKS_SHEET
            ));
        }
        visible_line(&notes.join("; "))
    }

    fn missing_marks(&self) -> Option<String> {
        let marks = self.assignment.manuals().zip(&self.marks.manual);
        let missing: Vec<&str> = marks
            .filter(|(_, mark)| mark.is_none())
            .map(|(manual, _)| manual.name.as_str())
            .collect();
        if missing.is_empty() || self.marks.override_score.is_some() {
            return None;
        }
        Some(format!("{}{}", sheet::NO_MARK, missing.join(", ")))
    }

    /// Where the sheet that the marks came from disagrees with this run.
    fn notes_on_marks_sheet(&self, work: &Work) -> Vec<String> {
        let shown = &self.marks.shown;
        let start = sheet::OF_MARKS_SHEET;
        let mut notes = Vec::new();
        if !shown.file.is_empty() && shown.file != work.file {
            notes.push(format!(
                "{start}file is {}, but {} was graded",
                shown.file, work.file
            ));
        }

        let items = self.assignment.items().zip(&work.items).zip(&shown.items);
        for ((worth, item), shown) in items {
            if shown.is_some_and(|shown| (shown - item.points).abs() > TOLERANCE) {
                notes.push(format!("{start}points for {} are not used", worth.name));
            }
        }
        notes
    }

    /// Whether the marks sheet has a score that its own points do not add up to.
    fn has_score_typed_over(&self) -> bool {
        let Some(shown) = self.marks.shown.score else {
            return false;
        };
        if self.marks.override_score.is_some() {
            return false;
        }

        let points = self.marks.shown.items.iter().chain(&self.marks.manual);
        let sum: f64 = points.flatten().sum();
        let explanations = [Some(sum), Some(self.assignment.scaled(sum)), self.score()];
        let mut explanations = explanations.into_iter().flatten();
        self.work().is_none() || !explanations.any(|it| (it - shown).abs() <= TOLERANCE)
    }
}
