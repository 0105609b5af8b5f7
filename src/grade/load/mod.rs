//! Checks a test specification and gathers all that it refers to, before any
//! submission runs.

mod cases;
mod checks;
mod microcode;
mod parts;
pub mod problem;
mod reference;
mod streams;

pub use microcode::asks_for_microcode;

use std::collections::HashSet;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use problem::SpecProblem;
use toml::{Spanned, Value};

use super::spec::{Spec, Worth};
use super::spec_file::{ManualFile, SpecFile, SubmissionKind, Text, Visibility};
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::image::{LoadError, Setup, System, options};
use crate::isa::TrapRename;
use crate::text::{LookAlike, visible_line};

const DEFAULT_POINTS: f64 = 1.0;
const MOST_POINTS: f64 = 1e9;
/// Where an error about the whole specification is shown.
const START: Range<usize> = 0..0;

/// Reads the file that a specification names. Gives its name as it is to be
/// shown and its bytes, or else the reader's own words for why it cannot.
pub type ReadFile<'r> = &'r dyn Fn(&str) -> Result<(String, Vec<u8>), String>;

struct Loader<'l> {
    source: &'l Arc<Source>,
    read: ReadFile<'l>,
    warnings: Vec<Diagnostic>,
    /// Of the cases, checks and manual marks so far.
    names: HashSet<String>,
    /// The name of the part that is being read, if it is one.
    part: Option<String>,
}

/// The keys that a case, a check and a manual mark have in common.
struct WorthKeys<'w> {
    name: Option<&'w Text>,
    /// With the place of the whole table.
    default_name: Spanned<String>,
    points: Option<&'w Spanned<f64>>,
    bonus: bool,
    visibility: Visibility,
}

/// What `given` sets is added to the specification, and wins where both speak.
pub fn load(source: &Arc<Source>, given: Setup, read: ReadFile) -> Result<Spec, Report> {
    Loader::new(source, read).spec(given)
}

impl Spec {
    /// Refuses a specification that one program cannot be tested by.
    pub fn check_is_single(&self) -> Result<(), Report> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let loader = Loader::new(&self.source, &|name| Err(name.into()));
        Err(loader.error(START, SpecProblem::HasParts))
    }

    /// The name and bytes of what the specification tests when it is given nothing.
    pub fn own_program(&self, read: ReadFile) -> Result<(String, Vec<u8>), Report> {
        let loader = Loader::new(&self.source, read);
        if self.submission == Some(SubmissionKind::Os) {
            return Err(loader.error(START, SpecProblem::NoSystemToTest));
        }
        match &self.program {
            Some(path) => loader.file(path),
            None => Err(loader.error(START, SpecProblem::NoProgramToTest)),
        }
    }
}

impl<'l> Loader<'l> {
    fn new(source: &'l Arc<Source>, read: ReadFile<'l>) -> Self {
        Self {
            source,
            read,
            warnings: Vec::new(),
            names: HashSet::new(),
            part: None,
        }
    }

    fn spec(mut self, given: Setup) -> Result<Spec, Report> {
        if asks_for_microcode(self.source.text()) {
            return self.microcode(given);
        }

        let file: SpecFile =
            toml::from_str(self.source.text()).map_err(|error| self.misread_as_program(&error))?;
        let parts = match &file.parts {
            Some(paths) => self.parts(paths, &given)?,
            None => Vec::new(),
        };
        if file.cases.is_empty() && file.checks.is_empty() && parts.is_empty() {
            return Err(self.error(START, SpecProblem::TestsNothing));
        }

        // A system that is given from outside is on trial, so the reference does not run on it.
        let mut setup = self.setup(&file, given)?;
        let mut reference_setup = setup.clone();
        if let Some(path) = &file.os
            && (file.reference.is_some() || setup.system.is_none())
        {
            let own_system = self.system(path, &setup)?;
            setup.system.get_or_insert(own_system.clone());
            reference_setup.system = Some(own_system);
        }

        Ok(Spec {
            source: self.source.clone(),
            cases: self.cases(&file, &reference_setup)?,
            checks: self.checks(&file, &setup)?,
            manuals: self.manuals(&file.manuals)?,
            starter: file.starter.map(|it| self.source_file(&it)).transpose()?,
            program: file.program,
            setup,
            require: file.require,
            submission: file.submission.map(Spanned::into_inner),
            microcode: None,
            file: file.file,
            parts,
            part: self.part,
            warnings: self.warnings,
        })
    }

    fn error(&self, span: Range<usize>, problem: SpecProblem) -> Report {
        let error = Diagnostic::error(problem.to_string()).coded("bad-specification");
        error.at(self.source, span.into(), "").into()
    }

    fn warn(&mut self, span: Range<usize>, message: String) {
        let warning = Diagnostic::warning(message).coded("doubtful-specification");
        self.warnings.push(warning.at(self.source, span.into(), ""));
    }

    /// An error here, followed by the errors in another file that caused it.
    fn because(&self, span: Range<usize>, problem: SpecProblem, cause: LoadError) -> Report {
        match cause {
            LoadError::Rejected(cause) => Report {
                shown: [self.error(span, problem).shown, cause.shown].concat(),
                ..cause
            },
            other => self.error(span, SpecProblem::Other(format!("{problem}: {other}"))),
        }
    }

    /// A file that is not text, or a word processor's characters, explain a
    /// TOML error better than the parser can.
    fn misread(&self, error: &toml::de::Error) -> Report {
        if let Some(not_text) = self.source.not_text_error() {
            return not_text.into();
        }

        let span = error.span().unwrap_or_default();
        let line = self.source.line_at(span.clone().into());
        let before_comment = line.split('#').next().unwrap_or_default();
        let mut suspects: Vec<&str> = before_comment.split(['"', '\'']).step_by(2).collect();
        // Within quotes any character may be meant, unless they are never closed.
        if line.matches('"').count() % 2 == 1 {
            suspects.push(line);
        }

        let Some((part, character)) = suspects.into_iter().find_map(LookAlike::find) else {
            return self.error(span, SpecProblem::Other(error.message().into()));
        };
        Diagnostic::error(character.message(part))
            .coded("bad-specification")
            .at(self.source, self.source.span_of(part), "")
            .help(character.help())
            .into()
    }

    fn file(&self, path: &Text) -> Result<(String, Vec<u8>), Report> {
        (self.read)(path.get_ref()).map_err(|why| self.error(path.span(), SpecProblem::Other(why)))
    }

    fn source_file(&self, path: &Text) -> Result<Arc<Source>, Report> {
        let (name, bytes) = self.file(path)?;
        Ok(Source::decode(&name, &bytes))
    }

    fn setup(&self, file: &SpecFile, mut setup: Setup) -> Result<Setup, Report> {
        if let Some(traps) = &file.traps {
            let renames: Vec<TrapRename> = self.settings(traps)?;
            let merged = setup.mnemonics.and(&renames);
            setup.mnemonics = merged.map_err(|error| self.error(traps.span(), error.into()))?;
        }
        if let Some(defines) = &file.defines {
            // The later of two definitions wins.
            setup.defines.splice(..0, self.settings(defines)?);
        }
        setup.quirks |= file.quirks;
        Ok(setup)
    }

    /// Reads `NAME=VALUE` for each item of a list or a table.
    fn settings<T: FromStr<Err: std::fmt::Display>>(
        &self,
        written: &Spanned<Value>,
    ) -> Result<Vec<T>, Report> {
        let refuse = |why: String| self.error(written.span(), SpecProblem::Other(why));
        let items = options::assignments(written.get_ref().clone());
        let items = items.map_err(|error| refuse(error.to_string()))?;
        options::parse_each(&items).map_err(|error| refuse(error.to_string()))
    }

    fn system(&self, path: &Text, setup: &Setup) -> Result<Arc<System>, Report> {
        match System::assemble(&self.source_file(path)?, &setup.mnemonics) {
            Ok(system) => Ok(Arc::new(system)),
            Err(cause) => Err(self.because(path.span(), SpecProblem::UnusableSystem, cause)),
        }
    }

    fn manuals(&mut self, manuals: &[ManualFile]) -> Result<Vec<Worth>, Report> {
        let worths = manuals.iter().map(|manual| {
            self.worth(WorthKeys {
                name: None,
                default_name: manual.name.clone(),
                points: Some(&manual.points),
                bonus: false,
                visibility: Visibility::Visible,
            })
        });
        worths.collect()
    }

    fn worth(&mut self, keys: WorthKeys) -> Result<Worth, Report> {
        if let Some(points) = keys.points
            && !(0.0..=MOST_POINTS).contains(points.get_ref())
        {
            return Err(self.error(points.span(), SpecProblem::PointsOutOfRange));
        }

        let written = keys.name.unwrap_or(&keys.default_name);
        let mut name = visible_line(written.get_ref());
        if let Some(part) = &self.part {
            name = format!("{part}: {name}");
        }
        if !self.names.insert(name.clone()) {
            return Err(self.error(written.span(), SpecProblem::RepeatedName(name)));
        }

        Ok(Worth {
            name,
            points: keys.points.map_or(DEFAULT_POINTS, |it| *it.get_ref()),
            bonus: keys.bonus,
            visibility: keys.visibility,
        })
    }
}
