//! The profile of a run: how often each instruction ran, and the tree of its calls.
//!
//! A profile repeats the run on a machine of its own, so a run that nobody profiles pays nothing.

#[cfg(test)]
mod tests;
mod tree;

use std::ops::ControlFlow;
use std::sync::Arc;

pub use tree::CallNode;
use tree::CallTree;

use super::{Limits, Progress, Run, Statistics};
use crate::image::Image;
use crate::inspect::{Allocations, Scope};
use crate::isa::Address;
use crate::machine::Input;

pub struct Profile {
    image: Arc<Image>,
    run: Run,
    allocations: Allocations,
    /// By the address of the instruction.
    times_run: Vec<u64>,
    pub statistics: Statistics,
    pub tree: CallTree,
}

impl Profile {
    /// The tree will show the call that is live at step `tree_from`, and its calls from then on.
    pub fn new(image: &Arc<Image>, tree_from: u64) -> Self {
        let mut profile = Self {
            image: image.clone(),
            run: Run::new(image.machine(), Limits::NONE),
            allocations: Allocations::new(image),
            times_run: vec![0; Address::COUNT],
            statistics: Statistics::default(),
            tree: CallTree::new(tree_from),
        };

        profile.tree.plant_if_due(Scope {
            image,
            state: &profile.run.machine.state,
            allocations: &profile.allocations,
            frame: 0,
        });
        profile
    }

    pub fn steps(&self) -> u64 {
        self.run.machine.state.steps
    }

    pub fn times_run(&self, instruction: Address) -> u64 {
        self.times_run[instruction.index()]
    }

    /// Goes on toward step `target`, by at most `budget` steps. `input` is all that the run has
    /// been given so far. Returns whether there is no more to do.
    pub fn catch_up(&mut self, input: &Input, target: u64, budget: u64) -> bool {
        self.run.machine.input = input.clone();
        self.run.machine.input.stop_waiting();

        let end = target.min(self.steps().saturating_add(budget));
        while self.steps() < end {
            let progress = self.advance(end - self.steps());
            if progress != Progress::Paused {
                return true;
            }
        }
        self.steps() >= target
    }

    fn advance(&mut self, budget: u64) -> Progress {
        let progress = self.run.advance(budget, |machine, budget| {
            machine.run_observed(budget, |step, state| {
                self.times_run[step.before.pc.index()] += 1;
                self.statistics.observe(step);
                self.allocations.observe(step, state);

                let scope = Scope {
                    image: &self.image,
                    state,
                    allocations: &self.allocations,
                    frame: 0,
                };
                self.tree.observe(step, scope);
                ControlFlow::Continue(())
            })
        });

        // The real run has shown it already.
        self.run.take_output();
        progress
    }
}
