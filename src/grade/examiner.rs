//! Takes one submission through its cases and checks, and gathers the flaws.

use super::checks::Judge;
use super::conduct::Conduct;
use super::coverage::Tally;
use super::privacy::Privacy;
use super::spec::{Case, Check, Rule, Trial};
use super::spec_file::Visibility;
use super::submission::Recording;
use super::trial::{Outcome, Subject};
use super::verdict::{Failure, Flaw, Verdict};
use crate::check::Attention;
use crate::diagnostic::Diagnostic;
use crate::text::latin1_to_string;

pub const NEEDS_A_PASSED_CASE: &str =
    "a program that does nothing would pass this check, so it counts only once a case passes";

/// A case may print this much, or twice what it expects if that is more.
const OUTPUT_ALLOWANCE: usize = 1 << 20;

pub struct Examiner<'e> {
    judge: Judge<'e>,
    /// The rules of `[require]`, which each trial must keep.
    required: &'e [Rule],
    recording: Recording,
    pub tally: Option<Tally>,
    /// Over all the runs so far.
    conduct: Conduct,
    /// The first finding in a hidden case, without its details.
    withheld: Option<Diagnostic>,
}

fn output_limit(trial: &Trial) -> u64 {
    let twice_expected = trial.outputs.iter().map(|it| 2 * it.expected_len());
    twice_expected.fold(OUTPUT_ALLOWANCE, usize::max) as u64
}

/// A run that says nothing of the teacher's files.
pub(super) fn try_in_private(
    subject: &mut Subject,
    case: &Case,
    trial: &Trial,
    tally: Option<&mut Tally>,
) -> Outcome {
    let mut outcome = subject.try_out(case, &trial.input, output_limit(trial), tally);
    let privacy = Privacy {
        image: &subject.image,
        is_system: subject.is_system,
    };
    outcome.crash = outcome
        .crash
        .map(|it| privacy.crash(it, outcome.last_place));
    outcome.conduct.finding = outcome.conduct.finding.map(|it| privacy.withhold(it));
    outcome
}

impl<'e> Examiner<'e> {
    pub fn new(judge: Judge<'e>, required: &'e [Rule], recording: Recording) -> Self {
        Self {
            judge,
            required,
            recording,
            tally: None,
            conduct: Conduct::default(),
            withheld: None,
        }
    }

    pub fn case(&mut self, subject: &mut Subject, case: &Case) -> Verdict {
        let mut passed = 0_u32;
        let mut failure = None;
        for (index, trial) in case.trials.iter().enumerate() {
            let outcome = try_in_private(subject, case, trial, self.tally.as_mut());
            let flaws = self.flaws(&outcome, trial, failure.is_none());
            if flaws.is_empty() {
                passed += 1;
            } else if failure.is_none() {
                failure = Some(Failure {
                    check_input: None,
                    trial: index,
                    flaws,
                    finding: self.finding(subject, case, trial, &outcome),
                });
            }
            self.remember(outcome.conduct, case);
        }

        Verdict {
            share: f64::from(passed) / case.trials.len() as f64,
            failure,
        }
    }

    /// Comes after all the cases. `fails_every_case` is false if there are none.
    pub fn check(&mut self, check: &Check, fails_every_case: bool) -> Verdict {
        if self.conduct.finding.is_none() {
            self.conduct.finding = self.withheld.take();
        }

        let breaches = check
            .rules
            .iter()
            .filter_map(|it| self.judge.breach(it, &self.conduct));
        let mut flaws: Vec<Flaw> = breaches.map(Flaw::Diagnosed).collect();
        if flaws.is_empty()
            && fails_every_case
            && check.rules.iter().all(Rule::is_kept_by_doing_nothing)
        {
            flaws.push(Flaw::Diagnosed(Diagnostic::error(NEEDS_A_PASSED_CASE)));
        }

        if flaws.is_empty() {
            return Verdict {
                share: 1.0,
                failure: None,
            };
        }
        Verdict {
            share: 0.0,
            failure: Some(Failure {
                trial: 0,
                check_input: check
                    .rules
                    .iter()
                    .find_map(|it| self.judge.failed_input(it)),
                flaws,
                finding: None,
            }),
        }
    }

    fn must_be_clean(&self) -> bool {
        self.required.iter().any(|rule| matches!(rule, Rule::Clean))
    }

    /// Only a case's first failure is ever shown, so only that is contrasted.
    fn flaws(&self, outcome: &Outcome, trial: &Trial, is_shown: bool) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        if let Some(crash) = &outcome.crash {
            // The mistake that the checks saw is the likely cause of the crash.
            if self.must_be_clean() {
                flaws.extend(outcome.conduct.finding.clone().map(Flaw::Diagnosed));
            }
            flaws.push(Flaw::Diagnosed(crash.clone()));
            return flaws;
        }

        let output = latin1_to_string(&outcome.output);
        if let Some(matcher) = trial.outputs.first()
            && !trial.accepts(&output)
        {
            let complaint = if outcome.is_all_prompts() {
                "all the output comes before the last read of input, and so counts as prompts"
            } else {
                matcher.complaint()
            };
            let (contrast, outputs) = if self.recording.contrasts && is_shown {
                (matcher.contrast(&output), matcher.beside(&output))
            } else {
                (String::new(), None)
            };
            flaws.push(Flaw::WrongOutput {
                complaint,
                contrast,
                outputs,
            });
        }

        flaws.extend(outcome.complaint.clone().map(Flaw::WrongValue));
        let breaches = self
            .required
            .iter()
            .filter_map(|it| self.judge.breach(it, &outcome.conduct));
        flaws.extend(breaches.map(Flaw::Diagnosed));
        flaws
    }

    /// What the checks see first in a failed trial, unless that is a flaw already.
    fn finding(
        &self,
        subject: &mut Subject,
        case: &Case,
        trial: &Trial,
        failed: &Outcome,
    ) -> Option<Diagnostic> {
        if !self.recording.findings || self.must_be_clean() {
            return None;
        }
        if subject.attention.is_some() {
            return failed.conduct.finding.clone();
        }

        // That run was not watched, so it takes another.
        subject.attention = Some(Attention::default());
        let watched = try_in_private(subject, case, trial, None);
        subject.attention = None;
        watched.conduct.finding
    }

    fn remember(&mut self, mut conduct: Conduct, case: &Case) {
        // A check may be visible, and a finding may quote what a hidden case reads.
        if case.worth.visibility != Visibility::Visible
            && let Some(finding) = conduct.finding.take()
        {
            let message = format!("`--check` finds {} in a hidden case", finding.code);
            self.withheld.get_or_insert(Diagnostic::error(message));
        }
        self.conduct.add(conduct);
    }
}
