//! What each routine keeps on the stack, and whose parameter a cell is.
//!
//! An offset changes with every SUBSP, so a cell is known by its position instead. That counts
//! bytes from where SP is when the routine is entered: locals are negative, the return address is
//! at 0, and the parameters start at 2.
//!
//! ```pep
//! twice: SUBSP 2,i
//!        LDWA  4,s    ;position 2, a parameter
//!        STWA  0,s    ;position -2, a local
//! ```

mod access;
mod arguments;
mod below;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use access::{Access, TakenAddress, access, address_taken};

use super::instruction::{computes, is_opaque};
use super::routines::Routine;
use super::{Depths, Graph, MAIN, Routines};
use crate::asm::Program;
use crate::isa::{Compute, Width};

/// The position of the nearest parameter, just above the return address.
pub const FIRST_PARAMETER: i32 = 2;
/// How many routines of one CALL are looked at.
const MOST_CALLEES: usize = 16;

/// Where a routine's `position` lies among those of its caller, which has `depth` at the CALL.
pub fn position_in_caller(position: i32, depth: i32) -> i32 {
    position - FIRST_PARAMETER - depth
}

/// A cell that the routine's instructions call by name.
#[derive(Clone, Debug)]
pub struct NamedCell {
    /// The index of its `.EQUATE`.
    pub equate: usize,
    pub position: i32,
    pub width: Width,
    pub is_indexed: bool,
}

#[derive(Debug, Default)]
pub struct Frame {
    /// In the order of the source.
    pub accesses: Vec<Access>,
    /// One access of each kind to each of its caller's cells.
    pub parameters: Vec<Access>,
    /// The positions below the return address that some caller fills. See `below`.
    pub handed: BTreeSet<i32>,
    /// Those that may hold a result when it has returned.
    pub left_behind: BTreeSet<i32>,
    /// The lowest position that it can write, if it calls nothing.
    pub floor: Option<i32>,
    /// Lowest position first. A name has one cell: the first that it is used for.
    pub names: Vec<NamedCell>,
    /// How many bytes of parameters it touches.
    pub reach: i32,
    /// The positions of the lowest cell that it stores in, and of the highest.
    lowest_store: Option<i32>,
    highest_store: Option<i32>,
    /// It may write cells of the stack that `accesses` does not show.
    pub is_wild: bool,
    /// It has a MOVSPA.
    pub takes_addresses: bool,
}

#[derive(Debug, Default)]
pub struct Frames {
    /// By the id of the routine.
    pub all: Vec<Frame>,
    /// For each CALL, the bytes that were pushed for it.
    parameter_bytes: HashMap<usize, i32>,
    /// For each SUBSP of arguments, its CALL.
    prepared_calls: HashMap<usize, usize>,
    /// For each CALL that hands arguments down below its return address, their positions.
    handed_down: HashMap<usize, Vec<i32>>,
}

/// What the frames are worked out from.
#[derive(Clone, Copy)]
struct Code<'c> {
    program: &'c Program,
    graph: &'c Graph,
    routines: &'c Routines,
    depths: &'c Depths,
}

/// A CALL of one known routine, with a known depth.
#[derive(Clone, Copy)]
struct Call {
    at: usize,
    caller: usize,
    callee: usize,
    depth: i32,
}

impl Code<'_> {
    /// A CALL through a table is one for each of its routines. Any other instruction is none.
    fn calls_at(self, at: usize) -> impl Iterator<Item = Call> {
        let callees = self.routines.callees(self.graph, at).take(MOST_CALLEES);
        callees.filter_map(move |callee| {
            Some(Call {
                at,
                callee,
                caller: self.routines.owner(at)?,
                depth: self.depths.at(at)?,
            })
        })
    }

    /// Routine by routine, so those nearer to the start of the program come first.
    fn calls(self) -> impl Iterator<Item = Call> {
        let bodies = self.routines.all.iter().flat_map(|routine| &routine.body);
        bodies.flat_map(move |&at| self.calls_at(at))
    }

    fn access(self, at: usize) -> Option<Access> {
        access(self.program, self.depths, at)
    }
}

impl Frames {
    pub fn of(program: &Program, graph: &Graph, routines: &Routines, depths: &Depths) -> Self {
        let code = Code {
            program,
            graph,
            routines,
            depths,
        };
        let mut frames = Self::default();
        for (id, routine) in routines.all.iter().enumerate() {
            frames
                .all
                .push(Frame::of(program, graph, depths, id, routine));
        }

        for call in graph.calls() {
            let callees = routines.callees(graph, call);
            let reach = callees.map(|id| frames.all[id].reach).max().unwrap_or(0);
            let bytes = arguments::bytes_pushed(code, call, reach);

            frames.parameter_bytes.insert(call, bytes);
            for push in arguments::pushes(depths, call, bytes) {
                frames.prepared_calls.insert(push, call);
            }
        }

        frames.find_cells_below(code);
        frames.mark_far_reaching(code);
        frames
    }

    /// A helper may store past its caller's return address, in the cells of the caller before that.
    /// For that one, the routine in the middle has then written what its own accesses do not show.
    fn mark_far_reaching(&mut self, code: Code) {
        for Call {
            caller,
            callee,
            depth,
            ..
        } in code.calls()
        {
            let highest_store = self.all[callee].highest_store;
            if highest_store.is_some_and(|it| position_in_caller(it, depth) >= FIRST_PARAMETER) {
                self.all[caller].is_wild = true;
            }
        }
    }

    /// Whether the program passes anything below a return address.
    pub fn has_cells_below(&self) -> bool {
        !self.handed_down.is_empty()
    }

    /// Whether the byte that a routine has at `position` is stored for it before this CALL.
    pub fn is_handed_down(&self, call: usize, position: i32) -> bool {
        self.handed_down
            .get(&call)
            .is_some_and(|positions| positions.contains(&position))
    }

    /// The bytes that were pushed for a CALL.
    pub fn parameter_bytes(&self, call: usize) -> i32 {
        self.parameter_bytes.get(&call).copied().unwrap_or(0)
    }

    /// The CALL that a SUBSP pushes arguments for.
    pub fn call_prepared_by(&self, push: usize) -> Option<usize> {
        self.prepared_calls.get(&push).copied()
    }
}

impl Frame {
    fn of(program: &Program, graph: &Graph, depths: &Depths, id: usize, routine: &Routine) -> Self {
        let body = || routine.body.iter().copied();
        let accesses: Vec<Access> = body()
            .filter_map(|at| access(program, depths, at))
            .collect();

        let takes_addresses =
            body().any(|at| computes(&program.statements[at], Compute::MoveSpToA));
        let may_point_at_callers_cells = body().any(|at| {
            let is_of_local = |taken: TakenAddress| taken.sum.is_some() && taken.position < 0;
            computes(&program.statements[at], Compute::MoveSpToA)
                && !address_taken(program, graph, depths, at).is_some_and(is_of_local)
        });
        let indexes_callers_cells = accesses
            .iter()
            .any(|access| access.is_indexed && access.writes && access.position >= 0);
        let has_unknown_access = body().any(|at| {
            let statement = &program.statements[at];
            is_opaque(program, statement) || statement.mode.uses_stack() && depths.at(at).is_none()
        });
        let is_wild = may_point_at_callers_cells
            || indexes_callers_cells
            || has_unknown_access
            || routine.is_shared;

        let stored = || accesses.iter().filter(|it| it.writes).map(|it| it.position);
        let lowest_store = stored().min();
        let calls_nothing = !body().any(|at| graph.nodes[at].is_call);

        Self {
            handed: BTreeSet::new(),
            left_behind: BTreeSet::new(),
            floor: calls_nothing.then_some(lowest_store.unwrap_or(0).min(0)),
            lowest_store,
            highest_store: stored().max(),
            parameters: parameters(&accesses),
            names: named_cells(program, &accesses),
            reach: if id == MAIN { 0 } else { reach(&accesses) },
            accesses,
            is_wild,
            takes_addresses,
        }
    }
}

fn parameters(accesses: &[Access]) -> Vec<Access> {
    let mut parameters = accesses.to_vec();
    parameters.retain(|access| access.position >= FIRST_PARAMETER);

    let kind = |access: &Access| (access.position, access.end(), access.writes);
    parameters.sort_by_key(kind);
    parameters.dedup_by_key(|access| kind(access));
    parameters
}

fn reach(accesses: &[Access]) -> i32 {
    let ends = accesses.iter().map(Access::end);
    ends.fold(FIRST_PARAMETER, i32::max) - FIRST_PARAMETER
}

fn named_cells(program: &Program, accesses: &[Access]) -> Vec<NamedCell> {
    let mut by_equate = BTreeMap::new();
    for access in accesses {
        let Some(equate) = program.statements[access.at].definition() else {
            continue;
        };
        let cell = by_equate.entry(equate).or_insert(NamedCell {
            equate,
            position: access.position,
            width: access.width,
            is_indexed: false,
        });
        cell.is_indexed |= access.is_indexed;
    }

    let mut cells: Vec<NamedCell> = by_equate.into_values().collect();
    cells.sort_by_key(|cell| cell.position);
    cells
}
