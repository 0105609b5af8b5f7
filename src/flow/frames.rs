//! What each routine keeps on the stack, and whose parameter a cell is.
//!
//! A position counts bytes from where SP is when the routine is entered: locals are negative, the return address is
//! at 0, and the parameters start at 2.

use std::collections::{BTreeMap, HashMap};

use super::depth::{growth, is_opaque, signed};
use super::{Depths, Graph, MAIN, Routines};
use crate::asm::{Dot, Program};
use crate::isa::{Compute, Mode, Operation, Width};

/// How many instructions may lie between a CALL and a SUBSP or ADDSP of its arguments.
const LONGEST_CALL_SEQUENCE: usize = 64;

/// An instruction's use of the stack.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub at: usize,
    pub position: i32,
    /// Of the cell itself, which for modes `sf` and `sfx` is a pointer.
    pub width: Width,
    pub writes: bool,
    /// X is added, so the position is only where an array starts.
    pub is_indexed: bool,
}

impl Access {
    pub fn end(&self) -> i32 {
        self.position + i32::from(self.width.bytes())
    }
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
    pub accesses: Vec<Access>,
    /// One access of each kind to each of its caller's cells.
    pub parameters: Vec<Access>,
    /// Lowest position first. A name has one cell: the first that it is used for.
    pub names: Vec<NamedCell>,
    /// How many bytes of parameters it touches.
    pub reach: i32,
    /// It may write cells of the stack that `accesses` does not show.
    pub is_wild: bool,
    pub takes_addresses: bool,
}

#[derive(Debug, Default)]
pub struct Frames {
    pub all: Vec<Frame>,
    /// For each CALL, the bytes that were pushed for it.
    parameters: HashMap<usize, i32>,
    /// For each SUBSP of arguments, its CALL.
    prepared: HashMap<usize, usize>,
}

impl Frames {
    pub fn of(program: &Program, graph: &Graph, routines: &Routines, depths: &Depths) -> Self {
        let all = (0..routines.all.len())
            .map(|id| frame(program, routines, depths, id))
            .collect();
        let mut frames = Self {
            all,
            ..Self::default()
        };
        for call in graph
            .reachable()
            .filter(|&index| graph.nodes[index].is_call)
        {
            let bytes = frames.pushed_for(program, graph, routines, depths, call);
            frames.parameters.insert(call, bytes);
            let base = depths.at(call).map_or(i32::MAX, |depth| depth - bytes);
            let pushes = depths
                .pushes_at(call)
                .take(LONGEST_CALL_SEQUENCE)
                .take_while(|push| push.from >= base);
            frames.prepared.extend(pushes.map(|push| (push.site, call)));
        }
        frames
    }

    /// What is pushed just before the CALL and popped just after it, and at least all that the routine touches.
    fn pushed_for(
        &self,
        program: &Program,
        graph: &Graph,
        routines: &Routines,
        depths: &Depths,
        call: usize,
    ) -> i32 {
        let operation = |index: usize| program.statements[index].operation().unwrap_or_default();
        let grown = |index: usize| growth(&program.statements[index]).unwrap_or(0);
        let reach = routines
            .callees(graph, call)
            .map(|id| self.all[id].reach)
            .max()
            .unwrap_or(0);
        let after = graph.straight_after(call).take(LONGEST_CALL_SEQUENCE);
        let popped: i32 = after
            .take_while(|&at| !operation(at).jumps() && grown(at) <= 0)
            .map(|at| -grown(at))
            .sum();
        let mut pushed = 0;
        for (distance, at) in graph
            .straight_before(call)
            .take(LONGEST_CALL_SEQUENCE)
            .enumerate()
        {
            // A routine's first push is for its locals, unless nothing stands between it and the CALL.
            let is_prologue =
                grown(at) > 0 && depths.at(at) == Some(0) && distance > 0 && reach <= pushed;
            if operation(at).jumps() || grown(at) < 0 || is_prologue {
                break;
            }
            pushed += grown(at);
        }
        pushed
            .min(popped)
            .max(reach)
            .min(depths.at(call).unwrap_or(i32::MAX))
            .max(0)
    }

    pub fn parameter_bytes(&self, call: usize) -> i32 {
        self.parameters.get(&call).copied().unwrap_or(0)
    }

    /// The CALL that a SUBSP pushes arguments for.
    pub fn call_prepared_by(&self, push: usize) -> Option<usize> {
        self.prepared.get(&push).copied()
    }
}

pub fn access(program: &Program, depths: &Depths, at: usize) -> Option<Access> {
    let statement = &program.statements[at];
    let (operation, mode) = (statement.operation()?, statement.mode);
    let is_label = program
        .definition_of(statement)
        .is_some_and(|it| !it.is(Dot::Equate));
    if !mode.uses_stack() || is_label || is_opaque(program, statement) {
        return None;
    }
    Some(Access {
        at,
        position: signed(statement.value) - depths.at(at)?,
        width: if mode.is_deferred() {
            Width::Word
        } else {
            operation.width()
        },
        writes: operation.stores() && !mode.is_deferred(),
        is_indexed: mode == Mode::StackIndexed,
    })
}

fn frame(program: &Program, routines: &Routines, depths: &Depths, id: usize) -> Frame {
    let routine = &routines.all[id];
    let accesses: Vec<Access> = routine
        .body
        .iter()
        .filter_map(|&at| access(program, depths, at))
        .collect();
    let mut names = BTreeMap::new();
    for &Access {
        at,
        position,
        width,
        is_indexed,
        ..
    } in &accesses
    {
        if let Some(equate) = program.statements[at].definition() {
            names
                .entry(equate)
                .or_insert(NamedCell {
                    equate,
                    position,
                    width,
                    is_indexed,
                })
                .is_indexed |= is_indexed;
        }
    }
    let mut names: Vec<NamedCell> = names.into_values().collect();
    names.sort_by_key(|cell| cell.position);
    let statements = || routine.body.iter().map(|&at| (at, &program.statements[at]));
    let takes_addresses = statements().any(|(_, it)| {
        matches!(
            it.operation(),
            Some(Operation::Compute(Compute::MoveSpToA, _))
        )
    });
    let is_wild = takes_addresses
        || routine.is_shared
        || accesses
            .iter()
            .any(|access| access.is_indexed && access.writes && access.position >= 0)
        || statements().any(|(at, it)| {
            is_opaque(program, it) || it.mode.uses_stack() && depths.at(at).is_none()
        });
    let reach = accesses
        .iter()
        .map(|access| access.end() - 2)
        .max()
        .filter(|_| id != MAIN)
        .unwrap_or(0)
        .max(0);
    let mut parameters: Vec<Access> = accesses
        .iter()
        .filter(|access| access.position >= 2)
        .copied()
        .collect();
    parameters.sort_by_key(|access| (access.position, access.end(), access.writes));
    parameters.dedup_by_key(|access| (access.position, access.end(), access.writes));
    Frame {
        accesses,
        parameters,
        names,
        reach,
        is_wild,
        takes_addresses,
    }
}
