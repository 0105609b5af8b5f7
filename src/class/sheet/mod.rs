//! The sheet of a class: a row for each student, into which the teacher types.

mod read;
mod replace;

pub use read::read;
pub use replace::changes_from;

use super::Results;
use super::csv_text::{self, SheetCell};
use super::results::Row;

const STUDENT: &str = "student";
const FILE: &str = "file";
const SCORE: &str = "score";
const MAX_SCORE: &str = "max_score";
const NOTE: &str = "note";
const OVERRIDE: &str = "override";

/// The sheet's own columns, before and after those of the specification.
const FIRST_TITLES: [&str; 6] = [STUDENT, "name", "late", FILE, SCORE, MAX_SCORE];
const LAST_TITLES: [&str; 2] = [NOTE, OVERRIDE];

// How some of our notes start. They are known again when a sheet is replaced.
pub(super) const NOT_GRADED: &str = "not graded: ";
pub(super) const NO_MARK: &str = "no mark for ";
pub(super) const OF_MARKS_SHEET: &str = "the marks sheet's ";

/// What the teacher decided about one student.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// For each `[[manual]]`.
    pub manual: Vec<Option<f64>>,
    /// The score, whatever the tests say, in the specification's points.
    pub override_score: Option<f64>,
    pub shown: Shown,
}

/// What an earlier run wrote in the row that the marks were typed into.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub file: String,
    pub score: Option<f64>,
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

    fn is_blank(&self) -> bool {
        self.manual.iter().all(Option::is_none) && self.override_score.is_none()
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

    let mut rows = vec![titles.into_iter().map(SheetCell::text).collect()];
    rows.extend(results.rows.iter().map(|row| cells_of(results, row)));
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

    cells.push(SheetCell::Text(row.note()));
    cells.push(SheetCell::Points(row.marks.override_score));
    cells
}
