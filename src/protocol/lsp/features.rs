//! Each request about an open file, answered by `ide`.
//!
//! To add one, name it in `capabilities` and in `find`, and give its result a
//! variant of `Reply`.

use lsp_types::{
    CodeActionOptions, CompletionItem, CompletionItemKind, CompletionOptions, DocumentHighlight,
    DocumentHighlightKind, DocumentSymbol, FoldingRange, FoldingRangeKind, Hover, HoverContents,
    InlayHint, MarkupContent, MarkupKind, OneOf, Position, PositionEncodingKind, RenameOptions,
    SemanticTokensFullOptions, SemanticTokensOptions, ServerCapabilities, TextDocumentSyncKind,
    TextDocumentSyncOptions, TextEdit,
};
use serde_json::Value;

use super::buffer::{Buffer, width};
use super::error::ServerError;
use super::wire::{AtCursor, InRange, References, Rename, Reply, read};
use super::{Answer, actions, tokens};
use crate::asm::Class;
use crate::diagnostic::Span;
use crate::ide::{Document, Offered, SymbolKind};
use crate::protocol::view::{Margin, Margins};

type Feature = fn(&Buffer, &Document, &Value) -> Answer;

pub fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some([",", ".", "#"].map(String::from).into()),
        ..Default::default()
    };
    let rename = RenameOptions {
        prepare_provider: Some(true),
        work_done_progress_options: Default::default(),
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(actions::KINDS.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: tokens::legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };

    ServerCapabilities {
        position_encoding: Some(PositionEncodingKind::UTF16),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(completion),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        code_action_provider: Some(actions.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    }
}

pub fn find(method: &str) -> Option<Feature> {
    let feature: Feature = match method.strip_prefix("textDocument/").unwrap_or(method) {
        "hover" => hover,
        "completion" => completion,
        "definition" => definition,
        "references" => references,
        "documentHighlight" => highlights,
        "documentSymbol" => outline,
        "prepareRename" => renamable,
        "rename" => rename,
        "codeAction" => actions::actions,
        "formatting" => format,
        "foldingRange" => folds,
        "inlayHint" => hints,
        "semanticTokens/full" => tokens::tokens,
        "pep9/margins" => margins,
        _ => return None,
    };
    Some(feature)
}

pub fn cursor(buffer: &Buffer, params: &Value) -> Result<u32, ServerError> {
    buffer.offset(read::<AtCursor>(params)?.position)
}

fn hover(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    Ok(plain_hover(buffer, document.hover(cursor(buffer, params)?)))
}

pub fn plain_hover(buffer: &Buffer, found: Option<(Span, String)>) -> Reply {
    let hover = found.map(|(span, value)| Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::PlainText,
            value,
        }),
        range: Some(buffer.range(span)),
    });
    Reply::Hover(hover)
}

fn completion(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let (span, offers) = document.complete(cursor(buffer, params)?);
    let range = buffer.range(span);

    let mut items = Vec::new();
    for (rank, offer) in offers.into_iter().enumerate() {
        let kind = match offer.kind {
            Offered::Mnemonic | Offered::Dot => CompletionItemKind::KEYWORD,
            Offered::Mode => CompletionItemKind::OPERATOR,
            Offered::Symbol => CompletionItemKind::VARIABLE,
            Offered::Tag => CompletionItemKind::TYPE_PARAMETER,
        };
        items.push(CompletionItem {
            kind: Some(kind),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(TextEdit::new(range, offer.text.clone()).into()),
            ..CompletionItem::new_simple(offer.text, offer.detail)
        });
    }
    Ok(Reply::Completions(items))
}

fn definition(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let span = document.definition(cursor(buffer, params)?);
    Ok(Reply::Definition(span.map(|span| buffer.location(span))))
}

fn references(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let References { position, context } = read(params)?;
    let mut found = document.references(buffer.offset(position)?);
    if context.include_declaration == Some(false) {
        found.retain(|occurrence| occurrence.class != Class::Label);
    }

    let locations = found.iter().map(|found| buffer.location(found.span));
    Ok(Reply::References(locations.collect()))
}

fn highlights(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let mut highlights = Vec::new();
    for occurrence in document.references(cursor(buffer, params)?) {
        let kind = match occurrence.class {
            Class::Label => DocumentHighlightKind::WRITE,
            _ => DocumentHighlightKind::READ,
        };
        highlights.push(DocumentHighlight {
            range: buffer.range(occurrence.span),
            kind: Some(kind),
        });
    }
    Ok(Reply::Highlights(highlights))
}

fn outline(buffer: &Buffer, document: &Document, _: &Value) -> Answer {
    let source = document.source();
    let span_of_line = |number| source.span_of(source.line(number));

    let mut symbols = Vec::new();
    for entry in document.outline() {
        let kind = match entry.kind {
            SymbolKind::Routine => lsp_types::SymbolKind::FUNCTION,
            SymbolKind::Label => lsp_types::SymbolKind::KEY,
            SymbolKind::Variable => lsp_types::SymbolKind::VARIABLE,
            SymbolKind::Constant => lsp_types::SymbolKind::CONSTANT,
        };
        let (first, last) = entry.lines;
        #[expect(deprecated, reason = "the type has no way to leave the field out")]
        symbols.push(DocumentSymbol {
            name: source.slice(entry.name).into(),
            detail: Some(entry.detail),
            kind,
            range: buffer.range(span_of_line(first).to(span_of_line(last))),
            selection_range: buffer.range(entry.name),
            tags: None,
            deprecated: None,
            children: None,
        });
    }
    Ok(Reply::Outline(symbols))
}

fn renamable(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let span = document.renamable(cursor(buffer, params)?)?;
    Ok(Reply::Renamable(buffer.range(span)))
}

fn rename(buffer: &Buffer, document: &Document, params: &Value) -> Answer {
    let Rename { position, new_name } = read(params)?;
    let edits = document.rename(buffer.offset(position)?, &new_name)?;
    Ok(Reply::Renamed(buffer.workspace_edit(&edits)))
}

fn format(buffer: &Buffer, document: &Document, _: &Value) -> Answer {
    Ok(Reply::Formatted(buffer.edits(&document.format())))
}

fn folds(_: &Buffer, document: &Document, _: &Value) -> Answer {
    let mut folds = Vec::new();
    for (first, last, is_comment) in document.folds() {
        folds.push(FoldingRange {
            start_line: first - 1,
            end_line: last - 1,
            kind: is_comment.then_some(FoldingRangeKind::Comment),
            ..FoldingRange::default()
        });
    }
    Ok(Reply::Folds(folds))
}

/// They stand at the end of the line, where they move no column.
fn hints(_: &Buffer, document: &Document, params: &Value) -> Answer {
    let InRange { range } = read(params)?;

    let mut hints = Vec::new();
    for margin in document.margins() {
        let end_of_line = width(document.source().line(margin.line));
        let position = Position::new(margin.line - 1, end_of_line);
        if !(range.start.line..=range.end.line).contains(&position.line) {
            continue;
        }

        let mut label = format!("{:04X}: {}", margin.address.0, margin.code);
        if let Some(depth) = margin.depth {
            label += &format!(", stack {depth}");
        }
        hints.push(InlayHint {
            position,
            label: label.into(),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            tooltip: None,
            data: None,
        });
    }
    Ok(Reply::Hints(hints))
}

fn margins(_: &Buffer, document: &Document, _: &Value) -> Answer {
    Ok(Reply::Margins(Margins {
        rows: Margin::of(document),
    }))
}
