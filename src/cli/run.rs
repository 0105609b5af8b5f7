//! `pep9 run`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::feed::Feed;
use super::micro::{self, BusFlag};
use super::options::{InputFlags, MachineFlags};
use super::output::{Content, Gate};
use super::sink::Sink;
use super::watch::{WatchOptions, Watcher};
use super::{Exit, Outcome, files, interrupt, terminal};
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::micro::Quirks;
use crate::run::{self, Ending, Limits, Progress, Run};
use crate::text::Language;

/// Output is passed on, and Ctrl-C looked for, after this many steps.
const SLICE: u64 = 1 << 21;

/// Run a program, from source or object code, or the tests of microcode
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pep9 run prog.pep
  pep9 run prog.pep --check                       name mistakes as they happen
  pep9 run prog.pep -i answers.txt --echo-input   a transcript to hand in
  pep9 run lab.pepcpu                             run microcode on its Unit tests")]
pub struct Args {
    /// The source, object or microcode file
    file: PathBuf,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    bus: BusFlag,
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
    let (source, options) = (files::read_source(&args.file)?, &args.options);
    let for_programs = [
        &[("--output", options.output.is_some())][..],
        &options.input.given(),
        &options.watch.given(),
        &options.machine.assembly.given(),
    ];
    micro::refuse_unfit(
        &source,
        &for_programs.concat(),
        &[("--bus", args.bus.is_given())],
    )?;

    if source.language() == Language::Microcode {
        let quirks = Quirks::all_if(options.machine.quirks);
        return micro::run(&args.bus.load(&source)?, quirks);
    }
    let image = Arc::new(options.machine.load_source(&source)?);
    run(&image, Some(&args.file), options)
}

/// Runs `image`, which came from `file`.
pub fn run(image: &Arc<Image>, file: Option<&Path>, options: &RunOptions) -> Outcome {
    let standard = Path::new("-");
    let input_path = options.input.input.as_deref().unwrap_or(standard);
    let output_path = options.output.as_deref().unwrap_or(standard);
    let system_path = options.machine.assembly.os.as_deref();

    // The output is emptied last, once nothing else can fail.
    let mut gate = Gate::reading([file, Some(input_path), system_path].into_iter().flatten());
    let output = gate.allow(output_path, Content::Printed)?;
    let feed = options.input.open(input_path)?;
    let sink = Sink::create(&output, options.input.binary)?;

    let mut run = Run::new(image.machine(), Limits::steps(options.input.max_steps));
    run.machine.input.echo = options.input.echo_input;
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
    /// Whether a diagnostic has been shown.
    has_told: bool,
}

impl Runner<'_> {
    /// Runs in slices, and between them shows what there is to show.
    fn finish(&mut self) -> Outcome {
        loop {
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

            let goes_on = match progress {
                Progress::Ended(ending) => return Ok(self.conclude(ending)),
                _ if is_interrupted => false,
                Progress::NeedsInput => self.feed.supply(&mut self.run.machine)?,
                _ => true,
            };
            if !goes_on {
                self.tell(run::interrupted(self.image, &self.run.machine.state));
                return Ok(Exit::Interrupted);
            }
        }
    }

    /// Explains an ending that needs it, and gives the exit code.
    fn conclude(&mut self, ending: Ending) -> Exit {
        let state = &self.run.machine.state;
        let mut diagnostic = ending.explain(self.image, state);
        // A finding of `--check` has already said more than a stray halt could.
        if diagnostic.is_none() && !self.has_told {
            diagnostic = run::stray_halt(self.image, state);
        }

        if let Some(mut diagnostic) = diagnostic {
            if !self.watcher.checks() {
                let advice = "run it again with `--check`, which may name the mistake behind this";
                diagnostic = diagnostic.help(advice);
            }
            self.tell(diagnostic);
        }

        match ending {
            Ending::Halted => Exit::Success,
            Ending::Fault(_) => Exit::Fault,
            Ending::StepLimit | Ending::OutputLimit(_) => Exit::StepLimit,
        }
    }

    fn tell(&mut self, diagnostic: Diagnostic) {
        self.sink.end_line();
        if self.has_told {
            terminal::tell("");
        }
        terminal::tell(diagnostic);
        self.has_told = true;
    }
}
