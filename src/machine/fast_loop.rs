//! The loop for unobserved runs.
//!
//! Each opcode has a handler of its own that ends by calling the next one. The optimiser turns
//! those calls into jumps, so an instruction costs one jump and the busiest registers stay in
//! the host's. Nothing depends on that: a chain of calls ends after [`LONGEST_CHAIN`] of them.

use std::mem::take;

use super::execute::{execute, opcode_table};
use super::fast_bus::{Devices, FastBus};
use super::memory::Bytes;
use super::{Machine, Registers};
use crate::isa::Address;

const LONGEST_CHAIN: u32 = 256;

struct Context<'m> {
    /// Within a chain, only SP and the flags are kept up to date here.
    cpu: Registers,
    /// How many steps of the last chain were not taken.
    unused: u32,
    devices: Devices<'m>,
}

/// Takes the steps left in the chain, then PC, A and X.
type Handler = fn(&mut Context, &mut Bytes, u32, Address);

/// Runs at most `budget` instructions, and stops early at one that the fast bus declines.
pub(super) fn run<const QUIRKS: bool>(machine: &mut Machine, budget: u64) {
    let state = &mut machine.state;
    let map = state.memory.map;
    let devices = Devices {
        plain_end: map.plain_end(),
        map,
        has_system: machine.has_system,
        calls: take(&mut state.calls),
        output: take(&mut machine.output),
        input: &machine.input,
        cursor: state.cursor,
    };
    let mut context = Context { cpu: state.cpu, unused: 0, devices };
    let mut left = budget;
    while left > 0 && context.unused == 0 {
        let chain = left.min(LONGEST_CHAIN.into()) as u32;
        let pc = context.cpu.pc;
        dispatch::<QUIRKS>(&mut context, &mut state.memory.bytes, chain, pc);
        left -= u64::from(chain - context.unused);
    }
    let Context { cpu, devices, .. } = context;
    (state.cpu, state.calls, state.cursor, machine.output) = (cpu, devices.calls, devices.cursor, devices.output);
    state.steps += budget - left;
}

#[inline(always)]
fn dispatch<const QUIRKS: bool>(context: &mut Context, bytes: &mut Bytes, left: u32, pc: Address) {
    if left == 0 || pc >= context.devices.plain_end {
        return leave(context, left, pc);
    }
    let handlers: &[Handler; 256] = const { &opcode_table!(OPCODE => handle::<OPCODE, QUIRKS>) };
    handlers[usize::from(bytes[pc.index()])](context, bytes, left, pc);
}

#[inline(always)]
fn handle<const OPCODE: u8, const QUIRKS: bool>(context: &mut Context, bytes: &mut Bytes, left: u32, pc: Address) {
    let mut bus = FastBus::<QUIRKS> { bytes, devices: &mut context.devices };
    match execute::<OPCODE, _>(&mut context.cpu, &mut bus, pc) {
        Ok(next) => dispatch::<QUIRKS>(context, bytes, left - 1, next),
        Err(_) => leave(context, left, pc),
    }
}

#[inline(always)]
fn leave(context: &mut Context, left: u32, pc: Address) {
    std::hint::cold_path();
    (context.unused, context.cpu.pc) = (left, pc);
}
