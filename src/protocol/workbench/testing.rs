//! One program against one specification.

use serde::Serialize;

use crate::grade::{self, Recording};
use crate::protocol::settings::read_source;
use crate::protocol::{Files, MachineOptions};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Results {
    score: f64,
    most: f64,
    /// What the assembler and the specification have to say.
    remarks: String,
    items: Vec<Item>,
    /// What a failing case must be debugged under.
    settings: MachineOptions,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Item {
    name: String,
    passed: bool,
    points: f64,
    worth: f64,
    reason: String,
    explanation: String,
    /// The input that it failed on, if running the whole program on that shows the failure.
    input: Option<String>,
}

pub fn run(
    files: &Files,
    spec: &str,
    file: &str,
    settings: &MachineOptions,
) -> Result<Results, String> {
    // The page has no folders.
    let read = |path: &str| {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        files(name)
            .map(|bytes| (name.into(), bytes))
            .map_err(|_| format!("open {name} here too: the specification needs it"))
    };
    let spec = grade::load(
        &read_source(files, spec)?,
        settings.setup_from(files)?,
        &read,
    )
    .map_err(|errors| errors.to_string())?;
    let graded = grade::grade(
        &spec,
        &read_source(files, file)?,
        Recording {
            contrasts: true,
            findings: true,
            coverage: false,
        },
    );
    let items = graded.items(&spec).map(|item| Item {
        name: item.worth.name.clone(),
        passed: item.passed(),
        points: item.points(),
        worth: item.worth.points,
        reason: item.reason(),
        explanation: item.explanation(),
        input: item
            .input()
            .filter(|_| item.case.is_some_and(|case| case.is_plain_run())),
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
