//! `pep9 term asm`

use std::path::{Path, PathBuf};

use super::{Ending, could_not_open, read_text};
use crate::asm::{self, Problem, Stage, object};
use crate::cli::output::{Content, Gate, Output};
use crate::cli::{Failure, files, terminal};
use crate::diagnostic::Source;
use crate::text::visible;

/// Each entry quotes its whole line, so a long line with many faulty tags could otherwise fill the disk.
const LARGEST_LOG: usize = 64 << 20;

pub fn assemble(path: &Path, object_path: &Path, log_path: Option<PathBuf>) -> Result<(), Ending> {
    let source = Source::new(&files::name_of(path), &read_text(path)?);
    let name = object_path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let beside = |ending: &str| {
        object_path.with_file_name(format!(
            "{}{ending}",
            name.split('.').next().unwrap_or_default()
        ))
    };
    let (listing_path, log_path) = (
        beside(".pepl"),
        log_path.unwrap_or_else(|| beside("_errLog.txt")),
    );
    let mut gate = Gate::reading([path]);
    let object = gate.allow(object_path, Content::Object)?;
    let (listing, log_file) = (
        gate.allow(&listing_path, Content::Report)?,
        gate.allow(&log_path, Content::Report)?,
    );
    let write = |output: &Output, text: &str| {
        if output.write(text.as_bytes()).is_err() {
            terminal::tell(visible(&could_not_open(output.path())));
        }
    };

    let options = asm::Options::default();
    let assembly = asm::assemble(&source, &options).map_err(Failure::usage)?;
    let entry = |problem: &Problem| {
        let severity = if problem.is_error() {
            "ERROR"
        } else {
            "WARNING"
        };
        format!(
            "{};{severity}: {}.\n",
            source.line_at(problem.span),
            problem.message(&source, &options.mnemonics)
        )
    };
    let mut log = String::new();
    for problem in logged(&assembly.problems) {
        if log.len() < LARGEST_LOG {
            log += &entry(&problem);
        }
    }
    if !log.is_empty() {
        write(&log_file, &log);
    }
    match assembly.finish() {
        Ok((program, _)) => {
            write(&object, &object::write(&program.bytes));
            write(&listing, &program.listing());
            terminal::tell(if log.is_empty() {
                "Program assembled successfully."
            } else {
                "Warning(s) generated. See error log."
            });
        }
        Err(_) => terminal::tell("Error(s) generated. See error log."),
    }
    Ok(())
}

/// The problems that the official assembler gets as far as finding, in the order that it finds them.
fn logged(problems: &[Problem]) -> Vec<Problem> {
    let first_error = problems
        .iter()
        .filter(|problem| problem.is_error())
        .min_by_key(|problem| problem.stage());
    let is_found = |problem: &&Problem| match (first_error, problem.stage()) {
        (_, Stage::Never) => false,
        (Some(first), stage) if first.stage() == Stage::Line => {
            std::ptr::eq(*problem, first)
                || stage == Stage::FormatTag && problem.span.start < first.span.start
        }
        (Some(first), stage) => !problem.is_error() || stage == first.stage(),
        (None, _) => true,
    };
    let mut found: Vec<Problem> = problems.iter().filter(is_found).copied().collect();
    found.sort_by_key(Problem::stage);
    found
}
