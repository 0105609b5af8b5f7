//! The mistakes that one cycle shows by itself.

use super::{Findings, Mistake};
use crate::diagnostic::{Fix, Severity};
use crate::micro::circuit::Reliance;
use crate::micro::signal::{Clock, Control, Name, Signal};
use crate::micro::state::Slot;
use crate::micro::wording::{self, listed};
use crate::micro::{Bus, Program};

/// A clock latches a wire that a missing signal leaves without a value.
///
/// ```text
/// A=2, AMux=1, ALU=0, C=11; LoadCk     // CMux is missing
/// ```
pub fn missing_signals(program: &Program, findings: &mut Findings) {
    for (index, cycle) in program.cycles.iter().enumerate() {
        let clocks = starved_clocks(&cycle.control, program.bus);
        if clocks.is_empty() {
            continue;
        }
        findings.add(Mistake::MissingSignal, Severity::Error, cycle.span, || {
            wording::missing_signals(program, index, &clocks)
        });
    }
}

fn starved_clocks(control: &Control, bus: Bus) -> Vec<Clock> {
    let lacks_a_signal = |&clock: &Clock| {
        let mut reliance = Reliance::default();
        reliance.add_clock(clock, control, bus);
        !reliance.missing(control).is_empty()
    };
    control.clocks().filter(lacks_a_signal).collect()
}

/// LoadCk writes one of the bank's constants, which ignore it.
///
/// ```text
/// A=2, AMux=1, ALU=0, CMux=1, C=22; LoadCk     // T6 ends at 21
/// ```
pub fn writes_to_constants(program: &Program, findings: &mut Findings) {
    for (index, cycle) in program.cycles.iter().enumerate() {
        let Some(number) = cycle.control.get(Signal::C) else {
            continue;
        };
        let cell = Slot::cell(number);
        if !cycle.control.pulses(Clock::Load) || cell.constant().is_none() {
            continue;
        }

        let span = program.span_of(index, Name::Signal(Signal::C));
        let message = format!("cell {number} is the constant {cell}, so this write is ignored");
        findings.warn(Mistake::WritesConstant, span, message, |warning| {
            warning.help("the cells for scratch work are 11 (T1) and 12 to 21 (T2 to T6)")
        });
    }
}

/// A signal steers a part whose output no clock latches.
///
/// ```text
/// A=2, B=3, AMux=1, ALU=0, CMux=1, C=11; LoadCk     // ALU=0 ignores B
/// ```
///
/// It keeps quiet on a cycle with a missing signal, since that is why the others lead nowhere.
pub fn idle_signals(program: &Program, findings: &mut Findings) {
    for (index, cycle) in program.cycles.iter().enumerate() {
        let control = &cycle.control;
        let reliance = Reliance::of(control, program.bus);
        let is_idle = |&signal: &Signal| signal.largest().is_some() && !reliance.needs(signal);
        let idle: Vec<Signal> = control.signals().filter(is_idle).collect();
        if idle.is_empty() || !reliance.missing(control).is_empty() {
            continue;
        }

        findings.add(Mistake::IdleSignal, Severity::Hint, cycle.span, || {
            let verb = if idle.len() == 1 { "does" } else { "do" };
            let signals = listed(idle.iter().map(|&signal| control.spelling(signal)));
            let span = program.span_of(index, Name::Signal(idle[0]));
            let mut hint = Mistake::IdleSignal
                .diagnostic(
                    Severity::Hint,
                    format!("{signals} {verb} nothing in this cycle"),
                )
                .at(&program.source, span, "");
            if let Some(clock) = idle.iter().rev().find_map(|&it| clock_served_by(it)) {
                hint = hint.help(format!("is {clock} missing?"));
            }

            let mut trimmed = *control;
            for &signal in &idle {
                trimmed.set(signal, None);
            }
            // An empty line is no cycle, and the count of cycles matters to memory.
            if trimmed.signals().next().is_none() {
                return hint;
            }
            hint.fix(Fix::replace(
                "Remove what does nothing",
                cycle.span,
                trimmed.to_string(),
            ))
        });
    }
}

/// The clock that `signal` is given for, if there is only one.
fn clock_served_by(signal: Signal) -> Option<Clock> {
    match signal {
        Signal::C => Some(Clock::Load),
        Signal::AndZ => Some(Clock::Z),
        Signal::MarMux => Some(Clock::Mar),
        Signal::MdrMux => Some(Clock::Mdr),
        Signal::MdreMux => Some(Clock::Mdre),
        Signal::MdroMux => Some(Clock::Mdro),
        _ => None,
    }
}
