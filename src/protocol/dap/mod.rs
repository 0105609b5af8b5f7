//! The debug adapter. While a motion is under way, the host calls
//! [`DebugAdapter::tick`] between messages.
//!
//! To add a request, give its arguments a type in `wire/requests.rs` and its
//! answer a variant in `wire/replies.rs`, and name it in `answer` below.

mod breakpoint;
mod breakpoints;
mod ended;
mod error;
mod frames;
mod keep;
mod launch;
mod lines;
mod memory;
mod micro;
mod profile;
mod repl;
mod running;
mod stopping;
mod variables;
mod wire;

use serde_json::Value;

use super::{Files, view};
use crate::console::Console;
use crate::debug::{Arrival, Motion, Session};
use crate::hanoi::follow::MoveReader;
use crate::run::Profile;
use breakpoint::Requested;
use error::RequestError;
pub use keep::{KeepWanted, KeptCase};
use lines::Lines;
use micro::{CycleBreakpoint, MicroDebuggee};
pub use profile::{ProfileWanted, RunProfile};
use variables::Container;
use wire::events::Event;
use wire::replies::{Reply, Thread};
pub use wire::requests::Travel;
use wire::requests::{Initialize, Input, Launch, Restart, read};
use wire::{Incoming, Numbering, Outbox, Response, THREAD};

type Answer = Result<Reply, RequestError>;

const CAPABILITIES: [&str; 19] = [
    "supportsConfigurationDoneRequest",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsFunctionBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsDataBreakpoints",
    "supportsStepBack",
    "supportsRestartRequest",
    "supportsTerminateRequest",
    "supportsSetVariable",
    "supportsSetExpression",
    "supportsEvaluateForHovers",
    "supportsCompletionsRequest",
    "supportsExceptionInfoRequest",
    "supportsReadMemoryRequest",
    "supportsWriteMemoryRequest",
    "supportsDisassembleRequest",
    "supportsSteppingGranularity",
    "supportsDelayedStackTraceLoading",
];

/// A program that has been launched.
struct Debuggee {
    launch: Launch,
    session: Session,
    console: Console,
    lines: Lines,
    /// Why it stands where it does.
    arrival: Option<Arrival>,
    is_waiting_for_input: bool,
    /// What each `variablesReference` stands for, until the program moves.
    containers: Vec<Container>,
    /// Made only when a client asks for it.
    profile: Option<Profile>,
    move_reader: MoveReader,
}

impl Debuggee {
    /// Forgets what held only where it stood.
    fn depart(&mut self) {
        self.arrival = None;
        self.is_waiting_for_input = false;
        self.containers.clear();
    }

    fn view(&mut self, wanted: &view::Wanted) -> Reply {
        let arrival = self.arrival.as_ref();
        let seen = view::of(
            &self.session,
            arrival,
            self.is_waiting_for_input,
            wanted,
            &mut self.move_reader,
        );
        Reply::View(Box::new(seen))
    }
}

pub struct DebugAdapter {
    files: Files,
    /// Gives every name of one file the same spelling.
    pub locate: fn(&str) -> String,
    debuggee: Option<Debuggee>,
    /// In its place, when what was launched is microcode.
    microcode: Option<MicroDebuggee>,
    ended: Option<Debuggee>,
    breakpoints: Vec<Requested>,
    cycle_breakpoints: Vec<CycleBreakpoint>,
    last_breakpoint_id: u32,
    /// Whether the client has sent all its breakpoints, so that a run may begin.
    is_configured: bool,
    numbering: Numbering,
    takes_invalidated: bool,
    outbox: Outbox,
    pub is_disconnected: bool,
}

impl DebugAdapter {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            locate: str::to_owned,
            debuggee: None,
            microcode: None,
            ended: None,
            breakpoints: Vec::new(),
            cycle_breakpoints: Vec::new(),
            last_breakpoint_id: 0,
            is_configured: false,
            numbering: Numbering::default(),
            takes_invalidated: false,
            outbox: Outbox::default(),
            is_disconnected: false,
        }
    }

    /// Gives the response, and then the events that the request caused.
    pub fn handle(&mut self, message: &str) -> Vec<String> {
        let response = match serde_json::from_str::<Incoming>(message) {
            Ok(incoming) if incoming.kind == "response" => return Vec::new(),
            Ok(request) => {
                let outcome = self.answer(&request.command, &request.arguments);
                Response::to(request, outcome)
            }
            Err(error) => Response::to(Incoming::default(), Err(RequestError::NotARequest(error))),
        };

        self.outbox.respond(response);
        self.outbox.take()
    }

    fn answer(&mut self, command: &str, arguments: &Value) -> Answer {
        match command {
            "initialize" => Ok(self.initialize(read(arguments)?)),
            "launch" => self.launch(read(arguments)?),
            "pep9/reopen" => self.reopen(read(arguments)?),
            "configurationDone" => Ok(self.finish_configuration()),
            "restart" if self.microcode.is_some() => self.restart_microcode(read(arguments)?),
            "restart" => self.restart(read::<Restart>(arguments)?.arguments),
            "terminate" => Ok(self.terminate()),
            "disconnect" => {
                self.is_disconnected = true;
                Ok(self.terminate())
            }

            "setBreakpoints" => Ok(self.break_at_lines(read(arguments)?)),
            "setInstructionBreakpoints" => self.break_at_instructions(read(arguments)?),
            "setFunctionBreakpoints" => Ok(self.break_at_labels(read(arguments)?)),
            "setDataBreakpoints" if self.microcode.is_some() => self.watch_fields(read(arguments)?),
            "setDataBreakpoints" => Ok(self.break_on_data(read(arguments)?)),
            "setExceptionBreakpoints" => Ok(Reply::Empty {}),
            "threads" => Ok(threads()),

            _ if self.microcode.is_some() => self.answer_for_microcode(command, arguments),

            "dataBreakpointInfo" => Ok(self.debuggee()?.watchable(read(arguments)?)),

            "continue" => self.run_on(),
            "next" => self.resume(Motion::Over(1)),
            "stepIn" => self.resume(Motion::Step(1)),
            "stepOut" => self.step_out(),
            "stepBack" => self.resume(Motion::Back(1)),
            "reverseContinue" => self.resume(Motion::RunBack),
            "pause" => self.pause(),
            "pep9/travel" => self.travel(read(arguments)?),
            "pep9/input" => self.give_input(read::<Input>(arguments)?.text),

            "stackTrace" => {
                self.notice_edits();
                Ok(self.debuggee()?.stack_trace(read(arguments)?))
            }
            "source" => Ok(self.debuggee()?.shown_text()),
            "exceptionInfo" => self.debuggee()?.exception(),
            "scopes" => Ok(self.debuggee()?.scopes(read(arguments)?)),
            "variables" => self.debuggee()?.variables(read(arguments)?),
            "evaluate" => self.evaluate(read(arguments)?),
            "completions" => Ok(self.debuggee()?.completions(read(arguments)?)),
            "readMemory" => self.debuggee()?.read_memory(read(arguments)?),
            "disassemble" => self.debuggee()?.disassemble(read(arguments)?),
            "pep9/address" => self.debuggee()?.address_of(read(arguments)?),
            "pep9/profile" => self.latest_run()?.profile(read(arguments)?),
            "pep9/keep" => self.latest_run()?.keep(read(arguments)?),
            "pep9/view" => Ok(self.latest_run()?.view(&read(arguments)?)),

            "setVariable" | "setExpression" => {
                let assigned = self.debuggee()?.assign(read(arguments)?)?;
                self.invalidate();
                Ok(assigned)
            }
            "writeMemory" => {
                let written = self.debuggee()?.write_memory(read(arguments)?)?;
                self.invalidate();
                Ok(written)
            }

            _ => Err(RequestError::Unsupported(command.into())),
        }
    }

    fn debuggee(&mut self) -> Result<&mut Debuggee, RequestError> {
        self.debuggee.as_mut().ok_or(RequestError::NoProgram)
    }

    /// Starts afresh: the page uses one adapter for run after run.
    fn initialize(&mut self, client: Initialize) -> Reply {
        let first = |starts_at_1: Option<bool>| u32::from(starts_at_1.unwrap_or(true));
        *self = Self {
            outbox: std::mem::take(&mut self.outbox),
            locate: self.locate,
            ended: self.ended.take(),
            numbering: Numbering {
                first_line: first(client.lines_start_at1),
                first_column: first(client.columns_start_at1),
            },
            takes_invalidated: client.supports_invalidated_event.unwrap_or(false),
            ..Self::new(self.files.clone())
        };

        self.outbox.send(Event::Initialized {});
        Reply::Capabilities(CAPABILITIES.map(|name| (name, true)).into())
    }

    fn notice_edits(&mut self) {
        let Some(debuggee) = &mut self.debuggee else {
            return;
        };
        debuggee.lines.notice_edits(&self.files, &mut self.outbox);
    }

    /// After a change by hand. One to PC or SP moves the frames too.
    fn invalidate(&mut self) {
        if self.takes_invalidated {
            let areas = ["stacks", "variables"];
            self.outbox.send(Event::Invalidated { areas });
        }
    }
}

fn threads() -> Reply {
    let machine = Thread {
        id: THREAD,
        name: "Pep/9",
    };
    Reply::Threads { threads: [machine] }
}
