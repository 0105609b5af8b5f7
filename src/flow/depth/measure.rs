//! Gives each instruction the depth of the first path that reaches it.
//!
//! A later path that arrives with another depth is noted as a conflict, and is not followed. So
//! each instruction is visited once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Code, Conflict, Depths, Push, Stack, growth};

/// Far more than memory holds. Depths wrap here, so that no sum of them can overflow.
const DEPTH_LIMIT: i32 = 1 << 24;

impl Depths {
    pub(super) fn measure(&mut self, code: Code) {
        self.stacks = vec![Stack::default(); code.graph.nodes.len()];
        self.pushes.clear();
        self.conflicts.clear();

        for id in 0..code.routines.all.len() {
            self.measure_routine(code, id);
        }
    }

    fn measure_routine(&mut self, code: Code, id: usize) {
        let entry = code.routines.all[id].entry;
        self.stacks[entry].depth = Some(0);

        // In the order of the source, a loop is entered before it is repeated.
        let mut waiting = BinaryHeap::from([Reverse(entry)]);
        while let Some(Reverse(from)) = waiting.pop() {
            let arriving = self.depth_after(code, from);
            let latest_push = self.latest_push_after(from, arriving);

            for to in code.graph.successors(from) {
                if code.routines.owner(to) != Some(id) {
                    continue;
                }
                match self.stacks[to].depth {
                    None => {
                        self.stacks[to].depth = Some(arriving);
                        self.stacks[to].latest_push = latest_push;
                        waiting.push(Reverse(to));
                    }
                    Some(present) if present != arriving => self.conflicts.push(Conflict {
                        from,
                        to,
                        arriving,
                        present,
                    }),
                    Some(_) => {}
                }
            }
        }
    }

    fn depth_after(&self, code: Code, index: usize) -> i32 {
        let before = self.stacks[index].depth.unwrap_or(0);
        let pushed = growth(&code.program.statements[index]).unwrap_or(0);

        let callee = code.routines.callees(code.graph, index).next();
        let popped = callee.and_then(|id| self.own_pops[id]).unwrap_or(0);
        (before + pushed - popped) % DEPTH_LIMIT
    }

    /// Drops the pushes that an instruction undoes, and adds the one that it makes.
    fn latest_push_after(&mut self, index: usize, depth_after: i32) -> Option<usize> {
        let mut latest = self.stacks[index].latest_push;
        while let Some(place) = latest
            && self.pushes[place].from >= depth_after
        {
            latest = self.pushes[place].earlier;
        }

        let depth_before = self.stacks[index].depth.unwrap_or(0);
        if depth_after <= depth_before {
            return latest;
        }
        self.pushes.push(Push {
            site: index,
            from: depth_before,
            to: depth_after,
            earlier: latest,
        });
        Some(self.pushes.len() - 1)
    }
}
