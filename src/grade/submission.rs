//! Judges one submission by every case and check.

use std::sync::Arc;

use super::cause::Cause;
use super::checks::Judge;
use super::conduct;
use super::coverage::Tally;
use super::examiner::Examiner;
use super::load::problem::SpecProblem;
use super::spec::{Rule, Spec};
use super::spec_file::SubmissionKind;
use super::trial::Subject;
use super::verdict::{Graded, Rejection};
use crate::asm::resembles_source;
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::image::{Image, LoadError, Setup, System};
use crate::text::Language;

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

/// A submission that is ready to run.
struct Prepared {
    /// The program, or for a system each case's program under it.
    images: Vec<Arc<Image>>,
    warnings: Report,
}

struct Judgement {
    graded: Graded,
    /// They can be run again without being assembled again. Microcode has none.
    subjects: Vec<Subject>,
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
    judgement(spec, source, recording).graded
}

/// What the grading of a class needs of one submission.
pub struct GradedInFull {
    pub graded: Graded,
    /// Of its first failure.
    pub cause: Option<Cause>,
    /// The submission as it was loaded, if it is a program that could run.
    pub image: Option<Arc<Image>>,
}

/// Finding the cause may take one more run than [`grade`] does.
pub fn grade_in_full(spec: &Spec, source: &Arc<Source>, recording: Recording) -> GradedInFull {
    let Judgement {
        graded,
        mut subjects,
    } = judgement(spec, source, recording);
    let cause = Cause::of(spec, &graded, &mut subjects, recording.findings);

    // Under a submitted system, the programs are the teacher's.
    let own = subjects.into_iter().find(|it| !it.is_system);
    GradedInFull {
        graded,
        cause,
        image: own.map(|it| it.image),
    }
}

fn judgement(spec: &Spec, source: &Arc<Source>, recording: Recording) -> Judgement {
    let without_subjects = |graded| Judgement {
        graded,
        subjects: Vec::new(),
    };
    if let Some(microcode) = &spec.microcode {
        return without_subjects(microcode.grade(spec, source));
    }
    match prepare(spec, source) {
        Ok(prepared) => judge(spec, &source.name, prepared, recording),
        Err(rejection) => without_subjects(Graded::rejected(&source.name, rejection)),
    }
}

impl Spec {
    /// Whether `source` would get as far as running.
    pub fn can_load(&self, source: &Arc<Source>) -> bool {
        match &self.microcode {
            Some(microcode) => microcode.load(source).is_ok(),
            None => prepare(self, source).is_ok(),
        }
    }
}

fn prepare(spec: &Spec, source: &Arc<Source>) -> Result<Prepared, Rejection> {
    if !spec.parts.is_empty() {
        return Err(Rejection::because(&SpecProblem::HasParts.to_string()));
    }

    let (image, warnings) = match spec.submission {
        None | Some(SubmissionKind::Microcode) => spec.setup.load(source)?,
        Some(SubmissionKind::Source) if source.language() == Language::Object => {
            return Err(Rejection::because(
                "this is object code, but source is asked for",
            ));
        }
        Some(SubmissionKind::Source) => spec.setup.assemble(source)?,
        Some(SubmissionKind::Object) if resembles_source(source) => {
            return Err(Rejection::because(
                "this is source, but object code is asked for",
            ));
        }
        Some(SubmissionKind::Object) => spec.setup.read_object(source)?,
        Some(SubmissionKind::Os) => return prepare_system(spec, source),
    };
    Ok(Prepared {
        images: vec![Arc::new(image)],
        warnings: cut(warnings),
    })
}

fn prepare_system(spec: &Spec, source: &Arc<Source>) -> Result<Prepared, Rejection> {
    let setup = Setup {
        system: Some(Arc::new(System::assemble(source, &spec.setup.mnemonics)?)),
        ..spec.setup.clone()
    };

    let mut images = Vec::new();
    for program in spec.cases.iter().filter_map(|case| case.program.as_ref()) {
        // The assembler's errors would quote the teacher's program.
        let Ok((image, _)) = setup.load(program) else {
            let why = "the test program cannot be loaded under this operating system";
            return Err(Rejection::because(why));
        };
        images.push(Arc::new(image));
    }

    if images.is_empty() {
        return Err(Rejection::because("there is no program to run"));
    }
    Ok(Prepared {
        images,
        warnings: Report::default(),
    })
}

fn judge(spec: &Spec, name: &str, prepared: Prepared, recording: Recording) -> Judgement {
    let Prepared { images, warnings } = prepared;
    let is_system = spec.submission == Some(SubmissionKind::Os);
    let required = spec.require.rules();
    let rules = || required.iter().chain(spec.rules());

    let is_watched = recording.coverage || rules().any(Rule::needs_watching);
    let subject = |image: &Arc<Image>| {
        let attention = is_watched.then(|| conduct::attention(image, rules()));
        Subject::new(image.clone(), attention, is_system)
    };
    let mut subjects: Vec<Subject> = images.iter().map(subject).collect();

    let hanoi_rules = rules().filter_map(Rule::as_hanoi).collect();
    let judge = Judge::new(&images[0], is_system, &warnings, hanoi_rules);
    let mut examiner = Examiner::new(judge, &required, recording);
    if recording.coverage && !is_system {
        examiner.tally = Some(Tally::new(images[0].bytes.len()));
    }

    let mut verdicts = Vec::new();
    for (index, case) in spec.cases.iter().enumerate() {
        let subject = &mut subjects[if is_system { index } else { 0 }];
        verdicts.push(examiner.case(subject, case));
    }
    let fails_every_case = !verdicts.is_empty() && verdicts.iter().all(|it| it.share == 0.0);
    for check in &spec.checks {
        verdicts.push(examiner.check(check, fails_every_case));
    }

    let covered = examiner.tally.zip(images[0].program.as_ref());
    let has_failed = verdicts.iter().any(|verdict| verdict.failure.is_some());
    let graded = Graded {
        name: name.into(),
        rejection: None,
        warnings: if has_failed {
            warnings
        } else {
            Report::default()
        },
        verdicts,
        coverage: covered.map(|(tally, program)| tally.coverage(program)),
    };
    Judgement { graded, subjects }
}
