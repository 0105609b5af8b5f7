//! A class's download, turned into scores, a sheet of marks, a filled
//! gradebook and feedback. Bytes go in and bytes come out, so every face that
//! takes these steps gets the same files:
//!
//! 1. [`Assignment::new`] takes the specification, and [`Store`] the download.
//! 2. [`roster::students`] sorts the files by student, and
//!    [`resubmission::add`] joins later downloads to them.
//! 3. [`sheet::read`] gives the [`Marks`] that the teacher typed.
//! 4. [`Assignment::examine`] grades one student. It is the only slow step,
//!    and may be taken in any order or on any thread.
//! 5. [`Results`] joins those, for [`sheet::write`], [`summary::text`],
//!    [`feedback::letters`] and [`Gradebook::fill`].
//!
//! Whatever could be a guess is a [`Certainty`].

mod assignment;
pub mod causes;
mod certainty;
mod choose;
mod comments;
pub mod csv_text;
mod error;
pub mod feedback;
mod file_pattern;
mod gradebook;
mod lms;
mod program_doubt;
pub mod resubmission;
mod results;
mod review;
pub mod roster;
mod search;
pub mod sheet;
pub mod similar;
pub mod store;
pub mod summary;
mod table;
mod ungraded;

pub use assignment::{Assignment, Detail, Examined, Work};
pub use certainty::Certainty;
pub use error::{ClassError, SheetProblem};
pub use gradebook::{Existing, Gradebook, titles_for_scores};
pub use lms::gradebook_titles;
pub use results::{Results, Row};
pub use review::Review;
pub use roster::Student;
pub use sheet::Marks;
pub use store::Store;
pub use table::{SheetFile, Table, number};
pub use ungraded::UngradedFile;
