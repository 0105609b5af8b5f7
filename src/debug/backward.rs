//! Moving backward: stretches of the run are replayed, the latest first, to find the last moment to stop at.

use super::motion::Journey;
use super::{Arrival, Cause, Event, Motion, Origin, Session};
use crate::check::{Attention, Sight};
use crate::inspect::CpuPart;
use crate::isa::{Parts, Register, decode};
use crate::machine::{State, Step};

/// Most backward motions are short, so the first stretch is.
pub const FIRST_STRIDE: u64 = 1 << 10;

/// The last moment of a stretch that something stops at.
#[derive(Default)]
struct Found {
    moment: u64,
    breakpoint: Option<u32>,
    watches: Vec<u32>,
}

impl Origin {
    fn is_written_by(self, step: &Step, after: &State) -> bool {
        let writes = decode(step.opcode).instruction.writes();
        match self {
            Self::Memory(extent) => step.written.is_some_and(|written| written.overlaps(extent)),
            Self::Cpu(CpuPart::A) => writes.meets(Parts::whole(Register::A)),
            Self::Cpu(CpuPart::X) => {
                writes.meets(Parts::whole(Register::X)) || step.before.x != after.cpu.x
            }
            Self::Cpu(CpuPart::Flag(bit)) => writes.bits() & bit != 0,
            Self::Cpu(CpuPart::Sp) => step.before.sp != after.cpu.sp,
            Self::Cpu(CpuPart::Pc) | Self::Output(_) => true,
        }
    }
}

impl Session {
    pub(super) fn retreat(&mut self, journey: &mut Journey, budget: u64) -> Event {
        let motion = journey.motion;
        let stopped = |cause: Cause| Event::Stopped(Arrival::by(motion, cause));
        match motion {
            Motion::Seek(target) => {
                self.jump(target);
                return stopped(if self.timeline.now() == target {
                    Cause::Arrived
                } else {
                    Cause::NoMoreHistory
                });
            }
            Motion::BackToWrite(Origin::Output(index)) => {
                return stopped(if self.timeline.seek_printing(index) {
                    Cause::Arrived
                } else {
                    Cause::NeverWritten
                });
            }
            _ => {}
        }

        // What was written before the user set it is no answer.
        let set_by_hand = match motion {
            Motion::BackToWrite(origin) => self.timeline.set_by_hand(origin),
            _ => None,
        };
        let floor = set_by_hand.unwrap_or(self.timeline.earliest());
        let limit = self.timeline.now().saturating_sub(budget.max(1));
        while self.timeline.now() > limit.max(floor) {
            if let Some(arrival) = self.search_stretch(journey) {
                return Event::Stopped(arrival);
            }
        }
        match motion {
            _ if self.timeline.now() > floor => Event::Running,
            Motion::BackToWrite(_) => {
                match self.before_search.take() {
                    Some(timeline) => self.timeline = timeline,
                    None => self
                        .timeline
                        .seek(journey.from.min(self.timeline.furthest())),
                }
                stopped(set_by_hand.map_or(Cause::NeverWritten, Cause::SetByHand))
            }
            _ => stopped(Cause::NoMoreHistory),
        }
    }

    /// Lands on the last moment to stop at in the stretch before the present, or else on its first.
    fn search_stretch(&mut self, journey: &mut Journey) -> Option<Arrival> {
        let (end, motion) = (self.timeline.now(), journey.motion);
        let target = if let Motion::Back(steps) = motion {
            journey.from.checked_sub(steps)
        } else {
            None
        };
        let start = self
            .timeline
            .checkpoint_before(end)
            .max(end.saturating_sub(journey.stride))
            .max(target.unwrap_or(0));
        journey.stride = journey.stride.saturating_mul(16);
        self.timeline.seek(start);

        let origin = if let Motion::BackToWrite(origin) = motion {
            Some(origin)
        } else {
            None
        };
        let mut attention = match origin {
            Some(Origin::Memory(extent)) => Attention {
                written: vec![extent],
                ..Attention::default()
            },
            Some(_) => Attention {
                every_step: true,
                ..Attention::default()
            },
            None => self.breakpoints.attention(),
        };
        let is_over_calls = matches!(motion, Motion::BackOver(_));
        attention.every_step |= is_over_calls;
        let (points, mut depths, mut found) = (&self.breakpoints, Vec::new(), None::<Found>);
        let mut look = |Sight { step, scope, .. }: Sight| {
            let moment = scope.state.steps;
            let watches = step
                .filter(|_| origin.is_none())
                .map(|step| points.triggered(step, scope))
                .unwrap_or_default();
            if !watches.is_empty()
                || origin
                    .zip(step)
                    .is_some_and(|(origin, step)| origin.is_written_by(step, scope.state))
            {
                let earlier = found
                    .take()
                    .filter(|earlier| earlier.moment == moment - 1)
                    .unwrap_or_default();
                found = Some(Found {
                    moment: moment - 1,
                    watches,
                    ..earlier
                });
            }
            if let Some(number) = points
                .passed(scope)
                .filter(|_| moment < end && origin.is_none())
            {
                found = Some(Found {
                    moment,
                    breakpoint: Some(number),
                    watches: Vec::new(),
                });
            }
            depths.extend((is_over_calls && moment < end).then_some(scope.state.calls.depth()));
        };
        look(Sight {
            step: None,
            scope: self.timeline.scope(),
            finding: None,
        });
        if attention.every_step || !attention.addresses.is_empty() || !attention.written.is_empty()
        {
            self.timeline.replay(end, &attention, &mut look);
        }

        let over_calls = depths.iter().rposition(|&depth| {
            if depth <= journey.depth {
                (journey.left, journey.depth) = (journey.left - 1, depth);
            }
            journey.left == 0
        });
        let goal = over_calls
            .map(|index| start + index as u64)
            .or(target.filter(|&target| target == start));
        let goal = goal.or(origin.and(found.as_ref()).map(|found| found.moment));
        let moment = goal.max(found.as_ref().map(|found| found.moment));
        self.timeline.seek(moment.unwrap_or(start));
        let Found {
            breakpoint,
            watches,
            ..
        } = found
            .filter(|found| Some(found.moment) == moment)
            .unwrap_or_default();
        let watches = self.watch_hits(&watches, moment?);
        Some(Arrival {
            breakpoint,
            watches,
            ..Arrival::by(motion, (goal == moment).then_some(Cause::Arrived))
        })
    }
}
