//! `pep9 term cpuasm` and `pep9 term cpurun`

use std::path::Path;

use thiserror::Error;

use super::arguments::MicrocodeRequest;
use super::asm::{beside, write};
use super::{EarlyExit, read_text};
use crate::cli::output::{Content, Gate};
use crate::cli::{files, terminal};
use crate::diagnostic::Source;
use crate::micro::{self, Bus, Dialect, Field, Program, Quirks, TestRun};

const ASSEMBLED: &str = "Program assembled successfully.";

/// What Pep9Term says, and what it logs. The exit code is 0 either way.
struct Verdict {
    messages: Vec<String>,
    log: String,
}

/// A file's first error, as the log has it.
#[derive(Debug, Error)]
#[error("{line}// ERROR: {message}.\n")]
struct FirstError {
    line: String,
    message: String,
}

pub fn obey(request: &MicrocodeRequest) -> Result<(), EarlyExit> {
    let program = read(&request.source, request.bus)?;
    let tests = request.tests.as_deref();
    let tests = tests.map(|path| read(path, request.bus)).transpose()?;

    let default_log = beside(&request.source, "_errLog.txt");
    let mut gate = Gate::reading([&request.source].into_iter().chain(&request.tests));
    let log_file = gate.allow(
        request.log.as_ref().unwrap_or(&default_log),
        Content::Report,
    )?;

    let verdict = match (program, tests.transpose()) {
        (Err(error), _) | (_, Err(error)) => {
            let within = if request.runs {
                " in microcode input"
            } else {
                ""
            };
            let messages = vec![format!("Error(s) generated{within}. See error log.")];
            let log = error.to_string();
            Verdict { messages, log }
        }
        (Ok(program), Ok(tests)) if request.runs => {
            run(&program, tests.as_ref().unwrap_or(&program))
        }
        _ => Verdict {
            messages: vec![ASSEMBLED.into()],
            log: String::new(),
        },
    };

    if !verdict.log.is_empty() {
        write(&log_file, &verdict.log);
    }
    terminal::tell(verdict.messages.join("\n"));
    Ok(())
}

/// The program, or else its first error.
fn read(path: &Path, bus: Bus) -> Result<Result<Program, FirstError>, EarlyExit> {
    let source = Source::new(&files::name_of(path), &read_text(path)?);
    let dialect = Dialect {
        bus: Some(bus),
        is_official: true,
        ..Dialect::default()
    };
    let parsed = micro::parse(&source, dialect);

    let Some(error) = parsed.errors.first() else {
        return Ok(Ok(parsed.program));
    };
    Ok(Err(FirstError {
        line: source.line_at(error.span).into(),
        message: error.message(&source),
    }))
}

/// The live Unit lines of `tests` are the test.
fn run(program: &Program, tests: &Program) -> Verdict {
    let run = TestRun::of(program, &tests.live, Quirks::ALL);
    let mut messages = vec![
        ASSEMBLED.into(),
        "Preconditions assembled successfully.".into(),
    ];

    if let Some(crash) = run.crash {
        let reason = crash.summary(program);
        messages.push("Data section reporting an error".into());
        messages.push(format!(
            "The CPU failed for the following reason:  {reason}"
        ));
        let log = format!("[[{reason}]]");
        return Verdict { messages, log };
    }

    let mut first_of_each_line = run.mismatches;
    first_of_each_line.dedup_by_key(|it| tests.source.line_number(it.expected.span));
    let fields = first_of_each_line
        .iter()
        .map(|it| it.expected.setting.field);
    let failures: Vec<String> = fields.map(failure).collect();

    let log = failures.concat();
    if failures.is_empty() {
        messages.push("Passed unit tests.".into());
    }
    messages.extend(failures);
    Verdict { messages, log }
}

fn failure(field: Field) -> String {
    let kind = match field {
        Field::Register(_) if field.is_flag() => "status bit",
        Field::Register(_) => "register",
        Field::Byte(_) | Field::Word(_) => "byte",
    };
    format!("// ERROR: Unit test failed for {kind} {field}.")
}
