//! How far a string or an index may go from an object. Either may rightly run on into the next.
//!
//! In each function `next` is the object that starts where this one ends, with its limits known.

use super::Object;
use crate::asm::{Dot, Program};
use crate::flow::{Usage, Use};
use crate::isa::{Extent, Operation, Width};

/// How far a string that starts in `object` may go.
pub fn text(program: &Program, usage: &Usage, object: &Object, next: Option<&Object>) -> Extent {
    match next {
        Some(next) if carries_text_on(program, usage, object, next) => joined(object, next.text),
        Some(next) if is_terminator(program, next) => joined(object, next.extent),
        _ if is_before_stop(program, object) => joined(object, Extent::new(object.extent.end(), 1)),
        _ => object.extent,
    }
}

/// How far an index may go from `object`, whose string would end with `text`.
pub fn reach(
    program: &Program,
    usage: &Usage,
    object: &Object,
    next: Option<&Object>,
    text: Extent,
    is_heap: bool,
) -> Option<Extent> {
    if let Some(next) = next
        && (form_a_table(program, object, next)
            || are_rows(program, object, next)
            || is_reached_only_by_index(program, usage, object, next))
    {
        return Some(joined(object, next.reach?));
    }
    if program.statements[object.first].is(Dot::Ascii) {
        return Some(text);
    }
    if is_heap { None } else { Some(object.extent) }
}

fn joined(object: &Object, more: Extent) -> Extent {
    Extent::new(
        object.extent.start,
        object.extent.len.saturating_add(more.len),
    )
}

/// STOP is a zero byte, so it ends a string as well as any other.
fn is_before_stop(program: &Program, object: &Object) -> bool {
    let after = program.statement_at(object.extent.end());
    after.is_some_and(|it| it.operation() == Some(Operation::Stop))
}

/// A text may have a label on each of its lines, or on a character that the program fills in.
fn carries_text_on(program: &Program, usage: &Usage, object: &Object, next: &Object) -> bool {
    let last_byte = program.bytes.get((object.extent.end() - 1).index());
    let first = &program.statements[object.first];
    let is_text = first.is(Dot::Ascii) || first.is(Dot::Byte);
    if !is_text || last_byte == Some(&0) {
        return false;
    }

    // After a line of `.ASCII` that breaks off anywhere else, the zero has more likely been forgotten.
    let is_at_break = first.is(Dot::Byte) || matches!(last_byte, Some(b'\n' | b' '));
    let second = &program.statements[next.first];
    let is_more_text = is_at_break && second.head == first.head || second.is(Dot::Byte);
    let is_next_line = is_more_text && next.is_only_for_show(program);

    let last_line = program.statement_at(next.extent.end() - 1);
    let is_filled_in = next.is_used(usage, &[Use::ByteWritten, Use::WrittenIndexed])
        && !next.is_used(usage, &[Use::Printed])
        && last_line.is_some_and(|line| line.is(Dot::Ascii));

    is_next_line || is_filled_in
}

/// Whether an object is a zero that nothing names, so that it stays one.
fn is_terminator(program: &Program, object: &Object) -> bool {
    let first = &program.statements[object.first];

    let is_zero = program.bytes_of(first).iter().all(|&byte| byte == 0);
    is_zero && !object.is_mentioned(program)
}

/// Each row of a matrix may have a label, of which only the first is used.
fn are_rows(program: &Program, object: &Object, next: &Object) -> bool {
    let is_alike = program.statements[object.first].head == program.statements[next.first].head;
    is_alike && object.extent.len == next.extent.len && next.is_only_for_show(program)
}

/// Whether `next` is of no use unless an index reaches it from the single cell before it.
fn is_reached_only_by_index(
    program: &Program,
    usage: &Usage,
    cell: &Object,
    next: &Object,
) -> bool {
    let is = |object: &Object, dot: Dot| program.statements[object.first].is(dot);
    if !is(cell, Dot::Block) || cell.extent.len > Width::Word.bytes() || cell.ty.is_some() {
        return false;
    }

    // It is read by its own name, and nothing else can fill it.
    let is_next_element = is(next, Dot::Block)
        && next.extent.len == cell.extent.len
        && next.is_used(usage, &[Use::WordRead, Use::ByteRead])
        && next.label.is_some_and(|label| !usage.may_change(label));
    // The cell stands for element 0 of a table that is counted from 1.
    let is_table_from_one = next.extent.len > cell.extent.len
        && !is(next, Dot::Ascii)
        && next.is_only_for_show(program)
        && !cell.is_used(
            usage,
            &[Use::WrittenIndexed, Use::WordWritten, Use::ByteWritten],
        );
    is_next_element || is_table_from_one
}

/// Separately labelled cells may form a table:
///
/// ```pep
/// jan: .WORD 31
/// feb: .WORD 28
/// ```
fn form_a_table(program: &Program, object: &Object, next: &Object) -> bool {
    let first = &program.statements[object.first];
    let second = &program.statements[next.first];
    let is_cell = first.is(Dot::Word) || first.is(Dot::Byte) || first.is(Dot::Addrss);
    let are_lone_cells = is_cell
        && second.head == first.head
        && object.extent == first.extent
        && next.extent == second.extent;

    // If the labels of a table are only for show, one that is used ends it.
    are_lone_cells && (object.is_mentioned(program) || !next.is_mentioned(program))
}
