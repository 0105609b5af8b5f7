//! The words for a test that does not hold.

use super::check::{Mistake, usual_accesses};
use super::circuit::Reliance;
use super::datapath::Gap;
use super::meaning::meaning;
use super::memory::{Access, Direction, READY};
use super::quirks::Quirk;
use super::signal::{Clock, Name};
use super::unit::{Crash, Mismatch, Moment};
use super::{Program, Quirks, Test, TestRun};
use crate::diagnostic::{Diagnostic, Severity};

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|it| it.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        return last;
    }
    format!("{} and {last}", items.join(", "))
}

impl Program {
    /// What a cycle does when no state is at hand, so that each new address is taken to differ.
    pub fn meaning_of(&self, cycle: usize) -> Vec<String> {
        let access = usual_accesses(self).nth(cycle).unwrap_or_default();
        meaning(&self.cycles[cycle].control, self.bus, access)
    }
}

impl Moment {
    pub fn meaning(self, program: &Program) -> String {
        let control = &program.cycles[self.cycle].control;
        meaning(control, program.bus, self.access).join(", ")
    }
}

impl Crash {
    /// `on line 4, LoadCk has nothing to latch: the signal CMux is missing`
    pub fn summary(self, program: &Program) -> String {
        format!(
            "on line {}, {}",
            program.line_of(self.moment.cycle),
            self.fault
        )
    }

    /// Names the clock, and every signal that it lacks.
    pub fn diagnostic(self, program: &Program) -> Diagnostic {
        let Moment { cycle, access } = self.moment;
        match self.fault.gap {
            Gap::Missing(_) => missing_signals(program, cycle, &[self.fault.clock]),
            Gap::ReadNotReady => early_read(program, cycle, self.fault.clock, access),
        }
    }
}

/// The error for `clocks` of one cycle, each of which lacks a signal.
pub fn missing_signals(program: &Program, cycle: usize, clocks: &[Clock]) -> Diagnostic {
    let control = &program.cycles[cycle].control;
    let mut reliance = Reliance::default();
    for &clock in clocks {
        reliance.add_clock(clock, control, program.bus);
    }
    let missing = reliance.missing(control);

    let have = if clocks.len() == 1 { "has" } else { "have" };
    let signals = match missing.as_slice() {
        [only] => format!("the signal {only} is"),
        several => format!("the signals {} are", listed(several)),
    };
    let message = format!(
        "{} {have} nothing to latch: {signals} missing",
        listed(clocks)
    );

    let span = program.span_of(cycle, Name::Clock(clocks[0]));
    let mut error = Mistake::MissingSignal
        .diagnostic(Severity::Error, message)
        .at(&program.source, span, "");
    for signal in missing {
        error = error.help(format!("{signal} {}", signal.summary()));
    }
    error
}

/// The error for a `clock` that takes a byte from memory when the access has only come so far.
pub fn early_read(program: &Program, cycle: usize, clock: Clock, access: Access) -> Diagnostic {
    let reason = match (access.direction, access.count) {
        (Some(Direction::Read), 0) => "the read has not begun, because the address changes".into(),
        (Some(Direction::Read), count) => format!("this is cycle {count} of the read's {READY}"),
        _ => "this cycle has no MemRead".into(),
    };
    let message = format!("{clock} has nothing to latch: no read of memory is ready");
    let span = program.span_of(cycle, Name::Clock(clock));
    Mistake::ReadTooEarly
        .diagnostic(Severity::Error, message)
        .at(&program.source, span, reason)
        .help("a read is ready in the third cycle in a row that has MemRead and one address in MAR")
}

impl Mismatch {
    /// `X is 0x0012, but should be 0xFF12`
    pub fn summary(self) -> String {
        let setting = self.expected.setting;
        let field = setting.field;
        let [got, expected] = [self.got, setting.value].map(|value| field.show(value));
        format!("{field} is {got}, but should be {expected}")
    }

    /// Adds the cycle that last wrote what is wrong.
    pub fn blame(self, diagnostic: Diagnostic, program: &Program) -> Diagnostic {
        let Some(writer) = self.writer else {
            return diagnostic.note(format!("no cycle writes {}", self.location));
        };
        let text = format!("cycle {} last wrote {}", writer.cycle + 1, self.location);
        diagnostic
            .at(&program.source, program.cycles[writer.cycle].span, text)
            .note(format!("that cycle does {}", writer.meaning(program)))
    }
}

impl TestRun {
    /// In words, the crash, or each mismatch with the cycle behind it on a second line.
    pub fn failures(&self, program: &Program) -> impl Iterator<Item = String> {
        let crash = self.crash.map(|crash| crash.summary(program));
        let mismatches = self.mismatches.iter().map(|mismatch| {
            let location = mismatch.location;
            let cause = match mismatch.writer {
                Some(writer) => format!(
                    "cycle {}, on line {}, last wrote {location}: {}",
                    writer.cycle + 1,
                    program.line_of(writer.cycle),
                    writer.meaning(program)
                ),
                None => format!("no cycle writes {location}"),
            };
            format!("{}\n  {cause}", mismatch.summary())
        });
        crash.into_iter().chain(mismatches)
    }

    /// An error for the crash, or one for each mismatch. The test must be one of `program`'s own.
    pub fn diagnostics(&self, program: &Program) -> impl Iterator<Item = Diagnostic> {
        let crash = self.crash.map(|crash| crash.diagnostic(program));
        let mismatches = self.mismatches.iter().map(|mismatch| {
            let error = Diagnostic::error(mismatch.summary())
                .coded("failed-test")
                .at(&program.source, mismatch.expected.span, "");
            mismatch.blame(error, program)
        });
        crash.into_iter().chain(mismatches)
    }

    /// What to tell a student whose result would be another in the official tools, or only is so there.
    pub fn quirk_note(&self, program: &Program, test: &Test) -> Option<String> {
        let culprits = self.depends_on(program, test);
        if culprits.is_empty() {
            return None;
        }

        let faults = listed(culprits.into_iter().map(Quirk::description));
        Some(if self.quirks == Quirks::NONE {
            format!("Pep9CPU gives another result, because there {faults}; `--quirks` repeats that")
        } else {
            format!("this result depends on a fault of Pep9CPU: {faults}")
        })
    }
}
