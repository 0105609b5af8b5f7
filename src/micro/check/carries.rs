//! The mistakes with what passes from one byte of a word to the other: the carry, and Z.

use super::words::{ByteStep, WordOperation, function_of, loads_result, word_operations};
use super::{Findings, Mistake};
use crate::diagnostic::{Diagnostic, Fix};
use crate::micro::alu::Function;
use crate::micro::signal::{Clock, Control, Name, Signal};
use crate::micro::state::{Register, Slot};
use crate::micro::{Bus, Program};

pub fn check(program: &Program, findings: &mut Findings) {
    let facts = Facts {
        program,
        c_writers: cycles_with(program, Clock::C),
        s_writers: cycles_with(program, Clock::S),
        z_writers: cycles_with(program, Clock::Z),
    };
    let operations = word_operations(program);

    let mut blames_c = false;
    for &operation in &operations {
        blames_c |= facts.c_in_place_of_s(operation, findings);
        facts.carry_not_passed(operation, findings);
        facts.z_of_one_byte(operation, findings);
    }
    if !blames_c {
        facts.c_from_an_address(findings);
    }
    facts.high_byte_forgotten(&operations, findings);
}

fn cycles_with(program: &Program, clock: Clock) -> Vec<usize> {
    let pulses = |&cycle: &usize| program.cycles[cycle].control.pulses(clock);
    (0..program.cycles.len()).filter(pulses).collect()
}

/// The clock of the flag that a cycle takes its carry from.
fn carry_source(control: &Control) -> Option<Clock> {
    function_of(control).filter(|function| function.uses_carry())?;
    match control.get(Signal::CsMux)? {
        0 => Some(Clock::C),
        _ => Some(Clock::S),
    }
}

/// No instruction sets a flag by what it does to these.
fn is_sp_or_pc(byte: Slot) -> bool {
    matches!(byte.register(), Some(Register::SP | Register::PC))
}

struct Facts<'p> {
    program: &'p Program,
    c_writers: Vec<usize>,
    s_writers: Vec<usize>,
    z_writers: Vec<usize>,
}

impl Facts<'_> {
    fn related(&self, diagnostic: Diagnostic, cycle: usize, text: &str) -> Diagnostic {
        diagnostic.at(&self.program.source, self.program.cycles[cycle].span, text)
    }

    /// The carry between two bytes goes into C, which the program can see, and stays there.
    ///
    /// ```text
    /// A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; CCk, LoadCk     // should be SCk
    /// A=4, B=9, AMux=1, CSMux=0, ALU=2, CMux=1, C=4; LoadCk
    /// ```
    ///
    /// It keeps quiet if C is clocked again later, since then no harm is done.
    fn c_in_place_of_s(&self, operation: WordOperation, findings: &mut Findings) -> bool {
        let WordOperation { first, second } = operation;
        let goes_to_c_alone = first.control.pulses(Clock::C) && !first.control.pulses(Clock::S);
        let stays_in_c = self.c_writers.last() == Some(&first.cycle);
        let is_sought_in_s = carry_source(&second.control) == Some(Clock::S)
            && !self.gives_carry(first, second, Clock::S);
        let is_passed_in_c = carry_source(&second.control) == Some(Clock::C);
        if !goes_to_c_alone || !(is_sought_in_s || is_passed_in_c && stays_in_c) {
            return false;
        }

        let span = self.program.span_of(first.cycle, Name::Clock(Clock::C));
        let message = "the carry between two bytes is clocked into C, where S is meant for it";
        findings.warn(Mistake::CInPlaceOfS, span, message.into(), |warning| {
            self.related(warning, second.cycle, "this cycle takes the carry")
                .help("write SCk, and take the carry with CSMux=1")
        });
        true
    }

    /// C is left with the carry of a sum that went into SP or PC.
    fn c_from_an_address(&self, findings: &mut Findings) {
        let Some(&cycle) = self.c_writers.last() else {
            return;
        };
        let step = ByteStep::of(cycle, self.program.cycles[cycle].control);
        let changes_address = |step: &ByteStep| {
            let has_carry = step.function.with_carry().is_some();
            has_carry && loads_result(&step.control) && is_sp_or_pc(step.byte)
        };
        let Some(step) = step.filter(changes_address) else {
            return;
        };

        let span = self.program.span_of(cycle, Name::Clock(Clock::C));
        let message = format!("C is left with the carry of {}", step.byte);
        findings.warn(Mistake::CInPlaceOfS, span, message, |warning| {
            warning.help("no instruction changes C by moving SP or PC; keep such a carry in S")
        });
    }

    /// Whether the flag of `clock` holds the carry of `first` when `second` runs.
    fn gives_carry(&self, first: ByteStep, second: ByteStep, clock: Clock) -> bool {
        let writers = if clock == Clock::C {
            &self.c_writers
        } else {
            &self.s_writers
        };
        let earlier = &writers[..writers.partition_point(|&cycle| cycle < second.cycle)];
        let Some(&writer) = earlier.last() else {
            return false;
        };

        // Another cycle may compute the same carry, or put back one that was saved.
        let control = &self.program.cycles[writer].control;
        let agrees = |&signal: &Signal| control.get(signal) == first.control.get(signal);
        let family = function_of(control).and_then(Function::with_carry);
        let is_alike =
            family == first.function.with_carry() && [Signal::A, Signal::B].iter().all(agrees);
        is_alike || function_of(control) == Some(Function::ToFlags)
    }

    /// The second byte of a sum, a difference or a shift does not get the carry of the first.
    ///
    /// ```text
    /// A=5, B=10, AMux=1, ALU=1, CMux=1, C=5; SCk, LoadCk
    /// A=4, B=9, AMux=1, ALU=1, CMux=1, C=4; LoadCk     // should be CSMux=1, ALU=2
    /// ```
    fn carry_not_passed(&self, operation: WordOperation, findings: &mut Findings) {
        let WordOperation { first, second } = operation;
        let Some(with_carry) = first.function.with_carry() else {
            return;
        };

        let (signal, help) = match carry_source(&second.control) {
            None if second.function.uses_carry() => return,
            None => {
                let number = with_carry.number();
                let help = format!(
                    "clock SCk with {}, and write CSMux=1, ALU={number} here",
                    first.byte
                );
                (Signal::Alu, help)
            }
            Some(clock) if self.gives_carry(first, second, clock) => return,
            Some(clock) if first.control.pulses(clock) => {
                let help =
                    format!("a cycle between the two has {clock} too, and replaces the carry");
                (Signal::CsMux, help)
            }
            // This is `c_in_place_of_s`.
            Some(_) if first.control.pulses(Clock::C) => return,
            Some(_) if first.control.pulses(Clock::S) => {
                (Signal::CsMux, "the carry is in S, so write CSMux=1".into())
            }
            Some(_) => {
                let help = format!(
                    "clock SCk with {}, and take the carry with CSMux=1",
                    first.byte
                );
                (Signal::CsMux, help)
            }
        };

        let span = self.program.span_of(second.cycle, Name::Signal(signal));
        let message = format!("{} does not get the carry from {}", second.byte, first.byte);
        findings.warn(Mistake::CarryNotPassed, span, message, |warning| {
            self.related(warning, first.cycle, "the carry arises here")
                .help(help)
        });
    }

    /// Something is added to the low byte of SP or PC, and the high byte is never written afterwards.
    ///
    /// It keeps quiet for PC on the two-byte bus, where PC may be known to be even.
    fn high_byte_forgotten(&self, operations: &[WordOperation], findings: &mut Findings) {
        let cycles = &self.program.cycles;
        let last_load = |byte: Slot| {
            let loads = |control: &Control| {
                control.pulses(Clock::Load) && control.get(Signal::C).map(Slot::cell) == Some(byte)
            };
            cycles.iter().rposition(|cycle| loads(&cycle.control))
        };

        for register in [Register::SP, Register::PC] {
            let slots: Vec<Slot> = register.slots().collect();
            let (high, low) = (slots[0], slots[1]);
            let step = last_load(low).and_then(|it| ByteStep::of(it, cycles[it].control));
            let Some(step) =
                step.filter(|it| matches!(it.function, Function::Add | Function::Subtract))
            else {
                continue;
            };
            let is_paired = operations.iter().any(|it| it.first.cycle == step.cycle);
            let may_be_even = register == Register::PC && self.program.bus == Bus::TwoByte;
            if is_paired || may_be_even || last_load(high) > Some(step.cycle) {
                continue;
            }

            let span = self.program.span_of(step.cycle, Name::Signal(Signal::Alu));
            let message = format!("the carry from {low} never reaches {high}");
            findings.warn(Mistake::CarryNotPassed, span, message, |warning| {
                warning.help("clock SCk here, and then compute the high byte with CSMux=1")
            });
        }
    }

    /// Z is left saying whether one byte of a word is zero.
    ///
    /// ```text
    /// A=3, AMux=1, ALU=0, AndZ=0, CMux=1, C=1; ZCk, LoadCk
    /// A=2, AMux=1, ALU=0, AndZ=0, CMux=1, C=0; ZCk, LoadCk     // should be AndZ=1
    /// ```
    ///
    /// It keeps quiet if Z is clocked again later.
    fn z_of_one_byte(&self, operation: WordOperation, findings: &mut Findings) {
        let WordOperation { first, second } = operation;
        let is_last = self.z_writers.last() == Some(&second.cycle);
        if !is_last || second.control.get(Signal::AndZ) != Some(0) {
            return;
        }

        let span = self
            .program
            .span_of(second.cycle, Name::Signal(Signal::AndZ));
        let message = format!(
            "Z says only whether {} is zero, not the whole word",
            second.byte
        );
        findings.warn(Mistake::ZOfOneByte, span, message, |warning| {
            let warning = self.related(warning, first.cycle, "the other byte");
            if !first.control.pulses(Clock::Z) {
                return warning
                    .help("clock ZCk with AndZ=0 for the other byte, and write AndZ=1 here");
            }
            warning
                .help("write AndZ=1, so that Z covers both bytes")
                .fix(Fix::replace("Change to AndZ=1", span, "AndZ=1"))
        });
    }
}
