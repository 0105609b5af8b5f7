//! One program against one specification.

use serde::Serialize;

use super::AskError;
use super::specification::file_name;
use crate::grade::{self, ItemVerdict, Recording, Spec};
use crate::protocol::micro::MicroCase;
use crate::protocol::settings::{beside, read_source};
use crate::protocol::{Files, MachineOptions};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Results {
    score: f64,
    most: f64,
    /// What the assembler and the specification have to say.
    remarks: String,
    items: Vec<ItemResult>,
    /// What a failing case must be debugged under.
    settings: MachineOptions,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ItemResult {
    #[serde(flatten)]
    verdict: ItemVerdict,
    /// For microcode, the test that it failed on.
    microcode: Option<MicroCase>,
}

pub fn load_spec(files: &Files, spec: &str, settings: &MachineOptions) -> Result<Spec, AskError> {
    // The page has no folders, and an editor has.
    let has_folders = file_name(spec) != spec;
    let read = |path: &str| {
        if has_folders {
            let bytes = files(&beside(spec, path)).map_err(|why| why.to_string())?;
            return Ok((path.into(), bytes));
        }

        let name = file_name(path);
        files(name)
            .map(|bytes| (name.into(), bytes))
            .map_err(|_| format!("open {name} here too: the specification needs it"))
    };

    let source = read_source(files, spec)?;
    grade::load(&source, settings.setup_from(files)?, &read).map_err(AskError::Rejected)
}

pub fn of(
    files: &Files,
    spec: &str,
    file: &str,
    settings: &MachineOptions,
) -> Result<Results, AskError> {
    let spec = load_spec(files, spec, settings)?;
    let recording = Recording {
        contrasts: true,
        findings: true,
        coverage: false,
    };
    let source = read_source(files, file)?;
    let graded = grade::grade(&spec, &source, recording);

    let cases = MicroCase::of_items(&spec, &source);
    let items = graded
        .items(&spec)
        .zip(cases)
        .map(|(item, microcode)| ItemResult {
            verdict: item.into(),
            microcode: microcode.filter(|_| !item.passed()),
        });

    let remarks = spec
        .warnings
        .iter()
        .map(|warning| format!("{warning}\n"))
        .chain([graded.assembler_text()])
        .collect();

    Ok(Results {
        score: graded.score(&spec),
        most: spec.max_score(),
        remarks,
        items: items.collect(),
        settings: MachineOptions::from(&spec.setup),
    })
}
