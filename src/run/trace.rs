//! A line for each instruction.

use std::fmt::Write;

use crate::image::Image;
use crate::isa::Operation;
use crate::machine::{State, Step};

/// The trace is passed on when this much of it is waiting.
const BATCH: usize = 1 << 16;

/// Returns whether to pass the trace on now: when there is much of it, or so that output follows its cause.
pub fn add_to_trace(trace: &mut String, image: &Image, step: &Step, state: &State) -> bool {
    let statement = image.instruction_text(step.before.pc, step.opcode, step.specifier);
    _ = write!(
        trace,
        "{:04X}  {statement:22} {}",
        step.before.pc.0, state.cpu
    );
    match step.written {
        Some(written) if written.len <= 2 => {
            _ = write!(
                trace,
                "  [{:04X}]={:02$X}",
                written.start.0,
                step.value,
                2 * usize::from(written.len)
            );
        }
        Some(frame) => {
            _ = write!(
                trace,
                "  [{:04X}..{:04X}]=trap frame",
                frame.start.0,
                (frame.end() - 1).0
            )
        }
        None => {}
    }
    trace.push('\n');
    let map = state.memory.map;
    let uses_port = step.written.is_some_and(|it| it.contains(map.char_out))
        || step.read.is_some_and(|it| it.contains(map.char_in));
    uses_port || matches!(step.operation, Operation::Trap(_)) || trace.len() >= BATCH
}
