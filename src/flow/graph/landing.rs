//! What lies at an address that control reaches.

use crate::asm::Program;
use crate::isa::Address;

/// Each holds the index of the statement that is hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// The first byte of an instruction.
    Code(usize),
    /// Any byte of a dot command.
    Data(usize),
    /// A later byte of an instruction.
    Inside(usize),
    /// Memory that the program does not fill.
    Outside,
}

impl Landing {
    pub fn at(program: &Program, address: Address) -> Self {
        let Some(index) = program.index_at(address) else {
            return Self::Outside;
        };

        let statement = &program.statements[index];
        if !statement.is_instruction() {
            Self::Data(index)
        } else if statement.address() == address {
            Self::Code(index)
        } else {
            Self::Inside(index)
        }
    }

    pub fn code(self) -> Option<usize> {
        match self {
            Self::Code(index) => Some(index),
            _ => None,
        }
    }
}
