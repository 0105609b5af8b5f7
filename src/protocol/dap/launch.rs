//! Loading a program, starting it, and starting it again.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{DebugAdapter, Debuggee, read};
use crate::console::Console;
use crate::debug::{Arrival, Motion, Options, Session};
use crate::image::Image;
use crate::protocol::MachineOptions;
use crate::text::{InputDecoder, string_to_latin1};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub program: String,
    input: Option<String>,
    input_file: Option<String>,
    /// Whether the program finds the end of its input after what is given here, or asks for more.
    input_ends: Option<bool>,
    #[serde(default)]
    echo_input: bool,
    #[serde(default)]
    stop_on_entry: bool,
    /// STOP does not end the session, so that one can step back from it.
    #[serde(default)]
    pub stop_at_end: bool,
    #[serde(default)]
    pub no_debug: bool,
    /// The client reads output from `pep9/view`, and wants no events for it.
    #[serde(default)]
    pub quiet: bool,
    checks: Option<bool>,
    max_steps: Option<u64>,
    #[serde(flatten)]
    pub settings: MachineOptions,
}

impl Launch {
    fn stops_at_findings(&self) -> bool {
        self.checks != Some(false) && !self.no_debug
    }
}

impl DebugAdapter {
    /// A frame's source must be a path that the editor can open from anywhere.
    fn read_launch(&self, arguments: &Value) -> Result<Launch, String> {
        let mut launch: Launch = read(arguments)?;
        for path in [&mut launch.program, &mut launch.settings.os] {
            if !path.is_empty() && std::path::Path::new(path).is_relative() {
                *path = (self.locate)(path);
            }
        }
        Ok(launch)
    }

    fn load(&mut self, launch: &Launch) -> Result<Arc<Image>, String> {
        let (image, warnings) = launch.settings.load(&self.files, &launch.program)?;
        if !warnings.shown.is_empty() && !launch.quiet {
            self.say(&warnings.to_string());
        }
        Ok(Arc::new(image))
    }

    fn options(&self, launch: &Launch) -> Result<Options, String> {
        let mut options = Options {
            retypes_input: true,
            max_steps: launch.max_steps,
            ..Options::default()
        };
        let from_file = |path: &String| {
            InputDecoder::default()
                .decode(&(self.files)(path)?, true)
                .map_err(|kind| format!("{path}: {kind}"))
        };
        let given = match (&launch.input, &launch.input_file) {
            (Some(_), Some(_)) => return Err("give `input` or `inputFile`, not both".into()),
            (text, path) => path
                .as_ref()
                .map(from_file)
                .transpose()?
                .or(text.as_deref().map(string_to_latin1)),
        };
        options.input.echo = launch.echo_input;
        options.input.feed(given.as_deref().unwrap_or_default());
        match (given, launch.input_ends) {
            (Some(_), None) | (_, Some(true)) => options.input.close(),
            (Some(text), Some(false)) if text.last().is_some_and(|&last| last != b'\n') => {
                options.input.feed(b"\n")
            }
            _ => {}
        }
        Ok(options)
    }

    pub(super) fn launch(&mut self, arguments: &Value) -> Result<(), String> {
        let launch = self.read_launch(arguments)?;
        let mut session = Session::new(self.load(&launch)?, self.options(&launch)?);
        session.stops_at_findings = launch.stops_at_findings();
        self.debuggee = Some(Debuggee {
            launch,
            session,
            console: Console::default(),
            arrival: None,
            is_waiting_for_input: false,
            containers: Vec::new(),
        });
        self.install_breakpoints(false);
        Ok(())
    }

    /// Reads the files again, with new arguments if there are some.
    pub(super) fn restart(&mut self, arguments: &Value) -> Result<(), String> {
        let given = &arguments["arguments"];
        let launch = if given.is_object() {
            self.read_launch(given)?
        } else {
            self.debuggee()?.launch.clone()
        };
        // A run without debugging has no breakpoints to keep, and must be given none.
        if self
            .debuggee
            .as_ref()
            .is_none_or(|it| it.launch.no_debug != launch.no_debug)
        {
            return self
                .launch(given)
                .inspect(|()| self.event("pep9/restarted", json!({})));
        }
        let (image, options) = (self.load(&launch)?, self.options(&launch)?);
        let debuggee = self.debuggee()?;
        debuggee.session.options = options;
        debuggee.session.reload(image);
        // Otherwise what `check on|off` chose in the console holds.
        if launch.checks != debuggee.launch.checks {
            debuggee.session.stops_at_findings = launch.stops_at_findings();
        }
        debuggee.launch = launch;
        debuggee.depart();
        self.install_breakpoints(true);
        self.event("pep9/restarted", json!({}));
        Ok(())
    }

    /// Starts once the program is loaded and the client has set its breakpoints, whichever comes last.
    pub(super) fn begin(&mut self) {
        let Some(debuggee) = self.debuggee.as_mut().filter(|_| self.is_configured) else {
            return;
        };
        match debuggee.session.breakpoint_at_start() {
            Some(number) => self.arrive(Arrival {
                breakpoint: Some(number),
                ..Arrival::by(Motion::Continue, None)
            }),
            None if debuggee.launch.stop_on_entry && !debuggee.launch.no_debug => {
                self.stopped(json!({ "reason": "entry" }))
            }
            None => _ = self.resume(Motion::Continue),
        }
    }
}
