//! The mistakes with memory's three cycles.
//!
//! The count depends on data in one way only: on whether MARCk changes the address.
//! Usually it does, unless it clocks the very bytes that MAR was last given.

use std::collections::BTreeMap;

use super::{Findings, Mistake};
use crate::diagnostic::Severity;
use crate::micro::datapath::Gap;
use crate::micro::memory::{Access, Direction, Lane, READY};
use crate::micro::signal::{Clock, Control, Name, Signal};
use crate::micro::state::Slot;
use crate::micro::{Bus, Program, Quirks, TestRun, wording};

/// For each cycle, whether it may change the address.
fn address_changes(program: &Program) -> impl Iterator<Item = bool> {
    let mut in_mar: Option<[Slot; 2]> = None;
    program.cycles.iter().map(move |cycle| {
        let control = &cycle.control;
        let mut may_change = false;
        if control.pulses(Clock::Mar) {
            let sources = address_sources(control);
            may_change = sources.is_none() || sources != in_mar;
            in_mar = sources;
        }

        let is_rewritten = |slot: &Slot| writes(control, program.bus, *slot);
        in_mar = in_mar.filter(|sources| !sources.iter().any(is_rewritten));
        may_change
    })
}

fn address_sources(control: &Control) -> Option<[Slot; 2]> {
    if control.get(Signal::MarMux) == Some(0) {
        return Some([Slot::MDRE, Slot::MDRO]);
    }
    Some([control.get(Signal::A)?, control.get(Signal::B)?].map(Slot::cell))
}

fn writes(control: &Control, bus: Bus, slot: Slot) -> bool {
    let is_loaded = control.get(Signal::C).map(Slot::cell) == Some(slot);
    let is_clocked = |lane: &Lane| lane.register() == slot && control.pulses(lane.clock());
    control.pulses(Clock::Load) && is_loaded || Lane::all(bus).iter().any(is_clocked)
}

/// How far memory comes in each cycle, if each new address differs from the last.
pub fn usual_accesses(program: &Program) -> impl Iterator<Item = Access> {
    let mut access = Access::default();
    let cycles = program.cycles.iter().zip(address_changes(program));
    cycles.map(move |(cycle, changes)| {
        access = access.next(Direction::of(&cycle.control), changes);
        access
    })
}

/// How far memory can come in each cycle, whatever the addresses are.
fn possible_accesses(program: &Program) -> impl Iterator<Item = Vec<Access>> {
    let mut possible = vec![Access::default()];
    let cycles = program.cycles.iter().zip(address_changes(program));
    cycles.map(move |(cycle, may_change)| {
        let direction = Direction::of(&cycle.control);
        let successors = |access: &Access| [false, may_change].map(|it| access.next(direction, it));
        possible = possible.iter().flat_map(successors).collect();
        possible.sort_by_key(|access| access.count);
        possible.dedup();
        possible.clone()
    })
}

/// The clock with which a cycle takes a byte from memory.
fn reading_clock(control: &Control, bus: Bus) -> Option<Clock> {
    let lane = Lane::all(bus)
        .iter()
        .find(|it| it.takes_from_memory(control))?;
    Some(lane.clock())
}

/// A data register is clocked from memory when no read is ready.
///
/// ```text
/// MemRead, A=4, B=5; MARCk     // the address changes, so this cycle does not count
/// MemRead
/// MemRead, MDRMux=0; MDRCk
/// ```
///
/// It is an error if it happens with any data, or with the data of one of the file's tests.
pub fn early_reads(program: &Program, findings: &mut Findings) {
    let mut in_tests = None;
    let accesses = usual_accesses(program).zip(possible_accesses(program));
    for (index, (usual, possible)) in accesses.enumerate() {
        let cycle = &program.cycles[index];
        let is_ready = |access: &Access| access.is_ready(Direction::Read);
        let Some(clock) = reading_clock(&cycle.control, program.bus) else {
            continue;
        };
        if possible.iter().all(is_ready) {
            continue;
        }

        let certain = if possible.iter().any(is_ready) {
            let in_tests = in_tests.get_or_insert_with(|| early_reads_in_tests(program));
            in_tests.get(&index).copied()
        } else {
            Some(usual)
        };
        if let Some(access) = certain {
            findings.add(Mistake::ReadTooEarly, Severity::Error, cycle.span, || {
                wording::early_read(program, index, clock, access)
            });
            continue;
        }

        let (severity, condition) = if is_ready(&usual) {
            (Severity::Hint, "if")
        } else {
            (Severity::Warning, "unless")
        };
        findings.add(Mistake::ReadTooEarly, severity, cycle.span, || {
            let message = format!(
                "{clock} has nothing to latch {condition} MAR already holds the address that MARCk gives it"
            );
            let span = program.span_of(index, Name::Clock(clock));
            Mistake::ReadTooEarly
                .diagnostic(severity, message)
                .at(&program.source, span, "")
                .help("clock MAR first, and then give MemRead in three cycles in a row")
        });
    }
}

/// The cycles at which the file's own tests end for want of a read.
fn early_reads_in_tests(program: &Program) -> BTreeMap<usize, Access> {
    let tests = [&program.live].into_iter().chain(&program.commented);
    tests
        .filter_map(|test| TestRun::of(program, test, Quirks::NONE).crash)
        .filter(|crash| crash.fault.gap == Gap::ReadNotReady)
        .map(|crash| (crash.moment.cycle, crash.moment.access))
        .collect()
}

/// MemWrite is given for an address, but never in three cycles in a row, so nothing is stored there.
///
/// ```text
/// A=4, B=5; MARCk
/// MemWrite
/// MemWrite
/// ```
pub fn unfinished_writes(program: &Program, findings: &mut Findings) {
    /// The cycle in which a write to the present address has come furthest.
    #[derive(Clone, Copy)]
    struct Furthest {
        cycle: usize,
        count: u8,
    }

    let mut judge = |furthest: Option<Furthest>| {
        let Some(Furthest { cycle, count }) = furthest.filter(|it| it.count < READY) else {
            return;
        };
        let span = program.span_of(cycle, Name::Signal(Signal::MemWrite));
        let message = format!("this write has {count} of its {READY} cycles, so it stores nothing");
        findings.warn(Mistake::WriteNeverReady, span, message, |warning| {
            warning.help("clock MAR first, and then give MemWrite in three cycles in a row")
        });
    };

    let mut furthest: Option<Furthest> = None;
    let accesses = usual_accesses(program).zip(address_changes(program));
    for (cycle, (Access { direction, count }, changes)) in accesses.enumerate() {
        if changes {
            judge(furthest.take());
        }
        if direction == Some(Direction::Write) && furthest.is_none_or(|it| count >= it.count) {
            furthest = Some(Furthest { cycle, count });
        }
    }
    judge(furthest);
}

/// MemRead is given in a run of cycles, and none of them clocks the data in.
///
/// It keeps quiet if the cycle after them does, which is an early read,
/// or has MemWrite, whose count the read can change.
pub fn unused_reads(program: &Program, findings: &mut Findings) {
    let reads = |control: &Control| control.gives(Signal::MemRead);
    let mut end = 0;
    for run in program
        .cycles
        .chunk_by(|one, next| reads(&one.control) && reads(&next.control))
    {
        end += run.len();
        let next = program.cycles.get(end);
        let is_clocked_in = run
            .iter()
            .chain(next)
            .any(|cycle| reading_clock(&cycle.control, program.bus).is_some());
        let precedes_write = next.is_some_and(|it| it.control.gives(Signal::MemWrite));
        if !reads(&run[0].control) || is_clocked_in || precedes_write {
            continue;
        }

        let span = program.span_of(end - 1, Name::Signal(Signal::MemRead));
        findings.add(Mistake::IdleSignal, Severity::Hint, span, || {
            Mistake::IdleSignal
                .diagnostic(Severity::Hint, "what this read fetches is never clocked in")
                .at(&program.source, span, "")
        });
    }
}
