//! The datapath as parts and wires, and which of them a cycle relies on.

use serde::Serialize;

use super::Bus;
use super::alu::Function;
use super::memory::Lane;
use super::signal::{Clock, Control, Signal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Part {
    Bank,
    ABus,
    BBus,
    CBus,
    EoMux,
    AMux,
    CsMux,
    Alu,
    AndZ,
    CMux,
    N,
    Z,
    V,
    C,
    S,
    MarMux,
    Mara,
    Marb,
    MdrMux,
    MdreMux,
    MdroMux,
    Mdr,
    Mdre,
    Mdro,
    Memory,
}

impl Part {
    /// Whether it keeps a value from one cycle to the next. What it gives out then depends on no wire.
    fn holds_state(self) -> bool {
        use Part::*;
        matches!(
            self,
            Bank | N | Z | V | C | S | Mara | Marb | Mdr | Mdre | Mdro | Memory
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bank => "bank",
            Self::ABus => "A bus",
            Self::BBus => "B bus",
            Self::CBus => "C bus",
            Self::N => "N",
            Self::Z => "Z",
            Self::V => "V",
            Self::C => "C",
            Self::S => "S",
            Self::Mara => "MARA",
            Self::Marb => "MARB",
            Self::Mdr => "MDR",
            Self::Mdre => "MDRE",
            Self::Mdro => "MDRO",
            Self::Memory => "memory",
            // The rest go by the signals that steer them.
            _ => self.signal().map_or("", Signal::name),
        }
    }

    /// The signal that steers it.
    pub fn signal(self) -> Option<Signal> {
        match self {
            Self::Bank => Some(Signal::C),
            Self::ABus => Some(Signal::A),
            Self::BBus => Some(Signal::B),
            Self::EoMux => Some(Signal::EoMux),
            Self::AMux => Some(Signal::AMux),
            Self::CsMux => Some(Signal::CsMux),
            Self::Alu => Some(Signal::Alu),
            Self::AndZ => Some(Signal::AndZ),
            Self::CMux => Some(Signal::CMux),
            Self::MarMux => Some(Signal::MarMux),
            Self::MdrMux => Some(Signal::MdrMux),
            Self::MdreMux => Some(Signal::MdreMux),
            Self::MdroMux => Some(Signal::MdroMux),
            _ => None,
        }
    }

    pub fn clocked_by(clock: Clock) -> &'static [Self] {
        match clock {
            Clock::N => &[Self::N],
            Clock::Z => &[Self::Z],
            Clock::V => &[Self::V],
            Clock::C => &[Self::C],
            Clock::S => &[Self::S],
            Clock::Mar => &[Self::Mara, Self::Marb],
            Clock::Load => &[Self::Bank],
            Clock::Mdr => &[Self::Mdr],
            Clock::Mdre => &[Self::Mdre],
            Clock::Mdro => &[Self::Mdro],
        }
    }

    /// The byte of the data bus that a data register or its multiplexer serves.
    pub fn lane(self) -> Option<Lane> {
        match self {
            Self::Mdr | Self::MdrMux => Some(Lane::Only),
            Self::Mdre | Self::MdreMux => Some(Lane::Even),
            Self::Mdro | Self::MdroMux => Some(Lane::Odd),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire {
    pub from: Part,
    pub to: Part,
    /// For an input of a multiplexer, the value that chooses it.
    chosen_by: Option<u8>,
}

const fn wire(from: Part, to: Part) -> Wire {
    Wire {
        from,
        to,
        chosen_by: None,
    }
}

const fn input(from: Part, to: Part, chosen_by: u8) -> Wire {
    Wire {
        from,
        to,
        chosen_by: Some(chosen_by),
    }
}

const ON_BOTH_BUSES: &[Wire] = &[
    wire(Part::Bank, Part::ABus),
    wire(Part::Bank, Part::BBus),
    input(Part::ABus, Part::AMux, 1),
    wire(Part::AMux, Part::Alu),
    wire(Part::BBus, Part::Alu),
    input(Part::C, Part::CsMux, 0),
    input(Part::S, Part::CsMux, 1),
    wire(Part::CsMux, Part::Alu),
    wire(Part::Alu, Part::N),
    wire(Part::Alu, Part::AndZ),
    input(Part::Z, Part::AndZ, 1),
    wire(Part::AndZ, Part::Z),
    wire(Part::Alu, Part::V),
    wire(Part::Alu, Part::C),
    wire(Part::Alu, Part::S),
    input(Part::N, Part::CMux, 0),
    input(Part::Z, Part::CMux, 0),
    input(Part::V, Part::CMux, 0),
    input(Part::C, Part::CMux, 0),
    input(Part::Alu, Part::CMux, 1),
    wire(Part::CMux, Part::CBus),
    wire(Part::CBus, Part::Bank),
    wire(Part::Mara, Part::Memory),
    wire(Part::Marb, Part::Memory),
];

const ON_ONE_BYTE_BUS: &[Wire] = &[
    wire(Part::ABus, Part::Mara),
    wire(Part::BBus, Part::Marb),
    input(Part::Memory, Part::MdrMux, 0),
    input(Part::CBus, Part::MdrMux, 1),
    wire(Part::MdrMux, Part::Mdr),
    wire(Part::Mdr, Part::Memory),
    input(Part::Mdr, Part::AMux, 0),
];

const ON_TWO_BYTE_BUS: &[Wire] = &[
    input(Part::Mdre, Part::MarMux, 0),
    input(Part::Mdro, Part::MarMux, 0),
    input(Part::ABus, Part::MarMux, 1),
    input(Part::BBus, Part::MarMux, 1),
    wire(Part::MarMux, Part::Mara),
    wire(Part::MarMux, Part::Marb),
    input(Part::Memory, Part::MdreMux, 0),
    input(Part::CBus, Part::MdreMux, 1),
    wire(Part::MdreMux, Part::Mdre),
    wire(Part::Mdre, Part::Memory),
    input(Part::Memory, Part::MdroMux, 0),
    input(Part::CBus, Part::MdroMux, 1),
    wire(Part::MdroMux, Part::Mdro),
    wire(Part::Mdro, Part::Memory),
    input(Part::Mdre, Part::EoMux, 0),
    input(Part::Mdro, Part::EoMux, 1),
    input(Part::EoMux, Part::AMux, 0),
];

pub fn wires(bus: Bus) -> impl Iterator<Item = Wire> {
    let own = match bus {
        Bus::OneByte => ON_ONE_BYTE_BUS,
        Bus::TwoByte => ON_TWO_BYTE_BUS,
    };
    ON_BOTH_BUSES.iter().chain(own).copied()
}

/// What the clocks of a cycle, and its access to memory, rely on. No value plays a part in that.
#[derive(Debug, Default)]
pub struct Reliance {
    pub wires: Vec<Wire>,
    /// The parts whose inputs matter.
    pub parts: Vec<Part>,
}

impl Reliance {
    pub fn of(control: &Control, bus: Bus) -> Self {
        let mut reliance = Self::default();
        for clock in control.clocks() {
            reliance.add_clock(clock, control, bus);
        }
        reliance.add(Part::Memory, control, bus);
        reliance
    }

    pub fn add_clock(&mut self, clock: Clock, control: &Control, bus: Bus) {
        for &part in Part::clocked_by(clock) {
            self.add(part, control, bus);
        }
    }

    fn add(&mut self, part: Part, control: &Control, bus: Bus) {
        if self.parts.contains(&part) {
            return;
        }
        self.parts.push(part);

        for wire in wires(bus).filter(|wire| wire.to == part && is_taken(*wire, control)) {
            self.wires.push(wire);
            if !wire.from.holds_state() {
                self.add(wire.from, control, bus);
            }
        }
    }

    pub fn needs(&self, signal: Signal) -> bool {
        self.parts.iter().any(|part| part.signal() == Some(signal))
    }

    /// The signals that it needs and that `control` does not give, in the order that the data flows.
    pub fn missing(&self, control: &Control) -> Vec<Signal> {
        let is_missing = |&signal: &Signal| !control.gives(signal) && self.needs(signal);
        Signal::ALL.into_iter().filter(is_missing).collect()
    }
}

/// Whether the part at the end of `wire` takes its value.
fn is_taken(wire: Wire, control: &Control) -> bool {
    if wire.to == Part::Memory {
        let is_address = matches!(wire.from, Part::Mara | Part::Marb);
        return control.gives(Signal::MemWrite) || is_address && control.gives(Signal::MemRead);
    }

    let Some(signal) = wire.to.signal() else {
        return true;
    };
    // Without its signal, a part that chooses holds up whatever the other signals have sent it.
    let was_sent = wire.from.signal().is_some_and(|it| control.gives(it))
        || wire.from == Part::CBus && control.gives(Signal::CMux);

    match (wire.from, wire.to, control.get(signal)) {
        (Part::BBus, Part::Alu, Some(number)) => Function::numbered(number).uses_b(),
        (Part::CsMux, Part::Alu, Some(number)) => Function::numbered(number).uses_carry(),
        (Part::BBus | Part::CsMux, Part::Alu, None) => was_sent,
        _ if wire.chosen_by.is_none() => true,
        (_, _, None) => was_sent,
        (_, _, value) => value == wire.chosen_by,
    }
}
