//! The fast loop: it starts chains of handlers, and leaves what they decline to the full bus.

use std::mem::swap;

use super::fast_bus::Devices;
use super::handlers::Chain;
use super::{Guard, GuardObserver, Machine, OUTPUT_BATCH, Stop};

/// `observer` is shown each declined instruction, and the state, with no step, after each stretch
/// of the others.
pub(super) fn run<G: Guard>(
    machine: &mut Machine,
    budget: u64,
    guard: G,
    observer: GuardObserver<G>,
) -> Stop {
    let end = machine.state.steps.saturating_add(budget);
    let devices = Devices::new(machine.state.memory.map, machine.has_system);
    let mut chain = Chain::new(devices, guard, machine.quirks);

    loop {
        // First run at speed for as long as the handlers can.
        let pc = machine.state.cpu.pc;
        let opcode = machine.state.memory.byte(pc);
        let can_start = chain.can_start_at(pc) && chain.guard.plan(pc, opcode).is_some();
        if can_start && machine.state.ending.is_none() {
            exchange(machine, &mut chain);
            let steps = chain.run(&mut machine.state.memory.bytes, end - machine.state.steps);
            exchange(machine, &mut chain);
            machine.state.steps += steps;
            if steps > 0 && observer(&mut chain.guard, None, &machine.state).is_break() {
                return Stop::Observed;
            }
        }

        // Then take the one step that they could not, unless the budget is spent.
        let declined = (end - machine.state.steps).min(1);
        let stop = machine.run_observed(declined, |step, state| {
            observer(&mut chain.guard, Some(step), state)
        });
        if stop != Stop::Paused
            || machine.state.steps == end
            || machine.output.len() >= OUTPUT_BATCH
        {
            return stop;
        }
    }
}

/// Lends the chain the parts of the machine that it works on, or takes them back.
fn exchange<G: Guard>(machine: &mut Machine, chain: &mut Chain<G>) {
    swap(&mut machine.state.cpu, &mut chain.cpu);
    swap(&mut machine.state.calls, &mut chain.devices.calls);
    swap(&mut machine.state.cursor, &mut chain.devices.cursor);
    swap(&mut machine.input, &mut chain.devices.input);
    swap(&mut machine.output, &mut chain.devices.output);
}
