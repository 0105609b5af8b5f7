//! The teacher's desk in the page: `class`, asked one step at a time.
//!
//! A desk serves one class under one specification. The host stores the files,
//! asks `open`, gives the marks that it has kept with `mark`, and asks `examine`
//! until all are graded. For other files it starts another desk, so a refusal
//! never harms the one that is in use. Further desks, on other cores, may `help`.

mod error;
mod overview;
mod own_columns;
mod pairs;
mod products;
mod rehearsal;
mod session;
mod typed;
mod ungraded;
mod work;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::Files;
use error::{DeskError, Refusal};
use session::{Inputs, Session};

/// A `student` is a place in the class. A `file` is one that the host has stored.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "camelCase")]
pub enum DeskRequest {
    /// How many students a zip holds. It needs no open class.
    Count {
        file: String,
        pattern: String,
    },
    /// What kind of table a file is. It needs no open class.
    Identify {
        file: String,
    },
    /// Grades a made-up class, so that a real one is graded sooner. It needs no open class.
    Rehearse,
    Open {
        inputs: Inputs,
    },
    /// Replaces all that was typed for these students.
    Mark {
        typed: Vec<typed::Typed>,
    },
    /// Grades up to this many more students, and tells how many are left.
    Examine {
        count: usize,
    },
    /// Grades these students, and gives the results for another desk with the same files and
    /// marks. This desk keeps them too.
    Help {
        first: usize,
        count: usize,
    },
    /// Takes what another desk's `help` gave, so that `examine` need not grade those again.
    TakeHelp {
        help: String,
    },
    Overview,
    Row {
        student: usize,
    },
    Work {
        student: usize,
    },
    /// The file with this place among the `ungraded` of the student's work.
    OpenFile {
        student: usize,
        place: usize,
    },
    Pairs,
    /// The two programs of the pair with this place in the list.
    Pair {
        place: usize,
    },
    /// What was typed into a sheet. It changes nothing here.
    ReadSheet {
        file: String,
    },
    /// Whose points differ from those of an earlier sheet.
    Changes {
        file: String,
    },
    Write {
        product: products::Product,
    },
    /// Of what `write` would give.
    Digest {
        product: products::Product,
    },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", content = "answer", rename_all = "camelCase")]
pub enum DeskReply {
    Count(usize),
    Identify(products::TableKind),
    Rehearse(overview::Overview),
    Open(session::Rubric),
    Mark(()),
    Examine(usize),
    Help(String),
    TakeHelp(()),
    Overview(overview::Overview),
    Row(overview::StudentRow),
    Work(work::StudentWork),
    OpenFile(ungraded::OpenedFile),
    Pairs(pairs::AlikePairs),
    Pair(pairs::PairView),
    ReadSheet(typed::TypedSheet),
    Changes(Vec<String>),
    Write(products::Written),
    Digest(String),
    Refusal(Refusal),
}

pub struct Desk {
    files: Files,
    session: Option<Session>,
}

impl Desk {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            session: None,
        }
    }

    pub fn handle(&mut self, request: &str) -> String {
        let reply = self.reply(request);
        super::to_json(&reply.unwrap_or_else(|error| DeskReply::Refusal(error.into())))
    }

    fn reply(&mut self, request: &str) -> Result<DeskReply, DeskError> {
        let files = &self.files;
        let session = self.session.as_mut().ok_or(DeskError::NotOpen);

        Ok(match serde_json::from_str(request)? {
            DeskRequest::Count { file, pattern } => {
                DeskReply::Count(session::students_in(files, &file, &pattern)?.len())
            }
            DeskRequest::Identify { file } => {
                DeskReply::Identify(products::identify(sheet_file(files, &file)?)?)
            }
            DeskRequest::Rehearse => DeskReply::Rehearse(rehearsal::rehearse()?),
            DeskRequest::Open { inputs } => {
                let session = self.session.insert(Session::open(files, &inputs)?);
                DeskReply::Open(session.rubric())
            }
            DeskRequest::Mark { typed } => {
                session?.mark(&typed);
                DeskReply::Mark(())
            }
            DeskRequest::Examine { count } => DeskReply::Examine(session?.examine(count)),
            DeskRequest::Help { first, count } => DeskReply::Help(session?.help(first, count)?),
            DeskRequest::TakeHelp { help } => DeskReply::TakeHelp(session?.take_help(&help)?),

            DeskRequest::Overview => DeskReply::Overview(session?.overview()?),
            DeskRequest::Row { student } => DeskReply::Row(session?.row(student)?),
            DeskRequest::Work { student } => DeskReply::Work(session?.work(student)?),
            DeskRequest::OpenFile { student, place } => {
                DeskReply::OpenFile(session?.open_file(student, place)?)
            }
            DeskRequest::Pairs => DeskReply::Pairs(session?.pairs()),
            DeskRequest::Pair { place } => DeskReply::Pair(session?.pair(place)?),

            DeskRequest::ReadSheet { file } => {
                DeskReply::ReadSheet(session?.read_sheet(sheet_file(files, &file)?)?)
            }
            DeskRequest::Changes { file } => {
                DeskReply::Changes(session?.changes_from(sheet_file(files, &file)?)?)
            }
            DeskRequest::Write { product } => DeskReply::Write(session?.write(files, product)?),
            DeskRequest::Digest { product } => {
                DeskReply::Digest(session?.digest_of(files, product)?)
            }
        })
    }
}

/// Without the folders, by which the host keeps apart files of one name.
fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn sheet_file(files: &Files, file: &str) -> Result<crate::class::SheetFile, DeskError> {
    Ok(crate::class::SheetFile {
        name: base_name(file).into(),
        bytes: files(file)?,
    })
}
