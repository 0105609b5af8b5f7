//! Why a frame is left as it is. Each reason says what to do about it.

use thiserror::Error;

use super::MOST_STATEMENTS;

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum FrameRefusal {
    #[error("the program has errors; mend those first")]
    Errors,
    #[error("the program has more than {MOST_STATEMENTS} statements")]
    TooLong,
    #[error("the cursor is not in the main program, nor in a routine that something calls")]
    NoRoutine,
    #[error("this frame's numbers agree with its trace tags already")]
    NumbersAgree,
    #[error("no trace tag is missing")]
    TagsAreWhole,
    #[error("the routine on line {line} shares code with another, so its frame is not its own")]
    SharedCode { line: u32 },
    #[error("where line {line} goes, or how far it moves SP, is known only when it runs")]
    Unknowable { line: u32 },
    #[error("the ADDSP on line {line} does not pop just what the SUBSPs before it pushed")]
    UnpairedPop { line: u32 },
    #[error("the routine that line {line} calls pops its own arguments")]
    CalleePops { line: u32 },
    #[error("the paths to line {line} have pushed different things")]
    UnevenPaths { line: u32 },
    #[error("the RET on line {line} comes while something is still pushed")]
    UnpoppedAtReturn { line: u32 },
    #[error("`#{name}` on line {line} needs an `.EQUATE` with a format tag, such as `#2d`")]
    UntypedTag { name: String, line: u32 },
    #[error("`#{name}` stands twice on line {line}")]
    RepeatedTag { name: String, line: u32 },
    #[error("line {line} pops `#{name}`, which its SUBSP does not push")]
    PoppedOnly { name: String, line: u32 },
    #[error("the frame on line {line} is too large for the stack")]
    TooLarge { line: u32 },
    #[error("the size on line {line} is a symbol, which may serve elsewhere too; write a number")]
    NamedSize { line: u32 },
    #[error("line {line} uses `{name}`, which is in the tags of no SUBSP before it")]
    NeverPushed { name: String, line: u32 },
    #[error("the tags at the call on line {line} lack `#{name}`")]
    NotPassed { name: String, line: u32 },
    #[error("line {line} uses more of `{name}` than its format tag gives it")]
    Outgrown { name: String, line: u32 },
    #[error("`{name}` would need one value on line {line} and another on line {other}")]
    TwoValues { name: String, line: u32, other: u32 },
    #[error("line {line} reaches the stack by an offset that is not a tagged name; use the name")]
    BareOffset { line: u32 },
    #[error("which cell the MOVSPA on line {line} means is not said; follow it with `ADDA name,i`")]
    BareAddress { line: u32 },
    #[error(
        "which parameter each offset near line {line} means is not clear; \
         set those offsets and that SUBSP by hand first"
    )]
    UnclearArguments { line: u32 },
    #[error(
        "some bytes of the SUBSP on line {line} have no name; give them an `.EQUATE` and use it"
    )]
    NamelessBytes { line: u32 },
    #[error("the type of `{name}` does not show in its uses; give it a format tag by hand")]
    UnclearType { name: String },
    #[error("`{name}` cannot stand in a trace tag, which has only ASCII letters and digits")]
    UnfitName { name: String },
    #[error("the tags on line {line} disagree with its size; renumber the frame instead")]
    TagsDisagree { line: u32 },
}
