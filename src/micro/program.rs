//! A file of microcode, as it was understood.

use std::sync::Arc;

use super::implements::Claim;
use super::parse;
use super::signal::{Control, Name};
use super::state::{Setting, State};
use super::{Bus, Cpu, Quirks};
use crate::diagnostic::{Source, Span};

#[derive(Clone, Debug)]
pub struct Program {
    pub source: Arc<Source>,
    pub bus: Bus,
    /// A line with an error has no cycle.
    pub cycles: Vec<Cycle>,
    /// The Unit lines that are not comments.
    pub live: Test,
    /// The further tests that the file keeps as comments.
    pub commented: Vec<Test>,
    /// The instruction that a comment before the first cycle names.
    pub claim: Option<ClaimComment>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub control: Control,
    /// From the first signal to the last clock.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ClaimComment {
    pub claim: Claim,
    pub span: Span,
}

/// A state to start from, and what must hold afterwards.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub pre: Vec<Condition>,
    pub post: Vec<Condition>,
}

/// One item of a Unit line, with its place.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub setting: Setting,
    pub span: Span,
}

impl Test {
    pub fn start(&self) -> State {
        let mut state = State::default();
        for condition in &self.pre {
            state.apply(condition.setting);
        }
        state
    }

    /// Where its first item stands.
    pub fn span(&self) -> Option<Span> {
        let conditions = self.pre.iter().chain(&self.post);
        conditions.map(|it| it.span).min_by_key(|span| span.start)
    }
}

impl Program {
    /// The tests that expect something, the live one first.
    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        let all = [&self.live].into_iter().chain(&self.commented);
        all.filter(|test| !test.post.is_empty())
    }

    /// Or the `UnitPre` lines, if no test expects anything.
    pub fn first_test(&self) -> &Test {
        self.tests().next().unwrap_or(&self.live)
    }

    /// Whether no cycle has a signal or a clock that settles the bus.
    pub fn fits_both_buses(&self) -> bool {
        let is_used = |name: Name| self.cycles.iter().any(|cycle| cycle.control.has(name));
        !Name::all()
            .filter(|name| name.only_on().is_some())
            .any(is_used)
    }

    /// The first cycle on or after `line`.
    pub fn cycle_from_line(&self, line: u32) -> Option<usize> {
        let is_earlier = |cycle: &Cycle| self.source.line_number(cycle.span) < line;
        Some(self.cycles.partition_point(is_earlier)).filter(|&cycle| cycle < self.cycles.len())
    }

    /// A CPU that is about to run the first cycle.
    pub fn cpu(&self, state: State, quirks: Quirks) -> Cpu {
        Cpu::new(state, self.bus, quirks)
    }

    pub fn line_of(&self, cycle: usize) -> u32 {
        self.source.line_number(self.cycles[cycle].span)
    }

    /// Where `cycle` has `name`, or else the whole cycle. A cycle does not keep these places, to stay small.
    pub fn span_of(&self, cycle: usize, name: Name) -> Span {
        let whole = self.cycles[cycle].span;
        let item = parse::find_item(self.source.slice(whole), name);
        item.map_or(whole, |item| self.source.span_of(item))
    }
}
