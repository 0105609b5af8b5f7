//! Reads each `[[case]]`.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::{Spanned, Value};

use super::problem::SpecProblem;
use super::{Loader, WorthKeys};
use crate::diagnostic::{Report, Source};
use crate::grade::call::{Argument, Datum, RoutineCall};
use crate::grade::expect::Expectation;
use crate::grade::matcher::{Matcher, Style};
use crate::grade::spec::{Case, Trial};
use crate::grade::spec_file::{CaseFile, Ignored, Requirements, SpecFile, Text, Visibility};
use crate::image::Setup;
use crate::inspect::CpuPart;

impl Loader<'_> {
    /// `setup` is the reference's.
    pub(super) fn cases(&mut self, file: &SpecFile, setup: &Setup) -> Result<Vec<Case>, Report> {
        let mut reference = match &file.reference {
            Some(path) => Some(self.reference(path, file, setup)?),
            None => None,
        };

        let mut cases = Vec::new();
        for (number, spanned) in (1..).zip(&file.cases) {
            let written = spanned.get_ref();
            let mut case = self.case(spanned, number, file)?;
            let driver = self.driver(spanned, file)?;
            if let Some(path) = driver {
                case.program = Some(self.assembled_driver(path, setup)?);
            }

            // Under the specification's own system, a driver is its own reference.
            let shared = reference.as_mut().filter(|_| written.program.is_none());
            match (shared, driver) {
                (Some(reference), _) => self.consult(reference, &mut case, spanned.span(), file)?,
                (None, Some(path)) if file.os.is_some() => {
                    let mut own = self.reference(path, file, setup)?;
                    self.consult(&mut own, &mut case, spanned.span(), file)?;
                }
                (None, _) => self.check_without_reference(&case, spanned, file)?,
            }

            let mut outputs = case.trials.iter().flat_map(|trial| &trial.outputs);
            if outputs.any(Matcher::is_vacuous) {
                let message = format!(
                    "`{}` expects no numbers, so a program that prints nothing passes it",
                    case.worth.name
                );
                self.warn(spanned.span(), message);
            }
            cases.push(case);
        }
        Ok(cases)
    }

    /// The program that runs under a submitted operating system.
    fn driver<'f>(
        &self,
        case: &'f Spanned<CaseFile>,
        file: &'f SpecFile,
    ) -> Result<Option<&'f Text>, Report> {
        let own = case.get_ref().program.as_ref();
        if !file.takes_systems() {
            return match own {
                Some(path) => Err(self.error(path.span(), SpecProblem::StrayProgram)),
                None => Ok(None),
            };
        }

        match own.or(file.program.as_ref()) {
            Some(path) => Ok(Some(path)),
            None => Err(self.error(case.span(), SpecProblem::NoProgramForSystem)),
        }
    }

    /// A mistake in it is the teacher's, and must not cost each student the case.
    fn assembled_driver(&self, path: &Text, setup: &Setup) -> Result<Arc<Source>, Report> {
        let source = self.source_file(path)?;
        match setup.load(&source) {
            Ok(_) => Ok(source),
            Err(cause) => Err(self.because(path.span(), SpecProblem::UnusableProgram, cause)),
        }
    }

    fn check_without_reference(
        &self,
        case: &Case,
        written: &Spanned<CaseFile>,
        file: &SpecFile,
    ) -> Result<(), Report> {
        if case.states_output() {
            return Ok(());
        }
        if written.get_ref().inputs.is_some() {
            return Err(self.error(written.span(), SpecProblem::RandomWithoutReference));
        }

        let has_rules = file.require != Requirements::default() || !file.checks.is_empty();
        if case.expect.is_empty() && case.call.is_none() && !has_rules {
            return Err(self.error(written.span(), SpecProblem::ChecksNothing));
        }
        Ok(())
    }

    fn case(
        &mut self,
        spanned: &Spanned<CaseFile>,
        number: usize,
        file: &SpecFile,
    ) -> Result<Case, Report> {
        let written = spanned.get_ref();
        let ignored = written.ignore.as_ref().or(file.ignore.as_ref());
        let ignores = |what: Ignored| ignored.is_some_and(|all| all.contains(&what));
        let style = Style {
            matching: written.matching.or(file.matching).unwrap_or_default(),
            ignores_case: ignores(Ignored::Case),
        };

        let visibility = self.visibility(&written.hidden, written.visibility, file.visibility)?;
        let inputs = self.inputs(written)?;
        let outputs = self.outputs(written, style)?;
        let trials = inputs.into_iter().map(|input| Trial {
            input,
            outputs: outputs.clone(),
            prompt_len: 0,
        });

        let worth = self.worth(WorthKeys {
            name: written.name.as_ref(),
            default_name: Spanned::new(spanned.span(), format!("case {number}")),
            points: written.points.as_ref(),
            bonus: written.bonus,
            visibility,
        })?;
        let max_steps = written.max_steps.or(file.max_steps);

        Ok(Case {
            worth,
            trials: trials.collect(),
            style,
            ignores_prompts: ignores(Ignored::Prompts),
            max_steps: max_steps.map_or(Case::DEFAULT_MAX_STEPS, u64::from),
            scene: self.scene(written)?,
            expect: self.values(&written.expect, "")?,
            call: self.call(written)?,
            program: None,
        })
    }

    /// From a case's two keys, and that of the whole specification.
    pub(super) fn visibility(
        &self,
        hidden: &Option<Spanned<bool>>,
        own: Option<Visibility>,
        general: Option<Visibility>,
    ) -> Result<Visibility, Report> {
        match (hidden, own) {
            (Some(hidden), Some(_)) => Err(self.error(hidden.span(), SpecProblem::TwoVisibilities)),
            (Some(hidden), None) if *hidden.get_ref() => Ok(Visibility::Hidden),
            (Some(_), None) => Ok(Visibility::Visible),
            (None, visibility) => Ok(visibility.or(general).unwrap_or_default()),
        }
    }

    fn scene(&self, written: &CaseFile) -> Result<Vec<Expectation>, Report> {
        for name in written.registers.keys() {
            let part = CpuPart::named(name.get_ref());
            if !matches!(part, Some(CpuPart::A | CpuPart::X | CpuPart::Flag(_))) {
                return Err(self.error(name.span(), SpecProblem::BadRegister));
            }
        }

        let mut scene = self.values(&written.registers, "$")?;
        scene.extend(self.values(&written.globals, "")?);
        Ok(scene)
    }

    fn values(
        &self,
        table: &BTreeMap<Text, Value>,
        prefix: &str,
    ) -> Result<Vec<Expectation>, Report> {
        let mut values = Vec::new();
        for (key, value) in table {
            let read = Expectation::read(&format!("{prefix}{}", key.get_ref()), value);
            values.extend(read.map_err(|problem| self.error(key.span(), problem))?);
        }
        Ok(values)
    }

    fn call(&self, written: &CaseFile) -> Result<Option<RoutineCall>, Report> {
        let Some(name) = &written.call else {
            let stray = written.args.as_ref().map(Spanned::span);
            return match stray.or(written.returns.as_ref().map(Spanned::span)) {
                Some(span) => Err(self.error(span, SpecProblem::StrayArguments)),
                None => Ok(None),
            };
        };

        let mut call = RoutineCall {
            name: name.get_ref().clone(),
            arguments: Vec::new(),
            returns: None,
        };
        for argument in written.args.iter().flat_map(Spanned::get_ref) {
            let read = Argument::read(argument.get_ref());
            call.arguments
                .push(read.map_err(|it| self.error(argument.span(), it))?);
        }
        if let Some(returns) = &written.returns {
            let read = Datum::cell(returns.get_ref());
            call.returns = Some(read.map_err(|it| self.error(returns.span(), it))?);
        }

        if call.is_too_large() {
            return Err(self.error(name.span(), SpecProblem::LargeArguments));
        }
        Ok(Some(call))
    }
}
