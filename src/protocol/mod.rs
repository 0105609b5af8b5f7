//! The language server, the debug adapter and the page's own requests: JSON in,
//! JSON out, with no transport.

mod dap;
pub mod desk;
mod lsp;
pub mod micro;
mod settings;
pub mod view;
pub mod workbench;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use crate::image::MachineOptions;
pub use dap::{DebugAdapter, KeepWanted, KeptCase, ProfileWanted, RunProfile, Travel};
pub use lsp::{Farewell, LanguageServer, Suite, SuiteRequest};
pub use settings::{FileError, Files};

/// All of them, for a host that has no file system and hands over each file instead.
pub struct Core {
    pub language: LanguageServer,
    pub debugger: DebugAdapter,
    pub desk: desk::Desk,
    stored: Rc<RefCell<HashMap<String, Vec<u8>>>>,
    files: Files,
}

impl Default for Core {
    fn default() -> Self {
        let stored: Rc<RefCell<HashMap<String, Vec<u8>>>> = Rc::default();
        let shared = stored.clone();
        let files: Files = Rc::new(move |name| {
            let bytes = shared.borrow().get(name).cloned();
            bytes.ok_or_else(|| FileError::Missing(name.into()))
        });

        Self {
            language: LanguageServer::new(files.clone()),
            debugger: DebugAdapter::new(files.clone()),
            desk: desk::Desk::new(files.clone()),
            stored,
            files,
        }
    }
}

impl Core {
    /// With no bytes, the file is gone.
    pub fn store(&self, name: &str, bytes: Option<Vec<u8>>) {
        match bytes {
            Some(bytes) => self.stored.borrow_mut().insert(name.into(), bytes),
            None => self.stored.borrow_mut().remove(name),
        };
    }

    pub fn ask(&self, question: &str) -> String {
        workbench::answer(question, &self.files)
    }
}

fn to_json(message: &impl serde::Serialize) -> String {
    // Only a map whose keys are not text could fail, and no message has one.
    serde_json::to_string(message).unwrap_or_default()
}
