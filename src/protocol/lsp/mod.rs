//! The language server.

mod buffer;
mod features;

use std::collections::BTreeMap;

use buffer::{Buffer, Opened};
use lsp_types::TextDocumentContentChangeEvent;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Files, MachineOptions};
use crate::image::Setup;
use crate::lint::Kind;
use crate::text::Language;

/// A JSON-RPC error's code and message.
type Refusal = (i32, String);

/// Kept as the editor wrote it. A strict parser would refuse the `[` or `^` that some leave unescaped in a file's name.
type Uri = String;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const NOT_INITIALIZED: i32 = -32002;
const REQUEST_FAILED: i32 = -32803;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

pub struct LanguageServer {
    files: Files,
    phase: Phase,
    /// Set by `exit`: whether `shutdown` came first.
    pub exit: Option<bool>,
    /// What a relative path in the settings starts from.
    root: Option<String>,
    settings: MachineOptions,
    setup: Setup,
    allowed: Vec<Kind>,
    buffers: BTreeMap<Uri, Buffer>,
    notifications: Vec<Value>,
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|error| (INVALID_PARAMS, error.to_string()))
}

/// The path of a `file:` URI.
fn path_of(uri: &str) -> String {
    let rest = uri.split_once(':').map_or(uri, |(_, rest)| rest);
    let escaped = rest
        .strip_prefix("//")
        .map_or(rest, |rest| rest.trim_start_matches(|c| c != '/'));
    let mut parts = escaped.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        match part
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    let path = String::from_utf8_lossy(&bytes);
    // On Windows it is `/c:/...`.
    path.strip_prefix('/')
        .filter(|rest| rest.get(1..2) == Some(":"))
        .unwrap_or(&path)
        .into()
}

impl LanguageServer {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            phase: Phase::New,
            exit: None,
            root: None,
            settings: MachineOptions::default(),
            setup: Setup::default(),
            allowed: Vec::new(),
            buffers: BTreeMap::new(),
            notifications: Vec::new(),
        }
    }

    pub fn handle(&mut self, message: &str) -> Vec<String> {
        let reply = match serde_json::from_str::<Value>(message) {
            Err(error) => Some((Value::Null, Err((PARSE_ERROR, error.to_string())))),
            Ok(message) => self.dispatch(message),
        };
        let reply = reply.map(|(id, outcome)| match outcome {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err((code, message)) => {
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
            }
        });
        reply
            .into_iter()
            .chain(self.notifications.drain(..))
            .map(|message| message.to_string())
            .collect()
    }

    fn dispatch(&mut self, mut message: Value) -> Option<(Value, Result<Value, Refusal>)> {
        let (id, params) = (
            message.get("id").cloned(),
            message
                .get_mut("params")
                .map(Value::take)
                .unwrap_or_default(),
        );
        match (message["method"].as_str(), id) {
            (Some(method), Some(id)) => Some((id, self.request(method, params))),
            (Some(method), None) => {
                if let Err((_, why)) = self.notice(method, params) {
                    self.notify(
                        "window/logMessage",
                        json!({ "type": 1, "message": format!("{method}: {why}") }),
                    );
                }
                None
            }
            (None, _) if message.get("result").or(message.get("error")).is_some() => None,
            (None, id) => Some((
                id.unwrap_or_default(),
                Err((INVALID_REQUEST, "a message needs a `method`".into())),
            )),
        }
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.notifications
            .push(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (self.phase, method) {
            (Phase::New, "initialize") => {
                let root = params["rootUri"]
                    .as_str()
                    .or(params["workspaceFolders"][0]["uri"].as_str());
                (self.phase, self.root) = (Phase::Serving, root.map(path_of));
                self.configure(&params["initializationOptions"]);
                let server = json!({ "name": "pep9", "version": env!("CARGO_PKG_VERSION") });
                Ok(json!({ "capabilities": features::capabilities(), "serverInfo": server }))
            }
            (Phase::New, _) => Err((NOT_INITIALIZED, "`initialize` must come first".into())),
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((INVALID_REQUEST, format!("it is too late for `{method}`")))
            }
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ => {
                let feature = features::find(method)
                    .ok_or_else(|| (METHOD_NOT_FOUND, format!("`{method}` is not supported")))?;
                let uri: Uri = read(params["textDocument"]["uri"].clone())?;
                let buffer = self
                    .buffers
                    .get(&uri)
                    .ok_or_else(|| (INVALID_PARAMS, format!("{uri} is not open")))?;
                buffer
                    .document
                    .as_ref()
                    .map_or(Ok(Value::Null), |document| {
                        feature(buffer, document, params)
                    })
            }
        }
    }

    fn notice(&mut self, method: &str, mut params: Value) -> Result<(), Refusal> {
        let mut field = |path: &str| {
            params
                .pointer_mut(path)
                .map(Value::take)
                .unwrap_or_default()
        };
        let (uri, version) = (
            read::<Uri>(field("/textDocument/uri")),
            read(field("/textDocument/version")),
        );
        match method {
            "exit" => self.exit = Some(self.phase == Phase::ShutDown),
            _ if self.phase != Phase::Serving => {}
            "textDocument/didOpen" => {
                let uri = uri?;
                let is_object = field("/textDocument/languageId") == "pep9-object"
                    || Language::named(&path_of(&uri)) == Some(Language::Object);
                self.update(
                    Opened {
                        uri,
                        version: version?,
                        is_object,
                    },
                    read(field("/textDocument/text"))?,
                );
            }
            "textDocument/didChange" => {
                let (uri, changes): (_, Vec<TextDocumentContentChangeEvent>) =
                    (uri?, read(field("/contentChanges"))?);
                let buffer = self
                    .buffers
                    .get(&uri)
                    .ok_or((INVALID_PARAMS, "the file is not open".into()))?;
                let text = changes
                    .into_iter()
                    .try_fold(buffer.text.clone(), buffer::apply)?;
                self.update(
                    Opened {
                        uri,
                        version: version?,
                        ..buffer.opened
                    },
                    text,
                );
            }
            "textDocument/didClose" => {
                let uri = uri?;
                self.buffers.remove(&uri);
                self.notify(
                    "textDocument/publishDiagnostics",
                    json!({ "uri": uri, "diagnostics": [] }),
                );
            }
            // It may be the operating system that was saved.
            "textDocument/didSave" if !self.settings.os.is_empty() => self.reload(),
            "workspace/didChangeConfiguration" => self.configure(&field("/settings")),
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, opened: Opened, text: String) {
        let (uri, version) = (opened.uri.clone(), opened.version);
        let buffer = Buffer::new(opened, text, &self.setup, &self.allowed);
        let diagnostics: Vec<_> = buffer
            .diagnostics
            .iter()
            .map(|diagnostic| buffer.diagnostic(diagnostic))
            .collect();
        self.notify(
            "textDocument/publishDiagnostics",
            json!({ "uri": uri, "version": version, "diagnostics": diagnostics }),
        );
        self.buffers.insert(uri, buffer);
    }

    /// Settings come bare, or under `pep9`.
    fn configure(&mut self, given: &Value) {
        let given = given.get("pep9").unwrap_or(given);
        if given.as_object().is_none_or(|given| given.is_empty()) {
            return;
        }
        self.allowed.clear();
        let allow = &given["allow"];
        for name in allow
            .as_array()
            .map_or(std::slice::from_ref(allow), Vec::as_slice)
        {
            match name.as_str().and_then(|name| name.parse().ok()) {
                Some(kind) => self.allowed.push(kind),
                None if name.is_null() => {}
                None => self.complain(&format!(
                    "{name} is not a kind of mistake; `pep9 explain` lists them"
                )),
            }
        }
        match read(given.clone()) {
            Ok(settings) => self.settings = settings,
            Err((_, why)) => self.complain(&why),
        }
        self.reload();
    }

    fn complain(&mut self, why: &str) {
        self.notify(
            "window/showMessage",
            json!({ "type": 1, "message": format!("pep9 settings: {why}") }),
        );
    }

    fn reload(&mut self) {
        let mut settings = self.settings.clone();
        let in_root = self
            .root
            .as_ref()
            .map(|root| format!("{root}/{}", settings.os));
        settings.os = in_root
            .filter(|path| !settings.os.is_empty() && (self.files)(path).is_ok())
            .unwrap_or(settings.os);
        // While the system is broken, its renamed traps still hold.
        let without_system = MachineOptions {
            os: String::new(),
            ..settings.clone()
        };
        let setup = settings
            .setup_from(&self.files)
            .inspect_err(|why| self.complain(why));
        self.setup = setup
            .or_else(|_| without_system.setup_from(&self.files))
            .unwrap_or_default();
        for buffer in std::mem::take(&mut self.buffers).into_values() {
            self.update(buffer.opened, buffer.text);
        }
    }
}
