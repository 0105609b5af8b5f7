//! Test specifications: reading one, running programs against it, and reporting.

mod coverage;
mod diff;
mod expect;
mod export;
mod matcher;
mod require;
mod run;
mod spec;
mod spec_file;
mod summary;

pub use export::{csv, gradescope, junit};
pub use run::{Detail, Graded, grade};
pub use spec::Spec;
pub use summary::{class_table, single_report};
