//! The values of expressions. Evaluating never changes the machine.

use thiserror::Error;

use super::expression::Operator;
use super::{Allocations, CpuPart, Expression};
use crate::asm::{Cell, Dot, Format, Program, Shape, Statement, Type};
use crate::image::Image;
use crate::isa::{Address, Extent, Width};
use crate::machine::State;
use crate::text::{count, excerpt, nearest, suggestion};

/// A typed piece of memory.
#[derive(Clone, Debug)]
pub struct Variable {
    pub address: Address,
    pub ty: Type,
    /// False if the type is only a guess.
    is_tagged: bool,
}

impl Variable {
    pub fn new(address: Address, ty: Type) -> Self {
        Self { address, ty, is_tagged: true }
    }

    /// One or two bytes of no known type.
    pub fn raw(extent: Extent) -> Self {
        Self::new(extent.start, Type::scalar(if extent.len == 1 { Width::Byte } else { Width::Word }, Format::Hex))
    }

    pub fn extent(&self) -> Extent {
        Extent::new(self.address, self.ty.len())
    }

    /// What the dot command `statement` holds: by its tag, or else a string, a byte or a word.
    pub fn global(program: &Program, statement: &Statement) -> Self {
        let address = statement.address();
        if let Some(ty) = program.label_of(statement).and_then(|name| program.tags.globals.get(name)) {
            return Self::new(address, ty.clone());
        }
        let rest = program.statements_from(statement.line + 1).iter().take_while(|it| it.label.is_none());
        let ty = match statement.extent.len {
            len if statement.is(Dot::Ascii) => {
                let more: u32 = rest.take_while(|it| it.is(Dot::Ascii)).map(|it| u32::from(it.extent.len)).sum();
                Type {
                    shape: Shape::Array(Cell { width: Width::Byte, format: Format::Character }),
                    size: u32::from(len) + more,
                }
            }
            1 => Type::scalar(Width::Byte, Format::Decimal),
            _ => Type::scalar(Width::Word, Format::Decimal),
        };
        Self { address, ty, is_tagged: false }
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    /// From -32768 to 65535: addresses are unsigned and most data is signed.
    Number(i32),
    Cpu(CpuPart),
    Variable(Variable),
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
    pub allocations: &'s Allocations<'s>,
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
            Expression::Field(whole, name) => Value::Variable(self.field(self.evaluate(whole)?, name)?),
            Expression::AddressOf(inner) => match (self.evaluate(inner)?, &**inner) {
                (Value::Variable(variable), _) => Value::Number(variable.address.0.into()),
                (Value::Number(address), Expression::Name(_)) => Value::Number(address),
                _ => return Err(EvalError::NoAddress),
            },
            Expression::WordAt(address) => Value::Variable(Variable::new(
                Address(self.number(address)? as u16),
                Type::scalar(Width::Word, Format::Decimal),
            )),
            Expression::Binary(left, operator, right) => Value::Number(self.calculate(left, *operator, right)?),
        })
    }

    pub fn number(&self, expression: &Expression) -> Result<i32, EvalError> {
        self.as_number(&self.evaluate(expression)?)
    }

    pub fn as_number(&self, value: &Value) -> Result<i32, EvalError> {
        Ok(match value {
            Value::Number(number) => *number,
            Value::Cpu(part) => part.read(&self.state.cpu),
            Value::Variable(Variable { address, ty: Type { shape: Shape::Scalar(cell), .. }, .. }) => {
                self.read(*address, *cell)
            }
            Value::Variable(_) => return Err(EvalError::NotANumber),
        })
    }

    /// Only a decimal word is signed.
    pub fn read(&self, address: Address, cell: Cell) -> i32 {
        let value = self.state.memory.value(address, cell.width);
        if cell.format == Format::Decimal { (value as i16).into() } else { value.into() }
    }

    /// Fails if `expression` uses a symbol that does not exist, whether or not it has a value now.
    pub fn check_names(&self, expression: &Expression) -> Result<(), EvalError> {
        let unknown = |name: &str| self.look_up(name).err().filter(|error| matches!(error, EvalError::Unknown(..)));
        expression.names().into_iter().find_map(unknown).map_or(Ok(()), Err)
    }

    fn look_up(&self, name: &str) -> Result<Value, EvalError> {
        let Some((program, statement)) =
            self.image.programs().find_map(|program| Some((program, program.definition(name)?)))
        else {
            return self.port(name);
        };
        if statement.is(Dot::Equate) {
            let named = |slot: &super::Slot| {
                let field = self.allocations.field_of(slot).filter(|field| field.name == name)?;
                Some(Variable::new(slot.extent.start, field.ty.clone()))
            };
            return match (self.allocations.slots().find_map(named), &statement.operand) {
                (Some(local), _) => Ok(Value::Variable(local)),
                _ if program.tags.stack_names().any(|pushed| pushed == name) => Err(EvalError::NotLive(name.into())),
                (None, Some((crate::asm::Value::Decimal(number), _))) => Ok(Value::Number(*number)),
                (None, _) => Ok(Value::Number(statement.value.into())),
            };
        }
        Ok(if statement.is_instruction() {
            Value::Number(statement.address().0.into())
        } else {
            Value::Variable(Variable::global(program, statement))
        })
    }

    fn port(&self, name: &str) -> Result<Value, EvalError> {
        let map = self.state.memory.map;
        let address = match name {
            "charIn" => map.char_in,
            "charOut" => map.char_out,
            _ => return Err(self.unknown(name)),
        };
        Ok(Value::Variable(Variable::new(address, Type::scalar(Width::Byte, Format::Character))))
    }

    pub fn unknown(&self, name: &str) -> EvalError {
        let symbols = self.image.programs().flat_map(|program| program.symbols.keys().map(String::as_str));
        let register = CpuPart::named(name).map(|_| format!("${}", name.to_lowercase()));
        EvalError::Unknown(excerpt(name), suggestion(register.as_deref().or_else(|| nearest(name, symbols))))
    }

    fn element(&self, array: Value, index: i32) -> Result<Variable, EvalError> {
        let (start, cell) = match array {
            Value::Variable(Variable { address, ty: Type { shape: Shape::Array(cell), size }, .. }) => {
                let len = size / u32::from(cell.width.bytes());
                if !u32::try_from(index).is_ok_and(|index| index < len) {
                    return Err(EvalError::Outside(index, count(len, "element")));
                }
                (address, cell)
            }
            Value::Variable(Variable { address, ty: Type { shape: Shape::Scalar(cell), .. }, is_tagged: false }) => {
                (address, cell)
            }
            pointer => {
                (Address(self.as_number(&pointer)? as u16), Cell { width: Width::Word, format: Format::Decimal })
            }
        };
        Ok(Variable::new(
            start + (index as u16).wrapping_mul(cell.width.bytes()),
            Type::scalar(cell.width, cell.format),
        ))
    }

    /// A struct's field. Anything else is taken as a pointer, and the field's `.EQUATE` as its offset.
    fn field(&self, whole: Value, name: &str) -> Result<Variable, EvalError> {
        let found = match &whole {
            Value::Variable(variable @ Variable { ty: Type { shape: Shape::Struct(_), .. }, .. }) => {
                self.members(variable).find(|(field, _)| *field == name).map(|(_, member)| member)
            }
            pointer => {
                let base = Address(self.as_number(pointer)? as u16);
                let program = self.image.program.as_ref();
                let typed = program.and_then(|program| program.symbol(name).zip(program.tags.types.get(name)));
                typed.map(|(offset, ty)| Variable::new(base + offset.value, ty.clone()))
            }
        };
        found.ok_or_else(|| EvalError::NoField(excerpt(name)))
    }

    /// The fields of a struct, lowest address first. Any other variable has none.
    pub fn members(&self, variable: &Variable) -> impl Iterator<Item = (&str, Variable)> + use<'_> {
        let fields = match (&variable.ty.shape, &self.image.program) {
            (Shape::Struct(fields), Some(program)) => program.tags.fields(fields),
            _ => &[],
        };
        fields.iter().scan(variable.address, |next, field| {
            let member = Variable::new(*next, field.ty.clone());
            *next = member.extent().end();
            Some((field.name.as_str(), member))
        })
    }

    /// The elements of an array or the fields of a struct, each with what follows the name: `[2]` or `.next`.
    pub fn parts(&self, variable: &Variable) -> impl Iterator<Item = (String, Variable)> + use<'_> {
        let whole = (matches!(variable.ty.shape, Shape::Array(_))).then(|| Value::Variable(variable.clone()));
        let elements = (0..=i32::from(u16::MAX))
            .map_while(move |index| Some((format!("[{index}]"), self.element(whole.clone()?, index).ok()?)));
        elements.chain(self.members(variable).map(|(name, member)| (format!(".{name}"), member)))
    }

    fn calculate(&self, left: &Expression, operator: Operator, right: &Expression) -> Result<i32, EvalError> {
        let left = i64::from(self.number(left)?);
        let right = match operator {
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
        Ok(if (-0x8000..=0xFFFF).contains(&exact) { exact as i32 } else { (exact as i16).into() })
    }
}
