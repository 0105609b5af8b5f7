//! Where control can go from each instruction.

use std::ops::Range;

use super::worklist::Worklist;
use crate::asm::{Dot, Program, Statement};
use crate::isa::{Address, Mode, Operation};

/// Many branches could share one long table. Past this many entries for each statement, tables count as unknown.
const TABLE_ENTRIES_PER_STATEMENT: usize = 8;

/// What lies at an address that control reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    Code(usize),
    Data(usize),
    /// A later byte of this instruction.
    Inside(usize),
    Outside,
}

impl Landing {
    pub fn at(program: &Program, address: Address) -> Self {
        match program
            .index_at(address)
            .map(|index| (index, &program.statements[index]))
        {
            None => Self::Outside,
            Some((index, statement)) if !statement.is_instruction() => Self::Data(index),
            Some((index, statement)) if statement.address() == address => Self::Code(index),
            Some((index, _)) => Self::Inside(index),
        }
    }

    pub fn code(self) -> Option<usize> {
        if let Self::Code(index) = self {
            Some(index)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The instruction that follows in memory, if control can go on to it.
    pub next: Option<usize>,
    /// A run of [`Graph::targets`].
    jumps: Range<usize>,
    pub is_call: bool,
    /// It may jump to places that are not known.
    pub is_open: bool,
    /// Some RET of its routine can be reached from it.
    pub can_return: bool,
    pub is_reachable: bool,
    /// Some branch or CALL goes to it.
    pub is_target: bool,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The first instruction to run: for an operating system, that of its trap handler.
    pub start: Option<usize>,
    /// Whether control can go somewhere that the graph does not show.
    pub is_incomplete: bool,
    targets: Vec<usize>,
    /// Every edge as its end and its start, sorted, and where each instruction's edges begin.
    backward: Vec<(usize, usize)>,
    first_backward: Vec<usize>,
}

/// The `.ADDRSS` and `.WORD` lines from `start` on that point at instructions.
fn table(program: &Program, start: Address) -> impl Iterator<Item = usize> {
    let first = program
        .index_at(start)
        .filter(|&index| program.statements[index].address() == start);
    let lines = program.statements[first.unwrap_or(program.statements.len())..]
        .iter()
        .filter(|it| it.extent.len > 0);
    let is_another_table = |statement: &Statement| {
        program
            .label_of(statement)
            .and_then(|name| program.symbol(name))
            .is_some_and(|symbol| symbol.used)
    };
    let entries = lines.enumerate().take_while(move |(number, it)| {
        (it.is(Dot::Addrss) || it.is(Dot::Word) && it.value != 0)
            && (*number == 0 || !is_another_table(it))
    });
    entries.map_while(|(_, entry)| Landing::at(program, Address(entry.value)).code())
}

impl Graph {
    pub fn of(program: &Program) -> Self {
        let len = program.statements.len();
        let entry = match program.bytes[..] {
            [.., high, low] if program.origin() != Address::ZERO => {
                Address(u16::from_be_bytes([high, low]))
            }
            _ => Address::ZERO,
        };
        let mut graph = Self {
            nodes: vec![Node::default(); len],
            start: Landing::at(program, entry).code(),
            ..Self::default()
        };
        for (index, statement) in program.statements.iter().enumerate() {
            if let Some(operation) = statement.operation() {
                graph.nodes[index] = graph.node(program, statement, operation);
            }
        }
        graph.index_backward();
        graph.find_returns(program);
        graph.find_reachable(program);
        graph
    }

    fn node(&mut self, program: &Program, statement: &Statement, operation: Operation) -> Node {
        let (first, target) = (self.targets.len(), Address(statement.value));
        if operation.jumps() && statement.mode == Mode::Immediate {
            self.targets.extend(Landing::at(program, target).code());
        } else if operation.jumps() && first < 1024 + TABLE_ENTRIES_PER_STATEMENT * self.nodes.len()
        {
            self.targets.extend(table(program, target));
        }
        Node {
            next: Landing::at(program, statement.extent.end())
                .code()
                .filter(|_| operation.falls_through()),
            jumps: first..self.targets.len(),
            is_call: operation == Operation::Call,
            is_open: operation.jumps() && first == self.targets.len(),
            ..Node::default()
        }
    }

    fn index_backward(&mut self) {
        let edges = |from: usize| {
            self.jumps(from)
                .iter()
                .copied()
                .chain(self.nodes[from].next)
                .map(move |to| (to, from))
        };
        let mut backward: Vec<(usize, usize)> = (0..self.nodes.len()).flat_map(edges).collect();
        backward.sort_unstable();
        backward.dedup();
        self.first_backward = (0..=self.nodes.len())
            .map(|index| backward.partition_point(|&(to, _)| to < index))
            .collect();
        self.backward = backward;
    }

    /// After this, a CALL of a routine that never returns has no `next`.
    fn find_returns(&mut self, program: &Program) {
        let mut work = Worklist::new(self.nodes.len(), (0..self.nodes.len()).rev());
        while let Some(index) = work.pop() {
            let node = &self.nodes[index];
            let by_jump = node.is_open
                || self
                    .jumps(index)
                    .iter()
                    .any(|&target| self.nodes[target].can_return);
            let by_next = node.next.is_some_and(|next| self.nodes[next].can_return);
            let returns = program.statements[index].operation() == Some(Operation::Return)
                || if node.is_call {
                    by_jump && by_next
                } else {
                    by_jump || by_next
                };
            if returns && !node.can_return {
                self.nodes[index].can_return = true;
                work.extend(self.sources(index));
            }
        }
        for index in 0..self.nodes.len() {
            if self.nodes[index].is_call && !self.call_returns(index) {
                self.nodes[index].next = None;
            }
        }
    }

    pub fn call_returns(&self, call: usize) -> bool {
        self.nodes[call].is_open
            || self
                .jumps(call)
                .iter()
                .any(|&target| self.nodes[target].can_return)
    }

    fn find_reachable(&mut self, program: &Program) {
        let mut waiting: Vec<usize> = self.start.into_iter().collect();
        self.is_incomplete = self.start.is_none();
        while let Some(index) = waiting.pop() {
            if std::mem::replace(&mut self.nodes[index].is_reachable, true) {
                continue;
            }
            let (node, statement) = (self.nodes[index].clone(), &program.statements[index]);
            let goes_on = statement.operation().is_some_and(Operation::falls_through)
                && (!node.is_call || self.call_returns(index));
            let runs_data = || {
                program
                    .bytes
                    .get(statement.extent.end().index())
                    .is_some_and(|&byte| byte != 0)
            };
            self.is_incomplete |= node.is_open
                || statement.operation() == Some(Operation::ReturnFromTrap)
                || goes_on && node.next.is_none() && runs_data();
            for &target in &self.targets[node.jumps] {
                self.nodes[target].is_target = true;
                waiting.push(target);
            }
            waiting.extend(node.next);
        }
    }

    /// The targets of a branch, or the routines of a CALL.
    pub fn jumps(&self, index: usize) -> &[usize] {
        &self.targets[self.nodes[index].jumps.clone()]
    }

    /// Where control can go without leaving the routine. The next instruction comes last.
    pub fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let node = &self.nodes[index];
        (if node.is_call { &[] } else { self.jumps(index) })
            .iter()
            .copied()
            .chain(node.next)
    }

    /// The instructions that branch to this one, call it or come before it.
    pub fn sources(&self, index: usize) -> impl Iterator<Item = usize> {
        self.backward[self.first_backward[index]..self.first_backward[index + 1]]
            .iter()
            .map(|&(_, from)| from)
    }

    /// The instructions that must have run just before this one, the nearest first.
    pub fn straight_before(&self, index: usize) -> impl Iterator<Item = usize> {
        let previous = |&at: &usize| {
            self.sources(at)
                .find(|&from| self.nodes[from].next == Some(at))
                .filter(|_| !self.nodes[at].is_target)
        };
        std::iter::successors(Some(index), previous).skip(1)
    }

    /// The instructions that follow this one for as long as no branch is taken.
    pub fn straight_after(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[index].next, |&at| self.nodes[at].next)
    }

    pub fn reachable(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&index| self.nodes[index].is_reachable)
    }
}
