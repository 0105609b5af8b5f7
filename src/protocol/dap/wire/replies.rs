//! The body of each response.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::protocol::dap::{KeptCase, RunProfile};
use crate::protocol::micro::MicroMoment;
use crate::protocol::view::View;

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Reply {
    /// The response has no body.
    Done,
    /// The response has a body with nothing in it.
    Empty {},
    Refusal {
        error: ErrorMessage,
        /// Not of the protocol. The extension takes the cursor there.
        #[serde(skip_serializing_if = "Option::is_none")]
        first_mistake: Option<FirstMistake>,
    },
    Capabilities(BTreeMap<&'static str, bool>),
    Breakpoints {
        breakpoints: Vec<Breakpoint>,
    },
    Threads {
        threads: [Thread; 1],
    },
    Continued {
        all_threads_continued: bool,
    },
    StackTrace {
        stack_frames: Vec<StackFrame>,
        total_frames: usize,
    },
    Scopes {
        scopes: Vec<ScopeEntry>,
    },
    Variables {
        variables: Vec<VariableEntry>,
    },
    Evaluated {
        result: String,
        #[serde(flatten)]
        details: ValueDetails,
    },
    Assigned {
        value: String,
        #[serde(flatten)]
        details: ValueDetails,
    },
    Watchable {
        data_id: String,
        description: String,
        access_types: [&'static str; 1],
    },
    Unwatchable {
        /// The protocol asks for `null` here.
        data_id: (),
        description: String,
    },
    Completions {
        targets: Vec<Completion>,
    },
    Exception {
        exception_id: &'static str,
        description: String,
        break_mode: &'static str,
        details: ExceptionDetails,
    },
    Source {
        content: Option<String>,
    },
    Memory {
        address: String,
        /// In base 64.
        data: String,
        unreadable_bytes: i64,
    },
    Written {
        bytes_written: usize,
    },
    Instructions {
        instructions: Vec<InstructionRow>,
    },
    Address(u16),
    View(Box<View>),
    Cycle(Box<MicroMoment>),
    Profile(Box<RunProfile>),
    Kept(KeptCase),
}

impl Reply {
    pub fn is_done(&self) -> bool {
        matches!(self, Self::Done)
    }

    pub fn refusal(why: String, first_mistake: Option<FirstMistake>, show_user: bool) -> Self {
        // The text goes in a variable, since braces in the format would be expanded.
        let error = ErrorMessage {
            id: 1,
            format: "{_why}",
            variables: ErrorVariables { why },
            show_user,
        };
        Self::Refusal {
            error,
            first_mistake,
        }
    }

    /// An answer in the debug console that is only words.
    pub fn said(text: impl Into<String>) -> Self {
        Self::Evaluated {
            result: text.into(),
            details: ValueDetails::default(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorMessage {
    id: u32,
    format: &'static str,
    variables: ErrorVariables,
    show_user: bool,
}

#[derive(Serialize)]
struct ErrorVariables {
    #[serde(rename = "_why")]
    why: String,
}

/// The first error of a program that cannot be launched.
#[derive(Serialize)]
pub struct FirstMistake {
    pub path: String,
    /// Both count from 1.
    pub line: u32,
    pub column: u32,
    pub message: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Breakpoint {
    pub id: u32,
    pub verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction_reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceFile>,
    /// Not of the protocol. The page reads it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum SourceFile {
    Real {
        name: String,
        path: String,
    },
    /// The client gets its text with a `source` request.
    Made {
        name: String,
        source_reference: u32,
        origin: &'static str,
    },
}

#[derive(Serialize)]
pub struct Thread {
    pub id: u32,
    pub name: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StackFrame {
    pub id: usize,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceFile>,
    /// Both are 0 where there is no source.
    pub line: u32,
    pub column: u32,
    /// Empty for microcode, which lies at no address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub instruction_pointer_reference: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScopeEntry {
    pub name: &'static str,
    pub presentation_hint: String,
    pub variables_reference: usize,
    pub expensive: bool,
}

#[derive(Serialize)]
pub struct VariableEntry {
    pub name: String,
    pub value: String,
    #[serde(flatten)]
    pub details: ValueDetails,
}

/// What goes with the text of a value, wherever one is sent.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ValueDetails {
    /// It is 0 for a value with no parts.
    pub variables_reference: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_variables: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_reference: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub size: Option<String>,
}

#[derive(Serialize)]
pub struct Completion {
    pub label: String,
    /// How much before the cursor it replaces. Clients disagree on what `start`
    /// counts from, so that is not sent.
    pub length: usize,
}

#[derive(Serialize)]
pub struct ExceptionDetails {
    pub message: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InstructionRow {
    pub address: String,
    pub instruction: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction_bytes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub presentation_hint: Option<&'static str>,
}
