//! Reads each `[[check]]`.

use toml::{Spanned, Value};

use super::problem::SpecProblem;
use super::{Loader, WorthKeys};
use crate::diagnostic::Report;
use crate::grade::hanoi::HanoiRule;
use crate::grade::spec::{Check, Pattern, Rule};
use crate::grade::spec_file::{CheckFile, Ignored, Matching, SpecFile, Text};
use crate::image::Setup;
use crate::isa::Mode;
use crate::text::excerpt;

impl Loader<'_> {
    pub(super) fn checks(&mut self, file: &SpecFile, setup: &Setup) -> Result<Vec<Check>, Report> {
        let mut checks = Vec::new();
        for (number, spanned) in (1..).zip(&file.checks) {
            let (span, written) = (spanned.span(), spanned.get_ref());
            let rules = self.rules(written, file, setup)?;
            if rules.is_empty() {
                return Err(self.error(span, SpecProblem::NoRule));
            }
            if file.cases.is_empty() && rules.iter().any(Rule::needs_cases) {
                return Err(self.error(span, SpecProblem::CheckWithoutCases));
            }

            let worth = self.worth(WorthKeys {
                name: written.name.as_ref(),
                default_name: Spanned::new(span, format!("check {number}")),
                points: written.points.as_ref(),
                bonus: written.bonus,
                visibility: written.visibility.or(file.visibility).unwrap_or_default(),
            })?;
            checks.push(Check { worth, rules });
        }
        Ok(checks)
    }

    fn rules(
        &self,
        written: &CheckFile,
        file: &SpecFile,
        setup: &Setup,
    ) -> Result<Vec<Rule>, Report> {
        let mut rules = Vec::new();
        if let Some(recursive) = &written.recursive {
            rules.push(match recursive.get_ref() {
                Value::Boolean(is_wanted) => Rule::Recursion(*is_wanted),
                Value::String(name) => Rule::Recursive(name.clone()),
                _ => return Err(self.error(recursive.span(), SpecProblem::BadRecursion)),
            });
        }
        rules.extend(written.calls.iter().cloned().map(Rule::Calls));
        for text in &written.uses {
            rules.push(Rule::Uses(self.pattern(text, setup)?));
        }
        for text in &written.forbid {
            rules.push(Rule::Forbids(self.pattern(text, setup)?));
        }

        rules.extend(written.max_bytes.map(Rule::MaxBytes));
        if written.clean {
            rules.push(Rule::Clean);
        }
        if written.lint {
            rules.push(Rule::Lint);
        }

        match (written.hanoi, &written.hanoi_part) {
            (None, None) => {}
            (None, Some(part)) => return Err(self.error(part.span(), SpecProblem::StrayHanoiPart)),
            (Some(layout), part) => rules.push(Rule::Hanoi(HanoiRule {
                layout,
                part: part.as_ref().map(|it| *it.get_ref()),
                only_numbers: file.matching == Some(Matching::Numbers),
                ignores_case: file.ignore.iter().flatten().any(|it| *it == Ignored::Case),
            })),
        }
        Ok(rules)
    }

    /// `ASLA`, `,sfx` or `LDWA,sfx`.
    fn pattern(&self, text: &Text, setup: &Setup) -> Result<Pattern, Report> {
        let written = text.get_ref();
        let refuse = || self.error(text.span(), SpecProblem::BadPattern(written.clone()));

        let (name, mode) = match written.split_once(',') {
            Some((name, letters)) => (
                name,
                Some(Mode::from_letters(letters.trim()).ok_or_else(refuse)?),
            ),
            None => (written.as_str(), None),
        };
        let instruction = match name.trim() {
            "" if mode.is_some() => None,
            name => Some(setup.mnemonics.find(name).ok_or_else(refuse)?),
        };

        Ok(Pattern {
            text: excerpt(written),
            instruction,
            mode,
        })
    }
}
