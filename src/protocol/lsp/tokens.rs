//! The colours of a file.

use lsp_types::{
    SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens, SemanticTokensLegend,
};
use serde_json::Value;

use super::Answer;
use super::buffer::{Buffer, width};
use super::wire::Reply;
use crate::asm::Class;
use crate::diagnostic::Source;
use crate::ide::{Document, MicroDocument, SymbolKind};

/// A token names its type by an index into this.
const TYPES: [SemanticTokenType; 10] = [
    SemanticTokenType::FUNCTION,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::KEYWORD,
    SemanticTokenType::MACRO,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::OPERATOR,
    SemanticTokenType::COMMENT,
    SemanticTokenType::TYPE,
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.into(),
        token_modifiers: vec![SemanticTokenModifier::DEFINITION],
    }
}

fn type_of_class(class: Class) -> SemanticTokenType {
    match class {
        Class::Label => SemanticTokenType::FUNCTION,
        Class::Symbol => SemanticTokenType::VARIABLE,
        Class::Mnemonic => SemanticTokenType::KEYWORD,
        Class::Dot => SemanticTokenType::MACRO,
        Class::Number => SemanticTokenType::NUMBER,
        Class::Text => SemanticTokenType::STRING,
        Class::Mode => SemanticTokenType::OPERATOR,
        Class::Comment => SemanticTokenType::COMMENT,
        Class::FormatTag | Class::SymbolTag => SemanticTokenType::TYPE,
    }
}

fn type_of_symbol(kind: SymbolKind) -> SemanticTokenType {
    match kind {
        SymbolKind::Routine | SymbolKind::Label => SemanticTokenType::FUNCTION,
        SymbolKind::Variable => SemanticTokenType::VARIABLE,
        SymbolKind::Constant => SemanticTokenType::ENUM_MEMBER,
    }
}

struct Piece<'s> {
    line: u32,
    text: &'s str,
    kind: SemanticTokenType,
    is_definition: bool,
}

pub fn tokens(_: &Buffer, document: &Document, _: &Value) -> Answer {
    let piece = |(line, class, text)| Piece {
        line,
        text,
        kind: match class {
            Class::Label | Class::Symbol => type_of_symbol(document.kind_of(text)),
            _ => type_of_class(class),
        },
        is_definition: class == Class::Label,
    };
    Ok(encode(document.source(), document.pieces().map(piece)))
}

pub fn of_microcode(document: &MicroDocument) -> Reply {
    let piece = |(line, class, text)| Piece {
        line,
        text,
        kind: type_of_class(class),
        is_definition: false,
    };
    encode(document.source(), document.pieces().map(piece))
}

/// Each token is placed from the start of the one before it.
fn encode<'s>(source: &Source, pieces: impl Iterator<Item = Piece<'s>>) -> Reply {
    let mut data = Vec::new();
    let mut last_line = 1;
    let mut last_offset = 0;

    for piece in pieces {
        let whole = source.line(piece.line);
        let offset = nom::Offset::offset(whole, piece.text);
        let from = if piece.line == last_line {
            last_offset
        } else {
            0
        };
        let index = TYPES.iter().position(|known| *known == piece.kind);

        data.push(SemanticToken {
            delta_line: piece.line - last_line,
            delta_start: width(&whole[from..offset]),
            length: width(piece.text),
            token_type: index.unwrap_or(0) as u32,
            token_modifiers_bitset: u32::from(piece.is_definition),
        });
        last_line = piece.line;
        last_offset = offset;
    }

    Reply::Tokens(SemanticTokens {
        result_id: None,
        data,
    })
}
