//! The one place where results become exit codes.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::terminal;
use crate::diagnostic::{Diagnostic, Report};
use crate::image::LoadError;

/// In order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// A source or object file was rejected, or a test or comparison failed.
    Rejected = 1,
    /// Bad usage, or a file that cannot be read or written.
    Usage = 2,
    Fault = 3,
    StepLimit = 4,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// What a command, or a part of one, comes to.
pub type Outcome<T = Exit> = Result<T, Failure>;

/// Why a command cannot go on.
#[derive(Debug)]
pub struct Failure {
    exit: Exit,
    pub report: Report,
}

impl Failure {
    pub fn new(exit: Exit, report: impl Into<Report>) -> Self {
        Self {
            exit,
            report: report.into(),
        }
    }

    pub fn usage(message: impl ToString) -> Self {
        Self::new(Exit::Usage, Diagnostic::error(message.to_string()))
    }

    pub fn reading(path: &Path, error: &io::Error) -> Self {
        let cause = in_words(error);
        Self::usage(format!("cannot read {}: {cause}", path.display()))
    }

    /// A reader that has gone away has all that it wants, so that is no error.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Self::new(Exit::Success, Report::default());
        }

        let cause = in_words(error);
        Self::usage(format!("cannot write {}: {cause}", path.display()))
    }

    pub fn stdout(error: io::Error) -> Self {
        Self::writing(Path::new("standard output"), &error)
    }

    pub fn help(mut self, text: String) -> Self {
        if let Some(first) = self.report.shown.first_mut() {
            first.help.push(text);
        }
        self
    }

    /// Whether all that happened is that the reader of the output went away.
    pub fn is_harmless(&self) -> bool {
        self.exit == Exit::Success
    }

    /// For a command that must go on to its own exit code though nobody reads its output.
    pub fn ignore_if_harmless(self) -> Outcome<()> {
        if self.is_harmless() {
            Ok(())
        } else {
            Err(self)
        }
    }

    pub fn summary(&self) -> String {
        self.report
            .shown
            .first()
            .map(Diagnostic::summary)
            .unwrap_or_default()
    }

    /// Tells the user, and gives the exit code.
    pub fn report(self) -> Exit {
        terminal::report(&self.report);
        self.exit
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Rejected(report) => Self::new(Exit::Rejected, report),
            other => Self::usage(other),
        }
    }
}

/// The system's message without its number.
fn in_words(error: &io::Error) -> String {
    // A spreadsheet holds its file in this way for as long as it shows it.
    const SHARING_VIOLATION: i32 = 32;
    if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) {
        return "another program has it open; close it there, and try again".into();
    }

    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}
