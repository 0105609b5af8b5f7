//! The entries of a jump table.
//!
//! ```pep
//!        BR      cases,x
//! cases: .ADDRSS red
//!        .ADDRSS green
//! ```
//!
//! Nothing says how long a table is. It is taken to go on while its lines point at instructions,
//! and until a label that is in use starts another.

use super::Landing;
use crate::asm::{Dot, Program, Statement};
use crate::isa::Address;

/// The instructions that the table at `start` points at. There are none if no table starts there.
pub fn entries(program: &Program, start: Address) -> Vec<usize> {
    let mut entries = Vec::new();
    let Some(first) = program.index_at(start) else {
        return entries;
    };
    if program.statements[first].address() != start {
        return entries;
    }

    let lines = program.statements[first..].iter();
    for line in lines.filter(|line| line.extent.len > 0) {
        // A program without labels writes its entries as `.WORD`, but `.WORD 0` is a variable.
        let is_address = line.is(Dot::Addrss) || line.is(Dot::Word) && line.value != 0;
        let is_another_table = !entries.is_empty() && has_used_label(program, line);
        if !is_address || is_another_table {
            break;
        }

        let Some(target) = Landing::at(program, line.target()).code() else {
            break;
        };
        entries.push(target);
    }
    entries
}

fn has_used_label(program: &Program, statement: &Statement) -> bool {
    program
        .label_of(statement)
        .and_then(|name| program.symbol(name))
        .is_some_and(|symbol| symbol.used)
}
