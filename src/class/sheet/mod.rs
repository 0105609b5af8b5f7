//! The sheet of a class: a row for each student, into which the teacher types.

mod changes;
mod layout;
pub(super) mod notes;
mod read;
mod replace;

pub use changes::changes;
pub use read::read;
pub use replace::changes_from;

use super::Results;
use super::csv_text::{self, SheetCell};
use super::results::Row;
use super::table::number;

const STUDENT: &str = "student";
const NAME: &str = "name";
const FILE: &str = "file";
const SCORE: &str = "score";
const MAX_SCORE: &str = "max_score";
const NOTE: &str = "note";
const OVERRIDE: &str = "override";
const ADJUST: &str = "adjust";
const COMMENT: &str = "comment";
const USE: &str = "use";
const DIGEST: &str = "digest";

/// The sheet's own columns, before and after those of the specification.
const FIRST_TITLES: [&str; 6] = [STUDENT, NAME, "late", FILE, SCORE, MAX_SCORE];
const LAST_TITLES: [&str; 6] = [NOTE, OVERRIDE, ADJUST, COMMENT, USE, DIGEST];

/// What the teacher decided about one student.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// For each `[[manual]]`.
    pub manual: Vec<Option<f64>>,
    /// The score, whatever the tests say, in the specification's points.
    pub override_score: Option<f64>,
    /// Points to add, or with a minus to take.
    pub adjust: Option<f64>,
    /// For the student. Its lines end in LF.
    pub comment: String,
    /// Which of the student's files to grade.
    pub use_file: String,
    /// What the teacher typed into `note`, and what stays there until deleted.
    pub own_notes: Vec<String>,
    /// From the columns that the teacher added.
    pub own_cells: Vec<OwnCell>,
    pub shown: Shown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OwnCell {
    pub title: String,
    pub text: String,
}

/// What an earlier run wrote in the row that the marks were typed into.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub name: String,
    pub file: String,
    pub digest: String,
    pub was_not_graded: bool,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    /// For each case and check.
    pub items: Vec<Option<f64>>,
}

impl Marks {
    pub fn blank(assignment: &super::Assignment) -> Self {
        Self {
            manual: vec![None; assignment.manuals().count()],
            ..Self::default()
        }
    }

    /// Whether a person has judged the program in any way.
    pub(super) fn has_judgement(&self) -> bool {
        let has_points = self
            .manual
            .iter()
            .chain([&self.override_score, &self.adjust])
            .any(Option::is_some);
        has_points || !self.comment.is_empty()
    }

    fn is_blank(&self) -> bool {
        !self.has_judgement() && self.use_file.is_empty()
    }
}

/// Whether a manual mark of this name would be taken for one of our columns.
/// Those after `note` are told by their place.
pub(super) fn is_reserved(title: &str) -> bool {
    FIRST_TITLES.contains(&title) || title == NOTE
}

pub fn write(results: &Results) -> Vec<u8> {
    let assignment = results.assignment;
    let mut titles = FIRST_TITLES.to_vec();
    let worths = assignment.items().chain(assignment.manuals());
    titles.extend(worths.map(|worth| worth.name.as_str()));
    titles.extend(LAST_TITLES);
    // Every row that was read from a sheet has a cell for each such column.
    let own = results
        .rows
        .iter()
        .map(|row| &row.marks.own_cells)
        .max_by_key(|it| it.len());
    titles.extend(own.into_iter().flatten().map(|cell| cell.title.as_str()));

    let width = titles.len();
    let mut rows = vec![titles.into_iter().map(SheetCell::text).collect()];
    for row in &results.rows {
        let mut cells = cells_of(results, row);
        cells.resize_with(width, || SheetCell::Points(None));
        rows.push(cells);
    }
    csv_text::write(&rows)
}

fn cells_of(results: &Results, row: &Row) -> Vec<SheetCell> {
    let work = row.work();
    let mut cells = vec![
        SheetCell::text(&row.student.id),
        SheetCell::text(&row.student.name),
        SheetCell::text(if row.student.is_late() { "yes" } else { "" }),
        SheetCell::text(work.map_or("", |work| &work.file)),
        SheetCell::Points(row.score()),
        SheetCell::Points(Some(results.assignment.maximum())),
    ];

    for index in 0..results.assignment.items().count() {
        cells.push(SheetCell::Points(work.map(|it| it.items[index].points)));
    }
    cells.extend(row.marks.manual.iter().copied().map(SheetCell::Points));

    let marks = row.marks;
    cells.extend([
        SheetCell::Text(row.note()),
        SheetCell::Points(marks.override_score),
        SheetCell::Points(marks.adjust),
        SheetCell::text(&marks.comment),
        SheetCell::text(&marks.use_file),
        // With no program now, the marks still belong to the one that they were given for.
        SheetCell::text(work.map_or(&marks.shown.digest, |work| &work.digest)),
    ]);
    cells.extend(marks.own_cells.iter().map(|cell| match number(&cell.text) {
        // As text, it would be guarded like a formula.
        Some(negative) if negative < 0.0 => SheetCell::Points(Some(negative)),
        _ => SheetCell::text(&cell.text),
    }));
    cells
}
