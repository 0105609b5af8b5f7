//! `pep9 run`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::feed::Feed;
use super::options::{InputFlags, MachineFlags};
use super::output::{Content, Gate};
use super::sink::Sink;
use super::watch::{WatchOptions, Watcher};
use super::{Exit, Outcome, interrupt, terminal};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::run::{self, Ending, Limits, Progress, Run};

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
    input: InputFlags,
    /// Write the program's output to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    watch: WatchOptions,
    #[command(flatten)]
    pub machine: MachineFlags,
}

pub fn main(args: &Args) -> Outcome {
    run(
        &Arc::new(args.options.machine.load(&args.file)?),
        Some(&args.file),
        &args.options,
    )
}

/// Runs `image`, which came from `file`.
pub fn run(image: &Arc<Image>, file: Option<&Path>, options: &RunOptions) -> Outcome {
    let standard = Path::new("-");
    let (input, output) = (
        options.input.input.as_deref().unwrap_or(standard),
        options.output.as_deref().unwrap_or(standard),
    );
    let mut gate = Gate::reading(
        [file, Some(input), options.machine.assembly.os.as_deref()]
            .into_iter()
            .flatten(),
    );
    let (output, feed) = (
        gate.allow(output, Content::Printed)?,
        options.input.open(input)?,
    );
    let mut run = Run::new(image.machine(), Limits::steps(options.input.max_steps));
    run.machine.input.echo = options.input.echo_input;
    let sink = Sink::create(&output, options.input.binary)?;
    let mut runner = Runner {
        image,
        run,
        feed,
        sink,
        watcher: Watcher::new(image, &options.watch),
        has_told: false,
    };
    let exit = runner.finish()?;
    if let Some(statistics) = runner.watcher.statistics() {
        runner.sink.end_line();
        terminal::tell(statistics);
    }
    Ok(exit)
}

struct Runner<'i> {
    image: &'i Image,
    run: Run,
    feed: Feed,
    sink: Sink,
    watcher: Watcher<'i>,
    has_told: bool,
}

impl Runner<'_> {
    fn finish(&mut self) -> Outcome {
        let ending = loop {
            let progress = self
                .run
                .advance(SLICE, |machine, budget| self.watcher.run(machine, budget));
            // Ctrl-C must be caught before anyone can see a prompt and press it.
            let is_interrupted = !matches!(progress, Progress::Ended(_)) && interrupt::take();
            self.watcher.pass_on_trace(&mut self.sink)?;
            self.sink.write(&self.run.take_output())?;
            if let Some(finding) = self.watcher.finding.take() {
                self.tell(finding.explain(self.image));
                if self.watcher.denies() {
                    return Ok(Exit::Fault);
                }
            }
            match progress {
                Progress::Ended(ending) => break ending,
                _ if is_interrupted
                    || progress == Progress::NeedsInput
                        && !self.feed.supply(&mut self.run.machine)? =>
                {
                    self.tell(run::interrupted(self.image, &self.run.machine.state));
                    return Ok(Exit::Interrupted);
                }
                _ => {}
            }
        };
        let state = &self.run.machine.state;
        let diagnostic = ending
            .explain(self.image, state)
            .or_else(|| run::stray_halt(self.image, state).filter(|_| !self.has_told));
        if let Some(mut diagnostic) = diagnostic {
            diagnostic.help.extend((!self.watcher.checks()).then(|| {
                "run it again with `--check`, which may name the mistake behind this".into()
            }));
            self.tell(diagnostic);
        }
        Ok(match ending {
            Ending::Halted => Exit::Success,
            Ending::Fault(_) => Exit::Fault,
            Ending::StepLimit | Ending::OutputLimit(_) => Exit::StepLimit,
        })
    }

    fn tell(&mut self, diagnostic: Diagnostic) {
        self.sink.end_line();
        if std::mem::replace(&mut self.has_told, true) {
            terminal::tell("");
        }
        terminal::tell(diagnostic);
    }
}
