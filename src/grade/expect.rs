//! What variables and registers are given before a run, or must hold at STOP.

use thiserror::Error;
use toml::Value as Toml;

use super::load::problem::SpecProblem;
use crate::asm::Shape;
use crate::image::Image;
use crate::inspect::{CpuPart, EvalError, Expression, Scope, Value, Variable};
use crate::isa::Extent;
use crate::machine::State;
use crate::text::{excerpt, quote_bytes, string_to_latin1};

/// Why a case cannot be set up or judged on this program.
#[derive(Debug, Error)]
pub enum SceneError {
    #[error("`{0}` is a constant or an instruction's label, not a variable")]
    NotAVariable(String),
    #[error("cannot check {text}: {cause}")]
    Unknown { text: String, cause: EvalError },
    #[error("`{0}` has no room for the value that this case gives it")]
    NoRoom(String),
    #[error("the program has no routine `{}`", excerpt(.0))]
    NoRoutine(String),
}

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
    pub fn read(text: &str, value: &Toml) -> Result<Vec<Self>, SpecProblem> {
        let mut parts = Vec::new();
        match value {
            Toml::Array(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    parts.extend(Self::read(&format!("{text}[{index}]"), item)?);
                }
            }
            Toml::Table(fields) if !fields.is_empty() => {
                for (name, field) in fields {
                    parts.extend(Self::read(&format!("{text}.{name}"), field)?);
                }
            }
            single => parts.push(Self::read_single(text, single)?),
        }
        Ok(parts)
    }

    fn read_single(text: &str, value: &Toml) -> Result<Self, SpecProblem> {
        let wanted = match value {
            Toml::Integer(number @ -0x8000..=0xFFFF) => Wanted::Number(*number as i32),
            Toml::Boolean(flag) => Wanted::Number((*flag).into()),
            Toml::String(string) => Wanted::Text(string_to_latin1(string)),
            _ => return Err(SpecProblem::BadValue(text.into())),
        };
        let expression = text
            .parse::<Expression>()
            .map_err(|error| SpecProblem::BadVariable {
                text: text.into(),
                cause: error.to_string(),
            })?;

        Ok(Self {
            text: excerpt(text),
            expression,
            wanted,
        })
    }

    pub fn target(&self, scope: Scope) -> Result<Value, SceneError> {
        let text = self.text.clone();
        // A register may be named without its `$`, unless the program has a symbol of that name.
        match (scope.evaluate(&self.expression), CpuPart::named(&text)) {
            (Ok(Value::Number(_)), _) if matches!(self.expression, Expression::Name(_)) => {
                Err(SceneError::NotAVariable(text))
            }
            (Ok(value), _) => Ok(value),
            (Err(EvalError::Unknown(..)), Some(part)) => Ok(Value::Cpu(part)),
            (Err(cause), _) => Err(SceneError::Unknown { text, cause }),
        }
    }

    /// Makes it true.
    pub fn establish(
        &self,
        target: &Value,
        image: &Image,
        state: &mut State,
    ) -> Result<(), SceneError> {
        if let (Wanted::Text(text), Value::Variable(string)) = (&self.wanted, target) {
            let room = room(image, string);
            // A byte or a word takes a character, not a string and its zero.
            if text.len() < room.len.into() && room.len > 2 {
                for (address, &byte) in room.addresses().zip(text.iter().chain(&[0])) {
                    state.memory.set_byte(address, byte);
                }
                return Ok(());
            }
        }

        let (is_cell, is_byte) = match target {
            Value::Variable(it) => (matches!(it.ty.shape, Shape::Scalar(_)), it.ty.size == 1),
            _ => (true, false),
        };
        let fits = |number: &i32| !is_byte || (-128..=255).contains(number);
        let word = match &self.wanted {
            Wanted::Number(number) if is_cell && fits(number) => *number as u16,
            Wanted::Text(text) if is_cell && text.len() == 1 => text[0].into(),
            _ => return Err(SceneError::NoRoom(self.text.clone())),
        };
        _ = target.assign(state, word);
        Ok(())
    }

    /// What is wrong, if anything.
    pub fn complaint(&self, scope: Scope) -> Option<String> {
        let value = match self.target(scope) {
            Ok(value) => value,
            Err(error) => return Some(error.to_string()),
        };
        let (is_right, wanted) = match &self.wanted {
            Wanted::Number(number) => (holds_number(scope, &value, *number), number.to_string()),
            Wanted::Text(text) => (holds_text(scope, &value, text), quote_bytes(text, '"')),
        };
        if is_right {
            return None;
        }

        let (found, wanted) = (excerpt(&scope.show(&value)), excerpt(&wanted));
        Some(format!(
            "{} = {found} at STOP, but should be {wanted}",
            self.text
        ))
    }
}

/// Signed or unsigned, as the specification chose to write it.
fn holds_number(scope: Scope, value: &Value, wanted: i32) -> bool {
    let Ok(number) = scope.as_number(value) else {
        return false;
    };
    match value {
        Value::Variable(byte) if byte.ty.size == 1 => {
            number == wanted || number >= 128 && number - 256 == wanted
        }
        _ => number as u16 == wanted as u16,
    }
}

fn holds_text(scope: Scope, value: &Value, wanted: &[u8]) -> bool {
    if let (&[character], Ok(number)) = (wanted, scope.as_number(value))
        && number == i32::from(character)
    {
        return true;
    }
    let Value::Variable(string) = value else {
        return false;
    };

    let addresses = room(scope.image, string).addresses();
    let bytes = addresses.map(|address| scope.state.memory.byte(address));
    bytes
        .take_while(|&byte| byte != 0)
        .eq(wanted.iter().copied())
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
