//! A test specification as it is written in TOML.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::Deserialize;
use toml::{Spanned, Value};

pub type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SpecFile {
    pub program: Option<Text>,
    pub reference: Option<Text>,
    pub starter: Option<Text>,
    pub parts: Option<Spanned<Vec<Text>>>,
    pub max_steps: Option<NonZeroU64>,
    #[serde(rename = "match")]
    pub matching: Option<Matching>,
    pub ignore: Option<Vec<Ignored>>,
    pub visibility: Option<Visibility>,
    pub submission: Option<Spanned<SubmissionKind>>,
    pub file: Option<String>,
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
    #[serde(default, rename = "check")]
    pub checks: Vec<Spanned<CheckFile>>,
    #[serde(default, rename = "manual")]
    pub manuals: Vec<ManualFile>,
}

impl SpecFile {
    pub fn takes_systems(&self) -> bool {
        self.submission.as_ref().map(Spanned::get_ref) == Some(&SubmissionKind::Os)
    }
}

#[derive(Clone, Default, Deserialize, PartialEq)]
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
    pub inputs: Option<Text>,
    pub repeat: Option<Spanned<u32>>,
    pub seed: Option<Spanned<i64>>,
    pub output: Option<Text>,
    pub output_file: Option<Text>,
    pub outputs: Option<Spanned<Vec<Text>>>,
    pub program: Option<Text>,
    pub call: Option<Text>,
    pub args: Option<Spanned<Vec<Spanned<Value>>>>,
    pub returns: Option<Spanned<Value>>,
    #[serde(default)]
    pub registers: BTreeMap<Text, Value>,
    #[serde(default)]
    pub globals: BTreeMap<Text, Value>,
    pub max_steps: Option<NonZeroU64>,
    #[serde(rename = "match")]
    pub matching: Option<Matching>,
    pub ignore: Option<Vec<Ignored>>,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub bonus: bool,
    pub hidden: Option<Spanned<bool>>,
    pub visibility: Option<Visibility>,
    #[serde(default)]
    pub expect: BTreeMap<Text, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CheckFile {
    pub name: Option<Text>,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub bonus: bool,
    pub visibility: Option<Visibility>,
    pub recursive: Option<Spanned<Value>>,
    #[serde(default)]
    pub calls: Vec<String>,
    #[serde(default)]
    pub uses: Vec<Text>,
    #[serde(default)]
    pub forbid: Vec<Text>,
    pub max_bytes: Option<usize>,
    #[serde(default)]
    pub clean: bool,
    #[serde(default)]
    pub lint: bool,
    pub hanoi: Option<HanoiLayout>,
    pub hanoi_part: Option<Spanned<HanoiPart>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ManualFile {
    pub name: Text,
    pub points: Spanned<f64>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Matching {
    #[default]
    Exact,
    Words,
    Contains,
    Regex,
    Numbers,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Ignored {
    Prompts,
    Case,
}

#[derive(Clone, Copy, Default, Deserialize, serde::Serialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum SubmissionKind {
    Source,
    Object,
    Os,
    Microcode,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum HanoiLayout {
    Either,
    Horizontal,
    Vertical,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum HanoiPart {
    Moves,
    Rods,
    Total,
}
