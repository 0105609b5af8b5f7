//! The record of one instruction.

use std::convert::Infallible;

use super::execute::Operand;
use super::{Call, Memory, Registers, State};
use crate::isa::{Address, Extent, Mode, Operation, Trap};

/// What one instruction did. This is all that an observer is told.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub before: Registers,
    /// The innermost live call before the instruction.
    pub call: Option<Call>,
    pub opcode: u8,
    pub operation: Operation,
    pub mode: Mode,
    pub specifier: u16,
    /// Where modes `n`, `sf` and `sfx` found their pointer.
    pub pointer: Option<Address>,
    pub read: Option<Extent>,
    pub written: Option<Extent>,
    /// The last value read or written, or else the specifier.
    pub value: u16,
}

impl Step {
    /// For a trap that has just entered an operating system: the accesses that the standard trap
    /// would make.
    pub fn as_standard_trap(&self, memory: &Memory) -> Self {
        let mut step = Self {
            pointer: None,
            read: None,
            written: None,
            ..self.clone()
        };
        let operand = Operand {
            mode: self.mode,
            specifier: self.specifier,
        };
        let Ok(address) = operand.locate(&self.before, |pointer| {
            step.pointer = Some(pointer);
            Ok::<_, Infallible>(Address(memory.word(pointer)))
        });

        match self.operation {
            _ if self.mode == Mode::Immediate => {}
            Operation::Trap(Trap::DecimalInput) => step.written = Some(Extent::new(address, 2)),
            Operation::Trap(Trap::DecimalOutput | Trap::HexOutput) => {
                step.read = Some(Extent::new(address, 2))
            }
            Operation::Trap(Trap::StringOutput) => {
                // The string with its zero byte.
                let len = (1..=u16::MAX).find(|&len| memory.byte(address + (len - 1)) == 0);
                step.read = len.map(|len| Extent::new(address, len));
            }
            _ => {}
        }
        step
    }

    /// Begins a fresh record in the place of the last.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn start(&mut self, opcode: u8, operation: Operation, mode: Mode, state: &State) {
        self.before.copy_from(&state.cpu);
        self.call = state.calls.live().last().copied();
        self.opcode = opcode;
        self.operation = operation;
        self.mode = mode;

        self.specifier = 0;
        self.pointer = None;
        self.read = None;
        self.written = None;
        self.value = 0;
    }
}
