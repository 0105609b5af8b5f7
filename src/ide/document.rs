//! A file as it stands in an editor, however wrong it is.

use std::sync::Arc;

use crate::asm::{self, Assembly, Dot, Program, Target, UnknownDefine};
use crate::diagnostic::{Diagnostic, Label, Report, Source};
use crate::flow::Flow;
use crate::image::Setup;
use crate::isa::MemoryMap;
use crate::lint::{Kind, find_mistakes, with_mistakes};

pub struct Document {
    assembly: Assembly,
    /// Of the lines that have no error.
    pub(super) flow: Flow,
    pub(super) map: MemoryMap,
    options: asm::Options,
}

impl Document {
    /// A file with `.BURN` is taken as an operating system.
    pub fn open(source: &Arc<Source>, setup: &Setup) -> Result<Self, UnknownDefine> {
        let mut options = setup.options();
        let mut assembly = asm::assemble(source, &options)?;
        if assembly
            .program
            .statements
            .iter()
            .any(|statement| statement.is(Dot::Burn))
        {
            options.target = Target::System;
            assembly = asm::assemble(source, &options)?;
        }
        Ok(Self {
            flow: Flow::of(&assembly.program, setup.map()),
            assembly,
            map: setup.map(),
            options,
        })
    }

    /// Another text, read with the same options.
    pub(super) fn reopened(&self, source: &Arc<Source>) -> Option<Self> {
        let assembly = asm::assemble(source, &self.options).ok()?;
        Some(Self {
            flow: Flow::of(&assembly.program, self.map),
            assembly,
            map: self.map,
            options: self.options.clone(),
        })
    }

    pub fn program(&self) -> &Program {
        &self.assembly.program
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.assembly.program.source
    }

    pub fn has_errors(&self) -> bool {
        self.assembly.has_errors()
    }

    pub fn errors(&self) -> Option<Report> {
        self.has_errors().then(|| self.assembly.report())
    }

    /// The first line that has no statement because of an error.
    pub(super) fn first_bad_line(&self) -> Option<u32> {
        self.assembly
            .problems
            .iter()
            .find(|problem| problem.stage() == asm::Stage::Line)
            .map(|problem| self.source().line_number(problem.span))
    }

    /// The assembler's, and once it has no errors the mistakes too: a missing line would make false ones.
    pub fn diagnostics(&self, allowed: &[Kind]) -> Report {
        let report = self.assembly.report();
        if self.has_errors() || !matches!(self.options.target, Target::Program(_)) {
            return report;
        }
        with_mistakes(
            report,
            find_mistakes(self.program(), &self.flow, self.map, allowed),
        )
    }
}

/// What an editor marks for a diagnostic: first its place, then related ones.
pub fn marks(diagnostic: &Diagnostic) -> &[Label] {
    // The commands put a missing `.END` on line 1, as the official tools do.
    // A writer looks for it where it is missing.
    let is_misplaced = diagnostic.code == "missing-end" && diagnostic.labels.len() > 1;
    &diagnostic.labels[usize::from(is_misplaced)..]
}
