//! New values for `.EQUATE` symbols, given from outside the source.

use std::str::FromStr;

use thiserror::Error;

use super::statement::Fit;
use super::{Dot, Head, Literal, Program, Token, token};
use crate::text::{excerpt, nearest, suggestion};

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
        match token(value.trim()) {
            Ok(("", Token::Value(value))) if Head::Dot(Dot::Equate).fit(&value) == Fit::Good => {
                // The listing quotes characters from the source, where these are not.
                let is_number = matches!(value, Literal::Decimal(_));
                let value = if is_number {
                    value
                } else {
                    Literal::Hex(value.word().ok_or(BadDefine)?.into())
                };
                Ok(Self {
                    name: name.trim().into(),
                    value,
                })
            }
            _ => Err(BadDefine),
        }
    }
}

pub fn apply(program: &mut Program, defines: &[Define]) -> Result<(), UnknownDefine> {
    let Program {
        source, statements, ..
    } = program;
    for Define { name, value } in defines {
        let mut equates = statements
            .iter_mut()
            .filter(|statement| statement.is(Dot::Equate));
        let Some(statement) = equates.find(|statement| {
            statement
                .label
                .is_some_and(|label| source.slice(label) == name)
        }) else {
            let labels = statements
                .iter()
                .filter(|statement| statement.is(Dot::Equate))
                .filter_map(|it| it.label);
            let hint = suggestion(nearest(name, labels.map(|label| source.slice(label))));
            return Err(UnknownDefine {
                name: excerpt(name),
                file: source.name.clone(),
                hint,
            });
        };
        statement.value = value.word().unwrap_or(0);
        statement.operand = statement
            .operand
            .take()
            .map(|(_, span)| (value.clone(), span));
    }
    Ok(())
}
