//! All that can be wrong with a specification.

use thiserror::Error;

use crate::isa::RenameError;
use crate::text::{NotText, excerpt};

#[derive(Debug, Error)]
pub enum SpecProblem {
    #[error("this specification has no `[[case]]`, so it tests nothing")]
    TestsNothing,
    #[error("there is nothing to test: give the PATH of an operating system")]
    NoSystemToTest,
    #[error("there is nothing to test: give a PATH, or a `program` in this specification")]
    NoProgramToTest,
    #[error("two cases are named `{0}`")]
    RepeatedName(String),
    #[error("`points` must be from 0 to 1,000,000,000")]
    PointsOutOfRange,
    #[error(transparent)]
    Traps(#[from] RenameError),

    #[error("a part cannot have parts of its own")]
    NestedParts,
    #[error("only `[[manual]]` may stand beside `parts`: put `{}` in each part", excerpt(.0))]
    KeyBesideParts(String),
    #[error("this part has no `file`, so its program cannot be told from the others")]
    PartWithoutFile,
    #[error("another part has this one's name, or its `file`")]
    RepeatedPart,
    #[error("this specification has parts: test each program by its own, or use `pep9 grade`")]
    HasParts,

    #[error("the operating system is not usable")]
    UnusableSystem,
    #[error("the reference does not assemble")]
    UnusableReference,
    #[error("this program does not assemble, so every operating system would fail")]
    UnusableProgram,
    #[error("the reference fails `{0}`")]
    ReferenceFails(String),
    #[error(
        "in `{0}` the reference prints nothing after its last read, \
         so ignoring prompts leaves nothing to compare"
    )]
    OnlyPrompts(String),
    #[error("a case has its own `program` only with `submission = \"os\"`")]
    StrayProgram,
    #[error("an operating system needs a `program` to run under it")]
    NoProgramForSystem,

    #[error("this case checks nothing: give it `output` or `expect`, or name a `reference`")]
    ChecksNothing,
    #[error("give `hidden` or `visibility`, not both")]
    TwoVisibilities,
    #[error("give only one of `{0}`, `{0}-file` and `{0}s`")]
    SeveralForms(&'static str),
    #[error("{name}: {kind}; {}", NotText::HELP)]
    NotText { name: String, kind: NotText },
    #[error("`outputs` is empty, so nothing could pass")]
    NoOutputs,
    #[error("this is not a regular expression: {0}")]
    Regex(#[from] regex_lite::Error),

    #[error("random `inputs` need a `reference` to judge them")]
    RandomWithoutReference,
    #[error("`repeat` and `seed` need random `inputs`")]
    StrayRepeat,
    #[error("`repeat` must be from 1 to {0}")]
    RepeatOutOfRange(u32),
    #[error("`inputs` may have at most 64 KiB")]
    LongTemplate,
    #[error("a `{{` has no `}}`")]
    UnclosedBrace,
    #[error("`{{{}}}` is neither a range such as {{1..15}} nor a choice such as {{y,n}}", excerpt(.0))]
    BadChoice(String),

    #[error("the registers that can be set are a, x, n, z, v and c")]
    BadRegister,
    #[error("`{}` must be a 16-bit number, a string, or a list or table of them", excerpt(.0))]
    BadValue(String),
    #[error("`{}` is not a variable: {cause}", excerpt(.text))]
    BadVariable { text: String, cause: String },
    #[error("`args` and `returns` need a `call`")]
    StrayArguments,
    #[error("the arguments take more than 16 KiB")]
    LargeArguments,
    #[error("expected a 16-bit number, `{{ byte = \"c\" }}`, or for an argument `{{ ref = ... }}`")]
    BadCell,
    #[error("an array holds 16-bit numbers")]
    BadArray,
    #[error("unknown key `{}`: expected `ref` and `then`", excerpt(.0))]
    UnknownReferenceKey(String),

    #[error("this check has no rule, such as `recursive`, `uses` or `lint`")]
    NoRule,
    #[error("this check is judged over the cases, but there is no `[[case]]`")]
    CheckWithoutCases,
    #[error("`recursive` is true, false, or the name of a routine")]
    BadRecursion,
    #[error("`{}` is not a mnemonic, a mode such as `,sfx`, or both", excerpt(.0))]
    BadPattern(String),
    #[error("`hanoi-part` needs a `hanoi`")]
    StrayHanoiPart,

    #[error("`bus` is 1 or 2")]
    BadBus,
    #[error("`{0}` is a key for microcode, so it needs `submission = \"microcode\"` at the top")]
    KeyOfMicrocode(String),
    #[error("`post` is empty, so this case checks nothing")]
    EmptyPost,
    #[error("this check has no rule: give it `implements` or `max-cycles`")]
    NoMicrocodeRule,

    /// In the words of the TOML parser, or of whatever reads a file or an option.
    #[error("{0}")]
    Other(String),
}
