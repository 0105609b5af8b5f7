//! The debugger as a model. A face starts a motion, polls it with a budget, and reads the state as data.

mod backward;
mod breakpoints;
mod edit;
mod forward;
mod motion;
mod reload;
#[cfg(test)]
mod tests;
mod timeline;
mod tripwire;

use std::sync::Arc;

pub use breakpoints::{BadHitCount, Breakpoint, Breakpoints, Condition, HitCount};
pub use edit::EditError;
use motion::Journey;
pub use motion::{Arrival, Cause, Event, Motion, MotionError, Origin, WatchHit};
use timeline::Timeline;
pub use tripwire::Tripwire;

use crate::image::{Image, SourceLine};
use crate::inspect::Scope;
use crate::machine::{Input, State, Typed};

#[derive(Clone, Default)]
pub struct Options {
    /// What is known of the input at the start. The rest is asked for.
    pub input: Input,
    /// Whether a restart asks for input again instead of replaying it.
    pub retypes_input: bool,
    pub max_steps: Option<u64>,
}

pub struct Session {
    image: Arc<Image>,
    /// They take effect at the next restart.
    pub options: Options,
    timeline: Timeline,
    pub breakpoints: Breakpoints,
    pub stops_at_findings: bool,
    /// Whether such a stop takes the step back, so that one sees what the instruction met.
    pub stops_before_findings: bool,
    /// The step of the finding that it stands before. Going on does not stop there again.
    shown_finding: Option<u64>,
    /// Whether steps that are taken again, after going back, give their output again.
    pub repeats_output: bool,
    /// The state before the last motion.
    previous: State,
    journey: Option<Journey>,
    /// A search backward undoes the values that were set by hand, so one that finds nothing returns to this.
    before_search: Option<Timeline>,
    /// What has been printed going forward, and not yet taken.
    fresh_output: Vec<u8>,
}

impl Session {
    pub fn new(image: Arc<Image>, options: Options) -> Self {
        let timeline = Timeline::new(&image, options.input.clone(), options.max_steps);
        let (previous, breakpoints) = (timeline.state().clone(), Breakpoints::default());
        Self {
            image,
            options,
            timeline,
            breakpoints,
            stops_at_findings: true,
            stops_before_findings: false,
            shown_finding: None,
            repeats_output: true,
            previous,
            journey: None,
            before_search: None,
            fresh_output: Vec::new(),
        }
    }

    pub fn image(&self) -> &Arc<Image> {
        &self.image
    }

    pub fn state(&self) -> &State {
        self.timeline.state()
    }

    pub fn previous(&self) -> &State {
        &self.previous
    }

    pub fn scope(&self) -> Scope<'_> {
        self.timeline.scope()
    }

    pub fn scope_in(&self, frame: usize) -> Scope<'_> {
        Scope {
            frame,
            ..self.scope()
        }
    }

    pub fn place(&self) -> Option<SourceLine<'_>> {
        self.image.locate(self.state().location())
    }

    /// The steps that [`Motion::Seek`] can reach.
    pub fn history(&self) -> std::ops::RangeInclusive<u64> {
        self.timeline.earliest()..=self.timeline.furthest()
    }

    /// How many bytes at the start of the output are no longer kept, and the rest of it up to this moment.
    pub fn output(&self) -> (u64, &[u8]) {
        self.timeline.output()
    }

    pub fn take_fresh_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.fresh_output)
    }

    /// All the input that the run has been given.
    pub fn input(&self) -> &Input {
        self.timeline.input()
    }

    /// Whether a value was set by hand, so that running the program again would go another way.
    pub fn is_altered(&self) -> bool {
        self.timeline.was_ever_altered()
    }

    /// Goes to a moment of history at once, and not as a motion.
    pub fn jump(&mut self, step: u64) {
        self.timeline.seek(step.min(self.timeline.furthest()));
    }

    /// A motion looks for breakpoints only after each step, so it would miss one on the first instruction.
    pub fn breakpoint_at_start(&mut self) -> Option<u32> {
        self.breakpoints.hit(self.timeline.scope())
    }

    pub fn give(&mut self, typed: Typed) {
        typed.give_to(self.timeline.input_mut());
    }
}
