//! Each reason for which none of a student's files is graded.

use thiserror::Error;

use super::lms::OwnerDoubt;
use super::store::{MOST_BYTES_OF_A_STUDENT, StoreError};
use crate::text::NotText;

const MOST_LISTED: usize = 6;

/// Why nothing was graded, in one line for the teacher or the student.
#[derive(Clone, Debug, Error)]
pub enum ProgramDoubt {
    #[error(transparent)]
    Owner(OwnerDoubt),
    #[error("no file was handed in")]
    NoFile,
    #[error("a text entry or a link, not a file")]
    TextEntry,
    #[error("a text entry or a link, not a file: it is in {0}")]
    TextEntryIn(String),
    #[error("no {wanted} among {}", listed(.files))]
    NoProgram { wanted: String, files: Vec<String> },
    #[error("several files could be the program: {}", listed(.0))]
    Several(Vec<String>),
    #[error("several files could be the program: {} (from uploads whose order is not known)", listed(.0))]
    UnknownOrder(Vec<String>),
    #[error("{program} is from an earlier attempt, and the work may be in the later {}", listed(.later))]
    LaterWork { program: String, later: Vec<String> },
    #[error("{program} passes no case, and the work may be in {}", listed(.rivals))]
    MayBeStarter {
        program: String,
        rivals: Vec<String>,
    },
    /// Of one of several parts, when no other file is likely to be it.
    #[error(transparent)]
    NotHandedIn(Box<ProgramDoubt>),
    #[error("`use` names {named}, which is not among {}", listed(.files))]
    UseOfNoFile { named: String, files: Vec<String> },
    #[error("`use` names {0}, which is a text entry and cannot be run: type an override")]
    UseOfTextEntry(String),
    #[error(
        "`use` names {0}, which is no part's `file`: put the part's name and a colon before it"
    )]
    UseOfNoPart(String),
    #[error("{name}: {kind}")]
    NotText { name: String, kind: NotText },
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: StoreError },
    #[error("the files hold more than the limit of {} MiB", MOST_BYTES_OF_A_STUDENT >> 20)]
    TooManyBytes,
}

pub fn listed(names: &[String]) -> String {
    let shown = names[..names.len().min(MOST_LISTED)].join(", ");
    match names.len().saturating_sub(MOST_LISTED) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
