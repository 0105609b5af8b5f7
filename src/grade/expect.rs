//! What variables and registers are given before a run, or must hold at STOP.

use toml::Value as Toml;

use crate::asm::Shape;
use crate::image::Image;
use crate::inspect::{CpuPart, EvalError, Expression, Scope, Value, Variable};
use crate::isa::Extent;
use crate::machine::State;
use crate::text::{excerpt, quote_bytes, string_to_latin1};

#[derive(Clone)]
pub struct Expectation {
    text: String,
    expression: Expression,
    wanted: Wanted,
}

#[derive(Clone)]
enum Wanted {
    Number(i32),
    Text(Vec<u8>),
}

impl Expectation {
    /// An array or a table stands for one expectation for each of its elements or fields.
    pub fn read(text: &str, value: &Toml) -> Result<Vec<Self>, String> {
        let each = |parts: Vec<(String, &Toml)>| {
            let read = parts
                .iter()
                .map(|(suffix, part)| Self::read(&format!("{text}{suffix}"), part));
            read.collect::<Result<Vec<_>, _>>()
                .map(|parts| parts.concat())
        };
        let wanted = match value {
            Toml::Array(items) if !items.is_empty() => {
                return each(
                    (0..)
                        .map(|index: u32| format!("[{index}]"))
                        .zip(items)
                        .collect(),
                );
            }
            Toml::Table(fields) if !fields.is_empty() => {
                return each(
                    fields
                        .iter()
                        .map(|(name, part)| (format!(".{name}"), part))
                        .collect(),
                );
            }
            Toml::Integer(number @ -0x8000..=0xFFFF) => Wanted::Number(*number as i32),
            Toml::Boolean(flag) => Wanted::Number((*flag).into()),
            Toml::String(string) => Wanted::Text(string_to_latin1(string)),
            _ => {
                return Err(format!(
                    "`{}` must be a 16-bit number, a string, or a list or table of them",
                    excerpt(text)
                ));
            }
        };
        let expression = text
            .parse()
            .map_err(|error| format!("`{}` is not a variable: {error}", excerpt(text)))?;
        Ok(vec![Self {
            text: excerpt(text),
            expression,
            wanted,
        }])
    }

    pub fn target(&self, scope: Scope) -> Result<Value, String> {
        // A register may be named without its `$`, unless the program has a symbol of that name.
        match (scope.evaluate(&self.expression), CpuPart::named(&self.text)) {
            (Ok(Value::Number(_)), _) if matches!(self.expression, Expression::Name(_)) => {
                Err(format!(
                    "`{}` is a constant or an instruction's label, not a variable",
                    self.text
                ))
            }
            (Ok(value), _) => Ok(value),
            (Err(EvalError::Unknown(..)), Some(part)) => Ok(Value::Cpu(part)),
            (Err(error), _) => Err(format!("cannot check {}: {error}", self.text)),
        }
    }

    /// Makes it true.
    pub fn establish(
        &self,
        target: &Value,
        image: &Image,
        state: &mut State,
    ) -> Result<(), String> {
        let is_cell =
            !matches!(target, Value::Variable(it) if !matches!(it.ty.shape, Shape::Scalar(_)));
        let is_byte = matches!(target, Value::Variable(it) if it.ty.size == 1);
        match (&self.wanted, target) {
            (Wanted::Number(number), _)
                if is_cell && (!is_byte || (-128..=255).contains(number)) =>
            {
                _ = target.assign(state, *number as u16)
            }
            (Wanted::Text(text), Value::Variable(string))
                if text.len() < room(image, string).len.into() && room(image, string).len > 2 =>
            {
                room(image, string)
                    .addresses()
                    .zip(text.iter().chain(&[0]))
                    .for_each(|(address, &byte)| state.memory.set_byte(address, byte));
            }
            (Wanted::Text(text), _) if is_cell && text.len() == 1 => {
                _ = target.assign(state, text[0].into())
            }
            _ => {
                return Err(format!(
                    "`{}` has no room for the value that this case gives it",
                    self.text
                ));
            }
        }
        Ok(())
    }

    /// What is wrong, if anything.
    pub fn complaint(&self, scope: Scope) -> Option<String> {
        let value = match self.target(scope) {
            Ok(value) => value,
            Err(why) => return Some(why),
        };
        let is_right = match (&self.wanted, &value, scope.as_number(&value)) {
            (Wanted::Number(wanted), Value::Variable(byte), Ok(number)) if byte.ty.size == 1 => {
                number == *wanted || number - 256 == *wanted && number >= 128
            }
            (Wanted::Number(wanted), _, number) => {
                number.is_ok_and(|number| number as u16 == *wanted as u16)
            }
            (Wanted::Text(wanted), _, Ok(number))
                if wanted.len() == 1 && number == i32::from(wanted[0]) =>
            {
                true
            }
            (Wanted::Text(wanted), Value::Variable(string), _) => {
                let bytes = room(scope.image, string)
                    .addresses()
                    .map(|address| scope.state.memory.byte(address));
                bytes
                    .take_while(|&byte| byte != 0)
                    .eq(wanted.iter().copied())
            }
            (Wanted::Text(_), _, _) => false,
        };
        let wanted = match &self.wanted {
            Wanted::Number(number) => number.to_string(),
            Wanted::Text(bytes) => quote_bytes(bytes, '"'),
        };
        (!is_right).then(|| {
            format!(
                "{} = {} at STOP, but should be {}",
                self.text,
                excerpt(&scope.show(&value)),
                excerpt(&wanted)
            )
        })
    }
}

/// The bytes that a string in this variable may take. Without a tag, those are all that its line reserves.
fn room(image: &Image, string: &Variable) -> Extent {
    match string.ty.shape {
        Shape::Scalar(_) => image
            .locate(string.address)
            .map_or(string.extent(), |place| place.statement.extent),
        _ => string.extent(),
    }
}
