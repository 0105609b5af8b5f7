//! Runs one submission against every case.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::coverage::Coverage;
use super::diff;
use super::require::Conduct;
use super::spec::{Case, Spec};
use crate::check::Checker;
use crate::diagnostic::{Diagnostic, Source};
use crate::image::{Image, Interruption, LoadError};
use crate::inspect::Scope;
use crate::machine::{Machine, Stop};
use crate::text::{latin1_to_string, visible, visible_line};

/// A case may print this much, or twice what it expects if that is more.
const OUTPUT_ALLOWANCE: usize = 1 << 20;

/// How many of a submission's assembly errors are kept.
const KEPT_ERRORS: usize = 10;

/// How much to record beyond pass and fail.
#[derive(Clone, Copy)]
pub struct Detail {
    pub explanations: bool,
    pub coverage: bool,
}

/// All of its text is safe to show.
pub struct Graded {
    pub name: String,
    /// Why no case could run.
    pub(super) rejection: Option<Failure>,
    /// For each case, why it failed.
    pub(super) failures: Vec<Option<Failure>>,
    pub coverage: Option<String>,
}

#[derive(Clone)]
pub struct Failure {
    /// One line.
    pub reason: String,
    pub explanation: String,
}

impl Graded {
    /// A submission that fails every case for one reason.
    pub fn rejected(spec: &Spec, name: &str, reason: &str, explanation: String) -> Self {
        let failure = Failure { reason: visible_line(reason), explanation: String::new() };
        Self {
            name: visible_line(name),
            failures: vec![Some(failure.clone()); spec.cases.len()],
            rejection: Some(Failure { explanation, ..failure }),
            coverage: None,
        }
    }

    pub fn passed(&self) -> bool {
        self.failures.iter().all(Option::is_none)
    }

    pub(super) fn results<'g>(&'g self, spec: &'g Spec) -> impl Iterator<Item = (&'g Case, Option<&'g Failure>, f64)> {
        spec.cases
            .iter()
            .zip(&self.failures)
            .map(|(case, failure)| (case, failure.as_ref(), if failure.is_none() { case.points } else { 0.0 }))
    }

    pub(super) fn score(&self, spec: &Spec) -> f64 {
        self.results(spec).map(|(.., points)| points).sum()
    }
}

pub fn grade(spec: &Spec, source: &Arc<Source>, detail: Detail) -> Graded {
    let image = match spec.setup.load(source) {
        Ok((image, _)) => image,
        Err(LoadError::Rejected(mut report)) => {
            let first = report.shown.first().map(Diagnostic::summary).unwrap_or_default();
            report.omitted += report.shown.len().saturating_sub(KEPT_ERRORS);
            report.shown.truncate(KEPT_ERRORS);
            let explanation = if detail.explanations { format!("{report}\n") } else { String::new() };
            return Graded::rejected(spec, &source.name, &format!("does not assemble: {first}"), explanation);
        }
        Err(other) => return Graded::rejected(spec, &source.name, &other.to_string(), String::new()),
    };
    let is_watched =
        detail.coverage || spec.require.needs_watching() || spec.cases.iter().any(|case| !case.expect.is_empty());
    let checker = is_watched.then(|| Checker::new(&image, &[]));
    let mut trial = Trial { spec, image: &image, checker, coverage: Coverage::new(image.bytes.len()), detail };
    let failures = spec.cases.iter().map(|case| trial.run(case)).collect();
    let coverage = image.program.as_ref().filter(|_| detail.coverage).map(|program| trial.coverage.report(program));
    Graded { name: source.name.clone(), rejection: None, failures, coverage }
}

struct Trial<'t> {
    spec: &'t Spec,
    image: &'t Image,
    /// As it is before a run, if runs are to be watched.
    checker: Option<Checker<'t>>,
    coverage: Coverage,
    detail: Detail,
}

impl Trial<'_> {
    fn run(&mut self, case: &Case) -> Option<Failure> {
        let most_output = OUTPUT_ALLOWANCE.max(case.output.as_ref().map_or(0, |output| 2 * output.expected_len()));
        let mut conduct = Conduct::new(&self.spec.require, self.image);
        let mut checker = self.checker.clone();
        let mut machine = self.image.machine();
        let ending = drive(self.image, &mut machine, case, most_output, |machine, budget| match &mut checker {
            None => machine.run(budget),
            Some(checker) => machine.run_observed(budget, |step, state| {
                conduct.observe(step, state, checker.observe(step, state));
                self.coverage.observe(step);
                ControlFlow::Continue(())
            }),
        });
        let output = match &ending {
            Ok(output) => latin1_to_string(output),
            Err(crash) => return Some(self.failure(case, vec![crash.summary()], || format!("{crash}\n"))),
        };
        let wrong_output = case.output.as_ref().filter(|matcher| !matcher.accepts(&output));
        let breaches = conduct.breaches(self.image);
        let mut reasons: Vec<String> = wrong_output.map(|matcher| matcher.complaint().into()).into_iter().collect();
        if let Some(checker) = &checker {
            let scope = Scope { image: self.image, state: &machine.state, allocations: &checker.allocations };
            reasons.extend(case.expect.iter().find_map(|expectation| expectation.complaint(scope)));
        }
        reasons.extend(breaches.iter().map(Diagnostic::summary));
        (!reasons.is_empty()).then(|| {
            self.failure(case, reasons, || {
                let located =
                    breaches.iter().filter(|breach| !breach.labels.is_empty()).map(|breach| format!("{breach}\n"));
                wrong_output.map(|matcher| matcher.contrast(&output)).into_iter().chain(located).collect()
            })
        })
    }

    fn failure(&self, case: &Case, reasons: Vec<String>, explain: impl FnOnce() -> String) -> Failure {
        let explanation =
            self.detail.explanations.then(|| diff::block("input", &latin1_to_string(&case.input)) + &explain());
        Failure { reason: visible(&reasons.join("; ")), explanation: explanation.unwrap_or_default() }
    }
}

/// The output of an unwatched run.
pub(super) fn run_plainly(image: &Image, case: &Case, most_output: usize) -> Result<Vec<u8>, Diagnostic> {
    drive(image, &mut image.machine(), case, most_output, Machine::run)
}

/// Runs to STOP within the case's limits, by calling `run` with the steps that are left.
fn drive(
    image: &Image,
    machine: &mut Machine,
    case: &Case,
    most_output: usize,
    mut run: impl FnMut(&mut Machine, u64) -> Stop,
) -> Result<Vec<u8>, Diagnostic> {
    machine.input.feed(&case.input);
    machine.input.close();
    let mut output = Vec::new();
    loop {
        let stop = run(machine, case.max_steps - machine.state.steps);
        output.append(&mut machine.output);
        let interruption = match &stop {
            _ if output.len() > most_output => Interruption::OutputLimit(most_output),
            Stop::Halted => return Ok(output),
            Stop::Fault(fault) => Interruption::Fault(fault),
            _ if machine.state.steps == case.max_steps => Interruption::StepLimit,
            _ => continue,
        };
        return Err(image.explain(&machine.state, interruption));
    }
}
