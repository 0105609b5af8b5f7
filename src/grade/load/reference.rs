//! Asks the reference solution for the outputs that a case leaves out.

use std::ops::Range;
use std::sync::Arc;

use super::Loader;
use super::problem::SpecProblem;
use crate::diagnostic::Report;
use crate::grade::checks::Judge;
use crate::grade::conduct;
use crate::grade::matcher::{Matcher, Style};
use crate::grade::spec::{Case, Trial};
use crate::grade::spec_file::{Matching, SpecFile, Text};
use crate::grade::trial::{Outcome, Subject};
use crate::image::{LoadError, Setup};
use crate::text::latin1_to_string;

/// The most that a reference may print in one case.
const LARGEST_OUTPUT: u64 = 8 << 20;

impl Loader<'_> {
    pub(super) fn reference(
        &self,
        path: &Text,
        file: &SpecFile,
        setup: &Setup,
    ) -> Result<Subject, Report> {
        let (image, _) = setup
            .load(&self.source_file(path)?)
            .map_err(|cause| self.because(path.span(), SpecProblem::UnusableReference, cause))?;

        let rules = file.require.rules();
        let attention = (!rules.is_empty()).then(|| conduct::attention(&image, rules.iter()));
        Ok(Subject::new(
            Arc::new(image),
            attention,
            file.takes_systems(),
        ))
    }

    /// Gives the reference's output to each trial that states none, and warns
    /// if the reference itself would fail.
    pub(super) fn consult(
        &mut self,
        reference: &mut Subject,
        case: &mut Case,
        span: Range<usize>,
        file: &SpecFile,
    ) -> Result<(), Report> {
        let takes_output = !case.states_output();
        let mut first_flaw = None;
        for index in 0..case.trials.len() {
            let outcome = reference.try_out(case, &case.trials[index].input, LARGEST_OUTPUT, None);
            if takes_output {
                case.trials[index].outputs = vec![self.expected_from(&outcome, case, &span)?];
                case.trials[index].prompt_len = outcome.prompt_len;
            }
            if first_flaw.is_none() {
                first_flaw = flaw(reference, outcome, &case.trials[index], file);
            }
        }

        if let Some(flaw) = first_flaw {
            let name = &case.worth.name;
            self.warn(span, format!("the reference itself fails `{name}`: {flaw}"));
        }
        Ok(())
    }

    fn expected_from(
        &self,
        outcome: &Outcome,
        case: &Case,
        span: &Range<usize>,
    ) -> Result<Matcher, Report> {
        let name = case.worth.name.clone();
        if let Some(crash) = &outcome.crash {
            let cause = LoadError::Rejected(crash.clone().into());
            return Err(self.because(span.clone(), SpecProblem::ReferenceFails(name), cause));
        }
        if outcome.is_all_prompts() {
            return Err(self.error(span.clone(), SpecProblem::OnlyPrompts(name)));
        }

        // What a program printed is no pattern.
        let matching = match case.style.matching {
            Matching::Regex => Matching::Exact,
            other => other,
        };
        let style = Style {
            matching,
            ..case.style
        };
        Matcher::new(style, &latin1_to_string(&outcome.output))
            .map_err(|error| self.error(span.clone(), error.into()))
    }
}

/// Why a student's program that did the same would fail.
fn flaw(reference: &Subject, outcome: Outcome, trial: &Trial, file: &SpecFile) -> Option<String> {
    if let Some(crash) = &outcome.crash {
        return Some(crash.summary());
    }

    let no_warnings = Report::default();
    let judge = Judge::new(
        &reference.image,
        reference.is_system,
        &no_warnings,
        Vec::new(),
    );
    let rules = file.require.rules();
    if let Some(breach) = rules
        .iter()
        .find_map(|it| judge.breach(it, &outcome.conduct))
    {
        return Some(breach.summary());
    }

    let is_wrong = !trial.accepts(&latin1_to_string(&outcome.output));
    outcome
        .complaint
        .or(is_wrong.then(|| "wrong output".into()))
}
