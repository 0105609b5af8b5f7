//! The microcode level: one line of control signals for each clock cycle.
//!
//! [`parse`] gives a [`Program`], and a [`Cpu`] runs its cycles one at a time.
//! All the rest stands on those two: Unit tests, the checks, the comparison
//! with an instruction, and what a picture of the datapath needs.

mod alu;
mod check;
mod circuit;
mod cpu;
mod datapath;
mod format;
mod implements;
mod meaning;
mod memory;
mod parse;
mod picture;
mod program;
mod quirks;
mod session;
mod signal;
mod state;
mod unit;
mod wording;

#[cfg(test)]
mod tests;

pub use check::{CheckOptions, Mistake, check};
pub use cpu::Cpu;
pub use format::format;
pub use implements::{Claim, ClaimError, STATES};
pub use parse::{Dialect, Parsed, UnitSide, parse, parse_conditions, parse_field, pieces};
pub use picture::{CycleView, WireView, named_by};
pub use program::{Condition, Program, Test};
pub use quirks::Quirks;
pub use session::{Halt, Scenario, ScenarioError, Session};
pub use signal::{Bus, Name, Signal};
pub use state::{Field, Register, Setting, State};
pub use unit::TestRun;
