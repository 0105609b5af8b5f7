//! What the adapter says unasked.

use serde::Serialize;

use super::THREAD;
use super::replies::Breakpoint;

#[derive(Serialize)]
#[serde(
    tag = "event",
    content = "body",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Event {
    Initialized {},
    Output {
        category: Category,
        output: String,
    },
    Stopped(Stopped),
    Continued {
        thread_id: u32,
    },
    Invalidated {
        areas: [&'static str; 2],
    },
    Breakpoint {
        reason: Change,
        breakpoint: Breakpoint,
    },
    Exited {
        exit_code: u8,
    },
    Terminated {},
    /// The program waits for the request of the same name.
    #[serde(rename = "pep9/input")]
    NeedsInput {},
    #[serde(rename = "pep9/restarted")]
    Restarted {},
    /// The console's `restart` or `run`, for a client that carries them out itself.
    #[serde(rename = "pep9/restartAsked")]
    RestartAsked {
        then_continue: bool,
    },
}

impl Event {
    pub const CONTINUED: Self = Self::Continued { thread_id: THREAD };
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Category {
    /// The adapter's own words.
    Console,
    /// What the program printed.
    Stdout,
    /// What went wrong in a run without debugging, to be shown among its output.
    Stderr,
    /// For the client to show even when its console is hidden.
    Important,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    New,
    Changed,
    Removed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopped {
    pub reason: Reason,
    pub thread_id: u32,
    pub all_threads_stopped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hit_breakpoint_ids: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Stopped {
    pub fn because(reason: Reason) -> Self {
        Self {
            reason,
            thread_id: THREAD,
            all_threads_stopped: true,
            hit_breakpoint_ids: None,
            description: None,
            text: None,
        }
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    Entry,
    Step,
    Pause,
    Exception,
    Breakpoint,
    #[serde(rename = "instruction breakpoint")]
    InstructionBreakpoint,
    #[serde(rename = "function breakpoint")]
    FunctionBreakpoint,
    #[serde(rename = "data breakpoint")]
    DataBreakpoint,
}
