//! The live calls, as lines for a person to read.

use super::Image;
use crate::isa::Address;
use crate::machine::State;
use crate::text::count;

impl Image {
    /// The name of the routine that is running in frame `index`. Frame 0 is the innermost.
    pub fn routine_name(&self, state: &State, index: usize) -> String {
        let calls = state.calls.live();
        match calls.iter().rev().nth(index) {
            Some(call) => self
                .name_at(call.routine)
                .map_or_else(|| call.routine.to_string(), String::from),
            None => {
                let main = self.shown().and_then(|program| program.address_of("main"));
                let is_main =
                    main.is_some_and(|main| calls.first().is_none_or(|call| call.routine != main));
                if is_main { "main" } else { "(program)" }.into()
            }
        }
    }

    /// Where frame `index` has got to.
    fn frame_location(state: &State, index: usize) -> Address {
        let caller = index
            .checked_sub(1)
            .and_then(|inner| state.calls.live().iter().rev().nth(inner));
        caller.map_or(state.location(), |call| call.site)
    }

    pub fn frame_line(&self, state: &State, index: usize) -> String {
        let position = self.position(Self::frame_location(state, index));
        format!(
            "#{index:<2} {} at {position}",
            self.routine_name(state, index)
        )
    }

    /// A line for each call, innermost first. Past `most` lines, the middle is left out.
    pub fn backtrace(&self, state: &State, most: usize) -> Vec<String> {
        let frames = state.calls.depth() + 1;
        let line = |index: usize| self.frame_line(state, index);
        if frames <= most {
            return (0..frames).map(line).collect();
        }
        let kept = most / 2;
        let gap = format!("    ... {} ...", count(frames - 2 * kept, "more call"));
        (0..kept)
            .map(line)
            .chain([gap])
            .chain((frames - kept..frames).map(line))
            .collect()
    }
}
