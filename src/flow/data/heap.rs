//! Where the heap starts. Pep/9 has none of its own: a program hands out the memory after its end.
//!
//! ```pep
//! malloc: ADDA    free,d
//!         LDWX    free,d
//!         STWA    free,d
//!         RET
//! free:   .ADDRSS arena    ;so the heap starts at `arena`
//! arena:  .BLOCK  1
//! ```

use super::Object;
use crate::asm::{Dot, Program, Statement};
use crate::flow::instruction::stores;
use crate::flow::{Usage, Use};
use crate::isa::{Address, Mode, Width};

/// How far into `malloc` the store to its pointer may be.
const LONGEST_ALLOCATOR: usize = 24;

#[derive(Clone, Copy, Debug)]
pub struct Heap {
    pub start: Address,
    /// The routine `malloc`, which takes a size in A and gives an address in X.
    pub allocator: Option<Address>,
}

impl Heap {
    /// The surest sign is tried first.
    pub(super) fn find(program: &Program, usage: &Usage, objects: &[Object]) -> Option<Self> {
        let allocator = program
            .definition("malloc")
            .filter(|it| it.is_instruction());

        let by_allocator = allocator.and_then(|entry| {
            first_free_address(program, entry).or_else(|| program.address_of("heap"))
        });
        let start = by_allocator.or_else(|| open_last_block(program, usage, objects))?;
        Some(Self {
            start,
            allocator: allocator.map(Statement::address),
        })
    }
}

/// Where the pointer that `malloc` advances points at first.
fn first_free_address(program: &Program, allocator: &Statement) -> Option<Address> {
    let code = program.statements_from(allocator.line).iter();
    let pointer = code
        .take(LONGEST_ALLOCATOR)
        .filter(|it| it.mode == Mode::Direct && stores(it))
        .filter_map(|store| program.definition_of(store))
        .find(|variable| variable.is(Dot::Addrss))?;
    Some(pointer.target())
}

/// Blank data at the very end that is called a heap, or is too small for what is done with it.
fn open_last_block(program: &Program, usage: &Usage, objects: &[Object]) -> Option<Address> {
    let last = objects.last()?;
    let is_at_end = last.extent.end().index() == program.bytes.len();
    let is_blank = program
        .bytes_of(&program.statements[last.first])
        .iter()
        .all(|&byte| byte == 0);
    if !is_at_end || !is_blank {
        return None;
    }

    let is_called_heap = last.name(program)?.to_ascii_lowercase().contains("heap");

    let as_variable = [
        Use::WordRead,
        Use::WordWritten,
        Use::ByteRead,
        Use::ByteWritten,
    ];
    let as_array = [Use::Taken, Use::ByteIndexed, Use::WordIndexed];
    let is_only_a_start = last.extent.len <= Width::Word.bytes()
        && last.ty.is_none()
        && last.is_used(usage, &as_array)
        && !last.is_used(usage, &as_variable);

    (is_called_heap || is_only_a_start).then_some(last.extent.start)
}
