//! The live calls, as lines for a person to read.

use super::Image;
use crate::isa::Address;
use crate::machine::State;
use crate::text::count;

impl Image {
    /// The name of the routine that is running in frame `index`. Frame 0 is the innermost.
    pub fn routine_name(&self, state: &State, index: usize) -> String {
        let calls = state.calls.live();
        if let Some(call) = calls.iter().rev().nth(index) {
            return match self.name_at(call.routine) {
                Some(name) => name.into(),
                None => call.routine.to_string(),
            };
        }

        // Nothing called the outermost frame. It is `main`, unless it is what called `main`.
        let main = self.shown().and_then(|program| program.address_of("main"));
        let first_called = calls.first().map(|call| call.routine);
        if main.is_some() && main != first_called {
            return "main".into();
        }
        "(program)".into()
    }

    /// Where frame `index` has got to. For all but the innermost, that is the call that it made.
    fn frame_location(state: &State, index: usize) -> Address {
        if index == 0 {
            return state.location();
        }

        match state.calls.live().iter().rev().nth(index - 1) {
            Some(call) => call.site,
            None => state.location(),
        }
    }

    pub fn frame_line(&self, state: &State, index: usize) -> String {
        let routine = self.routine_name(state, index);
        let position = self.position(Self::frame_location(state, index));
        format!("#{index:<2} {routine} at {position}")
    }

    /// A line for each call, innermost first. Past `most` lines, the middle is left out.
    pub fn backtrace(&self, state: &State, most: usize) -> Vec<String> {
        let frames = state.calls.depth() + 1;
        let line = |index: usize| self.frame_line(state, index);
        if frames <= most {
            return (0..frames).map(line).collect();
        }

        let at_each_end = most / 2;
        let left_out = count(frames - 2 * at_each_end, "more call");
        let mut lines: Vec<String> = (0..at_each_end).map(line).collect();
        lines.push(format!("    ... {left_out} ..."));
        lines.extend((frames - at_each_end..frames).map(line));
        lines
    }
}
