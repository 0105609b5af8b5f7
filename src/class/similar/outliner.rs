//! From a file that was handed in to its outline.

use std::sync::Arc;

use super::{Outline, Starter};
use crate::asm::{self, Program, Target};
use crate::diagnostic::Source;
use crate::grade::{Spec, SubmissionKind};
use crate::image::Image;
use crate::text::Language;

pub struct Outliner<'o> {
    spec: &'o Spec,
    /// The routines that its cases call.
    routines: Vec<&'o str>,
    starter: Starter,
}

impl<'o> Outliner<'o> {
    pub fn new(spec: &'o Spec) -> Self {
        let starter = spec.starter.as_ref().and_then(|it| assembled(spec, it));
        Self {
            spec,
            routines: spec.cases.iter().filter_map(|it| it.routine()).collect(),
            starter: starter.map_or_else(Starter::default, |it| Starter::of(&it, spec.setup.map())),
        }
    }

    pub fn of_source(&self, source: &Arc<Source>) -> Option<Outline> {
        Some(self.of_program(&assembled(self.spec, source)?))
    }

    /// `image` is what the grader made of `source`, which may save assembling it again.
    pub fn of_loaded(&self, source: &Arc<Source>, image: Option<&Image>) -> Option<Outline> {
        let is_as_written = self.spec.setup.defines.is_empty();
        match image.and_then(|it| it.program.as_ref()) {
            Some(program) if is_as_written => Some(self.of_program(program)),
            _ => self.of_source(source),
        }
    }

    fn of_program(&self, program: &Program) -> Outline {
        let map = self.spec.setup.map();
        Outline::of(program, map, &self.routines, &self.starter)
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
