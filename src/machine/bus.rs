//! The world outside the CPU, as instructions see it.

use super::{Call, CallStack, Memory, Registers, Step, Stop};
use crate::isa::{Address, Compute, Register, Width};

/// A bus may refuse any request with an `Exit`. So an instruction makes its requests before it
/// changes a register, and the one with a lasting effect last.
pub(super) trait Bus {
    type Exit;

    fn quirks(&self) -> bool;
    /// Whether traps enter an operating system in ROM instead of being built in.
    fn has_system(&self) -> bool;

    /// Stores the return address and notes the call.
    fn call(&mut self, call: Call, return_address: Address) -> Result<(), Self::Exit>;
    /// Fetches a return address and notes that its call is over.
    fn return_from(&mut self, slot: Address) -> Result<Address, Self::Exit>;

    /// Reads the operand specifier of the instruction at `pc`.
    fn specifier(&mut self, pc: Address) -> Result<u16, Self::Exit>;
    /// Reads the word that a deferred mode goes through.
    fn pointer(&mut self, address: Address) -> Result<Address, Self::Exit>;
    fn read(&mut self, address: Address, width: Width) -> Result<u16, Self::Exit>;
    fn write(&mut self, address: Address, width: Width, value: u16) -> Result<(), Self::Exit>;

    /// The last chance to refuse an operation on registers and flags.
    fn compute(
        &mut self,
        cpu: &Registers,
        what: (Compute, Register),
        operand: u16,
    ) -> Result<(), Self::Exit>;

    fn print(&mut self, text: &[u8]) -> Result<(), Self::Exit>;
    /// Prints from `address` up to a zero byte.
    fn print_string(&mut self, address: Address) -> Result<(), Self::Exit>;

    /// Runs a rare instruction that needs the whole machine.
    fn with_whole_bus<T>(
        &mut self,
        action: impl FnOnce(&mut dyn WholeBus) -> Result<T, Stop>,
    ) -> Result<T, Self::Exit>;
}

/// What the traps need.
pub(super) trait WholeBus {
    fn memory(&self) -> &Memory;
    fn calls(&mut self) -> &mut CallStack;
    /// The record of the step that is being taken.
    fn record(&mut self) -> &mut Step;

    fn load(&mut self, address: Address, width: Width) -> Result<u16, Stop>;
    fn store(&mut self, address: Address, width: Width, value: u16) -> Result<(), Stop>;

    fn read_input(&mut self) -> Result<u8, Stop>;
    /// Reads on for as long as bytes pass `skipped`, and gives the first that does not.
    fn read_input_past(&mut self, skipped: fn(u8) -> bool, limit: usize) -> Result<u8, Stop>;
    fn input_position(&self) -> usize;
    fn input_from(&self, position: usize) -> &[u8];
}
