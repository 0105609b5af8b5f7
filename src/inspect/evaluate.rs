//! The values of expressions. Evaluating never changes the machine.

use thiserror::Error;

use super::expression::Operator;
use super::{Allocations, CpuPart, Expression, Variable};
use crate::asm::{Cell, Format, Shape, Type};
use crate::image::Image;
use crate::isa::{Address, Extent, Width};
use crate::machine::State;
use crate::text::{count, excerpt};

#[derive(Clone, Debug)]
pub enum Value {
    /// From -32768 to 65535: addresses are unsigned and most data is signed.
    Number(i32),
    Cpu(CpuPart),
    Variable(Variable),
}

impl Value {
    /// Puts `value` in a register or a cell, and gives the memory that it wrote.
    pub fn assign(&self, state: &mut State, value: u16) -> Option<Extent> {
        match self {
            Self::Number(_) => None,
            Self::Cpu(part) => {
                part.write(&mut state.cpu, value);
                None
            }
            Self::Variable(variable) => {
                let bytes = value
                    .to_be_bytes()
                    .into_iter()
                    .skip(usize::from(variable.ty.size == 1));
                variable
                    .extent()
                    .addresses()
                    .zip(bytes)
                    .for_each(|(address, byte)| state.memory.set_byte(address, byte));
                Some(variable.extent())
            }
        }
    }
}

#[derive(Debug, Error)]
pub enum EvalError {
    #[error("there is no symbol `{0}`{1}")]
    Unknown(String, String),
    #[error("`{0}` is not in any live frame")]
    NotLive(String),
    #[error("there is no field `{0}` here")]
    NoField(String),
    #[error("index {0} is outside the array, which has {1}")]
    Outside(i32, String),
    #[error("an array or a struct is not one number: pick an element or a field")]
    NotANumber,
    #[error("only a variable has an address")]
    NoAddress,
    #[error("division by zero")]
    DivisionByZero,
}

/// A moment of a run, with all that gives names their meaning.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub image: &'s Image,
    pub state: &'s State,
    pub allocations: &'s Allocations,
    /// Locals are looked for from this frame outward. 0 is the innermost.
    pub frame: usize,
}

impl Scope<'_> {
    pub fn evaluate(&self, expression: &Expression) -> Result<Value, EvalError> {
        Ok(match expression {
            Expression::Number(number) => Value::Number(*number),
            Expression::Cpu(part) => Value::Cpu(*part),
            Expression::Name(name) => self.look_up(name)?,
            Expression::Index(array, index) => {
                Value::Variable(self.element(self.evaluate(array)?, self.number(index)?)?)
            }
            Expression::Field(whole, name) => {
                Value::Variable(self.field(self.evaluate(whole)?, name)?)
            }
            Expression::AddressOf(inner) => match (self.evaluate(inner)?, &**inner) {
                (Value::Variable(variable), _) => Value::Number(variable.address.0.into()),
                (Value::Number(address), Expression::Name(_)) => Value::Number(address),
                _ => return Err(EvalError::NoAddress),
            },
            Expression::At(width, address) => Value::Variable(Variable::new(
                Address(self.number(address)? as u16),
                Type::scalar(*width, Format::Decimal),
            )),
            Expression::Operand(specifier, mode) => match &**specifier {
                Expression::Name(name) => self.operand(Some(name), self.symbol_value(name)?, *mode),
                number => self.operand(None, self.number(number)? as u16, *mode),
            },
            Expression::Binary(left, operator, right) => {
                Value::Number(self.calculate(left, *operator, right)?)
            }
        })
    }

    /// As [`Self::evaluate`], but `*p` is all of the struct or array that the variable `p` points to.
    pub fn evaluate_whole(&self, expression: &Expression) -> Result<Value, EvalError> {
        let value = self.evaluate(expression)?;
        Ok(match (expression, &value) {
            (Expression::At(Width::Word, pointer), Value::Variable(word))
                if matches!(self.evaluate(pointer)?, Value::Variable(_)) =>
            {
                self.whole_at(word.address).map_or(value, Value::Variable)
            }
            _ => value,
        })
    }

    pub fn number(&self, expression: &Expression) -> Result<i32, EvalError> {
        self.as_number(&self.evaluate(expression)?)
    }

    pub fn as_number(&self, value: &Value) -> Result<i32, EvalError> {
        Ok(match value {
            Value::Number(number) => *number,
            Value::Cpu(part) => part.read(&self.state.cpu),
            Value::Variable(Variable {
                address,
                ty:
                    Type {
                        shape: Shape::Scalar(cell),
                        ..
                    },
                ..
            }) => self.read(*address, *cell),
            Value::Variable(_) => return Err(EvalError::NotANumber),
        })
    }

    /// Only a decimal word is signed.
    pub fn read(&self, address: Address, cell: Cell) -> i32 {
        let value = self.state.memory.value(address, cell.width);
        if cell.format == Format::Decimal {
            (value as i16).into()
        } else {
            value.into()
        }
    }

    /// Fails if `expression` uses a symbol that does not exist, whether or not it has a value now.
    pub fn check_names(&self, expression: &Expression) -> Result<(), EvalError> {
        let unknown = |name: &str| {
            self.look_up(name)
                .err()
                .filter(|error| matches!(error, EvalError::Unknown(..)))
        };
        expression
            .names()
            .into_iter()
            .find_map(unknown)
            .map_or(Ok(()), Err)
    }

    fn element(&self, array: Value, index: i32) -> Result<Variable, EvalError> {
        let (start, cell) = match array {
            Value::Variable(Variable {
                address,
                ty:
                    Type {
                        shape: Shape::Array(cell),
                        size,
                    },
                ..
            }) => {
                let len = size / u32::from(cell.width.bytes());
                if !u32::try_from(index).is_ok_and(|index| index < len) {
                    return Err(EvalError::Outside(index, count(len, "element")));
                }
                (address, cell)
            }
            Value::Variable(Variable {
                address,
                ty:
                    Type {
                        shape: Shape::Scalar(cell),
                        ..
                    },
                is_tagged: false,
            }) => (address, cell),
            pointer => (
                Address(self.as_number(&pointer)? as u16),
                Cell {
                    width: Width::Word,
                    format: Format::Decimal,
                },
            ),
        };
        Ok(Variable::new(
            start + (index as u16).wrapping_mul(cell.width.bytes()),
            Type::scalar(cell.width, cell.format),
        ))
    }

    /// A struct's field. Anything else is taken as a pointer, and the field's `.EQUATE` as its offset.
    fn field(&self, whole: Value, name: &str) -> Result<Variable, EvalError> {
        let found = match &whole {
            Value::Variable(
                variable @ Variable {
                    ty:
                        Type {
                            shape: Shape::Struct(_),
                            ..
                        },
                    ..
                },
            ) => self
                .members(variable)
                .find(|(field, _)| *field == name)
                .map(|(_, member)| member),
            pointer => {
                let base = Address(self.as_number(pointer)? as u16);
                let program = self.image.program.as_ref();
                let typed = program
                    .and_then(|program| program.symbol(name).zip(program.tags.types.get(name)));
                typed.map(|(offset, ty)| Variable::new(base + offset.value, ty.clone()))
            }
        };
        found.ok_or_else(|| EvalError::NoField(excerpt(name)))
    }

    /// The fields of a struct, lowest address first. Any other variable has none.
    pub fn members(&self, variable: &Variable) -> impl Iterator<Item = (&str, Variable)> + use<'_> {
        let members = self
            .image
            .program
            .iter()
            .flat_map(|program| program.tags.members(&variable.ty));
        let mut members: Vec<_> = members
            .map(|(offset, field)| {
                (
                    offset,
                    field.name.as_str(),
                    Variable::new(variable.address + offset, field.ty.clone()),
                )
            })
            .collect();
        members.sort_by_key(|&(offset, ..)| offset);
        members.into_iter().map(|(_, name, member)| (name, member))
    }

    /// The elements of an array or the fields of a struct, each with what follows the name: `[2]` or `.next`.
    pub fn parts(&self, variable: &Variable) -> impl Iterator<Item = (String, Variable)> + use<'_> {
        let whole = (matches!(variable.ty.shape, Shape::Array(_)))
            .then(|| Value::Variable(variable.clone()));
        let elements = (0..=i32::from(u16::MAX)).map_while(move |index| {
            Some((
                format!("[{index}]"),
                self.element(whole.clone()?, index).ok()?,
            ))
        });
        elements.chain(
            self.members(variable)
                .map(|(name, member)| (format!(".{name}"), member)),
        )
    }

    fn calculate(
        &self,
        left: &Expression,
        operator: Operator,
        right: &Expression,
    ) -> Result<i32, EvalError> {
        let is_from_sp = matches!(left, Expression::Cpu(CpuPart::Sp)) && operator == Operator::Add;
        let left = i64::from(self.number(left)?);
        let right = match operator {
            // What is added to SP is an offset, though its name may also be that of an untagged cell.
            _ if is_from_sp
                && let Expression::Name(name) = right
                && matches!(
                    self.look_up_reading(name)?.1,
                    Some(super::Reading::UntaggedCell { .. })
                ) =>
            {
                (self.symbol_value(name)? as i16).into()
            }
            Operator::And if left == 0 => return Ok(0),
            Operator::Or if left != 0 => return Ok(1),
            _ => i64::from(self.number(right)?),
        };
        let exact = match operator {
            Operator::And | Operator::Or => (right != 0).into(),
            // -1 and 0xFFFF are the same word.
            Operator::Equal => (left as u16 == right as u16).into(),
            Operator::NotEqual => (left as u16 != right as u16).into(),
            Operator::Less => (left < right).into(),
            Operator::LessOrEqual => (left <= right).into(),
            Operator::Greater => (left > right).into(),
            Operator::GreaterOrEqual => (left >= right).into(),
            Operator::BitOr => left | right,
            Operator::BitAnd => left & right,
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left.checked_div(right).ok_or(EvalError::DivisionByZero)?,
            Operator::Remainder => left.checked_rem(right).ok_or(EvalError::DivisionByZero)?,
        };
        Ok(if (-0x8000..=0xFFFF).contains(&exact) {
            exact as i32
        } else {
            (exact as i16).into()
        })
    }
}
