//! `pep9 run`

use std::path::{Path, PathBuf};

use super::feed::Feed;
use super::options::{InputOptions, MachineOptions};
use super::sink::Sink;
use super::watch::{WatchOptions, Watcher};
use super::{Exit, Outcome, console, files, interrupt};
use crate::image::{Image, Interruption};
use crate::machine::{Machine, Stop};

/// Output is passed on, and Ctrl-C looked for, after this many steps.
const SLICE: u64 = 1 << 21;

/// Run a program, from source or object code
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 run prog.pep
  pep9 run prog.pep --check                       name mistakes as they happen
  pep9 run prog.pep -i answers.txt --echo-input   a transcript to hand in")]
pub struct Args {
    /// The source or object file
    file: PathBuf,
    #[command(flatten)]
    options: RunOptions,
}

#[derive(clap::Args)]
pub struct RunOptions {
    #[command(flatten)]
    input: InputOptions,
    /// Write the program's output to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    watch: WatchOptions,
    #[command(flatten)]
    pub machine: MachineOptions,
}

pub fn main(args: &Args) -> Outcome {
    run(&args.options.machine.load(&args.file)?, Some(&args.file), &args.options)
}

/// Runs `image`, which came from `file`.
pub fn run(image: &Image, file: Option<&Path>, options: &RunOptions) -> Outcome {
    let standard = Path::new("-");
    let (input, output) =
        (options.input.input.as_deref().unwrap_or(standard), options.output.as_deref().unwrap_or(standard));
    files::ensure_distinct(
        &[output],
        [file, Some(input), options.machine.assembly.os.as_deref()].into_iter().flatten(),
    )?;
    let feed = Feed::open(input, options.input.binary)?;
    let mut machine = image.machine();
    machine.input.echo = options.input.echo_input;
    let sink = Sink::create(output, options.input.binary)?;
    let mut run = Run { image, machine, feed, sink, watcher: Watcher::new(image, &options.watch) };
    let exit = run.finish(options.input.max_steps.unwrap_or(u64::MAX))?;
    if let Some(statistics) = run.watcher.statistics() {
        run.sink.end_line();
        console::tell(statistics);
    }
    Ok(exit)
}

struct Run<'i> {
    image: &'i Image,
    machine: Machine,
    feed: Feed,
    sink: Sink,
    watcher: Watcher<'i>,
}

impl Run<'_> {
    fn finish(&mut self, max_steps: u64) -> Outcome {
        loop {
            let budget = SLICE.min(max_steps - self.machine.state.steps);
            let (stop, finding) = self.watcher.run(&mut self.machine, budget)?;
            // Ctrl-C must be caught before anyone can see a prompt and press it.
            let is_interrupted = !matches!(stop, Stop::Halted | Stop::Fault(_)) && interrupt::take();
            self.sink.write(&self.machine.output)?;
            self.machine.output.clear();
            if let Some(finding) = finding {
                self.sink.end_line();
                console::tell(finding.explain(self.image));
                if self.watcher.denies() {
                    return Ok(Exit::Fault);
                }
            }
            let (exit, interruption) = match &stop {
                Stop::Halted => return Ok(Exit::Success),
                Stop::Fault(fault) => (Exit::Fault, Interruption::Fault(fault)),
                _ if self.machine.state.steps == max_steps => (Exit::StepLimit, Interruption::StepLimit),
                _ if is_interrupted => (Exit::Interrupted, Interruption::CtrlC),
                Stop::NeedsInput if !self.feed.supply(&mut self.machine)? => (Exit::Interrupted, Interruption::CtrlC),
                _ => continue,
            };
            let mut diagnostic = self.image.explain(&self.machine.state, interruption);
            if exit != Exit::Interrupted && !self.watcher.checks() {
                diagnostic = diagnostic.help("run it again with `--check`, which may name the mistake behind this");
            }
            self.sink.end_line();
            console::tell(diagnostic);
            return Ok(exit);
        }
    }
}
