//! Which cells of a routine's stack hold a value.
//!
//! A read is blamed only if no path stores the cell first, so a path that can never be taken raises
//! no alarm. A store after such a read does not count, which catches a total that starts as garbage
//! and is stored in its own loop:
//!
//! ```pep
//!        SUBSP 2,i
//! again: LDWA  total,s    ;unset, though the loop comes back here after the store
//!        ADDA  1,i
//!        STWA  total,s
//!        BRNE  again
//! ```
//!
//! `followed` gives each byte that a routine uses a bit. `touch` says which of those an instruction
//! reads and writes. This file carries the bits forward through each routine.

mod followed;
mod touch;

use super::Flow;
use super::frames::Access;
use super::worklist::Worklist;
use crate::asm::Program;
use followed::{Bytes, Followed, MOST_FOLLOWED};
use touch::Touch;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct State {
    /// On some path nothing has touched these yet.
    untouched: Bytes,
    /// On some path these were stored before they were read.
    stored: Bytes,
    /// On some path these have been stored since a routine last took them as arguments.
    fresh: Bytes,
}

impl State {
    /// Where the cells cannot be followed, all count as stored.
    const UNKNOWN: Self = Self {
        untouched: 0,
        stored: Bytes::MAX,
        fresh: Bytes::MAX,
    };

    /// Parameters count as untouched too, so that a lint can tell which are read before being stored.
    fn at_entry(handed: Bytes) -> Self {
        Self {
            untouched: !handed,
            stored: handed,
            fresh: handed,
        }
    }

    fn after(self, touch: Touch) -> Self {
        let touched = touch.reads | touch.writes;
        let first_stored = self.untouched & touch.writes;
        Self {
            untouched: (self.untouched & !touched) | touch.lost,
            stored: ((self.stored | first_stored) & !touch.lost) | touch.left,
            fresh: (self.fresh & !touch.arguments) | touch.writes | touch.left,
        }
    }

    fn join(self, other: Self) -> Self {
        Self {
            untouched: self.untouched | other.untouched,
            stored: self.stored | other.stored,
            fresh: self.fresh | other.fresh,
        }
    }
}

pub struct StackCells {
    /// By the id of the routine.
    followed: Vec<Followed>,
    /// Before each statement. `None` where nothing reaches.
    states: Vec<Option<State>>,
}

impl StackCells {
    pub fn of(program: &Program, flow: &Flow) -> Self {
        let len = program.statements.len();
        let mut cells = Self {
            followed: Vec::new(),
            states: vec![None; len],
        };

        let mut touches = vec![Touch::default(); len];
        for (id, routine) in flow.routines.all.iter().enumerate() {
            let followed = Followed::of(flow, id);
            for &index in &routine.body {
                touches[index] = Touch::of(program, flow, &followed, index);
            }

            let handed = followed.among(flow.frames.all[id].handed.iter().copied());
            cells.states[routine.entry] = Some(State::at_entry(handed));
            cells.followed.push(followed);
        }

        cells.carry_forward(flow, &touches);
        cells
    }

    fn carry_forward(&mut self, flow: &Flow, touches: &[Touch]) {
        let entries = flow.routines.all.iter().map(|routine| routine.entry);
        let mut work = Worklist::new(self.states.len(), entries);
        while let Some(index) = work.pop() {
            let after = self.states[index].unwrap_or_default().after(touches[index]);

            for to in flow.graph.successors(index) {
                let is_same_frame = flow.routines.owner(to) == flow.routines.owner(index)
                    && flow.depths.at(to).is_some();
                let arriving = if is_same_frame { after } else { State::UNKNOWN };

                let joined = self.states[to].unwrap_or_default().join(arriving);
                if self.states[to] != Some(joined) {
                    self.states[to] = Some(joined);
                    work.push(to);
                }
            }
        }
    }

    /// Whether the byte at `position` has been given no value on any path to the instruction.
    pub fn is_unset(&self, flow: &Flow, index: usize, position: i32) -> bool {
        let state = self.states[index].unwrap_or_default();
        state.untouched & !state.stored & self.bit(flow, index, position) != 0
    }

    /// Whether it still holds the argument of an earlier call.
    pub fn is_reused(&self, flow: &Flow, index: usize, position: i32) -> bool {
        let state = self.states[index].unwrap_or_default();
        state.stored & !state.fresh & self.bit(flow, index, position) != 0
    }

    /// No bit is set if the byte is not followed.
    fn bit(&self, flow: &Flow, index: usize, position: i32) -> Bytes {
        let owner = flow.routines.owner(index);
        owner.map_or(0, |id| self.followed[id].within(position..position + 1))
    }
}

/// A routine's accesses to its caller's cells, or as many of them as could be followed.
pub fn parameters(flow: &Flow, id: usize) -> impl Iterator<Item = &Access> {
    flow.frames.all[id].parameters.iter().take(MOST_FOLLOWED)
}
