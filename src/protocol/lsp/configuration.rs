//! The editor's settings, and the setup that they come to.

use std::fmt::Display;

use lsp_types::{MessageType, ShowMessageParams};
use serde_json::Value;

use super::LanguageServer;
use super::wire::{Notification, read};
use crate::image::Setup;
use crate::micro::{Mistake, Quirks};
use crate::protocol::MachineOptions;
use crate::protocol::micro::BusWidth;

impl LanguageServer {
    /// Settings come bare, or under `pep9`. A bad one is complained of, and
    /// does not cost the others.
    pub(super) fn configure(&mut self, given: &Value) {
        let given = given.get("pep9").unwrap_or(given);
        // Some editors send nothing but the news that something has changed.
        if given.as_object().is_none_or(|given| given.is_empty()) {
            return;
        }

        self.allow(&given["allow"]);
        match read::<Option<BusWidth>>(&given["bus"]) {
            Ok(width) => self.micro_options.bus = width.unwrap_or_default().bus,
            Err(why) => self.complain(why),
        }
        match read(given) {
            Ok(settings) => self.settings = settings,
            Err(why) => self.complain(why),
        }
        self.micro_options.quirks = Quirks::all_if(self.settings.quirks);
        self.reload();
    }

    /// Takes a list of kinds, or one alone.
    fn allow(&mut self, kinds: &Value) {
        let names = match kinds {
            Value::Array(names) => names.as_slice(),
            single => std::slice::from_ref(single),
        };

        self.allowed.clear();
        self.micro_options.allowed.clear();
        for name in names.iter().filter(|name| !name.is_null()) {
            let text = name.as_str().unwrap_or_default();
            if let Ok(kind) = text.parse() {
                self.allowed.push(kind);
            } else if let Some(mistake) = Mistake::find(text) {
                self.micro_options.allowed.push(mistake);
            } else {
                self.complain(format!(
                    "{name} is not a kind of mistake; `pep9 explain` lists them"
                ));
            }
        }
    }

    /// Reads the operating system again, and checks every open file under it.
    pub(super) fn reload(&mut self) {
        self.setup = self.usable_setup();
        for buffer in std::mem::take(&mut self.buffers).into_values() {
            self.update(buffer.opened, buffer.text);
        }
    }

    fn usable_setup(&mut self) -> Setup {
        let mut settings = MachineOptions {
            os: self.system_path(),
            ..self.settings.clone()
        };
        match settings.setup_from(&self.files) {
            Ok(setup) => return setup,
            Err(why) => self.complain(why),
        }

        // While the system is broken, its renamed traps still hold.
        settings.os.clear();
        settings.setup_from(&self.files).unwrap_or_default()
    }

    /// From the workspace's root, if there is such a file there.
    fn system_path(&self) -> String {
        if let (Some(root), Some(name)) = (&self.root, self.settings.system_file()) {
            let in_root = format!("{root}/{name}");
            if (self.files)(&in_root).is_ok() {
                return in_root;
            }
        }
        self.settings.os.clone()
    }

    fn complain(&mut self, why: impl Display) {
        self.notify(Notification::Show(ShowMessageParams {
            typ: MessageType::ERROR,
            message: format!("pep9 settings: {why}"),
        }));
    }
}
