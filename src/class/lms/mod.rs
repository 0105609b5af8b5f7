//! The learning systems. Each file here holds all that we know of one: how it
//! names what it hands out, and how its gradebook is laid out.

mod blackboard;
mod brightspace;
mod canvas;
mod moodle;
mod plain;

use std::collections::BTreeMap;
use std::sync::Arc;

use regex_lite::Regex;

pub use plain::Plain;

use super::Certainty;
use super::gradebook::rows::{Claim, Rows};
use super::store::StoredFile;
use super::table::{Record, Table};
use crate::text::decode_file;

pub type System = Arc<dyn LearningSystem>;

/// A name belongs to the first system that can read it, so the strictest
/// forms come first.
pub fn all() -> Vec<System> {
    vec![
        Arc::new(moodle::Moodle::new()),
        Arc::new(blackboard::Blackboard::new()),
        Arc::new(brightspace::Brightspace::new()),
        Arc::new(canvas::Canvas::new()),
    ]
}

/// Only the first two methods must be written.
pub trait LearningSystem: Send + Sync {
    /// What the name of a file or folder at the top of a download says, if it
    /// has this system's form.
    fn read_name(&self, written: &str) -> Option<Label>;

    fn columns(&self) -> Columns;

    /// Looks at all of its labels together, to settle what one name alone
    /// leaves open. A label that it leaves out is not this system's after all.
    fn review(&self, labels: Vec<Label>, _download: &Download) -> Vec<Label> {
        labels
    }

    /// Whether the system itself puts a file of this name in a download.
    fn is_own_file(&self, _written: &str) -> bool {
        false
    }

    /// The person's name, for the sheet.
    fn shown_name<'l>(&self, label: &'l Label) -> &'l str {
        &label.name
    }

    /// For each student's label, their row of a gradebook.
    fn find_rows(&self, labels: &[&Label], rows: &Rows) -> Vec<Claim> {
        let ids = rows.index_of_titles(self.columns().ids);
        rows.by_id_else_name(labels, &ids)
    }

    /// Whether a row of a gradebook is the system's own, and no student's.
    fn is_own_row(&self, _column: &ScoreColumn, _row: &Record) -> bool {
        false
    }

    /// Whether the system works this column out, and would ignore our scores.
    fn is_read_only(&self, _column: &ScoreColumn) -> bool {
        false
    }

    /// What the gradebook says that the column is out of.
    fn maximum(&self, _column: &ScoreColumn) -> Option<Maximum> {
        None
    }
}

/// What a name at the top of a download says.
#[derive(Clone)]
pub struct Label {
    /// The name as it stands.
    pub written: String,
    pub id: Certainty<String, PossibleIds>,
    /// Of the person or the group. It may be empty.
    pub name: String,
    pub role: Role,
    pub is_late: bool,
    /// When it was handed in, written so that it sorts by time.
    pub time: Option<String>,
    /// The file's number, if the system counts them in order of upload.
    pub attachment: Option<u64>,
    /// The student's name for the file. It is empty for a folder.
    pub file: String,
    /// What `file` was, if the system seems to have renamed it.
    pub file_before_renaming: Option<String>,
    /// What the system wants in front of a file that is handed back.
    pub feedback_prefix: String,
    /// Whether the system takes feedback under that prefix.
    pub takes_feedback: bool,
    /// Why nothing under this label may be graded.
    pub problem: Option<OwnerDoubt>,
}

/// A name that can be read in several ways. A gradebook may yet settle it.
#[derive(Clone)]
pub struct PossibleIds {
    pub ids: Vec<String>,
    /// What stands for the student in the sheet.
    pub shown: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Upload,
    /// What was typed into the system's own form.
    TextEntry,
    /// The system's record of an attempt.
    Receipt,
}

/// Why it is not known whose some files are.
#[derive(Clone, Debug, thiserror::Error)]
pub enum OwnerDoubt {
    #[error("--student does not match this name")]
    NoMatch,
    #[error("files with this id have several names in front: {0}")]
    SeveralNames(String),
    #[error("this id has many files named {0}, which may be several students'; see --student")]
    ManyAlike(String),
}

/// What is known of a system's gradebook without seeing one.
#[derive(Default)]
pub struct Columns {
    /// The titles of the columns that hold the ids of [`Label`].
    pub ids: &'static [&'static str],
    pub user_names: &'static [&'static str],
    /// The other columns that never take scores.
    pub others: &'static [&'static str],
    /// Cells by which a file is known to be a gradebook, and so is not
    /// overwritten by mistake.
    pub telltales: &'static [&'static str],
    /// A pattern for what the system adds after an assignment's title, in
    /// lower case.
    pub after_title: Option<&'static str>,
    /// What it puts in a cell that awaits a score, in lower case.
    pub placeholders: &'static [&'static str],
}

/// The column of a gradebook that is to be filled.
pub struct ScoreColumn<'t> {
    pub table: &'t Table,
    pub index: usize,
    /// Whether the class was downloaded from the system that is asked.
    pub has_our_students: bool,
}

#[derive(Clone, Copy)]
pub struct Maximum {
    pub points: f64,
    /// Whether the system drops a score above it.
    pub is_strict: bool,
}

/// All that lies at the top of a download, whichever system's it is.
pub struct Download<'d> {
    pub(super) by_name: &'d BTreeMap<String, StoredFile>,
}

impl Download<'_> {
    pub fn name_count(&self) -> usize {
        self.by_name.len()
    }

    /// Empty if it cannot be read.
    pub fn text_of(&self, written: &str) -> String {
        let bytes = self.by_name.get(written).and_then(|file| file.read().ok());
        decode_file(&bytes.unwrap_or_default()).0
    }
}

impl ScoreColumn<'_> {
    pub fn title(&self) -> &str {
        self.table.header.cell(self.index)
    }
}

impl Label {
    /// An upload that is known to be this student's.
    pub fn new(written: &str, id: &str) -> Self {
        Self {
            written: written.into(),
            id: Certainty::Sure(id.into()),
            name: String::new(),
            role: Role::Upload,
            is_late: false,
            time: None,
            attachment: None,
            file: String::new(),
            file_before_renaming: None,
            feedback_prefix: format!("{id}_"),
            takes_feedback: true,
            problem: None,
        }
    }

    /// For showing and for grouping files, never for finding a row.
    pub fn shown_id(&self) -> &str {
        match &self.id {
            Certainty::Sure(id) => id,
            Certainty::InDoubt(possible) => &possible.shown,
        }
    }
}

/// Cells that only a gradebook has.
pub fn gradebook_titles() -> Vec<&'static str> {
    let telltales = all().into_iter().flat_map(|it| it.columns().telltales);
    telltales.copied().collect()
}

pub fn pattern(text: &'static str) -> Regex {
    Regex::new(text).expect("a constant pattern")
}

/// The first groups of a match. One that took no part is empty.
fn groups<'t, const N: usize>(regex: &Regex, text: &'t str) -> Option<[&'t str; N]> {
    let found = regex.captures(text)?;
    Some(std::array::from_fn(|index| {
        found.get(index + 1).map_or("", |group| group.as_str())
    }))
}

/// How often each value occurs.
fn tally<T: Ord>(values: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts
}
