//! All that the page and the extension draw of one moment of a run: the answer to `pep9/view`.

mod cells;
mod next;
mod types;

pub use types::*;

use crate::debug::{Arrival, Cause, Motion, Session};
use crate::diagnostic::Diagnostic;
use crate::hanoi::follow;
use crate::inspect::{CpuPart, Expression};
use crate::isa::{Address, Extent};
use crate::run::{Ending, stray_halt};
use crate::text::latin1_to_string;

/// How much of the end of the output is sent.
const SHOWN_OUTPUT: usize = 1 << 14;
const MOST_MEMORY: u16 = 1 << 12;

/// The finding, the fault or the strange halt that a motion stopped at.
pub(super) fn trouble(session: &Session, arrival: &Arrival) -> Option<Diagnostic> {
    let (image, state) = (session.image(), session.state());
    arrival
        .finding
        .map(|finding| finding.explain(image))
        .or_else(|| match &arrival.cause {
            Some(Cause::Ended(Ending::Halted)) => stray_halt(image, state),
            Some(Cause::Ended(ending)) => ending.explain(image, state),
            _ => None,
        })
}

pub(super) fn of(
    session: &Session,
    arrival: Option<&Arrival>,
    is_waiting: bool,
    wanted: &Wanted,
) -> View {
    let (image, state, scope) = (session.image(), session.state(), session.scope());
    let status = match arrival.map(|arrival| (&arrival.cause, arrival)) {
        _ if is_waiting => Status::Waiting,
        _ if session.is_moving() => Status::Running,
        _ if state.ending.is_some() => Status::Ended,
        Some((_, arrival)) if arrival.breakpoint.is_some() => Status::Breakpoint,
        Some((Some(Cause::NeverWritten), _)) => Status::NeverWritten,
        Some((
            Some(Cause::Arrived),
            Arrival {
                motion: Motion::BackToWrite(_),
                ..
            },
        )) => Status::Writer,
        _ => Status::Paused,
    };
    let register = |(name, part): (&str, CpuPart)| Register {
        name: name.to_uppercase(),
        flag: matches!(part, CpuPart::Flag(_)),
        value: part.read(&state.cpu),
        changed: part != CpuPart::Pc && scope.has_part_changed(session.previous(), part),
    };
    let (lost, output) = session.output();
    let skipped = output.len().saturating_sub(if wanted.whole_output {
        usize::MAX
    } else {
        SHOWN_OUTPUT
    });
    let watch = |text: &String| {
        let value = text
            .parse::<Expression>()
            .map_err(|error| error.to_string())
            .and_then(|it| scope.evaluate_whole(&it).map_err(|error| error.to_string()));
        Watch {
            failed: value.is_err(),
            value: value.map_or_else(|why| why, |value| scope.show(&value)),
        }
    };
    View {
        status,
        step: state.steps as f64,
        earliest: *session.history().start() as f64,
        furthest: *session.history().end() as f64,
        place: session.place().map(|place| Place {
            file: place.program.source.name.clone(),
            line: place.statement.line,
        }),
        routine: image.routine_name(state, 0),
        trouble: arrival
            .and_then(|arrival| trouble(session, arrival))
            .map(|diagnostic| Trouble::of(&diagnostic)),
        registers: CpuPart::NAMES.map(register).into(),
        next: next::decoded(session),
        picture: cells::picture(session),
        memory_start: wanted.memory_start,
        memory: memory(
            session,
            Extent::new(
                Address(wanted.memory_start),
                wanted.memory_size.min(MOST_MEMORY),
            ),
        ),
        output: latin1_to_string(&output[skipped..]).into(),
        skipped: (lost + skipped as u64) as f64,
        watches: wanted.watches.iter().map(watch).collect(),
        towers: wanted
            .towers
            .then(|| towers(session))
            .flatten()
            .map(Towers::of),
    }
}

fn memory(session: &Session, extent: Extent) -> Vec<Byte> {
    let (image, state, scope) = (session.image(), session.state(), session.scope());
    let byte = |address: Address| {
        let region = match image.locate(address) {
            _ if address >= state.memory.user_stack_top() => Region::System,
            _ if address >= state.cpu.sp && !state.calls.in_trap_handler() => Region::Stack,
            _ if scope.allocations.object_at(address).is_some() => Region::Heap,
            Some(place) if place.statement.is_instruction() => Region::Code,
            Some(_) => Region::Data,
            None => Region::Free,
        };
        Byte {
            value: state.memory.byte(address),
            region,
            changed: scope.has_changed(session.previous(), Extent::new(address, 1)),
        }
    };
    extent.addresses().map(byte).collect()
}

fn towers(session: &Session) -> Option<follow::Towers> {
    let (lost, output) = session.output();
    follow::Towers::follow(
        session.scope(),
        session.input_read(),
        if lost == 0 { output } else { &[] },
    )
}

/// The first step by which the towers have seen `moves` moves, or else the furthest.
pub(super) fn step_of_move(session: &mut Session, moves: u64) -> u64 {
    let (mut low, mut high) = session.history().into_inner();
    while low < high {
        let middle = low.midpoint(high);
        session.jump(middle);
        if towers(session).is_some_and(|towers| towers.moves >= moves || towers.illegal.is_some()) {
            high = middle
        } else {
            low = middle + 1
        }
    }
    low
}
