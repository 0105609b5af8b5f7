//! What to tell the user when a run ends without reaching STOP.

use super::Image;
use crate::diagnostic::Diagnostic;
use crate::machine::{END_OF_INPUT, Fault, State};
use crate::text::{count, latin1_to_string};

const LONGEST_BACKTRACE: usize = 12;

#[derive(Clone, Copy)]
pub enum Interruption<'f> {
    Fault(&'f Fault),
    StepLimit,
    /// More than this many bytes were printed.
    OutputLimit(usize),
    CtrlC,
}

impl Image {
    pub fn explain(&self, state: &State, interruption: Interruption) -> Diagnostic {
        let steps = count(state.steps, "instruction");
        let mut diagnostic = match interruption {
            Interruption::Fault(fault) => explain_fault(fault),
            Interruption::StepLimit => Diagnostic::error(format!("step limit reached: still running after {steps}"))
                .note("the program may be in an endless loop"),
            Interruption::OutputLimit(bytes) => {
                Diagnostic::error(format!("output limit reached: over {bytes} bytes printed"))
            }
            Interruption::CtrlC => Diagnostic::error(format!("interrupted after {steps}")),
        };
        let address = state.location();
        let words = if matches!(interruption, Interruption::Fault(_)) { "" } else { "stopped here" };
        diagnostic.labels.extend(self.label(address, words));
        if self.locate(address).is_none_or(|place| !place.statement.is_instruction()) {
            let outside = if self.program.is_some() { ", which is not one of the program's instructions" } else { "" };
            diagnostic
                .notes
                .push(format!("at address {address}{outside}: {}", self.instruction_at(&state.memory, address)));
        }
        if state.calls.depth() > 0 {
            diagnostic.notes.push(format!("backtrace:\n{}", self.backtrace(state, LONGEST_BACKTRACE).join("\n")));
        }
        diagnostic
    }
}

fn explain_fault(fault: &Fault) -> Diagnostic {
    match fault {
        Fault::NotANumber(input) if input[..] == [END_OF_INPUT] => {
            Diagnostic::error(format!("{fault}, but the input has ended"))
        }
        Fault::NotANumber(input) => {
            let error = Diagnostic::error(format!("{fault}, but the input was `{}`", latin1_to_string(input)));
            if input.starts_with(b"\t") { error.note("DECI skips spaces and line feeds, but not a tab") } else { error }
        }
        Fault::ReadsPastEnd => {
            Diagnostic::error(fault.to_string()).help("after the last input, charIn gives 0x04: test for it")
        }
        _ => Diagnostic::error(fault.to_string()),
    }
}
