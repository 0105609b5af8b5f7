//! Each student's row, as a sheet and as a summary.

use super::marks::Marked;
use super::roster::Student;
use crate::cli::report::{Cell, rounded, sheet};
use crate::grade::Spec;
use crate::text::count;

/// The sheet's own columns, before and after those of the specification.
pub const FIRST_TITLES: [&str; 6] = ["student", "name", "late", "file", "score", "max_score"];
pub const NOTE: &str = "note";
pub const NO_MARK: &str = "no mark for ";

pub struct Row<'r> {
    pub student: &'r Student,
    pub typed: &'r Marked,
    /// Or why nothing was graded.
    pub work: Result<Work, String>,
}

/// What is kept of one program's verdicts.
pub struct Work {
    pub file: String,
    /// The points of each case and check, and whether it passed.
    pub items: Vec<(f64, bool)>,
    pub remarks: Vec<String>,
    /// For the student, if feedback is wanted.
    pub account: String,
}

#[derive(Clone, Copy)]
pub struct Scale {
    /// With the manual marks.
    pub points: f64,
    pub out_of: Option<f64>,
}

impl Scale {
    pub fn maximum(self) -> f64 {
        self.out_of.unwrap_or(self.points)
    }

    pub fn of(self, points: f64) -> f64 {
        rounded(
            self.out_of
                .map_or(points, |out_of| points * out_of / self.points),
        )
    }
}

impl Row<'_> {
    pub fn points_so_far(&self) -> Option<f64> {
        let items = self
            .work
            .as_ref()
            .ok()?
            .items
            .iter()
            .map(|(points, _)| points);
        Some(items.chain(self.typed.marks.iter().flatten()).sum())
    }

    pub fn score(&self, scale: Scale) -> Option<f64> {
        self.points_so_far()
            .filter(|_| self.typed.marks.iter().all(Option::is_some))
            .map(|points| scale.of(points))
    }

    fn is_late(&self) -> bool {
        self.student.label().is_some_and(|label| label.is_late)
    }

    fn note(&self, spec: &Spec, scale: Scale) -> String {
        let attempts = self.student.attempts;
        let mut notes: Vec<String> = (attempts > 1)
            .then(|| format!("the latest of {attempts} attempts"))
            .into_iter()
            .collect();
        match &self.work {
            Err(why) => notes.insert(0, format!("not graded: {why}")),
            Ok(work) => {
                notes.extend(work.remarks.clone());
                let missing = spec
                    .manuals
                    .iter()
                    .zip(&self.typed.marks)
                    .filter(|(_, mark)| mark.is_none());
                let missing: Vec<&str> = missing.map(|(manual, _)| manual.name.as_str()).collect();
                notes.extend(
                    (!missing.is_empty()).then(|| format!("{NO_MARK}{}", missing.join(", "))),
                );
                let shown = spec.worths().zip(&work.items).zip(&self.typed.points);
                let edited = shown.filter(|((_, (points, _)), typed)| {
                    typed.is_some_and(|it| (it - points).abs() > 0.01)
                });
                notes.extend(edited.map(|((it, _), _)| {
                    format!("the marks sheet's points for {} are not used", it.name)
                }));
            }
        }
        notes.extend(
            self.has_own_score(scale)
                .then(|| "the marks sheet's score is not used".into()),
        );
        notes.join("; ")
    }

    /// Whether the marks sheet has a score that its own points do not add up to.
    fn has_own_score(&self, scale: Scale) -> bool {
        let sum: f64 = self
            .typed
            .points
            .iter()
            .chain(&self.typed.marks)
            .flatten()
            .sum();
        let is_far = |typed: f64| {
            [Some(sum), Some(scale.of(sum)), self.score(scale)]
                .into_iter()
                .flatten()
                .all(|it| (it - typed).abs() > 0.01)
        };
        self.typed
            .score
            .is_some_and(|typed| self.work.is_err() || is_far(typed))
    }
}

pub fn csv(spec: &Spec, rows: &[Row], scale: Scale) -> Vec<u8> {
    let names = spec
        .worths()
        .chain(&spec.manuals)
        .map(|worth| worth.name.as_str());
    let titles = FIRST_TITLES.into_iter().chain(names).chain([NOTE]);
    let cells = |row: &Row| {
        let work = row.work.as_ref().ok();
        let late = if row.is_late() { "yes" } else { "" };
        let texts = [
            row.student.id.as_str(),
            &row.student.name,
            late,
            work.map_or("", |work| &work.file),
        ];
        let items = (0..spec.worths().count()).map(|index| work.map(|work| work.items[index].0));
        let points = [row.score(scale), Some(scale.maximum())]
            .into_iter()
            .chain(items)
            .chain(row.typed.marks.clone());
        let cells = texts
            .into_iter()
            .map(|text| Cell::Text(text.into()))
            .chain(points.map(Cell::Points));
        cells.chain([Cell::Text(row.note(spec, scale))]).collect()
    };
    sheet(
        [titles.map(|title| Cell::Text(title.into())).collect()]
            .into_iter()
            .chain(rows.iter().map(cells)),
    )
}

/// A line for each student, then how many passed each case.
pub fn summary(spec: &Spec, rows: &[Row], scale: Scale) -> String {
    const WIDEST: usize = 48;
    let cells = |row: &Row| {
        let score = row.score(scale).map_or("-".into(), |score| {
            format!("{score}/{}", rounded(scale.maximum()))
        });
        let marks = row
            .work
            .iter()
            .flat_map(|work| &work.items)
            .map(|&(_, passed)| if passed { '.' } else { 'F' });
        let notes = [
            if row.is_late() {
                "late".into()
            } else {
                String::new()
            },
            row.note(spec, scale),
        ];
        let notes: Vec<String> = notes.into_iter().filter(|note| !note.is_empty()).collect();
        [
            row.student.title(),
            score,
            marks.collect(),
            notes.join("; "),
        ]
    };
    let lines: Vec<[String; 4]> = [["student", "score", "cases", "note"].map(String::from)]
        .into_iter()
        .chain(rows.iter().map(cells))
        .collect();
    let [names, scores, cases] = [0, 1, 2].map(|at| {
        lines
            .iter()
            .map(|line| line[at].chars().count())
            .max()
            .unwrap_or(0)
            .min(WIDEST)
    });
    let mut text = String::new();
    for [name, score, marks, note] in &lines {
        text += format!("{name:names$}  {score:>scores$}  {marks:cases$}  {note}").trim_end();
        text.push('\n');
    }
    let graded: Vec<&Work> = rows.iter().flat_map(|row| &row.work).collect();
    text += &format!(
        "graded {} of {}\n",
        graded.len(),
        count(rows.len(), "student")
    );
    let width = graded.len().to_string().len();
    for (index, worth) in spec.worths().enumerate().filter(|_| !graded.is_empty()) {
        let passed = graded.iter().filter(|work| work.items[index].1).count();
        let doubt = if passed == 0 && graded.len() > 1 {
            " (is the specification right?)"
        } else {
            ""
        };
        text += &format!("  {passed:width$} passed {}{doubt}\n", worth.name);
    }
    text
}
