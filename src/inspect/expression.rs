//! The syntax of expressions, which is C's as far as it goes.

use std::str::FromStr;

use nom::bytes::complete::take_while1;
use nom::{IResult, Parser};
use thiserror::Error;

use super::CpuPart;
use crate::asm::{Literal, Token, is_name_char, token};
use crate::isa::{Mode, Width};
use crate::text::excerpt;

/// Both bound the recursion of parsing and evaluating.
const LONGEST: usize = 400;
const DEEPEST: usize = 40;

#[derive(Clone, Debug)]
pub enum Expression {
    Number(i32),
    Cpu(CpuPart),
    Name(String),
    Index(Box<Self>, Box<Self>),
    Field(Box<Self>, String),
    AddressOf(Box<Self>),
    /// The word or the byte at an address.
    At(Width, Box<Self>),
    /// As an instruction writes it: `sum,s`.
    Operand(Box<Self>, Mode),
    Binary(Box<Self>, Operator, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    LessOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
    BitOr,
    BitAnd,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Each operator with how tightly it binds. A spelling comes before any that it starts with.
const OPERATORS: [(&str, Operator, u8); 15] = [
    ("||", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("==", Operator::Equal, 3),
    ("!=", Operator::NotEqual, 3),
    ("<=", Operator::LessOrEqual, 4),
    (">=", Operator::GreaterOrEqual, 4),
    ("<", Operator::Less, 4),
    (">", Operator::Greater, 4),
    ("|", Operator::BitOr, 5),
    ("&", Operator::BitAnd, 6),
    ("+", Operator::Add, 7),
    ("-", Operator::Subtract, 7),
    ("*", Operator::Multiply, 8),
    ("/", Operator::Divide, 8),
    ("%", Operator::Remainder, 8),
];

#[derive(Debug, Error)]
pub enum SyntaxError {
    #[error("expected {0} at the end of the expression")]
    Unfinished(&'static str),
    #[error("expected {0}, found `{1}`")]
    Unexpected(&'static str, String),
    #[error("there is no register `${0}`; there are $a $x $sp $pc $n $z $v $c")]
    NoRegister(String),
    #[error("`{0}` does not fit in 16 bits")]
    TooLarge(String),
    #[error("the expression is too long")]
    TooLong,
}

impl FromStr for Expression {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        if text.len() > LONGEST {
            return Err(SyntaxError::TooLong);
        }
        let mut reader = Reader {
            unread: text.trim(),
        };
        let expression = reader.binary(0, 0)?;
        if reader.unread.is_empty() {
            Ok(expression)
        } else {
            Err(reader.expected("an operator"))
        }
    }
}

impl Expression {
    /// The symbols that it uses as variables or constants.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Number(_) | Self::Cpu(_) => Vec::new(),
            Self::Name(name) => vec![name],
            Self::Field(inner, _)
            | Self::AddressOf(inner)
            | Self::At(_, inner)
            | Self::Operand(inner, _) => inner.names(),
            Self::Index(left, right) | Self::Binary(left, _, right) => {
                [left.names(), right.names()].concat()
            }
        }
    }
}

struct Reader<'t> {
    unread: &'t str,
}

type Parsed = Result<Expression, SyntaxError>;

impl<'t> Reader<'t> {
    /// Operators that bind more tightly than `loosest`.
    fn binary(&mut self, loosest: u8, depth: usize) -> Parsed {
        let mut left = self.unary(depth)?;
        loop {
            let next = OPERATORS
                .into_iter()
                .find(|(spelling, ..)| self.unread.starts_with(spelling));
            let Some((spelling, operator, binding)) =
                next.filter(|&(.., binding)| binding > loosest)
            else {
                return Ok(left);
            };
            self.accept(spelling);
            left = Expression::Binary(
                left.into(),
                operator,
                self.binary(binding, depth + 1)?.into(),
            );
        }
    }

    fn unary(&mut self, depth: usize) -> Parsed {
        let from_zero = |operator: Operator, right: Expression| {
            Expression::Binary(Expression::Number(0).into(), operator, right.into())
        };
        Ok(if depth > DEEPEST {
            return Err(SyntaxError::TooLong);
        } else if self.accept("-") {
            match self.unary(depth + 1)? {
                Expression::Operand(offset, mode) if matches!(*offset, Expression::Number(_)) => {
                    Expression::Operand(from_zero(Operator::Subtract, *offset).into(), mode)
                }
                other => from_zero(Operator::Subtract, other),
            }
        } else if self.accept("!") {
            from_zero(Operator::Equal, self.unary(depth + 1)?)
        } else if self.accept("&") {
            Expression::AddressOf(self.unary(depth + 1)?.into())
        } else if self.accept("*") {
            let is_byte = ["(char*)", "(char *)", "(byte*)", "(byte *)"]
                .into_iter()
                .any(|cast| self.accept(cast));
            Expression::At(
                if is_byte { Width::Byte } else { Width::Word },
                self.unary(depth + 1)?.into(),
            )
        } else {
            self.postfix(depth)?
        })
    }

    fn postfix(&mut self, depth: usize) -> Parsed {
        let mut expression = self.primary(depth)?;
        if let Ok((after, Token::Mode(mode))) = token(self.unread) {
            (expression, self.unread) = (
                Expression::Operand(expression.into(), mode),
                after.trim_start(),
            );
        }
        loop {
            expression = if self.accept("[") {
                Expression::Index(expression.into(), self.enclosed("]", "`]`", depth)?.into())
            } else if self.accept(".") || self.accept("->") {
                Expression::Field(expression.into(), self.name("a field's name")?.into())
            } else {
                return Ok(expression);
            };
        }
    }

    fn primary(&mut self, depth: usize) -> Parsed {
        if self.accept("(") {
            return self.enclosed(")", "`)`", depth);
        }
        if self.accept("$") {
            let name = self.name("a register's name")?;
            return CpuPart::named(name)
                .map(Expression::Cpu)
                .ok_or_else(|| SyntaxError::NoRegister(excerpt(name)));
        }
        let Ok((after, Token::Value(value))) = token(self.unread) else {
            return Err(self.expected("a value"));
        };
        let text = &self.unread[..self.unread.len() - after.len()];
        self.unread = after.trim_start();
        match value {
            Literal::Symbol => Ok(Expression::Name(text.into())),
            Literal::Decimal(number @ ..=0xFFFF) | Literal::Hex(number @ ..=0xFFFF) => {
                Ok(Expression::Number(number))
            }
            Literal::Character(byte) => Ok(Expression::Number(byte.into())),
            Literal::String(ref bytes) if bytes.len() <= 2 => {
                Ok(Expression::Number(value.word().unwrap_or(0).into()))
            }
            _ => Err(SyntaxError::TooLarge(excerpt(text))),
        }
    }

    fn enclosed(&mut self, close: &str, described: &'static str, depth: usize) -> Parsed {
        let inner = self.binary(0, depth + 1)?;
        if self.accept(close) {
            Ok(inner)
        } else {
            Err(self.expected(described))
        }
    }

    fn name(&mut self, described: &'static str) -> Result<&'t str, SyntaxError> {
        let parsed: IResult<&str, &str> = take_while1(is_name_char).parse(self.unread);
        let (after, name) = parsed.map_err(|_| self.expected(described))?;
        self.unread = after.trim_start();
        Ok(name)
    }

    fn accept(&mut self, spelling: &str) -> bool {
        let after = self.unread.strip_prefix(spelling);
        self.unread = after.map_or(self.unread, str::trim_start);
        after.is_some()
    }

    fn expected(&self, what: &'static str) -> SyntaxError {
        if self.unread.is_empty() {
            SyntaxError::Unfinished(what)
        } else {
            SyntaxError::Unexpected(what, excerpt(self.unread))
        }
    }
}
