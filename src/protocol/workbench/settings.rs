//! The page's Settings, from the text in its fields to the machine's options.

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::asm::{self, Define, is_name_char};
use crate::diagnostic::Source;
use crate::image::options::parse_each;
use crate::image::{LoadError, Setup};
use crate::protocol::{Files, MachineOptions};
use crate::text::Language;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SettingsForm {
    os: String,
    /// Each of these two is a list of assignments on one line.
    traps: String,
    defines: String,
    quirks: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum SettingsVerdict {
    Good { options: MachineOptions },
    Bad(BadField),
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BadField {
    field: SettingsField,
    reason: String,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum SettingsField {
    Os,
    Traps,
    Defines,
}

impl SettingsField {
    fn blamed(self, reason: impl Display) -> BadField {
        BadField {
            field: self,
            reason: reason.to_string(),
        }
    }
}

pub fn judge(files: &Files, program: &Arc<Source>, form: SettingsForm) -> SettingsVerdict {
    let options = MachineOptions {
        os: form.os,
        traps: split_assignments(&form.traps),
        defines: split_assignments(&form.defines),
        quirks: form.quirks,
    };

    match check(files, program, &options) {
        Ok(()) => SettingsVerdict::Good { options },
        Err(bad) => SettingsVerdict::Bad(bad),
    }
}

/// Takes the fields one at a time, so that a failure is laid to the right one.
fn check(files: &Files, program: &Arc<Source>, options: &MachineOptions) -> Result<(), BadField> {
    use SettingsField::{Defines, Os, Traps};

    options.mnemonics().map_err(|why| Traps.blamed(why))?;
    parse_each::<Define>(&options.defines).map_err(|why| Defines.blamed(why))?;
    let setup = options.setup_from(files).map_err(|why| Os.blamed(why))?;
    check_defines(program, &setup).map_err(|why| Defines.blamed(why))
}

/// The program's own errors are no fault of its settings.
fn check_defines(program: &Arc<Source>, setup: &Setup) -> Result<(), LoadError> {
    if program.language() == Language::Object && !setup.defines.is_empty() {
        return Err(LoadError::DefineInObject(program.name.clone()));
    }
    asm::assemble(program, &setup.options())?;
    Ok(())
}

fn is_separator(character: char) -> bool {
    character == ',' || character.is_whitespace()
}

/// A value may hold commas and spaces, as in `NOP=MULA:i,d,s` or `gap=' '`,
/// so an assignment runs on until the next `NAME=`.
fn split_assignments(line: &str) -> Vec<String> {
    let mut items = Vec::new();
    let mut start = 0;
    for (at, separator) in line.match_indices(is_separator) {
        let rest = &line[at + separator.len()..];
        let after_name = rest.trim_start_matches(is_name_char);
        if after_name.len() < rest.len() && after_name.trim_start().starts_with('=') {
            items.push(&line[start..at]);
            start = at;
        }
    }
    items.push(&line[start..]);

    let trimmed = items.iter().map(|item| item.trim_matches(is_separator));
    trimmed.filter(|item| !item.is_empty()).map(tidy).collect()
}

fn tidy(assignment: &str) -> String {
    match assignment.split_once('=') {
        Some((name, value)) => format!("{}={}", name.trim(), value.trim()),
        None => assignment.into(),
    }
}

#[test]
fn assignments_are_split_only_before_a_name_and_its_equals_sign() {
    assert_eq!(
        split_assignments(" NOP=MULA:i,d, s,NOP0 = ASL2, "),
        ["NOP=MULA:i,d, s", "NOP0=ASL2"]
    );
    assert_eq!(
        split_assignments("gap=' ' mark=',' n=-1"),
        ["gap=' '", "mark=','", "n=-1"]
    );
    assert_eq!(split_assignments("nonsense"), ["nonsense"]);
    assert!(split_assignments("  ").is_empty());
}
