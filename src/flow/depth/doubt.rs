//! How far each depth can be trusted.
//!
//! Doubt starts where paths disagree, or where SP may move by an amount that is not known. It
//! spreads forward from there, and through a RET to what follows each CALL of the routine.

use super::{Code, Depths, Trust, growth, is_opaque};
use crate::flow::graph::Edge;
use crate::flow::instruction::is_return;

/// The depth before an instruction deserves no more than this trust.
struct Doubt {
    at: usize,
    trust: Trust,
}

impl Doubt {
    fn assumed(at: usize) -> Self {
        let trust = Trust::Assumed;
        Self { at, trust }
    }

    fn unknown(at: usize) -> Self {
        let trust = Trust::Unknown;
        Self { at, trust }
    }
}

impl Depths {
    pub(super) fn spread_doubt(&mut self, code: Code, is_settled: bool) {
        let mut waiting = self.first_doubts(code);
        if !is_settled || code.graph.is_incomplete {
            waiting.extend(code.graph.reachable().map(Doubt::assumed));
        }

        let mut are_callers_doubted = vec![false; code.routines.all.len()];
        while let Some(Doubt { at, trust }) = waiting.pop() {
            if self.stacks[at].trust >= trust {
                continue;
            }
            self.stacks[at].trust = trust;
            waiting.extend(code.graph.successors(at).map(|at| Doubt { at, trust }));

            if is_return(&code.program.statements[at])
                && let Some(id) = code.routines.owner(at)
                && !are_callers_doubted[id]
            {
                are_callers_doubted[id] = true;
                let callers = code.routines.all[id].callers.iter();
                let resumed = callers.filter_map(|&call| code.graph.nodes[call].next);
                waiting.extend(resumed.map(Doubt::assumed));
            }
        }
    }

    fn first_doubts(&self, code: Code) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        for conflict in &self.conflicts {
            doubts.push(Doubt::unknown(conflict.to));
        }
        for &crossing in &code.routines.crossings {
            doubts.push(self.doubt_of_crossing(code, crossing));
        }

        for index in code.graph.reachable() {
            if self.is_unbalanced_return(code, index) {
                doubts.push(Doubt::assumed(index));
            }

            let (statement, node) = (&code.program.statements[index], &code.graph.nodes[index]);
            let may_move_sp = is_opaque(code.program, statement)
                || node.is_call && !self.is_plain_call(code, index);
            if growth(statement).is_none() {
                doubts.extend(node.next.map(Doubt::unknown));
            } else if may_move_sp {
                doubts.extend(node.next.map(Doubt::assumed));
            }
        }
        doubts
    }

    /// The code that is entered was measured for its owner, not for the routine that comes in.
    fn doubt_of_crossing(&self, code: Code, Edge { from, to }: Edge) -> Doubt {
        let pushed = growth(&code.program.statements[from]);
        let arriving = self.stacks[from].depth.zip(pushed);
        let agrees = arriving.map(|(depth, more)| depth + more) == self.stacks[to].depth
            && !code.graph.nodes[from].is_call;

        let owner = code.routines.owner(to);
        let is_entry = owner.is_some_and(|id| code.routines.all[id].entry == to);
        if agrees || is_entry {
            Doubt::assumed(to)
        } else {
            Doubt::unknown(to)
        }
    }

    fn is_unbalanced_return(&self, code: Code, index: usize) -> bool {
        let own_pops = code.routines.owner(index).and_then(|id| self.own_pops[id]);
        let due = -own_pops.unwrap_or(0);
        is_return(&code.program.statements[index]) && self.stacks[index].depth != Some(due)
    }

    /// Whether the routines of a CALL are known, keep to their own code, come back to the next
    /// instruction, and all pop the same.
    fn is_plain_call(&self, code: Code, call: usize) -> bool {
        let Some(first) = code.routines.callees(code.graph, call).next() else {
            return false;
        };

        let pops = self.own_pops[first];
        let steps_over_data = pops == Some(0);
        let is_plain = |id: usize| !code.routines.all[id].is_shared && self.own_pops[id] == pops;
        !steps_over_data && code.routines.callees(code.graph, call).all(is_plain)
    }
}
