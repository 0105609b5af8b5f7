//! The machine's options, as editors and the page give them.

use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Files;
use crate::diagnostic::{Report, Source};
use crate::image::{Image, Setup, System};
use crate::isa::{Mnemonics, TrapRename};
use crate::text::{LARGEST_FILE, excerpt};

#[derive(Clone, Default, Deserialize, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Settings {
    /// The file of an operating system. Empty for the built-in traps.
    #[serde(deserialize_with = "or_default")]
    pub os: String,
    #[serde(deserialize_with = "assignments")]
    pub traps: Vec<String>,
    #[serde(deserialize_with = "assignments")]
    pub defines: Vec<String>,
    pub quirks: bool,
}

fn or_default<'d, D: Deserializer<'d>>(from: D) -> Result<String, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

/// A list of `NAME=VALUE`, or a table, as in a test specification.
fn assignments<'d, D: Deserializer<'d>>(from: D) -> Result<Vec<String>, D::Error> {
    let bare = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    Ok(match Value::deserialize(from)? {
        Value::Null => Vec::new(),
        Value::Object(table) => table
            .iter()
            .map(|(name, value)| format!("{name}={}", bare(value)))
            .collect(),
        Value::Array(items) => items.iter().map(bare).collect(),
        single => vec![bare(&single)],
    })
}

fn parse_each<T: FromStr<Err: ToString>>(items: &[String]) -> Result<Vec<T>, String> {
    items
        .iter()
        .map(|item| {
            item.trim()
                .parse()
                .map_err(|error: T::Err| format!("`{}`: {}", excerpt(item), error.to_string()))
        })
        .collect()
}

pub fn read_source(files: &Files, path: &str) -> Result<Arc<Source>, String> {
    let bytes = files(path)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(format!(
            "{path} is larger than the limit of {} MiB",
            LARGEST_FILE >> 20
        ));
    }
    Ok(Source::decode(path, &bytes))
}

impl Settings {
    pub(super) fn setup(&self, files: &Files) -> Result<Setup, String> {
        let mnemonics = Mnemonics::default()
            .and(&parse_each::<TrapRename>(&self.traps)?)
            .map_err(|error| error.to_string())?;
        let assemble = || {
            System::assemble(&read_source(files, &self.os)?, &mnemonics)
                .map_err(|error| format!("the operating system is not usable:\n{error}"))
        };
        let system = (!self.os.is_empty())
            .then(assemble)
            .transpose()?
            .map(Arc::new);
        Ok(Setup {
            mnemonics,
            defines: parse_each(&self.defines)?,
            system,
            quirks: self.quirks,
        })
    }

    /// Source or object code, with its warnings.
    pub(super) fn load(&self, files: &Files, path: &str) -> Result<(Image, Report), String> {
        let (image, warnings) = self
            .setup(files)?
            .load(&read_source(files, path)?)
            .map_err(|error| error.to_string())?;
        Ok((image.with_disassembly(path), warnings))
    }
}
