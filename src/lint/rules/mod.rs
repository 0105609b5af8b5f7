//! The lints, a file for each family. Each file lists its own in `LINTS`.

mod addresses;
mod arguments;
mod balance;
mod bounds;
mod calls;
mod characters;
mod code_stores;
mod constants;
mod counting;
mod elements;
mod executed_data;
mod frames;
mod globals;
mod halves;
mod high_bytes;
mod index_sources;
mod indexes;
mod jump_tables;
mod labels;
mod locals;
mod loop_body;
mod loops;
mod names;
mod number_bases;
mod offsets;
mod overwritten;
mod paths;
mod pointer_values;
mod pointers;
mod ports;
mod printing;
mod registers;
mod results;
mod returns;
mod routine_exits;
mod strings;
mod tags;
mod unused;
mod widths;

pub use code_stores::is_meant_patch;
pub use jump_tables::is_surely_undoubled;

use super::facts::{Access, Facts, Line, Routine};
use super::suspect::Suspect;

/// Causes come before their effects, since only the first finding about a line, a symbol or a frame
/// is kept.
const FAMILIES: &[&[Lint]] = &[
    // Where control goes.
    executed_data::LINTS,
    routine_exits::LINTS,
    // Whether the mode suits the operand.
    code_stores::LINTS,
    labels::LINTS,
    constants::LINTS,
    ports::LINTS,
    // The stack.
    balance::LINTS,
    returns::LINTS,
    calls::LINTS,
    frames::LINTS,
    tags::LINTS,
    names::LINTS,
    // Bytes and words.
    widths::LINTS,
    elements::LINTS,
    halves::LINTS,
    // Addresses and values.
    addresses::LINTS,
    offsets::LINTS,
    pointers::LINTS,
    pointer_values::LINTS,
    // Strings and arrays.
    printing::LINTS,
    characters::LINTS,
    strings::LINTS,
    indexes::LINTS,
    jump_tables::LINTS,
    bounds::LINTS,
    // Values that are missing or lost.
    locals::LINTS,
    arguments::LINTS,
    results::LINTS,
    overwritten::LINTS,
    registers::LINTS,
    high_bytes::LINTS,
    number_bases::LINTS,
    // What any of the above may lead to.
    loops::LINTS,
    unused::LINTS,
    globals::LINTS,
];

/// A lint, by what it is called for.
enum Lint {
    /// Each instruction that can run.
    Instruction(fn(Line) -> Option<Suspect>),
    /// Each instruction whose operand is a known cell of the stack.
    Access(fn(Access) -> Option<Suspect>),
    /// Each routine, and the main program.
    Routine(fn(Routine) -> Option<Suspect>),
    /// Once.
    Program(fn(&Facts) -> Vec<Suspect>),
}

/// What all the lints find, causes first.
pub fn suspects(facts: &Facts) -> Vec<Suspect> {
    let instructions: Vec<Line> = facts.instructions().collect();
    let accesses: Vec<Access> = facts.routines().flat_map(Routine::accesses).collect();

    let mut suspects = Vec::new();
    for lint in FAMILIES.iter().copied().flatten() {
        match *lint {
            Lint::Instruction(lint) => {
                suspects.extend(instructions.iter().copied().filter_map(lint))
            }
            Lint::Access(lint) => suspects.extend(accesses.iter().copied().filter_map(lint)),
            Lint::Routine(lint) => suspects.extend(facts.routines().filter_map(lint)),
            Lint::Program(lint) => suspects.extend(lint(facts)),
        }
    }
    suspects
}
