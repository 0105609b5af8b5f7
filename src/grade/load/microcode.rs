//! Reads a specification with `submission = "microcode"`. It has keys of its own, so that one
//! that would mean nothing here is an error.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::problem::SpecProblem;
use super::{Loader, START, WorthKeys};
use crate::diagnostic::Report;
use crate::grade::microcode::{MicrocodeRules, MicrocodeSpec};
use crate::grade::spec::{Case, Check, Spec};
use crate::grade::spec_file::{ManualFile, SubmissionKind, Text, Visibility};
use crate::image::Setup;
use crate::micro::{Bus, Claim, Condition, Test, UnitSide, parse_conditions};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MicrocodeFile {
    #[serde(rename = "submission")]
    _submission: IgnoredAny,
    bus: Option<Spanned<i64>>,
    program: Option<Text>,
    file: Option<String>,
    starter: Option<Text>,
    visibility: Option<Visibility>,
    #[serde(default)]
    quirks: bool,
    #[serde(default, rename = "case")]
    cases: Vec<Spanned<CaseFile>>,
    #[serde(default, rename = "check")]
    checks: Vec<Spanned<CheckFile>>,
    #[serde(default, rename = "manual")]
    manuals: Vec<ManualFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    name: Option<Text>,
    pre: Option<Text>,
    post: Text,
    points: Option<Spanned<f64>>,
    #[serde(default)]
    bonus: bool,
    hidden: Option<Spanned<bool>>,
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct CheckFile {
    name: Option<Text>,
    implements: Option<Text>,
    max_cycles: Option<usize>,
    points: Option<Spanned<f64>>,
    #[serde(default)]
    bonus: bool,
    visibility: Option<Visibility>,
}

/// The keys that only a specification for microcode has.
const OWN_KEYS: [&str; 5] = ["bus", "pre", "post", "implements", "max-cycles"];

/// The one key that says which other keys there are.
#[derive(Deserialize)]
struct Opening {
    submission: Option<SubmissionKind>,
}

pub fn asks_for_microcode(text: &str) -> bool {
    // Most specifications are spared a second parse.
    let is_microcode = |opening: Opening| opening.submission == Some(SubmissionKind::Microcode);
    text.contains("microcode") && toml::from_str(text).is_ok_and(is_microcode)
}

impl Loader<'_> {
    /// A key of microcode is unknown to a program, but the cause is then the key `submission`.
    pub(super) fn misread_as_program(&self, error: &toml::de::Error) -> Report {
        if let Err(in_opening) = toml::from_str::<Opening>(self.source.text()) {
            return self.misread(&in_opening);
        }

        let span = error.span().unwrap_or_default();
        match self.source.text().get(span.clone()) {
            Some(key) if OWN_KEYS.contains(&key) => {
                self.error(span, SpecProblem::KeyOfMicrocode(key.into()))
            }
            _ => self.misread(error),
        }
    }

    pub(super) fn microcode(mut self, mut setup: Setup) -> Result<Spec, Report> {
        let file: MicrocodeFile =
            toml::from_str(self.source.text()).map_err(|error| self.misread(&error))?;
        if file.cases.is_empty() && file.checks.is_empty() {
            return Err(self.error(START, SpecProblem::TestsNothing));
        }
        setup.quirks |= file.quirks;

        let mut microcode = MicrocodeSpec {
            bus: file.bus.as_ref().map(|it| self.bus(it)).transpose()?,
            tests: Vec::new(),
            rules: Vec::new(),
        };
        let cases = self.microcode_cases(&file, &mut microcode)?;
        let checks = self.microcode_checks(&file, &mut microcode)?;
        let manuals = self.manuals(&file.manuals)?;

        Ok(Spec {
            source: self.source.clone(),
            program: file.program,
            setup,
            require: Default::default(),
            cases,
            checks,
            manuals,
            submission: Some(SubmissionKind::Microcode),
            microcode: Some(microcode),
            file: file.file,
            starter: file.starter.map(|it| self.source_file(&it)).transpose()?,
            parts: Vec::new(),
            part: self.part,
            warnings: self.warnings,
        })
    }

    fn bus(&self, written: &Spanned<i64>) -> Result<Bus, Report> {
        let bus = Bus::of_width(*written.get_ref());
        bus.ok_or_else(|| self.error(written.span(), SpecProblem::BadBus))
    }

    fn microcode_cases(
        &mut self,
        file: &MicrocodeFile,
        microcode: &mut MicrocodeSpec,
    ) -> Result<Vec<Case>, Report> {
        let mut cases = Vec::new();
        for (number, spanned) in (1..).zip(&file.cases) {
            let written = spanned.get_ref();
            let pre = written
                .pre
                .as_ref()
                .map(|it| self.conditions(it, UnitSide::Pre));
            let test = Test {
                pre: pre.transpose()?.unwrap_or_default(),
                post: self.conditions(&written.post, UnitSide::Post)?,
            };
            if test.post.is_empty() {
                return Err(self.error(written.post.span(), SpecProblem::EmptyPost));
            }
            microcode.tests.push(test);

            let visibility =
                self.visibility(&written.hidden, written.visibility, file.visibility)?;
            cases.push(Case::without_a_run(self.worth(WorthKeys {
                name: written.name.as_ref(),
                default_name: Spanned::new(spanned.span(), format!("case {number}")),
                points: written.points.as_ref(),
                bonus: written.bonus,
                visibility,
            })?));
        }
        Ok(cases)
    }

    fn conditions(&self, written: &Text, side: UnitSide) -> Result<Vec<Condition>, Report> {
        parse_conditions(written.get_ref(), side)
            .map_err(|error| self.error(written.span(), SpecProblem::Other(error.message)))
    }

    fn microcode_checks(
        &mut self,
        file: &MicrocodeFile,
        microcode: &mut MicrocodeSpec,
    ) -> Result<Vec<Check>, Report> {
        let mut checks = Vec::new();
        for (number, spanned) in (1..).zip(&file.checks) {
            let written = spanned.get_ref();
            if written.implements.is_none() && written.max_cycles.is_none() {
                return Err(self.error(spanned.span(), SpecProblem::NoMicrocodeRule));
            }
            let claim = written
                .implements
                .as_ref()
                .map(|it| self.claim(it, microcode.bus));
            microcode.rules.push(MicrocodeRules {
                implements: claim.transpose()?,
                max_cycles: written.max_cycles,
            });

            let worth = self.worth(WorthKeys {
                name: written.name.as_ref(),
                default_name: Spanned::new(spanned.span(), format!("check {number}")),
                points: written.points.as_ref(),
                bonus: written.bonus,
                visibility: written.visibility.or(file.visibility).unwrap_or_default(),
            })?;
            let rules = Vec::new();
            checks.push(Check { worth, rules });
        }
        Ok(checks)
    }

    fn claim(&self, written: &Text, bus: Option<Bus>) -> Result<Claim, Report> {
        let testable = written.get_ref().parse().and_then(|claim: Claim| {
            claim.can_test_on(bus.unwrap_or_default())?;
            Ok(claim)
        });
        testable.map_err(|why| self.error(written.span(), SpecProblem::Other(why.to_string())))
    }
}
