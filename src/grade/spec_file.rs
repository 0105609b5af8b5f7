//! A test specification as it is written in TOML.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SpecFile {
    pub program: Option<Text>,
    pub reference: Option<Text>,
    pub max_steps: Option<std::num::NonZeroU64>,
    #[serde(rename = "match")]
    pub matching: Option<Matching>,
    pub os: Option<Text>,
    /// This and `defines` are a list of `NAME=VALUE`, or a table.
    pub traps: Option<Spanned<Value>>,
    pub defines: Option<Spanned<Value>>,
    #[serde(default)]
    pub quirks: bool,
    #[serde(default)]
    pub require: Requirements,
    #[serde(default, rename = "case")]
    pub cases: Vec<Spanned<CaseFile>>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Requirements {
    pub recursion: Option<bool>,
    #[serde(default)]
    pub calls: Vec<String>,
    pub max_bytes: Option<usize>,
    #[serde(default)]
    pub clean: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CaseFile {
    pub name: Option<Text>,
    pub input: Option<Text>,
    pub input_file: Option<Text>,
    pub output: Option<Text>,
    pub output_file: Option<Text>,
    pub max_steps: Option<std::num::NonZeroU64>,
    #[serde(rename = "match")]
    pub matching: Option<Matching>,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub expect: BTreeMap<Text, Value>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Matching {
    #[default]
    Exact,
    Words,
    Contains,
    Regex,
}
