//! `pep9/suite`: a specification's cases for an editor's list of tests, and
//! their verdicts on a program.

use std::cell::RefCell;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use toml::Spanned;

use crate::diagnostic::{Report, Source, Span};
use crate::grade::{self, Graded, Item, Recording, Spec};
use crate::protocol::micro::MicroCase;
use crate::protocol::settings::{FileError, ProgramError, beside, read_source};
use crate::protocol::{Files, MachineOptions};
use crate::text::{Language, latin1_to_string, visible};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SuiteRequest {
    /// The path of the specification.
    spec: String,
    /// What to test in place of the specification's own program.
    program: Option<String>,
    settings: MachineOptions,
    /// Whether to run the cases, or only list them.
    run: bool,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    /// Every file that was asked for. A host that hands files over must ask
    /// again if it had not offered one, and the answer holds until one changes.
    files: Vec<String>,
    /// Why there are no cases, or no verdicts. With neither this nor cases, the
    /// file is TOML for some other tool.
    problem: Option<String>,
    program: Option<String>,
    /// Whether what it tests is microcode.
    is_microcode: bool,
    /// What a case must be debugged under.
    settings: MachineOptions,
    cases: Vec<SuiteCase>,
}

/// A case or a check.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SuiteCase {
    name: String,
    line: u32,
    /// Present if running the whole program on it does what the case does.
    input: Option<String>,
    /// For microcode that has been run, the test to debug.
    microcode: Option<MicroCase>,
    verdict: Option<CaseVerdict>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CaseVerdict {
    passed: bool,
    reason: String,
    explanation: String,
    /// Present if a diff of the two shows what is wrong.
    outputs: Option<ComparedOutputs>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ComparedOutputs {
    expected: String,
    printed: String,
}

#[derive(Debug, Error)]
enum SuiteError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Settings(#[from] ProgramError),
    #[error("{0}")]
    Specification(Report),
    #[error("the specification names no `program`, and none was chosen")]
    NoProgram,
}

/// Only what an editor needs and a loaded specification does not keep.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    program: Option<String>,
    case: Vec<Spanned<IgnoredAny>>,
    check: Vec<Spanned<IgnoredAny>>,
}

pub fn answer(request: &SuiteRequest, files: &Files) -> Suite {
    let reader = Reader {
        files,
        asked_for: RefCell::default(),
    };
    let mut suite = Suite::default();
    if let Err(why) = fill(&mut suite, request, &reader) {
        suite.problem = Some(visible(&why.to_string()));
    }

    suite.files = reader.asked_for.into_inner();
    suite
        .files
        .extend(request.settings.system_file().map(String::from));
    suite
}

/// Remembers which files the answer rests on.
struct Reader<'f> {
    files: &'f Files,
    asked_for: RefCell<Vec<String>>,
}

impl Reader<'_> {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.asked_for.borrow_mut().push(path.into());
        (self.files)(path)
    }

    fn source(&self, path: &str) -> Result<Arc<Source>, FileError> {
        self.asked_for.borrow_mut().push(path.into());
        read_source(self.files, path)
    }

    fn load(&self, source: &Arc<Source>, settings: &MachineOptions) -> Result<Spec, SuiteError> {
        let read = |name: &str| {
            let path = beside(&source.name, name);
            let bytes = self.bytes(&path).map_err(|why| why.to_string())?;
            Ok((path, bytes))
        };
        let setup = settings.setup_from(self.files)?;
        grade::load(source, setup, &read).map_err(SuiteError::Specification)
    }
}

/// What is known before a failure stays in `suite`.
fn fill(suite: &mut Suite, request: &SuiteRequest, reader: &Reader) -> Result<(), SuiteError> {
    // The host may ask about a file that has just been deleted.
    let Ok(source) = reader.source(&request.spec) else {
        return Ok(());
    };
    let outline: Outline = toml::from_str(source.text()).unwrap_or_default();
    // Here the text must decide, since many other tools have files of TOML.
    let has_cases = Language::of("", source.text()) == Language::Specification;
    if !has_cases && outline.case.is_empty() && outline.check.is_empty() {
        return Ok(());
    }

    let own_program = outline.program.map(|name| beside(&request.spec, &name));
    let spec = reader.load(&source, &request.settings)?;
    // The `program` of a specification for operating systems only tries one out.
    let tests_a_system = spec.submission == Some(grade::SubmissionKind::Os);
    suite.program = request
        .program
        .clone()
        .or(own_program.filter(|_| !tests_a_system));
    suite.is_microcode = spec.language() == Language::Microcode;
    suite.settings = MachineOptions::from(&spec.setup);

    let tables = outline.case.iter().chain(&outline.check);
    for (index, (worth, table)) in spec.worths().zip(tables).enumerate() {
        let plain_case = spec.cases.get(index).filter(|case| case.is_plain_run());
        let first_trial = plain_case.and_then(|case| case.trials.first());
        suite.cases.push(SuiteCase {
            name: worth.name.clone(),
            line: source.line_number(Span::from(table.span())),
            input: first_trial.map(|trial| latin1_to_string(&trial.input).into()),
            microcode: None,
            verdict: None,
        });
    }
    if !request.run {
        return Ok(());
    }

    let program = suite.program.as_deref().ok_or(SuiteError::NoProgram)?;
    let recording = Recording {
        contrasts: true,
        findings: true,
        coverage: false,
    };
    let submission = reader.source(program)?;
    let graded = grade::grade(&spec, &submission, recording);
    let items = graded
        .items(&spec)
        .zip(MicroCase::of_items(&spec, &submission));
    for (case, (item, microcode)) in suite.cases.iter_mut().zip(items) {
        // Of many random inputs, the one to debug is the one that failed.
        if case.input.is_some() && item.failure().is_some() {
            case.input = item.input();
        }
        case.microcode = microcode;
        case.verdict = Some(verdict(item, &graded));
    }
    Ok(())
}

fn verdict(item: Item, graded: &Graded) -> CaseVerdict {
    let explanation = match graded.rejection {
        Some(_) => graded.assembler_text(),
        None => item.explanation(),
    };
    let outputs = item.outputs().map(|outputs| ComparedOutputs {
        expected: visible(&outputs.expected),
        printed: visible(&outputs.printed),
    });

    CaseVerdict {
        passed: item.passed(),
        reason: item.reason(),
        explanation,
        outputs,
    }
}
