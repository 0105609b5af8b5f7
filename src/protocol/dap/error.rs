//! Why the adapter refuses a request, or one breakpoint in a request.

use thiserror::Error;

use super::wire::replies::FirstMistake;
use crate::console::CommandError;
use crate::debug::{BadHitCount, EditError, MotionError};
use crate::diagnostic::Severity;
use crate::grade::KeepError;
use crate::ide;
use crate::image::{LoadError, OptionsError};
use crate::inspect::{EvalError, SyntaxError};
use crate::protocol::micro::MicroError;
use crate::protocol::settings::{FileError, ProgramError};
use crate::text::{NotText, visible};

#[derive(Debug, Error)]
pub enum RequestError {
    #[error("the message is not a request in JSON: {0}")]
    NotARequest(serde_json::Error),
    #[error("{0}")]
    Malformed(serde_json::Error),
    #[error("`{0}` is not supported")]
    Unsupported(String),
    #[error("no program is running")]
    NoProgram,
    #[error("give `input` or `inputFile`, not both")]
    TwoInputs,
    #[error("{path}: {kind}")]
    InputNotText { path: String, kind: NotText },
    #[error("the program has not stopped at a mistake")]
    NoTrouble,
    #[error("there is no such register")]
    NoRegister,
    #[error("that variable is gone, since the program has moved")]
    VariableGone,
    #[error("there is no `{0}` here")]
    NoChild(String),
    #[error("`{0}` is not an address")]
    NotAnAddress(String),
    #[error("a value was set by hand in this run, so it cannot be repeated; restart it first")]
    AlteredRun,
    #[error(transparent)]
    Keep(#[from] KeepError),
    #[error("give only one of `test`, `counterexample` and `case`")]
    TwoStarts,
    #[error("no comment before the first cycle names an instruction; give one as `implements`")]
    NoClaim,
    #[error("`{0}` is not a register, a flag, or memory such as `Mem[0x0012]`")]
    NoField(String),
    #[error("a value cannot be set in a run of microcode; give it in a `UnitPre:` line")]
    SetInMicrocode,
    #[error("`{0}` does not apply to microcode")]
    NotForMicrocode(String),
    #[error(transparent)]
    Microcode(#[from] MicroError),
    #[error("only RAM can be written")]
    NotRam,
    #[error(transparent)]
    NotBase64(#[from] base64::DecodeError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Program(#[from] ProgramError),
    #[error(transparent)]
    Motion(#[from] MotionError),
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Evaluation(#[from] EvalError),
    #[error(transparent)]
    Edit(#[from] EditError),
}

impl RequestError {
    /// Where to look, if a program or its operating system has errors.
    pub fn first_mistake(&self) -> Option<FirstMistake> {
        let Self::Program(
            ProgramError::Load(LoadError::Rejected(report))
            | ProgramError::Options(OptionsError::System(LoadError::Rejected(report))),
        ) = self
        else {
            return None;
        };

        let mut shown = report.shown.iter();
        let error = shown.find(|diagnostic| diagnostic.severity == Severity::Error)?;
        let label = ide::marks(error).first()?;
        let (line, column) = label.position();
        Some(FirstMistake {
            path: label.source.name.clone(),
            line,
            column,
            message: visible(&error.message),
        })
    }
}

/// Why a breakpoint is not in use. The request that set it still succeeds.
#[derive(Debug, Error)]
pub enum BreakpointError {
    #[error("the program has not been launched yet")]
    NotLaunched,
    #[error("the program is running without debugging")]
    NotDebugging,
    #[error("this file is not part of the program")]
    OtherFile,
    #[error("there is no instruction from this line on")]
    NoInstruction,
    #[error("this line is new, and the run is out of date: restart to stop here")]
    NewLine,
    #[error("there is no cycle from this line on")]
    NoCycle,
    #[error("a cycle runs once, so its breakpoint has no condition or hit count")]
    ConditionOnCycle,
    #[error("there is no such label")]
    NoLabel,
    #[error("a data breakpoint has no condition or hit count")]
    ConditionOnData,
    #[error("this cannot be watched")]
    Unwatchable,
    #[error(transparent)]
    Condition(#[from] EditError),
    #[error(transparent)]
    HitCount(#[from] BadHitCount),
}
