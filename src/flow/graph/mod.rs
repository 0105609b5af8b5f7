//! Where control can go from each instruction.
//!
//! ```pep
//! again: DECI n,d      ;to the BRLT
//!        BRLT again    ;to the DECI, or to the CALL
//!        CALL show     ;into `show`, and to the STOP if `show` can return
//!        STOP          ;nowhere
//! ```
//!
//! The edges are first read off the instructions one by one. Then `settled` and `reach` take away
//! those that no run can follow, and `reach` marks what can be reached from the start.

mod landing;
mod reach;
mod return_jump;
mod settled;
mod table;

use std::ops::Range;

pub use landing::Landing;

use super::patches::patched_by;
use super::{Usage, Use};
use crate::asm::{Program, Statement};
use crate::isa::{Address, Mode, Operation};

/// Many branches could share one long table, and the edges would then grow with the square of the
/// program. Once there are this many, plus some for each statement, further tables count as unknown.
const MOST_TARGETS: usize = 1024;
const MORE_TARGETS_PER_STATEMENT: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The instruction that follows in memory, if control can go on to it.
    pub next: Option<usize>,
    /// Whether control can pass it, to whatever follows. For a CALL, see [`Graph::call_returns`].
    pub goes_on: bool,
    /// Its part of [`Graph::targets`].
    jumps: Range<usize>,
    pub is_call: bool,
    /// It may jump to places that are not known.
    pub is_open: bool,
    /// Some RET of its routine can be reached from it.
    pub can_return: bool,
    pub is_reachable: bool,
    /// Some branch or CALL goes to it.
    pub is_target: bool,
    /// The program changes it on purpose, so it may not be what the source says.
    pub is_patched: bool,
}

/// A step of control. Edges sort by where they arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub to: usize,
    pub from: usize,
}

#[derive(Debug, Default)]
pub struct Graph {
    /// One for each statement. That of a dot command has no edges.
    pub nodes: Vec<Node>,
    /// The first instruction to run: for an operating system, that of its trap handler.
    pub start: Option<usize>,
    /// Whether control can go somewhere that the graph does not show.
    pub is_incomplete: bool,
    /// Where all the branches and CALLs go, one after the other.
    targets: Vec<usize>,
    /// Every edge, sorted.
    edges: Vec<Edge>,
    /// For each statement, where the edges that arrive at it begin in `edges`.
    first_arriving: Vec<usize>,
}

impl Graph {
    pub fn of(program: &Program, usage: &Usage) -> Self {
        let mut graph = Self::as_written(program, usage);
        graph.settle_branches(program, usage);
        graph.finished(program)
    }

    /// The same, with both ways of every branch, even where its condition is settled.
    pub fn of_every_branch(program: &Program, usage: &Usage) -> Self {
        Self::as_written(program, usage).finished(program)
    }

    fn as_written(program: &Program, usage: &Usage) -> Self {
        let mut graph = Self {
            nodes: vec![Node::default(); program.statements.len()],
            start: Landing::at(program, start_address(program)).code(),
            ..Self::default()
        };
        for (index, statement) in program.statements.iter().enumerate() {
            if let Some(operation) = statement.operation() {
                graph.nodes[index] = graph.read_node(program, usage, statement, operation);
                graph.nodes[index].is_open |= return_jump::is_return_jump(program, index);
            }
        }
        for statement in &program.statements {
            if let Some(index) = patched_by(program, statement) {
                graph.nodes[index].is_patched = true;
            }
        }
        graph
    }

    fn finished(mut self, program: &Program) -> Self {
        self.sort_edges();
        self.find_returns(program);
        self.find_reachable(program);
        self
    }

    fn read_node(
        &mut self,
        program: &Program,
        usage: &Usage,
        statement: &Statement,
        operation: Operation,
    ) -> Node {
        let first = self.targets.len();
        if operation.jumps() {
            self.add_targets(program, usage, statement);
        }
        let jumps = first..self.targets.len();

        let following = Landing::at(program, statement.extent.end()).code();
        Node {
            next: following.filter(|_| operation.falls_through()),
            goes_on: operation.falls_through(),
            is_call: operation == Operation::Call,
            is_open: operation.jumps() && jumps.is_empty(),
            jumps,
            ..Node::default()
        }
    }

    fn add_targets(&mut self, program: &Program, usage: &Usage, jump: &Statement) {
        if jump.mode == Mode::Immediate {
            self.targets
                .extend(Landing::at(program, jump.target()).code());
            return;
        }

        // A table that is stored to is a variable, which may hold any address.
        let is_variable = usage.of_operand(jump, &[Use::WordWritten, Use::WrittenIndexed]);
        let room = MOST_TARGETS + MORE_TARGETS_PER_STATEMENT * self.nodes.len();
        if !is_variable && self.targets.len() < room {
            self.targets.extend(table::entries(program, jump.target()));
        }
    }

    /// Makes ready for [`Self::sources`].
    fn sort_edges(&mut self) {
        let mut edges = Vec::new();
        for (from, node) in self.nodes.iter().enumerate() {
            let ends = self.jumps(from).iter().copied().chain(node.next);
            edges.extend(ends.map(|to| Edge { from, to }));
        }
        edges.sort_unstable();
        edges.dedup();

        self.first_arriving = (0..=self.nodes.len())
            .map(|index| edges.partition_point(|edge| edge.to < index))
            .collect();
        self.edges = edges;
    }

    /// The targets of a branch, or the routines of a CALL.
    pub fn jumps(&self, index: usize) -> &[usize] {
        &self.targets[self.nodes[index].jumps.clone()]
    }

    /// Where control can go without leaving the routine. The next instruction comes last.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let node = &self.nodes[index];
        let branches = if node.is_call { &[] } else { self.jumps(index) };
        branches.iter().copied().chain(node.next)
    }

    /// The instructions that branch to this one, call it or come before it.
    pub fn sources(&self, index: usize) -> impl Iterator<Item = usize> {
        let arriving = self.first_arriving[index]..self.first_arriving[index + 1];
        self.edges[arriving].iter().map(|edge| edge.from)
    }

    /// The instructions that must have run just before this one, the nearest first.
    pub fn straight_before(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.only_before(index), |&at| self.only_before(at))
    }

    /// The instruction before this one in memory, if control can come from nowhere else.
    fn only_before(&self, index: usize) -> Option<usize> {
        if self.nodes[index].is_target {
            return None;
        }
        self.sources(index)
            .find(|&from| self.nodes[from].next == Some(index))
    }

    /// The instructions that follow this one for as long as no branch is taken.
    pub fn straight_after(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[index].next, |&at| self.nodes[at].next)
    }

    /// The instructions that can run, in the order of the source.
    pub fn reachable(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&index| self.nodes[index].is_reachable)
    }

    /// The CALLs that can run.
    pub fn calls(&self) -> impl Iterator<Item = usize> {
        self.reachable().filter(|&index| self.nodes[index].is_call)
    }
}

/// A program starts at 0. An operating system's last word is the address of its trap handler.
fn start_address(program: &Program) -> Address {
    let is_system = program.origin() != Address::ZERO;
    match program.bytes[..] {
        [.., high, low] if is_system => Address(u16::from_be_bytes([high, low])),
        _ => Address::ZERO,
    }
}
