//! The tree of calls, or as much of it as a picture has room for.
//!
//! A run may make millions of calls. The tree keeps the upper levels and the first children, and
//! counts the rest at the call that they were made under. To see those, make a tree from there.

use crate::inspect::{ResultPlaces, Scope};
use crate::isa::Operation;
use crate::machine::Step;

/// All of `fib(8)`, or of a recursive Hanoi with 6 discs, fits.
pub const MOST_NODES: usize = 100;
pub const MOST_CHILDREN: usize = 16;

#[derive(Clone, Debug)]
pub struct CallNode {
    /// As in `fib(4)`.
    pub title: String,
    pub result: Option<String>,
    /// 0 for the root.
    pub level: usize,
    /// The step count when the routine was entered, and when it had returned.
    pub start: u64,
    pub end: Option<u64>,
    /// The calls made under it that have no node, and the step from which a tree shows them.
    pub hidden: u64,
    pub hidden_from: u64,
    children: usize,
    result_places: ResultPlaces,
}

pub struct CallTree {
    from: u64,
    /// In the order of their starts, so each is followed by its descendants.
    nodes: Vec<CallNode>,
    /// The indexes of the nodes that have not returned. That of level `n` is at place `n`.
    open: Vec<usize>,
    /// How many calls were live in the root.
    root_depth: usize,
    /// Calls below this level get no node. It rises as the tree fills.
    deepest_level: usize,
    /// When each live call was entered, outermost first.
    live_starts: Vec<u64>,
    outer_from: Option<u64>,
}

impl CallTree {
    pub(super) fn new(from: u64) -> Self {
        Self {
            from,
            nodes: Vec::new(),
            open: Vec::new(),
            root_depth: 0,
            deepest_level: MOST_NODES,
            live_starts: Vec::new(),
            outer_from: None,
        }
    }

    pub fn from(&self) -> u64 {
        self.from
    }

    pub fn nodes(&self) -> &[CallNode] {
        &self.nodes
    }

    /// The step from which a tree shows what lies around this one.
    pub fn outer_from(&self) -> Option<u64> {
        self.outer_from
    }

    /// `scope` is the moment just after `step`.
    pub(super) fn observe(&mut self, step: &Step, scope: Scope) {
        let depth = scope.state.calls.depth();
        let is_call = step.operation == Operation::Call;

        if is_call || depth != self.live_starts.len() {
            // A CALL ends any call whose return address it overwrites.
            let surviving = if is_call {
                depth.saturating_sub(1)
            } else {
                depth
            };
            self.end_calls_deeper_than(surviving, step, scope);
            self.live_starts.resize(depth, scope.state.steps);
        }

        // The routines of an operating system are no part of the program.
        if is_call && !scope.state.calls.in_trap_handler() {
            self.add_call(scope);
        }
        self.plant_if_due(scope);
    }

    /// Makes the root, once the run has come to the step that the tree is from.
    pub(super) fn plant_if_due(&mut self, scope: Scope) {
        if scope.state.steps != self.from {
            return;
        }

        let start = self.live_starts.last().copied().unwrap_or(0);
        let callers_start = match self.live_starts[..] {
            [] => None,
            [_] => Some(0),
            [.., caller, _] => Some(caller),
        };
        self.outer_from = if start < self.from {
            Some(start)
        } else {
            callers_start
        };

        self.root_depth = self.live_starts.len();
        self.open_node(scope, start);
    }

    fn end_calls_deeper_than(&mut self, depth: usize, step: &Step, scope: Scope) {
        self.live_starts.truncate(depth);

        while let Some(&innermost) = self.open.last() {
            let node = &mut self.nodes[innermost];
            let own_depth = self.root_depth + node.level;
            if own_depth <= depth {
                return;
            }

            node.end = Some(scope.state.steps);
            // A routine that was left in any other way has given nothing back.
            if step.operation == Operation::Return && own_depth == depth + 1 {
                node.result = scope.result(&node.result_places);
            }

            self.open.pop();
            if let Some(&parent) = self.open.last() {
                self.nodes[parent].hidden_from = scope.state.steps;
            }
        }
    }

    fn add_call(&mut self, scope: Scope) {
        let Some(&innermost) = self.open.last() else {
            return;
        };
        let level = self.live_starts.len().saturating_sub(self.root_depth);

        let nearest = &mut self.nodes[innermost];
        let is_its_child = level == nearest.level + 1;
        let has_room = level <= self.deepest_level && nearest.children < MOST_CHILDREN;
        if !is_its_child || !has_room {
            nearest.hidden += 1;
            return;
        }

        nearest.children += 1;
        self.open_node(scope, scope.state.steps);
        if self.nodes.len() > MOST_NODES {
            self.fold_lowest_level();
        }
    }

    fn open_node(&mut self, scope: Scope, start: u64) {
        let Some(frame) = scope.frames().next() else {
            return;
        };
        let now = scope.state.steps;
        let title = if start == now {
            scope.title_at_entry(&frame)
        } else {
            scope.title(&frame)
        };

        self.nodes.push(CallNode {
            title,
            result: None,
            level: self.open.len(),
            start,
            end: None,
            hidden: 0,
            hidden_from: now,
            children: 0,
            result_places: scope.result_places(&frame),
        });
        self.open.push(self.nodes.len() - 1);
    }

    /// Counts the lowest nodes at their parents. The root's children are too few to be reached.
    fn fold_lowest_level(&mut self) {
        let lowest = self.nodes.iter().map(|node| node.level).max().unwrap_or(0);
        self.deepest_level = lowest - 1;

        let mut kept: Vec<CallNode> = Vec::new();
        for node in std::mem::take(&mut self.nodes) {
            match kept.last_mut() {
                Some(parent) if node.level == lowest => {
                    parent.hidden += 1 + node.hidden;
                    parent.hidden_from = parent.start;
                }
                _ => kept.push(node),
            }
        }

        let indexes = 0..kept.len();
        self.open = indexes.filter(|&at| kept[at].end.is_none()).collect();
        self.nodes = kept;
    }
}
