//! Each request about an open file, answered by `ide`.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, DocumentHighlight,
    DocumentHighlightKind, FoldingRange, FoldingRangeKind, Hover, HoverContents, MarkupContent,
    MarkupKind, Position, Range, TextEdit,
};
use serde_json::{Value, json};

use super::buffer::{Buffer, width};
use super::{INVALID_PARAMS, REQUEST_FAILED, Refusal, read};
use crate::asm::Class;
use crate::diagnostic::{Edit, Span};
use crate::hanoi::follow::prints_moves;
use crate::ide::{Document, Offered, SymbolKind};
use crate::protocol::view::{Margin, Margins};

type Answer = Result<Value, Refusal>;
type Feature = fn(&Buffer, &Document, Value) -> Answer;

const TOKEN_TYPES: [&str; 10] = [
    "function",
    "variable",
    "enumMember",
    "keyword",
    "macro",
    "number",
    "string",
    "operator",
    "comment",
    "type",
];

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "completionProvider": { "triggerCharacters": [",", ".", "#"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentFormattingProvider": true,
        "foldingRangeProvider": true,
        "inlayHintProvider": true,
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": ["definition"] },
            "full": true,
        },
    })
}

pub fn find(method: &str) -> Option<Feature> {
    Some(
        match method.strip_prefix("textDocument/").unwrap_or(method) {
            "hover" => hover,
            "completion" => completion,
            "definition" => |buffer, document, params| {
                Ok(json!(
                    document
                        .definition(cursor(buffer, &params)?)
                        .map(|span| buffer.location(span))
                ))
            },
            "references" => references,
            "documentHighlight" => highlights,
            "documentSymbol" => outline,
            "prepareRename" => |buffer, document, params| {
                Ok(json!(
                    buffer.range(
                        document
                            .renamable(cursor(buffer, &params)?)
                            .map_err(failed)?
                    )
                ))
            },
            "rename" => rename,
            "codeAction" => fixes,
            "formatting" => |buffer, document, _| Ok(json!(buffer.edits(&document.format()))),
            "foldingRange" => folds,
            "inlayHint" => hints,
            "semanticTokens/full" => tokens,
            "pep9/margins" => margins,
            _ => return None,
        },
    )
}

fn cursor(buffer: &Buffer, params: &Value) -> Result<u32, Refusal> {
    buffer.offset(read(params["position"].clone())?)
}

fn failed(error: impl ToString) -> Refusal {
    (REQUEST_FAILED, error.to_string())
}

fn workspace_edit(buffer: &Buffer, edits: &[Edit]) -> Value {
    json!({ "changes": { &buffer.opened.uri: buffer.edits(edits) } })
}

fn hover(buffer: &Buffer, document: &Document, params: Value) -> Answer {
    let hover = |(span, value): (Span, String)| Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::PlainText,
            value,
        }),
        range: Some(buffer.range(span)),
    };
    Ok(json!(document.hover(cursor(buffer, &params)?).map(hover)))
}

fn completion(buffer: &Buffer, document: &Document, params: Value) -> Answer {
    let (span, offered) = document.complete(cursor(buffer, &params)?);
    let range = buffer.range(span);
    let items = offered
        .into_iter()
        .enumerate()
        .map(|(rank, offer)| CompletionItem {
            kind: Some(match offer.kind {
                Offered::Mnemonic | Offered::Dot => CompletionItemKind::KEYWORD,
                Offered::Mode => CompletionItemKind::OPERATOR,
                Offered::Symbol => CompletionItemKind::VARIABLE,
                Offered::Tag => CompletionItemKind::TYPE_PARAMETER,
            }),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
                range,
                offer.text.clone(),
            ))),
            ..CompletionItem::new_simple(offer.text, offer.detail)
        });
    Ok(json!(items.collect::<Vec<_>>()))
}

fn references(buffer: &Buffer, document: &Document, params: Value) -> Answer {
    let found = document.references(cursor(buffer, &params)?).into_iter();
    let wanted = found
        .filter(|it| it.class != Class::Label || params["context"]["includeDeclaration"] != false);
    Ok(json!(
        wanted
            .map(|it| buffer.location(it.span))
            .collect::<Vec<_>>()
    ))
}

fn highlights(buffer: &Buffer, document: &Document, params: Value) -> Answer {
    let highlights = document
        .references(cursor(buffer, &params)?)
        .into_iter()
        .map(|it| DocumentHighlight {
            range: buffer.range(it.span),
            kind: Some(if it.class == Class::Label {
                DocumentHighlightKind::WRITE
            } else {
                DocumentHighlightKind::READ
            }),
        });
    Ok(json!(highlights.collect::<Vec<_>>()))
}

fn outline(buffer: &Buffer, document: &Document, _: Value) -> Answer {
    let source = document.source();
    let symbols = document.outline().into_iter().map(|entry| {
        let kind = match entry.kind {
            SymbolKind::Routine => lsp_types::SymbolKind::FUNCTION,
            SymbolKind::Label => lsp_types::SymbolKind::KEY,
            SymbolKind::Variable => lsp_types::SymbolKind::VARIABLE,
            SymbolKind::Constant => lsp_types::SymbolKind::CONSTANT,
        };
        let whole = source
            .span_of(source.line(entry.lines.0))
            .to(source.span_of(source.line(entry.lines.1)));
        json!({
            "name": source.slice(entry.name),
            "detail": entry.detail,
            "kind": kind,
            "range": buffer.range(whole),
            "selectionRange": buffer.range(entry.name),
        })
    });
    Ok(symbols.collect())
}

fn rename(buffer: &Buffer, document: &Document, params: Value) -> Answer {
    let name = params["newName"]
        .as_str()
        .ok_or((INVALID_PARAMS, "`newName` is missing".into()))?;
    Ok(workspace_edit(
        buffer,
        &document
            .rename(cursor(buffer, &params)?, name)
            .map_err(failed)?,
    ))
}

/// Those that mend a diagnostic on the lines of the range, or that change one of those lines.
fn fixes(buffer: &Buffer, _: &Document, params: Value) -> Answer {
    let Range { start, end } = read(params["range"].clone())?;
    let is_near = |span: Span| {
        buffer.position(span.start).line <= end.line && start.line <= buffer.position(span.end).line
    };
    let actions = buffer.diagnostics.iter().flat_map(|diagnostic| {
        let is_marked = diagnostic
            .labels
            .first()
            .is_some_and(|label| is_near(label.span));
        let fixes = diagnostic.fixes.iter().enumerate();
        fixes
            .filter(move |(_, fix)| is_marked || fix.edits.iter().any(|edit| is_near(edit.span)))
            .map(|(rank, fix)| {
                json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "diagnostics": [buffer.diagnostic(diagnostic)],
                    "edit": workspace_edit(buffer, &fix.edits),
                    "isPreferred": rank == 0,
                })
            })
    });
    Ok(actions.collect())
}

fn folds(_: &Buffer, document: &Document, _: Value) -> Answer {
    let fold = |(first, last, is_comment): (u32, u32, bool)| FoldingRange {
        start_line: first - 1,
        end_line: last - 1,
        kind: is_comment.then_some(FoldingRangeKind::Comment),
        ..FoldingRange::default()
    };
    Ok(json!(
        document.folds().into_iter().map(fold).collect::<Vec<_>>()
    ))
}

/// They stand at the end of the line, where they move no column.
fn hints(_: &Buffer, document: &Document, params: Value) -> Answer {
    let Range { start, end } = read(params["range"].clone())?;
    let margins = document
        .margins()
        .into_iter()
        .filter(|margin| (start.line..=end.line).contains(&(margin.line - 1)));
    let hints = margins.map(|margin| {
        let depth = margin
            .depth
            .map(|depth| format!(", stack {depth}"))
            .unwrap_or_default();
        let position = Position::new(margin.line - 1, width(document.source().line(margin.line)));
        let label = format!("{:04X}: {}{depth}", margin.address.0, margin.code);
        json!({ "position": position, "label": label, "paddingLeft": true })
    });
    Ok(hints.collect())
}

fn tokens(_: &Buffer, document: &Document, _: Value) -> Answer {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (line, class, text) in document.pieces() {
        let name = match class {
            Class::Label | Class::Symbol => match document.kind_of(text) {
                SymbolKind::Routine | SymbolKind::Label => "function",
                SymbolKind::Variable => "variable",
                SymbolKind::Constant => "enumMember",
            },
            Class::Mnemonic => "keyword",
            Class::Dot => "macro",
            Class::Number => "number",
            Class::Text => "string",
            Class::Mode => "operator",
            Class::Comment => "comment",
            Class::FormatTag | Class::SymbolTag => "type",
        };
        // Counting on from the last token keeps a long line from costing its square.
        let whole = document.source().line(line);
        let (from, offset) = (
            if line - 1 == last.line {
                last.character as usize
            } else {
                0
            },
            nom::Offset::offset(whole, text),
        );
        let kind = TOKEN_TYPES
            .iter()
            .position(|&known| known == name)
            .unwrap_or(0) as u32;
        data.extend([
            line - 1 - last.line,
            width(&whole[from..offset]),
            width(text),
            kind,
            u32::from(class == Class::Label),
        ]);
        last = Position::new(line - 1, offset as u32);
    }
    Ok(json!({ "data": data }))
}

fn margins(_: &Buffer, document: &Document, _: Value) -> Answer {
    Ok(json!(Margins {
        rows: Margin::of(document),
        hanoi: prints_moves(document.source().text())
    }))
}
