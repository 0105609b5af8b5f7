//! What grading finds. All of its text is safe to show.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::coverage::Coverage;
use super::diff;
use super::spec::{Case, Spec, Worth};
use crate::diagnostic::{Diagnostic, Report};
use crate::text::{latin1_to_string, visible, visible_line};

/// The assembler's warnings that change what a program does.
const TELLING_WARNINGS: [&str; 3] = ["wide-character", "mixed-line-ends", "reaches-rom"];

/// Points without the noise that adding fractions leaves.
pub fn rounded(points: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (points * 1e6).round() / 1e6 + 0.0
}

/// A short name for some bytes. Sheets store it, so it never changes. It starts
/// with a letter, or a spreadsheet could take it for a number.
pub fn digest(bytes: &[u8]) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    format!("p{:016x}", hasher.finish())
}

pub struct Graded {
    pub name: String,
    /// Why nothing could run.
    pub rejection: Option<Rejection>,
    /// The assembler's, if something failed.
    pub warnings: Report,
    /// For each case, then for each check. Empty after a rejection.
    pub verdicts: Vec<Verdict>,
    pub coverage: Option<Coverage>,
}

#[derive(Clone)]
pub struct Rejection {
    /// One line.
    pub reason: String,
    pub details: Report,
}

pub struct Verdict {
    /// The part of its trials that passed.
    pub share: f64,
    pub failure: Option<Failure>,
}

/// The first trial that failed.
pub struct Failure {
    pub trial: usize,
    /// The input that a check failed on, if it has inputs of its own.
    pub check_input: Option<String>,
    pub flaws: Vec<Flaw>,
    /// What the checks saw first, if that was looked for and is not already a flaw.
    pub finding: Option<Diagnostic>,
}

pub enum Flaw {
    /// A crash, or a broken rule.
    Diagnosed(Diagnostic),
    WrongOutput {
        complaint: &'static str,
        contrast: String,
        outputs: Option<Outputs>,
    },
    WrongValue(String),
}

/// For a face that draws a diff of its own. These are not yet safe to show.
pub struct Outputs {
    pub expected: String,
    pub printed: String,
}

/// A case or a check, with its verdict.
#[derive(Clone, Copy)]
pub struct Item<'i> {
    pub worth: &'i Worth,
    pub case: Option<&'i Case>,
    graded: &'i Graded,
    verdict: Option<&'i Verdict>,
}

impl Rejection {
    pub fn because(reason: &str) -> Self {
        Self {
            reason: visible_line(reason),
            details: Report::default(),
        }
    }
}

impl Graded {
    pub fn rejected(name: &str, rejection: Rejection) -> Self {
        Self {
            name: visible_line(name),
            rejection: Some(rejection),
            warnings: Report::default(),
            verdicts: Vec::new(),
            coverage: None,
        }
    }

    pub fn items<'g>(&'g self, spec: &'g Spec) -> impl Iterator<Item = Item<'g>> {
        let item = |(index, worth): (usize, &'g Worth)| Item {
            worth,
            case: spec.cases.get(index),
            graded: self,
            verdict: self.verdicts.get(index),
        };
        spec.worths().enumerate().map(item)
    }

    /// Failing a bonus does not count.
    pub fn passed(&self, spec: &Spec) -> bool {
        self.rejection.is_none()
            && self
                .items(spec)
                .all(|item| item.passed() || item.worth.bonus)
    }

    /// One line, which is empty if nothing failed.
    pub fn first_failure(&self, spec: &Spec) -> String {
        let failed = || {
            self.items(spec)
                .find(|item| !item.passed())
                .map(|item| format!("{}: {}", item.worth.name, item.reason()))
        };
        self.rejection
            .as_ref()
            .map(|rejection| rejection.reason.clone())
            .or_else(failed)
            .unwrap_or_default()
    }

    pub fn score(&self, spec: &Spec) -> f64 {
        self.items(spec).map(|item| item.points()).sum()
    }

    /// The assembler's errors, or its warnings, as whole lines.
    pub fn assembler_text(&self) -> String {
        let report = self
            .rejection
            .as_ref()
            .map_or(&self.warnings, |rejection| &rejection.details);
        if report.shown.is_empty() {
            String::new()
        } else {
            format!("{report}\n")
        }
    }
}

impl<'i> Item<'i> {
    pub fn failure(&self) -> Option<&'i Failure> {
        self.verdict?.failure.as_ref()
    }

    pub fn passed(&self) -> bool {
        self.verdict
            .is_some_and(|verdict| verdict.failure.is_none())
    }

    pub fn points(&self) -> f64 {
        self.verdict
            .map_or(0.0, |verdict| verdict.share * self.worth.points)
    }

    pub fn outputs(&self) -> Option<&'i Outputs> {
        self.failure()?.flaws.iter().find_map(|flaw| match flaw {
            Flaw::WrongOutput { outputs, .. } => outputs.as_ref(),
            _ => None,
        })
    }

    /// The input that it failed on.
    pub fn input(&self) -> Option<String> {
        Some(latin1_to_string(&self.case?.trials.get(self.failure()?.trial)?.input).into())
    }

    /// One line, which is empty if it passed.
    pub fn reason(&self) -> String {
        let Some(failure) = self.failure() else {
            return self
                .graded
                .rejection
                .as_ref()
                .map(|rejection| rejection.reason.clone())
                .unwrap_or_default();
        };
        let flaws = failure.flaws.iter().map(|flaw| match flaw {
            Flaw::Diagnosed(diagnostic) => diagnostic.summary(),
            Flaw::WrongOutput { complaint, .. } => (*complaint).into(),
            Flaw::WrongValue(complaint) => complaint.clone(),
        });
        let warning = self
            .graded
            .warnings
            .shown
            .iter()
            .find(|warning| TELLING_WARNINGS.contains(&warning.code));
        let warning = warning.map(|warning| format!("the assembler warns: {}", warning.summary()));
        visible(&flaws.chain(warning).collect::<Vec<_>>().join("; "))
    }

    /// Whole lines: the input, the diff, and the diagnostics that have more to say than their message.
    pub fn explanation(&self) -> String {
        let Some(failure) = self.failure() else {
            return String::new();
        };
        let flaws = failure.flaws.iter().map(|flaw| match flaw {
            Flaw::Diagnosed(it) if !it.labels.is_empty() || !it.notes.is_empty() => {
                format!("{it}\n")
            }
            Flaw::WrongOutput { contrast, .. } => contrast.clone(),
            _ => String::new(),
        });
        let finding = failure.finding.iter().map(|finding| format!("{finding}\n"));
        let call = self
            .case
            .and_then(|case| case.call.as_ref())
            .map(|call| visible(&format!("call: {call}\n")));
        let input = self
            .input()
            .filter(|input| call.is_none() || !input.is_empty())
            .map(|input| diff::block("input", &input));
        call.into_iter()
            .chain(input)
            .chain(flaws)
            .chain(finding)
            .collect()
    }
}
