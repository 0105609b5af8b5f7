//! The instructions that a loop repeats, wherever its test and its exits stand.

use std::collections::HashSet;

use crate::lint::facts::{Line, LineId};

/// A longer loop is not examined.
const LONGEST_LOOP: usize = 64;

pub struct LoopBody<'f> {
    top: Line<'f>,
    end: Line<'f>,
    /// Those between the two from which control can go round again.
    repeated: HashSet<LineId>,
}

impl<'f> LoopBody<'f> {
    /// The innermost loop that repeats an instruction.
    pub fn round(at: Line<'f>) -> Option<Self> {
        let (top, end) = at.downward().take(LONGEST_LOOP).find_map(|end| {
            let top = end.branch_target()?;
            top.is_just_above(at, LONGEST_LOOP).then_some((top, end))
        })?;

        let mut repeated = HashSet::new();
        let mut waiting = vec![end];
        while let Some(line) = waiting.pop() {
            if top <= line && line <= end && repeated.insert(line.id()) {
                waiting.extend(sources_in_routine(line));
            }
        }

        let body = Self { top, end, repeated };
        (body.contains(at) && body.contains(top)).then_some(body)
    }

    pub fn contains(&self, line: Line) -> bool {
        self.repeated.contains(&line.id())
    }

    /// In the order of the source.
    pub fn lines(&self) -> impl Iterator<Item = Line<'f>> {
        self.top.through(self.end).filter(|&it| self.contains(it))
    }

    /// The instructions from which control may leave it.
    pub fn exits(&self) -> impl Iterator<Item = Line<'f>> {
        self.lines()
            .filter(|at| at.successors().any(|to| !self.contains(to)))
    }

    /// Whether a turn may branch over an instruction, and still go round.
    pub fn may_skip(&self, at: Line<'f>) -> bool {
        let goes_past = |from: Line<'f>| from.successors().any(|to| to > at && self.contains(to));
        self.lines().take_while(|&it| it < at).any(goes_past)
    }

    /// The instructions that must have run just before `at` on any turn but the first, the nearest
    /// first.
    pub fn before(&self, at: Line<'f>) -> impl Iterator<Item = Line<'f>> {
        let only_source = |at: &Line<'f>| {
            let mut sources = sources_in_routine(*at).filter(|&it| self.contains(it));
            sources.next().filter(|_| sources.next().is_none())
        };
        std::iter::successors(only_source(&at), only_source).take(LONGEST_LOOP)
    }
}

/// The instructions that may run just before `at`, leaving out the CALLs of a routine that starts there.
pub fn sources_in_routine(at: Line<'_>) -> impl Iterator<Item = Line<'_>> {
    let sources = at.sources().take(LONGEST_LOOP);
    sources.filter(move |from| from.is_reachable() && (!from.is_call() || from.next() == Some(at)))
}
