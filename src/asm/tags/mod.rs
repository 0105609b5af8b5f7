//! Trace tags: comments such as `#2d` and `#total` that give memory its types.

mod resolve;
mod scan;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

pub(super) use resolve::{can_have_tags, read};
pub(super) use scan::{scan, tag_name};

use crate::isa::{Address, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Character,
    Decimal,
    Hex,
}

/// One byte or word, and how to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellType {
    pub width: Width,
    pub format: Format,
}

/// A run of [`Tags::fields`]. Structs refer to their fields by number, so nesting costs no
/// recursion.
pub type Fields = Range<u32>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(CellType),
    Array(CellType),
    Struct(Fields),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    pub shape: Shape,
    /// In bytes. A tag may claim more than memory holds.
    pub size: u32,
}

impl Type {
    pub fn scalar(width: Width, format: Format) -> Self {
        Self {
            shape: Shape::Scalar(CellType { width, format }),
            size: width.bytes().into(),
        }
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
    /// The value of its `.EQUATE`.
    pub offset: Option<u16>,
}

#[derive(Clone, Debug, Default)]
pub struct Tags {
    /// The fields of every struct and of every SUBSP, one run after another.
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

    /// The fields of a struct with their offsets, in the order of the tags. Any other type has
    /// none.
    ///
    /// A field lies at the value of its `.EQUATE`, which is what the program goes by.
    pub fn members<'t>(&'t self, ty: &Type) -> impl Iterator<Item = (u16, &'t Field)> + use<'t> {
        let fields = match &ty.shape {
            Shape::Struct(fields) => self.fields(fields),
            Shape::Scalar(_) | Shape::Array(_) => &[],
        };

        // A field that has no `.EQUATE` follows the one before it.
        fields.iter().scan(0_u16, |next, field| {
            let offset = field.offset.unwrap_or(*next);
            *next = offset.wrapping_add(field.ty.len());
            Some((offset, field))
        })
    }

    /// The byte or word that lies `offset` bytes into a variable, and how far into that cell the
    /// offset is.
    pub fn cell_in<'t>(&'t self, mut ty: &'t Type, mut offset: u16) -> Option<(CellType, u16)> {
        loop {
            if let Shape::Scalar(cell) | Shape::Array(cell) = ty.shape {
                if offset >= ty.len() {
                    return None;
                }
                return Some((cell, offset % cell.width.bytes()));
            }

            // It is a struct, so look in the field that holds the offset.
            let (start, field) = self
                .members(ty)
                .find(|&(start, field)| start <= offset && offset - start < field.ty.len())?;
            ty = &field.ty;
            offset -= start;
        }
    }

    /// The names of all the cells that some SUBSP pushes.
    pub fn stack_names(&self) -> impl Iterator<Item = &str> {
        self.pushes
            .values()
            .flat_map(|cells| self.fields(cells))
            .map(|cell| cell.name.as_str())
    }
}
