//! Reports, made from the grader's verdicts. Whatever a student wrote stays text in each of them.

mod export;
mod summary;

pub use export::{csv, gradescope, gradescope_of_parts, junit};
pub use summary::{class_table, coverage, single_report};
