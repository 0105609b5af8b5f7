//! The jumps through a table whose index was never doubled.
//!
//! An odd X shows that mistake by itself. An even one only takes the wrong entry, and the values
//! of one run cannot tell that from a right one. So the lints are asked where X comes from.

use crate::asm::Statement;
use crate::image::{Image, Model};
use crate::isa::{Address, Mode, Operation};
use crate::lint::undoubled_jumps;

pub fn undoubled(image: &Image) -> Vec<Address> {
    // Most programs have no table, and are spared the lints.
    let has_table = (image.program.iter())
        .flat_map(|program| &program.statements)
        .any(is_indexed_jump);
    let Some(Model { program, flow }) = image.model().filter(|_| has_table) else {
        return Vec::new();
    };

    undoubled_jumps(program, flow, image.setup.map())
}

fn is_indexed_jump(statement: &Statement) -> bool {
    statement.mode == Mode::Indexed && statement.operation().is_some_and(Operation::jumps)
}
