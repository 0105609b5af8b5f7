//! The requests about an open file of microcode.

use lsp_types::{CompletionItem, TextEdit};
use serde_json::Value;

use super::buffer::Buffer;
use super::features::{cursor, plain_hover};
use super::wire::{InRange, Reply, read};
use super::{Answer, actions, tokens};
use crate::ide::MicroDocument;

/// Microcode has no symbols, so the other features have nothing to say.
pub fn answer(method: &str, buffer: &Buffer, document: &MicroDocument, params: &Value) -> Answer {
    Ok(
        match method.strip_prefix("textDocument/").unwrap_or(method) {
            "hover" => plain_hover(buffer, document.hover(cursor(buffer, params)?)),
            "completion" => completions(buffer, document, cursor(buffer, params)?),
            "formatting" => Reply::Formatted(buffer.edits(&document.format())),
            "semanticTokens/full" => tokens::of_microcode(document),
            "codeAction" => {
                let InRange { range } = read(params)?;
                Reply::Actions(actions::fixes(buffer, range, |_, _| true))
            }
            _ => Reply::Null,
        },
    )
}

fn completions(buffer: &Buffer, document: &MicroDocument, offset: u32) -> Reply {
    let (span, offers) = document.complete(offset);
    let range = buffer.range(span);

    let mut items = Vec::new();
    for (rank, offer) in offers.into_iter().enumerate() {
        items.push(CompletionItem {
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(TextEdit::new(range, offer.text.clone()).into()),
            ..CompletionItem::new_simple(offer.text, offer.detail)
        });
    }
    Reply::Completions(items)
}
