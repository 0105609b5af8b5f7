//! `pep9 term run`

use std::path::Path;

use super::arguments::RunRequest;
use super::{EarlyExit, could_not_open, read_text};
use crate::asm::object;
use crate::cli::feed::Feed;
use crate::cli::output::{Content, Gate};
use crate::cli::sink::Sink;
use crate::cli::{Exit, interrupt, terminal};
use crate::machine::{Fault, Machine};
use crate::run::{Ending, Limits, Progress, Run};
use crate::text::InputDecoder;

const ENDLESS_LOOP: &str = "Possible endless loop detected.";
const BAD_ACCESS: &str = "Error: Failed to perform memory access.";

/// Ctrl-C is looked for after this many steps.
const SLICE: u64 = 1 << 24;

pub fn run(request: &RunRequest) -> Result<(), EarlyExit> {
    let code = object::read_laxly(&read_text(&request.object)?);

    // To Pep9Term, an input file that does not exist is no input.
    let input = request.input.as_deref().filter(|path| path.exists());
    let mut gate = Gate::reading([request.object.as_path()].into_iter().chain(input));
    let output = gate.allow(&request.output, Content::Printed)?;
    let mut feed = input.map(open_input).transpose()?;
    let mut sink = Sink::create(&output, false).map_err(|_| unopened(&request.output))?;

    let mut run = start(&code, request.max_steps);
    let ending = loop {
        let progress = run.advance(SLICE, Machine::run);
        let printed = run.take_output();
        sink.write(&printed)?;
        if request.echo {
            // The output file is the result; it must be finished even if nobody reads the echo.
            _ = terminal::write(&printed);
        }

        let goes_on = match (progress, &mut feed) {
            (Progress::Ended(ending), _) => break ending,
            (Progress::NeedsInput, Some(feed)) => feed.supply(&mut run.machine)?,
            (Progress::NeedsInput, None) => {
                run.machine.input.close();
                true
            }
            _ => !interrupt::take(),
        };
        if !goes_on {
            return Err(EarlyExit::on_stderr(
                Exit::Interrupted as u8,
                "Interrupted.",
            ));
        }
    };

    if let Some(reason) = complaint(ending) {
        sink.write(format!("[[{reason}]]").as_bytes())?;
        terminal::tell(format!(
            "Control section reporting an error.\n\
             The CPU failed for the following reason:  {reason}"
        ));
    }
    Ok(())
}

/// A run that goes as Pep9Term's would, where that differs from our own.
fn start(code: &[u8], max_steps: u64) -> Run {
    let mut machine = Machine::overwriting_rom(code);
    machine.quirks = true;
    machine.input.endless = true;

    let limits = Limits {
        steps: max_steps,
        needs_spare_step: true,
        ..Limits::NONE
    };
    Run::new(machine, limits)
}

/// What Pep9Term says of a run that ends so. It passes over any other fault in silence.
fn complaint(ending: Ending) -> Option<&'static str> {
    match ending {
        Ending::Fault(Fault::ImmediateStore) => Some(BAD_ACCESS),
        Ending::Fault(Fault::EndlessString | Fault::EndlessNumber) => Some(ENDLESS_LOOP),
        Ending::StepLimit => Some(ENDLESS_LOOP),
        _ => None,
    }
}

fn open_input(path: &Path) -> Result<Feed, EarlyExit> {
    Feed::open(path, Some(InputDecoder::official())).map_err(|_| unopened(path))
}

fn unopened(path: &Path) -> EarlyExit {
    EarlyExit::on_stderr(EarlyExit::FILE_PROBLEM, could_not_open(path))
}
