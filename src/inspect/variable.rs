//! Variables: memory with a type.

use crate::asm::{CellType, Dot, Format, Program, Shape, Statement, Type};
use crate::isa::{Address, Extent, Width};

/// A typed piece of memory.
#[derive(Clone, Debug)]
pub struct Variable {
    pub address: Address,
    pub ty: Type,
    /// False if the type is only a guess.
    pub is_tagged: bool,
}

impl Variable {
    pub fn new(address: Address, ty: Type) -> Self {
        Self {
            address,
            ty,
            is_tagged: true,
        }
    }

    pub(super) fn guessed(address: Address, ty: Type) -> Self {
        Self {
            address,
            ty,
            is_tagged: false,
        }
    }

    /// An array of as many of this one cell as fit in `len` bytes.
    pub fn repeated(self, len: u16) -> Self {
        let Shape::Scalar(cell) = self.ty.shape else {
            return self;
        };
        let cells = len / cell.width.bytes();
        if cells < 2 {
            return self;
        }

        let ty = Type {
            shape: Shape::Array(cell),
            size: (cells * cell.width.bytes()).into(),
        };
        Self { ty, ..self }
    }

    /// One or two bytes of no known type.
    pub fn raw(extent: Extent) -> Self {
        let width = match extent.len {
            1 => Width::Byte,
            _ => Width::Word,
        };
        Self::guessed(extent.start, Type::scalar(width, Format::Hex))
    }

    pub fn extent(&self) -> Extent {
        Extent::new(self.address, self.ty.len())
    }

    /// What the dot command `statement` holds: by its tag, or else a string, a byte or a word.
    pub fn global(program: &Program, statement: &Statement) -> Self {
        let address = statement.address();
        if let Some(name) = program.label_of(statement)
            && let Some(ty) = program.tags.globals.get(name)
        {
            return Self::new(address, ty.clone());
        }

        let ty = if statement.is(Dot::Ascii) {
            string_type(program, statement)
        } else if statement.extent.len == 1 {
            Type::scalar(Width::Byte, Format::Decimal)
        } else {
            Type::scalar(Width::Word, Format::Decimal)
        };
        Self::guessed(address, ty)
    }
}

/// A string goes on through the `.ASCII` lines that follow it with no label.
fn string_type(program: &Program, first: &Statement) -> Type {
    let later = program.statements_from(first.line + 1).iter();
    let rest = later.take_while(|it| it.label.is_none() && it.is(Dot::Ascii));
    let rest_len: u32 = rest.map(|it| u32::from(it.extent.len)).sum();

    let character = CellType {
        width: Width::Byte,
        format: Format::Character,
    };
    Type {
        shape: Shape::Array(character),
        size: u32::from(first.extent.len) + rest_len,
    }
}
