//! Loading microcode, starting it, and starting it again.

use super::MicroDebuggee;
use crate::console::micro::MicroConsole;
use crate::image::LoadError;
use crate::micro::{self, Dialect, Halt, Program, Quirks, Scenario, Session};
use crate::protocol::Files;
use crate::protocol::dap::error::RequestError;
use crate::protocol::dap::lines::Lines;
use crate::protocol::dap::wire::events::Event;
use crate::protocol::dap::wire::replies::Reply;
use crate::protocol::dap::wire::requests::{Launch, MicroLaunch, Restart};
use crate::protocol::dap::{Answer, DebugAdapter};
use crate::protocol::micro::MicroError;
use crate::protocol::settings::{ProgramError, read_source};
use crate::text::Language;

impl MicroLaunch {
    fn scenario(&self, program: &Program) -> Result<Scenario, RequestError> {
        let wants_counterexample = self.counterexample.unwrap_or(self.implements.is_some());
        match (self.test, wants_counterexample, &self.case) {
            (None, false, None) => Ok(Scenario::Test(0)),
            (Some(number), false, None) => Ok(Scenario::Test(number.get() - 1)),
            (None, false, Some(case)) => Ok(case.scenario()?),
            (None, true, None) => Ok(Scenario::Counterexample(match &self.implements {
                Some(text) => text.parse().map_err(MicroError::Claim)?,
                None => program.claim.ok_or(RequestError::NoClaim)?.claim,
            })),
            _ => Err(RequestError::TwoStarts),
        }
    }
}

impl Launch {
    fn read_microcode(&self, files: &Files) -> Result<Program, RequestError> {
        let bus = match &self.microcode.case {
            Some(case) => case.bus,
            None => self.microcode.bus.unwrap_or_default().bus,
        };

        let source = read_source(files, &self.program)?;
        let program = micro::parse(&source, Dialect::preferring(bus)).finish();
        program.map_err(|errors| ProgramError::Load(LoadError::Rejected(errors)).into())
    }

    fn microcode_quirks(&self) -> Quirks {
        let case = self.microcode.case.as_ref();
        Quirks::all_if(case.map_or(self.settings.quirks, |case| case.quirks))
    }
}

impl DebugAdapter {
    pub(in crate::protocol::dap) fn is_microcode(&self, path: &str) -> bool {
        let source = read_source(&self.files, path);
        source.is_ok_and(|source| source.language() == Language::Microcode)
    }

    pub(in crate::protocol::dap) fn load_microcode(
        &mut self,
        launch: Launch,
    ) -> Result<(), RequestError> {
        let program = launch.read_microcode(&self.files)?;
        let scenario = launch.microcode.scenario(&program)?;
        let session = Session::new(program, scenario, launch.microcode_quirks());

        self.debuggee = None;
        self.ended = None;
        self.microcode = Some(MicroDebuggee {
            session: session.map_err(MicroError::Scenario)?,
            console: MicroConsole::default(),
            lines: Lines::of_launch(&launch, &self.files, self.numbering),
            launch,
        });
        self.install_cycle_breakpoints();
        Ok(())
    }

    pub(in crate::protocol::dap) fn restart_microcode(&mut self, request: Restart) -> Answer {
        // An editor takes a restart that fails for the end of the session.
        if let Err(why) = self.reload_microcode(request.arguments) {
            self.terminate();
            return Err(why);
        }

        self.begin();
        Ok(Reply::Done)
    }

    /// Reads the file again. Unless the launch asks for another start, the run keeps the one
    /// that it has, so that the mend of a counterexample can be watched.
    pub(super) fn reload_microcode(&mut self, given: Option<Launch>) -> Result<(), RequestError> {
        let launch = match given {
            Some(launch) => self.with_whole_paths(launch),
            None => self.microcode()?.launch.clone(),
        };
        let program = launch.read_microcode(&self.files)?;
        let lines = Lines::of_launch(&launch, &self.files, self.numbering);
        self.carry_cycle_breakpoints_over();

        let debuggee = self.microcode()?;
        let is_same_start = launch.program == debuggee.launch.program
            && launch.microcode == debuggee.launch.microcode;
        if is_same_start {
            debuggee.session.cpu.quirks = launch.microcode_quirks();
            debuggee.session.reload(program);
            debuggee.launch = launch;
            debuggee.lines = lines;
            self.install_cycle_breakpoints();
        } else {
            self.load_microcode(launch)?;
        }

        self.outbox.send(Event::Restarted {});
        self.outbox.send(Event::CONTINUED);
        Ok(())
    }

    pub(in crate::protocol::dap) fn begin_microcode(&mut self) {
        let Some(MicroDebuggee { launch, .. }) = &self.microcode else {
            return;
        };

        if launch.no_debug {
            self.run_without_debugging();
        } else if launch.stop_on_entry {
            self.stop_on_entry();
        } else {
            self.run_from_start();
        }
    }

    pub(super) fn run_from_start(&mut self) {
        let Some(MicroDebuggee { session, .. }) = &mut self.microcode else {
            return;
        };

        let halt = if session.breakpoints.contains(&0) {
            Halt::Breakpoint
        } else {
            session.forward(usize::MAX)
        };
        self.halt(halt);
    }
}
