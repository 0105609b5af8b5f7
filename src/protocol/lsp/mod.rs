//! The language server: its life, and the files that are open in it.

mod actions;
mod buffer;
mod configuration;
mod diagnostics;
mod error;
mod features;
mod microcode;
mod suite;
mod tokens;
mod uri;
mod wire;

use std::collections::BTreeMap;

use lsp_types::{InitializeResult, LogMessageParams, MessageType, ServerInfo};
use serde_json::Value;

use super::{Files, MachineOptions};
use crate::ide::MicroOptions;
use crate::image::Setup;
use crate::lint::Kind;
use buffer::{Buffer, Opened};
use error::ServerError;
pub use suite::{Suite, SuiteRequest};
use uri::path_of;
use wire::{
    About, DidChange, DidChangeConfiguration, Incoming, Initialize, Named, Notification,
    OpenedItem, Outgoing, Reply, Uri, read,
};

type Answer = Result<Reply, ServerError>;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

/// How the editor told the server to exit.
#[derive(Clone, Copy, PartialEq)]
pub enum Farewell {
    AfterShutdown,
    Abrupt,
}

pub struct LanguageServer {
    files: Files,
    phase: Phase,
    /// Once it is set, the host should stop.
    pub farewell: Option<Farewell>,
    /// What a relative path in the settings starts from.
    root: Option<String>,
    settings: MachineOptions,
    setup: Setup,
    allowed: Vec<Kind>,
    micro_options: MicroOptions,
    buffers: BTreeMap<Uri, Buffer>,
    notifications: Vec<Outgoing>,
}

impl LanguageServer {
    pub fn new(files: Files) -> Self {
        Self {
            files,
            phase: Phase::New,
            farewell: None,
            root: None,
            settings: MachineOptions::default(),
            setup: Setup::default(),
            allowed: Vec::new(),
            micro_options: MicroOptions::default(),
            buffers: BTreeMap::new(),
            notifications: Vec::new(),
        }
    }

    /// Gives the response, if one is due, and then any notifications.
    pub fn handle(&mut self, message: &str) -> Vec<String> {
        let refusal = |why| Some(Outgoing::response(Value::Null, Err(why)));
        let response = match serde_json::from_str::<Incoming>(message) {
            Ok(incoming) => self.dispatch(incoming),
            Err(error) if error.is_data() => refusal(ServerError::NoMethod),
            Err(error) => refusal(ServerError::NotJson(error)),
        };

        let messages = response.into_iter().chain(self.notifications.drain(..));
        messages.map(Outgoing::into_json).collect()
    }

    fn dispatch(&mut self, incoming: Incoming) -> Option<Outgoing> {
        let is_response = incoming.is_response();
        match (incoming.method, incoming.id) {
            (Some(method), Some(id)) => {
                let outcome = self.answer(&method, &incoming.params);
                Some(Outgoing::response(id, outcome))
            }
            (Some(method), None) => {
                if let Err(why) = self.take_note(&method, &incoming.params) {
                    self.notify(Notification::Log(LogMessageParams {
                        typ: MessageType::ERROR,
                        message: format!("{method}: {why}"),
                    }));
                }
                None
            }
            (None, _) if is_response => None,
            (None, id) => {
                let id = id.unwrap_or_default();
                Some(Outgoing::response(id, Err(ServerError::NoMethod)))
            }
        }
    }

    fn notify(&mut self, notification: Notification) {
        self.notifications
            .push(Outgoing::Notification(notification));
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        match (self.phase, method) {
            (Phase::New, "initialize") => {
                let client = read::<Option<Initialize>>(params)?;
                Ok(self.initialize(client.unwrap_or_default()))
            }
            (Phase::New, _) => Err(ServerError::TooEarly),
            (Phase::ShutDown, _) | (_, "initialize") => Err(ServerError::TooLate(method.into())),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Reply::Null)
            }
            (Phase::Serving, "pep9/suite") => {
                Ok(Reply::Suite(suite::answer(&read(params)?, &self.files)))
            }
            (Phase::Serving, _) => self.answer_about_file(method, params),
        }
    }

    fn answer_about_file(&self, method: &str, params: &Value) -> Answer {
        let Some(feature) = features::find(method) else {
            return Err(ServerError::Unsupported(method.into()));
        };
        let buffer = self.buffer(&read::<About>(params)?.text_document.uri)?;
        if let Some(document) = &buffer.microcode {
            return microcode::answer(method, buffer, document, params);
        }
        match &buffer.document {
            Some(document) => feature(buffer, document, params),
            None => Ok(Reply::Null),
        }
    }

    fn initialize(&mut self, client: Initialize) -> Reply {
        let folders = client.workspace_folders.unwrap_or_default();
        let first_folder = folders.into_iter().next().map(|folder| folder.uri);
        self.root = client.root_uri.or(first_folder).map(|uri| path_of(&uri));
        self.phase = Phase::Serving;
        self.configure(&client.initialization_options);

        Reply::Initialized(Box::new(InitializeResult {
            capabilities: features::capabilities(),
            server_info: Some(ServerInfo {
                name: "pep9".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        }))
    }

    fn take_note(&mut self, method: &str, params: &Value) -> Result<(), ServerError> {
        match method {
            "exit" if self.phase == Phase::ShutDown => {
                self.farewell = Some(Farewell::AfterShutdown);
            }
            "exit" => self.farewell = Some(Farewell::Abrupt),
            _ if self.phase != Phase::Serving => {}
            "textDocument/didOpen" => self.open(read::<About<OpenedItem>>(params)?.text_document),
            "textDocument/didChange" => self.change(read(params)?)?,
            "textDocument/didClose" => self.close(read::<About>(params)?.text_document),
            // It may be the operating system that was saved.
            "textDocument/didSave" if self.settings.system_file().is_some() => self.reload(),
            "workspace/didChangeConfiguration" => {
                self.configure(&read::<DidChangeConfiguration>(params)?.settings);
            }
            _ => {}
        }
        Ok(())
    }

    fn buffer(&self, uri: &Uri) -> Result<&Buffer, ServerError> {
        let buffer = self.buffers.get(uri);
        buffer.ok_or_else(|| ServerError::NotOpen(uri.clone()))
    }

    fn open(&mut self, item: OpenedItem) {
        let opened = Opened {
            uri: item.uri,
            version: item.version,
        };
        self.update(opened, item.text);
    }

    fn change(&mut self, changed: DidChange) -> Result<(), ServerError> {
        let buffer = self.buffer(&changed.text_document.uri)?;
        let mut text = buffer.text.clone();
        for change in changed.content_changes {
            text = buffer::apply(text, change)?;
        }

        let opened = Opened {
            version: changed.text_document.version,
            ..buffer.opened.clone()
        };
        self.update(opened, text);
        Ok(())
    }

    fn close(&mut self, Named { uri }: Named) {
        self.buffers.remove(&uri);
        self.notify(Notification::Diagnostics {
            uri,
            version: None,
            diagnostics: Vec::new(),
        });
    }

    fn update(&mut self, opened: Opened, text: String) {
        let buffer = Buffer::new(
            opened,
            text,
            &self.setup,
            &self.allowed,
            &self.micro_options,
        );
        let found = buffer.diagnostics.iter();
        self.notify(Notification::Diagnostics {
            uri: buffer.opened.uri.clone(),
            version: Some(buffer.opened.version),
            diagnostics: found.map(|it| diagnostics::shown(&buffer, it)).collect(),
        });
        self.buffers.insert(buffer.opened.uri.clone(), buffer);
    }
}
