//! The pieces of a line, for colouring. Any line has them, however wrong it is.

use super::line::UnitSide;
use super::token::{TokenKind, Tokens, split_number};
use crate::asm::Class;
use crate::micro::signal::Name;
use crate::micro::state::Register;

/// In order, and in the assembler's classes, so that both languages share their colours.
/// Marks and unknown words are left out.
pub fn pieces(line: &str) -> Vec<(Class, &str)> {
    let (number, after_number) = split_number(line);
    // Like a comment, the number of a cycle means nothing.
    let mut pieces = Vec::from_iter(number.map(|text| (Class::Comment, text)));

    let mut tokens = Tokens::new(after_number);
    let is_unit_line = UnitSide::opening(tokens).is_some();
    if is_unit_line {
        pieces.extend(tokens.take().map(|keyword| (Class::Dot, keyword.text)));
    }

    while let Some(token) = tokens.take() {
        let class = match token.kind {
            TokenKind::Number => Some(Class::Number),
            TokenKind::Word if is_unit_line => class_in_unit_line(token.text),
            TokenKind::Word => class_in_cycle(token.text),
            _ => None,
        };
        pieces.extend(class.map(|class| (class, token.text)));
    }

    pieces.extend(tokens.comment().map(|text| (Class::Comment, text)));
    pieces
}

fn class_in_unit_line(word: &str) -> Option<Class> {
    let is_field = Register::find(word).is_some() || word.eq_ignore_ascii_case("Mem");
    is_field.then_some(Class::Symbol)
}

fn class_in_cycle(word: &str) -> Option<Class> {
    match Name::find(word)? {
        Name::Signal(_) => Some(Class::Mnemonic),
        Name::Clock(_) => Some(Class::Label),
    }
}
