//! The routines, and which of them each instruction belongs to.
//!
//! A routine starts where the program does, or where a CALL goes. Its body is all that control
//! reaches from there without a call. Labels and comments play no part.
//!
//! Code that several routines reach belongs to the one that is fewest calls from the start. The
//! others get there by a crossing:
//!
//! ```pep
//!       CALL check
//! done: STOP          ;the main program's
//! check: BRLT done    ;a crossing
//!       RET
//! ```

use super::graph::{Edge, Graph};
use super::instruction::is_return;
use crate::asm::Program;

/// The routine that the program starts in.
pub const MAIN: usize = 0;

#[derive(Debug, Default)]
pub struct Routine {
    pub entry: usize,
    /// Its instructions, in the order of the source.
    pub body: Vec<usize>,
    /// The CALLs that enter it.
    pub callers: Vec<usize>,
    pub returns: Vec<usize>,
    /// Whether it has code in common with another routine.
    pub is_shared: bool,
}

#[derive(Debug, Default)]
pub struct Routines {
    /// A routine's id is its place here.
    pub all: Vec<Routine>,
    /// The edges from the code of one routine into that of another.
    pub crossings: Vec<Edge>,
    /// For each statement, the id of its routine.
    owners: Vec<Option<usize>>,
}

impl Routines {
    pub fn of(program: &Program, graph: &Graph) -> Self {
        let mut is_entry = vec![false; graph.nodes.len()];
        for call in graph.calls() {
            for &entry in graph.jumps(call) {
                is_entry[entry] = true;
            }
        }

        let mut routines = Self {
            owners: vec![None; graph.nodes.len()],
            ..Self::default()
        };
        if let Some(start) = graph.start {
            routines.routine_at(start);
        }

        // Claiming a body adds the routines that it calls to the end of the list.
        let mut id = MAIN;
        while id < routines.all.len() {
            routines.claim_body(id, program, graph, &is_entry);
            id += 1;
        }

        routines.mark_shared();
        routines
    }

    /// The id of the routine that starts at `entry`, which is added if it is new.
    fn routine_at(&mut self, entry: usize) -> usize {
        if let Some(id) = self.owners[entry] {
            return id;
        }

        let id = self.all.len();
        self.owners[entry] = Some(id);
        self.all.push(Routine {
            entry,
            ..Routine::default()
        });
        id
    }

    fn claim_body(&mut self, id: usize, program: &Program, graph: &Graph, is_entry: &[bool]) {
        let mut waiting = vec![self.all[id].entry];
        while let Some(index) = waiting.pop() {
            self.all[id].body.push(index);
            if is_return(&program.statements[index]) {
                self.all[id].returns.push(index);
            }
            if graph.nodes[index].is_call {
                for &entry in graph.jumps(index) {
                    let callee = self.routine_at(entry);
                    self.all[callee].callers.push(index);
                }
            }

            for to in graph.successors(index) {
                // What is called anywhere is a routine of its own, even if a branch gets there first.
                if is_entry[to] {
                    self.routine_at(to);
                }
                match self.owners[to] {
                    None => {
                        self.owners[to] = Some(id);
                        waiting.push(to);
                    }
                    Some(owner) if owner != id => self.crossings.push(Edge { from: index, to }),
                    Some(_) => {}
                }
            }
        }

        self.all[id].body.sort_unstable();
    }

    fn mark_shared(&mut self) {
        for &Edge { from, to } in &self.crossings {
            for id in [self.owners[from], self.owners[to]].into_iter().flatten() {
                self.all[id].is_shared = true;
            }
        }
    }

    /// The id of an instruction's routine, unless nothing reaches it.
    pub fn owner(&self, index: usize) -> Option<usize> {
        self.owners[index]
    }

    /// The routines that a CALL may enter. Any other instruction has none.
    pub fn callees(&self, graph: &Graph, call: usize) -> impl Iterator<Item = usize> {
        let is_call = graph.nodes[call].is_call;
        let entries = if is_call { graph.jumps(call) } else { &[] };
        entries.iter().filter_map(|&entry| self.owners[entry])
    }

    /// The routine of a CALL that can enter only one.
    pub fn only_callee(&self, graph: &Graph, call: usize) -> Option<usize> {
        let mut callees = self.callees(graph, call);
        let first = callees.next()?;
        callees.next().is_none().then_some(first)
    }
}
