//! Breakpoints in microcode: on its cycles, and on what it changes.

use super::MicroDebuggee;
use crate::micro::{self, Dialect, Program, parse_field};
use crate::protocol::dap::breakpoint::is_same_path;
use crate::protocol::dap::error::BreakpointError;
use crate::protocol::dap::lines::Lines;
use crate::protocol::dap::wire::events::{Change, Event};
use crate::protocol::dap::wire::replies::{Breakpoint, Reply};
use crate::protocol::dap::wire::requests::{AtLine, OnData, SetBreakpoints, Wish};
use crate::protocol::dap::{Answer, DebugAdapter};
use crate::protocol::settings::read_source;

/// It may come before the launch, and outlives a restart.
pub struct CycleBreakpoint {
    id: u32,
    path: String,
    /// In the client's text, when it was set.
    line: u32,
    /// The same line in the text that runs, unless it was added since.
    line_in_run: Option<u32>,
}

impl CycleBreakpoint {
    fn cycle_in(&self, program: &Program) -> Result<usize, BreakpointError> {
        if !is_same_path(&self.path, &program.source.name) {
            return Err(BreakpointError::OtherFile);
        }

        let line = self.line_in_run.ok_or(BreakpointError::NewLine)?;
        program
            .cycle_from_line(line)
            .ok_or(BreakpointError::NoCycle)
    }

    /// One on a line with no cycle moves to the next that has one.
    fn as_shown(&self, program: &Program, lines: &Lines) -> Breakpoint {
        match self.cycle_in(program) {
            Ok(cycle) => Breakpoint {
                line: Some(lines.of_cycle(program, cycle)),
                ..accepted(self.id)
            },
            Err(why) => refused(self.id, &why),
        }
    }
}

fn accepted(id: u32) -> Breakpoint {
    Breakpoint {
        id,
        verified: true,
        ..Breakpoint::default()
    }
}

fn refused(id: u32, why: &BreakpointError) -> Breakpoint {
    Breakpoint {
        id,
        message: Some(why.to_string()),
        ..Breakpoint::default()
    }
}

fn has_condition<Where>(wish: &Wish<Where>) -> bool {
    let texts = [&wish.condition, &wish.hit_condition];
    texts
        .into_iter()
        .flatten()
        .any(|text| !text.trim().is_empty())
}

impl Lines {
    pub(super) fn of_cycle(&self, program: &Program, cycle: usize) -> u32 {
        let line = self.in_latest(&program.source.name, program.line_of(cycle));
        self.numbering.clients_line(line)
    }
}

impl DebugAdapter {
    fn new_breakpoint_id(&mut self) -> u32 {
        self.last_breakpoint_id += 1;
        self.last_breakpoint_id
    }

    pub(in crate::protocol::dap) fn break_at_cycles(
        &mut self,
        path: &str,
        wishes: Vec<Wish<AtLine>>,
    ) -> Reply {
        self.notice_microcode_edits();
        self.cycle_breakpoints
            .retain(|old| !is_same_path(&old.path, path));

        // Before the launch, the file alone can say where its breakpoints go.
        let no_edits = Lines::new(self.numbering);
        let preview =
            read_source(&self.files, path).map(|it| micro::parse(&it, Dialect::default()));

        let mut breakpoints = Vec::new();
        for wish in wishes {
            let id = self.new_breakpoint_id();
            let (program, lines) = match (&self.microcode, &preview) {
                (Some(debuggee), _) => (Some(&debuggee.session.program), &debuggee.lines),
                (None, Ok(parsed)) if self.debuggee.is_none() => (Some(&parsed.program), &no_edits),
                (None, _) => (None, &no_edits),
            };
            if has_condition(&wish) {
                breakpoints.push(refused(id, &BreakpointError::ConditionOnCycle));
                continue;
            }

            let line = self.numbering.our_line(wish.at.line);
            let point = CycleBreakpoint {
                id,
                path: path.into(),
                line,
                line_in_run: lines.in_run(path, line),
            };
            breakpoints.push(match program {
                Some(program) => point.as_shown(program, lines),
                None => refused(id, &BreakpointError::OtherFile),
            });
            self.cycle_breakpoints.push(point);
        }

        self.give_session_its_breakpoints();
        Reply::Breakpoints { breakpoints }
    }

    fn give_session_its_breakpoints(&mut self) {
        if let Some(MicroDebuggee { session, .. }) = &mut self.microcode {
            let points = self.cycle_breakpoints.iter();
            let cycles = points.filter_map(|point| point.cycle_in(&session.program).ok());
            session.breakpoints = cycles.collect();
        }
    }

    /// After a launch or a reload.
    pub(super) fn install_cycle_breakpoints(&mut self) {
        self.give_session_its_breakpoints();
        let Some(MicroDebuggee { session, lines, .. }) = &self.microcode else {
            return;
        };

        for point in &self.cycle_breakpoints {
            self.outbox.send(Event::Breakpoint {
                reason: Change::Changed,
                breakpoint: point.as_shown(&session.program, lines),
            });
        }
    }

    /// Before a reload: each goes to the line that its own has become.
    pub(super) fn carry_cycle_breakpoints_over(&mut self) {
        let Some(MicroDebuggee { lines, .. }) = &mut self.microcode else {
            return;
        };

        lines.refresh(&self.files);
        for point in &mut self.cycle_breakpoints {
            if let Some(line) = point.line_in_run {
                point.line = lines.in_latest(&point.path, line);
            }
            point.line_in_run = Some(point.line);
        }
    }

    pub(super) fn breakpoints_here(&self) -> Vec<u32> {
        let Some(MicroDebuggee { session, .. }) = &self.microcode else {
            return Vec::new();
        };

        let is_here = |point: &&CycleBreakpoint| {
            point.cycle_in(&session.program).ok() == Some(session.position())
        };
        let here = self.cycle_breakpoints.iter().filter(is_here);
        here.map(|point| point.id).collect()
    }

    /// Tells the client of what the console's `break` and `delete` have done.
    pub(super) fn mirror_cycle_breakpoints(&mut self) {
        let Some(debuggee @ MicroDebuggee { session, lines, .. }) = &self.microcode else {
            return;
        };
        let program = &session.program;

        let mut unknown = session.breakpoints.clone();
        self.cycle_breakpoints.retain(|point| {
            let Ok(cycle) = point.cycle_in(program) else {
                return true;
            };
            unknown.remove(&cycle);

            let is_kept = session.breakpoints.contains(&cycle);
            if !is_kept {
                let (reason, breakpoint) = (Change::Removed, accepted(point.id));
                self.outbox.send(Event::Breakpoint { reason, breakpoint });
            }
            is_kept
        });

        for cycle in unknown {
            self.last_breakpoint_id += 1;
            let point = CycleBreakpoint {
                id: self.last_breakpoint_id,
                path: program.source.name.clone(),
                line: program.line_of(cycle),
                line_in_run: Some(program.line_of(cycle)),
            };
            let breakpoint = Breakpoint {
                source: Some(debuggee.source()),
                ..point.as_shown(program, lines)
            };

            let reason = Change::New;
            self.outbox.send(Event::Breakpoint { reason, breakpoint });
            self.cycle_breakpoints.push(point);
        }
    }

    pub(in crate::protocol::dap) fn watch_fields(
        &mut self,
        request: SetBreakpoints<OnData>,
    ) -> Answer {
        let mut watches = Vec::new();
        let mut breakpoints = Vec::new();
        for wish in request.breakpoints.unwrap_or_default() {
            let id = self.new_breakpoint_id();
            breakpoints.push(match parse_field(&wish.at.data_id) {
                None => refused(id, &BreakpointError::Unwatchable),
                Some(_) if has_condition(&wish) => refused(id, &BreakpointError::ConditionOnData),
                Some(field) => {
                    watches.push(field);
                    accepted(id)
                }
            });
        }

        self.microcode()?.session.watches = watches;
        Ok(Reply::Breakpoints { breakpoints })
    }
}
