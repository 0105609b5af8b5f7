//! Memory as a dump shows it, and the instructions that a run has changed.

use super::{Byte, FileLine, Region, Rewritten, Wanted};
use crate::debug::Session;
use crate::image::SourceLine;
use crate::inspect::Scope;
use crate::isa::{Address, Extent};

/// More than any window has room for.
const MOST_BYTES: u16 = 1 << 12;
/// A runaway store may change every instruction.
const MOST_REWRITTEN: usize = 200;

pub fn bytes(session: &Session, wanted: &Wanted) -> Vec<Byte> {
    let scope = session.scope();
    let start = Address(wanted.memory_start);
    let extent = Extent::new(start, wanted.memory_size.min(MOST_BYTES));

    let byte = |address: Address| Byte {
        value: scope.state.memory.byte(address),
        region: region(scope, address),
        changed: scope.has_changed(session.previous(), Extent::new(address, 1)),
    };
    extent.addresses().map(byte).collect()
}

fn region(scope: Scope, address: Address) -> Region {
    let state = scope.state;
    if address >= state.memory.user_stack_top() {
        return Region::System;
    }
    if address >= state.cpu.sp && !state.calls.in_trap_handler() {
        return Region::Stack;
    }
    if scope.allocations.object_at(address).is_some() {
        return Region::Heap;
    }

    match scope.image.locate(address) {
        Some(place) if place.statement.is_instruction() => Region::Code,
        Some(_) => Region::Data,
        None => Region::Free,
    }
}

pub fn rewritten(session: &Session) -> Vec<Rewritten> {
    let scope = session.scope();
    let Some(program) = scope.image.shown() else {
        return Vec::new();
    };

    let describe = |place: SourceLine| {
        Some(Rewritten {
            text: scope.rewritten(place)?,
            place: FileLine::of(place),
        })
    };
    let statements = program.statements.iter();
    statements
        .filter_map(|statement| describe(SourceLine { program, statement }))
        .take(MOST_REWRITTEN)
        .collect()
}
