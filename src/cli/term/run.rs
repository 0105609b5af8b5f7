//! `pep9 term run`

use super::arguments::RunRequest;
use super::{Ending, could_not_open, read_text};
use crate::asm::object;
use crate::cli::feed::Feed;
use crate::cli::output::{Content, Gate};
use crate::cli::sink::Sink;
use crate::cli::{Exit, interrupt, terminal};
use crate::machine::{Fault, Machine};
use crate::run::{Ending as RunEnding, Limits, Progress, Run};
use crate::text::InputDecoder;

const ENDLESS_LOOP: &str = "Possible endless loop detected.";
const BAD_ACCESS: &str = "Error: Failed to perform memory access.";

/// Ctrl-C is looked for after this many steps.
const SLICE: u64 = 1 << 24;

pub fn run(request: &RunRequest) -> Result<(), Ending> {
    let mut machine = Machine::overwriting_rom(&object::read_laxly(&read_text(&request.object)?));
    machine.quirks = true;
    machine.input.endless = true;
    let input = request.input.as_deref().filter(|path| path.exists());
    let output = Gate::reading([request.object.as_path()].into_iter().chain(input))
        .allow(&request.output, Content::Printed)?;
    let unopened =
        |path: &std::path::Path| Ending::on_stderr(Ending::FILE_PROBLEM, could_not_open(path));
    let mut feed = input
        .map(|path| Feed::open(path, Some(InputDecoder::official())).map_err(|_| unopened(path)))
        .transpose()?;
    let mut sink = Sink::create(&output, false).map_err(|_| unopened(&request.output))?;

    let mut run = Run::new(
        machine,
        Limits {
            steps: request.max_steps,
            needs_spare_step: true,
            ..Limits::NONE
        },
    );
    let reason = loop {
        let progress = run.advance(SLICE, Machine::run);
        let printed = run.take_output();
        sink.write(&printed)?;
        if request.echo {
            // The output file is the result; it must be finished even if nobody reads the echo.
            _ = terminal::write(&printed);
        }
        let goes_on = match (progress, &mut feed) {
            (Progress::Ended(RunEnding::Fault(Fault::ImmediateStore)), _) => break BAD_ACCESS,
            (
                Progress::Ended(
                    RunEnding::Fault(Fault::EndlessString | Fault::EndlessNumber)
                    | RunEnding::StepLimit,
                ),
                _,
            ) => break ENDLESS_LOOP,
            (Progress::Ended(_), _) => return Ok(()),
            (Progress::NeedsInput, Some(feed)) => feed.supply(&mut run.machine)?,
            (Progress::NeedsInput, None) => {
                run.machine.input.close();
                true
            }
            _ => !interrupt::take(),
        };
        if !goes_on {
            return Err(Ending::on_stderr(Exit::Interrupted as u8, "Interrupted."));
        }
    };
    sink.write(format!("[[{reason}]]").as_bytes())?;
    terminal::tell(format!(
        "Control section reporting an error.\nThe CPU failed for the following reason:  {reason}"
    ));
    Ok(())
}
