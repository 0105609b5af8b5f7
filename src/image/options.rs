//! The machine's options as a user writes them: on the command line, in an
//! editor's settings or in the page. A `Setup` is what they come to.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use thiserror::Error;

use super::{LoadError, Setup, System};
use crate::diagnostic::Source;
use crate::isa::{Mnemonics, RenameError, TrapRename};
use crate::text::excerpt;

/// Every face reads its options into this one type.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct MachineOptions {
    /// The file of an operating system. Empty for the built-in traps.
    #[serde(deserialize_with = "text_or_null")]
    pub os: String,
    /// Each is `OLD=NEW`, or `OLD=NEW:MODES`.
    #[serde(deserialize_with = "assignments")]
    pub traps: Vec<String>,
    /// Each is `NAME=VALUE`.
    #[serde(deserialize_with = "assignments")]
    pub defines: Vec<String>,
    /// Follow the official simulator where it departs from the book.
    pub quirks: bool,
}

#[derive(Debug, Error)]
pub enum OptionsError {
    #[error("`{}`: {cause}", excerpt(written))]
    BadValue { written: String, cause: String },
    #[error(transparent)]
    Traps(#[from] RenameError),
    #[error("the operating system is not usable:\n{0}")]
    System(LoadError),
}

impl MachineOptions {
    /// The file that the caller must read for `setup`.
    pub fn system_file(&self) -> Option<&str> {
        Some(self.os.as_str()).filter(|name| !name.is_empty())
    }

    /// The instruction names, with the renamed traps.
    pub fn mnemonics(&self) -> Result<Mnemonics, OptionsError> {
        let renames: Vec<TrapRename> = parse_each(&self.traps)?;
        Ok(Mnemonics::default().and(&renames)?)
    }

    /// `system` is the text of `system_file`.
    pub fn setup(&self, system: Option<&Arc<Source>>) -> Result<Setup, OptionsError> {
        let mnemonics = self.mnemonics()?;
        let system = system
            .map(|source| System::assemble(source, &mnemonics))
            .transpose()
            .map_err(OptionsError::System)?;

        Ok(Setup {
            mnemonics,
            defines: parse_each(&self.defines)?,
            system: system.map(Arc::new),
            quirks: self.quirks,
        })
    }
}

impl From<&Setup> for MachineOptions {
    /// The options that would give this setup again.
    fn from(setup: &Setup) -> Self {
        let system = setup.system.as_ref();
        let system_name = system.map(|system| system.program.source.name.clone());
        Self {
            os: system_name.unwrap_or_default(),
            traps: setup.mnemonics.renames().map(ToString::to_string).collect(),
            defines: setup.defines.iter().map(ToString::to_string).collect(),
            quirks: setup.quirks,
        }
    }
}

/// Reads a list of renamed traps, or of definitions.
pub fn parse_each<T: FromStr<Err: Display>>(items: &[String]) -> Result<Vec<T>, OptionsError> {
    let parse = |written: &String| {
        let parsed = written.trim().parse::<T>();
        parsed.map_err(|cause| OptionsError::BadValue {
            written: written.clone(),
            cause: cause.to_string(),
        })
    };
    items.iter().map(parse).collect()
}

/// Settings and specifications may give assignments as a list of
/// `NAME=VALUE`, as a table, or as one alone.
pub fn assignments<'d, D: Deserializer<'d>>(from: D) -> Result<Vec<String>, D::Error> {
    let unquoted = |value: &Value| match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let entry = |(name, value): (&String, &Value)| format!("{name}={}", unquoted(value));

    Ok(match Value::deserialize(from)? {
        Value::Null => Vec::new(),
        Value::Object(table) => table.iter().map(entry).collect(),
        Value::Array(items) => items.iter().map(unquoted).collect(),
        single => vec![unquoted(&single)],
    })
}

/// Editors send `null` for a setting that was cleared.
fn text_or_null<'d, D: Deserializer<'d>>(from: D) -> Result<String, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

#[test]
fn a_setup_gives_back_the_options_that_made_it() {
    let options = MachineOptions {
        os: String::new(),
        traps: vec!["NOP0=ASL2".into(), "NOP=MULA:i,d,s".into()],
        defines: vec!["low=-3".into(), "mask=0x00F0".into()],
        quirks: true,
    };
    assert_eq!(MachineOptions::from(&options.setup(None).unwrap()), options);
}
