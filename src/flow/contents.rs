//! Whether each word variable holds numbers or addresses, judged by all that is ever stored in it.

use std::collections::HashMap;
use std::ops::BitOr;

use super::frames::access;
use super::values::Values;
use super::{Flow, Meaning, Use};
use crate::asm::{Cell, Dot, Format, Literal, Program, Shape};
use crate::isa::{Compute, Mode, Operation, Register, Trap, Width};

/// A value may be handed on from variable to variable this often.
const MOST_ROUNDS: usize = 10;
/// How many instructions may have made a value, and how many may lie between an argument's store and its CALL.
const LONGEST_SUM: u32 = 8;
const LONGEST_CALL_SEQUENCE: usize = 40;
const MOST_PARAMETERS: usize = 16;

/// The sorts of value that something may hold, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Content(u8);

impl Content {
    const NOTHING: Self = Self(0);
    /// 0, which is both a number and the pointer to nothing.
    pub const ZERO: Self = Self(1);
    pub const NUMBER: Self = Self(2);
    /// The address of one cell that is known to hold a number.
    pub const OF_NUMBER: Self = Self(4);
    const OF_OTHER_SCALAR: Self = Self(32);
    pub const OF_SCALAR: Self = Self(4 | 32);
    /// The address of an array, a string, a struct or code.
    pub const OF_MANY: Self = Self(8);
    const ANY: Self = Self(16);

    pub fn is_within(self, other: Self) -> bool {
        self != Self::NOTHING && self.0 & !other.0 == 0
    }

    pub fn is_number(self) -> bool {
        self.is_within(Self::ZERO | Self::NUMBER)
    }

    pub fn is_address(self) -> bool {
        self != Self::ZERO && self.is_within(Self::ZERO | Self::OF_SCALAR | Self::OF_MANY)
    }

    fn plus(self, other: Self) -> Self {
        match (self.is_number(), other.is_number()) {
            _ if self == Self::NOTHING || other == Self::NOTHING => Self::NOTHING,
            (true, true) => Self::NUMBER,
            (false, true) => self,
            (true, false) => other,
            (false, false) => Self::ANY,
        }
    }
}

impl BitOr for Content {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// By the index of its label.
    Global(usize),
    Stack {
        routine: usize,
        position: i32,
    },
}

#[derive(Debug, Default)]
pub struct Record {
    pub content: Content,
    /// The instructions that name it, in the order of the source.
    pub uses: Vec<usize>,
    /// For a parameter: each CALL, and the store of the argument if that was found.
    pub arguments: Vec<(usize, Option<usize>)>,
}

pub struct Contents<'c> {
    program: &'c Program,
    flow: &'c Flow,
    values: &'c Values,
    records: HashMap<Variable, Record>,
}

impl<'c> Contents<'c> {
    pub fn of(program: &'c Program, flow: &'c Flow, values: &'c Values) -> Self {
        let mut contents = Self {
            program,
            flow,
            values,
            records: HashMap::new(),
        };
        let mut stores = Vec::new();
        for index in flow.graph.reachable() {
            let Some(variable) = contents.variable(index) else {
                continue;
            };
            let first = contents.first_content(variable);
            contents
                .records
                .entry(variable)
                .or_insert(Record {
                    content: first,
                    ..Record::default()
                })
                .uses
                .push(index);
            let statement = &program.statements[index];
            if statement.operation().is_some_and(Operation::stores) && !statement.mode.is_deferred()
            {
                stores.push((variable, index));
            }
        }
        for index in flow.graph.reachable() {
            contents.note_hidden_stores(index, &mut stores);
        }
        for round in 0..=MOST_ROUNDS {
            let mut is_settled = true;
            for &(variable, store) in &stores {
                let stored = if round < MOST_ROUNDS {
                    contents.stored_by(store)
                } else {
                    Content::ANY
                };
                is_settled &= !contents.add(variable, stored);
            }
            if is_settled {
                break;
            }
        }
        contents
    }

    /// Gives whether that is news.
    fn add(&mut self, variable: Variable, content: Content) -> bool {
        let Some(record) = self.records.get_mut(&variable) else {
            return false;
        };
        let joined = record.content | content;
        std::mem::replace(&mut record.content, joined) != joined
    }

    /// The variable that an instruction names: its operand, or the pointer to it.
    pub fn variable(&self, index: usize) -> Option<Variable> {
        let statement = &self.program.statements[index];
        match (statement.mode, self.flow.meanings[index]) {
            (Mode::Direct | Mode::Indirect, Meaning::Global(_)) => {
                statement.definition().map(Variable::Global)
            }
            (Mode::StackIndexed, _) => None,
            _ => self.cell_of(index),
        }
    }

    pub fn cell_of(&self, index: usize) -> Option<Variable> {
        let position = access(self.program, &self.flow.depths, index)?.position;
        Some(Variable::Stack {
            routine: self.flow.routines.owner(index)?,
            position,
        })
    }

    pub fn record(&self, variable: Variable) -> Option<&Record> {
        self.records.get(&variable)
    }

    fn first_content(&self, variable: Variable) -> Content {
        match variable {
            Variable::Global(label)
                if self
                    .flow
                    .usage
                    .any(label, &[Use::Taken, Use::WrittenIndexed]) =>
            {
                Content::ANY
            }
            Variable::Global(label) if self.program.statements[label].is(Dot::Block) => {
                Content::NOTHING
            }
            Variable::Global(label) => self.of_constant(label),
            Variable::Stack { routine, .. } if self.flow.routines.all[routine].is_shared => {
                Content::ANY
            }
            Variable::Stack { .. } => Content::NOTHING,
        }
    }

    /// A CALL fills the parameters of its routine and gets results back. A cell whose address is taken may get anything.
    fn note_hidden_stores(&mut self, index: usize, stores: &mut Vec<(Variable, usize)>) {
        let flow = self.flow;
        let (Some(routine), depth) = (flow.routines.owner(index), flow.depths.at(index)) else {
            return;
        };
        if let Some((position, _)) = self.address_taken_by(index) {
            self.add(Variable::Stack { routine, position }, Content::ANY);
        }
        for callee in flow
            .routines
            .callees(&flow.graph, index)
            .take(MOST_PARAMETERS)
        {
            let parameters = flow.frames.all[callee]
                .parameters
                .iter()
                .take(MOST_PARAMETERS);
            let mut last = None;
            for parameter in parameters {
                let own = depth.map(|depth| Variable::Stack {
                    routine,
                    position: parameter.position - 2 - depth,
                });
                let theirs = Variable::Stack {
                    routine: callee,
                    position: parameter.position,
                };
                if parameter.writes {
                    own.into_iter()
                        .for_each(|own| _ = self.add(own, Content::ANY));
                }
                if last.replace(theirs) == Some(theirs) {
                    continue;
                }
                let store = own.and_then(|own| self.store_before(index, own));
                match store {
                    Some(store) => stores.push((theirs, store)),
                    None => _ = self.add(theirs, Content::ANY),
                }
                self.records
                    .entry(theirs)
                    .or_default()
                    .arguments
                    .push((index, store));
            }
        }
    }

    fn store_before(&self, call: usize, cell: Variable) -> Option<usize> {
        let before = self
            .flow
            .graph
            .straight_before(call)
            .take(LONGEST_CALL_SEQUENCE);
        let gives_nothing = |&at: &usize| {
            let mut callees = self
                .flow
                .routines
                .callees(&self.flow.graph, at)
                .take(MOST_PARAMETERS)
                .map(|id| &self.flow.frames.all[id]);
            callees.all(|frame| {
                !frame.is_wild
                    && frame
                        .parameters
                        .iter()
                        .take(MOST_PARAMETERS)
                        .all(|it| !it.writes)
            })
        };
        before.take_while(gives_nothing).find(|&at| {
            let statement = &self.program.statements[at];
            statement.mode == Mode::Stack
                && statement.operation().is_some_and(Operation::stores)
                && self.cell_of(at) == Some(cell)
        })
    }

    /// For MOVSPA: the position that it and the ADDA after it point at, and the instruction that ends the sum.
    fn address_taken_by(&self, index: usize) -> Option<(i32, usize)> {
        let operation = |at: usize| self.program.statements[at].operation();
        matches!(operation(index)?, Operation::Compute(Compute::MoveSpToA, _)).then_some(())?;
        let sum = self.flow.graph.nodes[index].next.filter(|&next| {
            operation(next) == Some(Operation::Compute(Compute::Add, Register::A))
                && self.program.statements[next].mode == Mode::Immediate
        });
        let offset = sum.map_or(0, |sum| {
            super::depth::signed(self.program.statements[sum].value)
        });
        Some((offset - self.flow.depths.at(index)?, sum.unwrap_or(index)))
    }

    pub fn stored_by(&self, store: usize) -> Content {
        match self.program.statements[store].operation() {
            Some(Operation::Store(register, Width::Word)) => self.in_register(store, register),
            Some(Operation::Trap(Trap::DecimalInput) | Operation::Store(..)) => Content::NUMBER,
            _ => Content::ANY,
        }
    }

    pub fn in_register(&self, index: usize, register: Register) -> Content {
        self.made_before(index, register, LONGEST_SUM)
    }

    fn made_before(&self, index: usize, register: Register, patience: u32) -> Content {
        let writer = self
            .values
            .before(index, register)
            .writer
            .filter(|_| patience > 0);
        let Some((writer, statement)) = writer.map(|at| (at, &self.program.statements[at])) else {
            return Content::ANY;
        };
        let earlier = || self.made_before(writer, register, patience - 1);
        match statement.operation().unwrap_or_default() {
            Operation::Call => {
                let allocator = self.flow.data.heap.and_then(|heap| heap.allocator);
                let allocates =
                    register == Register::X && allocator.is_some_and(|it| it.0 == statement.value);
                if allocates {
                    Content::OF_MANY
                } else {
                    Content::ANY
                }
            }
            Operation::Compute(Compute::LoadWord, _) => self.of_operand(writer),
            Operation::Compute(Compute::LoadByte, _) if statement.mode == Mode::Immediate => {
                Content::NUMBER
            }
            Operation::Compute(Compute::MoveSpToA, _) => Content::OF_MANY,
            Operation::Compute(Compute::Add, _) if self.is_address_of_scalar_local(writer) => {
                self.of_scalar(writer)
            }
            Operation::Compute(Compute::Add, _) => earlier().plus(self.of_operand(writer)),
            Operation::Compute(Compute::Subtract, _) => match self.of_operand(writer) {
                operand if operand.is_address() => Content::ANY,
                operand => earlier().plus(operand),
            },
            Operation::Compute(Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate, _) => {
                match earlier() {
                    Content::NOTHING => Content::NOTHING,
                    earlier if earlier.is_number() => Content::NUMBER,
                    _ => Content::ANY,
                }
            }
            _ => Content::ANY,
        }
    }

    fn is_address_of_scalar_local(&self, sum: usize) -> bool {
        let statement = &self.program.statements[sum];
        let taken = self
            .values
            .before(sum, Register::A)
            .writer
            .and_then(|at| self.address_taken_by(at));
        let uses = |ways: &[Use]| {
            statement
                .definition()
                .is_some_and(|equate| self.flow.usage.any(equate, ways))
        };
        let ty = self
            .program
            .operand_name(statement)
            .and_then(|name| self.program.tags.types.get(name));
        let is_scalar = ty.map_or(
            uses(&[Use::WordRead, Use::WordWritten])
                && !uses(&[Use::WordIndexed, Use::ByteIndexed]),
            |ty| matches!(ty.shape, Shape::Scalar(_)),
        );
        is_scalar && taken.is_some_and(|(_, end)| end == sum)
    }

    /// Whether the operand's name is typed or printed as a number, and is never followed.
    pub fn is_named_as_number(&self, index: usize) -> bool {
        let (statement, tags) = (&self.program.statements[index], &self.program.tags);
        let uses = |ways: &[Use]| {
            statement
                .definition()
                .is_some_and(|it| self.flow.usage.any(it, ways))
        };
        let ty = self
            .program
            .operand_name(statement)
            .and_then(|name| tags.globals.get(name).or(tags.types.get(name)));
        // Many tag their pointers as decimals, but a pointer is seldom printed as one.
        let is_decimal = ty.is_none_or(|ty| {
            matches!(
                ty.shape,
                Shape::Scalar(Cell {
                    format: Format::Decimal,
                    ..
                })
            )
        });
        (uses(&[Use::Input]) || is_decimal && uses(&[Use::Output])) && !uses(&[Use::AsPointer])
    }

    fn of_scalar(&self, index: usize) -> Content {
        if self.is_named_as_number(index) {
            Content::OF_NUMBER
        } else {
            Content::OF_OTHER_SCALAR
        }
    }

    pub fn of_operand(&self, index: usize) -> Content {
        let own = self
            .variable(index)
            .and_then(|it| self.record(it))
            .map_or(Content::ANY, |record| record.content);
        match self.program.statements[index].mode {
            Mode::Immediate => self.of_constant(index),
            Mode::Direct | Mode::Stack => own,
            Mode::Indirect | Mode::StackDeferred if own == Content::NOTHING => own,
            Mode::Indirect | Mode::StackDeferred if own == Content::OF_NUMBER => Content::NUMBER,
            _ => Content::ANY,
        }
    }

    /// Of the operand specifier of an instruction, or the value of a dot command.
    fn of_constant(&self, index: usize) -> Content {
        let statement = &self.program.statements[index];
        let written = match statement
            .definition()
            .map(|at| (at, &self.program.statements[at]))
        {
            Some((_, equate)) if equate.is(Dot::Equate) => equate,
            Some((label, definition)) => {
                let object = self
                    .flow
                    .data
                    .object_at(definition.address())
                    .filter(|it| it.extent.len <= 2);
                // Separately labelled cells may form a table, but then the first is seldom stored to by name.
                let is_scalar = object.is_some_and(|object| {
                    !self.program.statements[object.first].is(Dot::Ascii)
                        && (object.reach == Some(object.extent)
                            || self.flow.usage.any(label, &[Use::WordWritten]))
                });
                return if is_scalar {
                    self.of_scalar(index)
                } else {
                    Content::OF_MANY
                };
            }
            None => statement,
        };
        // A program without labels writes its addresses in hex, and free memory may be taken at any large number.
        match written.operand {
            _ if written.value == 0 && statement.symbol().is_none() => Content::ZERO,
            Some((Literal::Decimal(..1000) | Literal::Character(_), _)) => Content::NUMBER,
            _ => Content::ANY,
        }
    }
}
