//! The sort of value in a register or an operand, found by working back to its loads.
//!
//! ```pep
//! LDWA list,i    ;the address of an array
//! ADDA 4,i       ;plus a number
//! STWA third,d   ;is an address in that array
//! ```

use super::{Content, Contents};
use crate::asm::{Dot, Format, Literal, Shape, Statement};
use crate::flow::Use;
use crate::flow::frames::address_taken;
use crate::isa::{Compute, Mode, Operation, Register, Trap, Width};

/// How many instructions may have made a value.
const LONGEST_SUM: u32 = 8;

/// A program may take free memory at any large number, so a decimal from here up may be an address.
const LOWEST_DECIMAL_ADDRESS: i32 = 1000;

impl Contents<'_> {
    pub fn stored_by(&self, store: usize) -> Content {
        match self.program.statements[store].operation() {
            Some(Operation::Store(register, Width::Word)) => self.in_register(store, register),
            Some(Operation::Store(_, Width::Byte)) => Content::NUMBER,
            Some(Operation::Trap(Trap::DecimalInput)) => Content::NUMBER,
            _ => Content::ANY,
        }
    }

    /// Before an instruction.
    pub fn in_register(&self, index: usize, register: Register) -> Content {
        self.made_before(index, register, LONGEST_SUM)
    }

    /// The sort of value that `register` holds before instruction `index`.
    fn made_before(&self, index: usize, register: Register, steps_left: u32) -> Content {
        let Some(writer) = self.values.before(index, register).writer else {
            return Content::ANY;
        };
        if steps_left == 0 {
            return Content::ANY;
        }

        let statement = &self.program.statements[writer];
        let compute = match statement.operation() {
            Some(Operation::Compute(compute, _)) => compute,
            _ if register == Register::X && self.allocates(statement) => {
                return Content::ADDRESS_OF_MANY;
            }
            _ => return Content::ANY,
        };

        let earlier = || self.made_before(writer, register, steps_left - 1);
        match compute {
            Compute::LoadWord => self.of_operand(writer),
            Compute::LoadByte if statement.mode == Mode::Immediate => Content::NUMBER,
            Compute::MoveSpToA => Content::ADDRESS_OF_MANY,
            Compute::Add if self.is_address_of_scalar_local(writer) => self.of_scalar(writer),
            Compute::Add => earlier().plus(self.of_operand(writer)),
            Compute::Subtract => earlier().minus(self.of_operand(writer)),
            Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate => earlier().scaled(),
            _ => Content::ANY,
        }
    }

    fn allocates(&self, statement: &Statement) -> bool {
        let allocator = self.flow.data.heap.and_then(|heap| heap.allocator);
        statement.operation() == Some(Operation::Call) && allocator == Some(statement.target())
    }

    /// Whether this is the ADDA after a MOVSPA, and names a local that is a single cell.
    fn is_address_of_scalar_local(&self, sum: usize) -> bool {
        let (program, flow) = (self.program, self.flow);
        let before = self.values.before(sum, Register::A).writer;
        let taken = before.and_then(|at| address_taken(program, &flow.graph, &flow.depths, at));
        if taken.is_none_or(|taken| taken.sum != Some(sum)) {
            return false;
        }

        let statement = &program.statements[sum];
        let name = program.operand_name(statement);
        if let Some(ty) = name.and_then(|name| program.tags.types.get(name)) {
            return matches!(ty.shape, Shape::Scalar(_));
        }
        flow.usage
            .of_operand(statement, &[Use::WordRead, Use::WordWritten])
            && !flow
                .usage
                .of_operand(statement, &[Use::WordIndexed, Use::ByteIndexed])
    }

    /// Whether the operand's name is typed or printed as a number, and is never followed.
    pub fn is_named_as_number(&self, index: usize) -> bool {
        let (statement, tags) = (&self.program.statements[index], &self.program.tags);
        let is_used = |way: Use| self.flow.usage.of_operand(statement, &[way]);

        let name = self.program.operand_name(statement);
        let ty = name.and_then(|name| tags.globals.get(name).or(tags.types.get(name)));
        let may_be_decimal = ty.is_none_or(
            |ty| matches!(ty.shape, Shape::Scalar(cell) if cell.format == Format::Decimal),
        );

        // Many tag their pointers as decimals, but a pointer is seldom printed as one.
        let is_shown_as_number = may_be_decimal && is_used(Use::Output);
        (is_used(Use::Input) || is_shown_as_number) && !is_used(Use::AsPointer)
    }

    /// Of the address of the single cell that an instruction names.
    fn of_scalar(&self, index: usize) -> Content {
        if self.is_named_as_number(index) {
            Content::OF_NUMBER
        } else {
            Content::OF_OTHER_SCALAR
        }
    }

    pub fn of_operand(&self, index: usize) -> Content {
        let mode = self.program.statements[index].mode;
        if mode == Mode::Immediate {
            return self.of_constant(index);
        }

        let Some(record) = self.variable(index).and_then(|it| self.record(it)) else {
            return Content::ANY;
        };
        match mode {
            Mode::Direct | Mode::Stack => record.content,
            Mode::Indirect | Mode::StackDeferred => match record.content {
                Content::NOTHING => Content::NOTHING,
                Content::OF_NUMBER => Content::NUMBER,
                _ => Content::ANY,
            },
            _ => Content::ANY,
        }
    }

    /// Of the operand specifier of an instruction, or the value of a dot command.
    pub(super) fn of_constant(&self, index: usize) -> Content {
        let statement = &self.program.statements[index];
        let written = match statement.definition() {
            None => statement,
            Some(equate) if self.program.statements[equate].is(Dot::Equate) => {
                &self.program.statements[equate]
            }
            Some(label) if self.labels_a_scalar(label) => return self.of_scalar(index),
            Some(_) => return Content::ADDRESS_OF_MANY,
        };

        if statement.value == 0 && statement.symbol().is_none() {
            return Content::ZERO;
        }
        // A program without labels writes its addresses in hex.
        match written.operand {
            Some((Literal::Decimal(..LOWEST_DECIMAL_ADDRESS) | Literal::Character(_), _)) => {
                Content::NUMBER
            }
            _ => Content::ANY,
        }
    }

    fn labels_a_scalar(&self, label: usize) -> bool {
        let address = self.program.statements[label].address();
        let Some(object) = self.flow.data.object_at(address) else {
            return false;
        };
        let is_text = self.program.statements[object.first].is(Dot::Ascii);
        if is_text || object.extent.len > Width::Word.bytes() {
            return false;
        }

        // Separately labelled cells may form a table, but then the first is seldom stored to by name.
        let stands_alone = object.reach == Some(object.extent);
        stands_alone || self.flow.usage.any(label, &[Use::WordWritten])
    }
}
