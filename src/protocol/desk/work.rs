//! One student's program, ready to be read, with all that was found in it.

use std::sync::Arc;

use serde::Serialize;

use super::{DeskError, Session};
use crate::asm::{self, Class};
use crate::class::{Detail, similar};
use crate::diagnostic::Source;
use crate::grade::{Graded, Spec, SubmissionKind, rounded};
use crate::ide::Document;
use crate::image::MachineOptions;
use crate::text::visible;

/// A longer file would freeze the page, and is no program that anyone reads.
const MOST_LINES: usize = 10_000;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StudentWork {
    /// One for each part of the assignment that was graded.
    programs: Vec<GradedProgram>,
    /// The files among which `use` can choose.
    choices: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GradedProgram {
    listing: Listing,
    findings: Vec<LineFinding>,
    verdicts: Vec<ItemVerdict>,
    /// None if it cannot run by itself.
    launch: Option<DebugLaunch>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Listing {
    file: String,
    lines: Vec<Vec<Coloured>>,
    /// How many more lines the file has.
    omitted: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Coloured {
    /// As the language server names it, or empty.
    token: &'static str,
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LineFinding {
    /// 0 for the whole file.
    line: u32,
    severity: &'static str,
    message: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ItemVerdict {
    name: String,
    passed: bool,
    points: f64,
    worth: f64,
    reason: String,
    explanation: String,
    /// The input that it failed on, if running the whole program on that shows the failure.
    input: Option<String>,
}

/// What the debugger needs to run a program as the tests did.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DebugLaunch {
    text: String,
    settings: MachineOptions,
    /// The text of the operating system that the settings name.
    system: Option<String>,
}

impl Session {
    pub fn work(&self, place: usize) -> Result<StudentWork, DeskError> {
        let student = self.students.get(place).ok_or(DeskError::NoSuchPlace)?;
        // Only scores are kept of a whole class, so this one is judged again.
        let judged = self
            .assignment
            .judge(student, &self.marks[place], Detail::Feedback);
        let parts = judged.sure().into_iter().flatten();
        let programs = parts.filter_map(|it| Some(describe(it.spec, it.source()?, &it.graded)));
        Ok(StudentWork {
            programs: programs.collect(),
            choices: self.assignment.files_of(student),
        })
    }
}

fn describe(spec: &Spec, source: &Arc<Source>, graded: &Graded) -> GradedProgram {
    let verdicts = graded.items(spec).map(|item| ItemVerdict {
        name: item.worth.name.clone(),
        passed: item.passed(),
        points: rounded(item.points()),
        worth: item.worth.points,
        reason: item.reason(),
        explanation: item.explanation(),
        input: item
            .input()
            .filter(|_| item.case.is_some_and(|it| it.is_plain_run())),
    });

    let readable = similar::readable(spec, source);
    let can_run = graded.rejection.is_none() && spec.submission != Some(SubmissionKind::Os);
    let launch = can_run.then(|| DebugLaunch {
        text: readable.text().into(),
        settings: MachineOptions::from(&spec.setup),
        system: spec
            .setup
            .system
            .as_ref()
            .map(|it| it.program.source.text().into()),
    });
    GradedProgram {
        listing: Listing::of(spec, &readable),
        findings: findings(spec, &readable),
        verdicts: verdicts.collect(),
        launch,
    }
}

/// What `pep9 check` says.
fn findings(spec: &Spec, source: &Arc<Source>) -> Vec<LineFinding> {
    let Ok(document) = Document::open(source, &spec.setup) else {
        return Vec::new();
    };
    let diagnostics = document.diagnostics(&[]).shown.into_iter();
    let findings = diagnostics.map(|diagnostic| LineFinding {
        line: diagnostic
            .labels
            .first()
            .map_or(0, |it| source.line_number(it.span)),
        severity: diagnostic.severity.name(),
        message: visible(&diagnostic.message),
    });
    findings.collect()
}

impl Listing {
    pub fn of(spec: &Spec, source: &Source) -> Self {
        let mut lines = source.text().lines();
        let shown = lines.by_ref().take(MOST_LINES);
        Self {
            file: source.name.clone(),
            lines: shown.map(|line| coloured(spec, line)).collect(),
            omitted: lines.count(),
        }
    }
}

fn coloured(spec: &Spec, line: &str) -> Vec<Coloured> {
    let mut all = Vec::new();
    let mut add = |token, text: &str| {
        if !text.is_empty() {
            let text = visible(text);
            all.push(Coloured { token, text });
        }
    };

    let mut done = 0;
    for (class, piece) in asm::pieces(line, &spec.setup.mnemonics) {
        let start = nom::Offset::offset(line, piece);
        add("", &line[done..start]);
        add(token_of(class), piece);
        done = start + piece.len();
    }
    add("", &line[done..]);
    all
}

fn token_of(class: Class) -> &'static str {
    match class {
        Class::Label => "function",
        Class::Mnemonic => "keyword",
        Class::Dot => "macro",
        Class::Symbol | Class::SymbolTag => "variable",
        Class::Number => "number",
        Class::Text => "string",
        Class::Mode => "",
        Class::Comment => "comment",
        Class::FormatTag => "type",
    }
}
