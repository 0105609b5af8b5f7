//! Each student's score and note, from the tests and from what was typed.

use super::assignment::{Examined, Work};
use super::gradebook::names::letters;
use super::sheet::{Marks, notes};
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

        let work = self.work()?;
        let mut points: f64 = work.items.iter().map(|it| it.points).sum();
        for (mark, &can_be_marked) in self.marks.manual.iter().zip(&work.can_be_marked) {
            points += if can_be_marked {
                (*mark)?
            } else {
                mark.unwrap_or(0.0)
            };
        }
        Some((points + self.marks.adjust.unwrap_or(0.0)).max(0.0))
    }

    /// Scaled.
    pub fn score(&self) -> Option<f64> {
        Some(self.assignment.scaled(self.points()?))
    }

    /// One line for the teacher.
    pub fn note(&self) -> String {
        let mut all = Vec::new();
        if let Some(why) = self.examined.doubt() {
            all.push(format!("{}{why}", notes::NOT_GRADED));
        }
        all.extend(self.student.remarks.iter().cloned());
        if let Some(work) = self.work() {
            all.extend(work.remarks.iter().cloned());
            all.extend(self.missing_marks(work));
            all.extend(self.notes_on_program(work));
        }
        all.extend(self.notes_on_marks());

        // Each must come back whole when the cell is split again.
        let mut all: Vec<String> = all
            .iter()
            .map(|it| it.replace(notes::SEPARATOR, ", "))
            .collect();
        for own in &self.marks.own_notes {
            if !all.contains(own) {
                all.push(own.clone());
            }
        }
        visible_line(&all.join(notes::SEPARATOR))
    }

    /// What the sheet that the marks came from has, and the record will not.
    pub fn notes_on_sheet(&self) -> Vec<String> {
        let note = self.note();
        let on_sheet = notes::split(&note).filter(|it| it.starts_with(notes::OF_MARKS_SHEET));
        on_sheet.map(String::from).collect()
    }

    fn missing_marks(&self, work: &Work) -> Option<String> {
        let mut missing = Vec::new();
        for (index, manual) in self.assignment.manuals().enumerate() {
            if self.marks.manual[index].is_none() && work.can_be_marked[index] {
                missing.push(manual.name.as_str());
            }
        }

        if missing.is_empty() || self.marks.override_score.is_some() {
            return None;
        }
        Some(format!("{}{}", notes::NO_MARK, missing.join(", ")))
    }

    /// Where the sheet that the marks came from tells of another program.
    fn notes_on_program(&self, work: &Work) -> Vec<String> {
        let shown = &self.marks.shown;
        let start = notes::OF_MARKS_SHEET;
        let is_other_text = !shown.digest.is_empty() && shown.digest != work.digest;
        let is_new_program = is_other_text || shown.was_not_graded && shown.digest.is_empty();
        // Whoever picks the file marks that file.
        let is_picked = shown.was_not_graded && !self.marks.use_file.is_empty();

        let mut all = Vec::new();
        if is_new_program && !is_picked && self.marks.has_judgement() {
            all.push(notes::PROGRAM_CHANGED.into());
        }
        if !shown.file.is_empty() && shown.file != work.file && self.marks.has_judgement() {
            all.push(format!(
                "{start}file is {}, but {} was graded",
                shown.file, work.file
            ));
        }

        let items = self.assignment.items().zip(&work.items).zip(&shown.items);
        for ((worth, item), shown) in items.filter(|_| !is_new_program) {
            if shown.is_some_and(|shown| (shown - item.points).abs() > TOLERANCE) {
                all.push(format!("{start}points for {} are not used", worth.name));
            }
        }
        all
    }

    fn notes_on_marks(&self) -> Vec<String> {
        let (marks, start) = (self.marks, notes::OF_MARKS_SHEET);
        let mut all = Vec::new();
        let [marked, own] = [&marks.shown.name, &self.student.name].map(|it| letters(it));
        if !marked.is_empty() && !own.is_empty() && marked != own && marks.has_judgement() {
            all.push(format!("{start}name is {}", marks.shown.name));
        }
        if marks.override_score.is_some() && marks.adjust.is_some() {
            all.push(format!("{start}`adjust` is not used beside an `override`"));
        }
        if self.has_score_typed_over() {
            all.push(format!(
                "{start}score is not used: to set one, type it under `override`"
            ));
        }
        all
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
        let adjusted = (sum + self.marks.adjust.unwrap_or(0.0)).max(0.0);
        let scaled = |points| Some(self.assignment.scaled(points));
        let explanations = [
            Some(sum),
            scaled(sum),
            Some(adjusted),
            scaled(adjusted),
            self.score(),
        ];
        let mut explanations = explanations.into_iter().flatten();
        self.work().is_none() || !explanations.any(|it| (it - shown).abs() <= TOLERANCE)
    }
}
