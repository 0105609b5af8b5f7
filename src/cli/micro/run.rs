//! `pep9 run` of microcode: each of its tests, or else what it changes.

use crate::cli::{Exit, Failure, Outcome, terminal};
use crate::console::micro::RunReport;
use crate::micro::{Program, Quirks};

pub fn run(program: &Program, quirks: Quirks) -> Outcome {
    let report = RunReport::of(program, quirks);

    // The exit code must tell of a failure even if nobody reads it.
    terminal::write(report.text.as_bytes()).or_else(Failure::ignore_if_harmless)?;
    if let Some(run) = report.first_crash {
        terminal::report(&run.diagnostics(program).collect());
    }

    Ok(if report.holds {
        Exit::Success
    } else {
        Exit::Rejected
    })
}
