//! Moving forward.

use std::ops::ControlFlow;

use super::motion::Journey;
use super::{Arrival, Cause, Event, Motion, Session};
use crate::check::Sight;
use crate::isa::Operation;
use crate::run::{Ending, Progress};

/// A poll ends early when this much output is waiting to be taken.
const MOST_FRESH_OUTPUT: usize = 1 << 16;

impl Journey {
    fn is_at_goal(&self, Sight { step, scope, .. }: Sight) -> bool {
        let state = scope.state;
        match self.motion {
            Motion::Step(steps) => state.steps - self.from == steps,
            // A CALL may take the place of a call that was abandoned, and so not add to the depth.
            Motion::Over(_) => {
                state.calls.depth() <= self.depth
                    && step.is_some_and(|step| step.operation != Operation::Call)
            }
            Motion::Out => state.calls.depth() < self.depth,
            Motion::Until(address) => state.cpu.pc == address,
            _ => false,
        }
    }
}

impl Session {
    pub(super) fn advance(&mut self, journey: &mut Journey, budget: u64) -> Event {
        let end = self.timeline.now().saturating_add(budget.max(1));
        while self.timeline.now() < end && self.fresh_output.len() < MOST_FRESH_OUTPUT {
            let (now, mut attention) = (self.timeline.now(), self.breakpoints.attention());
            let mut budget = end - now;
            match journey.motion {
                Motion::Step(steps) => budget = budget.min(steps.max(1) - (now - journey.from)),
                Motion::Over(_) if self.state().calls.depth() <= journey.depth => budget = 1,
                Motion::Over(_) => attention.depth = journey.depth + 1,
                Motion::Out => attention.depth = journey.depth,
                Motion::Until(address) => attention.addresses.push(address),
                _ => {}
            }
            let (mut arrival, mut watches) = (Arrival::by(journey.motion, None), Vec::new());
            let (points, stops_at_findings) = (&mut self.breakpoints, self.stops_at_findings);
            let (progress, printed) = self.timeline.run(budget, &attention, &mut |sight| {
                arrival.finding = sight.finding.filter(|_| stops_at_findings);
                arrival.breakpoint = points.hit(sight.scope);
                arrival.cause = journey.is_at_goal(sight).then_some(Cause::Arrived);
                watches = sight
                    .step
                    .map(|step| points.triggered(step, sight.scope))
                    .unwrap_or_default();
                let stops = arrival.cause.is_some()
                    || arrival.finding.is_some()
                    || arrival.breakpoint.is_some()
                    || !watches.is_empty();
                if stops {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            self.fresh_output.extend(printed);
            self.breakpoints
                .forget_hits_before(self.timeline.earliest());
            let is_only_goal =
                arrival.finding.is_none() && arrival.breakpoint.is_none() && watches.is_empty();
            match progress {
                Progress::Paused => continue,
                Progress::NeedsInput => return Event::NeedsInput,
                Progress::Observed if is_only_goal && journey.left > 1 => {
                    (journey.left, journey.depth) = (journey.left - 1, self.state().calls.depth());
                    continue;
                }
                Progress::Observed => {}
                Progress::Ended(Ending::StepLimit) => {
                    arrival = Arrival::by(journey.motion, Cause::Ended(Ending::StepLimit))
                }
                Progress::Ended(ending) => arrival.cause = Some(Cause::Ended(ending)),
            }
            arrival.watches = self.watch_hits(&watches, self.timeline.now().saturating_sub(1));
            return Event::Stopped(arrival);
        }
        Event::Running
    }
}
