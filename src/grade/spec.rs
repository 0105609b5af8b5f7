//! Checks a test specification and gathers all that it refers to, before any submission runs.

use std::collections::HashSet;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use toml::{Spanned, Value};

use super::expect::Expectation;
use super::matcher::Matcher;
use super::run::run_plainly;
use super::spec_file::{CaseFile, Matching, Requirements, SpecFile, Text};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::image::{Image, LoadError, Setup, System};
use crate::isa::TrapRename;
use crate::text::{InputDecoder, decode_file, excerpt, latin1_to_string, visible_line};

const DEFAULT_MAX_STEPS: u64 = 10_000_000;

/// The most that a reference may print in one case.
const LARGEST_REFERENCE_OUTPUT: usize = 8 << 20;

/// Reads the file that a specification names. Gives its name as it is to be shown, and its bytes.
pub type ReadFile<'r> = &'r dyn Fn(&str) -> Result<(String, Vec<u8>), String>;

/// Some bytes, and the place in the specification that gave them.
type Located = (Vec<u8>, Range<usize>);

pub struct Spec {
    program: Option<Text>,
    source: Arc<Source>,
    pub(super) setup: Setup,
    pub(super) require: Requirements,
    pub(super) cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub input: Vec<u8>,
    pub output: Option<Matcher>,
    pub expect: Vec<Expectation>,
    pub max_steps: u64,
    pub points: f64,
    pub hidden: bool,
}

struct Loader<'l> {
    source: &'l Arc<Source>,
    read: ReadFile<'l>,
}

impl Spec {
    /// What `given` sets is added to the specification, and wins where both speak.
    pub fn load(source: &Arc<Source>, given: Setup, read: ReadFile) -> Result<Self, Report> {
        let loader = Loader { source, read };
        let file: SpecFile = toml::from_str(source.text())
            .map_err(|error| loader.error(error.span().unwrap_or_default(), error.message()))?;
        if file.cases.is_empty() {
            return Err(loader.error(0..0, "this specification has no `[[case]]`, so it tests nothing"));
        }
        let setup = loader.setup(&file, given)?;
        let reference = file.reference.as_ref().map(|path| loader.reference(path, &setup)).transpose()?;
        let mut names = HashSet::new();
        let mut cases = Vec::new();
        for (number, written) in (1..).zip(&file.cases) {
            let case = loader.case(written, number, &file, reference.as_ref())?;
            if !names.insert(case.name.clone()) {
                let span = written.get_ref().name.as_ref().map_or(written.span(), Spanned::span);
                return Err(loader.error(span, format!("two cases are named `{}`", case.name)));
            }
            cases.push(case);
        }
        Ok(Self { program: file.program, source: source.clone(), setup, require: file.require, cases })
    }

    /// The name and bytes of the specification's own `program`.
    pub fn program(&self, read: ReadFile) -> Result<(String, Vec<u8>), Report> {
        let loader = Loader { source: &self.source, read };
        let missing =
            || loader.error(0..0, "there is nothing to test: give a PATH, or a `program` in this specification");
        loader.file(self.program.as_ref().ok_or_else(missing)?)
    }

    pub(super) fn max_score(&self) -> f64 {
        self.cases.iter().map(|case| case.points).sum()
    }
}

impl Loader<'_> {
    fn error(&self, span: Range<usize>, message: impl Into<String>) -> Report {
        Diagnostic::error(message).at(self.source, span.into(), "").into()
    }

    /// An error here, followed by the errors in another file that caused it.
    fn because(&self, span: Range<usize>, message: &str, cause: LoadError) -> Report {
        match cause {
            LoadError::Rejected(cause) => {
                Report { shown: [self.error(span, message).shown, cause.shown].concat(), ..cause }
            }
            other => self.error(span, format!("{message}: {other}")),
        }
    }

    fn file(&self, path: &Text) -> Result<(String, Vec<u8>), Report> {
        (self.read)(path.get_ref()).map_err(|message| self.error(path.span(), message))
    }

    fn source_file(&self, path: &Text) -> Result<Arc<Source>, Report> {
        self.file(path).map(|(name, bytes)| Source::decode(&name, &bytes))
    }

    fn setup(&self, file: &SpecFile, mut setup: Setup) -> Result<Setup, Report> {
        let renames: Vec<TrapRename> = self.settings(file.traps.as_ref())?;
        if let Some(traps) = &file.traps {
            setup.mnemonics =
                setup.mnemonics.and(&renames).map_err(|error| self.error(traps.span(), error.to_string()))?;
        }
        setup.defines.splice(..0, self.settings(file.defines.as_ref())?);
        setup.quirks |= file.quirks;
        if let (Some(path), None) = (&file.os, &setup.system) {
            let system = System::assemble(&self.source_file(path)?, &setup.mnemonics);
            setup.system = Some(Arc::new(
                system.map_err(|cause| self.because(path.span(), "the operating system is not usable", cause))?,
            ));
        }
        Ok(setup)
    }

    fn settings<T: FromStr<Err: ToString>>(&self, written: Option<&Spanned<Value>>) -> Result<Vec<T>, Report> {
        let Some(written) = written else { return Ok(Vec::new()) };
        let bare = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let items: Vec<String> = match written.get_ref() {
            Value::Table(table) => table.iter().map(|(name, value)| format!("{name}={}", bare(value))).collect(),
            Value::Array(items) => items.iter().map(bare).collect(),
            single => vec![bare(single)],
        };
        let parse =
            |item: &String| item.parse().map_err(|error: T::Err| format!("`{}`: {}", excerpt(item), error.to_string()));
        items.iter().map(parse).collect::<Result<_, _>>().map_err(|message| self.error(written.span(), message))
    }

    fn reference(&self, path: &Text, setup: &Setup) -> Result<Image, Report> {
        let loaded = setup.load(&self.source_file(path)?);
        Ok(loaded.map_err(|cause| self.because(path.span(), "the reference does not assemble", cause))?.0)
    }

    /// Text that is given in place or in a file, but not both.
    fn either(&self, inline: Option<&Text>, path: Option<&Text>, key: &str) -> Result<Option<Located>, Report> {
        match (inline, path) {
            (Some(_), Some(path)) => Err(self.error(path.span(), format!("give `{key}` or `{key}-file`, not both"))),
            (Some(text), None) => Ok(Some((text.get_ref().clone().into_bytes(), text.span()))),
            (None, Some(path)) => Ok(Some((self.file(path)?.1, path.span()))),
            (None, None) => Ok(None),
        }
    }

    fn case(
        &self,
        written: &Spanned<CaseFile>,
        number: usize,
        file: &SpecFile,
        reference: Option<&Image>,
    ) -> Result<Case, Report> {
        let (span, written) = (written.span(), written.get_ref());
        let input = self.either(written.input.as_ref(), written.input_file.as_ref(), "input")?.unwrap_or_default().0;
        let expectation = |(key, value): (&Text, &Value)| {
            Expectation::read(key.get_ref(), value).map_err(|why| self.error(key.span(), why))
        };
        let mut case = Case {
            name: written.name.as_ref().map_or(format!("case {number}"), |name| visible_line(name.get_ref())),
            input: InputDecoder::default().decode(&input),
            output: None,
            expect: written.expect.iter().map(expectation).collect::<Result<Vec<_>, _>>()?.concat(),
            max_steps: written.max_steps.or(file.max_steps).map_or(DEFAULT_MAX_STEPS, u64::from),
            points: match &written.points {
                None => 1.0,
                Some(points) if (0.0..=1e9).contains(points.get_ref()) => *points.get_ref(),
                Some(points) => return Err(self.error(points.span(), "`points` must be from 0 to 1,000,000,000")),
            },
            hidden: written.hidden,
        };
        let matching = written.matching.or(file.matching).unwrap_or_default();
        case.output = match (self.either(written.output.as_ref(), written.output_file.as_ref(), "output")?, reference) {
            (Some((bytes, span)), _) => {
                let matcher = Matcher::new(matching, &decode_file(&bytes).0, written.output_file.is_some());
                Some(matcher.map_err(|error| self.error(span, format!("this is not a regular expression: {error}")))?)
            }
            (None, Some(reference)) => {
                let failed = |cause: Diagnostic| {
                    self.because(
                        span,
                        &format!("the reference fails `{}`", case.name),
                        LoadError::Rejected(cause.into()),
                    )
                };
                let output = run_plainly(reference, &case, LARGEST_REFERENCE_OUTPUT).map_err(failed)?;
                let matching = if matching == Matching::Regex { Matching::Exact } else { matching };
                Matcher::new(matching, &latin1_to_string(&output), false).ok()
            }
            (None, None) if case.expect.is_empty() && file.require == Requirements::default() => {
                return Err(
                    self.error(span, "this case checks nothing: give it `output` or `expect`, or name a `reference`")
                );
            }
            (None, None) => None,
        };
        Ok(case)
    }
}
