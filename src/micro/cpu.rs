//! Runs one cycle: the wires settle, and then the clocks latch.

use std::fmt;

use super::datapath::{Datapath, Gap};
use super::memory::{Access, Direction, Lane};
use super::signal::{Clock, Control};
use super::state::{Location, State};
use super::{Bus, Quirks};

#[derive(Clone, Debug)]
pub struct Cpu {
    pub state: State,
    pub bus: Bus,
    pub quirks: Quirks,
    /// How far memory had come in the last cycle.
    pub access: Access,
    /// What the last cycle wrote.
    pub writes: Vec<Write>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub location: Location,
    pub old: u8,
    pub new: u8,
}

/// A clock was to latch a wire that has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub clock: Clock,
    pub gap: Gap,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has nothing to latch: ", self.clock)?;
        match self.gap {
            Gap::Missing(signal) => write!(f, "the signal {signal} is missing"),
            Gap::ReadNotReady => f.write_str("no read of memory is ready"),
        }
    }
}

impl Cpu {
    pub fn new(state: State, bus: Bus, quirks: Quirks) -> Self {
        Self {
            state,
            bus,
            quirks,
            access: Access::default(),
            writes: Vec::new(),
        }
    }

    pub fn under<'c>(&'c self, control: &'c Control) -> Datapath<'c> {
        Datapath { cpu: self, control }
    }

    /// A cycle that is a fault changes nothing in the machine, and has no `writes`.
    pub fn step(&mut self, control: &Control) -> Result<(), Fault> {
        // The list is used again, so that a cycle allocates nothing.
        let mut writes = std::mem::take(&mut self.writes);
        writes.clear();
        let mut latch = |location: Location, new: u8| {
            let old = self.state.get(location);
            writes.push(Write { location, old, new });
        };

        let datapath = self.under(control);
        for clock in control.clocks() {
            let latched = datapath.latched_by(clock, &mut latch);
            latched.map_err(|gap| Fault { clock, gap })?;
        }

        let access = datapath.access();
        if access.is_ready(Direction::Write) {
            for lane in Lane::all(self.bus) {
                let byte = Location::Memory(lane.address(datapath.address()));
                latch(byte, self.state.slot(lane.register()));
            }
        }

        for write in &writes {
            self.state.set(write.location, write.new);
        }
        self.access = access;
        self.writes = writes;
        Ok(())
    }
}
