//! The values of expressions. Evaluating never changes the machine.

use thiserror::Error;

use super::expression::Operator;
use super::{Allocations, CpuPart, Expression, Reading, Variable};
use crate::asm::{CellType, Format, Shape, Type};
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
                let word = value.to_be_bytes();
                let is_byte = variable.ty.size == 1;
                let bytes = if is_byte { &word[1..] } else { &word[..] };

                for (address, &byte) in variable.extent().addresses().zip(bytes) {
                    state.memory.set_byte(address, byte);
                }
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
        if let Expression::At(Width::Word, pointer) = expression
            && let Value::Variable(word) = &value
            && let Value::Variable(_) = self.evaluate(pointer)?
            && let Some(whole) = self.whole_at(word.address)
        {
            return Ok(Value::Variable(whole));
        }
        Ok(value)
    }

    pub fn number(&self, expression: &Expression) -> Result<i32, EvalError> {
        self.as_number(&self.evaluate(expression)?)
    }

    pub fn as_number(&self, value: &Value) -> Result<i32, EvalError> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Cpu(part) => Ok(part.read(&self.state.cpu)),
            Value::Variable(variable) => match variable.ty.shape {
                Shape::Scalar(cell) => Ok(self.read(variable.address, cell)),
                _ => Err(EvalError::NotANumber),
            },
        }
    }

    /// Only a decimal word is signed.
    pub fn read(&self, address: Address, cell: CellType) -> i32 {
        let value = self.state.memory.value(address, cell.width);
        if cell.format == Format::Decimal {
            (value as i16).into()
        } else {
            value.into()
        }
    }

    /// Fails if `expression` uses a symbol that does not exist, whether or not it has a value now.
    pub fn check_names(&self, expression: &Expression) -> Result<(), EvalError> {
        for name in expression.names() {
            if let Err(error @ EvalError::Unknown(..)) = self.look_up(name) {
                return Err(error);
            }
        }
        Ok(())
    }

    fn element(&self, array: Value, index: i32) -> Result<Variable, EvalError> {
        let counted_from = |start: Address, width: Width, format: Format| {
            let offset = (index as u16).wrapping_mul(width.bytes());
            Variable::new(start + offset, Type::scalar(width, format))
        };

        if let Value::Variable(variable) = &array {
            match variable.ty.shape {
                Shape::Array(cell) => {
                    let len = variable.ty.size / u32::from(cell.width.bytes());
                    let is_inside = u32::try_from(index).is_ok_and(|index| index < len);
                    if !is_inside {
                        return Err(EvalError::Outside(index, count(len, "element")));
                    }
                    return Ok(counted_from(variable.address, cell.width, cell.format));
                }
                // With no tag, it may well be the first cell of an array.
                Shape::Scalar(cell) if !variable.is_tagged => {
                    return Ok(counted_from(variable.address, cell.width, cell.format));
                }
                _ => {}
            }
        }

        // Anything else is taken as a pointer to words.
        let start = Address(self.as_number(&array)? as u16);
        Ok(counted_from(start, Width::Word, Format::Decimal))
    }

    /// A struct's field. Anything else is taken as a pointer, and the field's `.EQUATE` as its offset.
    fn field(&self, whole: Value, name: &str) -> Result<Variable, EvalError> {
        let missing = || EvalError::NoField(excerpt(name));

        if let Value::Variable(variable) = &whole
            && let Shape::Struct(_) = variable.ty.shape
        {
            let found = self.members(variable).find(|(field, _)| *field == name);
            return found.map(|(_, member)| member).ok_or_else(missing);
        }

        let base = Address(self.as_number(&whole)? as u16);
        let program = self.image.program.as_ref().ok_or_else(missing)?;
        let offset = program.symbol(name).ok_or_else(missing)?;
        let ty = program.tags.types.get(name).ok_or_else(missing)?;
        Ok(Variable::new(base + offset.value, ty.clone()))
    }

    /// The fields of a struct, lowest address first. Any other variable has none.
    pub fn members(&self, variable: &Variable) -> impl Iterator<Item = (&str, Variable)> + use<'_> {
        let mut fields = Vec::new();
        if let Some(program) = &self.image.program {
            fields.extend(program.tags.members(&variable.ty));
        }
        fields.sort_by_key(|&(offset, _)| offset);

        let mut members = Vec::new();
        for (offset, field) in fields {
            let member = Variable::new(variable.address + offset, field.ty.clone());
            members.push((field.name.as_str(), member));
        }
        members.into_iter()
    }

    /// The elements of an array or the fields of a struct, each with what follows the name: `[2]` or `.next`.
    pub fn parts(&self, variable: &Variable) -> impl Iterator<Item = (String, Variable)> + use<'_> {
        let array = match variable.ty.shape {
            Shape::Array(_) => Some(Value::Variable(variable.clone())),
            _ => None,
        };
        let elements = (0..=i32::from(u16::MAX)).map_while(move |index| {
            let element = self.element(array.clone()?, index).ok()?;
            Some((format!("[{index}]"), element))
        });

        let members = self.members(variable);
        elements.chain(members.map(|(name, member)| (format!(".{name}"), member)))
    }

    fn calculate(
        &self,
        left: &Expression,
        operator: Operator,
        right: &Expression,
    ) -> Result<i32, EvalError> {
        let is_from_sp = matches!(left, Expression::Cpu(CpuPart::Sp)) && operator == Operator::Add;
        let left = self.number(left)?;
        let right = match operator {
            Operator::And if left == 0 => return Ok(0),
            Operator::Or if left != 0 => return Ok(1),
            _ if is_from_sp => self.offset_from_sp(right)?,
            _ => self.number(right)?,
        };

        let exact = apply(left.into(), operator, right.into())?;
        let fits_a_word = (-0x8000..=0xFFFF).contains(&exact);
        if fits_a_word {
            Ok(exact as i32)
        } else {
            Ok((exact as i16).into())
        }
    }

    /// What is added to SP is an offset, though its name may also be that of an untagged cell.
    fn offset_from_sp(&self, expression: &Expression) -> Result<i32, EvalError> {
        if let Expression::Name(name) = expression
            && let (_, Some(Reading::UntaggedCell { .. })) = self.look_up_reading(name)?
        {
            return Ok((self.symbol_value(name)? as i16).into());
        }
        self.number(expression)
    }
}

/// The exact result. For `&&` and `||`, `left` has not decided it.
fn apply(left: i64, operator: Operator, right: i64) -> Result<i64, EvalError> {
    Ok(match operator {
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
    })
}
