//! One cycle as plain data: all that a picture of the datapath, or a table of its wires, needs.

use serde::Serialize;

use super::alu::Function;
use super::circuit::{self, Part, Reliance, Wire};
use super::datapath::{Datapath, Value};
use super::meaning::{formula, meaning, transfer};
use super::memory::{Direction, Lane};
use super::signal::{Clock, Control, Signal};
use super::state::{BANK_SIZE, Register, Slot};
use super::{Bus, Cpu};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CycleView {
    pub bus: Bus,
    /// A phrase for each thing that the cycle does, such as `T1 <- X(low) + 1`.
    pub meaning: Vec<String>,
    /// Every signal of this bus, given or not.
    pub signals: Vec<SignalView>,
    /// Every wire of this bus, in use or not.
    pub wires: Vec<WireView>,
    /// The clocks that pulse.
    pub clocks: Vec<ClockView>,
    /// The parts at which a value that a clock needs stops.
    pub stops: Vec<StopView>,
    pub memory: MemoryView,
    /// Every register and flag of this bus.
    pub registers: Vec<RegisterView>,
    /// The cells of the bank that belong to no register.
    pub constants: Vec<ConstantView>,
    /// Why the cycle cannot run. It then changes nothing.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SignalView {
    pub signal: Signal,
    /// As a source spells it.
    pub name: &'static str,
    pub value: Option<u8>,
    /// What the value names: a cell of the bank, or a function of the ALU.
    pub names: Option<String>,
    /// Whether a clock or memory relies on it.
    pub is_needed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct WireView {
    pub from: Part,
    pub to: Part,
    /// A wire that is not in use may have a value too.
    pub value: Option<u8>,
    /// Whether it carries a flag, and not a byte.
    pub is_bit: bool,
    /// Whether a clock or memory relies on it. If it then has no value, it lies after a stop.
    pub is_in_use: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ClockView {
    pub clock: Clock,
    /// As a source spells it.
    pub name: &'static str,
    pub parts: Vec<Part>,
    pub meaning: String,
    /// Whether it has a value to latch.
    pub latches: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StopView {
    pub part: Part,
    /// Nothing where the part is memory, whose read is not ready.
    pub missing: Option<Signal>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MemoryView {
    pub direction: Option<Direction>,
    /// Which cycle of the access this is. It is ready at 3, and has not begun at 0.
    pub count: u8,
    /// The one or two bytes that MAR selects.
    pub bytes: Vec<MemoryByteView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MemoryByteView {
    pub address: u16,
    pub before: u8,
    pub after: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RegisterView {
    pub name: &'static str,
    pub is_flag: bool,
    /// High byte first.
    pub bytes: Vec<RegisterByteView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RegisterByteView {
    /// Its number for the signals A, B and C, if it lies in the bank.
    pub cell: Option<u8>,
    pub before: u8,
    pub after: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ConstantView {
    pub cell: u8,
    pub value: u8,
}

impl CycleView {
    /// The cycle `control`, about to run on `cpu`.
    pub fn of(cpu: &Cpu, control: &Control) -> Self {
        let datapath = cpu.under(control);
        let reliance = Reliance::of(control, cpu.bus);
        let mut after = cpu.clone();
        let fault = after.step(control).err();

        Self {
            bus: cpu.bus,
            meaning: meaning(control, cpu.bus, datapath.access()),
            signals: signals(datapath, &reliance),
            wires: wires(datapath, &reliance),
            clocks: control.clocks().map(|it| clock(datapath, it)).collect(),
            stops: stops(datapath, &reliance),
            memory: memory(datapath, &after),
            registers: registers(cpu, &after),
            constants: constants(),
            fault: fault.map(|fault| fault.to_string()),
        }
    }
}

impl WireView {
    pub fn name(&self) -> String {
        format!("{} -> {}", self.from.name(), self.to.name())
    }

    /// `--` if it has none.
    pub fn shown_value(&self) -> String {
        match self.value {
            Some(value) if self.is_bit => value.to_string(),
            Some(value) => format!("0x{value:02X}"),
            None => "--".into(),
        }
    }

    /// A short name, if it is one of the few wires that sum a cycle up.
    pub fn headline(&self) -> Option<&'static str> {
        match (self.from, self.to) {
            (Part::Bank, bus) => Some(bus.name()),
            (Part::Mdr | Part::Mdre | Part::Mdro | Part::Memory, _) => Some(self.from.name()),
            (Part::CsMux, _) => Some("carry in"),
            (Part::Alu, Part::C | Part::S) => Some("carry out"),
            (Part::CMux, bus) => Some(bus.name()),
            _ => None,
        }
    }
}

/// What `value` names for `signal`, where the number alone says little.
pub fn named_by(signal: Signal, value: u8) -> Option<String> {
    match signal {
        Signal::A | Signal::B | Signal::C => Some(Slot::cell(value).to_string()),
        Signal::Alu => Some(match Function::numbered(value) {
            Function::ToFlags => "NZVC from a".into(),
            function => formula(function, "a", "b", "carry"),
        }),
        _ => None,
    }
}

fn signals(datapath: Datapath, reliance: &Reliance) -> Vec<SignalView> {
    let is_on_bus = |signal: &Signal| signal.only_on().is_none_or(|bus| bus == datapath.cpu.bus);
    let view = |signal: Signal| {
        let value = datapath.control.get(signal);
        let drives_memory = signal.largest().is_none() && value.is_some();
        SignalView {
            signal,
            name: signal.name(),
            value,
            names: value.and_then(|value| named_by(signal, value)),
            is_needed: drives_memory || reliance.needs(signal),
        }
    };
    Signal::ALL
        .into_iter()
        .filter(is_on_bus)
        .map(view)
        .collect()
}

fn wires(datapath: Datapath, reliance: &Reliance) -> Vec<WireView> {
    use Part::{AndZ, C, CsMux, N, S, V, Z};
    let is_bit = |part: Part| matches!(part, N | Z | V | C | S | AndZ | CsMux);
    let view = |wire: Wire| WireView {
        from: wire.from,
        to: wire.to,
        value: value_of(wire, datapath).ok(),
        is_bit: is_bit(wire.from) || is_bit(wire.to),
        is_in_use: reliance.wires.contains(&wire),
    };
    circuit::wires(datapath.cpu.bus).map(view).collect()
}

fn value_of(wire: Wire, datapath: Datapath) -> Value {
    let slot = |slot: Slot| Ok(datapath.cpu.state.slot(slot));
    let lane = |part: Part| part.lane().unwrap_or(Lane::Only);
    match (wire.from, wire.to) {
        (Part::Bank, Part::ABus) | (Part::ABus, _) => datapath.a_bus(),
        (Part::Bank | Part::BBus, _) => datapath.b_bus(),
        (Part::EoMux, _) => datapath.data_register(),
        (Part::AMux, _) => datapath.left_input(),
        (Part::CsMux, _) => datapath.carry_in(),
        (Part::Alu, Part::N) => Ok(datapath.alu()?.n.into()),
        (Part::Alu, Part::AndZ) => Ok(datapath.alu()?.z.into()),
        (Part::Alu, Part::V) => Ok(datapath.alu()?.v.into()),
        (Part::Alu, Part::C | Part::S) => Ok(datapath.alu()?.c.into()),
        (Part::Alu, _) => Ok(datapath.alu()?.result),
        (Part::AndZ, _) => datapath.z_input(),
        (Part::CMux | Part::CBus, _) => datapath.c_bus(),
        (Part::MarMux, Part::Mara) => datapath.mar_input().map(|[high, _]| high),
        (Part::MarMux, _) => datapath.mar_input().map(|[_, low]| low),
        (Part::MdrMux | Part::MdreMux | Part::MdroMux, to) => datapath.mdr_input(lane(to)),
        (Part::Memory, to) => datapath.byte_from_memory(lane(to)),
        (Part::Mdr | Part::Mdre | Part::Mdro, _) => slot(lane(wire.from).register()),
        (Part::Mara, _) => slot(Slot::MARA),
        (Part::Marb, _) => slot(Slot::MARB),
        (Part::N, _) => slot(Slot::N),
        (Part::Z, _) => slot(Slot::Z),
        (Part::V, _) => slot(Slot::V),
        (Part::C, _) => slot(Slot::C),
        (Part::S, _) => slot(Slot::S),
    }
}

fn clock(datapath: Datapath, clock: Clock) -> ClockView {
    ClockView {
        clock,
        name: clock.name(),
        parts: Part::clocked_by(clock).into(),
        meaning: transfer(datapath.control, datapath.cpu.bus, clock),
        latches: datapath.latched_by(clock, |_, _| {}).is_ok(),
    }
}

fn stops(datapath: Datapath, reliance: &Reliance) -> Vec<StopView> {
    let mut stops = Vec::new();
    for &part in &reliance.parts {
        let missing = part.signal().filter(|&it| !datapath.control.gives(it));
        if missing.is_some() {
            stops.push(StopView { part, missing });
        }
    }

    let needs_a_read = reliance.wires.iter().any(|wire| wire.from == Part::Memory);
    if needs_a_read && !datapath.access().is_ready(Direction::Read) {
        stops.push(StopView {
            part: Part::Memory,
            missing: None,
        });
    }
    stops
}

fn memory(datapath: Datapath, after: &Cpu) -> MemoryView {
    let byte = |lane: &Lane| {
        let address = lane.address(datapath.address());
        MemoryByteView {
            address: address.0,
            before: datapath.cpu.state.byte(address),
            after: after.state.byte(address),
        }
    };
    let access = datapath.access();
    MemoryView {
        direction: access.direction,
        count: access.count,
        bytes: Lane::all(after.bus).iter().map(byte).collect(),
    }
}

fn registers(before: &Cpu, after: &Cpu) -> Vec<RegisterView> {
    let byte = |slot: Slot| RegisterByteView {
        cell: slot.number(),
        before: before.state.slot(slot),
        after: after.state.slot(slot),
    };
    let view = |register: Register| RegisterView {
        name: register.name,
        is_flag: register.is_flag(),
        bytes: register.slots().map(byte).collect(),
    };
    let on_bus = Register::ALL.into_iter().filter(|it| it.is_on(before.bus));
    on_bus.map(view).collect()
}

fn constants() -> Vec<ConstantView> {
    let view = |cell: u8| {
        let value = Slot::cell(cell).constant()?;
        Some(ConstantView { cell, value })
    };
    (0..BANK_SIZE).filter_map(view).collect()
}
