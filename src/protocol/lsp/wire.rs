//! The messages that `lsp-types` lacks, or that hold a URI.

use std::collections::BTreeMap;

use lsp_types::{
    CodeActionKind, CodeActionTriggerKind, CompletionItem, DocumentHighlight, DocumentSymbol,
    FoldingRange, Hover, InitializeResult, InlayHint, LogMessageParams, Position, Range,
    SemanticTokens, ShowMessageParams, TextDocumentContentChangeEvent, TextEdit,
};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Suite;
use super::error::ServerError;
use crate::protocol::to_json;
use crate::protocol::view::Margins;

/// Kept as the editor wrote it. The parser of `lsp-types` refuses the `[` or
/// `^` that some leave unescaped in a file's name.
pub type Uri = String;

/// A request, a notification or a response.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Incoming {
    #[serde(deserialize_with = "present")]
    pub id: Option<Value>,
    pub method: Option<String>,
    pub params: Value,
    #[serde(deserialize_with = "present")]
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

impl Incoming {
    pub fn is_response(&self) -> bool {
        self.result.is_some() || self.error.is_some()
    }
}

/// For a field where `null` does not mean that it is absent.
fn present<'d, T: Deserialize<'d>, D: Deserializer<'d>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

pub fn read<T: DeserializeOwned>(params: &Value) -> Result<T, ServerError> {
    T::deserialize(params).map_err(ServerError::BadParams)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    pub root_uri: Option<Uri>,
    pub workspace_folders: Option<Vec<Named>>,
    pub initialization_options: Value,
}

#[derive(Deserialize)]
pub struct Named {
    pub uri: Uri,
}

/// What every message about one file has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct About<Item = Named> {
    pub text_document: Item,
}

#[derive(Deserialize)]
pub struct OpenedItem {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChange {
    pub text_document: Versioned,
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
pub struct Versioned {
    pub uri: Uri,
    pub version: i32,
}

#[derive(Deserialize)]
pub struct DidChangeConfiguration {
    #[serde(default)]
    pub settings: Value,
}

#[derive(Deserialize)]
pub struct AtCursor {
    pub position: Position,
}

#[derive(Deserialize)]
pub struct InRange {
    pub range: Range,
}

#[derive(Deserialize)]
pub struct CodeActions {
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionContext {
    pub only: Option<Vec<CodeActionKind>>,
    pub trigger_kind: Option<CodeActionTriggerKind>,
}

#[derive(Deserialize)]
pub struct References {
    pub position: Position,
    #[serde(default)]
    pub context: ReferenceContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReferenceContext {
    pub include_declaration: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rename {
    pub position: Position,
    pub new_name: String,
}

/// The result of a request.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Null,
    Initialized(Box<InitializeResult>),
    Hover(Option<Hover>),
    Completions(Vec<CompletionItem>),
    Definition(Option<Location>),
    References(Vec<Location>),
    Highlights(Vec<DocumentHighlight>),
    Outline(Vec<DocumentSymbol>),
    Renamable(Range),
    Renamed(WorkspaceEdit),
    Actions(Vec<CodeAction>),
    Formatted(Vec<TextEdit>),
    Folds(Vec<FoldingRange>),
    Hints(Vec<InlayHint>),
    Tokens(SemanticTokens),
    Margins(Margins),
    Suite(Suite),
}

#[derive(Serialize)]
pub struct Location {
    pub uri: Uri,
    pub range: Range,
}

#[derive(Serialize)]
pub struct WorkspaceEdit {
    pub changes: BTreeMap<Uri, Vec<TextEdit>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeAction {
    pub title: String,
    pub kind: CodeActionKind,
    pub diagnostics: Vec<ShownDiagnostic>,
    #[serde(flatten)]
    pub effect: Effect,
    pub is_preferred: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    Edit(WorkspaceEdit),
    Disabled { reason: String },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownDiagnostic {
    #[serde(flatten)]
    pub own: lsp_types::Diagnostic,
    pub related_information: Vec<Related>,
    /// Not of the protocol. A client may keep it back while its lines are being written.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_unfinished: bool,
}

#[derive(Serialize)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

#[derive(Serialize)]
#[serde(tag = "method", content = "params")]
pub enum Notification {
    #[serde(rename = "textDocument/publishDiagnostics")]
    Diagnostics {
        uri: Uri,
        #[serde(skip_serializing_if = "Option::is_none")]
        version: Option<i32>,
        diagnostics: Vec<ShownDiagnostic>,
    },
    #[serde(rename = "window/showMessage")]
    Show(ShowMessageParams),
    #[serde(rename = "window/logMessage")]
    Log(LogMessageParams),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outgoing {
    Success { id: Value, result: Reply },
    Failure { id: Value, error: Refusal },
    Notification(Notification),
}

#[derive(Serialize)]
pub struct Refusal {
    code: i32,
    message: String,
}

#[derive(Serialize)]
struct Envelope {
    jsonrpc: &'static str,
    #[serde(flatten)]
    message: Outgoing,
}

impl Outgoing {
    pub fn response(id: Value, outcome: Result<Reply, ServerError>) -> Self {
        match outcome {
            Ok(result) => Self::Success { id, result },
            Err(why) => {
                let error = Refusal {
                    code: why.code(),
                    message: why.to_string(),
                };
                Self::Failure { id, error }
            }
        }
    }

    pub fn into_json(self) -> String {
        to_json(&Envelope {
            jsonrpc: "2.0",
            message: self,
        })
    }
}
