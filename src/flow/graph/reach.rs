//! Which instructions can reach a RET, and which can be reached from the start.
//!
//! The first comes first: what follows a CALL is reached only if the routine can return.

use super::Graph;
use crate::asm::Program;
use crate::flow::instruction::is_return;
use crate::flow::worklist::Worklist;
use crate::isa::Operation;

impl Graph {
    /// Works backward from each RET. After this, a CALL of a routine that never returns has no
    /// `next`.
    pub(super) fn find_returns(&mut self, program: &Program) {
        let len = self.nodes.len();
        let mut work = Worklist::new(len, (0..len).rev());
        while let Some(index) = work.pop() {
            if self.nodes[index].can_return {
                continue;
            }
            if is_return(&program.statements[index]) || self.leads_to_return(index) {
                self.nodes[index].can_return = true;
                work.extend(self.sources(index));
            }
        }

        for index in 0..len {
            if self.nodes[index].is_call && !self.call_returns(index) {
                self.nodes[index].next = None;
            }
        }
    }

    fn leads_to_return(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let by_next = node.next.is_some_and(|next| self.nodes[next].can_return);
        if node.is_call {
            by_next && self.call_returns(index)
        } else {
            by_next || self.jump_may_return(index)
        }
    }

    /// Whether some routine that a CALL may enter can return.
    pub fn call_returns(&self, call: usize) -> bool {
        self.jump_may_return(call)
    }

    /// A place that is not known is given the benefit of the doubt.
    fn jump_may_return(&self, index: usize) -> bool {
        let can_return = |&target: &usize| self.nodes[target].can_return;
        self.nodes[index].is_open || self.jumps(index).iter().any(can_return)
    }

    /// Works forward from the start.
    pub(super) fn find_reachable(&mut self, program: &Program) {
        self.is_incomplete = self.start.is_none();

        let mut waiting = Vec::from_iter(self.start);
        while let Some(index) = waiting.pop() {
            if self.nodes[index].is_reachable {
                continue;
            }
            self.nodes[index].is_reachable = true;
            self.is_incomplete |= self.may_leave_graph(program, index);

            for &target in &self.targets[self.nodes[index].jumps.clone()] {
                self.nodes[target].is_target = true;
                waiting.push(target);
            }
            waiting.extend(self.nodes[index].next);
        }
    }

    fn may_leave_graph(&self, program: &Program, index: usize) -> bool {
        let (node, statement) = (&self.nodes[index], &program.statements[index]);
        let is_redirected = node.is_patched && statement.operation().is_some_and(Operation::jumps);
        if node.is_open || is_redirected || statement.operation() == Some(Operation::ReturnFromTrap)
        {
            return true;
        }

        let goes_on = node.goes_on && (!node.is_call || self.call_returns(index));
        // Data that starts with a zero is a STOP. Any other may do anything.
        let following = program.bytes.get(statement.extent.end().index());
        goes_on && node.next.is_none() && following.is_some_and(|&byte| byte != 0)
    }
}
