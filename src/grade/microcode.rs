//! Judges microcode by a specification with `submission = "microcode"`.

use std::sync::Arc;

use super::spec::Spec;
use super::verdict::{Failure, Flaw, Graded, Rejection, Verdict};
use crate::asm::resembles_source;
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::image::LoadError;
use crate::micro::{self, Bus, Claim, Dialect, Program, Quirks, Setting, Test, TestRun};
use crate::text::{Language, count};

/// How many of a case's wrong values are explained.
const KEPT_MISMATCHES: usize = 5;

/// What the cases and the checks of a specification ask, in their order.
pub struct MicrocodeSpec {
    pub bus: Option<Bus>,
    pub tests: Vec<Test>,
    pub rules: Vec<MicrocodeRules>,
}

pub struct MicrocodeRules {
    pub implements: Option<Claim>,
    pub max_cycles: Option<usize>,
}

impl MicrocodeSpec {
    pub fn load(&self, source: &Arc<Source>) -> Result<Program, Rejection> {
        let program = micro::parse(source, Dialect::on(self.bus)).finish();
        program.map_err(|errors| {
            if source.language() != Language::Microcode && resembles_source(source) {
                return Rejection::because("this is source, but microcode is asked for");
            }
            LoadError::Rejected(errors).into()
        })
    }

    /// The student's own Unit lines and comments play no part.
    pub fn grade(&self, spec: &Spec, source: &Arc<Source>) -> Graded {
        let program = match self.load(source) {
            Ok(program) => program,
            Err(rejection) => return Graded::rejected(&source.name, rejection),
        };

        let quirks = Quirks::all_if(spec.setup.quirks);
        let cases = self
            .tests
            .iter()
            .map(|test| case_flaws(&program, test, quirks));
        let mut verdicts: Vec<Verdict> = cases.map(verdict).collect();

        let fails_every_case = !verdicts.is_empty() && verdicts.iter().all(|it| it.share == 0.0);
        for rules in &self.rules {
            verdicts.push(verdict(rules.flaws(&program, fails_every_case)));
        }
        Graded {
            name: source.name.clone(),
            rejection: None,
            warnings: Report::default(),
            verdicts,
            coverage: None,
        }
    }
}

impl Spec {
    /// Nothing if `source` is rejected, or if this is no specification for microcode.
    pub fn read_microcode(&self, source: &Arc<Source>) -> Option<Program> {
        self.microcode.as_ref()?.load(source).ok()
    }

    /// The test behind case or check number `index`, counting from 0. For a check, that is its counterexample.
    pub fn microcode_test(&self, program: &Program, index: usize) -> Option<Test> {
        let microcode = self.microcode.as_ref()?;
        if let Some(test) = microcode.tests.get(index) {
            return Some(test.clone());
        }

        let rules = microcode.rules.get(index - microcode.tests.len())?;
        let counterexample = rules.implements?.find_counterexample(program).ok()??;
        Some(counterexample.test)
    }
}

fn verdict(flaws: Vec<Diagnostic>) -> Verdict {
    if flaws.is_empty() {
        return Verdict {
            share: 1.0,
            failure: None,
        };
    }
    let failure = Failure {
        trial: 0,
        check_input: None,
        flaws: flaws.into_iter().map(Flaw::Diagnosed).collect(),
        finding: None,
    };
    Verdict {
        share: 0.0,
        failure: Some(failure),
    }
}

fn case_flaws(program: &Program, test: &Test, quirks: Quirks) -> Vec<Diagnostic> {
    let run = TestRun::of(program, test, quirks);
    let mut flaws = Vec::from_iter(run.crash.map(|crash| crash.diagnostic(program)));
    for mismatch in run.mismatches.iter().take(KEPT_MISMATCHES) {
        flaws.push(mismatch.blame(Diagnostic::error(mismatch.summary()), program));
    }

    if let Some(first) = flaws.first_mut() {
        let start = Setting::list(test.pre.iter().map(|it| it.setting));
        first
            .notes
            .push(format!("the case starts from UnitPre: {start}"));
        first.notes.extend(run.quirk_note(program, test));
    }
    flaws
}

impl MicrocodeRules {
    fn flaws(&self, program: &Program, fails_every_case: bool) -> Vec<Diagnostic> {
        let mut flaws = Vec::new();
        match self
            .implements
            .map(|claim| claim.find_counterexample(program))
        {
            Some(Ok(Some(counterexample))) => flaws.push(counterexample.diagnostic(program, None)),
            Some(Err(why)) => flaws.push(Diagnostic::error(why.to_string())),
            Some(Ok(None)) | None => {}
        }

        let cycles = program.cycles.len();
        if let Some(most) = self.max_cycles.filter(|&most| cycles > most) {
            let message = format!("it takes {}, but may take {most}", count(cycles, "cycle"));
            flaws.push(Diagnostic::error(message));
        }

        if flaws.is_empty() && self.implements.is_none() && fails_every_case {
            flaws.push(Diagnostic::error(super::examiner::NEEDS_A_PASSED_CASE));
        }
        flaws
    }
}
