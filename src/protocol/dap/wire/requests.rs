//! The arguments of each request. Whatever a client may leave out is an
//! `Option`, because some send `null` for it.

use std::num::NonZeroUsize;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::protocol::MachineOptions;
use crate::protocol::dap::error::RequestError;
use crate::protocol::micro::{BusWidth, MicroCase};

pub fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T, RequestError> {
    // Lua has one notation for an empty list and an empty table.
    let is_absent = arguments.is_null() || arguments.as_array().is_some_and(Vec::is_empty);
    let none = Value::Object(Map::new());
    let given = if is_absent { &none } else { arguments };
    T::deserialize(given).map_err(RequestError::Malformed)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize {
    pub lines_start_at1: Option<bool>,
    pub columns_start_at1: Option<bool>,
    pub supports_invalidated_event: Option<bool>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: String,
    pub input: Option<String>,
    pub input_file: Option<String>,
    /// Whether the program finds the end of its input after what is given
    /// here, or asks for more.
    pub input_ends: Option<bool>,
    #[serde(default)]
    pub echo_input: bool,
    #[serde(default)]
    pub stop_on_entry: bool,
    /// STOP does not end the session, so that one can step back from it.
    #[serde(default)]
    pub stop_at_end: bool,
    #[serde(default)]
    pub no_debug: bool,
    /// The client reads output from `pep9/view`, and wants no events for it.
    #[serde(default)]
    pub quiet: bool,
    pub checks: Option<bool>,
    pub max_steps: Option<u64>,
    /// The moment to begin at, after `pep9/reopen`.
    #[serde(skip)]
    pub reopens_at: Option<Travel>,
    #[serde(flatten)]
    pub microcode: MicroLaunch,
    #[serde(flatten)]
    pub settings: MachineOptions,
}

/// What a launch says about microcode. It starts from one of `test`, `counterexample` and `case`.
#[derive(Clone, PartialEq, Deserialize)]
pub struct MicroLaunch {
    pub bus: Option<BusWidth>,
    /// One of the file's tests, counting from 1.
    pub test: Option<NonZeroUsize>,
    pub counterexample: Option<bool>,
    /// The instruction for the counterexample, in place of the one that a comment names.
    pub implements: Option<String>,
    /// The extension's own.
    pub case: Option<MicroCase>,
}

#[derive(Deserialize)]
pub struct Restart {
    /// They take the place of those of the launch.
    pub arguments: Option<Launch>,
}

#[derive(Default, Deserialize)]
pub struct SourceName {
    pub path: Option<String>,
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub struct SetLineBreakpoints {
    #[serde(default)]
    pub source: SourceName,
    pub breakpoints: Option<Vec<Wish<AtLine>>>,
    /// The protocol's older form.
    pub lines: Option<Vec<u32>>,
}

/// All the breakpoints of one kind that are not tied to a file.
#[derive(Deserialize)]
pub struct SetBreakpoints<Where> {
    pub breakpoints: Option<Vec<Wish<Where>>>,
}

/// One breakpoint, as the client asks for it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wish<Where> {
    #[serde(flatten)]
    pub at: Where,
    pub condition: Option<String>,
    pub hit_condition: Option<String>,
}

#[derive(Deserialize)]
pub struct AtLine {
    pub line: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AtInstruction {
    pub instruction_reference: String,
    pub offset: Option<i64>,
}

#[derive(Deserialize)]
pub struct AtLabel {
    pub name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OnData {
    pub data_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackTrace {
    pub start_frame: Option<usize>,
    pub levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scopes {
    pub frame_id: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Variables {
    pub variables_reference: usize,
    pub filter: Option<Filter>,
    pub start: Option<usize>,
    pub count: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Filter {
    Indexed,
    Named,
}

/// A child of a container, or else an expression in a frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VariableName {
    #[serde(alias = "expression")]
    pub name: String,
    pub variables_reference: Option<usize>,
    pub frame_id: Option<usize>,
}

/// For both `setVariable` and `setExpression`.
#[derive(Deserialize)]
pub struct Assign {
    #[serde(flatten)]
    pub variable: VariableName,
    pub value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    pub expression: String,
    pub frame_id: Option<usize>,
    pub context: Option<Context>,
    /// The page's options may have changed since the launch, so it carries out `restart` itself.
    #[serde(default)]
    pub client_restarts: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Context {
    Repl,
    Watch,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub struct Completions {
    pub text: String,
    pub column: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MemoryStart {
    pub memory_reference: String,
    pub offset: Option<i64>,
}

#[derive(Deserialize)]
pub struct ReadMemory {
    #[serde(flatten)]
    pub start: MemoryStart,
    pub count: i64,
}

#[derive(Deserialize)]
pub struct WriteMemory {
    #[serde(flatten)]
    pub start: MemoryStart,
    /// In base 64.
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Disassemble {
    #[serde(flatten)]
    pub start: MemoryStart,
    pub instruction_offset: Option<i64>,
    pub instruction_count: i64,
}

/// For `pep9/input`. With no text, the input ends.
#[derive(Deserialize)]
pub struct Input {
    pub text: Option<String>,
}

/// For `pep9/address`: a variable, a number or an expression, as the console's
/// `x` takes them.
#[derive(Deserialize)]
pub struct AddressOf {
    pub place: String,
}

/// The motions that DAP has no request for.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "to", rename_all = "camelCase")]
pub enum Travel {
    BackOver,
    Step {
        step: f64,
    },
    /// Just after that many moves of the Towers of Hanoi.
    Move {
        moves: u32,
    },
    /// These three go back to the instruction that wrote something.
    Memory {
        address: u16,
        size: u16,
    },
    Register {
        name: String,
    },
    Output {
        index: f64,
    },
}
