//! Which registers and flags will still be read, and which a routine reads and changes.

use super::Graph;
use super::depth::is_opaque;
use super::worklist::Worklist;
use crate::asm::Program;
use crate::isa::{Operation, Parts};

/// What may happen from one instruction until its routine returns. At a routine's entry, that sums the routine up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Read before being written.
    pub reads: Parts,
    /// Still as they are now at some RET.
    pub keeps: Parts,
    pub changes: Parts,
}

impl Effects {
    const ANYTHING: Self = Self {
        reads: Parts::ALL,
        keeps: Parts::ALL,
        changes: Parts::ALL,
    };

    fn or(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            keeps: self.keeps | other.keeps,
            changes: self.changes | other.changes,
        }
    }

    fn then(self, later: Self) -> Self {
        Self {
            reads: self.reads | self.keeps & later.reads,
            keeps: self.keeps & later.keeps,
            changes: self.changes | later.changes,
        }
    }
}

#[derive(Debug)]
pub struct Liveness(Vec<Effects>);

impl Liveness {
    pub fn of(program: &Program, graph: &Graph) -> Self {
        let len = graph.nodes.len();
        let mut liveness = Self(vec![Effects::default(); len]);
        let mut work = Worklist::new(
            len,
            (0..len)
                .rev()
                .filter(|&index| program.statements[index].is_instruction()),
        );
        while let Some(index) = work.pop() {
            let own = liveness.own(program, graph, index);
            let is_return = program.statements[index].operation() == Some(Operation::Return);
            let effects = if is_return {
                own
            } else {
                own.then(liveness.after(graph, index))
            };
            if std::mem::replace(&mut liveness.0[index], effects) != effects {
                work.extend(graph.sources(index));
            }
        }
        liveness
    }

    /// The effects of one instruction, with all that it calls.
    pub fn own(&self, program: &Program, graph: &Graph, index: usize) -> Effects {
        let (statement, node) = (&program.statements[index], &graph.nodes[index]);
        let Some(instruction) = statement
            .instruction()
            .filter(|_| !node.is_open && !is_opaque(program, statement))
        else {
            return Effects::ANYTHING;
        };
        let writes = instruction.writes();
        let own = Effects {
            reads: instruction.reads(statement.mode),
            keeps: !writes,
            changes: writes,
        };
        if node.is_call {
            own.then(self.any_of(graph.jumps(index).iter().copied()))
        } else {
            own
        }
    }

    fn any_of(&self, indices: impl Iterator<Item = usize>) -> Effects {
        indices
            .map(|index| self.0[index])
            .fold(Effects::default(), Effects::or)
    }

    pub fn after(&self, graph: &Graph, index: usize) -> Effects {
        self.any_of(graph.successors(index))
    }

    pub fn from(&self, index: usize) -> Effects {
        self.0[index]
    }

    /// What may be read after an instruction, by its routine or by the caller.
    pub fn live_after(&self, graph: &Graph, index: usize) -> Parts {
        let Effects { reads, keeps, .. } = self.after(graph, index);
        reads | keeps
    }
}
