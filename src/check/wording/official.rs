//! Words for a step that the official tools would take otherwise.

use super::{Site, Words};
use crate::check::finding::RegisterDifference;
use crate::isa::Address;

const WRONG_FLAGS: &str = "they set the flags wrongly for this";
const HELP: &str = "if it must run there, write it another way: see `pep9 explain differs-in-pep9`";

pub fn branch_differs(site: &Site, cause: Address, is_taken: bool) -> Words {
    let outcome = if is_taken { "taken" } else { "not taken" };

    Words::saying(format!(
        "this branch is {outcome} here, but goes the other way in the official Pep9 tools"
    ))
    .related(site.label(cause, WRONG_FLAGS))
    .help(HELP)
}

pub fn register_differs(site: &Site, difference: RegisterDifference) -> Words {
    let RegisterDifference {
        cause,
        register,
        here,
        there,
    } = difference;

    Words::saying(format!(
        "{register:?} becomes 0x{here:04X} here, but 0x{there:04X} in the official Pep9 tools"
    ))
    .related(site.label(cause, WRONG_FLAGS))
    .help(HELP)
}
