//! The debugger's engine. It has no terminal code: each face talks to it through a [`Host`].

mod breakpoints;
mod command;
mod dispatch;
mod edit;
mod frames;
mod motion;
mod places;
mod stop_report;
mod timeline;
mod views;
mod vocabulary;

use breakpoints::Breakpoints;
pub use command::CommandError;
pub use frames::Row;
use timeline::Timeline;
pub use views::dump_line;
pub use vocabulary::Vocabulary;

use crate::diagnostic::Diagnostic;
use crate::image::{Image, Place};
use crate::inspect::{Expression, Scope};
use crate::isa::Address;
use crate::machine::{Input, State, Typed};

/// The person at the other end.
pub trait Host {
    /// Shows one or more lines. They hold no control characters.
    fn say(&mut self, text: &str);
    fn diagnose(&mut self, diagnostic: &Diagnostic);
    /// Shows what the program has just printed.
    fn print(&mut self, bytes: &[u8]);
    fn ask_input(&mut self, debugger: &Debugger) -> Typed;
    /// Asked every few milliseconds while the program runs.
    fn wants_to_interrupt(&mut self, debugger: &Debugger) -> bool;
}

#[derive(Default)]
pub struct Options {
    /// What is known of the input at the start. The host is asked for the rest.
    pub input: Input,
    /// Whether `restart` asks for input again instead of replaying it.
    pub retypes_input: bool,
    pub max_steps: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

pub struct Debugger<'i> {
    pub image: &'i Image,
    options: Options,
    timeline: Timeline<'i>,
    breakpoints: Breakpoints,
    displays: Vec<(String, Expression)>,
    stops_at_findings: bool,
    /// What an empty line does.
    repeat: Option<String>,
    /// The state before the last command that moved.
    pub previous: State,
    /// The address that `x` showed last, and the one after all that it showed.
    pub dumped: Option<(Address, Address)>,
    /// The lines that `list` showed last, if nothing has moved since.
    pub listed: Option<std::ops::RangeInclusive<u32>>,
}

impl<'i> Debugger<'i> {
    pub fn new(image: &'i Image, options: Options) -> Self {
        let timeline = Timeline::new(image, options.input.clone());
        Self {
            image,
            options,
            previous: timeline.state().clone(),
            timeline,
            breakpoints: Breakpoints::default(),
            displays: Vec::new(),
            stops_at_findings: true,
            repeat: None,
            dumped: None,
            listed: None,
        }
    }

    pub fn state(&self) -> &State {
        self.timeline.state()
    }

    /// The end of what the program has printed up to this moment.
    pub fn output(&self) -> &[u8] {
        self.timeline.output()
    }

    pub fn place(&self) -> Option<Place<'i>> {
        self.image.locate(self.state().location())
    }

    /// The number of a breakpoint at `address`.
    pub fn breakpoint_at(&self, address: Address) -> Option<u32> {
        self.breakpoints.number_at(address)
    }

    fn scope(&self) -> Scope<'_> {
        self.timeline.scope()
    }
}
