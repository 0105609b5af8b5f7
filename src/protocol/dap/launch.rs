//! Loading a program, starting it, and starting it again.

use std::path::Path;
use std::sync::Arc;

use super::error::RequestError;
use super::lines::Lines;
use super::wire::events::{Event, Reason, Stopped};
use super::wire::replies::Reply;
use super::wire::requests::Launch;
use super::{Answer, DebugAdapter, Debuggee};
use crate::console::Console;
use crate::debug::{Arrival, Motion, Options, Session};
use crate::hanoi::follow::MoveReader;
use crate::image::Image;
use crate::machine::Input;
use crate::protocol::{Files, view};
use crate::text::{InputDecoder, string_to_latin1};

impl Launch {
    fn stops_at_findings(&self) -> bool {
        self.checks.unwrap_or(true)
    }

    fn given_input(&self, files: &Files) -> Result<Option<Vec<u8>>, RequestError> {
        match (&self.input, &self.input_file) {
            (None, None) => Ok(None),
            (Some(_), Some(_)) => Err(RequestError::TwoInputs),
            (Some(text), None) => Ok(Some(string_to_latin1(text))),
            (None, Some(path)) => match InputDecoder::default().decode(&files(path)?, true) {
                Ok(bytes) => Ok(Some(bytes)),
                Err(kind) => Err(RequestError::InputNotText {
                    path: path.clone(),
                    kind,
                }),
            },
        }
    }

    fn options(&self, files: &Files) -> Result<Options, RequestError> {
        let given = self.given_input(files)?;
        let ends = self.input_ends.unwrap_or(given.is_some());
        let given = given.unwrap_or_default();

        let mut input = Input::default();
        input.echo = self.echo_input;
        input.feed(&given);
        if ends {
            input.close();
        } else if !given.is_empty() && !given.ends_with(b"\n") {
            // What is typed next must not run into the last word that was given.
            input.feed(b"\n");
        }

        Ok(Options {
            input,
            retypes_input: true,
            max_steps: self.max_steps,
        })
    }
}

impl DebugAdapter {
    pub(super) fn launch(&mut self, launch: Launch) -> Answer {
        let launch = self.with_whole_paths(launch);
        if self.is_microcode(&launch.program) {
            self.load_microcode(launch)?;
        } else {
            self.load_afresh(launch)?;
        }

        self.begin();
        Ok(Reply::Done)
    }

    pub(super) fn finish_configuration(&mut self) -> Reply {
        if !self.is_configured {
            self.is_configured = true;
            self.begin();
        }
        Reply::Done
    }

    pub(super) fn restart(&mut self, new_launch: Option<Launch>) -> Answer {
        // An editor takes a restart that fails for the end of the session.
        if let Err(why) = self.reload(new_launch) {
            self.terminate();
            return Err(why);
        }
        self.begin();
        Ok(Reply::Done)
    }

    pub(super) fn terminate(&mut self) -> Reply {
        let had_microcode = self.microcode.take().is_some();
        if self.set_run_aside() || had_microcode {
            self.outbox.send(Event::Terminated {});
        }
        Reply::Done
    }

    /// A frame's source must be a path that the editor can open from anywhere.
    pub(super) fn with_whole_paths(&self, mut launch: Launch) -> Launch {
        for path in [&mut launch.program, &mut launch.settings.os] {
            if !path.is_empty() && Path::new(path).is_relative() {
                *path = (self.locate)(path);
            }
        }
        launch
    }

    fn image_for(&mut self, launch: &Launch) -> Result<Arc<Image>, RequestError> {
        let (image, warnings) = launch.settings.load(&self.files, &launch.program)?;
        if !warnings.shown.is_empty() && !launch.quiet {
            self.outbox.say(&warnings.to_string());
        }
        Ok(Arc::new(image))
    }

    fn load_afresh(&mut self, launch: Launch) -> Result<(), RequestError> {
        let mut session = Session::new(self.image_for(&launch)?, launch.options(&self.files)?);
        session.stops_at_findings = launch.stops_at_findings();
        session.stops_before_findings = true;
        // A client cannot take back what it has shown.
        session.repeats_output = false;
        if launch.quiet {
            view::watch_discs(&mut session);
        }

        self.microcode = None;
        self.ended = None;
        self.debuggee = Some(Debuggee {
            lines: Lines::of_launch(&launch, &self.files, self.numbering),
            launch,
            session,
            console: Console::default(),
            arrival: None,
            is_waiting_for_input: false,
            containers: Vec::new(),
            profile: None,
            move_reader: MoveReader::default(),
        });

        for requested in &mut self.breakpoints {
            requested.number = None;
        }
        self.install_breakpoints();
        Ok(())
    }

    /// Reads the files again, and goes to before the first instruction.
    pub(super) fn reload(&mut self, new_launch: Option<Launch>) -> Result<(), RequestError> {
        let launch = match new_launch {
            Some(launch) => self.with_whole_paths(launch),
            None => self.debuggee()?.launch.clone(),
        };

        // A run without debugging has no breakpoints to keep, and must be given none.
        let was_no_debug = self.debuggee.as_ref().map(|old| old.launch.no_debug);
        if was_no_debug == Some(launch.no_debug) {
            self.reload_session(launch)?;
        } else {
            self.load_afresh(launch)?;
        }

        self.outbox.send(Event::Restarted {});
        // Without this, the client goes on showing where the old run stopped.
        self.outbox.send(Event::CONTINUED);
        Ok(())
    }

    /// Keeps the session, and so all that was set up in the console.
    fn reload_session(&mut self, launch: Launch) -> Result<(), RequestError> {
        let image = self.image_for(&launch)?;
        let options = launch.options(&self.files)?;
        let lines = Lines::of_launch(&launch, &self.files, self.numbering);

        let debuggee = self.debuggee()?;
        debuggee.session.options = options;
        debuggee.session.reload(image);
        if launch.quiet {
            view::watch_discs(&mut debuggee.session);
        }
        debuggee.profile = None;
        // Otherwise what `check on|off` chose in the console holds.
        if launch.checks != debuggee.launch.checks {
            debuggee.session.stops_at_findings = launch.stops_at_findings();
        }

        debuggee.launch = launch;
        debuggee.lines = lines;
        debuggee.depart();

        self.install_breakpoints();
        Ok(())
    }

    /// Starts once the program is loaded and the client has set its
    /// breakpoints, whichever comes last.
    pub(super) fn begin(&mut self) {
        if self.microcode.is_some() && self.is_configured {
            return self.begin_microcode();
        }

        let Some(debuggee) = &mut self.debuggee else {
            return;
        };
        if !self.is_configured {
            return;
        }

        if let Some(moment) = debuggee.launch.reopens_at.take() {
            if self.travel(moment).is_err() {
                self.stop_on_entry();
            }
        } else if let Some(number) = debuggee.session.breakpoint_at_start() {
            self.arrive(Arrival {
                breakpoint: Some(number),
                ..Arrival::by(Motion::Continue, None)
            });
        } else if debuggee.launch.stop_on_entry && !debuggee.launch.no_debug {
            self.stop_on_entry();
        } else {
            // A program that has not begun cannot have ended, so this is never refused.
            _ = self.resume(Motion::Continue);
        }
    }

    pub(super) fn stop_on_entry(&mut self) {
        let stopped = Stopped::because(Reason::Entry);
        self.outbox.send(Event::Stopped(stopped));
    }
}
