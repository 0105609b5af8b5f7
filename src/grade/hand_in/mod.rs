//! The report that a student hands in: the listing, and the results of testing it.

mod html;
mod listing;
mod text;

use std::sync::Arc;

use thiserror::Error;

use super::spec::Case;
use super::{Gap, Graded, Item, Recording, Spec, SubmissionKind, grade};
use crate::asm::object;
use crate::diagnostic::Source;
use crate::image::{Image, LoadError};
use crate::isa::Address;
use crate::machine::Machine;
use crate::run::{Limits, Run};
use crate::text::{Language, count, latin1_to_string, visible};

/// Of a long run, only this many lines at the start and at the end are shown: about three pages.
const FIRST_LINES: usize = 120;
const LAST_LINES: usize = 40;

/// The same for output that has few line ends or none.
const LONGEST_LINE: usize = 400;

/// A run that floods is cut off here. Its verdict comes from the test, which has its own limit.
const LARGEST_OUTPUT: u64 = 8 << 20;

#[derive(Debug, Error)]
pub enum HandInError {
    #[error("there is no report until the program assembles:\n{0}")]
    Load(#[from] LoadError),
    #[error("a report is of a program, but this specification tests {0}")]
    NotOfProgram(&'static str),
}

/// All of its text is safe to show in a terminal.
pub struct HandIn {
    /// The program's file.
    pub program: String,
    pub listing: String,
    pub object: String,
    /// In chapter 8 the student's own work is a trap handler in the operating system.
    system_listing: Option<String>,
    tests: Vec<TestRecord>,
    /// Absent for object code, which has no lines.
    unreached: Option<Vec<UnreachedLine>>,
}

/// One case or check.
struct TestRecord {
    name: String,
    /// Why it failed, if it did.
    failure: Option<String>,
    /// The run as it looked in a terminal. A check has none, nor has a case with `call`, `registers` or `globals`.
    terminal: Option<String>,
    /// What else a reader needs to know.
    details: String,
}

struct UnreachedLine {
    line: u32,
    /// A listing has no line numbers, so on paper a line is found by this.
    address: Address,
    statement: String,
}

impl HandIn {
    /// Runs every case afresh.
    pub fn of(spec: &Spec, source: &Arc<Source>) -> Result<Self, HandInError> {
        if spec.submission == Some(SubmissionKind::Os) {
            return Err(HandInError::NotOfProgram("an operating system"));
        }
        if spec.language() == Language::Microcode {
            return Err(HandInError::NotOfProgram("microcode"));
        }

        let (image, _) = spec.setup.load(source)?;
        let recording = Recording {
            contrasts: true,
            coverage: true,
            ..Recording::default()
        };
        let graded = grade(spec, source, recording);

        let object = object::write(&image.bytes);
        let listing = match &image.program {
            Some(program) => program.listing(),
            None => format!("{}\n\n{}", object.trim_end(), image.disassemble()),
        };
        let system = spec.setup.system.as_ref();

        let tests = graded.items(spec).map(|item| TestRecord::of(item, &image));
        Ok(Self {
            program: graded.name.clone(),
            listing: visible(&listing),
            object,
            system_listing: system.map(|system| visible(&system.program.listing())),
            tests: tests.collect(),
            unreached: unreached_lines(&graded, &image),
        })
    }

    /// As in "2 of 3 tests passed".
    pub fn summary(&self) -> String {
        let passed = self.tests.iter().filter(|it| it.failure.is_none()).count();
        format!("{passed} of {} passed", count(self.tests.len(), "test"))
    }
}

impl TestRecord {
    fn of(item: Item, image: &Image) -> Self {
        let plain_case = item.case.filter(|case| case.is_plain_run());
        // Of a case with random inputs, the run that failed is shown, or else the first.
        let trial = item.failure().map_or(0, |failure| failure.trial);

        let details = match item.case {
            _ if !item.passed() => item.explanation(),
            Some(Case {
                call: Some(call), ..
            }) => visible(&format!("call: {call}")),
            Some(case) if case.trials.len() > 1 => {
                format!("This is the first of {} runs.", case.trials.len())
            }
            _ => String::new(),
        };

        Self {
            name: item.worth.name.clone(),
            failure: (!item.passed()).then(|| item.reason()),
            terminal: plain_case.map(|case| terminal_of(case, trial, image)),
            details: details.trim_end().into(),
        }
    }

    fn verdict(&self) -> String {
        match &self.failure {
            None => "passed".into(),
            Some(reason) => format!("FAILED: {reason}"),
        }
    }
}

/// The output, with each line of input where it was typed.
fn terminal_of(case: &Case, trial: usize, image: &Image) -> String {
    let limits = Limits {
        output: LARGEST_OUTPUT,
        ..Limits::steps(Some(case.max_steps))
    };
    let mut run = Run::on_input(image.machine(), &case.trials[trial].input, limits);
    run.machine.input.echo = true;
    run.finish(Machine::run);

    let output = run.take_output();
    visible(&shortened(&latin1_to_string(&output)))
}

fn shortened(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let left_out = lines.len().saturating_sub(FIRST_LINES + LAST_LINES);
    let (first, rest) = lines.split_at(lines.len().min(FIRST_LINES));

    let mut shown: Vec<String> = first.iter().map(|line| cut(line)).collect();
    if left_out > 0 {
        shown.push(format!("[{} left out]", count(left_out, "line")));
    }
    shown.extend(rest[left_out..].iter().map(|line| cut(line)));
    shown.join("\n")
}

fn cut(line: &str) -> String {
    let Some((end, _)) = line.char_indices().nth(LONGEST_LINE) else {
        return line.into();
    };

    let (shown, rest) = line.split_at(end);
    let left_out = count(rest.chars().count(), "character");
    format!("{shown} [{left_out} left out]")
}

fn unreached_lines(graded: &Graded, image: &Image) -> Option<Vec<UnreachedLine>> {
    let program = image.program.as_ref()?;
    let mut lines = Vec::new();
    for (gap, line, statement) in &graded.coverage.as_ref()?.gaps {
        if *gap == Gap::NeverRan {
            lines.push(UnreachedLine {
                line: *line,
                address: program.statement_on(*line)?.address(),
                statement: visible(statement),
            });
        }
    }
    Some(lines)
}
