//! The record of one instruction.

use super::{Call, Registers, State};
use crate::isa::{Address, Decoded, Extent, Mode, Operation, decode};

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
    #[inline(always)]
    pub(super) fn start<const OPCODE: u8>(&mut self, state: &State) {
        let Decoded { instruction, mode } = const { decode(OPCODE) };
        self.before.copy_from(&state.cpu);
        self.call = state.calls.live().last().copied();
        (self.opcode, self.operation, self.mode) = (OPCODE, instruction.operation, mode);
        (self.specifier, self.pointer, self.read, self.written, self.value) = Default::default();
    }
}
