//! Words for a stack that is out of balance, and for a return address that is misused.

use super::{Site, Words};
use crate::check::finding::{Overflow, Unbalanced};
use crate::isa::Address;
use crate::text::count;

/// With more live calls than this, recursion is a likelier cause of an overflow than a leak.
const DEEPEST_PLAIN_NESTING: usize = 100;

pub fn unbalanced(site: &Site, unbalanced: Unbalanced) -> Words {
    let Unbalanced {
        call,
        left,
        pushed_by,
    } = unbalanced;
    let bytes = count(left.unsigned_abs(), "byte");

    let words = if left > 0 {
        Words::saying(format!(
            "RET finds {bytes} still on the stack, on top of the return address"
        ))
        .help(format!("pop them first, with `ADDSP {left},i`"))
    } else {
        Words::saying(format!(
            "RET finds that {bytes} too many have been popped, so it misses the return address"
        ))
        .help("make each ADDSP match its SUBSP")
    };

    words
        .related(site.label(call, "called from here"))
        .related(site.label(pushed_by, "this push was not undone"))
}

pub fn unbalanced_handler(site: &Site, trap: Address, left: i16) -> Words {
    let bytes = count(left.unsigned_abs(), "byte");

    let words = if left > 0 {
        Words::saying(format!(
            "RETTR finds {bytes} still on the stack, on top of the saved registers"
        ))
        .help(format!("pop them first, with `ADDSP {left},i`"))
    } else {
        Words::saying(format!(
            "RETTR finds that {bytes} too many have been popped, so it misses the saved registers"
        ))
        .help("make each ADDSP in the handler match its SUBSP")
    };
    words.related(site.label(trap, "the handler was entered from here"))
}

pub fn return_without_call() -> Words {
    Words::saying("RET has no CALL to return to").help(
        "enter a routine with CALL, not by a branch or by running into it; \
         end the program with STOP",
    )
}

pub fn writes_return_address(site: &Site, call: Option<Address>) -> Words {
    Words::saying("this store overwrites a return address, so RET will go astray")
        .related(site.label(call, "this CALL pushed it"))
        .help(
            "check the offset and any index: \
             the return address takes the 2 bytes between the locals and the parameters",
        )
}

pub fn reads_return_address(site: &Site, call: Address, offset: u16) -> Words {
    let cell = match site.statement() {
        Some(statement) => format!("`{},{}`", site.operand(), statement.mode),
        None => "this cell".into(),
    };
    let nearest_parameter = offset.wrapping_add(2);

    Words::saying(format!("{cell} is the return address, not a parameter"))
        .related(site.label(call, "this CALL pushed it"))
        .help(format!(
            "the return address takes 2 bytes, \
             so the nearest parameter is at offset {nearest_parameter}"
        ))
}

pub fn overflow(site: &Site, overflow: Overflow) -> Words {
    let victim = if overflow.has_heap {
        "the program's heap"
    } else {
        "the program"
    };
    let calls = count(overflow.depth, "call");
    let help = if overflow.depth > DEEPEST_PLAIN_NESTING {
        "make sure that the recursion reaches its base case"
    } else {
        "make sure that every SUBSP has its ADDSP, in loops too"
    };
    // In a recursion, the CALL that is blamed is also the one that led here.
    let caller = overflow.call.filter(|&call| call != site.at);

    Words::saying(format!("the stack has grown into {victim}, {calls} deep"))
        .related(site.label(caller, "called from here"))
        .help(help)
}
