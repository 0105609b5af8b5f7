//! One moment of a run of microcode, for the picture of the datapath.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{MicroCase, MicroError};
use crate::console::micro::ending;
use crate::diagnostic::Source;
use crate::micro::{self, CycleView, Dialect, Session};

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum CyclePlace {
    /// The first cycle on or after this line.
    Line { line: u32 },
    /// When this many cycles have run.
    After { cycles: u32 },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MicroMoment {
    /// What the run started from.
    title: String,
    /// How many cycles have run. A run goes no further than a fault.
    position: usize,
    /// How many there are.
    cycles: usize,
    /// The line of the cycle that is about to run. There is none at the end.
    line: Option<u32>,
    view: CycleView,
    /// At the end, how it has gone, and then each failure.
    ending: Vec<String>,
    /// Whether that is bad news.
    has_failed: bool,
}

impl MicroMoment {
    pub(in crate::protocol) fn of(session: &Session) -> Self {
        let next = session.next_cycle();
        let is_at_end = next.is_none();
        Self {
            title: session.title(),
            position: session.position(),
            cycles: session.program.cycles.len(),
            line: next.map(|cycle| session.program.source.line_number(cycle.span)),
            view: session.view_or_rest(),
            ending: if is_at_end {
                ending(session)
            } else {
                Vec::new()
            },
            has_failed: is_at_end && !session.outcome().holds(),
        }
    }

    /// Microcode that is still being written runs as far as its first error.
    pub(in crate::protocol) fn at(
        source: &Arc<Source>,
        case: &MicroCase,
        place: CyclePlace,
    ) -> Result<Self, MicroError> {
        let parsed = micro::parse(source, Dialect::preferring(case.bus));
        let error_line = parsed.first_error_line();
        let mut program = parsed.program;
        if let Some(first_lost) = error_line.and_then(|line| program.cycle_from_line(line)) {
            program.cycles.truncate(first_lost);
        }

        let cycles = match place {
            CyclePlace::Line { line } => program.cycle_from_line(line).unwrap_or(usize::MAX),
            CyclePlace::After { cycles } => cycles as usize,
        };
        let mut session = Session::new(program, case.scenario()?, case.quirks())?;
        session.forward(cycles);

        let mut moment = Self::of(&session);
        if let Some(line) = error_line
            && moment.line.is_none()
        {
            moment.ending = vec![format!("Stopped at line {line}, which has an error")];
            moment.has_failed = true;
        }
        Ok(moment)
    }
}
