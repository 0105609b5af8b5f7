//! What to tell the user when a run ends without reaching STOP.

use super::Ending;
use crate::asm::Dot;
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::isa::Operation;
use crate::machine::{END_OF_INPUT, Fault, State};
use crate::text::{count, latin1_to_string};

const LONGEST_BACKTRACE: usize = 12;

impl Ending {
    /// Gives nothing for STOP.
    pub fn explain(&self, image: &Image, state: &State) -> Option<Diagnostic> {
        let error = match self {
            Self::Halted => return None,
            Self::Fault(fault) => {
                return Some(located(
                    explain_fault(fault).coded("fault"),
                    image,
                    state,
                    "",
                ));
            }
            Self::StepLimit => Diagnostic::error(format!(
                "step limit reached: still running after {}",
                count(state.steps, "instruction")
            ))
            .coded("step-limit")
            .note("the program may be in an endless loop"),
            Self::OutputLimit(bytes) => {
                Diagnostic::error(format!("output limit reached: over {bytes} bytes printed"))
                    .coded("output-limit")
            }
        };
        Some(located(error, image, state, "stopped here"))
    }
}

pub fn interrupted(image: &Image, state: &State) -> Diagnostic {
    located(
        Diagnostic::error(format!(
            "interrupted after {}",
            count(state.steps, "instruction")
        )),
        image,
        state,
        "stopped here",
    )
}

/// For a run that halted on a zero byte which is no STOP of the program, nor just after its last instruction.
pub fn stray_halt(image: &Image, state: &State) -> Option<Diagnostic> {
    let address = state.location();
    let is_planned = match (image.locate(address), &image.program) {
        (Some(place), _) if place.statement.is_instruction() => {
            place.statement.address() == address
                && place.statement.operation() == Some(Operation::Stop)
        }
        (place, Some(program)) => {
            let last = program
                .statement_at(address - 1)
                .filter(|it| it.extent.end() == address);
            let is_run_into = last
                .and_then(|it| it.operation())
                .is_some_and(Operation::falls_through);
            is_run_into && place.is_none_or(|it| !it.statement.is(Dot::Ascii))
                || program.bytes.is_empty()
        }
        (_, None) => image
            .bytes
            .get(address.index())
            .map_or(address.index() == image.bytes.len(), |&byte| byte == 0),
    };
    let warning = || {
        Diagnostic::warning(format!(
            "the program halted on a zero byte at address {address}, which is not one of its STOPs"
        ))
    };
    (!is_planned).then(|| Diagnostic {
        labels: image.label(address, "halted here").into_iter().collect(),
        ..warning().coded("stray-halt")
    })
}

fn located(mut diagnostic: Diagnostic, image: &Image, state: &State, words: &str) -> Diagnostic {
    let address = state.location();
    diagnostic.labels.extend(image.label(address, words));
    if image
        .locate(address)
        .is_none_or(|place| !place.statement.is_instruction())
    {
        let outside = if image.program.is_some() {
            ", which is not one of the program's instructions"
        } else {
            ""
        };
        diagnostic.notes.push(format!(
            "at address {address}{outside}: {}",
            image.instruction_at(&state.memory, address)
        ));
    }
    if state.calls.depth() > 0 {
        diagnostic.notes.push(format!(
            "backtrace:\n{}",
            image.backtrace(state, LONGEST_BACKTRACE).join("\n")
        ));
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
