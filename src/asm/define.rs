//! New values for `.EQUATE` symbols, given from outside the source.

use std::str::FromStr;

use thiserror::Error;

use super::statement::Fit;
use super::{Dot, Head, Literal, Program, Statement, Token, token};
use crate::text::{excerpt, nearest, suggestion};

/// `NAME=VALUE`, as `-D` takes it.
#[derive(Clone, Debug)]
pub struct Define {
    name: String,
    value: Literal,
}

#[derive(Debug, Error)]
#[error("expected NAME=VALUE, where VALUE is {}", Head::Dot(Dot::Equate).accepted())]
pub struct BadDefine;

#[derive(Debug, Error)]
#[error("cannot define `{name}`: {file} has no `.EQUATE` of that name{hint}")]
pub struct UnknownDefine {
    name: String,
    file: String,
    hint: String,
}

impl std::fmt::Display for Define {
    /// As `from_str` reads it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = &self.name;
        match self.value {
            Literal::Decimal(number) => write!(f, "{name}={number}"),
            _ => write!(f, "{name}=0x{:04X}", self.value.word().unwrap_or_default()),
        }
    }
}

impl FromStr for Define {
    type Err = BadDefine;

    fn from_str(text: &str) -> Result<Self, BadDefine> {
        let (name, value) = text.split_once('=').ok_or(BadDefine)?;
        let Ok(("", Token::Value(value))) = token(value.trim()) else {
            return Err(BadDefine);
        };
        if Head::Dot(Dot::Equate).fit(&value) != Fit::Good {
            return Err(BadDefine);
        }

        // The listing quotes characters from the source. These are not in it, so they become hex.
        let value = match value {
            Literal::Decimal(_) => value,
            _ => Literal::Hex(value.word().ok_or(BadDefine)?.into()),
        };
        Ok(Self {
            name: name.trim().into(),
            value,
        })
    }
}

/// Replaces the operands of the `.EQUATE`s that `defines` name.
pub fn apply(program: &mut Program, defines: &[Define]) -> Result<(), UnknownDefine> {
    for Define { name, value } in defines {
        let is_named = |statement: &Statement| equate_name(program, statement) == Some(name);
        let Some(index) = program.statements.iter().position(is_named) else {
            return Err(unknown(program, name));
        };

        let equate = &mut program.statements[index];
        equate.value = value.word().unwrap_or(0);
        if let Some((written, _)) = &mut equate.operand {
            *written = value.clone();
        }
    }
    Ok(())
}

/// The symbol that `statement` defines, if it is an `.EQUATE`.
fn equate_name<'p>(program: &'p Program, statement: &Statement) -> Option<&'p str> {
    if !statement.is(Dot::Equate) {
        return None;
    }
    program.label_of(statement)
}

fn unknown(program: &Program, name: &str) -> UnknownDefine {
    let statements = program.statements.iter();
    let known = statements.filter_map(|statement| equate_name(program, statement));
    UnknownDefine {
        name: excerpt(name),
        file: program.source.name.clone(),
        hint: suggestion(nearest(name, known)),
    }
}
