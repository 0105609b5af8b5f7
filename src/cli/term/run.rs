//! `pep9 term run`

use super::arguments::RunRequest;
use super::{Ending, could_not_open, read_text};
use crate::asm::object;
use crate::cli::feed::Feed;
use crate::cli::sink::Sink;
use crate::cli::{Exit, console, files, interrupt};
use crate::machine::{Fault, Machine, Stop};

const ENDLESS_LOOP: &str = "Possible endless loop detected.";
const BAD_ACCESS: &str = "Error: Failed to perform memory access.";

/// Ctrl-C is looked for after this many steps.
const SLICE: u64 = 1 << 24;

pub fn run(request: &RunRequest) -> Result<(), Ending> {
    let mut machine = Machine::overwriting_rom(&object::read_laxly(&read_text(&request.object)?));
    machine.quirks = true;
    machine.input.endless = true;
    let input = request.input.as_deref().filter(|path| path.exists());
    files::ensure_distinct(&[&request.output], [request.object.as_path()].into_iter().chain(input))?;
    let unopened = |path: &std::path::Path| Ending::on_stderr(Ending::FILE_PROBLEM, could_not_open(path));
    let mut feed = input.map(|path| Feed::open(path, false).map_err(|_| unopened(path))).transpose()?;
    let mut sink = Sink::create(&request.output, false).map_err(|_| unopened(&request.output))?;

    let reason = loop {
        let stop = machine.run(SLICE.min(request.max_steps - machine.state.steps));
        sink.write(&machine.output)?;
        if request.echo {
            // The output file is the result; it must be finished even if nobody reads the echo.
            _ = console::write(&machine.output);
        }
        machine.output.clear();
        let goes_on = match (stop, &mut feed) {
            (Stop::Fault(fault), _) if *fault == Fault::ImmediateStore => break BAD_ACCESS,
            (Stop::Fault(fault), _) if matches!(*fault, Fault::EndlessString | Fault::EndlessNumber) => {
                break ENDLESS_LOOP;
            }
            // Even a STOP comes too late if it is the last step allowed.
            _ if machine.state.steps == request.max_steps => break ENDLESS_LOOP,
            (Stop::Halted | Stop::Fault(_), _) => return Ok(()),
            (Stop::NeedsInput, Some(feed)) => feed.supply(&mut machine)?,
            (Stop::NeedsInput, None) => {
                machine.input.close();
                true
            }
            _ => !interrupt::take(),
        };
        if !goes_on {
            return Err(Ending::on_stderr(Exit::Interrupted as u8, "Interrupted."));
        }
    };
    sink.write(format!("[[{reason}]]").as_bytes())?;
    console::tell(format!("Control section reporting an error.\nThe CPU failed for the following reason:  {reason}"));
    Ok(())
}
