//! The variables, strings and tables of a program, and its heap.

use super::{Usage, Use};
use crate::asm::{Dot, Head, Program, Shape, Statement, Type};
use crate::isa::{Address, Extent, Mode, Width};

/// How far into `malloc` the store to its pointer may be.
const LONGEST_ALLOCATOR: usize = 24;

/// A label's data, with the unlabelled lines that carry on from it.
#[derive(Clone, Debug)]
pub struct Object {
    /// The index of its first statement, and of the one that has its label.
    pub first: usize,
    pub label: Option<usize>,
    pub extent: Extent,
    /// How far an index may go. `None` for the start of a heap, which has no end.
    pub reach: Option<Extent>,
    /// How far a string that starts here may go.
    pub text: Extent,
    pub shape: Cells,
    pub ty: Option<Type>,
}

/// What a variable is known to be made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cells {
    #[default]
    Unknown,
    OneByte,
    Bytes,
    Words,
    Fields,
}

impl Cells {
    pub fn of(ty: &Type) -> Self {
        match ty.shape {
            Shape::Scalar(cell) if cell.width == Width::Byte => Self::OneByte,
            Shape::Scalar(_) => Self::Unknown,
            Shape::Array(cell) if cell.width == Width::Byte => Self::Bytes,
            Shape::Array(_) => Self::Words,
            Shape::Struct(_) => Self::Fields,
        }
    }

    pub fn are_several(self) -> bool {
        matches!(self, Self::Bytes | Self::Words | Self::Fields)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Heap {
    pub start: Address,
    /// The routine `malloc`, which takes a size in A and gives an address in X.
    pub allocator: Option<Address>,
}

#[derive(Debug)]
pub struct Data {
    /// In order of address.
    pub objects: Vec<Object>,
    pub heap: Option<Heap>,
}

impl Data {
    pub fn of(program: &Program, usage: &Usage) -> Self {
        let mut objects = groups(program);
        let heap = heap(program, usage, &objects);
        // Backward, since how far an object reaches depends on the one after it.
        for index in (0..objects.len()).rev() {
            let (object, later) = objects[index..].split_at_mut(1);
            describe(program, usage, &mut object[0], later, heap);
        }
        Self { objects, heap }
    }

    pub fn index_at(&self, address: Address) -> Option<usize> {
        let after = self
            .objects
            .partition_point(|object| object.extent.start <= address);
        after
            .checked_sub(1)
            .filter(|&index| self.objects[index].extent.contains(address))
    }

    pub fn object_at(&self, address: Address) -> Option<&Object> {
        self.index_at(address).map(|index| &self.objects[index])
    }
}

/// The heap starts where the pointer that `malloc` advances points. Failing that it is at the label `heap`, or at a
/// last `.BLOCK` that is called a heap or is too small for what is stored through its address.
fn heap(program: &Program, usage: &Usage, objects: &[Object]) -> Option<Heap> {
    let allocator = program
        .definition("malloc")
        .filter(|it| it.is_instruction());
    let by_pointer = allocator.and_then(|entry| {
        let code = program
            .statements_from(entry.line)
            .iter()
            .take(LONGEST_ALLOCATOR);
        let mut stores = code
            .filter(|it| it.mode == Mode::Direct && it.operation().is_some_and(|it| it.stores()));
        stores.find_map(|store| program.definition_of(store).filter(|it| it.is(Dot::Addrss)))
    });
    let by_place = || {
        let last = objects
            .last()
            .filter(|last| last.extent.end().index() == program.bytes.len())?;
        let label = last
            .label
            .filter(|_| program.statements[last.first].is(Dot::Block));
        let is_named = program
            .label_of(&program.statements[label?])?
            .to_ascii_lowercase()
            .contains("heap");
        let is_variable = usage.any(
            label?,
            &[
                Use::WordRead,
                Use::WordWritten,
                Use::ByteRead,
                Use::ByteWritten,
            ],
        );
        let is_open = last.extent.len <= 2
            && !is_variable
            && usage.any(label?, &[Use::Taken, Use::ByteIndexed, Use::WordIndexed]);
        (is_named || is_open && last.ty.is_none()).then_some(last.extent.start)
    };
    let by_label = || allocator.and(program.address_of("heap"));
    let start = by_pointer
        .map(|pointer| Address(pointer.value))
        .or_else(by_label)
        .or_else(by_place)?;
    Some(Heap {
        start,
        allocator: allocator.map(Statement::address),
    })
}

fn groups(program: &Program) -> Vec<Object> {
    let mut objects: Vec<Object> = Vec::new();
    // A label on an empty line names the data that follows.
    let mut label = None;
    for (index, statement) in program
        .statements
        .iter()
        .enumerate()
        .filter(|(_, it)| !it.is(Dot::Equate))
    {
        label = statement.label.map(|_| index).or(label);
        if statement.extent.len == 0 {
            continue;
        }
        let carries_on = |last: &Object| {
            let first = &program.statements[last.first];
            let is_full = |ty: &Type| {
                Cells::of(ty).are_several()
                    && ty.size <= last.extent.len.into()
                    && !first.is(Dot::Ascii)
            };
            let is_padding = first.is(Dot::Align) || statement.is(Dot::Align);
            // The addresses of a program that is too large wrap round, and it is analysed all the same.
            let fits = last.extent.len.checked_add(statement.extent.len).is_some();
            fits && last.extent.end() == statement.address()
                && !is_padding
                && !last.ty.as_ref().is_some_and(is_full)
        };
        match (label.take(), objects.last_mut()) {
            _ if statement.is_instruction() => {}
            (None, Some(last)) if carries_on(last) => last.extent.len += statement.extent.len,
            (label, _) => {
                let name = label.and_then(|label| program.label_of(&program.statements[label]));
                let (extent, ty) = (
                    statement.extent,
                    name.and_then(|name| program.tags.globals.get(name))
                        .cloned(),
                );
                objects.push(Object {
                    first: index,
                    label,
                    extent,
                    reach: None,
                    text: extent,
                    shape: Cells::Unknown,
                    ty,
                });
            }
        }
    }
    objects
}

fn describe(
    program: &Program,
    usage: &Usage,
    object: &mut Object,
    later: &[Object],
    heap: Option<Heap>,
) {
    let (first, extent) = (&program.statements[object.first], object.extent);
    let is_used = |object: &Object| {
        let name = object
            .label
            .and_then(|label| program.label_of(&program.statements[label]));
        name.and_then(|name| program.symbol(name))
            .is_some_and(|symbol| symbol.used)
    };
    let is_lone_cell = |object: &Object| {
        let statement = &program.statements[object.first];
        statement.head == first.head
            && matches!(first.head, Head::Dot(Dot::Word | Dot::Byte | Dot::Addrss))
            && object.extent == statement.extent
    };
    let is_terminator = |object: &Object| {
        let statement = &program.statements[object.first];
        let is_written_out = matches!(
            statement.head,
            Head::Dot(Dot::Byte | Dot::Word | Dot::Ascii)
        );
        is_written_out
            && !is_used(object)
            && program.bytes_of(statement).iter().all(|&byte| byte == 0)
    };
    let next = later
        .first()
        .filter(|next| next.extent.start == extent.end());
    let joined = |more: Extent| Extent::new(extent.start, extent.len.saturating_add(more.len));
    let is_heap = heap.is_some_and(|heap| heap.start == extent.start);
    let uses = |ways: &[Use]| object.label.is_some_and(|label| usage.any(label, ways));
    let only_words = extent.len > 2
        && uses(&[Use::WordIndexed])
        && !uses(&[
            Use::ByteIndexed,
            Use::ByteRead,
            Use::ByteWritten,
            Use::Printed,
        ]);

    object.shape = match object.ty.as_ref().map(Cells::of) {
        _ if is_heap => Cells::Unknown,
        Some(Cells::OneByte) | None if extent.len == 1 && !first.is(Dot::Ascii) => Cells::OneByte,
        None if only_words
            && extent.len % 2 == 0
            && !first.is(Dot::Ascii)
            && !first.is(Dot::Byte) =>
        {
            Cells::Words
        }
        Some(Cells::OneByte) | None => Cells::Unknown,
        Some(_) if first.is(Dot::Ascii) => Cells::Fields,
        Some(shape) => shape,
    };
    // A text may have a label on each of its lines, or on a character that the program fills in.
    let carries_on = |next: &Object| {
        let (is_text, last) = (
            |it: &Statement| it.is(Dot::Ascii),
            program.bytes.get((extent.end() - 1).index()),
        );
        let is_next_line =
            last == Some(&b'\n') && is_text(&program.statements[next.first]) && !is_used(next);
        let is_filled_in = next.label.is_some_and(|label| {
            usage.any(label, &[Use::ByteWritten, Use::WrittenIndexed])
                && !usage.any(label, &[Use::Printed])
        });
        is_text(first)
            && last != Some(&0)
            && (is_next_line
                || is_filled_in
                    && program
                        .statement_at(next.extent.end() - 1)
                        .is_some_and(is_text))
    };
    object.text = match next {
        Some(next) if carries_on(next) => joined(next.text),
        Some(next) if is_terminator(next) => joined(next.extent),
        _ => extent,
    };
    // Separately labelled cells may form a table. If its labels are only for show, one that is used ends it.
    let in_table = next.filter(|next| {
        is_lone_cell(object) && is_lone_cell(next) && (is_used(object) || !is_used(next))
    });
    object.reach = match in_table {
        Some(next) => next.reach.map(joined),
        None if first.is(Dot::Ascii) => Some(object.text),
        None => (!is_heap).then_some(extent),
    };
}
