//! What to tell the user when a run ends without reaching STOP.

use super::Ending;
use crate::asm::Dot;
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::isa::{Address, Operation};
use crate::machine::{END_OF_INPUT, Fault, State};
use crate::text::{count, latin1_to_string};

const LONGEST_BACKTRACE: usize = 12;

impl Ending {
    /// Gives nothing for STOP.
    pub fn explain(&self, image: &Image, state: &State) -> Option<Diagnostic> {
        let error = match self {
            Self::Halted => return None,
            Self::Fault(fault) => {
                let error = explain_fault(fault).coded("fault");
                return Some(located(error, image, state, ""));
            }
            Self::StepLimit => {
                let steps = count(state.steps, "instruction");
                Diagnostic::error(format!("step limit reached: still running after {steps}"))
                    .coded("step-limit")
                    .note("the program may be in an endless loop")
            }
            Self::OutputLimit(bytes) => {
                Diagnostic::error(format!("output limit reached: over {bytes} bytes printed"))
                    .coded("output-limit")
            }
        };
        Some(located(error, image, state, "stopped here"))
    }
}

pub fn interrupted(image: &Image, state: &State) -> Diagnostic {
    let steps = count(state.steps, "instruction");
    let error = Diagnostic::error(format!("interrupted after {steps}"));
    located(error, image, state, "stopped here")
}

/// For a run that halted on a zero byte which is no STOP of the program, nor just after its last instruction.
pub fn stray_halt(image: &Image, state: &State) -> Option<Diagnostic> {
    let address = state.location();
    if is_planned_halt(image, address) {
        return None;
    }

    let mut warning = Diagnostic::warning(format!(
        "the program halted on a zero byte at address {address}, which is not one of its STOPs"
    ));
    warning.labels.extend(image.label(address, "halted here"));
    Some(warning.coded("stray-halt"))
}

fn is_planned_halt(image: &Image, address: Address) -> bool {
    let statement = image.locate(address).map(|place| place.statement);
    if let Some(instruction) = statement.filter(|it| it.is_instruction()) {
        return instruction.address() == address
            && instruction.operation() == Some(Operation::Stop);
    }

    // In object code, any zero byte may be a STOP.
    let Some(program) = &image.program else {
        return match image.bytes.get(address.index()) {
            Some(&byte) => byte == 0,
            None => address.index() == image.bytes.len(),
        };
    };

    let is_run_into = program.statement_at(address - 1).is_some_and(|previous| {
        let falls_through = previous.operation().is_some_and(Operation::falls_through);
        falls_through && previous.extent.end() == address
    });
    let is_in_string = statement.is_some_and(|it| it.is(Dot::Ascii));
    (is_run_into && !is_in_string) || program.bytes.is_empty()
}

fn located(mut diagnostic: Diagnostic, image: &Image, state: &State, words: &str) -> Diagnostic {
    let address = state.location();
    diagnostic.labels.extend(image.label(address, words));

    let place = image.locate(address);
    let is_in_source = place.is_some_and(|it| it.statement.is_instruction());
    if !is_in_source {
        let outside = if image.program.is_some() {
            ", which is not one of the program's instructions"
        } else {
            ""
        };
        let instruction = image.instruction_at(&state.memory, address);
        let note = format!("at address {address}{outside}: {instruction}");
        diagnostic.notes.push(note);
    }

    if state.calls.depth() > 0 {
        let backtrace = image.backtrace(state, LONGEST_BACKTRACE).join("\n");
        diagnostic.notes.push(format!("backtrace:\n{backtrace}"));
    }
    diagnostic
}

fn explain_fault(fault: &Fault) -> Diagnostic {
    match fault {
        Fault::NotANumber(input) if input[..] == [END_OF_INPUT] => {
            Diagnostic::error(format!("{fault}, but the input has ended"))
        }
        Fault::NotANumber(input) => {
            let error = Diagnostic::error(format!(
                "{fault}, but the input was `{}`",
                latin1_to_string(input)
            ));
            if input.starts_with(b"\t") {
                error.note("DECI skips spaces and line feeds, but not a tab")
            } else {
                error
            }
        }
        Fault::ReadsPastEnd => Diagnostic::error(fault.to_string())
            .help("after the last input, charIn gives 0x04: test for it"),
        _ => Diagnostic::error(fault.to_string()),
    }
}
