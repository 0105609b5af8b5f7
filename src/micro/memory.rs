//! The three cycles of a memory access.

use serde::Serialize;

use super::Bus;
use super::signal::{Clock, Control, Signal};
use super::state::Slot;
use crate::isa::Address;

/// An access is ready in this cycle of it.
pub const READY: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Direction {
    Read,
    Write,
}

impl Direction {
    pub fn of(control: &Control) -> Option<Self> {
        if control.gives(Signal::MemRead) {
            Some(Self::Read)
        } else if control.gives(Signal::MemWrite) {
            Some(Self::Write)
        } else {
            None
        }
    }
}

/// How far memory has come in one cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub direction: Option<Direction>,
    /// From 0 to [`READY`].
    pub count: u8,
}

impl Access {
    /// The access in the cycle that follows. That cycle moves the address if it clocks a different value into MAR.
    pub fn next(self, direction: Option<Direction>, moves_address: bool) -> Self {
        let is_under_way = matches!(self.count, 1 | 2);
        // A cycle that moves the address does not count if memory was idle. Otherwise it starts a new access.
        let count = if direction.is_none() || moves_address && self.count == 0 {
            0
        } else if direction == self.direction && !moves_address && is_under_way {
            self.count + 1
        } else {
            1
        };
        Self { direction, count }
    }

    pub fn is_ready(self, direction: Direction) -> bool {
        self.direction == Some(direction) && self.count == READY
    }
}

/// One byte of the data bus, with its data register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Only,
    Even,
    Odd,
}

impl Lane {
    pub fn all(bus: Bus) -> &'static [Self] {
        match bus {
            Bus::OneByte => &[Self::Only],
            Bus::TwoByte => &[Self::Even, Self::Odd],
        }
    }

    /// The byte that it carries when MAR holds `address`.
    pub fn address(self, address: Address) -> Address {
        match self {
            Self::Only => address,
            Self::Even => Address(address.0 & !1),
            Self::Odd => Address(address.0 | 1),
        }
    }

    pub fn register(self) -> Slot {
        match self {
            Self::Only => Slot::MDR,
            Self::Even => Slot::MDRE,
            Self::Odd => Slot::MDRO,
        }
    }

    pub fn multiplexer(self) -> Signal {
        match self {
            Self::Only => Signal::MdrMux,
            Self::Even => Signal::MdreMux,
            Self::Odd => Signal::MdroMux,
        }
    }

    pub fn clock(self) -> Clock {
        match self {
            Self::Only => Clock::Mdr,
            Self::Even => Clock::Mdre,
            Self::Odd => Clock::Mdro,
        }
    }

    /// Whether the cycle clocks this lane's byte from memory into its register.
    pub fn takes_from_memory(self, control: &Control) -> bool {
        control.pulses(self.clock()) && control.get(self.multiplexer()) == Some(0)
    }
}
