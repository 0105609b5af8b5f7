//! The debugger's command language and its wording, for the prompt, the full screen and every debug console.

mod command;
mod dispatch;
mod edit;
mod frames;
pub mod micro;
mod places;
mod stop_report;
mod views;
mod vocabulary;

use std::ops::RangeInclusive;

pub use command::CommandError;
pub use frames::{Row, global_rows, heap_rows, stack_rows};
pub use places::extent_of_expression;
pub use stop_report::greeting;
pub use views::{dump_line, listing_columns, reading_note};
pub use vocabulary::Vocabulary;

use crate::debug::{Condition, Motion, MotionError, Session};
use crate::isa::Address;

/// What a face must do after a command.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// Show these lines. They hold no control characters.
    Text(String),
    /// Poll the session, and then show [`Console::report`].
    Moving,
    /// Reload the program or restart it. Then either continue, or show the [`greeting`].
    Restart {
        then_continue: bool,
    },
    Quit,
    Nothing,
}

#[derive(Clone)]
enum Repeat {
    Motion(Motion),
    Command(&'static str),
}

#[derive(Default)]
pub struct Console {
    displays: Vec<Condition>,
    /// What an empty line does.
    repeat: Option<Repeat>,
    /// The frame that expressions are evaluated in.
    pub frame: usize,
    /// Whether source is shown with addresses and object bytes, if the user has said.
    addresses: Option<bool>,
    /// The address that `x` showed last, and the one after all that it showed.
    pub dumped: Option<(Address, Address)>,
    /// The lines that `list` showed last, if nothing has moved since.
    pub listed: Option<RangeInclusive<u32>>,
}

impl Console {
    /// Starts a motion, which an empty line then repeats.
    pub fn start(&mut self, session: &mut Session, motion: Motion) -> Result<Reply, CommandError> {
        session.start(motion).map_err(|error| match error {
            MotionError::Ended => CommandError::NotNow(format!(
                "{error}; `reverse-step` goes back and `restart` starts over"
            )),
            MotionError::NoCall => CommandError::NotNow(error.to_string()),
        })?;
        (self.repeat, self.listed, self.frame) = (Some(Repeat::Motion(motion)), None, 0);
        Ok(Reply::Moving)
    }

    /// Object code is written in addresses, so it starts with them shown.
    pub fn shows_addresses(&self, session: &Session) -> bool {
        self.addresses.unwrap_or(session.image().program.is_none())
    }

    pub fn show_addresses(&mut self, are_shown: bool) {
        self.addresses = Some(are_shown);
    }
}
