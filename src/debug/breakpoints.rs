//! Breakpoints and watchpoints. They share one series of numbers.

use crate::inspect::{CpuPart, Expression, Scope, Slot, Value};
use crate::isa::Address;
use crate::machine::{Registers, Step};

pub struct Breakpoint {
    pub number: u32,
    pub address: Address,
    pub condition: Option<(String, Expression)>,
}

#[derive(Clone)]
pub struct Watchpoint {
    pub number: u32,
    pub text: String,
    pub target: Value,
    /// A local is watched only while it is live, since other frames reuse its bytes.
    pub slot: Option<Slot>,
}

#[derive(Default)]
pub struct Breakpoints {
    pub breaks: Vec<Breakpoint>,
    pub watches: Vec<Watchpoint>,
    last_number: u32,
}

impl Breakpoints {
    pub fn next_number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub fn number_at(&self, address: Address) -> Option<u32> {
        self.breaks.iter().find(|point| point.address == address).map(|point| point.number)
    }

    pub fn has(&self, number: u32) -> bool {
        self.breaks.iter().any(|point| point.number == number)
            || self.watches.iter().any(|point| point.number == number)
    }

    pub fn delete(&mut self, is_doomed: impl Fn(u32) -> bool) {
        self.breaks.retain(|point| !is_doomed(point.number));
        self.watches.retain(|point| !is_doomed(point.number));
    }

    /// For each low byte of PC, whether a breakpoint or watchpoint may stop the run there.
    pub fn sieve(&self) -> [bool; 256] {
        let mut may_stop = [!self.watches.is_empty(); 256];
        self.breaks.iter().for_each(|point| may_stop[point.address.index() % 256] = true);
        may_stop
    }

    /// The breakpoint at the next instruction. A condition with no value counts as met, so that it gets noticed.
    #[inline]
    pub fn reached(&self, scope: Scope) -> Option<&Breakpoint> {
        let is_met = |(_, condition): &(String, Expression)| !matches!(scope.number(condition), Ok(0));
        self.breaks.iter().find(|point| {
            point.address == scope.state.cpu.pc
                && scope.state.ending.is_none()
                && point.condition.as_ref().is_none_or(is_met)
        })
    }

    /// The watchpoints whose variable `step` wrote, or whose register it changed.
    #[inline]
    pub fn triggered(&self, step: &Step, scope: Scope) -> impl Iterator<Item = &Watchpoint> {
        self.watches.iter().filter(move |point| match &point.target {
            Value::Variable(variable) => {
                let is_live =
                    || point.slot.is_none_or(|slot| scope.allocations.slot_at(slot.extent.start) == Some(&slot));
                step.written.is_some_and(|written| written.overlaps(variable.extent())) && is_live()
            }
            Value::Cpu(part) => changed(*part, &step.before, &scope.state.cpu),
            Value::Number(_) => false,
        })
    }
}

fn changed(part: CpuPart, before: &Registers, after: &Registers) -> bool {
    part.read(before) != part.read(after)
}
