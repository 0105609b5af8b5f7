//! The client's breakpoints. They may come before the program does, and outlive it.

use super::breakpoint::{Requested, Site, is_same_path};
use super::error::BreakpointError;
use super::frames::disassembly_name;
use super::lines::Lines;
use super::wire::events::{Change, Event};
use super::wire::replies::{Breakpoint, Reply};
use super::wire::requests::{
    AtInstruction, AtLabel, AtLine, OnData, SetBreakpoints, SetLineBreakpoints, Wish,
};
use super::{Answer, DebugAdapter, Debuggee, memory};
use crate::debug;
use crate::image::Image;
use crate::protocol::MachineOptions;

impl SetLineBreakpoints {
    fn wishes(self) -> Vec<Wish<AtLine>> {
        let plain = |line| Wish {
            at: AtLine { line },
            condition: None,
            hit_condition: None,
        };
        let lines = self.lines.unwrap_or_default();
        self.breakpoints
            .unwrap_or_else(|| lines.into_iter().map(plain).collect())
    }
}

impl DebugAdapter {
    pub(super) fn break_at_lines(&mut self, request: SetLineBreakpoints) -> Reply {
        let source = &request.source;
        let given = source.path.as_deref().or(source.name.as_deref());
        let path = self.known_name(given.unwrap_or_default());

        if self.is_microcode(&path) {
            return self.break_at_cycles(&path, request.wishes());
        }

        self.notice_edits();
        let mut new = Vec::new();
        for wish in request.wishes() {
            let line = self.numbering.our_line(wish.at.line);
            let lines = self.debuggee.as_ref().map(|debuggee| &debuggee.lines);
            let is_ahead = lines.is_some_and(|lines| lines.edited().any(|edited| edited == path));
            let site = Site::Line {
                path: path.clone(),
                line,
                line_in_run: lines.map_or(Some(line), |lines| lines.in_run(&path, line)),
            };
            new.push(Requested {
                is_ahead,
                ..self.requested(site, &wish)
            });
        }

        // Before the launch, the file alone can say where its breakpoints go.
        let preview = match self.debuggee {
            None => MachineOptions::default().load(&self.files, &path).ok(),
            Some(_) => None,
        };
        let is_replaced = |site: &Site| match site {
            Site::Line { path: other, .. } => is_same_path(&path, other),
            _ => false,
        };
        self.replace(is_replaced, new, preview.map(|(image, _)| image))
    }

    pub(super) fn break_at_instructions(
        &mut self,
        request: SetBreakpoints<AtInstruction>,
    ) -> Answer {
        let mut new = Vec::new();
        for wish in request.breakpoints.unwrap_or_default() {
            let base = memory::address(&wish.at.instruction_reference)?;
            let address = base + wish.at.offset.unwrap_or(0) as u16;
            new.push(self.requested(Site::Instruction(address), &wish));
        }
        Ok(self.replace(|site| matches!(site, Site::Instruction(_)), new, None))
    }

    pub(super) fn break_at_labels(&mut self, request: SetBreakpoints<AtLabel>) -> Reply {
        let mut new = Vec::new();
        for wish in request.breakpoints.unwrap_or_default() {
            new.push(self.requested(Site::Label(wish.at.name.clone()), &wish));
        }
        self.replace(|site| matches!(site, Site::Label(_)), new, None)
    }

    pub(super) fn break_on_data(&mut self, request: SetBreakpoints<OnData>) -> Reply {
        let mut new = Vec::new();
        for wish in request.breakpoints.unwrap_or_default() {
            new.push(self.requested(Site::Data(wish.at.data_id.clone()), &wish));
        }
        self.replace(|site| matches!(site, Site::Data(_)), new, None)
    }

    fn requested<Where>(&mut self, site: Site, wish: &Wish<Where>) -> Requested {
        let trimmed = |text: &Option<String>| text.as_deref().unwrap_or_default().trim().into();
        self.last_breakpoint_id += 1;
        Requested {
            id: self.last_breakpoint_id,
            site,
            condition: trimmed(&wish.condition),
            hit_count: trimmed(&wish.hit_condition),
            number: None,
            is_ahead: false,
        }
    }

    /// Puts `new` in the place of the breakpoints of one kind, or of one file.
    fn replace(
        &mut self,
        is_replaced: impl Fn(&Site) -> bool,
        mut new: Vec<Requested>,
        preview: Option<Image>,
    ) -> Reply {
        let replaced = self
            .breakpoints
            .extract_if(.., |old| is_replaced(&old.site));
        let mut replaced: Vec<Requested> = replaced.collect();

        if let Some(Debuggee { session, .. }) = &mut self.debuggee {
            for requested in &mut new {
                requested.inherit_number(&mut replaced, session);
            }
            for old in &mut replaced {
                old.uninstall(session);
            }
        }

        let breakpoints = new
            .iter_mut()
            .map(|requested| self.try_out(requested, preview.as_ref()))
            .collect();
        self.breakpoints.extend(new);
        Reply::Breakpoints { breakpoints }
    }

    fn try_out(&mut self, requested: &mut Requested, preview: Option<&Image>) -> Breakpoint {
        match (&mut self.debuggee, preview) {
            (Some(debuggee), _) if debuggee.launch.no_debug => {
                requested.refused(BreakpointError::NotDebugging)
            }
            (Some(debuggee), _) => requested.install(&mut debuggee.session, &debuggee.lines),
            (None, None) => requested.refused(BreakpointError::NotLaunched),
            (None, Some(image)) => match requested.site.address(image) {
                Ok(address) => requested.placed(Some(address), image, &Lines::new(self.numbering)),
                Err(why) => requested.refused(why),
            },
        }
    }

    /// The name that the launch gave this file, or else its one spelling.
    fn known_name(&self, path: &str) -> String {
        let located = (self.locate)(path);
        let Some(Debuggee { launch, .. }) = &self.debuggee else {
            return located;
        };

        // A disassembly stands for its object file.
        if path == disassembly_name(&launch.program) {
            return launch.program.clone();
        }

        [&launch.program, &launch.settings.os]
            .into_iter()
            .find(|own| is_same_path(&(self.locate)(own), &located))
            .cloned()
            .unwrap_or(located)
    }

    /// After a launch or a reload. The breakpoints that the session still has
    /// have moved with their instructions, and stay as they are.
    pub(super) fn install_breakpoints(&mut self) {
        let mut breakpoints = std::mem::take(&mut self.breakpoints);
        for requested in &mut breakpoints {
            if let Site::Line {
                path,
                line,
                line_in_run,
            } = &mut requested.site
            {
                *line_in_run = Some(*line);
                *path = self.known_name(path);
            }
        }
        self.breakpoints = breakpoints;

        let Some(Debuggee {
            session,
            launch,
            lines,
            ..
        }) = &mut self.debuggee
        else {
            return;
        };
        if launch.no_debug {
            return;
        }

        for requested in &mut self.breakpoints {
            if requested.is_ahead {
                requested.is_ahead = false;
                requested.uninstall(session);
            }
            self.outbox.send(Event::Breakpoint {
                reason: Change::Changed,
                breakpoint: requested.install(session, lines),
            });
        }
    }

    /// Tells the client what a command of the console did to the breakpoints.
    pub(super) fn mirror_breakpoints(&mut self) {
        let Some(Debuggee {
            session,
            launch,
            lines,
            ..
        }) = &self.debuggee
        else {
            return;
        };
        let mut announce = |reason, requested: &Requested| {
            let breakpoint = requested.mirrored(session.image(), lines);
            self.outbox.send(Event::Breakpoint { reason, breakpoint });
        };

        let is_deleted = |requested: &mut Requested| {
            let number = requested.number;
            number.is_some_and(|number| !session.breakpoints.has(number))
        };
        for deleted in self.breakpoints.extract_if(.., is_deleted) {
            announce(Change::Removed, &deleted);
        }

        for point in &session.breakpoints.breaks {
            let mut known = self.breakpoints.iter();
            let is_known = known.any(|requested| requested.number == Some(point.number));
            // The event has no standard field for a condition, so an editor
            // would send the breakpoint back without one.
            let would_lose_condition = point.condition.is_some() && !launch.quiet;
            if is_known || would_lose_condition {
                continue;
            }

            let id = self.last_breakpoint_id + 1;
            if let Some(adopted) = adopt(point, id, session.image(), lines) {
                self.last_breakpoint_id = id;
                announce(Change::New, &adopted);
                self.breakpoints.push(adopted);
            }
        }
    }
}

/// A breakpoint of the console's as the client would have asked for it, if it is on a line.
fn adopt(point: &debug::Breakpoint, id: u32, image: &Image, lines: &Lines) -> Option<Requested> {
    let place = image.locate(point.address)?;
    if place.statement.address() != point.address || !place.statement.is_instruction() {
        return None;
    }

    let condition = point.condition.as_ref();
    Some(Requested {
        id,
        site: Site::Line {
            path: place.program.source.name.clone(),
            line: lines.numbering.our_line(lines.of(place)),
            line_in_run: Some(place.statement.line),
        },
        condition: condition.map(|it| it.text.clone()).unwrap_or_default(),
        hit_count: String::new(),
        number: Some(point.number),
        is_ahead: false,
    })
}
