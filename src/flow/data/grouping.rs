//! Joins the lines of data into objects: a label starts one, and unlabelled lines carry it on.

use super::{Cells, Object};
use crate::asm::{Dot, Program, Statement};

/// The objects with their extents and types. The rest of each is yet to be worked out.
pub fn objects(program: &Program) -> Vec<Object> {
    let mut objects: Vec<Object> = Vec::new();
    // A label on a line with no bytes names the data that follows.
    let mut waiting_label = None;

    for (index, statement) in program.statements.iter().enumerate() {
        if statement.label.is_some() && !statement.is(Dot::Equate) {
            waiting_label = Some(index);
        }
        if statement.extent.len == 0 {
            continue;
        }

        let label = waiting_label.take();
        if statement.is_instruction() {
            continue;
        }
        match objects.last_mut() {
            Some(last) if label.is_none() && carries_on(program, last, statement) => {
                last.extent.len += statement.extent.len;
            }
            _ => objects.push(new_object(program, index, label)),
        }
    }
    objects
}

fn new_object(program: &Program, first: usize, label: Option<usize>) -> Object {
    let extent = program.statements[first].extent;
    let name = label.and_then(|label| program.label_of(&program.statements[label]));
    Object {
        first,
        label,
        extent,
        reach: None,
        text: extent,
        shape: Cells::Unknown,
        ty: name
            .and_then(|name| program.tags.globals.get(name))
            .cloned(),
    }
}

/// Whether an unlabelled line belongs to the object before it.
fn carries_on(program: &Program, object: &Object, line: &Statement) -> bool {
    let first = &program.statements[object.first];
    let is_adjacent = object.extent.end() == line.address();
    let is_padding = first.is(Dot::Align) || line.is(Dot::Align);

    // An array or a struct ends once it is as large as its tags say.
    let is_full = object.ty.as_ref().is_some_and(|ty| {
        Cells::of(ty).are_several() && ty.size <= object.extent.len.into() && !first.is(Dot::Ascii)
    });
    // The addresses of a program that is too large wrap round, and it is analysed all the same.
    let fits = object.extent.len.checked_add(line.extent.len).is_some();

    is_adjacent && fits && !is_padding && !is_full
}
