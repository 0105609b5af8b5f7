//! Moving backward: stretches of the run are replayed, the latest first, to find the last moment to stop at.

use super::motion::Journey;
use super::{Arrival, Breakpoints, Cause, Event, Motion, Origin, Session};
use crate::check::{Attention, Sight};
use crate::inspect::CpuPart;
use crate::isa::{Parts, Register, decode};
use crate::machine::{State, Step};

/// Most backward motions are short, so the first stretch is.
pub const FIRST_STRIDE: u64 = 1 << 10;

/// Each stretch is this many times as long as the last, up to the distance between checkpoints.
const STRIDE_GROWTH: u64 = 16;

/// The last moment of a stretch that something stops at.
#[derive(Default)]
struct Found {
    moment: u64,
    breakpoint: Option<u32>,
    watches: Vec<u32>,
}

/// Watches the replay of one stretch.
struct Search<'s> {
    motion: Motion,
    breakpoints: &'s Breakpoints,
    /// The moment after the stretch, which has been looked at already.
    end: u64,
    found: Option<Found>,
    /// For a motion over calls, how many were live at each moment.
    depths: Vec<usize>,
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

impl Search<'_> {
    fn attention(&self) -> Attention {
        let every_step = Attention {
            every_step: true,
            ..Attention::default()
        };

        match self.motion {
            Motion::BackToWrite(Origin::Memory(extent)) => Attention {
                written: vec![extent],
                ..Attention::default()
            },
            Motion::BackToWrite(_) | Motion::BackOver(_) => every_step,
            _ => self.breakpoints.attention(),
        }
    }

    fn look(&mut self, Sight { step, scope, .. }: Sight) {
        let moment = scope.state.steps;

        // Breakpoints and watches do not stop the search for a write.
        if let Motion::BackToWrite(origin) = self.motion {
            if step.is_some_and(|step| origin.is_written_by(step, scope.state)) {
                self.note_write(moment - 1, Vec::new());
            }
            return;
        }

        if let Some(step) = step {
            let watches = self.breakpoints.triggered(step, scope);
            if !watches.is_empty() {
                self.note_write(moment - 1, watches);
            }
        }
        if moment >= self.end {
            return;
        }

        if let Some(number) = self.breakpoints.passed(scope) {
            self.found = Some(Found {
                moment,
                breakpoint: Some(number),
                watches: Vec::new(),
            });
        }
        if matches!(self.motion, Motion::BackOver(_)) {
            self.depths.push(scope.state.calls.depth());
        }
    }

    /// A write stops just before its step, where there may be a breakpoint too.
    fn note_write(&mut self, moment: u64, watches: Vec<u32>) {
        let at_same_moment = self.found.take().filter(|found| found.moment == moment);
        self.found = Some(Found {
            moment,
            breakpoint: at_same_moment.and_then(|found| found.breakpoint),
            watches,
        });
    }
}

impl Journey {
    /// Where a motion by a count of steps ends, unless that is before the first step.
    fn target(&self) -> Option<u64> {
        match self.motion {
            Motion::Back(steps) => self.from.checked_sub(steps),
            _ => None,
        }
    }

    /// Counts off steps over calls, from the end of `depths`. Gives the index of the last one.
    fn step_back_over(&mut self, depths: &[usize]) -> Option<usize> {
        for (index, &depth) in depths.iter().enumerate().rev() {
            if depth <= self.depth {
                self.left -= 1;
                self.depth = depth;
            }
            if self.left == 0 {
                return Some(index);
            }
        }
        None
    }
}

impl Session {
    pub(super) fn retreat(&mut self, journey: &mut Journey, budget: u64) -> Event {
        let motion = journey.motion;
        if let Some(cause) = self.go_without_searching(motion) {
            return Event::Stopped(Arrival::by(motion, cause));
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
        if self.timeline.now() > floor {
            return Event::Running;
        }

        let cause = if let Motion::BackToWrite(_) = motion {
            self.undo_search(journey.from);
            set_by_hand.map_or(Cause::NeverWritten, Cause::SetByHand)
        } else {
            Cause::NoMoreHistory
        };
        Event::Stopped(Arrival::by(motion, cause))
    }

    /// Makes a motion whose end the timeline can find by itself. Gives nothing for any other.
    fn go_without_searching(&mut self, motion: Motion) -> Option<Cause> {
        let (has_arrived, failure) = match motion {
            Motion::Seek(target) => {
                self.jump(target);
                (self.timeline.now() == target, Cause::NoMoreHistory)
            }
            Motion::BackToWrite(Origin::Output(index)) => {
                (self.timeline.seek_printing(index), Cause::NeverWritten)
            }
            _ => return None,
        };
        Some(if has_arrived { Cause::Arrived } else { failure })
    }

    /// A search that finds no write leaves the user where they were.
    fn undo_search(&mut self, from: u64) {
        match self.before_search.take() {
            Some(timeline) => self.timeline = timeline,
            None => self.timeline.seek(from.min(self.timeline.furthest())),
        }
    }

    /// Lands on the last moment to stop at in the stretch before the present, or else on its first.
    fn search_stretch(&mut self, journey: &mut Journey) -> Option<Arrival> {
        let motion = journey.motion;
        let end = self.timeline.now();
        let start = (self.timeline.checkpoint_before(end))
            .max(end.saturating_sub(journey.stride))
            .max(journey.target().unwrap_or(0));
        journey.stride = journey.stride.saturating_mul(STRIDE_GROWTH);

        let Search { found, depths, .. } = self.replay_stretch(motion, start, end);
        let last_found = found.as_ref().map(|found| found.moment);
        let goal = match motion {
            Motion::BackToWrite(_) => last_found,
            Motion::BackOver(_) => {
                let index = journey.step_back_over(&depths);
                index.map(|index| start + index as u64)
            }
            _ => journey.target().filter(|&target| target == start),
        };

        // Going backward, the later of the two is met first.
        let Some(moment) = goal.max(last_found) else {
            self.timeline.seek(start);
            return None;
        };
        self.timeline.seek(moment);

        let here = found.filter(|found| found.moment == moment);
        let here = here.unwrap_or_default();
        let cause = (goal == Some(moment)).then_some(Cause::Arrived);
        Some(Arrival {
            breakpoint: here.breakpoint,
            watches: self.watch_hits(&here.watches, moment),
            ..Arrival::by(motion, cause)
        })
    }

    fn replay_stretch(&mut self, motion: Motion, start: u64, end: u64) -> Search<'_> {
        let mut search = Search {
            motion,
            breakpoints: &self.breakpoints,
            end,
            found: None,
            depths: Vec::new(),
        };

        self.timeline.seek(start);
        search.look(Sight {
            step: None,
            scope: self.timeline.scope(),
            finding: None,
        });

        let attention = search.attention();
        let has_anything_to_find = attention.every_step
            || !attention.addresses.is_empty()
            || !attention.written.is_empty();
        if has_anything_to_find {
            self.timeline
                .replay(end, &attention, &mut |sight| search.look(sight));
        }
        search
    }
}
