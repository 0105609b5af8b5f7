//! Assembly language: source to program, and program to listing and object text.

mod advice;
mod define;
mod fixes;
mod foreign;
mod format;
mod help;
mod layout;
mod listing;
mod message;
mod near_miss;
pub mod object;
mod parse;
mod pieces;
mod problem;
mod program;
mod resemblance;
mod statement;
mod symbols;
mod tags;
mod token;

use std::sync::Arc;

pub use define::{Define, UnknownDefine};
pub use format::format;
pub use parse::LONGEST_SYMBOL;
pub use pieces::{Class, Occurrence, pieces};
pub use problem::{Problem, Stage};
pub use program::Program;
pub use resemblance::resembles_source;
pub use statement::{Dot, Head, Literal, Statement};
pub use symbols::Symbol;
pub use tags::{CellType, Field, Format, Shape, Tags, Type};
pub use token::{Token, is_name_char, token};

use crate::diagnostic::{Report, Source};
use crate::isa::{MemoryMap, Mnemonics};

/// The most bytes that a program may have.
pub const LARGEST_PROGRAM: usize = 65_535;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub mnemonics: Mnemonics,
    pub defines: Vec<Define>,
    pub target: Target,
    /// Whether the traps are those of an operating system that the user gave.
    pub has_own_system: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// A user program for the machine with this map.
    Program(MemoryMap),
    /// An operating system, placed by `.BURN`.
    System,
}

impl Default for Target {
    fn default() -> Self {
        Self::Program(MemoryMap::STANDARD)
    }
}

/// All that was understood of a source, and all that is wrong with it.
pub struct Assembly {
    /// A line with an error has no statement and takes no bytes.
    pub program: Program,
    /// In order of their place in the source.
    pub problems: Vec<Problem>,
}

/// Every pass runs even after an error, so that one run reports all that is wrong.
pub fn assemble(source: &Arc<Source>, options: &Options) -> Result<Assembly, UnknownDefine> {
    let mut problems = Vec::new();
    let parsed = parse::parse(source, &options.mnemonics, &mut problems);
    if parsed.end.is_none() {
        problems.push(Problem::in_whole(source, problem::ProblemKind::NoEnd));
    }

    let mut program = Program::new(source, parsed, options);
    let defined = define::apply(&mut program, &options.defines);
    layout::place(&mut program, options.target, &mut problems);
    symbols::resolve(&mut program, options.target, &mut problems);
    if let Target::Program(_) = options.target {
        program.tags = tags::read(&program, &mut problems);
    }
    problems.sort_by_key(|problem| problem.span.start);

    // A line with an error may be the very `.EQUATE` that a define names.
    if !problems.iter().any(Problem::is_error) {
        defined?;
    }

    let is_too_large = problems
        .iter()
        .any(|problem| problem.stage() == Stage::Size);
    if !is_too_large {
        program.emit();
    }
    Ok(Assembly { program, problems })
}

impl Assembly {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// The errors, with the warnings beside them.
    pub fn report(&self) -> Report {
        advice::report(&self.program, &self.problems)
    }

    /// The program with its warnings, or else the errors.
    pub fn finish(mut self) -> Result<(Program, Report), Report> {
        if self.has_errors() {
            self.problems.retain(Problem::is_error);
            return Err(self.report());
        }

        let warnings = self.report();
        Ok((self.program, warnings))
    }
}
