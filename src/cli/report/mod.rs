//! Reports, made from the grader's verdicts. Whatever a student wrote stays text in each of them.

mod export;
mod sheet;
mod summary;

pub use export::{gradescope, junit};
pub use sheet::{Cell, csv, sheet};
pub use summary::{class_table, coverage, single_report};

/// Points without the noise that adding fractions leaves.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
