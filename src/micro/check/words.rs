//! Finds the pairs of cycles that work on the two bytes of one word.

use std::collections::BTreeMap;

use crate::micro::Program;
use crate::micro::alu::Function;
use crate::micro::signal::{Clock, Control, Signal};
use crate::micro::state::{Half, Slot};

/// A cycle in which the ALU works on one byte of a word.
#[derive(Clone, Copy)]
pub struct ByteStep {
    pub cycle: usize,
    pub control: Control,
    pub function: Function,
    /// The cell that gets the result, or else the one that gives the input.
    pub byte: Slot,
}

/// The same operation on both bytes of a word, in the order that a carry would pass.
#[derive(Clone, Copy)]
pub struct WordOperation {
    pub first: ByteStep,
    pub second: ByteStep,
}

pub fn function_of(control: &Control) -> Option<Function> {
    control.get(Signal::Alu).map(Function::numbered)
}

impl ByteStep {
    pub fn of(cycle: usize, control: Control) -> Option<Self> {
        let function = function_of(&control).filter(|&it| it != Function::ToFlags)?;
        let is_latched = control.clocks().any(|clock| clock != Clock::Mar);
        if !is_latched {
            return None;
        }

        let named = if loads_result(&control) {
            Signal::C
        } else if control.get(Signal::AMux) == Some(1) {
            Signal::A
        } else if function.uses_b() {
            Signal::B
        } else {
            return None;
        };
        let byte = Slot::cell(control.get(named)?);
        byte.half()?;
        Some(Self {
            cycle,
            control,
            function,
            byte,
        })
    }

    /// Whether a carry would start from this byte. For an operation without one, either byte may be first.
    pub fn can_be_first(self) -> bool {
        match self.function.with_carry() {
            None => true,
            Some(Function::RotateRight) => self.byte.half() == Some(Half::High),
            Some(_) => self.byte.half() == Some(Half::Low),
        }
    }

    fn continues(self, first: Self) -> bool {
        let family = |step: Self| step.function.with_carry().unwrap_or(step.function);
        // A cycle that keeps no result may only be there for a flag, beside the one that does the work.
        let is_only_for_flags = loads_result(&first.control) && !loads_result(&self.control);
        family(self) == family(first) && !is_only_for_flags
    }
}

pub fn loads_result(control: &Control) -> bool {
    control.pulses(Clock::Load) && control.get(Signal::CMux) == Some(1)
}

/// In the order of their second cycles.
pub fn word_operations(program: &Program) -> Vec<WordOperation> {
    let mut operations = Vec::new();
    let mut waiting: BTreeMap<Slot, ByteStep> = BTreeMap::new();
    for (index, cycle) in program.cycles.iter().enumerate() {
        let Some(step) = ByteStep::of(index, cycle.control) else {
            continue;
        };

        let partner = step.byte.other_half().and_then(|it| waiting.get(&it));
        if let Some(&first) = partner.filter(|&&first| step.continues(first)) {
            waiting.remove(&first.byte);
            operations.push(WordOperation {
                first,
                second: step,
            });
        } else if step.can_be_first() {
            waiting.insert(step.byte, step);
        }
    }
    operations
}
