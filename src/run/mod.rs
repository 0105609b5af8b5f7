//! The one driver of every run: a budget, input, limits, and a typed ending.

mod explain;
mod profile;
mod statistics;
mod trace;

pub use explain::{interrupted, stray_halt};
pub use profile::{CallNode, Profile};
pub use statistics::Statistics;
pub use trace::add_to_trace;

use crate::machine::{Fault, Machine, Stop};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u64,
    /// How many bytes may be printed.
    pub output: u64,
    /// As in Pep9Term, a run that uses its very last step has failed, even if that step ends it.
    pub needs_spare_step: bool,
}

impl Limits {
    pub const NONE: Self = Self {
        steps: u64::MAX,
        output: u64::MAX,
        needs_spare_step: false,
    };

    pub fn steps(steps: Option<u64>) -> Self {
        Self {
            steps: steps.unwrap_or(u64::MAX),
            ..Self::NONE
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Halted,
    Fault(Fault),
    StepLimit,
    /// More than this many bytes were printed.
    OutputLimit(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The budget is spent, or there is output to collect.
    Paused,
    /// The observer asked for it.
    Observed,
    NeedsInput,
    Ended(Ending),
}

#[derive(Clone)]
pub struct Run {
    pub machine: Machine,
    pub limits: Limits,
    /// How many bytes have been printed in all.
    pub printed: u64,
    /// How many had been when input was last read, if the input marks its reads.
    pub printed_at_last_read: u64,
    output: Vec<u8>,
}

impl Run {
    pub fn new(machine: Machine, limits: Limits) -> Self {
        Self {
            machine,
            limits,
            printed: 0,
            printed_at_last_read: 0,
            output: Vec::new(),
        }
    }

    /// The same, with all the input that there will be.
    pub fn on_input(mut machine: Machine, input: &[u8], limits: Limits) -> Self {
        machine.input.feed(input);
        machine.input.close();
        Self::new(machine, limits)
    }

    /// Takes at most `budget` steps with `engine`: [`Machine::run`], or something that observes them.
    pub fn advance(
        &mut self,
        budget: u64,
        engine: impl FnOnce(&mut Machine, u64) -> Stop,
    ) -> Progress {
        let budget = budget.min(self.limits.steps.saturating_sub(self.machine.state.steps));
        let stop = engine(&mut self.machine, budget);
        if let Some(waiting) = self.machine.input.read_mark.take() {
            self.printed_at_last_read = self.printed + waiting as u64;
        }
        self.printed += self.machine.output.len() as u64;
        self.output.append(&mut self.machine.output);
        let is_out_of_steps = self.machine.state.steps >= self.limits.steps;
        let is_late = is_out_of_steps && self.limits.needs_spare_step;
        Progress::Ended(match stop {
            // Where the output is collected depends on the budget, so the limit must come before any ending.
            _ if self.printed > self.limits.output => Ending::OutputLimit(self.limits.output),
            Stop::Fault(fault) if !is_late || fault.trap_error_text().is_none() => {
                Ending::Fault(*fault)
            }
            Stop::Halted if !is_late => Ending::Halted,
            Stop::Observed if !is_late => return Progress::Observed,
            _ if is_out_of_steps => Ending::StepLimit,
            Stop::NeedsInput => return Progress::NeedsInput,
            _ => return Progress::Paused,
        })
    }

    /// Runs until it ends. Input that has not been given by now never comes.
    pub fn finish(&mut self, mut engine: impl FnMut(&mut Machine, u64) -> Stop) -> Ending {
        loop {
            match self.advance(u64::MAX, &mut engine) {
                Progress::Ended(ending) => return ending,
                Progress::NeedsInput => self.machine.input.close(),
                Progress::Paused | Progress::Observed => {}
            }
        }
    }

    /// What has been printed since this was last called.
    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }
}
