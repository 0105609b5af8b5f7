//! A run that can go back. It keeps a copy of the machine now and then, and replays from the nearest.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use crate::check::{Checker, Finding};
use crate::image::Image;
use crate::inspect::Scope;
use crate::machine::{Input, Machine, State, Step, Stop};

/// The steps between two checkpoints, and so the most that going back must replay.
const INTERVAL: u64 = 1 << 18;

/// History reaches back at least this many steps.
pub const REACH: u64 = 48 * INTERVAL;

/// Each `set` adds a checkpoint, so their number needs a limit of its own.
const MOST_CHECKPOINTS: usize = 400;

const KEPT_OUTPUT: usize = 1 << 21;

struct Checkpoint<'i> {
    state: State,
    checker: Checker<'i>,
    printed: u64,
}

pub struct Timeline<'i> {
    image: &'i Image,
    machine: Machine,
    checker: Checker<'i>,
    /// Oldest first, and never empty.
    checkpoints: VecDeque<Checkpoint<'i>>,
    /// How many bytes the program has printed, and the last of them.
    printed: u64,
    output: Vec<u8>,
}

impl<'i> Timeline<'i> {
    pub fn new(image: &'i Image, input: Input) -> Self {
        let mut machine = image.machine();
        machine.input = input;
        let checker = Checker::new(image, &[]);
        let mut timeline =
            Self { image, machine, checker, checkpoints: VecDeque::new(), printed: 0, output: Vec::new() };
        timeline.save();
        timeline
    }

    pub fn state(&self) -> &State {
        &self.machine.state
    }

    pub fn now(&self) -> u64 {
        self.machine.state.steps
    }

    pub fn earliest(&self) -> u64 {
        self.checkpoints.front().map_or(0, |checkpoint| checkpoint.state.steps)
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { image: self.image, state: self.state(), allocations: &self.checker.allocations }
    }

    pub fn output(&self) -> &[u8] {
        &self.output
    }

    pub fn input(&mut self) -> &mut Input {
        &mut self.machine.input
    }

    /// Changes the present. A replay could not repeat that, so it becomes a checkpoint.
    pub fn alter(&mut self, change: impl FnOnce(&mut State, &mut Checker)) {
        change(&mut self.machine.state, &mut self.checker);
        self.save();
    }

    /// Runs at most `budget` steps, and fewer if `wants_stop` says so. Also gives what they printed.
    pub fn run(
        &mut self,
        budget: u64,
        mut wants_stop: impl FnMut(&Step, Scope, Option<Finding>) -> bool,
    ) -> (Stop, Vec<u8>) {
        let due = self.checkpoints.back().map_or(0, |last| last.state.steps) + INTERVAL;
        let (image, checker) = (self.image, &mut self.checker);
        let stop = self.machine.run_observed(budget.min(due - self.machine.state.steps), |step, state| {
            let finding = checker.observe(step, state);
            let scope = Scope { image, state, allocations: &checker.allocations };
            if wants_stop(step, scope, finding) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let printed = std::mem::take(&mut self.machine.output);
        self.printed += printed.len() as u64;
        self.output.extend_from_slice(&printed);
        if self.output.len() > 2 * KEPT_OUTPUT {
            self.output.drain(..self.output.len() - KEPT_OUTPUT);
        }
        if self.now() == due {
            self.save();
        }
        (stop, printed)
    }

    /// Runs forward again to `target`, which the run has reached before.
    pub fn replay(&mut self, target: u64, mut observer: impl FnMut(&Step, Scope)) {
        let mut pass = |step: &Step, scope: Scope, _: Option<Finding>| {
            observer(step, scope);
            false
        };
        while self.now() < target && self.run(target - self.now(), &mut pass).0 == Stop::Paused {}
    }

    /// Goes back to exactly `target`, or as near as history reaches.
    pub fn seek(&mut self, target: u64) {
        self.restore(target);
        self.replay(target, |_, _| {});
    }

    /// Goes back to the last checkpoint at or before `target`, and forgets the later ones.
    pub fn restore(&mut self, target: u64) {
        let kept = self.checkpoints.partition_point(|checkpoint| checkpoint.state.steps <= target);
        self.checkpoints.truncate(kept.max(1));
        let Some(checkpoint) = self.checkpoints.back() else { return };
        (self.machine.state, self.checker) = (checkpoint.state.clone(), checkpoint.checker.clone());
        let unprinted = std::mem::replace(&mut self.printed, checkpoint.printed) - checkpoint.printed;
        self.output.truncate(self.output.len().saturating_sub(unprinted.try_into().unwrap_or(usize::MAX)));
    }

    fn save(&mut self) {
        let now = self.now();
        self.checkpoints.pop_back_if(|last| last.state.steps == now);
        let checkpoint =
            Checkpoint { state: self.machine.state.clone(), checker: self.checker.clone(), printed: self.printed };
        self.checkpoints.push_back(checkpoint);
        while self.checkpoints.len() > MOST_CHECKPOINTS
            || self.checkpoints.get(1).is_some_and(|next| now - next.state.steps >= REACH)
        {
            self.checkpoints.pop_front();
        }
    }
}
