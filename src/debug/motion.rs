//! Moving through the run, in both directions.

use super::breakpoints::Watchpoint;
use super::timeline::Timeline;
use super::{CommandError, Debugger, Host};
use crate::check::Finding;
use crate::inspect::Scope;
use crate::isa::{Address, Operation};
use crate::machine::{State, Step, Stop};

/// Where a motion ends if nothing stops it first.
#[derive(Clone, Copy)]
pub enum Goal {
    None,
    /// The moment when this many steps have been taken.
    Step(u64),
    /// The nearest moment that is not inside a further call.
    SameDepth,
    Return,
    Address(Address),
}

impl Goal {
    #[inline]
    fn is_met(self, step: &Step, state: &State, depth: usize) -> bool {
        match self {
            Self::None => false,
            Self::Step(steps) => state.steps == steps,
            // A CALL may take the place of a call that was abandoned, and so not add to the depth.
            Self::SameDepth => state.calls.depth() <= depth && step.operation != Operation::Call,
            Self::Return => state.calls.depth() < depth,
            Self::Address(address) => state.cpu.pc == address,
        }
    }
}

/// Why a motion ended. There can be several reasons at once.
#[derive(Default)]
pub struct Arrival {
    pub cause: Option<Cause>,
    pub breakpoint: Option<u32>,
    pub watches: Vec<Watchpoint>,
    pub finding: Option<Finding>,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Goal(Goal),
    Ended,
    Interrupted,
    StepLimit,
    NoMoreHistory,
}

impl Arrival {
    fn by(cause: Cause) -> Self {
        Self { cause: Some(cause), ..Self::default() }
    }

    fn is_only_goal(&self) -> bool {
        matches!(self, Self { cause: Some(Cause::Goal(_)), breakpoint: None, finding: None, watches } if watches.is_empty())
    }
}

impl Debugger<'_> {
    pub(super) fn restart(&mut self) {
        let input = if self.options.retypes_input { &self.options.input } else { self.timeline.input() }.clone();
        self.timeline = Timeline::new(self.image, input);
        self.begin_motion();
    }

    fn begin_motion(&mut self) {
        self.previous = self.state().clone();
        self.listed = None;
    }

    pub(super) fn forward(&mut self, goal: Goal, times: u64, host: &mut dyn Host) -> Result<(), CommandError> {
        if self.state().ending.is_some() {
            return Err(CommandError::NotNow(
                "the program has ended; `reverse-step` goes back and `restart` starts over".into(),
            ));
        }
        let arrival = self.repeatedly(times, host, |debugger, host| debugger.advance(goal, host));
        self.report(&arrival, false, host);
        Ok(())
    }

    pub(super) fn backward(&mut self, goal: Goal, times: u64, host: &mut dyn Host) {
        let arrival = self.repeatedly(times, host, |debugger, host| debugger.retreat(goal, host));
        self.report(&arrival, true, host);
    }

    fn repeatedly(
        &mut self,
        times: u64,
        host: &mut dyn Host,
        once: impl Fn(&mut Self, &mut dyn Host) -> Arrival,
    ) -> Arrival {
        self.begin_motion();
        let mut arrival = once(self, host);
        for _ in 1..times {
            if !arrival.is_only_goal() {
                break;
            }
            arrival = if host.wants_to_interrupt(self) { Arrival::by(Cause::Interrupted) } else { once(self, host) };
        }
        arrival
    }

    fn advance(&mut self, goal: Goal, host: &mut dyn Host) -> Arrival {
        let depth = self.state().calls.depth();
        let mut arrival = Arrival::default();
        let may_stop = if matches!(goal, Goal::None) { self.breakpoints.sieve() } else { [true; 256] };
        loop {
            let budget = self.options.max_steps.unwrap_or(u64::MAX).saturating_sub(self.timeline.now());
            let (points, stops_at_findings) = (&self.breakpoints, self.stops_at_findings);
            let (stop, printed) = self.timeline.run(budget, |step, scope, finding| {
                if finding.is_none() && !may_stop[scope.state.cpu.pc.index() % 256] {
                    return false;
                }
                let finding = finding.filter(|_| stops_at_findings);
                let breakpoint = points.reached(scope).map(|point| point.number);
                let is_met = goal.is_met(step, scope.state, depth);
                let stops = is_met
                    || finding.is_some()
                    || breakpoint.is_some()
                    || points.triggered(step, scope).next().is_some();
                if stops {
                    let watches = points.triggered(step, scope).cloned().collect();
                    arrival = Arrival { cause: is_met.then_some(Cause::Goal(goal)), breakpoint, watches, finding };
                }
                stops
            });
            host.print(&printed);
            let cause = match stop {
                Stop::Observed => return arrival,
                Stop::Halted | Stop::Fault(_) => Cause::Ended,
                Stop::NeedsInput if !host.ask_input(self).give_to(self.timeline.input()) => Cause::Interrupted,
                Stop::Paused if budget == 0 => Cause::StepLimit,
                _ if host.wants_to_interrupt(self) => Cause::Interrupted,
                _ => continue,
            };
            return Arrival { cause: Some(cause), ..arrival };
        }
    }

    /// Replays the stretches between checkpoints, the latest first, to find the last moment to stop at.
    fn retreat(&mut self, goal: Goal, host: &mut dyn Host) -> Arrival {
        let (now, depth) = (self.timeline.now(), self.state().calls.depth());
        let is_goal = |state: &State| match goal {
            Goal::Step(steps) => state.steps == steps,
            Goal::SameDepth => state.calls.depth() <= depth,
            _ => false,
        };
        let mut end = now;
        while end > self.timeline.earliest() {
            self.timeline.restore(end - 1);
            let start = self.timeline.now();
            let points = &self.breakpoints;
            let stop_at = |scope: Scope| {
                let breakpoint = points.reached(scope).map(|point| point.number);
                let cause = is_goal(scope.state).then_some(Cause::Goal(goal));
                let stops = scope.state.steps < now && (breakpoint.is_some() || cause.is_some());
                stops.then(|| (scope.state.steps, Arrival { cause, breakpoint, ..Arrival::default() }))
            };
            let mut last = stop_at(self.timeline.scope());
            self.timeline.replay(end, |step, scope| {
                let moment = scope.state.steps;
                if points.triggered(step, scope).next().is_some() {
                    let earlier = last.take().filter(|(at, _)| *at == moment - 1).unwrap_or_default().1;
                    last = Some((
                        moment - 1,
                        Arrival { watches: points.triggered(step, scope).cloned().collect(), ..earlier },
                    ));
                }
                if let Some(found) = stop_at(scope) {
                    last = Some(found);
                }
            });
            let interrupted = || host.wants_to_interrupt(self).then(|| (start, Arrival::by(Cause::Interrupted)));
            if let Some((moment, arrival)) = last.or_else(interrupted) {
                self.timeline.seek(moment);
                return arrival;
            }
            end = start;
        }
        self.timeline.seek(end);
        Arrival::by(Cause::NoMoreHistory)
    }
}
