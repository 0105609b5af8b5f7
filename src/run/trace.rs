//! A line for each instruction.

use std::fmt::Write;

use crate::image::Image;
use crate::isa::Operation;
use crate::machine::{State, Step};

/// The trace is passed on when this much of it is waiting.
const BATCH: usize = 1 << 16;

/// Returns whether to pass the trace on now: when there is much of it, or so that output follows its cause.
pub fn add_to_trace(trace: &mut String, image: &Image, step: &Step, state: &State) -> bool {
    let address = step.before.pc;
    let statement = image.instruction_text(address, step.opcode, step.specifier);
    _ = write!(trace, "{:04X}  {statement:22} {}", address.0, state.cpu);

    match step.written {
        Some(cell) if cell.len <= 2 => {
            let digits = 2 * usize::from(cell.len);
            _ = write!(trace, "  [{:04X}]={:0digits$X}", cell.start.0, step.value);
        }
        Some(frame) => {
            let (first, last) = (frame.start, frame.end() - 1);
            _ = write!(trace, "  [{:04X}..{:04X}]=trap frame", first.0, last.0);
        }
        None => {}
    }
    trace.push('\n');

    let map = state.memory.map;
    let prints = step.written.is_some_and(|it| it.contains(map.char_out));
    let reads_input = step.read.is_some_and(|it| it.contains(map.char_in));
    let is_trap = matches!(step.operation, Operation::Trap(_));
    prints || reads_input || is_trap || trace.len() >= BATCH
}
