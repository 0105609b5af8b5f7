//! The variables, strings and tables of a program, and its heap.
//!
//! ```pep
//! primes: .WORD  2        ;one object of three words
//!         .WORD  3
//!         .WORD  5
//! title:  .ASCII "Hi"     ;another, of two bytes,
//! ending: .BYTE  0        ;whose text takes in this third one
//! ```
//!
//! `grouping` joins the lines into objects, and `heap` finds where the heap starts. `shape` then
//! tells what each object is made of, and `limits` how far an index or a string may go from it.

mod grouping;
mod heap;
mod limits;
mod shape;

pub use heap::Heap;
pub use shape::Cells;

use super::{Usage, Use};
use crate::asm::{Program, Type};
use crate::isa::{Address, Extent};

/// A label's data, with the unlabelled lines that carry on from it.
#[derive(Clone, Debug)]
pub struct Object {
    /// The index of its first statement.
    pub first: usize,
    /// The index of the statement that has its label.
    pub label: Option<usize>,
    pub extent: Extent,
    /// How far an index may go. `None` for the start of a heap, which has no end.
    pub reach: Option<Extent>,
    /// How far a string that starts here may go.
    pub text: Extent,
    pub shape: Cells,
    /// By its trace tags.
    pub ty: Option<Type>,
}

impl Object {
    /// Whether its label is used in one of these ways.
    pub fn is_used(&self, usage: &Usage, ways: &[Use]) -> bool {
        self.label.is_some_and(|label| usage.any(label, ways))
    }

    fn name<'p>(&self, program: &'p Program) -> Option<&'p str> {
        program.label_of(&program.statements[self.label?])
    }

    /// Whether it has a label, which nothing uses.
    pub fn is_only_for_show(&self, program: &Program) -> bool {
        self.label.is_some() && !self.is_mentioned(program)
    }

    /// Whether any operand is its label.
    fn is_mentioned(&self, program: &Program) -> bool {
        let symbol = self.name(program).and_then(|name| program.symbol(name));
        symbol.is_some_and(|symbol| symbol.used)
    }
}

#[derive(Debug)]
pub struct Data {
    /// In order of address.
    pub objects: Vec<Object>,
    pub heap: Option<Heap>,
}

impl Data {
    pub fn of(program: &Program, usage: &Usage) -> Self {
        let mut objects = grouping::objects(program);
        let heap = Heap::find(program, usage, &objects);

        // Backward, since how far an object reaches depends on the one after it.
        for index in (0..objects.len()).rev() {
            let object = &objects[index];
            let next = objects
                .get(index + 1)
                .filter(|next| next.extent.start == object.extent.end());
            let is_heap = heap.is_some_and(|heap| heap.start == object.extent.start);

            let shape = if is_heap {
                Cells::Unknown
            } else {
                shape::of_object(program, usage, object, next)
            };
            let text = limits::text(program, usage, object, next);
            let reach = limits::reach(program, usage, object, next, text, is_heap);

            let object = &mut objects[index];
            object.shape = shape;
            object.text = text;
            object.reach = reach;
        }
        Self { objects, heap }
    }

    /// The place in `objects` of the one that holds an address.
    pub fn index_at(&self, address: Address) -> Option<usize> {
        let after = self
            .objects
            .partition_point(|object| object.extent.start <= address);
        let index = after.checked_sub(1)?;
        self.objects[index]
            .extent
            .contains(address)
            .then_some(index)
    }

    pub fn object_at(&self, address: Address) -> Option<&Object> {
        self.index_at(address).map(|index| &self.objects[index])
    }
}
