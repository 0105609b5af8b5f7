//! Why a class cannot be graded at all. One student's trouble is no error: it
//! is a note in that student's row.

use thiserror::Error;

use crate::text::{NotText, excerpt, visible_line};

#[derive(Debug, Error)]
pub enum ClassError {
    #[error("the specification's `file`, `{}`, is no pattern: {cause}", excerpt(.written))]
    BadFilePattern {
        written: String,
        cause: &'static str,
    },
    #[error("a `[[manual]]` cannot be named `{0}`: the sheet has that column")]
    ReservedName(String),
    #[error("--out-of cannot scale a specification that is worth 0 points")]
    NothingToScale,
    #[error("{class} holds only {}", visible_line(.inner))]
    ZipInZip { class: String, inner: String },
    #[error("there is no submission in {0}")]
    NoSubmission(String),
    #[error("{file}: {kind}")]
    SheetIsNotText { file: String, kind: NotText },
    #[error("{0} has no header with columns that `,`, `;` or tabs separate")]
    NoHeader(String),
    #[error("{0} mixes encodings, so it cannot be copied exactly")]
    MixedEncodings(String),
    #[error("{file}:{line}: {problem}")]
    InSheet {
        file: String,
        line: usize,
        problem: SheetProblem,
    },
    #[error(
        "will not write {file}: its marks would be lost, such as the `{}` on line {line}",
        excerpt(.title)
    )]
    WouldLoseMarks {
        file: String,
        title: String,
        line: usize,
    },
}

/// What is wrong on one line of a sheet of marks or a gradebook.
#[derive(Debug, Error)]
pub enum SheetProblem {
    #[error("a quote is never closed")]
    UnclosedQuote,
    #[error("this row has more cells than the header")]
    TooManyCells,
    #[error("there is no column `{0}`")]
    MissingColumn(String),
    #[error("several columns are titled `{0}`")]
    RepeatedColumn(String),
    #[error("there are marks for `{}`, who is not in the class", excerpt(.0))]
    Stranger(String),
    #[error("`{}` already has a row, on line {first_line}", excerpt(.student))]
    RepeatedStudent { student: String, first_line: usize },
    #[error("the mark for `{title}` is `{}`, but must be a number from 0 to {most}", excerpt(.cell))]
    BadMark {
        title: String,
        cell: String,
        most: f64,
    },
    #[error("the `{title}` is `{}`, but must be a number from {least} to {most}", excerpt(.cell))]
    BadPoints {
        title: &'static str,
        cell: String,
        least: f64,
        most: f64,
    },
    #[error("this is another class's sheet: most of its students, such as `{}`, are not in this one", excerpt(.0))]
    OtherClass(String),
    #[error("this is another assignment's sheet: none of its cases, such as `{}`, is in the specification", excerpt(.0))]
    OtherCases(String),
    #[error(
        "this seems to be another assignment's sheet: for most students it names another file, such as {} where {graded} is graded",
        excerpt(.marked)
    )]
    OtherFiles { marked: String, graded: String },
    #[error("no column's title starts with `{}`", excerpt(.title))]
    NoSuchTitle { title: String, columns: String },
    #[error("`{}` could be {columns}", excerpt(.title))]
    AmbiguousTitle { title: String, columns: String },
    #[error("the column `{}` does not take scores", excerpt(.0))]
    NotForScores(String),
    #[error("`{}` is out of {stated}, but the scores are out of {ours}", excerpt(.title))]
    OtherMaximum {
        title: String,
        stated: f64,
        ours: f64,
    },
}

impl ClassError {
    /// What to do about it, where the message does not say.
    pub fn help(&self) -> Option<String> {
        let help = match self {
            Self::ZipInZip { .. } => "unzip it, and grade the zip that is inside",
            Self::SheetIsNotText { .. } => "save it from the spreadsheet as CSV",
            Self::WouldLoseMarks { .. } => {
                "give this sheet as --marks too, to carry over what was typed; or give --csv another name"
            }
            Self::InSheet { problem, .. } => return problem.help(),
            _ => return None,
        };
        Some(help.into())
    }
}

impl SheetProblem {
    fn help(&self) -> Option<String> {
        Some(match self {
            Self::TooManyCells => {
                "a number with a decimal comma needs quotes, or a decimal point".into()
            }
            Self::MissingColumn(_) => "type the marks into the sheet that --csv writes".into(),
            Self::OtherCases(_) => "if the cases were only renamed, delete their columns".into(),
            Self::OtherFiles { .. } => "if it is the right sheet, delete its `file` column".into(),
            Self::NoSuchTitle { columns, .. } => format!("the columns are {columns}"),
            Self::OtherMaximum { stated, .. } => format!("to scale them, add --out-of {stated}"),
            _ => return None,
        })
    }
}
