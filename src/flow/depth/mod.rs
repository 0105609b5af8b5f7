//! How many bytes a routine has on the stack before each of its instructions.
//!
//! ```pep
//! twice: SUBSP 2,i    ;0: the return address does not count
//!        STWA  0,s    ;2
//!        ADDSP 2,i    ;2
//!        RET          ;0
//! ```
//!
//! `measure` adds up SUBSP and ADDSP along each routine. `own_pops` finds the routines that pop
//! their own arguments, whose callers must then be measured again. `doubt` says how far each depth
//! can be trusted.

mod doubt;
mod measure;
mod own_pops;

pub use super::instruction::{growth, is_opaque};
use super::{Graph, Routines};
use crate::asm::Program;

/// What one routine pops changes the depths of its callers, and so perhaps what they pop. If that
/// has not settled after this many rounds, no depth is certain.
const MOST_ROUNDS: usize = 4;

/// From the most trusted to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Every run that keeps to the graph has this depth.
    #[default]
    Certain,
    /// It holds if the routines called so far put SP back.
    Assumed,
    Unknown,
}

/// A SUBSP whose bytes are still on the stack.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub site: usize,
    /// The depths before and after it.
    pub from: i32,
    pub to: i32,
    /// The push before it, by its place in [`Depths::pushes`].
    earlier: Option<usize>,
}

/// An edge that arrives with another depth than the first one did.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    pub from: usize,
    pub to: usize,
    pub arriving: i32,
    pub present: i32,
}

/// The stack before one instruction.
#[derive(Clone, Copy, Debug, Default)]
struct Stack {
    /// `None` where nothing reaches.
    depth: Option<i32>,
    trust: Trust,
    /// By its place in [`Depths::pushes`].
    latest_push: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Depths {
    /// One for each statement.
    stacks: Vec<Stack>,
    pushes: Vec<Push>,
    pub conflicts: Vec<Conflict>,
    /// For each routine that moves its return address on purpose, the bytes of its caller's that it
    /// pops.
    pub own_pops: Vec<Option<i32>>,
}

/// What the depths are worked out from.
#[derive(Clone, Copy)]
struct Code<'c> {
    program: &'c Program,
    graph: &'c Graph,
    routines: &'c Routines,
}

impl Depths {
    pub fn of(program: &Program, graph: &Graph, routines: &Routines) -> Self {
        let code = Code {
            program,
            graph,
            routines,
        };
        let mut depths = Self {
            own_pops: vec![None; routines.all.len()],
            ..Self::default()
        };

        let is_settled = depths.measure_until_settled(code);
        depths.spread_doubt(code, is_settled);
        depths
    }

    fn measure_until_settled(&mut self, code: Code) -> bool {
        for _ in 0..MOST_ROUNDS {
            self.measure(code);

            let ids = 0..code.routines.all.len();
            let own_pops: Vec<_> = ids.map(|id| self.find_own_pops(code, id)).collect();
            if own_pops == self.own_pops {
                return true;
            }
            self.own_pops = own_pops;
        }
        false
    }

    /// The depth before an instruction, if it is at least as sure as `trust`.
    pub fn trusted(&self, index: usize, trust: Trust) -> Option<i32> {
        let stack = self.stacks[index];
        stack.depth.filter(|_| stack.trust <= trust)
    }

    /// The depth before an instruction, given that routines put SP back.
    pub fn at(&self, index: usize) -> Option<i32> {
        self.trusted(index, Trust::Assumed)
    }

    /// The pushes that are on the stack before an instruction, the latest first.
    pub fn pushes_at(&self, index: usize) -> impl Iterator<Item = Push> {
        let push = |place: Option<usize>| place.map(|place| self.pushes[place]);
        let latest = push(self.stacks[index].latest_push);
        std::iter::successors(latest, move |later| push(later.earlier))
    }
}
