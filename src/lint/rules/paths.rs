//! Finds a way through a routine whose tests do not contradict one another. The lint is in
//! `results`.

use std::collections::HashSet;

use crate::isa::{Compute, Condition, Operation, Parts};
use crate::lint::facts::{Holder, Line, Routine};

/// How far before a branch its test may be.
const LONGEST_TEST: usize = 8;
/// A path with more branches is not examined.
const MOST_BRANCHES: usize = 64;

/// A way through a routine, as far as it has been followed.
#[derive(Clone)]
pub struct Path<'f> {
    pub at: Line<'f>,
    /// The conditional branches on it.
    pub branches: Vec<Line<'f>>,
    /// What the last of them has shown.
    known: Option<Knowledge>,
}

/// A path from the entry to a RET that has no instruction which `is_avoided`.
pub fn path_to_return<'f>(
    routine: Routine<'f>,
    is_avoided: impl Fn(Line<'f>) -> bool,
) -> Option<Path<'f>> {
    let mut waiting = vec![Path {
        at: routine.entry(),
        branches: Vec::new(),
        known: None,
    }];
    let mut seen = HashSet::new();
    while let Some(path) = waiting.pop() {
        let at = path.at;
        if !at.facts.may_take_step() || path.branches.len() > MOST_BRANCHES {
            return None;
        }
        if is_avoided(at) || !seen.insert((at.id(), path.known)) {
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

        let changes_subject = at.is_call() || at.stores() && !at.prints_character();
        if changes_subject {
            path.known = None;
        }
        let Operation::Branch(when) = at.operation() else {
            return Some(path);
        };
        if when == Condition::Always || at.branch_target() == at.next() {
            return Some(path);
        }

        path.branches.push(at);
        if let Some(test) = Test::of(at) {
            let is_same = |known: &Knowledge| known.subject == test.subject;
            let known = path
                .known
                .filter(is_same)
                .unwrap_or(Knowledge::none(test.subject));
            path.known = Some(known.after(when, at.next() != Some(to), test.constant)?);
        }
        Some(path)
    }
}

/// What is compared: a variable, or the difference of two.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subject {
    left: Holder,
    right: Option<Holder>,
}

struct Test {
    subject: Subject,
    constant: i32,
}

impl Test {
    /// What sets the flags for a branch, if that is a variable that is loaded and perhaps compared.
    fn of(branch: Line) -> Option<Self> {
        let setter = flag_setter(branch)?;
        let load = if setter.loads() {
            setter
        } else {
            let held = setter.input().filter(|it| it.writer == it.origin)?;
            held.origin
                .filter(|_| setter.compares() || setter.does(Compute::Subtract))?
        };
        let left = load.operand_holder()?;

        let (right, constant) = match setter.immediate() {
            _ if setter == load => (None, 0),
            Some(constant) => (None, i32::from(constant as i16)),
            None => (Some(setter.operand_holder()?), 0),
        };
        Some(Self {
            subject: Subject { left, right },
            constant,
        })
    }
}

/// Looks back past the branches that lead here, which leave the flags as they are.
fn flag_setter(branch: Line) -> Option<Line> {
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
        Self {
            subject,
            lowest: i16::MIN.into(),
            highest: i16::MAX.into(),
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
