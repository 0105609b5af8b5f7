//! The colours of a file.

use lsp_types::{
    SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens, SemanticTokensLegend,
};
use serde_json::Value;

use super::Answer;
use super::buffer::{Buffer, width};
use super::wire::Reply;
use crate::asm::Class;
use crate::ide::{Document, SymbolKind};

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

fn type_index(document: &Document, class: Class, text: &str) -> u32 {
    let wanted = match class {
        Class::Label | Class::Symbol => match document.kind_of(text) {
            SymbolKind::Routine | SymbolKind::Label => SemanticTokenType::FUNCTION,
            SymbolKind::Variable => SemanticTokenType::VARIABLE,
            SymbolKind::Constant => SemanticTokenType::ENUM_MEMBER,
        },
        Class::Mnemonic => SemanticTokenType::KEYWORD,
        Class::Dot => SemanticTokenType::MACRO,
        Class::Number => SemanticTokenType::NUMBER,
        Class::Text => SemanticTokenType::STRING,
        Class::Mode => SemanticTokenType::OPERATOR,
        Class::Comment => SemanticTokenType::COMMENT,
        Class::FormatTag | Class::SymbolTag => SemanticTokenType::TYPE,
    };
    TYPES.iter().position(|known| *known == wanted).unwrap_or(0) as u32
}

/// Each token is placed from the start of the one before it.
pub fn tokens(_: &Buffer, document: &Document, _: &Value) -> Answer {
    let mut data = Vec::new();
    let mut last_line = 1;
    let mut last_offset = 0;

    for (line, class, text) in document.pieces() {
        let whole = document.source().line(line);
        let offset = nom::Offset::offset(whole, text);
        let from = if line == last_line { last_offset } else { 0 };
        data.push(SemanticToken {
            delta_line: line - last_line,
            delta_start: width(&whole[from..offset]),
            length: width(text),
            token_type: type_index(document, class, text),
            token_modifiers_bitset: u32::from(class == Class::Label),
        });
        last_line = line;
        last_offset = offset;
    }

    Ok(Reply::Tokens(SemanticTokens {
        result_id: None,
        data,
    }))
}
