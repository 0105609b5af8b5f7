//! `pep9 term asm`

use std::path::{Path, PathBuf};

use super::arguments::AssembleRequest;
use super::{EarlyExit, could_not_open, read_text};
use crate::asm::{self, Assembly, Problem, Stage, object};
use crate::cli::output::{Content, Gate, Output};
use crate::cli::{Failure, files, terminal};
use crate::diagnostic::Source;
use crate::text::visible;

/// Each entry quotes its whole line, so a long line with many faulty tags could otherwise fill
/// the disk.
const LARGEST_LOG: usize = 64 << 20;

/// As with Pep9Term, errors in the source go to the log and leave the exit code at 0.
pub fn assemble(request: &AssembleRequest) -> Result<(), EarlyExit> {
    let text = read_text(&request.source)?;
    let source = Source::new(&files::name_of(&request.source), &text);

    let log_path = match &request.log {
        Some(path) => path.clone(),
        None => beside(&request.object, "_errLog.txt"),
    };
    let mut gate = Gate::reading([&request.source]);
    let object_file = gate.allow(&request.object, Content::Object)?;
    let listing_file = gate.allow(&beside(&request.object, ".pepl"), Content::Report)?;
    let log_file = gate.allow(&log_path, Content::Report)?;

    let assembly = asm::assemble(&source, &asm::Options::default()).map_err(Failure::usage)?;
    let log = log_of(&assembly);
    if !log.is_empty() {
        write(&log_file, &log);
    }
    let Ok((program, _warnings)) = assembly.finish() else {
        terminal::tell("Error(s) generated. See error log.");
        return Ok(());
    };

    write(&object_file, &object::write(&program.bytes));
    write(&listing_file, &program.listing());
    if log.is_empty() {
        terminal::tell("Program assembled successfully.");
    } else {
        terminal::tell("Warning(s) generated. See error log.");
    }
    Ok(())
}

/// The file's name as far as its first dot, and then `ending`.
pub fn beside(file: &Path, ending: &str) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default();
    file.with_file_name(format!("{stem}{ending}"))
}

/// Pep9Term complains of a file that it cannot write, and goes on.
pub fn write(output: &Output, text: &str) {
    if output.write(text.as_bytes()).is_err() {
        terminal::tell(visible(&could_not_open(output.path())));
    }
}

fn log_of(assembly: &Assembly) -> String {
    let program = &assembly.program;
    let mut log = String::new();
    for problem in logged(&assembly.problems) {
        if log.len() >= LARGEST_LOG {
            break;
        }

        let line = program.source.line_at(problem.span);
        let severity = if problem.is_error() {
            "ERROR"
        } else {
            "WARNING"
        };
        let message = problem.message(&program.source, &program.mnemonics);
        log += &format!("{line};{severity}: {message}.\n");
    }
    log
}

/// The problems that the official assembler gets as far as finding, in the order that it finds
/// them.
fn logged(problems: &[Problem]) -> Vec<Problem> {
    let errors = problems.iter().filter(|problem| problem.is_error());
    let first_error = errors.min_by_key(|problem| problem.stage());

    let mut found = Vec::new();
    for problem in problems {
        if is_found(problem, first_error) {
            found.push(*problem);
        }
    }
    found.sort_by_key(Problem::stage);
    found
}

fn is_found(problem: &Problem, first_error: Option<&Problem>) -> bool {
    if problem.stage() == Stage::Never {
        return false;
    }
    let Some(first_error) = first_error else {
        return true;
    };

    // It stops at the first line that it cannot read, having seen only the format tags above.
    if first_error.stage() == Stage::Line {
        let is_above = problem.span.start < first_error.span.start;
        let is_earlier_tag = problem.stage() == Stage::FormatTag && is_above;
        return is_earlier_tag || std::ptr::eq(problem, first_error);
    }

    // After that, it gives every warning, but the errors of one stage only.
    !problem.is_error() || problem.stage() == first_error.stage()
}
