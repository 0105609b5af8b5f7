//! The loop for unobserved runs: it starts chains of handlers, and leaves what they decline to the full bus.

use std::mem::swap;
use std::ops::ControlFlow;

use super::fast_bus::Devices;
use super::handlers::Chain;
use super::{Machine, OUTPUT_BATCH, Stop};

pub(super) fn run<const QUIRKS: bool>(machine: &mut Machine, budget: u64) -> Stop {
    let end = machine.state.steps.saturating_add(budget);
    let mut chain = Chain::<QUIRKS>::new(Devices::new(machine.state.memory.map, machine.has_system));
    loop {
        if machine.state.ending.is_none() && chain.can_start_at(machine.state.cpu.pc) {
            exchange(machine, &mut chain);
            machine.state.steps += chain.run(&mut machine.state.memory.bytes, end - machine.state.steps);
            exchange(machine, &mut chain);
        }
        let declined = (end - machine.state.steps).min(1);
        let stop = machine.run_observed(declined, |_, _| ControlFlow::Continue(()));
        if stop != Stop::Paused || machine.state.steps == end || machine.output.len() >= OUTPUT_BATCH {
            return stop;
        }
    }
}

/// Lends the chain the parts of the machine that it works on, or takes them back.
fn exchange<const QUIRKS: bool>(machine: &mut Machine, chain: &mut Chain<QUIRKS>) {
    swap(&mut machine.state.cpu, &mut chain.cpu);
    swap(&mut machine.state.calls, &mut chain.devices.calls);
    swap(&mut machine.state.cursor, &mut chain.devices.cursor);
    swap(&mut machine.input, &mut chain.devices.input);
    swap(&mut machine.output, &mut chain.devices.output);
}
