//! The routines, and which of them each instruction belongs to.

use super::Graph;
use crate::asm::Program;
use crate::isa::Operation;

/// The routine that the program starts in. Nothing has called it.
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
    pub all: Vec<Routine>,
    /// The edges from the code of one routine into that of another.
    pub crossings: Vec<(usize, usize)>,
    owners: Vec<Option<usize>>,
}

impl Routines {
    /// Code that several routines reach belongs to the one that is fewest calls from the start.
    pub fn of(program: &Program, graph: &Graph) -> Self {
        let mut routines = Self {
            owners: vec![None; graph.nodes.len()],
            ..Self::default()
        };
        let mut is_entry = vec![false; graph.nodes.len()];
        for call in graph
            .reachable()
            .filter(|&index| graph.nodes[index].is_call)
        {
            graph
                .jumps(call)
                .iter()
                .for_each(|&entry| is_entry[entry] = true);
        }
        graph
            .start
            .into_iter()
            .for_each(|start| _ = routines.enter(start));
        let mut id = 0;
        while id < routines.all.len() {
            routines.claim(id, program, graph, &is_entry);
            id += 1;
        }
        for &(from, to) in &routines.crossings {
            [from, to]
                .into_iter()
                .filter_map(|at| routines.owners[at])
                .for_each(|id| routines.all[id].is_shared = true);
        }
        routines
    }

    fn enter(&mut self, entry: usize) -> usize {
        *self.owners[entry].get_or_insert_with(|| {
            self.all.push(Routine {
                entry,
                ..Routine::default()
            });
            self.all.len() - 1
        })
    }

    fn claim(&mut self, id: usize, program: &Program, graph: &Graph, is_entry: &[bool]) {
        let mut waiting = vec![self.all[id].entry];
        while let Some(index) = waiting.pop() {
            self.all[id].body.push(index);
            match program.statements[index].operation() {
                Some(Operation::Return) => self.all[id].returns.push(index),
                Some(Operation::Call) => graph.jumps(index).iter().for_each(|&entry| {
                    let callee = self.enter(entry);
                    self.all[callee].callers.push(index);
                }),
                _ => {}
            }
            for to in graph.successors(index) {
                if is_entry[to] {
                    self.enter(to);
                }
                match self.owners[to] {
                    None => {
                        self.owners[to] = Some(id);
                        waiting.push(to);
                    }
                    Some(owner) if owner != id => self.crossings.push((index, to)),
                    Some(_) => {}
                }
            }
        }
        self.all[id].body.sort_unstable();
    }

    pub fn owner(&self, index: usize) -> Option<usize> {
        self.owners[index]
    }

    /// The routines that a CALL may enter.
    pub fn callees(&self, graph: &Graph, call: usize) -> impl Iterator<Item = usize> {
        let entries = if graph.nodes[call].is_call {
            graph.jumps(call)
        } else {
            &[]
        };
        entries.iter().filter_map(|&entry| self.owners[entry])
    }
}
