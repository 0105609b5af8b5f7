//! Finds a way through a routine whose tests do not contradict one another. The lint is in
//! `results`.

use std::collections::HashSet;

use crate::isa::{Compute, Condition, Operation, Parts};
use crate::lint::facts::{Holder, Line, Routine};

/// How far before a branch its test may be.
const LONGEST_TEST: usize = 8;
/// A path with more branches is not examined.
const MOST_BRANCHES: usize = 64;
/// Of how many subjects a path remembers something.
const MOST_SUBJECTS: usize = 3;

/// A way through a routine, as far as it has been followed.
#[derive(Clone)]
pub struct Path<'f> {
    pub at: Line<'f>,
    /// The conditional branches on it.
    pub branches: Vec<Line<'f>>,
    /// What the last of them have shown, the latest at the end.
    known: Vec<Knowledge>,
}

/// A path from the entry to a RET that has no instruction which `is_avoided`.
pub fn path_to_return<'f>(
    routine: Routine<'f>,
    is_avoided: impl Fn(Line<'f>) -> bool,
) -> Option<Path<'f>> {
    let mut waiting = vec![Path {
        at: routine.entry(),
        branches: Vec::new(),
        known: Vec::new(),
    }];
    let mut seen = HashSet::new();
    while let Some(path) = waiting.pop() {
        let at = path.at;
        if !at.facts.may_take_step() || path.branches.len() > MOST_BRANCHES {
            return None;
        }
        if is_avoided(at) || !seen.insert((at.id(), path.known.clone())) {
            continue;
        }

        if at.operation() == Operation::Return {
            return Some(path);
        }
        waiting.extend(at.successors().filter_map(|to| path.step(to)));
    }
    None
}

impl<'f> Path<'f> {
    /// Gives nothing if what is known rules the step out.
    fn step(&self, to: Line<'f>) -> Option<Self> {
        let at = self.at;
        let mut path = Self {
            at: to,
            ..self.clone()
        };

        path.known
            .retain(|known| !known.subject.may_be_changed_by(at));
        let Operation::Branch(when) = at.operation() else {
            return Some(path);
        };
        if when == Condition::Always || at.branch_target() == at.next() {
            return Some(path);
        }

        path.branches.push(at);
        if let Some(test) = Test::of(at) {
            path.learn(test, when, at.next() != Some(to))?;
        }
        Some(path)
    }

    /// Gives nothing if the outcome of the test contradicts what is known.
    fn learn(&mut self, test: Test, when: Condition, is_taken: bool) -> Option<()> {
        let swapped = test.subject.swapped();
        let is_same = |it: &Knowledge| it.subject == test.subject || Some(it.subject) == swapped;
        let known = match self.known.iter().position(is_same) {
            Some(place) => self.known.remove(place),
            None => Knowledge::none(test.subject),
        };

        let when = if known.subject == test.subject {
            when
        } else {
            mirrored(when)
        };
        self.known.push(known.after(when, is_taken, test.constant)?);
        if self.known.len() > MOST_SUBJECTS {
            self.known.remove(0);
        }
        Some(())
    }
}

/// The condition that asks the same of two values that have changed places.
pub fn mirrored(when: Condition) -> Condition {
    match when {
        Condition::Less => Condition::Greater,
        Condition::LessOrEqual => Condition::GreaterOrEqual,
        Condition::Greater => Condition::Less,
        Condition::GreaterOrEqual => Condition::LessOrEqual,
        _ => when,
    }
}

/// What is compared: a variable, some of its bits, or the difference of two variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subject {
    left: Holder,
    right: Option<Holder>,
    mask: Option<u16>,
}

impl Subject {
    fn swapped(self) -> Option<Self> {
        Some(Self {
            left: self.right?,
            right: Some(self.left),
            ..self
        })
    }

    fn may_be_changed_by(self, at: Line) -> bool {
        let holders = || [self.left].into_iter().chain(self.right);
        if at.is_call() {
            let is_global = holders().any(|it| matches!(it, Holder::Global(_)));
            let stores_in_caller =
                |it: Routine| it.has_hidden_stores() || it.parameters().any(|cell| cell.writes);
            return is_global || at.callee().is_none_or(stores_in_caller);
        }
        if !at.stores() || at.prints_character() {
            return false;
        }
        at.operand_holder()
            .is_none_or(|stored| holders().any(|it| it == stored))
    }
}

struct Test {
    subject: Subject,
    constant: i32,
}

impl Test {
    /// What sets the flags for a branch, if that is a variable that is loaded, and perhaps masked and
    /// compared.
    fn of(branch: Line) -> Option<Self> {
        let setter = flag_setter(branch)?;
        let is_comparison = setter.compares() || setter.does(Compute::Subtract);
        let value = if is_comparison {
            setter.input()?.writer?
        } else {
            setter
        };
        let mask = value.immediate().filter(|_| value.does(Compute::And));
        let load = if mask.is_some() {
            value.input()?.writer?
        } else {
            value
        };
        let left = load.operand_holder().filter(|_| load.loads())?;

        let (right, constant) = match setter.immediate() {
            _ if !is_comparison => (None, 0),
            Some(constant) => (None, i32::from(constant as i16)),
            None if mask.is_some() => return None,
            None => (Some(setter.operand_holder()?), 0),
        };
        Some(Self {
            subject: Subject { left, right, mask },
            constant,
        })
    }
}

/// Looks back past the branches that lead here, which leave the flags as they are.
pub fn flag_setter(branch: Line) -> Option<Line> {
    let mut at = branch;
    for _ in 0..LONGEST_TEST {
        let mut sources = at.sources().filter(|it| it.is_reachable());
        let (Some(only), None) = (sources.next(), sources.next()) else {
            return None;
        };
        if only.changes().meets(Parts::NZ) {
            return Some(only);
        }
        at = only;
    }
    None
}

/// The values that a subject may still have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Knowledge {
    subject: Subject,
    lowest: i32,
    highest: i32,
    excluded: Option<i32>,
}

impl Knowledge {
    fn none(subject: Subject) -> Self {
        let mask = subject.mask.and_then(|it| i16::try_from(it).ok());
        Self {
            subject,
            lowest: if mask.is_some() { 0 } else { i16::MIN.into() },
            highest: mask.unwrap_or(i16::MAX).into(),
            excluded: None,
        }
    }

    /// What is left once a branch on the comparison with `constant` has been taken, or not.
    /// Nothing, if no value is.
    fn after(mut self, when: Condition, is_taken: bool, constant: i32) -> Option<Self> {
        use Condition::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};

        let (lowest, highest) = match (when, is_taken) {
            (Less, true) | (GreaterOrEqual, false) => (self.lowest, constant - 1),
            (LessOrEqual, true) | (Greater, false) => (self.lowest, constant),
            (Greater, true) | (LessOrEqual, false) => (constant + 1, self.highest),
            (GreaterOrEqual, true) | (Less, false) => (constant, self.highest),
            (Equal, true) | (NotEqual, false) => (constant, constant),
            (NotEqual, true) | (Equal, false) => {
                self.excluded = Some(constant);
                (self.lowest, self.highest)
            }
            _ => return Some(self),
        };
        self.lowest = self.lowest.max(lowest);
        self.highest = self.highest.min(highest);

        if self.excluded == Some(self.lowest) {
            self.lowest += 1;
        }
        if self.excluded == Some(self.highest) {
            self.highest -= 1;
        }
        (self.lowest <= self.highest).then_some(self)
    }
}
