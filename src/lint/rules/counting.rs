//! Recognises a loop that counts an index up to a limit. The lints are in `bounds`.

use crate::flow::values::Parity;
use crate::isa::{Compute, Condition, Operation, Parts, Register};
use crate::lint::facts::Line;

/// How long a loop may be, and how far into it the index may be used.
const LONGEST_LOOP: usize = 48;
const LONGEST_LEAD_IN: usize = 12;
/// A loop may start with this many lines that load its counter, before those that lead up to the
/// element.
const LONGEST_RELOAD: usize = 2;
/// A larger step or limit is more likely a negative number or an address.
const LARGEST_COUNT: u16 = 0x3FFF;
/// X is doubled at most this often for one element.
const MOST_DOUBLINGS: usize = 4;

/// A loop that steps a counter up by a constant, and has one way out: a comparison of that counter.
pub struct CountingLoop<'f> {
    pub test: Line<'f>,
    pub branch: Line<'f>,
    /// Whether the element is still used when the counter equals what it is compared with.
    pub includes_limit: bool,
    step: u32,
    /// It goes over the low bytes of words, so it never equals an even limit.
    is_odd: bool,
    /// How often the counter is doubled to make the index.
    doublings: usize,
}

/// Where a loop keeps its counter between the test and the element.
#[derive(Clone, Copy)]
enum Counter<'f> {
    InX,
    /// In the variable that this loads X from.
    InVariable(Line<'f>),
}

impl<'f> CountingLoop<'f> {
    /// The loop round the use of an element.
    pub fn round(at: Line<'f>) -> Option<Self> {
        let keeps_x =
            |it: &Line| !it.changes().meets(Parts::whole(Register::X)) || is_doubling(*it);
        let before = || at.before().take(LONGEST_LEAD_IN);
        let with_same_x: Vec<Line> = before().take_while(keeps_x).collect();
        if let Some(found) = Self::with_counter(at, Counter::InX, &with_same_x) {
            return Some(found);
        }

        let load = before().nth(with_same_x.len())?;
        if !load.does(Compute::LoadWord) || load.operand_holder().is_none() {
            return None;
        }
        let keeps_variable = |it: &Line| !(it.stores() && it.has_same_operand(load));
        let lead_in: Vec<Line> = before().take_while(keeps_variable).collect();
        let mut found = Self::with_counter(at, Counter::InVariable(load), &lead_in)?;
        found.doublings = with_same_x
            .into_iter()
            .filter(|&it| is_doubling(it))
            .count();
        Some(found)
    }

    /// `lead_in` goes backward from the element, for as long as the counter stays as it is.
    fn with_counter(at: Line<'f>, counter: Counter<'f>, lead_in: &[Line<'f>]) -> Option<Self> {
        let top = lead_in.last().copied().unwrap_or(at);
        let goes_round = |it: &Line<'f>| {
            let target = it.branch_target();
            target.is_some_and(|to| to.is_just_above(top, LONGEST_RELOAD + 1))
        };
        let end = at.downward().take(LONGEST_LOOP).find(goes_round)?;
        let step = counter.only_step(at, end)?;

        // The test stands before the element and leaves the loop, or else it closes the loop.
        let test_of = |branch: Line<'f>| {
            branch
                .previous()
                .filter(|&it| it >= top && counter.is_tested(it, end))
        };
        let guard = lead_in
            .iter()
            .copied()
            .find(|&it| it.jumps() && test_of(it).is_some());
        let branch = match guard {
            Some(guard) => guard,
            None if end.branch_target() == Some(top) => end,
            None => return None,
        };
        if top.until(end).any(|it| it != branch && leaves(it, end)) {
            return None;
        }

        let after_test = lead_in.iter().take_while(|&&it| Some(it) != guard);
        Some(Self {
            test: test_of(branch)?,
            branch,
            includes_limit: includes_limit(branch, guard.is_some())?,
            step,
            is_odd: at.held(Register::X).parity == Parity::Odd,
            doublings: after_test.filter(|&&it| is_doubling(it)).count(),
        })
    }

    /// The last value that X has at the element.
    pub fn last_index(&self, limit: u16) -> Option<u32> {
        if limit > LARGEST_COUNT {
            return None;
        }

        let limit = u32::from(limit);
        let counter = if self.includes_limit && self.is_odd {
            limit.checked_sub(1)? | 1
        } else if self.includes_limit {
            limit - limit % self.step
        } else {
            limit.checked_sub(self.step)?
        };
        Some(counter << self.doublings.min(MOST_DOUBLINGS))
    }

    /// The last value that X would have, if the loop stopped short of its limit.
    pub fn last_index_short_of(&self, limit: u16) -> Option<u32> {
        let step = self.step << self.doublings.min(MOST_DOUBLINGS);
        self.last_index(limit)?.checked_sub(step)
    }
}

impl<'f> Counter<'f> {
    /// Whether `test` compares it, in a loop that `end` closes.
    fn is_tested(self, test: Line<'f>, end: Line<'f>) -> bool {
        let Operation::Compute(Compute::CompareWord, register) = test.operation() else {
            return false;
        };
        let Self::InVariable(load) = self else {
            return register == Register::X;
        };

        // The register has just been loaded from the variable or stored in it, on this turn or the
        // last.
        let last = test.previous().or(end.previous());
        last.is_some_and(|it| {
            let moves_word = it.does_to(Compute::LoadWord, register) || it.stores_word_of(register);
            moves_word && it.has_same_operand(load)
        })
    }

    /// The constant that is added to it between `at` and `end`, if just one is.
    fn only_step(self, at: Line<'f>, end: Line<'f>) -> Option<u32> {
        let is_step = |it: &Line<'f>| match self {
            Self::InX => it.does_to(Compute::Add, Register::X),
            Self::InVariable(load) => {
                let is_stored = |next: Line| next.stores() && next.has_same_operand(load);
                it.does(Compute::Add) && it.next().is_some_and(is_stored)
            }
        };

        let mut steps = at.until(end).filter(is_step).filter_map(Line::immediate);
        match (steps.next(), steps.next()) {
            (Some(step @ 1..=LARGEST_COUNT), None) => Some(step.into()),
            _ => None,
        }
    }
}

fn is_doubling(at: Line) -> bool {
    at.does_to(Compute::ShiftLeft, Register::X)
}

/// Whether an instruction is a way out of the loop that `end` closes.
fn leaves<'f>(at: Line<'f>, end: Line<'f>) -> bool {
    let ends = at.is_instruction() && matches!(at.operation(), Operation::Return | Operation::Stop);
    ends || !at.is_call() && at.targets().any(|to| to > end)
}

/// `branch` either leaves the loop, or goes round it.
fn includes_limit(branch: Line, leaves: bool) -> Option<bool> {
    let Operation::Branch(when) = branch.operation() else {
        return None;
    };
    match (leaves, when) {
        (true, Condition::GreaterOrEqual | Condition::Equal) => Some(false),
        (false, Condition::Less | Condition::NotEqual) => Some(false),
        (true, Condition::Greater) | (false, Condition::LessOrEqual) => Some(true),
        _ => None,
    }
}
