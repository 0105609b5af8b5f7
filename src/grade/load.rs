//! Checks a test specification and gathers all that it refers to, before any submission runs.

use std::collections::HashSet;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use toml::{Spanned, Value};

use super::spec::{Check, Pattern, Rule, Spec, Worth};
use super::spec_file::{CheckFile, SpecFile, SubmissionKind, Text, Visibility};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::image::{LoadError, Setup, System, options};
use crate::isa::{Mode, TrapRename};
use crate::text::{LookAlike, excerpt, visible_line};

/// Reads the file that a specification names. Gives its name as it is to be shown, and its bytes.
pub type ReadFile<'r> = &'r dyn Fn(&str) -> Result<(String, Vec<u8>), String>;

pub(super) struct Loader<'l> {
    pub source: &'l Arc<Source>,
    read: ReadFile<'l>,
    pub warnings: Vec<Diagnostic>,
}

/// What `given` sets is added to the specification, and wins where both speak.
pub fn load(source: &Arc<Source>, given: Setup, read: ReadFile) -> Result<Spec, Report> {
    let mut loader = Loader {
        source,
        read,
        warnings: Vec::new(),
    };
    let file: SpecFile = toml::from_str(source.text()).map_err(|error| loader.misread(&error))?;
    if file.cases.is_empty() && file.checks.is_empty() {
        return Err(loader.error(
            0..0,
            "this specification has no `[[case]]`, so it tests nothing",
        ));
    }
    let setup = loader.setup(&file, given)?;
    let own_system = loader.system(
        &file,
        &setup,
        file.reference.is_some() || setup.system.is_none(),
    )?;
    // A system that is given from outside is on trial, so the reference does not run on it.
    let reference_setup = Setup {
        system: own_system.clone().or(setup.system.clone()),
        ..setup.clone()
    };
    let setup = Setup {
        system: setup.system.clone().or(own_system),
        ..setup
    };
    let cases = loader.cases(&file, &reference_setup)?;
    let checks = (1..)
        .zip(&file.checks)
        .map(|(number, check)| loader.check(check, number, &file, &setup))
        .collect::<Result<Vec<_>, _>>()?;
    let manuals = file.manuals.iter().map(|it| {
        loader.worth(
            Some(&it.name),
            String::new(),
            Some(&it.points),
            false,
            Visibility::Visible,
        )
    });
    let manuals = manuals.collect::<Result<Vec<_>, _>>()?;

    let places = file
        .cases
        .iter()
        .map(|it| (&it.get_ref().name, it.span()))
        .chain(file.checks.iter().map(|it| (&it.get_ref().name, it.span())));
    let places = places
        .map(|(name, whole)| name.as_ref().map_or(whole, Spanned::span))
        .chain(file.manuals.iter().map(|it| it.name.span()));
    let (worths, mut names) = (
        cases
            .iter()
            .map(|it| &it.worth)
            .chain(checks.iter().map(|it| &it.worth))
            .chain(&manuals),
        HashSet::new(),
    );
    if let Some((worth, place)) = worths
        .zip(places)
        .find(|(worth, _)| !names.insert(&worth.name))
    {
        return Err(loader.error(place, format!("two cases are named `{}`", worth.name)));
    }
    let SpecFile {
        program,
        require,
        submission,
        file,
        ..
    } = file;
    let submission = submission.map(Spanned::into_inner);
    Ok(Spec {
        source: source.clone(),
        program,
        setup,
        require,
        cases,
        checks,
        manuals,
        submission,
        file,
        warnings: loader.warnings,
    })
}

/// `NAME=VALUE` for each item of a list or a table.
impl Spec {
    /// The name and bytes of what the specification tests when it is given nothing.
    pub fn own_program(&self, read: ReadFile) -> Result<(String, Vec<u8>), Report> {
        let loader = Loader {
            source: &self.source,
            read,
            warnings: Vec::new(),
        };
        if self.submission == Some(SubmissionKind::Os) {
            return Err(loader.error(
                0..0,
                "there is nothing to test: give the PATH of an operating system",
            ));
        }
        let missing = || {
            loader.error(
                0..0,
                "there is nothing to test: give a PATH, or a `program` in this specification",
            )
        };
        loader.file(self.program.as_ref().ok_or_else(missing)?)
    }
}

impl Loader<'_> {
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Report {
        Diagnostic::error(message)
            .coded("bad-specification")
            .at(self.source, span.into(), "")
            .into()
    }

    pub fn warn(&mut self, span: Range<usize>, message: impl Into<String>) {
        self.warnings.push(
            Diagnostic::warning(message)
                .coded("doubtful-specification")
                .at(self.source, span.into(), ""),
        );
    }

    /// An error here, followed by the errors in another file that caused it.
    pub fn because(&self, span: Range<usize>, message: &str, cause: LoadError) -> Report {
        match cause {
            LoadError::Rejected(cause) => Report {
                shown: [self.error(span, message).shown, cause.shown].concat(),
                ..cause
            },
            other => self.error(span, format!("{message}: {other}")),
        }
    }

    /// A word processor's characters, or a file that is not text, explain a TOML error better than the parser can.
    fn misread(&self, error: &toml::de::Error) -> Report {
        let span = error.span().unwrap_or_default();
        let line = self.source.line_at(span.clone().into());
        let outside_quotes = line
            .split('#')
            .next()
            .unwrap_or_default()
            .split(['"', '\''])
            .step_by(2);
        let is_unclosed = line.matches('"').count() % 2 == 1;
        let look_alike = outside_quotes
            .chain(is_unclosed.then_some(line))
            .find_map(LookAlike::find)
            .map(|(part, character)| {
                Diagnostic::error(character.message(part))
                    .coded("bad-specification")
                    .at(self.source, self.source.span_of(part), "")
                    .help(character.help())
            });
        self.source
            .not_text_error()
            .or(look_alike)
            .map_or_else(|| self.error(span, error.message()), Report::from)
    }

    pub fn file(&self, path: &Text) -> Result<(String, Vec<u8>), Report> {
        (self.read)(path.get_ref()).map_err(|message| self.error(path.span(), message))
    }

    pub fn source_file(&self, path: &Text) -> Result<Arc<Source>, Report> {
        self.file(path)
            .map(|(name, bytes)| Source::decode(&name, &bytes))
    }

    fn setup(&self, file: &SpecFile, mut setup: Setup) -> Result<Setup, Report> {
        let renames: Vec<TrapRename> = self.settings(file.traps.as_ref())?;
        if let Some(traps) = &file.traps {
            setup.mnemonics = setup
                .mnemonics
                .and(&renames)
                .map_err(|error| self.error(traps.span(), error.to_string()))?;
        }
        setup
            .defines
            .splice(..0, self.settings(file.defines.as_ref())?);
        setup.quirks |= file.quirks;
        Ok(setup)
    }

    fn system(
        &self,
        file: &SpecFile,
        setup: &Setup,
        is_needed: bool,
    ) -> Result<Option<Arc<System>>, Report> {
        let Some(path) = file.os.as_ref().filter(|_| is_needed) else {
            return Ok(None);
        };
        let system = System::assemble(&self.source_file(path)?, &setup.mnemonics);
        Ok(Some(Arc::new(system.map_err(|cause| {
            self.because(path.span(), "the operating system is not usable", cause)
        })?)))
    }

    fn settings<T: FromStr<Err: std::fmt::Display>>(
        &self,
        written: Option<&Spanned<Value>>,
    ) -> Result<Vec<T>, Report> {
        let Some(written) = written else {
            return Ok(Vec::new());
        };
        let items = options::assignments(written.get_ref().clone())
            .map_err(|error| self.error(written.span(), error.to_string()))?;
        options::parse_each(&items).map_err(|error| self.error(written.span(), error.to_string()))
    }

    pub fn worth(
        &self,
        name: Option<&Text>,
        default_name: String,
        points: Option<&Spanned<f64>>,
        bonus: bool,
        visibility: Visibility,
    ) -> Result<Worth, Report> {
        let points = match points {
            None => 1.0,
            Some(points) if (0.0..=1e9).contains(points.get_ref()) => *points.get_ref(),
            Some(points) => {
                return Err(self.error(points.span(), "`points` must be from 0 to 1,000,000,000"));
            }
        };
        Ok(Worth {
            name: name.map_or(default_name, |name| visible_line(name.get_ref())),
            points,
            bonus,
            visibility,
        })
    }

    fn check(
        &self,
        written: &Spanned<CheckFile>,
        number: usize,
        file: &SpecFile,
        setup: &Setup,
    ) -> Result<Check, Report> {
        let (span, written) = (written.span(), written.get_ref());
        let pattern = |text: &Text| {
            let (name, mode) = text
                .get_ref()
                .split_once(',')
                .map_or((text.get_ref().trim(), None), |(name, mode)| {
                    (name.trim(), Some(mode.trim()))
                });
            let (instruction, letters) = (
                setup.mnemonics.find(name),
                mode.and_then(Mode::from_letters),
            );
            let is_good = instruction.is_some() != name.is_empty()
                && letters.is_some() == mode.is_some()
                && (instruction.is_some() || mode.is_some());
            let message = format!(
                "`{}` is not a mnemonic, a mode such as `,sfx`, or both",
                excerpt(text.get_ref())
            );
            is_good
                .then(|| Pattern {
                    text: excerpt(text.get_ref()),
                    instruction,
                    mode: letters,
                })
                .ok_or_else(|| self.error(text.span(), message))
        };
        let recursion = written
            .recursive
            .as_ref()
            .map(|value| match value.get_ref() {
                Value::Boolean(is_wanted) => Ok(Rule::Recursion(*is_wanted)),
                Value::String(name) => Ok(Rule::Recursive(name.clone())),
                _ => Err(self.error(
                    value.span(),
                    "`recursive` is true, false, or the name of a routine",
                )),
            });
        let plain = [
            written.max_bytes.map(Rule::MaxBytes),
            written.clean.then_some(Rule::Clean),
            written.lint.then_some(Rule::Lint),
            written.hanoi.map(Rule::Hanoi),
        ];
        let rules = recursion
            .into_iter()
            .chain(written.calls.iter().cloned().map(Rule::Calls).map(Ok))
            .chain(
                written
                    .uses
                    .iter()
                    .map(|text| pattern(text).map(Rule::Uses)),
            )
            .chain(
                written
                    .forbid
                    .iter()
                    .map(|text| pattern(text).map(Rule::Forbids)),
            )
            .chain(plain.into_iter().flatten().map(Ok))
            .collect::<Result<Vec<_>, _>>()?;
        let needs_runs = rules.iter().any(|rule| {
            !matches!(
                rule,
                Rule::Forbids(_) | Rule::MaxBytes(_) | Rule::Lint | Rule::Hanoi(_)
            )
        });
        if rules.is_empty() {
            return Err(self.error(
                span,
                "this check has no rule, such as `recursive`, `uses` or `lint`",
            ));
        } else if file.cases.is_empty() && needs_runs {
            return Err(self.error(
                span,
                "this check is judged over the cases, but there is no `[[case]]`",
            ));
        }
        let visibility = written.visibility.or(file.visibility).unwrap_or_default();
        Ok(Check {
            worth: self.worth(
                written.name.as_ref(),
                format!("check {number}"),
                written.points.as_ref(),
                written.bonus,
                visibility,
            )?,
            rules,
        })
    }
}
