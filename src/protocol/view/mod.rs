//! All that the page and the extension draw of one moment of a run: the answer to `pep9/view`.

mod margins;
mod memory;
mod next;
mod picture;
#[cfg(test)]
mod tests;
mod towers;
mod types;

pub use margins::{Margin, Margins};
pub(super) use towers::{step_of_move, watch_discs};
pub use types::*;

use crate::debug::{Arrival, Cause, Motion, Session};
use crate::diagnostic::Diagnostic;
use crate::hanoi::follow::MoveReader;
use crate::inspect::{CpuPart, Expression, Scope};
use crate::machine::Stop;
use crate::run::{Ending, stray_halt};
use crate::text::latin1_to_string;

/// How much of the end of the output is sent, at least.
const SHOWN_OUTPUT: usize = 1 << 14;
/// What is sent starts at a multiple of this, so that a step seldom changes more than its end.
const OUTPUT_STRIDE: usize = 1 << 10;

/// The finding, the fault or the strange halt that a motion stopped at.
pub(super) fn trouble(session: &Session, arrival: &Arrival) -> Option<Diagnostic> {
    let (image, state) = (session.image(), session.state());
    if let Some(finding) = arrival.finding {
        return Some(finding.explain(image));
    }

    match &arrival.cause {
        Some(Cause::Ended(Ending::Halted)) => stray_halt(image, state),
        Some(Cause::Ended(ending)) => ending.explain(image, state),
        _ => None,
    }
}

/// A run that ended in a fault has done so however the debugger came to its end.
fn fault(session: &Session) -> Option<Diagnostic> {
    let state = session.state();
    let Some((Stop::Fault(fault), _)) = &state.ending else {
        return None;
    };
    Ending::Fault((**fault).clone()).explain(session.image(), state)
}

pub(super) fn of(
    session: &Session,
    arrival: Option<&Arrival>,
    is_waiting: bool,
    wanted: &Wanted,
    move_reader: &mut MoveReader,
) -> View {
    let (image, state) = (session.image(), session.state());
    let stopped_at = arrival.and_then(|arrival| trouble(session, arrival));
    let trouble = stopped_at.or_else(|| fault(session));

    let (lost, output) = session.output();
    let left_out = if wanted.whole_output {
        0
    } else {
        output.len().saturating_sub(SHOWN_OUTPUT) / OUTPUT_STRIDE * OUTPUT_STRIDE
    };

    let watches = wanted.watches.iter();
    View {
        status: status(session, arrival, is_waiting),
        step: state.steps as f64,
        earliest: *session.history().start() as f64,
        furthest: *session.history().end() as f64,
        place: session.place().map(FileLine::of),
        routine: image.routine_name(state, 0),
        trouble: trouble.as_ref().map(Trouble::of),
        writer: arrival.and_then(writer),
        registers: registers(session),
        next: next::decoded(session),
        rewritten: memory::rewritten(session),
        picture: picture::of(session),
        memory_start: wanted.memory_start,
        memory: memory::bytes(session, wanted),
        output: latin1_to_string(&output[left_out..]).into(),
        skipped: (lost + left_out as u64) as f64,
        watches: watches.map(|text| watch(session.scope(), text)).collect(),
        towers: wanted
            .towers
            .then(|| towers::of(session, move_reader))
            .flatten(),
    }
}

fn status(session: &Session, arrival: Option<&Arrival>, is_waiting: bool) -> Status {
    if is_waiting {
        Status::Waiting
    } else if session.is_moving() {
        Status::Running
    } else if session.state().ending.is_some() {
        Status::Ended
    } else if arrival.is_some_and(|it| it.breakpoint.is_some()) {
        Status::Breakpoint
    } else {
        Status::Paused
    }
}

fn writer(arrival: &Arrival) -> Option<Writer> {
    if !matches!(arrival.motion, Motion::BackToWrite(_)) {
        return None;
    }

    match arrival.cause.as_ref()? {
        Cause::Arrived => Some(Writer::Instruction),
        Cause::NeverWritten => Some(Writer::Nobody),
        &Cause::SetByHand(step) => Some(Writer::User { step: step as f64 }),
        _ => None,
    }
}

fn registers(session: &Session) -> Vec<Register> {
    let scope = session.scope();
    let register = |(name, part): (&str, CpuPart)| Register {
        name: name.to_uppercase(),
        flag: matches!(part, CpuPart::Flag(_)),
        value: part.read(&scope.state.cpu),
        changed: part != CpuPart::Pc && scope.has_part_changed(session.previous(), part),
    };
    CpuPart::NAMES.map(register).into()
}

fn watch(scope: Scope, text: &str) -> Watch {
    let failure = |why: &dyn std::error::Error| Watch {
        value: why.to_string(),
        failed: true,
    };
    let expression: Expression = match text.parse() {
        Ok(expression) => expression,
        Err(error) => return failure(&error),
    };

    match scope.evaluate_whole(&expression) {
        Ok(value) => Watch {
            value: scope.show(&value),
            failed: false,
        },
        Err(error) => failure(&error),
    }
}
