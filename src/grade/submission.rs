//! Judges one submission by every case and check.

use std::cell::OnceCell;
use std::sync::Arc;

use super::checks::Judge;
use super::conduct::{self, Conduct};
use super::coverage::Tally;
use super::spec::{Case, Rule, Spec, Trial};
use super::spec_file::{SubmissionKind, Visibility};
use super::trial::Subject;
use super::verdict::{Failure, Flaw, Graded, Rejection, Verdict};
use crate::check::Attention;
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::image::{Image, LoadError, Setup, System};
use crate::text::Language;
use crate::text::latin1_to_string;

/// A case may print this much, or twice what it expects if that is more.
const OUTPUT_ALLOWANCE: usize = 1 << 20;
/// How many of the assembler's errors or warnings are kept.
const KEPT_DIAGNOSTICS: usize = 10;

/// How much to record beyond pass and fail.
#[derive(Clone, Copy, Default)]
pub struct Recording {
    pub contrasts: bool,
    /// Runs a failed case again under the checks.
    pub findings: bool,
    pub coverage: bool,
}

fn cut(mut report: Report) -> Report {
    report.omitted += report.shown.len().saturating_sub(KEPT_DIAGNOSTICS);
    report.shown.truncate(KEPT_DIAGNOSTICS);
    report
}

impl From<LoadError> for Rejection {
    fn from(error: LoadError) -> Self {
        let LoadError::Rejected(report) = error else {
            return Self::because(&error.to_string());
        };
        let first = report
            .shown
            .first()
            .map(Diagnostic::summary)
            .unwrap_or_default();
        Self {
            details: cut(report),
            ..Self::because(&format!("does not assemble: {first}"))
        }
    }
}

pub fn grade(spec: &Spec, source: &Arc<Source>, recording: Recording) -> Graded {
    judge(spec, source, recording)
        .unwrap_or_else(|rejection| Graded::rejected(&source.name, rejection))
}

/// The program to run, or for a system each different program of the cases under it.
fn prepare(spec: &Spec, source: &Arc<Source>) -> Result<(Vec<Arc<Image>>, Report), Rejection> {
    let (image, warnings) = match spec.submission {
        None => spec.setup.load(source)?,
        Some(SubmissionKind::Source) if source.language() == Language::Object => {
            return Err(Rejection::because(
                "this is object code, but source is asked for",
            ));
        }
        Some(SubmissionKind::Source) => spec.setup.assemble(source)?,
        Some(SubmissionKind::Object) if crate::asm::resembles_source(source) => {
            return Err(Rejection::because(
                "this is source, but object code is asked for",
            ));
        }
        Some(SubmissionKind::Object) => spec.setup.read_object(source)?,
        Some(SubmissionKind::Os) => {
            let setup = Setup {
                system: Some(Arc::new(System::assemble(source, &spec.setup.mnemonics)?)),
                ..spec.setup.clone()
            };
            let programs = spec.cases.iter().filter_map(|case| case.program.as_ref());
            let images = programs
                .map(|program| Ok(Arc::new(setup.load(program)?.0)))
                .collect::<Result<_, LoadError>>()?;
            return Ok((images, Report::default()));
        }
    };
    Ok((vec![Arc::new(image)], cut(warnings)))
}

fn judge(spec: &Spec, source: &Arc<Source>, recording: Recording) -> Result<Graded, Rejection> {
    let (images, warnings) = prepare(spec, source)?;
    let (required, is_system) = (
        spec.require.rules(),
        spec.submission == Some(SubmissionKind::Os),
    );
    let rules = || required.iter().chain(spec.rules());
    let is_watched = recording.coverage
        || rules().any(|rule| !matches!(rule, Rule::MaxBytes(_) | Rule::Lint | Rule::Hanoi(_)));
    let subject = |image: &Arc<Image>| {
        Subject::new(
            image.clone(),
            is_watched.then(|| conduct::attention(image, rules())),
            is_system,
        )
    };
    let mut subjects: Vec<Subject> = images.iter().map(subject).collect();
    let image = images
        .first()
        .ok_or_else(|| Rejection::because("there is no program to run"))?;
    let judge = Judge {
        image,
        is_system,
        warnings: &warnings,
        hanoi: OnceCell::new(),
    };
    let tally = (recording.coverage && !is_system).then(|| Tally::new(image.bytes.len()));
    let mut examiner = Examiner {
        judge,
        required: &required,
        recording,
        tally,
        conduct: Conduct::default(),
        withheld: None,
    };

    let mut verdicts = Vec::new();
    for (index, case) in spec.cases.iter().enumerate() {
        verdicts.push(examiner.case(&mut subjects[index.min(images.len() - 1)], case));
    }
    examiner.conduct.finding = examiner.conduct.finding.or(examiner.withheld);
    for check in &spec.checks {
        let flaws: Vec<Flaw> = check
            .rules
            .iter()
            .filter_map(|rule| examiner.judge.breach(rule, &examiner.conduct))
            .map(Flaw::Diagnosed)
            .collect();
        let failure = (!flaws.is_empty()).then_some(Failure {
            trial: 0,
            flaws,
            finding: None,
        });
        verdicts.push(Verdict {
            share: if failure.is_none() { 1.0 } else { 0.0 },
            failure,
        });
    }
    let coverage = examiner
        .tally
        .zip(image.program.as_ref())
        .map(|(tally, program)| tally.coverage(program));
    let warnings = if verdicts.iter().any(|verdict| verdict.failure.is_some()) {
        warnings
    } else {
        Report::default()
    };
    Ok(Graded {
        name: source.name.clone(),
        rejection: None,
        warnings,
        verdicts,
        coverage,
    })
}

struct Examiner<'e> {
    judge: Judge<'e>,
    required: &'e [Rule],
    recording: Recording,
    tally: Option<Tally>,
    /// Over all the runs so far.
    conduct: Conduct,
    /// The first finding in a hidden case, without its details.
    withheld: Option<Diagnostic>,
}

impl Examiner<'_> {
    fn case(&mut self, subject: &mut Subject, case: &Case) -> Verdict {
        let (mut passed, mut failure) = (0_u32, None);
        for (index, trial) in case.trials.iter().enumerate() {
            let (flaws, finding) = self.trial(subject, case, trial, failure.is_none());
            passed += u32::from(flaws.is_empty());
            failure = failure.or((!flaws.is_empty()).then_some(Failure {
                trial: index,
                flaws,
                finding,
            }));
        }
        Verdict {
            share: f64::from(passed) / case.trials.len() as f64,
            failure,
        }
    }

    fn trial(
        &mut self,
        subject: &mut Subject,
        case: &Case,
        trial: &Trial,
        is_first_failure: bool,
    ) -> (Vec<Flaw>, Option<Diagnostic>) {
        let most_output = OUTPUT_ALLOWANCE.max(
            trial
                .outputs
                .iter()
                .map(|output| 2 * output.expected_len())
                .max()
                .unwrap_or(0),
        ) as u64;
        let outcome = subject.try_out(case, &trial.input, most_output, self.tally.as_mut());
        let must_be_clean = self.required.iter().any(|rule| matches!(rule, Rule::Clean));
        let mut flaws = Vec::new();
        if let Some(crash) = outcome.crash {
            // The mistake that the checks saw is the likely cause of the crash.
            flaws.extend(
                outcome
                    .conduct
                    .finding
                    .clone()
                    .filter(|_| must_be_clean)
                    .into_iter()
                    .chain([crash])
                    .map(Flaw::Diagnosed),
            );
        } else {
            let output = latin1_to_string(&outcome.output);
            if let Some(matcher) = trial
                .outputs
                .first()
                .filter(|_| !trial.outputs.iter().any(|it| it.accepts(&output)))
            {
                let contrast = if self.recording.contrasts && is_first_failure {
                    matcher.contrast(&output)
                } else {
                    String::new()
                };
                let is_all_prompts =
                    outcome.printed > outcome.output.len() as u64 && output.trim().is_empty();
                let complaint = match is_all_prompts {
                    true => {
                        "all the output comes before the last read of input, and so counts as prompts"
                    }
                    false => matcher.complaint(),
                };
                flaws.push(Flaw::WrongOutput {
                    complaint,
                    contrast,
                });
            }
            flaws.extend(outcome.complaint.map(Flaw::WrongValue));
            flaws.extend(
                self.required
                    .iter()
                    .filter_map(|rule| self.judge.breach(rule, &outcome.conduct))
                    .map(Flaw::Diagnosed),
            );
        }
        let wants_finding =
            self.recording.findings && is_first_failure && !flaws.is_empty() && !must_be_clean;
        let finding = match subject.attention {
            _ if !wants_finding => None,
            Some(_) => outcome.conduct.finding.clone(),
            None => {
                subject.attention = Some(Attention::default());
                let finding = subject
                    .try_out(case, &trial.input, most_output, None)
                    .conduct
                    .finding;
                subject.attention = None;
                finding
            }
        };
        let mut conduct = outcome.conduct;
        // A check may be visible, and a finding may quote what a hidden case reads.
        if case.worth.visibility != Visibility::Visible {
            let withheld = |it: Diagnostic| {
                Diagnostic::error(format!("`--check` finds {} in a hidden case", it.code))
            };
            self.withheld = self
                .withheld
                .take()
                .or(conduct.finding.take().map(withheld));
        }
        self.conduct.add(conduct);
        (flaws, finding)
    }
}
