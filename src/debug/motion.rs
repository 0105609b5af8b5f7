//! The ways to move through a run, and the ways that a motion ends.

use thiserror::Error;

use super::Session;
use crate::check::Finding;
use crate::inspect::CpuPart;
use crate::isa::{Address, Extent};
use crate::run::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step(u64),
    /// As many steps, each passing over a call or a trap.
    Over(u64),
    Out,
    Continue,
    Until(Address),
    Back(u64),
    BackOver(u64),
    RunBack,
    /// To the moment when this many steps have been taken. Nothing stops it on the way.
    Seek(u64),
    /// To just before the last instruction that wrote this. Nothing stops it on the way.
    BackToWrite(Origin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Memory(Extent),
    Cpu(CpuPart),
    /// The byte with this index in all the output.
    Output(u64),
}

impl Origin {
    pub(super) fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Memory(one), Self::Memory(other)) => one.overlaps(other),
            _ => self == other,
        }
    }
}

impl Motion {
    pub fn is_forward(self) -> bool {
        matches!(
            self,
            Self::Step(_) | Self::Over(_) | Self::Out | Self::Continue | Self::Until(_)
        )
    }
}

#[derive(Debug, Error)]
pub enum MotionError {
    #[error("the program has ended")]
    Ended,
    #[error("no call is live, so there is none to finish")]
    NoCall,
}

#[derive(Debug)]
pub enum Event {
    /// There is no motion under way.
    Idle,
    /// Poll again.
    Running,
    /// Give input, then poll again.
    NeedsInput,
    Stopped(Arrival),
}

/// Why a motion ended. There can be several reasons at once.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub motion: Motion,
    pub cause: Option<Cause>,
    pub breakpoint: Option<u32>,
    pub watches: Vec<WatchHit>,
    pub finding: Option<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The motion went as far as it was asked to.
    Arrived,
    Ended(Ending),
    Paused,
    NoMoreHistory,
    /// [`Motion::BackToWrite`] found no write.
    NeverWritten,
    /// [`Motion::BackToWrite`] found that the user set it last, after this many steps.
    SetByHand(u64),
}

/// A watched value as it is shown before a write and after it.
#[derive(Clone, Debug)]
pub struct WatchHit {
    pub number: u32,
    pub old: String,
    pub new: String,
}

/// A motion that is under way.
#[derive(Clone, Copy)]
pub(super) struct Journey {
    pub motion: Motion,
    /// The step that it started from.
    pub from: u64,
    /// For the motions over calls: how many are left, and the depth where the present one began.
    pub left: u64,
    pub depth: usize,
    /// How many steps a backward search looks at next.
    pub stride: u64,
}

impl Arrival {
    pub fn by(motion: Motion, cause: impl Into<Option<Cause>>) -> Self {
        Self {
            motion,
            cause: cause.into(),
            breakpoint: None,
            watches: Vec::new(),
            finding: None,
        }
    }
}

impl Session {
    /// Takes the place of any motion that is under way.
    pub fn start(&mut self, motion: Motion) -> Result<(), MotionError> {
        let (from, depth) = (self.state().steps, self.state().calls.depth());
        match motion {
            _ if motion.is_forward() && self.state().ending.is_some() => {
                return Err(MotionError::Ended);
            }
            Motion::Out if depth == 0 => return Err(MotionError::NoCall),
            _ => {}
        }
        let left = if let Motion::Over(times) | Motion::BackOver(times) = motion {
            times.max(1)
        } else {
            1
        };

        if !motion.is_forward() {
            self.shown_finding = None;
        }
        self.previous = self.state().clone();
        let may_undo = matches!(motion, Motion::BackToWrite(_)) && self.timeline.is_altered();
        self.before_search = may_undo.then(|| self.timeline.clone());
        self.journey = Some(Journey {
            motion,
            from,
            left,
            depth,
            stride: super::backward::FIRST_STRIDE,
        });
        Ok(())
    }

    /// Does about `budget` steps' worth of the motion, or a few milliseconds' if that is more.
    pub fn poll(&mut self, budget: u64) -> Event {
        let Some(mut journey) = self.journey.take() else {
            return Event::Idle;
        };
        let event = if journey.motion.is_forward() {
            self.advance(&mut journey, budget)
        } else {
            self.retreat(&mut journey, budget)
        };
        match event {
            Event::Stopped(_) => self.breakpoints.forget_hits_after(self.timeline.now()),
            _ => self.journey = Some(journey),
        }
        event
    }

    /// Ends the motion where it has got to.
    pub fn pause(&mut self) -> Option<Arrival> {
        self.breakpoints.forget_hits_after(self.timeline.now());
        self.journey
            .take()
            .map(|journey| Arrival::by(journey.motion, Cause::Paused))
    }

    pub fn is_moving(&self) -> bool {
        self.journey.is_some()
    }

    /// Looks at both sides of the step that follows moment `before`, and comes back.
    pub(super) fn watch_hits(&mut self, numbers: &[u32], before: u64) -> Vec<WatchHit> {
        if numbers.is_empty() {
            return Vec::new();
        }
        let now = self.timeline.now();
        let [old, new] = [before, before + 1].map(|moment| {
            self.timeline.seek(moment);
            let watched = self
                .breakpoints
                .watches
                .iter()
                .filter(|watch| numbers.contains(&watch.number));
            watched
                .map(|watch| self.scope().show(&watch.target))
                .collect::<Vec<_>>()
        });
        self.timeline.seek(now);
        numbers
            .iter()
            .zip(old)
            .zip(new)
            .map(|((&number, old), new)| WatchHit { number, old, new })
            .collect()
    }
}
