//! What a student hands in: the report, and a zip with the program beside it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::AskError;
use super::results::load_spec;
use super::specification::file_name;
use crate::diagnostic::Source;
use crate::grade::HandIn;
use crate::protocol::settings::read_source;
use crate::protocol::{Files, MachineOptions};
use crate::text::{Language, zipped};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HandedIn {
    /// How many tests passed.
    summary: String,
    /// A whole page.
    report: String,
    /// In base 64.
    zip: String,
}

pub fn of(
    files: &Files,
    spec: &str,
    file: &str,
    settings: &MachineOptions,
    author: &str,
) -> Result<HandedIn, AskError> {
    // The report is read elsewhere, where the student's folders mean nothing.
    let name = file_name(file);
    let source = Source::new(name, read_source(files, file)?.text());
    let spec = load_spec(files, spec, settings)?;
    let work = HandIn::of(&spec, &source)?;
    let report = work.html(author);

    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut members = vec![(name.to_owned(), source.text())];
    if source.language() == Language::Source {
        members.push((format!("{stem}.pepo"), &work.object));
        members.push((format!("{stem}.pepl"), &work.listing));
    }
    if let Some(system) = &spec.setup.system {
        // In a folder, since it may have the program's name.
        let source = &system.program.source;
        members.push((format!("os/{}", file_name(&source.name)), source.text()));
    }
    members.push((format!("{stem}-report.html"), &report));

    let zip = BASE64_STANDARD.encode(zipped(members)?);
    Ok(HandedIn {
        summary: work.summary(),
        report,
        zip,
    })
}
