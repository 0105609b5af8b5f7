//! Arguments and results that lie below the return address.
//!
//! ```pep
//!        STWA  -4,s    ;-2 is left for the return address
//!        CALL  twice
//!        DECO  -4,s    ;the result is still there
//!        STOP
//! twice: SUBSP 2,i     ;takes the argument in, as if it were a local
//!        LDWA  0,s
//!        ASLA
//!        STWA  0,s
//!        ADDSP 2,i
//!        RET
//! ```
//!
//! Nothing but a CALL writes below SP by itself, since traps have a stack of their own. So this is
//! sound, and some translators pass everything so.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, HashSet};

use super::{Access, Call, Code, Frame, Frames, position_in_caller};

/// How many instructions before a CALL are searched for its arguments.
const MOST_SEARCHED: usize = 64;
/// An array that is handed down counts only this far, and so do the cells of one routine.
const MOST_HANDED: usize = 32;

/// By the id of a routine, the bytes below its return address that it reads before it stores them.
/// Any other is its own local, whatever a caller happens to have left there.
#[derive(Default)]
struct Wants {
    own: HashMap<usize, BTreeSet<i32>>,
    /// The same, with those that the routines which it calls read there.
    with_callees: HashMap<usize, BTreeSet<i32>>,
}

impl Wants {
    fn of(&mut self, code: Code, frames: &[Frame], id: usize) -> &BTreeSet<i32> {
        self.with_callees.entry(id).or_insert_with(|| {
            let mut wanted = read_first(code, frames, id);
            let body = code.routines.all[id].body.iter();
            for call in body.flat_map(|&at| code.calls_at(at)) {
                let own = self.own.entry(call.callee);
                let own = own.or_insert_with(|| read_first(code, frames, call.callee));
                let nearest = own.iter().rev().take(MOST_HANDED);
                wanted.extend(nearest.map(|&position| position_in_caller(position, call.depth)));
            }
            wanted
        })
    }
}

impl Frames {
    pub(super) fn find_cells_below(&mut self, code: Code) {
        let mut wants = Wants::default();
        for call in code.calls() {
            let mut handed = self.filled_before(code, call);
            if handed.is_empty() {
                continue;
            }

            let wanted = wants.of(code, &self.all, call.callee);
            handed.retain(|position| wanted.contains(position));
            if !handed.is_empty() {
                self.all[call.callee].handed.extend(&handed);
                self.handed_down.entry(call.at).or_default().extend(handed);
            }
        }

        if self.has_cells_below() {
            for frame in &mut self.all {
                frame.left_behind = left_behind(frame);
            }
        }
    }

    /// The bytes below the return address that hold something at a CALL, by their positions in the
    /// routine that is called.
    fn filled_before(&self, code: Code, call: Call) -> Vec<i32> {
        let caller = &self.all[call.caller];
        let return_address = position_in_caller(0, call.depth);

        // What the caller was handed itself may lie deep enough to be passed on.
        let passed_on = caller.handed.range(..return_address).take(MOST_HANDED);
        let mut filled: Vec<i32> = passed_on.copied().collect();

        // Most routines store nothing below a return address, and need no search.
        if caller.lowest_store.is_some_and(|it| it < return_address) {
            for OnTheWay { at, ceiling } in way_to(code, call) {
                let Some(store) = code.access(at).filter(|it| it.writes) else {
                    continue;
                };
                // An array may go all the way up.
                let end = if store.is_indexed {
                    ceiling
                } else {
                    store.end().min(ceiling)
                };
                filled.extend((store.position..end).take(MOST_HANDED));
            }
        }

        filled.into_iter().map(|it| it - return_address).collect()
    }
}

/// The bytes below its return address that a routine reads before it stores them, or leaves as they
/// are for the parameters of another.
fn read_first(code: Code, frames: &[Frame], id: usize) -> BTreeSet<i32> {
    let mut stored = BTreeSet::new();
    let mut read = BTreeSet::new();
    for at in in_order_of_running(code, id) {
        match code.access(at) {
            Some(store) if store.writes => stored.extend(store.positions()),
            Some(load) => read.extend(load.positions().filter(|it| !stored.contains(it))),
            None => {}
        }

        for call in code.calls_at(at) {
            let parameters = frames[call.callee].parameters.iter().take(MOST_HANDED);
            for argument in parameters.filter(|it| !it.writes) {
                let positions = argument.positions_in_caller(call.depth);
                read.extend(positions.filter(|it| !stored.contains(it)));
            }
        }
    }

    read.retain(|&position| position < 0);
    read
}

/// A routine's instructions in the order of the source, except that none comes before control can
/// have reached it.
fn in_order_of_running(code: Code, id: usize) -> Vec<usize> {
    let entry = code.routines.all[id].entry;
    let mut order = Vec::new();
    let mut seen = HashSet::from([entry]);
    let mut waiting = BinaryHeap::from([Reverse(entry)]);
    while let Some(Reverse(at)) = waiting.pop() {
        order.push(at);
        for to in code.graph.successors(at) {
            if code.routines.owner(to) == Some(id) && seen.insert(to) {
                waiting.push(Reverse(to));
            }
        }
    }
    order
}

/// An instruction that may run shortly before a CALL.
#[derive(Clone, Copy)]
struct OnTheWay {
    at: usize,
    /// What it stores from this position up is no argument of that CALL.
    ceiling: i32,
}

/// The way may pass a CALL with more on the stack. What was stored for that one only happens to lie
/// where the next routine has its locals, so just what lies below its return address counts.
fn way_to(code: Code, call: Call) -> Vec<OnTheWay> {
    let mut way = vec![OnTheWay {
        at: call.at,
        ceiling: position_in_caller(0, call.depth),
    }];
    let mut searched = 0;
    while let Some(&later) = way.get(searched) {
        searched += 1;
        for at in code.graph.sources(later.at).take(MOST_SEARCHED) {
            let node = &code.graph.nodes[at];
            let enters_routine = node.is_call && node.next != Some(later.at);
            if enters_routine || way.len() >= MOST_SEARCHED || way.iter().any(|it| it.at == at) {
                continue;
            }

            let ceiling = match code.depths.at(at) {
                Some(depth) if node.is_call => later.ceiling.min(position_in_caller(0, depth)),
                _ => later.ceiling,
            };
            way.push(OnTheWay { at, ceiling });
        }
    }
    way
}

/// The bytes below its return address that a routine may be leaving for its caller. This is asked
/// only in a program that hands arguments down. In any other, such a cell is a dead local.
fn left_behind(frame: &Frame) -> BTreeSet<i32> {
    let has_other_convention = frame.reach > 0 && frame.handed.is_empty();
    if has_other_convention {
        return BTreeSet::new();
    }

    let stores = frame
        .accesses
        .iter()
        .filter(|it| it.writes && it.position < 0);
    stores.flat_map(Access::positions).collect()
}
