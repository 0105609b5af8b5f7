//! What most likely made a submission fail, put so that all the students of a
//! class who failed in one way have equal causes.

use super::examiner::try_in_private;
use super::matcher::{Matcher, Style};
use super::spec::{Case, Spec, Trial};
use super::spec_file::Matching;
use super::trial::{Outcome, Subject};
use super::verdict::{Flaw, Graded, Item, Rejection};
use crate::check::Attention;
use crate::diagnostic::Diagnostic;
use crate::text::{excerpt, latin1_to_string, quote_bytes};

#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Cause {
    /// What the students have in common.
    pub kind: String,
    /// Of the whole output, where `kind` shows only a line of it.
    pub digest: String,
    /// How it showed in this one's program.
    pub example: String,
}

impl Cause {
    fn of_rejection(rejection: &Rejection) -> Self {
        let kind = match rejection.details.shown.first() {
            Some(error) => format!("does not assemble: {}", error.message),
            None => rejection.reason.clone(),
        };
        Self {
            kind,
            digest: String::new(),
            example: rejection
                .details
                .shown
                .first()
                .map(Diagnostic::summary)
                .unwrap_or_default(),
        }
    }

    /// By the first failure. `subjects` has one for each case, or one for all,
    /// or none if there is no run to look into.
    /// `has_findings` tells that the failed runs were watched already.
    pub(super) fn of(
        spec: &Spec,
        graded: &Graded,
        subjects: &mut [Subject],
        has_findings: bool,
    ) -> Option<Self> {
        if let Some(rejection) = &graded.rejection {
            return Some(Self::of_rejection(rejection));
        }

        let mut items = graded.items(spec).enumerate();
        let (index, item) = items.find(|(_, it)| !it.passed() && !it.worth.bonus)?;
        let failure = item.failure()?;
        let Some(case) = item.case.filter(|_| !subjects.is_empty()) else {
            return Some(Self::of_flaw(item, failure.flaws.first()?));
        };

        let subject = &mut subjects[index.min(subjects.len() - 1)];
        let trial = &case.trials[failure.trial];
        let mut finding = failure.finding.clone();
        if !has_findings {
            subject.attention = Some(Attention::default());
            finding = try_in_private(subject, case, trial, None).conduct.finding;
        }
        if let Some(finding) = finding {
            return Some(Self::of_finding(&finding));
        }

        Some(match failure.flaws.first()? {
            Flaw::WrongOutput { .. } => {
                subject.attention = None;
                Self::of_output(case, trial, &try_in_private(subject, case, trial, None))
            }
            flaw => Self::of_flaw(item, flaw),
        })
    }

    fn of_finding(finding: &Diagnostic) -> Self {
        Self {
            kind: format!("the mistake {}", finding.code),
            digest: String::new(),
            example: finding.summary(),
        }
    }

    fn of_flaw(item: Item, flaw: &Flaw) -> Self {
        let kind = match flaw {
            Flaw::Diagnosed(it) if it.has_lesson => return Self::of_finding(it),
            Flaw::Diagnosed(it) if it.code == "step-limit" => "the step limit".into(),
            Flaw::Diagnosed(it) if it.code == "output-limit" => "the limit on output".into(),
            Flaw::Diagnosed(it) if it.code == "fault" => it.message.clone(),
            _ => format!("fails `{}`", item.worth.name),
        };
        Self {
            kind,
            digest: String::new(),
            example: item.reason(),
        }
    }

    fn of_output(case: &Case, trial: &Trial, outcome: &Outcome) -> Self {
        let name = &case.worth.name;
        let printed = excerpt(&quote_bytes(&outcome.output, '"'));
        if let Some(leniency) = Leniency::least_that_passes(case, trial, outcome) {
            return Self {
                kind: format!("the output would pass with {}", leniency.keys(case)),
                digest: String::new(),
                example: format!("prints {printed} in `{name}`"),
            };
        }

        if !printed.ends_with("...") {
            return Self {
                kind: format!("prints {printed} in `{name}`"),
                digest: String::new(),
                example: String::new(),
            };
        }

        // The start of a long output is often right, and so says nothing.
        let lines: Vec<&[u8]> = outcome.output.split(|&byte| byte == b'\n').collect();
        let kind = match first_differing_line(case, trial, &lines) {
            Some(index) => {
                let line = excerpt(&quote_bytes(lines[index], '"'));
                format!("prints {line} as line {} in `{name}`", index + 1)
            }
            None => format!("prints {printed} in `{name}`"),
        };
        Self {
            kind,
            digest: super::digest(&outcome.output),
            example: String::new(),
        }
    }
}

/// Nothing where the answer cannot be compared a line at a time, or the output only ends too soon.
fn first_differing_line(case: &Case, trial: &Trial, lines: &[&[u8]]) -> Option<usize> {
    let by_lines = [Matching::Exact, Matching::Words, Matching::Numbers];
    if !by_lines.contains(&case.style.matching) {
        return None;
    }

    let mut expected = trial.outputs.first()?.expected().lines();
    let differing = lines.iter().position(|line| {
        let matcher = Matcher::new(case.style, expected.next().unwrap_or_default());
        !matcher.is_ok_and(|it| it.accepts(&latin1_to_string(line)))
    });
    differing.filter(|&index| !lines[index].is_empty())
}

/// What a case could overlook, beyond what it does.
#[derive(Clone, Copy)]
struct Leniency {
    style: Style,
    ignores_prompts: bool,
}

impl Leniency {
    fn least_that_passes(case: &Case, trial: &Trial, outcome: &Outcome) -> Option<Self> {
        let matchings = match case.style.matching {
            Matching::Exact => vec![Matching::Exact, Matching::Words, Matching::Numbers],
            Matching::Words => vec![Matching::Words, Matching::Numbers],
            other => vec![other],
        };

        let mut all = Vec::new();
        for matching in matchings {
            for (prompts, letter_case) in
                [(false, false), (false, true), (true, false), (true, true)]
            {
                all.push(Self {
                    style: Style {
                        matching,
                        ignores_case: letter_case || case.style.ignores_case,
                    },
                    ignores_prompts: prompts || case.ignores_prompts,
                });
            }
        }
        all.into_iter().find(|it| it.passes(case, trial, outcome))
    }

    fn passes(self, case: &Case, trial: &Trial, outcome: &Outcome) -> bool {
        let (mut own_prompts, mut expected_prompts) = (0, 0);
        if self.ignores_prompts && !case.ignores_prompts {
            (own_prompts, expected_prompts) = (outcome.prompt_len, trial.prompt_len);
        }
        let output = latin1_to_string(&outcome.output[own_prompts..]);

        // Comparing numbers overlooks any words, so it is named only for spacing within a word.
        let is_newly_numbers =
            self.style.matching == Matching::Numbers && case.style.matching != Matching::Numbers;
        let squeezed = |text: &str| text.to_lowercase().split_whitespace().collect::<String>();
        trial.outputs.iter().any(|matcher| {
            let expected: String = matcher.expected().chars().skip(expected_prompts).collect();
            let leaves_nothing = expected_prompts > 0 && expected.trim().is_empty();
            if leaves_nothing || is_newly_numbers && squeezed(&expected) != squeezed(&output) {
                return false;
            }
            Matcher::new(self.style, &expected)
                .is_ok_and(|it| !it.is_vacuous() && it.accepts(&output))
        })
    }

    /// As they would be written in the specification.
    fn keys(self, case: &Case) -> String {
        let mut keys = Vec::new();
        if self.style.matching != case.style.matching {
            let is_words = self.style.matching == Matching::Words;
            keys.push(format!(
                "`match = \"{}\"`",
                if is_words { "words" } else { "numbers" }
            ));
        }

        let ignores_more = self.ignores_prompts != case.ignores_prompts
            || self.style.ignores_case != case.style.ignores_case;
        let ignored = match (self.ignores_prompts, self.style.ignores_case) {
            (true, true) => r#""prompts", "case""#,
            (true, false) => r#""prompts""#,
            _ => r#""case""#,
        };
        if ignores_more {
            keys.push(format!("`ignore = [{ignored}]`"));
        }
        keys.join(" and ")
    }
}
