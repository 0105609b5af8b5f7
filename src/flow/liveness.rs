//! Which registers and flags will still be read, and which a routine reads and changes.
//!
//! Each instruction is given the effects of all that may run from it until its routine returns,
//! working backward. At a routine's entry that sums the routine up, and a CALL has those effects.
//!
//! ```pep
//! twice: ASLA         ;reads A, changes A and the flags, keeps X
//!        RET          ;keeps everything
//! ```

use super::Graph;
use super::instruction::{is_opaque, is_return};
use super::worklist::Worklist;
use crate::asm::Program;
use crate::isa::Parts;

/// What may happen on some path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Read before being written.
    pub reads: Parts,
    /// Still as they are now at some RET.
    pub keeps: Parts,
    pub changes: Parts,
}

impl Effects {
    /// Those of code that is not known.
    const ANYTHING: Self = Self {
        reads: Parts::ALL,
        keeps: Parts::ALL,
        changes: Parts::ALL,
    };

    /// Of taking one path or the other.
    fn or(self, other: Self) -> Self {
        Self {
            reads: self.reads | other.reads,
            keeps: self.keeps | other.keeps,
            changes: self.changes | other.changes,
        }
    }

    /// Of doing one thing after the other.
    fn followed_by(self, later: Self) -> Self {
        Self {
            reads: self.reads | (self.keeps & later.reads),
            keeps: self.keeps & later.keeps,
            changes: self.changes | later.changes,
        }
    }
}

#[derive(Debug)]
pub struct Liveness {
    /// For each statement, from it until its routine returns.
    effects: Vec<Effects>,
}

impl Liveness {
    pub fn of(program: &Program, graph: &Graph) -> Self {
        let len = graph.nodes.len();
        let mut liveness = Self {
            effects: vec![Effects::default(); len],
        };

        let instructions = (0..len).filter(|&index| program.statements[index].is_instruction());
        let mut work = Worklist::new(len, instructions.rev());
        while let Some(index) = work.pop() {
            let mut effects = liveness.own(program, graph, index);
            if !is_return(&program.statements[index]) {
                effects = effects.followed_by(liveness.after(graph, index));
            }

            if liveness.effects[index] != effects {
                liveness.effects[index] = effects;
                work.extend(graph.sources(index));
            }
        }
        liveness
    }

    /// The effects of one instruction, with all that it calls.
    pub fn own(&self, program: &Program, graph: &Graph, index: usize) -> Effects {
        let (statement, node) = (&program.statements[index], &graph.nodes[index]);
        let Some(instruction) = statement.instruction() else {
            return Effects::ANYTHING;
        };
        if node.is_open || is_opaque(program, statement) {
            return Effects::ANYTHING;
        }

        let own = Effects {
            reads: instruction.reads(statement.mode),
            keeps: !instruction.writes(),
            changes: instruction.writes(),
        };
        if node.is_call {
            own.followed_by(self.any_of(graph.jumps(index).iter().copied()))
        } else {
            own
        }
    }

    /// From an instruction until its routine returns.
    pub fn from(&self, index: usize) -> Effects {
        self.effects[index]
    }

    /// The same, without the instruction itself.
    pub fn after(&self, graph: &Graph, index: usize) -> Effects {
        self.any_of(graph.successors(index))
    }

    /// What may be read after an instruction, by its routine or by the caller.
    pub fn live_after(&self, graph: &Graph, index: usize) -> Parts {
        let after = self.after(graph, index);
        after.reads | after.keeps
    }

    fn any_of(&self, starts: impl Iterator<Item = usize>) -> Effects {
        starts
            .map(|index| self.effects[index])
            .fold(Effects::default(), Effects::or)
    }
}
