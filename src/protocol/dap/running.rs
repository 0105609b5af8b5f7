//! Motions, and the input and output on the way.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, DebugAdapter, Debuggee, THREAD};
use crate::debug::{Arrival, Cause, Event, Motion, MotionError, Origin};
use crate::diagnostic::Diagnostic;
use crate::inspect::CpuPart;
use crate::isa::{Address, Extent};
use crate::machine::Typed;
use crate::protocol::view;
use crate::run::Ending;
use crate::text::{latin1_to_string, string_to_latin1};

/// A few milliseconds' worth, so that `pause` is answered at once.
const SLICE: u64 = 1 << 18;
/// What to type in a console to end the input.
pub const END_OF_INPUT: &str = "^D";

/// The motions that DAP has no request for.
#[derive(Deserialize)]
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

impl Debuggee {
    /// The finding or the fault that it has stopped at.
    fn trouble(&self) -> Option<Diagnostic> {
        view::trouble(&self.session, self.arrival.as_ref()?)
    }

    pub(super) fn exception(&self) -> Answer {
        let trouble = self
            .trouble()
            .ok_or("the program has not stopped at a mistake")?;
        let description = [&trouble.message]
            .into_iter()
            .chain(&trouble.help)
            .cloned()
            .collect::<Vec<_>>()
            .join("\n");
        let (id, details) = (trouble.code, json!({ "message": trouble.to_string() }));
        Ok(
            json!({ "exceptionId": id, "description": description, "breakMode": "always", "details": details }),
        )
    }
}

impl DebugAdapter {
    pub fn is_busy(&self) -> bool {
        self.debuggee
            .as_ref()
            .is_some_and(|it| it.session.is_moving() && !it.is_waiting_for_input)
    }

    pub fn tick(&mut self) -> Vec<String> {
        let Some(debuggee) = self.debuggee.as_mut().filter(|it| !it.is_waiting_for_input) else {
            return Vec::new();
        };
        let (event, is_quiet) = (debuggee.session.poll(SLICE), debuggee.launch.quiet);
        debuggee.is_waiting_for_input = matches!(event, Event::NeedsInput);
        let printed = debuggee.session.take_fresh_output();
        if !printed.is_empty() && !is_quiet {
            self.event(
                "output",
                json!({ "category": "stdout", "output": latin1_to_string(&printed) }),
            );
        }
        match event {
            Event::Stopped(arrival) => self.arrive(arrival),
            Event::NeedsInput => {
                if !is_quiet {
                    self.say(&format!(
                        "The program is waiting for input: type a line here, or {END_OF_INPUT} to end it."
                    ));
                }
                self.event("pep9/input", json!({}));
            }
            Event::Idle | Event::Running => {}
        }
        self.flush()
    }

    pub(super) fn resume(&mut self, motion: Motion) -> Answer {
        let debuggee = self.debuggee()?;
        let is_at_limit = debuggee
            .arrival
            .as_ref()
            .is_some_and(|it| it.cause == Some(Cause::Ended(Ending::StepLimit)));
        let started = if is_at_limit && motion.is_forward() {
            Err(MotionError::Ended)
        } else {
            debuggee.session.start(motion)
        };
        match started {
            Ok(()) => debuggee.depart(),
            Err(MotionError::Ended) if !debuggee.launch.stop_at_end => self.exit(),
            Err(error) => return Err(error.to_string()),
        }
        Ok(Value::Null)
    }

    pub(super) fn travel(&mut self, travel: Travel) -> Answer {
        let motion = match travel {
            Travel::BackOver => Motion::BackOver(1),
            Travel::Step { step } => Motion::Seek(step as u64),
            Travel::Move { moves } => Motion::Seek(view::step_of_move(
                &mut self.debuggee()?.session,
                moves.into(),
            )),
            Travel::Memory { address, size } => {
                Motion::BackToWrite(Origin::Memory(Extent::new(Address(address), size.max(1))))
            }
            Travel::Register { name } => Motion::BackToWrite(Origin::Cpu(
                CpuPart::named(&name).ok_or("there is no such register")?,
            )),
            Travel::Output { index } => Motion::BackToWrite(Origin::Output(index as u64)),
        };
        self.resume(motion)?;
        self.event("continued", json!({ "threadId": THREAD }));
        Ok(Value::Null)
    }

    pub(super) fn pause(&mut self) -> Answer {
        if let Some(arrival) = self.debuggee()?.session.pause() {
            self.arrive(arrival);
        }
        Ok(Value::Null)
    }

    /// With no text, the input ends.
    pub(super) fn give_input(&mut self, text: Option<&str>) -> Answer {
        let debuggee = self.debuggee()?;
        debuggee
            .session
            .give(text.map_or(Typed::End, |text| Typed::Bytes(string_to_latin1(text))));
        debuggee.is_waiting_for_input = false;
        Ok(Value::Null)
    }

    pub(super) fn stopped(&mut self, mut body: Value) {
        (body["threadId"], body["allThreadsStopped"]) = (THREAD.into(), true.into());
        self.event("stopped", body);
    }

    pub(super) fn arrive(&mut self, arrival: Arrival) {
        let ids = self.ids_of(&arrival);
        let Some(debuggee) = &mut self.debuggee else {
            return;
        };
        (debuggee.arrival, debuggee.is_waiting_for_input) = (Some(arrival.clone()), false);
        let (trouble, is_quiet, has_ended) = (
            debuggee.trouble(),
            debuggee.launch.quiet,
            matches!(arrival.cause, Some(Cause::Ended(_))),
        );
        let exits = has_ended
            && !debuggee.launch.stop_at_end
            && (debuggee.launch.no_debug
                || trouble.as_ref().is_none_or(|it| it.code == "stray-halt"));
        let displays = debuggee.console.display_lines(&debuggee.session);
        trouble
            .iter()
            .map(Diagnostic::to_string)
            .filter(|_| !is_quiet)
            .chain(displays)
            .for_each(|text| self.say(&text));
        let reason = match (&arrival.cause, ids.first()) {
            _ if exits => return self.exit(),
            _ if trouble.is_some() => "exception",
            (_, Some(&(_, reason))) => reason,
            _ if arrival.breakpoint.is_some() => "breakpoint",
            _ if !arrival.watches.is_empty() => "data breakpoint",
            (Some(Cause::Paused), _) => "pause",
            (Some(Cause::NoMoreHistory), _) => "entry",
            _ => "step",
        };
        let mut body = json!({ "reason": reason, "hitBreakpointIds": ids.iter().map(|(id, _)| id).collect::<Vec<_>>() });
        if let Some(trouble) = trouble {
            (body["description"], body["text"]) = (trouble.code.into(), trouble.message.into());
        } else if has_ended {
            body["description"] = "Halted".into();
        }
        self.stopped(body);
    }

    pub(super) fn exit(&mut self) {
        let code = self.debuggee.take().map_or(0, |it| {
            match (
                &it.session.state().ending,
                it.arrival.and_then(|arrival| arrival.cause),
            ) {
                (Some((crate::machine::Stop::Fault(_), _)), _) => 3,
                (_, Some(Cause::Ended(Ending::StepLimit))) => 4,
                _ => 0,
            }
        });
        self.event("exited", json!({ "exitCode": code }));
        self.event("terminated", json!({}));
    }
}
