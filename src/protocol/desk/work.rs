//! One student's program, ready to be read, with all that was found in it.

use std::sync::Arc;

use serde::Serialize;

use super::{DeskError, Session};
use crate::asm::{self, Class};
use crate::class::{Review, UngradedFile, similar};
use crate::diagnostic::{Report, Source};
use crate::grade::{ItemVerdict, Spec, SubmissionKind};
use crate::ide::Document;
use crate::image::MachineOptions;
use crate::micro::{self, CheckOptions, Dialect};
use crate::protocol::micro::MicroCase;
use crate::text::{Language, visible};

/// A longer file would freeze the page, and is no program that anyone reads.
const MOST_LINES: usize = 10_000;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StudentWork {
    /// One for each part of the assignment that was graded.
    programs: Vec<GradedProgram>,
    /// The files among which `use` can choose.
    choices: Vec<String>,
    /// For each part, the file that `use` names, or nothing.
    chosen: Vec<String>,
    /// The titles of the files that were not graded.
    ungraded: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GradedProgram {
    /// Which part of the assignment, if it has several.
    part: Option<String>,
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

/// What the debugger needs to run a program as the tests did.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DebugLaunch {
    text: String,
    /// Of its file's name.
    ending: &'static str,
    /// For each verdict, the test that shows it, if the program is microcode.
    microcode: Vec<Option<MicroCase>>,
    settings: MachineOptions,
    /// The text of the operating system that the settings name.
    system: Option<String>,
}

pub(super) struct GradedPart<'s> {
    spec: &'s Spec,
    pub source: Arc<Source>,
    review: &'s Review,
}

impl Session {
    /// There are none for a student who is in doubt, and none for a part that was not handed in.
    pub(super) fn graded_parts(&self, place: usize) -> Result<Vec<GradedPart<'_>>, DeskError> {
        let student = self.students.get(place).ok_or(DeskError::NoSuchPlace)?;
        let examined = self.examined.get(place).ok_or(DeskError::NotGraded)?;
        let (assignment, marks) = (&self.assignment, &self.marks[place]);

        let reviews = examined.sure().into_iter().flat_map(|work| &work.reviews);
        let parts = reviews.enumerate().filter_map(|(part, review)| {
            Some(GradedPart {
                spec: &assignment.parts()[part],
                source: assignment.program_of(part, student, marks)?,
                review,
            })
        });
        Ok(parts.collect())
    }

    pub fn work(&self, place: usize) -> Result<StudentWork, DeskError> {
        let parts = self.graded_parts(place)?;
        let programs = parts
            .iter()
            .map(|it| describe(it.spec, &it.source, it.review));
        let ungraded = self.ungraded_files(place, &parts);

        let chosen = (0..self.assignment.parts().len()).map(|part| {
            let named = self
                .assignment
                .named_under_use(part, &self.marks[place].use_file);
            named.ok().flatten().unwrap_or_default().into()
        });
        Ok(StudentWork {
            ungraded: ungraded.iter().map(UngradedFile::title).collect(),
            chosen: chosen.collect(),
            programs: programs.collect(),
            choices: self.assignment.files_of(&self.students[place]),
        })
    }
}

fn describe(spec: &Spec, source: &Arc<Source>, review: &Review) -> GradedProgram {
    let readable = similar::readable(spec, source);
    let can_run = review.can_run && spec.submission != Some(SubmissionKind::Os);
    let launch = can_run.then(|| DebugLaunch {
        text: readable.text().into(),
        ending: readable_language(spec).ending(),
        microcode: MicroCase::of_items(spec, source),
        settings: MachineOptions::from(&spec.setup),
        system: spec
            .setup
            .system
            .as_ref()
            .map(|it| it.program.source.text().into()),
    });
    GradedProgram {
        part: spec.part.clone(),
        listing: Listing::of(spec, &readable),
        findings: findings(spec, &readable),
        verdicts: review.verdicts.clone(),
        launch,
    }
}

/// Object code is read as its disassembly.
fn readable_language(spec: &Spec) -> Language {
    match spec.language() {
        Language::Microcode => Language::Microcode,
        _ => Language::Source,
    }
}

/// What `pep9 check` says.
fn report(spec: &Spec, source: &Arc<Source>) -> Option<Report> {
    if spec.language() != Language::Microcode {
        return Some(Document::open(source, &spec.setup).ok()?.diagnostics(&[]));
    }
    let parsed = micro::parse(source, Dialect::on(spec.bus()));
    Some(micro::check(&parsed, &CheckOptions::default()).ok()?.report)
}

fn findings(spec: &Spec, source: &Arc<Source>) -> Vec<LineFinding> {
    let diagnostics = report(spec, source).unwrap_or_default().shown.into_iter();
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

    let pieces = match spec.language() {
        Language::Microcode => micro::pieces(line),
        _ => asm::pieces(line, &spec.setup.mnemonics),
    };
    let mut done = 0;
    for (class, piece) in pieces {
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
