//! The value of each wire in one cycle, computed from the state at its start.

use super::alu::{Function, Output};
use super::memory::{Access, Direction, Lane};
use super::quirks::Quirk;
use super::signal::{Clock, Control, Signal};
use super::state::{Location, Slot};
use super::{Bus, Cpu};
use crate::isa::Address;

/// Why a wire has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Missing(Signal),
    ReadNotReady,
}

pub type Value<T = u8> = Result<T, Gap>;

/// The CPU under the signals of one cycle.
#[derive(Clone, Copy)]
pub struct Datapath<'c> {
    pub cpu: &'c Cpu,
    pub control: &'c Control,
}

impl Datapath<'_> {
    fn signal(self, signal: Signal) -> Value {
        self.control.get(signal).ok_or(Gap::Missing(signal))
    }

    fn slot(self, slot: Slot) -> u8 {
        self.cpu.state.slot(slot)
    }

    pub fn a_bus(self) -> Value {
        Ok(self.slot(Slot::cell(self.signal(Signal::A)?)))
    }

    pub fn b_bus(self) -> Value {
        Ok(self.slot(Slot::cell(self.signal(Signal::B)?)))
    }

    /// What `AMux=0` chooses.
    pub fn data_register(self) -> Value {
        if self.cpu.bus == Bus::OneByte {
            return Ok(self.slot(Slot::MDR));
        }
        match self.signal(Signal::EoMux)? {
            0 => Ok(self.slot(Slot::MDRE)),
            _ => Ok(self.slot(Slot::MDRO)),
        }
    }

    pub fn left_input(self) -> Value {
        match self.signal(Signal::AMux)? {
            0 => self.data_register(),
            _ => self.a_bus(),
        }
    }

    pub fn carry_in(self) -> Value {
        match self.signal(Signal::CsMux)? {
            0 => Ok(self.slot(Slot::C)),
            _ => Ok(self.slot(Slot::S)),
        }
    }

    /// The ALU has no output unless each input that its function uses has a value.
    pub fn alu(self) -> Value<Output> {
        let function = Function::numbered(self.signal(Signal::Alu)?);
        let a = self.left_input()?;
        let b = if function.uses_b() { self.b_bus()? } else { 0 };
        let carry = function.uses_carry() && self.carry_in()? == 1;
        Ok(function.apply(a, b, carry, self.cpu.quirks))
    }

    pub fn c_bus(self) -> Value {
        match self.signal(Signal::CMux)? {
            0 => Ok(self.cpu.state.nzvc()),
            _ => Ok(self.alu()?.result),
        }
    }

    pub fn z_input(self) -> Value {
        let is_zero = u8::from(self.alu()?.z);
        match self.signal(Signal::AndZ)? {
            0 => Ok(is_zero),
            _ => Ok(is_zero & self.slot(Slot::Z)),
        }
    }

    /// The high and the low byte.
    pub fn mar_input(self) -> Value<[u8; 2]> {
        if self.cpu.bus == Bus::TwoByte && self.signal(Signal::MarMux)? == 0 {
            return Ok([self.slot(Slot::MDRE), self.slot(Slot::MDRO)]);
        }
        self.both_buses()
    }

    fn both_buses(self) -> Value<[u8; 2]> {
        Ok([self.a_bus()?, self.b_bus()?])
    }

    pub fn mdr_input(self, lane: Lane) -> Value {
        match self.signal(lane.multiplexer())? {
            0 => self.byte_from_memory(lane),
            _ => self.c_bus(),
        }
    }

    pub fn byte_from_memory(self, lane: Lane) -> Value {
        if !self.access().is_ready(Direction::Read) {
            return Err(Gap::ReadNotReady);
        }
        Ok(self.cpu.state.byte(lane.address(self.address())))
    }

    /// How far memory has come, this cycle counted.
    pub fn access(self) -> Access {
        let judged = if self.cpu.quirks.has(Quirk::AddressJudgedByBuses) {
            self.both_buses()
        } else {
            self.mar_input()
        };
        let moves_address = self.control.pulses(Clock::Mar)
            && judged.is_ok_and(|bytes| address_of(bytes) != self.cpu.state.address());
        let direction = Direction::of(self.control);
        self.cpu.access.next(direction, moves_address)
    }

    /// The address that memory works on.
    pub fn address(self) -> Address {
        // Only a quirk lets a read be ready while MAR changes, and it then takes the new address.
        let takes_new = self.control.pulses(Clock::Mar) && self.access().is_ready(Direction::Read);
        match self.mar_input() {
            Ok(bytes) if takes_new => address_of(bytes),
            _ => self.cpu.state.address(),
        }
    }

    /// Gives `latch` each location that `clock` writes, with its new value.
    pub fn latched_by(self, clock: Clock, mut latch: impl FnMut(Location, u8)) -> Value<()> {
        let mut latch = |slot: Slot, value: u8| latch(Location::Cpu(slot), value);
        match clock {
            Clock::Load => latch(Slot::cell(self.signal(Signal::C)?), self.c_bus()?),
            Clock::Mar => {
                let [high, low] = self.mar_input()?;
                latch(Slot::MARA, high);
                latch(Slot::MARB, low);
            }
            Clock::Mdr => latch(Slot::MDR, self.mdr_input(Lane::Only)?),
            Clock::Mdre => latch(Slot::MDRE, self.mdr_input(Lane::Even)?),
            Clock::Mdro => latch(Slot::MDRO, self.mdr_input(Lane::Odd)?),
            Clock::N => latch(Slot::N, self.alu()?.n.into()),
            Clock::Z => latch(Slot::Z, self.z_input()?),
            Clock::V => latch(Slot::V, self.alu()?.v.into()),
            Clock::C => latch(Slot::C, self.alu()?.c.into()),
            Clock::S => latch(Slot::S, self.alu()?.c.into()),
        }
        Ok(())
    }
}

fn address_of(bytes: [u8; 2]) -> Address {
    Address(u16::from_be_bytes(bytes))
}
