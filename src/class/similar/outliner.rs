//! From a file that was handed in to its outline.

use std::sync::Arc;

use super::{Outline, Starter};
use crate::asm::{self, Program, Target};
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::text::Language;

pub struct Outliner<'o> {
    spec: &'o Spec,
    /// The routines that its cases call.
    routines: Vec<&'o str>,
    starter: Starter,
}

impl<'o> Outliner<'o> {
    /// `starter` is the file that every student began from.
    pub fn new(spec: &'o Spec, starter: Option<&Arc<Source>>) -> Self {
        let starter = starter.and_then(|source| assembled(spec, source));
        Self {
            spec,
            routines: spec.cases.iter().filter_map(|it| it.routine()).collect(),
            starter: starter.map_or_else(Starter::default, |it| Starter::of(&it, spec.setup.map())),
        }
    }

    /// That of a student who has no program is empty.
    pub fn outline(&self, source: Option<&Arc<Source>>) -> Outline {
        let Some(program) = source.and_then(|source| assembled(self.spec, source)) else {
            return Outline::default();
        };
        Outline::of(
            &program,
            self.spec.setup.map(),
            &self.routines,
            &self.starter,
        )
    }
}

/// The text whose lines a pair's parts count: the source, or else the disassembly.
pub fn readable(spec: &Spec, source: &Arc<Source>) -> Arc<Source> {
    if source.language() != Language::Object {
        return source.clone();
    }
    match spec.setup.read_object(source) {
        Ok((image, _)) => Source::new(&source.name, &image.disassemble()),
        Err(_) => source.clone(),
    }
}

/// A program with errors is compared too, without the lines that have them.
fn assembled(spec: &Spec, source: &Arc<Source>) -> Option<Program> {
    let mut options = spec.setup.options();
    // A program may lack the name that a define sets.
    options.defines.clear();
    if spec.submission == Some(SubmissionKind::Os) {
        options.target = Target::System;
    }

    let assembly = asm::assemble(&readable(spec, source), &options).ok()?;
    Some(assembly.program)
}
