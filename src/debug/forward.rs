//! Moving forward.

use std::ops::ControlFlow;

use super::motion::Journey;
use super::{Arrival, Cause, Event, Motion, Session};
use crate::check::{Attention, Finding, Sight};
use crate::isa::Operation;
use crate::run::{Ending, Progress};

/// A poll ends early when this much output is waiting to be taken.
const MOST_FRESH_OUTPUT: usize = 1 << 16;

/// What there is to stop for after a step.
#[derive(Default)]
struct Reasons {
    is_at_goal: bool,
    finding: Option<Finding>,
    breakpoint: Option<u32>,
    watches: Vec<u32>,
}

impl Reasons {
    /// Whether there is any but the motion's own goal.
    fn interrupt(&self) -> bool {
        self.finding.is_some() || self.breakpoint.is_some() || !self.watches.is_empty()
    }
}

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
            let (progress, reasons) = self.run_stretch(journey, end - self.timeline.now());
            match progress {
                Progress::Paused => {}
                Progress::NeedsInput => return Event::NeedsInput,
                Progress::Observed if journey.left > 1 && !reasons.interrupt() => {
                    journey.left -= 1;
                    journey.depth = self.state().calls.depth();
                }
                Progress::Observed => {
                    let cause = reasons.is_at_goal.then_some(Cause::Arrived);
                    return Event::Stopped(self.arrival(journey.motion, cause, reasons));
                }
                Progress::Ended(Ending::StepLimit) => {
                    let cause = Cause::Ended(Ending::StepLimit);
                    return Event::Stopped(Arrival::by(journey.motion, cause));
                }
                Progress::Ended(ending) => {
                    let cause = Some(Cause::Ended(ending));
                    return Event::Stopped(self.arrival(journey.motion, cause, reasons));
                }
            }
        }
        Event::Running
    }

    /// Which steps must be looked at for the goal not to be missed, and how many may be taken.
    fn aim(&self, journey: &Journey) -> (Attention, u64) {
        let mut attention = self.breakpoints.attention();
        let mut most_steps = u64::MAX;
        match journey.motion {
            Motion::Step(steps) => most_steps = steps.max(1) - (self.timeline.now() - journey.from),
            Motion::Over(_) if self.state().calls.depth() <= journey.depth => most_steps = 1,
            Motion::Over(_) => attention.depth = journey.depth + 1,
            Motion::Out => attention.depth = journey.depth,
            Motion::Until(address) => attention.addresses.push(address),
            _ => {}
        }
        (attention, most_steps)
    }

    /// Runs until there is a reason to stop, for `budget` steps at most.
    fn run_stretch(&mut self, journey: &Journey, budget: u64) -> (Progress, Reasons) {
        let (attention, most_steps) = self.aim(journey);
        let mut budget = budget.min(most_steps);

        // A stretch is all old or all new, so that the same holds of its output.
        let taken_before = self.timeline.furthest() - self.timeline.now();
        let is_replay = taken_before > 0;
        if is_replay {
            budget = budget.min(taken_before);
        }

        let mut reasons = Reasons::default();
        let (progress, printed) = self.timeline.run(budget, &attention, &mut |sight| {
            let was_shown = self.shown_finding == Some(sight.scope.state.steps);
            let triggered = |step| self.breakpoints.triggered(step, sight.scope);
            reasons = Reasons {
                is_at_goal: journey.is_at_goal(sight),
                finding: sight
                    .finding
                    .filter(|_| self.stops_at_findings && !was_shown),
                watches: sight.step.map(triggered).unwrap_or_default(),
                breakpoint: self.breakpoints.hit(sight.scope),
            };

            if reasons.is_at_goal || reasons.interrupt() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });

        if !is_replay || self.repeats_output {
            self.fresh_output.extend(printed);
        }
        self.breakpoints
            .forget_hits_before(self.timeline.earliest());
        (progress, reasons)
    }

    fn arrival(&mut self, motion: Motion, cause: Option<Cause>, reasons: Reasons) -> Arrival {
        let before_last_step = self.timeline.now().saturating_sub(1);

        // The step is taken back. Its other reasons come up again when it is repeated.
        if reasons.finding.is_some() && self.stops_before_findings {
            self.shown_finding = Some(self.timeline.now());
            self.timeline.seek(before_last_step);
            return Arrival {
                finding: reasons.finding,
                ..Arrival::by(motion, None)
            };
        }

        Arrival {
            motion,
            cause,
            breakpoint: reasons.breakpoint,
            watches: self.watch_hits(&reasons.watches, before_last_step),
            finding: reasons.finding,
        }
    }
}
