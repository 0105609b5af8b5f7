//! Test specifications: reading one, and judging a program by it. Reports are made from its verdicts.

mod call;
mod checks;
mod conduct;
mod coverage;
mod diff;
mod expect;
mod inputs;
mod load;
mod load_case;
mod matcher;
mod spec;
mod spec_file;
mod submission;
mod trial;
mod verdict;

pub use coverage::{Coverage, Gap};

pub use load::load;
pub use spec::Spec;
pub use spec_file::{SubmissionKind, Visibility};
pub use submission::{Recording, grade};
pub use verdict::{Graded, Item, Rejection};
