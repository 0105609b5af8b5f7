//! Trace tags: comments such as `#2d` and `#total` that give memory its types.

mod resolve;
mod scan;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

pub(super) use resolve::read;

use crate::isa::{Address, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Character,
    Decimal,
    Hex,
}

/// One byte or word, and how to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub width: Width,
    pub format: Format,
}

/// A run of [`Tags::fields`]. Structs refer to their fields by number, so nesting costs no recursion.
pub type Fields = Range<u32>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(Cell),
    Array(Cell),
    Struct(Fields),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub shape: Shape,
    pub size: u32,
}

impl Type {
    pub fn scalar(width: Width, format: Format) -> Self {
        Self { shape: Shape::Scalar(Cell { width, format }), size: width.bytes().into() }
    }

    /// The size, cut down to what memory could hold.
    pub fn len(&self) -> u16 {
        self.size.try_into().unwrap_or(u16::MAX)
    }
}

/// A struct's field, or a variable. One that has only a format tag has an empty name.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, Default)]
pub struct Tags {
    pub fields: Vec<Field>,
    /// The types of global variables.
    pub globals: HashMap<String, Type>,
    /// The types of locals, parameters and fields.
    pub types: HashMap<String, Type>,
    /// For each SUBSP, the cells that it pushes, highest address first.
    pub pushes: BTreeMap<Address, Fields>,
    /// For each `CALL malloc`, the type of the new object.
    pub allocations: BTreeMap<Address, Type>,
}

impl Tags {
    pub fn fields(&self, fields: &Fields) -> &[Field] {
        &self.fields[fields.start as usize..fields.end as usize]
    }

    /// The names of all the cells that some SUBSP pushes.
    pub fn stack_names(&self) -> impl Iterator<Item = &str> {
        self.pushes.values().flat_map(|cells| self.fields(cells)).map(|cell| cell.name.as_str())
    }
}
