//! Which bytes on a caller's stack were pushed for a CALL, and are not its own locals.
//!
//! ```pep
//! SUBSP 6,i    ;locals
//! DECI  0,s
//! SUBSP 4,i    ;arguments: pushed just before the CALL,
//! CALL  area
//! ADDSP 4,i    ;and popped just after it
//! ```

use super::Code;
use crate::flow::Depths;
use crate::flow::instruction::growth;
use crate::isa::Operation;

/// How many instructions may lie between a CALL and a SUBSP or ADDSP of its arguments.
const LONGEST_CALL_SEQUENCE: usize = 64;

/// What is pushed just before the CALL and popped just after it. It is at least the `reach` of the
/// routine, and at most what the caller has.
pub fn bytes_pushed(code: Code, call: usize, reach: i32) -> i32 {
    let pushed = pushed_before(code, call, reach);
    let popped = popped_after(code, call);
    let wanted = pushed.min(popped).max(reach);

    let on_stack = code.depths.at(call).unwrap_or(i32::MAX);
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

fn pushed_before(code: Code, call: usize, reach: i32) -> i32 {
    let mut pushed = 0;
    let before = code.graph.straight_before(call).take(LONGEST_CALL_SEQUENCE);
    for (distance, at) in before.enumerate() {
        let statement = &code.program.statements[at];
        let bytes = growth(statement).unwrap_or(0);

        // A routine's first push is for its locals, unless nothing stands between it and the CALL
        // or the callee reaches into it.
        let is_first_push = bytes > 0 && code.depths.at(at) == Some(0);
        let is_for_locals = is_first_push && distance > 0 && reach <= pushed;
        if statement.operation().is_some_and(Operation::jumps) || bytes < 0 || is_for_locals {
            break;
        }
        pushed += bytes;
    }
    pushed
}

fn popped_after(code: Code, call: usize) -> i32 {
    let mut popped = 0;
    for at in code.graph.straight_after(call).take(LONGEST_CALL_SEQUENCE) {
        let statement = &code.program.statements[at];
        let bytes = growth(statement).unwrap_or(0);
        if statement.operation().is_some_and(Operation::jumps) || bytes > 0 {
            break;
        }
        popped -= bytes;
    }
    popped
}
