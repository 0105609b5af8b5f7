//! How many bytes a routine has on the stack at each of its instructions.

use super::{Graph, MAIN, Routines};
use crate::asm::{Program, Statement};
use crate::isa::{Compute, Mode, Operation, Trap, Width};

/// What one routine pops changes the depths of its callers, and so perhaps what they pop.
const MOST_ROUNDS: usize = 4;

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
    below: Option<usize>,
}

/// An edge that arrives with another depth than the first one did.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    pub from: usize,
    pub to: usize,
    pub arriving: i32,
    pub present: i32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    bytes: Option<i32>,
    trust: Trust,
    top: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Depths {
    entries: Vec<Entry>,
    pushes: Vec<Push>,
    pub conflicts: Vec<Conflict>,
    /// For each routine that moves its return address on purpose, the bytes of its caller's that it pops.
    pub own_pops: Vec<Option<i32>>,
}

/// A specifier as an offset from SP. A frame may be larger than 32 KB, but an offset is never far below SP.
pub fn signed(specifier: u16) -> i32 {
    if specifier >= 0xF000 {
        i32::from(specifier as i16)
    } else {
        specifier.into()
    }
}

/// The bytes that ADDSP or SUBSP adds to the stack, if that is known.
pub fn growth(statement: &Statement) -> Option<i32> {
    match statement.operation() {
        Some(operation) if operation.moves_sp() && statement.mode != Mode::Immediate => None,
        Some(Operation::Compute(Compute::SubtractSp, _)) => Some(signed(statement.value)),
        Some(Operation::Compute(Compute::AddSp, _)) => Some(-signed(statement.value)),
        _ => Some(0),
    }
}

/// Whether this is a trap whose handler the user wrote, and which may so do anything.
pub fn is_opaque(program: &Program, statement: &Statement) -> bool {
    statement.instruction().is_some_and(|instruction| {
        program.mnemonics.is_renamed(instruction)
            || program.has_own_system && instruction.operation == Operation::Trap(Trap::Nothing)
    })
}

impl Depths {
    pub fn of(program: &Program, graph: &Graph, routines: &Routines) -> Self {
        let mut depths = Self {
            own_pops: vec![None; routines.all.len()],
            ..Self::default()
        };
        let mut is_settled = false;
        for _ in 0..MOST_ROUNDS {
            depths.measure(program, graph, routines);
            let pops: Vec<_> = (0..routines.all.len())
                .map(|id| depths.find_pops(program, graph, routines, id))
                .collect();
            is_settled = std::mem::replace(&mut depths.own_pops, pops) == depths.own_pops;
            if is_settled {
                break;
            }
        }
        depths.spread_doubt(program, graph, routines, !is_settled);
        depths
    }

    /// Gives each instruction the depth of the first path that reaches it.
    fn measure(&mut self, program: &Program, graph: &Graph, routines: &Routines) {
        (self.entries, self.pushes, self.conflicts) = (
            vec![Entry::default(); graph.nodes.len()],
            Vec::new(),
            Vec::new(),
        );
        routines
            .all
            .iter()
            .for_each(|routine| self.entries[routine.entry].bytes = Some(0));
        for (id, routine) in routines.all.iter().enumerate() {
            // In the order of the source, a loop is entered before it is repeated.
            let mut waiting =
                std::collections::BinaryHeap::from([std::cmp::Reverse(routine.entry)]);
            while let Some(std::cmp::Reverse(from)) = waiting.pop() {
                let Entry { bytes, mut top, .. } = self.entries[from];
                let before = bytes.unwrap_or(0);
                let popped = routines
                    .callees(graph, from)
                    .next()
                    .and_then(|callee| self.own_pops[callee])
                    .unwrap_or(0);
                let after = before
                    .wrapping_add(growth(&program.statements[from]).unwrap_or(0))
                    .wrapping_sub(popped)
                    % (1 << 24);
                while let Some(push) = top
                    .map(|top| self.pushes[top])
                    .filter(|push| push.from >= after)
                {
                    top = push.below;
                }
                if after > before {
                    self.pushes.push(Push {
                        site: from,
                        from: before,
                        to: after,
                        below: top,
                    });
                    top = Some(self.pushes.len() - 1);
                }
                for to in graph
                    .successors(from)
                    .filter(|&to| routines.owner(to) == Some(id))
                {
                    match self.entries[to].bytes {
                        None => {
                            self.entries[to] = Entry {
                                bytes: Some(after),
                                trust: Trust::Certain,
                                top,
                            };
                            waiting.push(std::cmp::Reverse(to));
                        }
                        Some(present) if present != after => {
                            self.conflicts.push(Conflict {
                                from,
                                to,
                                arriving: after,
                                present,
                            });
                        }
                        Some(_) => {}
                    }
                }
            }
        }
    }

    /// A routine pops for its caller if it loads its return address and stores it where RET will find it.
    fn find_pops(
        &self,
        program: &Program,
        graph: &Graph,
        routines: &Routines,
        id: usize,
    ) -> Option<i32> {
        let routine = routines.all.get(id).filter(|_| id != MAIN)?;
        let depth_at_return = self.entries[*routine.returns.first()?].bytes?;
        let has = |position: i32, wanted: fn(Operation) -> bool| {
            routine.body.iter().any(|&index| {
                let statement = &program.statements[index];
                let is_there = self.entries[index]
                    .bytes
                    .is_some_and(|depth| signed(statement.value) - depth == position);
                statement.mode == Mode::Stack
                    && is_there
                    && statement.operation().is_some_and(wanted)
            })
        };
        let has_data_after_call = || {
            routine
                .callers
                .iter()
                .any(|&call| graph.nodes[call].next.is_none())
        };
        let uncovers_arguments = || {
            routine
                .body
                .iter()
                .any(|&index| self.entries[index].bytes.is_some_and(|depth| depth < 0))
        };
        let moves_it = (depth_at_return < 0 || has_data_after_call() || uncovers_arguments())
            && has(0, |operation| {
                matches!(operation, Operation::Compute(Compute::LoadWord, _))
            })
            && has(-depth_at_return, |operation| {
                matches!(operation, Operation::Store(_, Width::Word))
            });
        moves_it.then_some(-depth_at_return)
    }

    fn spread_doubt(
        &mut self,
        program: &Program,
        graph: &Graph,
        routines: &Routines,
        doubts_all: bool,
    ) {
        let mut waiting: Vec<(usize, Trust)> = self
            .conflicts
            .iter()
            .map(|it| (it.to, Trust::Unknown))
            .collect();
        for &(from, to) in &routines.crossings {
            let arriving = self.entries[from]
                .bytes
                .zip(growth(&program.statements[from]))
                .map(|(depth, more)| depth + more);
            let agrees = arriving == self.entries[to].bytes && !graph.nodes[from].is_call;
            let is_entry = routines
                .owner(to)
                .is_some_and(|id| routines.all[id].entry == to);
            waiting.push((
                to,
                if agrees || is_entry {
                    Trust::Assumed
                } else {
                    Trust::Unknown
                },
            ));
        }
        let doubtful_call = |call: usize| {
            let mut pops = routines
                .callees(graph, call)
                .map(|id| (self.own_pops[id], routines.all[id].is_shared));
            let first = pops.next();
            first.is_none_or(|first| {
                first.1 || first.0 == Some(0) || pops.any(|other| other != first)
            })
        };
        for index in graph.reachable() {
            let (statement, next) = (&program.statements[index], graph.nodes[index].next);
            let due = routines
                .owner(index)
                .and_then(|id| self.own_pops[id])
                .map_or(0, |pops| -pops);
            let is_astray = statement.operation() == Some(Operation::Return)
                && self.entries[index].bytes != Some(due);
            if doubts_all || graph.is_incomplete || is_astray {
                waiting.push((index, Trust::Assumed));
            }
            if growth(statement).is_none() {
                waiting.extend(next.map(|next| (next, Trust::Unknown)));
            } else if is_opaque(program, statement)
                || graph.nodes[index].is_call && doubtful_call(index)
            {
                waiting.extend(next.map(|next| (next, Trust::Assumed)));
            }
        }
        let mut is_doubted = vec![false; routines.all.len()];
        while let Some((index, trust)) = waiting.pop() {
            if self.entries[index].trust >= trust {
                continue;
            }
            self.entries[index].trust = trust;
            waiting.extend(graph.successors(index).map(|to| (to, trust)));
            let returning = routines
                .owner(index)
                .filter(|_| program.statements[index].operation() == Some(Operation::Return));
            if let Some(id) = returning.filter(|&id| !std::mem::replace(&mut is_doubted[id], true))
            {
                let resumed = routines.all[id]
                    .callers
                    .iter()
                    .filter_map(|&call| graph.nodes[call].next);
                waiting.extend(resumed.map(|next| (next, Trust::Assumed)));
            }
        }
    }

    /// The depth before an instruction, if it is at least as sure as `trust`.
    pub fn trusted(&self, index: usize, trust: Trust) -> Option<i32> {
        self.entries[index]
            .bytes
            .filter(|_| self.entries[index].trust <= trust)
    }

    pub fn at(&self, index: usize) -> Option<i32> {
        self.trusted(index, Trust::Assumed)
    }

    /// The pushes that are on the stack before an instruction, the latest first.
    pub fn pushes_at(&self, index: usize) -> impl Iterator<Item = Push> {
        let first = self.entries[index].top.map(|top| self.pushes[top]);
        std::iter::successors(first, |push| push.below.map(|below| self.pushes[below]))
    }
}
