//! Why a run stops.

use thiserror::Error;

use super::input::READS_PAST_END;
use crate::isa::Address;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// STOP was executed.
    Halted,
    /// The next instruction reads input that has not been given. It has not started.
    NeedsInput,
    /// The step budget is spent, or the output should be collected. The run can go on.
    Paused,
    /// The observer asked for it. The run can go on.
    Observed,
    Fault(Box<Fault>),
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Fault {
    #[error("a store cannot use immediate mode")]
    ImmediateStore,
    #[error("no memory is installed at address {0}")]
    NotInstalled(Address),
    #[error("this trap does not allow its addressing mode")]
    TrapMode,
    /// Holds the rest of the input line from where the number should have begun.
    #[error("DECI expected a number")]
    NotANumber(Vec<u8>),
    #[error("the program read past the end of its input {READS_PAST_END} times")]
    ReadsPastEnd,
    #[error("STRO went all the way round memory without finding a zero byte")]
    EndlessString,
    #[error("DECI read 32 MiB of input without coming to the end of a number")]
    EndlessNumber,
}

impl Fault {
    /// What the standard operating system prints before it halts, for the faults that are its own.
    pub fn trap_error_text(&self) -> Option<&'static str> {
        match self {
            Self::TrapMode => Some("\nERROR: Invalid trap addressing mode."),
            Self::NotANumber(_) => Some("\nERROR: Invalid DECI input"),
            _ => None,
        }
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}
