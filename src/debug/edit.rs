//! What changes a session without running: conditions, watchpoints and new values.

use thiserror::Error;

use super::{Condition, Origin, Session};
use crate::inspect::{CpuPart, EvalError, Expression, SyntaxError, Value};
use crate::text::excerpt;

#[derive(Debug, Error)]
pub enum EditError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Evaluation(#[from] EvalError),
    #[error("`{0}` is not a variable or a register; for memory, write *ADDRESS")]
    NotAssignable(String),
    #[error("{0} does not fit in the one byte of `{1}`")]
    TooLarge(i32, String),
    #[error("`{0}` is not in RAM, so it cannot be set")]
    NotRam(String),
    #[error("a flag is 0 or 1")]
    NotABit,
}

impl Session {
    /// An expression that is to be evaluated later, and whose names exist.
    pub fn condition(&self, text: &str) -> Result<Condition, EditError> {
        let expression: Expression = text.parse()?;
        self.scope().check_names(&expression)?;
        Ok(Condition {
            text: text.into(),
            expression,
        })
    }

    /// The variable or register that `text` names in a frame.
    pub fn assignable(&self, text: &str, frame: usize) -> Result<Value, EditError> {
        match self.scope_in(frame).evaluate(&text.parse()?)? {
            Value::Number(_) => Err(EditError::NotAssignable(excerpt(text))),
            target => Ok(target),
        }
    }

    /// `text` is how the target is shown. If it starts with `*`, the bytes are watched whichever frame has them.
    pub fn watch(&mut self, text: &str, target: Value) -> u32 {
        let slot = match &target {
            Value::Variable(variable) if !text.starts_with('*') => {
                self.scope().allocations.slot_at(variable.address)
            }
            _ => None,
        };
        self.breakpoints.watch(text, target, slot)
    }

    /// Changes the present, and so all that follows. `name` is for the errors.
    pub fn set(&mut self, name: &str, target: &Value, value: i32) -> Result<(), EditError> {
        self.scope().as_number(target)?;
        let ram_end = self.state().memory.map.ram_end();
        match target {
            Value::Variable(byte) if byte.ty.size == 1 && !(-128..=255).contains(&value) => {
                return Err(EditError::TooLarge(value, excerpt(name)));
            }
            Value::Variable(variable) if variable.extent().addresses().any(|at| at >= ram_end) => {
                return Err(EditError::NotRam(excerpt(name)));
            }
            Value::Cpu(CpuPart::Flag(_)) if !(0..=1).contains(&value) => {
                return Err(EditError::NotABit);
            }
            _ => {}
        }

        let origin = match target {
            Value::Variable(variable) => Origin::Memory(variable.extent()),
            &Value::Cpu(part) => Origin::Cpu(part),
            Value::Number(_) => return Err(EditError::NotAssignable(excerpt(name))),
        };
        self.timeline.alter(origin, |state, checker| {
            target
                .assign(state, value as u16)
                .into_iter()
                .for_each(|written| checker.count_as_written(written));
        });
        Ok(())
    }
}
