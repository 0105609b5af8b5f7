//! The jumps through a table whose index was never doubled.
//!
//! An odd X shows that mistake by itself. An even one only takes the wrong entry, and the values
//! of one run cannot tell that from a right one. So the lints are asked where X comes from.

use crate::asm::Statement;
use crate::diagnostic::Severity;
use crate::image::{Image, Model};
use crate::isa::{Address, Mode, Operation};
use crate::lint::{Kind, find_mistakes};

pub fn undoubled(image: &Image) -> Vec<Address> {
    // Most programs have no table, and are spared the lints.
    let has_table = (image.program.iter())
        .flat_map(|program| &program.statements)
        .any(is_indexed_jump);
    let Some(Model { program, flow }) = image.model().filter(|_| has_table) else {
        return Vec::new();
    };

    let mut jumps = Vec::new();
    for mistake in find_mistakes(program, flow, image.setup.map(), &[]) {
        let is_sure = mistake.severity == Severity::Warning;
        if !is_sure || mistake.code != Kind::UnscaledIndex.name() {
            continue;
        }

        let lines = mistake.labels.iter().map(|label| label.line());
        let statements = lines.filter_map(|line| program.statement_on(line));
        let own_jumps = statements.filter(|it| is_indexed_jump(it));
        jumps.extend(own_jumps.map(Statement::address));
    }
    jumps
}

fn is_indexed_jump(statement: &Statement) -> bool {
    statement.mode == Mode::Indexed && statement.operation().is_some_and(Operation::jumps)
}
