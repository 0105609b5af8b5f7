//! How each of our notes starts. A teacher may type into `note` too, and this
//! is how their words are told from ours.

pub const SEPARATOR: &str = "; ";

pub const NOT_GRADED: &str = "not graded: ";
pub const NOT_HANDED_IN: &str = "not handed in";
pub const NO_MARK: &str = "no mark for ";
pub const OF_MARKS_SHEET: &str = "the marks sheet's ";
pub const LATEST: &str = "the latest of ";
pub const EARLIER_ATTEMPT: &str = "attempt ";
pub const RESUBMITTED: &str = "resubmitted in ";
pub const PASSED_OVER: &str = "passed over ";
pub const SHARED_ID: &str = "another name has the id ";
pub const CANNOT_RUN: &str = "cannot run: ";
pub const ONLY_OBJECT_CODE: &str = "object code, with no source";
/// It is carried from sheet to sheet until the teacher deletes it, since the
/// digest that showed the change is gone from the next sheet.
pub const PROGRAM_CHANGED: &str = "the program has changed since it was marked";

/// These depend on what was typed, so they come and go while the program stays.
const PASSING: [&str; 3] = [NO_MARK, OF_MARKS_SHEET, PROGRAM_CHANGED];
const LASTING: [&str; 10] = [
    NOT_GRADED,
    NOT_HANDED_IN,
    LATEST,
    EARLIER_ATTEMPT,
    RESUBMITTED,
    PASSED_OVER,
    SHARED_ID,
    CANNOT_RUN,
    ONLY_OBJECT_CODE,
    "does not assemble: ",
];

pub fn is_passing(note: &str) -> bool {
    PASSING.iter().any(|start| note.starts_with(start))
}

/// The name of a part may stand in front.
pub fn is_ours(note: &str) -> bool {
    let (_, after_part) = note.split_once(": ").unwrap_or_default();
    let is_lasting = |note: &str| LASTING.iter().any(|start| note.starts_with(start));
    is_passing(note) || is_lasting(note) || is_lasting(after_part)
}

pub fn split(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(SEPARATOR)
        .map(str::trim)
        .filter(|note| !note.is_empty())
}
