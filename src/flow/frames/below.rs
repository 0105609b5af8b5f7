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

use std::collections::BTreeSet;

use super::{Access, Frame, access, position_in_caller};
use crate::asm::Program;
use crate::flow::{Depths, Graph};

/// How many instructions before a CALL are searched for its arguments.
const MOST_SEARCHED: usize = 64;

/// An array that is handed down counts only this far.
const MOST_HANDED_BY_ONE_STORE: usize = 32;

/// The bytes below its return address that a routine reads before it stores them, in the order of
/// the source. Any other is its own local, whatever a caller happens to have left there.
pub fn read_first(frame: &Frame) -> BTreeSet<i32> {
    let mut stored = BTreeSet::new();
    let mut read = BTreeSet::new();
    for access in frame.accesses.iter().filter(|it| it.position < 0) {
        if access.writes {
            stored.extend(access.positions());
        } else {
            read.extend(access.positions().filter(|it| !stored.contains(it)));
        }
    }
    read
}

/// The bytes below the return address that are stored on the way to a CALL, by their positions in
/// the routine that is called.
pub fn stored_before(program: &Program, graph: &Graph, depths: &Depths, call: usize) -> Vec<i32> {
    let Some(depth) = depths.at(call) else {
        return Vec::new();
    };
    let return_address = position_in_caller(0, depth);

    let mut handed = Vec::new();
    for at in way_to(graph, depths, call) {
        let Some(store) = access(program, depths, at).filter(|it| it.writes) else {
            continue;
        };
        // An array may go all the way up.
        let end = if store.is_indexed {
            return_address
        } else {
            store.end().min(return_address)
        };
        let positions = (store.position..end).take(MOST_HANDED_BY_ONE_STORE);
        handed.extend(positions.map(|position| position - return_address));
    }
    handed
}

/// The instructions that may run shortly before a CALL.
///
/// The search stops at a CALL with more on the stack. What was stored before that was pushed for
/// it, and only happens to lie where the next routine has its locals.
fn way_to(graph: &Graph, depths: &Depths, call: usize) -> Vec<usize> {
    let has_pushed_more = |at: usize| graph.nodes[at].is_call && depths.at(at) > depths.at(call);

    let mut way = vec![call];
    let mut searched = 0;
    while let Some(&at) = way.get(searched) {
        searched += 1;
        for from in graph.sources(at).take(MOST_SEARCHED) {
            let enters_routine = graph.nodes[from].is_call && graph.nodes[from].next != Some(at);
            let is_on_way = !enters_routine && !has_pushed_more(from);
            if is_on_way && way.len() < MOST_SEARCHED && !way.contains(&from) {
                way.push(from);
            }
        }
    }
    way
}

/// The bytes below its return address that a routine may be leaving for its caller. This is asked
/// only in a program that hands arguments down. In any other, such a cell is a dead local.
pub fn left_behind(frame: &Frame) -> BTreeSet<i32> {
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
