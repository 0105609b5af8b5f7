//! What `run` can do beside running: `--check`, `--trace` and `--stats`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::micro::Given;
use super::sink::Sink;
use super::{Failure, Outcome};
use crate::check::{Attention, Checker, Finding};
use crate::image::Image;
use crate::lint::Kind;
use crate::machine::{Machine, State, Step, Stop};
use crate::run::{Statistics, add_to_trace};

#[derive(clap::Args)]
#[command(next_help_heading = "Watching")]
pub struct WatchOptions {
    /// Name run-time mistakes at their line; with =deny, stop at the first
    #[arg(
        long,
        value_name = "LEVEL",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "warn"
    )]
    check: Option<Level>,
    /// Leave one kind of mistake unreported; `pep9 explain` lists them
    #[arg(long, value_name = "KIND", requires = "check", value_delimiter = ',')]
    allow: Vec<Kind>,
    /// Describe each instruction on standard error
    #[arg(long)]
    trace: bool,
    /// Afterwards, report the instructions, the time, and the count for each mnemonic
    #[arg(long)]
    stats: bool,
}

impl WatchOptions {
    pub fn given(&self) -> [Given; 3] {
        [
            ("--check", self.check.is_some()),
            ("--trace", self.trace),
            ("--stats", self.stats),
        ]
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Level {
    Warn,
    Deny,
}

pub struct Watcher<'i> {
    image: &'i Image,
    options: &'i WatchOptions,
    checker: Option<Checker>,
    statistics: Statistics,
    /// Waiting for input is not counted.
    running: Duration,
    /// These two wait to be shown in their place in the output.
    trace: String,
    pub finding: Option<Finding>,
}

impl<'i> Watcher<'i> {
    pub fn new(image: &'i Arc<Image>, options: &'i WatchOptions) -> Self {
        let checker = options
            .check
            .map(|_| Checker::new(image, &options.allow).heeding_comments());
        Self {
            image,
            options,
            checker,
            statistics: Statistics::default(),
            running: Duration::ZERO,
            trace: String::new(),
            finding: None,
        }
    }

    pub fn checks(&self) -> bool {
        self.checker.is_some()
    }

    pub fn denies(&self) -> bool {
        self.options.check == Some(Level::Deny)
    }

    /// Runs at most `budget` steps, and stops early when there is something to show.
    pub fn run(&mut self, machine: &mut Machine, budget: u64) -> Stop {
        let started = Instant::now();
        let every_step = self.options.trace || self.options.stats;

        let mut see = |step: Option<&Step>, state: &State, finding: Option<Finding>| {
            self.finding = finding;
            let mut is_trace_due = false;
            if let Some(step) = step {
                self.statistics.observe(step);
                if self.options.trace {
                    is_trace_due = add_to_trace(&mut self.trace, self.image, step, state);
                }
            }

            if is_trace_due || finding.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };

        // The less there is to see, the faster the way to run.
        let stop = match &mut self.checker {
            Some(checker) => {
                let attention = Attention {
                    every_step,
                    ..Attention::default()
                };
                checker.run(machine, budget, &attention, &mut |sight| {
                    see(sight.step, sight.scope.state, sight.finding)
                })
            }
            None if every_step => {
                machine.run_observed(budget, |step, state| see(Some(step), state, None))
            }
            None => machine.run(budget),
        };
        self.running += started.elapsed();
        stop
    }

    pub fn pass_on_trace(&mut self, sink: &mut Sink) -> Outcome<()> {
        if self.trace.is_empty() {
            return Ok(());
        }

        sink.end_line();
        let trace = std::mem::take(&mut self.trace);
        io::stderr()
            .write_all(trace.as_bytes())
            .map_err(|error| Failure::writing(Path::new("the trace"), &error))
    }

    /// The table of `--stats`, if that was asked for.
    pub fn statistics(&self) -> Option<String> {
        if !self.options.stats {
            return None;
        }

        let rows = self.statistics.by_mnemonic(&self.image.setup.mnemonics);
        let total: u64 = rows.iter().map(|&(_, count)| count).sum();
        let mut table = format!("instructions: {total}\ntime: {:.3?}", self.running);
        for (name, count) in rows {
            let percent = 100.0 * count as f64 / total as f64;
            table += &format!("\n  {name:8} {count:12} {percent:5.1}%");
        }
        Some(table)
    }
}
