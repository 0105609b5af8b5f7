//! Which bytes on a caller's stack were pushed for a CALL, and are not its own locals.
//!
//! ```pep
//! SUBSP 6,i    ;locals
//! DECI  0,s
//! SUBSP 4,i    ;arguments: pushed just before the CALL,
//! CALL  area
//! ADDSP 4,i    ;and popped just after it
//! ```

use crate::asm::Program;
use crate::flow::instruction::growth;
use crate::flow::{Depths, Graph};
use crate::isa::Operation;

/// How many instructions may lie between a CALL and a SUBSP or ADDSP of its arguments.
const LONGEST_CALL_SEQUENCE: usize = 64;

/// What is pushed just before the CALL and popped just after it. It is at least the `reach` of the
/// routine, and at most what the caller has.
pub fn bytes_pushed(
    program: &Program,
    graph: &Graph,
    depths: &Depths,
    call: usize,
    reach: i32,
) -> i32 {
    let pushed = pushed_before(program, graph, depths, call, reach);
    let popped = popped_after(program, graph, call);
    let wanted = pushed.min(popped).max(reach);

    let on_stack = depths.at(call).unwrap_or(i32::MAX);
    wanted.min(on_stack).max(0)
}

/// The SUBSPs that put the top `bytes` on the stack before a CALL.
pub fn pushes(depths: &Depths, call: usize, bytes: i32) -> impl Iterator<Item = usize> {
    let depth_without = depths.at(call).map_or(i32::MAX, |depth| depth - bytes);
    depths
        .pushes_at(call)
        .take(LONGEST_CALL_SEQUENCE)
        .take_while(move |push| push.from >= depth_without)
        .map(|push| push.site)
}

fn pushed_before(
    program: &Program,
    graph: &Graph,
    depths: &Depths,
    call: usize,
    reach: i32,
) -> i32 {
    let mut pushed = 0;
    let before = graph.straight_before(call).take(LONGEST_CALL_SEQUENCE);
    for (distance, at) in before.enumerate() {
        let statement = &program.statements[at];
        let bytes = growth(statement).unwrap_or(0);

        // A routine's first push is for its locals, unless nothing stands between it and the CALL
        // or the callee reaches into it.
        let is_first_push = bytes > 0 && depths.at(at) == Some(0);
        let is_for_locals = is_first_push && distance > 0 && reach <= pushed;
        if statement.operation().is_some_and(Operation::jumps) || bytes < 0 || is_for_locals {
            break;
        }
        pushed += bytes;
    }
    pushed
}

fn popped_after(program: &Program, graph: &Graph, call: usize) -> i32 {
    let mut popped = 0;
    for at in graph.straight_after(call).take(LONGEST_CALL_SEQUENCE) {
        let statement = &program.statements[at];
        let bytes = growth(statement).unwrap_or(0);
        if statement.operation().is_some_and(Operation::jumps) || bytes > 0 {
            break;
        }
        popped -= bytes;
    }
    popped
}
