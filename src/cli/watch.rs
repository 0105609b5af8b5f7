//! What `run` can do beside running: `--check`, `--trace` and `--stats`.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Failure, Outcome};
use crate::check::{Checker, Finding, Kind};
use crate::image::Image;
use crate::isa::{Operation, decode};
use crate::machine::{Machine, State, Step, Stop};

/// The trace is passed on when this much of it is waiting.
const TRACE_BATCH: usize = 1 << 16;

#[derive(clap::Args)]
#[command(next_help_heading = "Watching")]
pub struct WatchOptions {
    /// Name run-time mistakes at their line; with =deny, stop at the first
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "warn")]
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Level {
    Warn,
    Deny,
}

pub struct Watcher<'i> {
    image: &'i Image,
    options: &'i WatchOptions,
    checker: Option<Checker<'i>>,
    /// By opcode.
    counts: [u64; 256],
    /// Waiting for input is not counted.
    running: Duration,
}

impl<'i> Watcher<'i> {
    pub fn new(image: &'i Image, options: &'i WatchOptions) -> Self {
        let checker = options.check.map(|_| Checker::new(image, &options.allow));
        Self { image, options, checker, counts: [0; _], running: Duration::ZERO }
    }

    pub fn checks(&self) -> bool {
        self.checker.is_some()
    }

    pub fn denies(&self) -> bool {
        self.options.check == Some(Level::Deny)
    }

    /// Runs at most `budget` steps, and stops at a finding so that it is shown in its place in the output.
    pub fn run(&mut self, machine: &mut Machine, budget: u64) -> Outcome<(Stop, Option<Finding>)> {
        if !self.checks() && !self.options.trace && !self.options.stats {
            return Ok((machine.run(budget), None));
        }
        let started = Instant::now();
        let (mut finding, mut trace) = (None, String::new());
        let stop = machine.run_observed(budget, |step, state| {
            self.counts[usize::from(step.opcode)] += 1;
            let is_trace_due = self.options.trace && add_to_trace(&mut trace, self.image, step, state);
            match self.checker.as_mut().and_then(|checker| checker.observe(step, state)) {
                None if !is_trace_due => return ControlFlow::Continue(()),
                found => finding = found,
            }
            ControlFlow::Break(())
        });
        self.running += started.elapsed();
        io::stderr().write_all(trace.as_bytes()).map_err(|error| Failure::writing(Path::new("the trace"), &error))?;
        Ok((stop, finding))
    }

    pub fn statistics(&self) -> Option<String> {
        if !self.options.stats {
            return None;
        }
        let mut by_mnemonic: BTreeMap<&str, u64> = BTreeMap::new();
        for (opcode, &count) in (0..=u8::MAX).zip(&self.counts).filter(|&(_, &count)| count > 0) {
            *by_mnemonic.entry(self.image.setup.mnemonics.name(decode(opcode).instruction)).or_default() += count;
        }
        let mut rows: Vec<(&str, u64)> = by_mnemonic.into_iter().collect();
        rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let total: u64 = self.counts.iter().sum();
        let row = |(name, count): (&str, u64)| {
            format!("\n  {name:8} {count:12} {:5.1}%", 100.0 * count as f64 / total as f64)
        };
        Some(format!(
            "instructions: {total}\ntime: {:.3?}{}",
            self.running,
            rows.into_iter().map(row).collect::<String>()
        ))
    }
}

/// Returns whether to pass the trace on now: when there is much of it, or so that output follows its cause.
#[inline(never)]
fn add_to_trace(trace: &mut String, image: &Image, step: &Step, state: &State) -> bool {
    let statement = image.instruction_text(step.before.pc, step.opcode, step.specifier);
    _ = write!(trace, "{:04X}  {statement:22} {}", step.before.pc.0, state.cpu);
    match step.written {
        Some(written) if written.len <= 2 => {
            _ = write!(trace, "  [{:04X}]={:02$X}", written.start.0, step.value, 2 * usize::from(written.len));
        }
        Some(frame) => _ = write!(trace, "  [{:04X}..{:04X}]=trap frame", frame.start.0, (frame.end() - 1).0),
        None => {}
    }
    trace.push('\n');
    let has_printed = step.written.is_some_and(|written| written.contains(state.memory.map.char_out));
    has_printed || matches!(step.operation, Operation::Trap(_)) || trace.len() >= TRACE_BATCH
}
