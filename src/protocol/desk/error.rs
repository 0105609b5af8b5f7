//! Why the desk has no answer.

use serde::Serialize;
use thiserror::Error;

use crate::class::store::StoreError;
use crate::class::{ClassError, SheetProblem};
use crate::diagnostic::Report;
use crate::protocol::FileError;

#[derive(Debug, Error)]
pub enum DeskError {
    #[error(transparent)]
    NotARequest(#[from] serde_json::Error),
    #[error("no class is open")]
    NotOpen,
    #[error("the class is still being graded")]
    NotGraded,
    #[error("the class has no such student, pair or file")]
    NoSuchPlace,
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot read {name}: {why}")]
    Zip { name: String, why: StoreError },
    #[error("the pattern for students is not valid: {0}")]
    Pattern(#[from] regex_lite::Error),
    #[error("in the pattern for students, put the student's part in parentheses")]
    NoGroup,
    #[error("the maximum must be a number above 0, up to 1,000,000,000")]
    Maximum,
    #[error("{0}")]
    Specification(Report),
    #[error(transparent)]
    Class(#[from] ClassError),
    /// What the command only warns of. The desk may have scaled the scores for another column.
    #[error("{0}")]
    Gradebook(SheetProblem),
    #[error("{student}: {problem}")]
    Mistyped { student: String, problem: String },
    #[error("cannot write the zip: {0}")]
    Writing(#[from] std::io::Error),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    message: String,
    help: Option<String>,
    /// The maximum that a gradebook's column states, if that is the trouble.
    scale_to: Option<f64>,
}

impl From<DeskError> for Refusal {
    fn from(error: DeskError) -> Self {
        let (help, scale_to) = match &error {
            DeskError::Class(ClassError::InSheet {
                problem: SheetProblem::OtherMaximum { stated, .. },
                ..
            })
            | DeskError::Gradebook(SheetProblem::OtherMaximum { stated, .. }) => {
                (None, Some(*stated))
            }
            DeskError::Class(error) => (error.help(), None),
            _ => (None, None),
        };
        Self {
            message: error.to_string(),
            help,
            scale_to,
        }
    }
}
