//! The debug adapter for microcode. It has no loops and no input, so a motion ends at once.

mod breakpoints;
mod inspect;
mod launch;

pub use breakpoints::CycleBreakpoint;
use serde_json::Value;

use super::error::RequestError;
use super::lines::Lines;
use super::wire::events::{Category, Event, Reason, Stopped};
use super::wire::replies::Reply;
use super::wire::requests::{Context, Evaluate, Launch, read};
use super::{Answer, DebugAdapter};
use crate::console;
use crate::console::micro::{MicroConsole, RunReport, ending, greeting};
use crate::micro::{Halt, Session, parse_field};
use crate::protocol::micro::MicroMoment;
use crate::text::{excerpt, visible};

/// The exit codes of `pep9 run`.
const EXIT_SUCCESS: u8 = 0;
const EXIT_FAILED: u8 = 1;

/// Microcode that has been launched.
pub struct MicroDebuggee {
    launch: Launch,
    session: Session,
    console: MicroConsole,
    lines: Lines,
}

impl DebugAdapter {
    fn microcode(&mut self) -> Result<&mut MicroDebuggee, RequestError> {
        self.microcode.as_mut().ok_or(RequestError::NoProgram)
    }

    pub(super) fn answer_for_microcode(&mut self, command: &str, arguments: &Value) -> Answer {
        match command {
            "continue" => {
                self.go_forward(usize::MAX)?;
                Ok(Reply::Continued {
                    all_threads_continued: true,
                })
            }
            "stepOut" => self.go_forward(usize::MAX),
            "next" | "stepIn" => self.go_forward(1),
            "stepBack" => self.go_back(1),
            "reverseContinue" => self.go_back(usize::MAX),
            "pause" => Ok(Reply::Done),

            "stackTrace" => {
                self.notice_microcode_edits();
                Ok(self.microcode()?.stack_trace(read(arguments)?))
            }
            "exceptionInfo" => self.microcode()?.exception(),
            "scopes" => Ok(inspect::scopes()),
            "variables" => self.microcode()?.variables(read(arguments)?),
            "evaluate" => self.evaluate_in_microcode(read(arguments)?),
            "completions" => Ok(Reply::Completions {
                targets: Vec::new(),
            }),
            "dataBreakpointInfo" => Ok(inspect::watchable(read(arguments)?)),
            "pep9/cycle" => {
                let moment = MicroMoment::of(&self.microcode()?.session);
                Ok(Reply::Cycle(Box::new(moment)))
            }

            "setVariable" | "setExpression" => Err(RequestError::SetInMicrocode),
            _ => Err(RequestError::NotForMicrocode(command.into())),
        }
    }

    fn notice_microcode_edits(&mut self) {
        if let Some(debuggee) = &mut self.microcode {
            debuggee.lines.notice_edits(&self.files, &mut self.outbox);
        }
    }

    /// A run stays after its last cycle, to be looked at. Going on from there ends the session.
    fn go_forward(&mut self, cycles: usize) -> Answer {
        let session = &mut self.microcode()?.session;
        if session.next_cycle().is_none() {
            let holds = session.outcome().holds();
            self.end_microcode(holds);
            return Ok(Reply::Done);
        }

        let halt = session.forward(cycles);
        self.halt(halt);
        Ok(Reply::Done)
    }

    fn go_back(&mut self, cycles: usize) -> Answer {
        let halt = self.microcode()?.session.backward(cycles);
        self.halt(halt);
        Ok(Reply::Done)
    }

    fn halt(&mut self, halt: Halt) {
        let mut stopped = Stopped::because(match halt {
            Halt::Stepped | Halt::AtEnd => Reason::Step,
            Halt::Breakpoint => Reason::Breakpoint,
            Halt::Watched(_) => Reason::DataBreakpoint,
            Halt::AtStart => Reason::Entry,
            Halt::Fault(_) => Reason::Exception,
        });
        let Some(MicroDebuggee { session, .. }) = &self.microcode else {
            return;
        };

        match halt {
            Halt::Breakpoint => stopped.hit_breakpoint_ids = Some(self.breakpoints_here()),
            Halt::Fault(fault) => stopped.text = Some(fault.to_string()),
            _ => {}
        }
        if session.next_cycle().is_none() {
            stopped.description = Some("Finished");
            self.outbox.say(&visible(&ending(session).join("\n")));
        }
        self.outbox.send(Event::Stopped(stopped));
    }

    /// Every test, as `pep9 run` does it.
    fn run_without_debugging(&mut self) {
        let Some(MicroDebuggee { session, .. }) = &self.microcode else {
            return;
        };

        let report = RunReport::of(&session.program, session.cpu.quirks);
        self.outbox.send(Event::Output {
            category: Category::Stdout,
            output: report.text,
        });
        self.end_microcode(report.holds);
    }

    fn end_microcode(&mut self, holds: bool) {
        let exit_code = if holds { EXIT_SUCCESS } else { EXIT_FAILED };
        self.outbox.send(Event::Exited { exit_code });
        self.terminate();
    }

    /// A register, a flag or a word of memory. In the REPL, a command of `pep9 debug` too.
    fn evaluate_in_microcode(&mut self, request: Evaluate) -> Answer {
        let line = request.expression.trim();
        let state = &self.microcode()?.session.cpu.state;

        // `c`, `n` and `s` are commands, and their capitals are flags.
        let is_repl = request.context == Some(Context::Repl);
        let is_command = is_repl && matches!(line, "c" | "n" | "s");
        match parse_field(line.trim_start_matches('$')) {
            Some(field) if !is_command => Ok(Reply::said(field.show(state.read(field)))),
            _ if is_repl => self.microcode_command(line),
            _ => Err(RequestError::NoField(excerpt(line))),
        }
    }

    fn microcode_command(&mut self, line: &str) -> Answer {
        let debuggee = self.microcode()?;
        let whereabouts = |session: &Session| (session.position(), session.title());
        let before = whereabouts(&debuggee.session);

        match debuggee.console.execute(&mut debuggee.session, line)? {
            console::Reply::Text(text) => {
                if whereabouts(&debuggee.session) != before {
                    self.outbox.send(Event::CONTINUED);
                    self.outbox
                        .send(Event::Stopped(Stopped::because(Reason::Step)));
                }
                self.mirror_cycle_breakpoints();
                return Ok(Reply::said(text));
            }
            console::Reply::Restart { then_continue } => {
                self.reload_microcode(None)?;
                if !then_continue {
                    self.stop_on_entry();
                    return Ok(Reply::said(greeting(&self.microcode()?.session)));
                }
                self.run_from_start();
            }
            console::Reply::Quit => self.end_microcode(true),
            console::Reply::Nothing | console::Reply::Moving => {}
        }
        Ok(Reply::said(""))
    }
}
