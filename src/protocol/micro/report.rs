//! A file of microcode as a whole: its bus, its tests and its comparison with an instruction.

use std::sync::Arc;

use serde::Serialize;

use super::MicroCase;
use crate::console::micro::{changes, details};
use crate::diagnostic::{MOST_SHOWN, Source};
use crate::micro::{self, Bus, Dialect, Program, Quirks, STATES, TestRun};
use crate::text::count;

/// Further tests are run and counted, but not listed unless they fail.
const MOST_LISTED: usize = 100;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MicroReport {
    bus: Bus,
    fits_both_buses: bool,
    /// The line of each cycle.
    lines: Vec<u32>,
    /// How the tests have gone, in a sentence.
    summary: String,
    /// Never empty: a file with no test has one run, from its `UnitPre:` lines.
    runs: Vec<MicroRun>,
    /// Present if a comment names an instruction, and no error keeps the microcode from running.
    comparison: Option<MicroComparison>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MicroRun {
    /// Counting from 1.
    number: usize,
    case: MicroCase,
    /// Where its first item stands.
    line: Option<u32>,
    /// Absent if it expects nothing, or if the file has errors.
    passed: Option<bool>,
    /// Each failure, or with no test each change.
    details: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MicroComparison {
    /// Of the comment that names the instruction.
    line: u32,
    /// Absent if the two cannot be compared.
    agrees: Option<bool>,
    summary: String,
    counterexample: Option<MicroCase>,
}

impl MicroReport {
    pub(in crate::protocol) fn of(source: &Arc<Source>, usual_bus: Bus, quirks: bool) -> Self {
        let parsed = micro::parse(source, Dialect::preferring(usual_bus));
        let program = &parsed.program;
        let mut report = Self {
            bus: program.bus,
            fits_both_buses: program.fits_both_buses(),
            lines: (0..program.cycles.len())
                .map(|it| program.line_of(it))
                .collect(),
            summary: String::new(),
            runs: unjudged_runs(program, quirks),
            comparison: None,
        };

        if let Some(line) = parsed.first_error_line() {
            report.summary = format!("Nothing is tested until line {line} is mended.");
            return report;
        }

        let quirks = Quirks::all_if(quirks);
        match program.tests().next() {
            Some(_) => report.judge_tests(program, quirks),
            None => report.list_changes(program, quirks),
        }
        report.comparison = compare(program);
        report
    }

    fn judge_tests(&mut self, program: &Program, quirks: Quirks) {
        let mut passed = 0;
        let mut explained = 0;
        for (listed, test) in self.runs.iter_mut().zip(program.tests()) {
            let run = TestRun::of(program, test, quirks);
            passed += usize::from(run.holds());
            listed.passed = Some(run.holds());
            if explained < MOST_LISTED {
                listed.details = details(program, test, &run);
                explained += usize::from(!listed.details.is_empty());
            }
        }

        let tests = count(self.runs.len(), "test");
        let cycles = count(program.cycles.len(), "cycle");
        self.summary = format!("{passed} of {tests} passed, in {cycles}.");

        let rest = self.runs.split_off(MOST_LISTED.min(self.runs.len()));
        self.runs
            .extend(rest.into_iter().filter(|it| !it.details.is_empty()));
    }

    fn list_changes(&mut self, program: &Program, quirks: Quirks) {
        let run = TestRun::of(program, &program.live, quirks);
        let cycles = count(program.cycles.len(), "cycle");
        self.summary = if !run.holds() {
            "There is no test, and a fault ends the run.".into()
        } else if run.changed().next().is_none() {
            format!("There is no test, and {cycles} changed nothing.")
        } else {
            format!("There is no test, and {cycles} changed these.")
        };

        for listed in &mut self.runs {
            listed.details = changes(&run).take(MOST_SHOWN).collect();
            listed.details.extend(details(program, &program.live, &run));
        }
    }
}

fn unjudged_runs(program: &Program, quirks: bool) -> Vec<MicroRun> {
    let run = |number: usize, title: String, test: &micro::Test| MicroRun {
        number,
        case: MicroCase::new(title, test, program.bus, quirks),
        line: test.span().map(|span| program.source.line_number(span)),
        passed: None,
        details: Vec::new(),
    };
    if program.tests().next().is_none() {
        return vec![run(1, "no test".into(), &program.live)];
    }

    let numbered = (1..).zip(program.tests());
    numbered
        .map(|(number, test)| run(number, format!("test {number}"), test))
        .collect()
}

fn compare(program: &Program) -> Option<MicroComparison> {
    let comment = program.claim?;
    let claim = comment.claim;
    let mut comparison = MicroComparison {
        line: program.source.line_number(comment.span),
        agrees: None,
        summary: String::new(),
        counterexample: None,
    };

    match claim.find_counterexample(program) {
        Err(why) => comparison.summary = why.to_string(),
        Ok(None) => {
            comparison.agrees = Some(true);
            comparison.summary = format!("it agrees with {claim} in all {STATES} states tried");
        }
        Ok(Some(found)) => {
            let title = claim.counterexample_title();
            comparison.agrees = Some(false);
            comparison.summary = format!("this is not {claim}: {}", found.summary(program));
            comparison.counterexample =
                Some(MicroCase::new(title, &found.test, program.bus, false));
        }
    }
    Some(comparison)
}
