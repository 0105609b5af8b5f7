//! The debug adapter. While a motion is under way, the host calls [`DebugAdapter::tick`] between messages.

mod breakpoints;
mod frames;
mod launch;
mod memory;
mod repl;
mod running;
mod variables;

use breakpoints::Requested;
use launch::Launch;
pub use running::Travel;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use variables::Container;

use super::Files;
use crate::console::Console;
use crate::debug::{Arrival, Motion, Session};

const THREAD: u32 = 1;

type Answer = Result<Value, String>;

/// A program that has been launched.
struct Debuggee {
    launch: Launch,
    session: Session,
    console: Console,
    /// Why it stands where it does.
    arrival: Option<Arrival>,
    is_waiting_for_input: bool,
    /// What each `variablesReference` stands for, until the program moves.
    containers: Vec<Container>,
}

impl Debuggee {
    /// Forgets what held only where it stood.
    fn depart(&mut self) {
        (self.arrival, self.is_waiting_for_input, self.containers) = (None, false, Vec::new());
    }
}

pub struct DebugAdapter {
    files: Files,
    /// Gives every name of one file the same spelling.
    pub locate: fn(&str) -> String,
    debuggee: Option<Debuggee>,
    breakpoints: Vec<Requested>,
    last_id: u32,
    is_configured: bool,
    /// What the client calls the first line and the first column.
    first_line: u32,
    first_column: u32,
    takes_invalidated: bool,
    sequence: u32,
    events: Vec<Value>,
    pub is_disconnected: bool,
}

fn read<T: DeserializeOwned>(arguments: &Value) -> Result<T, String> {
    T::deserialize(arguments).map_err(|error| error.to_string())
}

fn text<'a>(arguments: &'a Value, key: &str) -> Result<&'a str, String> {
    arguments[key]
        .as_str()
        .ok_or_else(|| format!("`{key}` is missing"))
}

impl DebugAdapter {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            locate: str::to_owned,
            debuggee: None,
            breakpoints: Vec::new(),
            last_id: 0,
            is_configured: false,
            first_line: 1,
            first_column: 1,
            takes_invalidated: false,
            sequence: 0,
            events: Vec::new(),
            is_disconnected: false,
        }
    }

    pub fn handle(&mut self, message: &str) -> Vec<String> {
        let request = serde_json::from_str::<Value>(message)
            .map_err(|error| format!("the message is not JSON: {error}"));
        if request
            .as_ref()
            .is_ok_and(|message| message["type"] == "response")
        {
            return Vec::new();
        }
        let outcome = request
            .as_ref()
            .map_err(String::clone)
            .and_then(|request| self.request(text(request, "command")?, &request["arguments"]));
        let request = request.unwrap_or_default();
        let mut response = json!({
            "type": "response",
            "request_seq": request["seq"].as_u64().unwrap_or(0),
            "command": request["command"].as_str().unwrap_or_default(),
            "success": outcome.is_ok(),
        });
        match outcome {
            Ok(Value::Null) => {}
            Ok(body) => response["body"] = body,
            Err(why) => {
                let (why, is_launch) = (crate::text::visible(&why), request["command"] == "launch");
                let error = json!({ "id": 1, "format": "{_why}", "variables": { "_why": why }, "showUser": is_launch });
                (response["message"], response["body"]) = (why.into(), json!({ "error": error }));
            }
        }
        self.events.insert(0, response);
        self.flush()
    }

    fn flush(&mut self) -> Vec<String> {
        let numbered = self.events.drain(..).map(|mut message| {
            self.sequence += 1;
            message["seq"] = self.sequence.into();
            message.to_string()
        });
        numbered.collect()
    }

    fn event(&mut self, name: &str, body: Value) {
        self.events
            .push(json!({ "type": "event", "event": name, "body": body }));
    }

    fn say(&mut self, text: &str) {
        self.event(
            "output",
            json!({ "category": "console", "output": format!("{text}\n") }),
        );
    }

    /// After a change by hand. One to PC or SP moves the frames too.
    fn invalidate(&mut self) {
        if self.takes_invalidated {
            self.event("invalidated", json!({ "areas": ["stacks", "variables"] }));
        }
    }

    fn debuggee(&mut self) -> Result<&mut Debuggee, String> {
        self.debuggee
            .as_mut()
            .ok_or_else(|| "no program is running".into())
    }

    fn request(&mut self, command: &str, arguments: &Value) -> Answer {
        match command {
            "initialize" => Ok(self.initialize(arguments)),
            "launch" => self
                .launch(arguments)
                .map(|()| self.begin())
                .map(|()| Value::Null),
            "configurationDone" => {
                if !std::mem::replace(&mut self.is_configured, true) {
                    self.begin();
                }
                Ok(Value::Null)
            }
            "restart" => self
                .restart(arguments)
                .map(|()| self.begin())
                .map(|()| Value::Null),
            "terminate" | "disconnect" => {
                self.is_disconnected = command == "disconnect";
                if self.debuggee.take().is_some() {
                    self.event("terminated", json!({}));
                }
                Ok(Value::Null)
            }
            "setBreakpoints"
            | "setInstructionBreakpoints"
            | "setFunctionBreakpoints"
            | "setDataBreakpoints" => self.set_breakpoints(command, arguments),
            "setExceptionBreakpoints" => Ok(json!({})),
            "threads" => Ok(json!({ "threads": [{ "id": THREAD, "name": "Pep/9" }] })),
            "continue" => self
                .resume(Motion::Continue)
                .map(|_| json!({ "allThreadsContinued": true })),
            "next" => self.resume(Motion::Over(1)),
            "stepIn" => self.resume(Motion::Step(1)),
            "stepOut" => {
                // The main program has nowhere to return to, so it runs on.
                let has_call = self.debuggee()?.session.state().calls.depth() > 0;
                self.resume(if has_call {
                    Motion::Out
                } else {
                    Motion::Continue
                })
            }
            "stepBack" => self.resume(Motion::Back(1)),
            "reverseContinue" => self.resume(Motion::RunBack),
            "pause" => self.pause(),
            "evaluate" => self.evaluate(arguments),
            "pep9/travel" => self.travel(read(arguments)?),
            "pep9/input" => self.give_input(arguments["text"].as_str()),
            "stackTrace" => {
                let first = (self.first_line, self.first_column);
                Ok(self.debuggee()?.stack_trace(arguments, first))
            }
            _ => self.look(command, arguments),
        }
    }

    /// The requests that need nothing but the debuggee.
    fn look(&mut self, command: &str, arguments: &Value) -> Answer {
        let (first_line, first_column) = (self.first_line, self.first_column);
        match command {
            "scopes" => Ok(self.debuggee()?.scopes(arguments)),
            "variables" => self.debuggee()?.variables(arguments),
            "setVariable" | "setExpression" => self
                .debuggee()?
                .assign(arguments)
                .inspect(|_| self.invalidate()),
            "dataBreakpointInfo" => self.debuggee()?.watchable(arguments),
            "completions" => self.debuggee()?.completions(arguments, first_column),
            "exceptionInfo" => self.debuggee()?.exception(),
            "source" => Ok(
                json!({ "content": self.debuggee()?.session.image().shown().map(|program| program.source.text()) }),
            ),
            "pep9/address" => self.debuggee()?.address_of(text(arguments, "place")?),
            "readMemory" => self.debuggee()?.read_memory(arguments),
            "writeMemory" => self
                .debuggee()?
                .write_memory(arguments)
                .inspect(|_| self.invalidate()),
            "disassemble" => self.debuggee()?.disassemble(arguments, first_line),
            "pep9/view" => {
                let Debuggee {
                    session,
                    arrival,
                    is_waiting_for_input,
                    ..
                } = self.debuggee()?;
                let wanted = if arguments.is_null() {
                    Default::default()
                } else {
                    read(arguments)?
                };
                Ok(json!(super::view::of(
                    session,
                    arrival.as_ref(),
                    *is_waiting_for_input,
                    &wanted
                )))
            }
            _ => Err(format!("`{command}` is not supported")),
        }
    }

    fn initialize(&mut self, arguments: &Value) -> Value {
        *self = Self {
            sequence: self.sequence,
            locate: self.locate,
            ..Self::new(self.files.clone())
        };
        self.takes_invalidated = arguments["supportsInvalidatedEvent"] == true;
        [self.first_line, self.first_column] =
            ["linesStartAt1", "columnsStartAt1"].map(|key| u32::from(arguments[key] != false));
        self.event("initialized", json!({}));
        let supported = [
            "ConfigurationDoneRequest",
            "ConditionalBreakpoints",
            "HitConditionalBreakpoints",
            "FunctionBreakpoints",
            "InstructionBreakpoints",
            "DataBreakpoints",
            "StepBack",
            "RestartRequest",
            "TerminateRequest",
            "SetVariable",
            "SetExpression",
            "EvaluateForHovers",
            "CompletionsRequest",
            "ExceptionInfoRequest",
            "ReadMemoryRequest",
            "WriteMemoryRequest",
            "DisassembleRequest",
            "SteppingGranularity",
            "DelayedStackTraceLoading",
        ];
        supported
            .into_iter()
            .map(|feature| (format!("supports{feature}"), true))
            .collect()
    }
}
