//! Breakpoints and watchpoints. They share one series of numbers.

use std::collections::VecDeque;
use std::str::FromStr;

use thiserror::Error;

use crate::check::Attention;
use crate::inspect::{Expression, Scope, Slot, Value};
use crate::isa::Address;
use crate::machine::Step;

#[derive(Clone, Debug)]
pub struct Condition {
    pub text: String,
    pub expression: Expression,
}

/// Which arrivals at a breakpoint stop the run, counting from 1.
#[derive(Clone, Copy, Debug)]
pub enum HitCount {
    Exactly(u64),
    AtLeast(u64),
    AtMost(u64),
    Every(u64),
}

#[derive(Debug, Error)]
#[error("a hit count is a number from 1, perhaps after ==, >, >=, <, <= or %")]
pub struct BadHitCount;

impl FromStr for HitCount {
    type Err = BadHitCount;

    fn from_str(text: &str) -> Result<Self, BadHitCount> {
        let (operator, digits) =
            text.split_at(text.find(|c: char| c.is_ascii_digit()).ok_or(BadHitCount)?);
        let count: u64 = digits.trim().parse().map_err(|_| BadHitCount)?;
        Ok(match (operator.trim(), count) {
            ("" | "=" | "==", 1..) => Self::Exactly(count),
            (">=", _) => Self::AtLeast(count),
            (">", _) => Self::AtLeast(count.saturating_add(1)),
            ("<=", _) => Self::AtMost(count),
            ("<", 1..) => Self::AtMost(count - 1),
            ("%", 1..) => Self::Every(count),
            _ => return Err(BadHitCount),
        })
    }
}

impl HitCount {
    fn includes(self, hit: u64) -> bool {
        match self {
            Self::Exactly(count) => hit == count,
            Self::AtLeast(count) => hit >= count,
            Self::AtMost(count) => hit <= count,
            Self::Every(count) => hit.is_multiple_of(count),
        }
    }
}

#[derive(Debug)]
pub struct Breakpoint {
    pub number: u32,
    pub address: Address,
    pub condition: Option<Condition>,
    hit_count: Option<HitCount>,
    /// The moments of its hits, so that going back takes them back, and how many came before those.
    hits: VecDeque<u64>,
    earlier_hits: u64,
}

impl Breakpoint {
    /// A condition with no value counts as met, so that it gets noticed.
    fn is_reached(&self, scope: Scope) -> bool {
        let is_met = |condition: &Condition| !matches!(scope.number(&condition.expression), Ok(0));
        self.address == scope.state.cpu.pc
            && scope.state.ending.is_none()
            && self.condition.as_ref().is_none_or(is_met)
    }

    fn stops_at(&self, moment: u64) -> bool {
        let hit = self
            .hits
            .binary_search(&moment)
            .map(|index| self.earlier_hits + index as u64 + 1);
        self.hit_count
            .is_none_or(|count| hit.is_ok_and(|hit| count.includes(hit)))
    }
}

#[derive(Clone, Debug)]
pub struct Watchpoint {
    pub number: u32,
    pub text: String,
    pub target: Value,
    /// A local is watched only while it is live, since other frames reuse its bytes.
    pub(super) slot: Option<Slot>,
}

#[derive(Default)]
pub struct Breakpoints {
    pub breaks: Vec<Breakpoint>,
    pub watches: Vec<Watchpoint>,
    last_number: u32,
}

impl Breakpoints {
    pub fn add(
        &mut self,
        address: Address,
        condition: Option<Condition>,
        hit_count: Option<HitCount>,
    ) -> u32 {
        self.last_number += 1;
        self.breaks.push(Breakpoint {
            number: self.last_number,
            address,
            condition,
            hit_count,
            hits: VecDeque::new(),
            earlier_hits: 0,
        });
        self.last_number
    }

    pub(super) fn watch(&mut self, text: &str, target: Value, slot: Option<Slot>) -> u32 {
        self.last_number += 1;
        self.watches.push(Watchpoint {
            number: self.last_number,
            text: text.into(),
            target,
            slot,
        });
        self.last_number
    }

    pub fn get(&self, number: u32) -> Option<&Breakpoint> {
        self.breaks.iter().find(|point| point.number == number)
    }

    pub fn number_at(&self, address: Address) -> Option<u32> {
        self.breaks
            .iter()
            .find(|point| point.address == address)
            .map(|point| point.number)
    }

    pub fn has(&self, number: u32) -> bool {
        self.get(number).is_some() || self.watches.iter().any(|point| point.number == number)
    }

    pub fn delete(&mut self, is_doomed: impl Fn(u32) -> bool) {
        self.breaks.retain(|point| !is_doomed(point.number));
        self.watches.retain(|point| !is_doomed(point.number));
    }

    pub(super) fn attention(&self) -> Attention {
        let mut attention = Attention {
            addresses: self.breaks.iter().map(|point| point.address).collect(),
            ..Attention::default()
        };
        for watch in &self.watches {
            match &watch.target {
                Value::Variable(variable) => attention.written.push(variable.extent()),
                _ => attention.every_step = true,
            }
        }
        attention
    }

    /// Counts an arrival going forward, and gives the breakpoint that stops there.
    pub(super) fn hit(&mut self, scope: Scope) -> Option<u32> {
        let (moment, mut first) = (scope.state.steps, None);
        for point in self
            .breaks
            .iter_mut()
            .filter(|point| point.is_reached(scope))
        {
            point.hits.extend(point.hit_count.map(|_| moment));
            first = first.or(point.stops_at(moment).then_some(point.number));
        }
        first
    }

    /// The breakpoint that stops at this moment of a replay.
    pub(super) fn passed(&self, scope: Scope) -> Option<u32> {
        self.breaks
            .iter()
            .find(|point| point.is_reached(scope) && point.stops_at(scope.state.steps))
            .map(|point| point.number)
    }

    pub(super) fn forget_hits_after(&mut self, now: u64) {
        for point in &mut self.breaks {
            point
                .hits
                .truncate(point.hits.partition_point(|&moment| moment <= now));
            point.earlier_hits = if now == 0 { 0 } else { point.earlier_hits };
        }
    }

    pub(super) fn forget_hits_before(&mut self, earliest: u64) {
        for point in &mut self.breaks {
            point.earlier_hits += point
                .hits
                .drain(..point.hits.partition_point(|&moment| moment < earliest))
                .len() as u64;
        }
    }

    /// The watchpoints whose variable `step` wrote, or whose register it changed.
    pub(super) fn triggered(&self, step: &Step, scope: Scope) -> Vec<u32> {
        let is_triggered = |point: &&Watchpoint| match &point.target {
            Value::Variable(variable) => {
                let is_live = || {
                    point.slot.is_none_or(|slot| {
                        scope.allocations.slot_at(slot.extent.start) == Some(slot)
                    })
                };
                step.written
                    .is_some_and(|written| written.overlaps(variable.extent()))
                    && is_live()
            }
            Value::Cpu(part) => part.read(&step.before) != part.read(&scope.state.cpu),
            Value::Number(_) => false,
        };
        self.watches
            .iter()
            .filter(is_triggered)
            .map(|point| point.number)
            .collect()
    }
}
