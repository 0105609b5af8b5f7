//! What the client is told when a motion ends: why it stopped, or that the
//! program is over.

use super::error::RequestError;
use super::wire::events::{Category, Event, Reason, Stopped};
use super::wire::replies::{ExceptionDetails, Reply};
use super::{Answer, DebugAdapter, Debuggee};
use crate::debug::{Arrival, Cause, Motion};
use crate::diagnostic::Diagnostic;
use crate::machine::Stop;
use crate::protocol::view;
use crate::run::Ending;

/// The exit codes of `pep9 run`.
const EXIT_SUCCESS: u8 = 0;
const EXIT_FAULT: u8 = 3;
const EXIT_STEP_LIMIT: u8 = 4;

impl Debuggee {
    /// The finding or the fault that it has stopped at.
    fn trouble(&self) -> Option<Diagnostic> {
        view::trouble(&self.session, self.arrival.as_ref()?)
    }

    /// How the run ended, if the last motion came to its end.
    fn ending(&self) -> Option<&Ending> {
        match &self.arrival.as_ref()?.cause {
            Some(Cause::Ended(ending)) => Some(ending),
            _ => None,
        }
    }

    pub(super) fn is_at_step_limit(&self) -> bool {
        self.ending() == Some(&Ending::StepLimit)
    }

    /// A run that has gone wrong is kept, so that one can look at it.
    fn is_over(&self, trouble: Option<&Diagnostic>) -> bool {
        if self.ending().is_none() || self.launch.stop_at_end {
            return false;
        }
        self.launch.no_debug || trouble.is_none_or(|trouble| trouble.code == "stray-halt")
    }

    fn exit_code(&self) -> u8 {
        match self.session.state().ending {
            Some((Stop::Fault(_), _)) => EXIT_FAULT,
            _ if self.is_at_step_limit() => EXIT_STEP_LIMIT,
            _ => EXIT_SUCCESS,
        }
    }

    pub(super) fn exception(&self) -> Answer {
        let trouble = self.trouble().ok_or(RequestError::NoTrouble)?;
        let mut lines = vec![trouble.message.as_str()];
        lines.extend(trouble.help.iter().map(String::as_str));

        Ok(Reply::Exception {
            exception_id: trouble.code,
            description: lines.join("\n"),
            break_mode: "always",
            details: ExceptionDetails {
                message: trouble.to_string(),
            },
        })
    }
}

impl DebugAdapter {
    pub(super) fn arrive(&mut self, arrival: Arrival) {
        let mut stopped = self.stopped_by(&arrival);
        let Some(debuggee) = &mut self.debuggee else {
            return;
        };
        let runs_on = debuggee.launch.no_debug && arrival.finding.is_some();
        debuggee.arrival = Some(arrival);
        debuggee.is_waiting_for_input = false;

        let trouble = debuggee.trouble();
        if let Some(trouble) = &trouble
            && !debuggee.launch.quiet
        {
            let category = if debuggee.launch.no_debug {
                Category::Stderr
            } else {
                Category::Console
            };
            self.outbox.tell(category, &trouble.to_string());
        }
        if runs_on {
            // It stands before the finding's instruction, so it has not ended.
            _ = self.resume(Motion::Continue);
            return;
        }

        for line in debuggee.console.display_lines(&debuggee.session) {
            self.outbox.say(&line);
        }
        if debuggee.is_over(trouble.as_ref()) {
            return self.exit();
        }

        if let Some(trouble) = trouble {
            stopped.reason = Reason::Exception;
            stopped.description = Some(trouble.code);
            stopped.text = Some(trouble.message);
        } else if debuggee.ending().is_some() {
            stopped.description = Some("Halted");
        }
        self.outbox.send(Event::Stopped(stopped));
    }

    /// The event for an arrival with no trouble.
    fn stopped_by(&self, arrival: &Arrival) -> Stopped {
        let all = self.breakpoints.iter();
        let hit: Vec<_> = all.filter(|point| point.is_hit_by(arrival)).collect();

        // The console has breakpoints that the client does not know of.
        let reason = match (hit.first(), &arrival.cause) {
            (Some(first), _) => first.site.reason(),
            _ if arrival.breakpoint.is_some() => Reason::Breakpoint,
            _ if !arrival.watches.is_empty() => Reason::DataBreakpoint,
            (_, Some(Cause::Paused)) => Reason::Pause,
            (_, Some(Cause::NoMoreHistory)) => Reason::Entry,
            _ => Reason::Step,
        };
        Stopped {
            hit_breakpoint_ids: Some(hit.iter().map(|point| point.id).collect()),
            ..Stopped::because(reason)
        }
    }

    pub(super) fn exit(&mut self) {
        let ended = self.debuggee.as_ref();
        let exit_code = ended.map_or(EXIT_SUCCESS, Debuggee::exit_code);
        self.set_run_aside();
        self.outbox.send(Event::Exited { exit_code });
        self.outbox.send(Event::Terminated {});
    }
}
