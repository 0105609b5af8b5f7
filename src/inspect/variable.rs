//! Variables: memory with a type.

use crate::asm::{Cell, Dot, Format, Program, Shape, Statement, Type};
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
        match self.ty.shape {
            Shape::Scalar(cell) if len >= 2 * cell.width.bytes() => Self {
                ty: Type {
                    shape: Shape::Array(cell),
                    size: (len - len % cell.width.bytes()).into(),
                },
                ..self
            },
            _ => self,
        }
    }

    /// One or two bytes of no known type.
    pub fn raw(extent: Extent) -> Self {
        Self::guessed(
            extent.start,
            Type::scalar(
                if extent.len == 1 {
                    Width::Byte
                } else {
                    Width::Word
                },
                Format::Hex,
            ),
        )
    }

    pub fn extent(&self) -> Extent {
        Extent::new(self.address, self.ty.len())
    }

    /// What the dot command `statement` holds: by its tag, or else a string, a byte or a word.
    pub fn global(program: &Program, statement: &Statement) -> Self {
        let address = statement.address();
        if let Some(ty) = program
            .label_of(statement)
            .and_then(|name| program.tags.globals.get(name))
        {
            return Self::new(address, ty.clone());
        }
        let rest = program
            .statements_from(statement.line + 1)
            .iter()
            .take_while(|it| it.label.is_none());
        let ty = match statement.extent.len {
            len if statement.is(Dot::Ascii) => {
                let more: u32 = rest
                    .take_while(|it| it.is(Dot::Ascii))
                    .map(|it| u32::from(it.extent.len))
                    .sum();
                Type {
                    shape: Shape::Array(Cell {
                        width: Width::Byte,
                        format: Format::Character,
                    }),
                    size: u32::from(len) + more,
                }
            }
            1 => Type::scalar(Width::Byte, Format::Decimal),
            _ => Type::scalar(Width::Word, Format::Decimal),
        };
        Self {
            address,
            ty,
            is_tagged: false,
        }
    }
}
