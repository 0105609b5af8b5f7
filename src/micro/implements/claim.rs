//! The instruction that microcode claims to implement.

use std::fmt;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while1};
use nom::character::complete::{alpha1, alphanumeric1, char, space0, space1};
use nom::combinator::{all_consuming, opt};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use thiserror::Error;

use crate::isa::{INSTRUCTIONS, Instruction, Mode, ModeSet, Operation};
use crate::micro::{Bus, Program};
use crate::text::{excerpt, nearest, suggestion};

/// Each cycle runs some thousands of times. No instruction needs a tenth of this.
const MOST_CYCLES: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub instruction: &'static Instruction,
    /// Immediate for a unary instruction.
    pub mode: Mode,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ClaimError {
    #[error("`{0}` is not one instruction, such as `ADDSP,i` or `MOVSPA`")]
    Malformed(String),
    #[error("`{name}` is not a mnemonic{}", suggestion(*.meant))]
    UnknownMnemonic {
        name: String,
        meant: Option<&'static str>,
    },
    #[error("{0} is unary, so it takes no operand and no mode")]
    Unary(&'static str),
    #[error("{mnemonic} needs one of its modes after a comma: {modes}")]
    NeedsMode {
        mnemonic: &'static str,
        modes: ModeSet,
    },
    #[error("fetching has conventions of its own, so only Unit lines can test it")]
    Fetch,
    #[error("on the two-byte bus {0} has conventions of its own, so only Unit lines can test it")]
    OwnConventions(&'static str),
    #[error("microcode of more than {MOST_CYCLES} cycles is not compared with an instruction")]
    TooLong,
}

/// `SUBA this,i`, `SUBA,i` or `ASLA`
struct Written<'t> {
    mnemonic: &'t str,
    operand: Option<&'t str>,
    mode: Option<&'t str>,
}

fn written(text: &str) -> IResult<&str, Written<'_>> {
    let name_or_number = take_while1(|c: char| c.is_alphanumeric() || "_+-".contains(c));
    let character = delimited(char('\''), is_not("'"), char('\''));
    let operand = preceded(space1, alt((name_or_number, character)));
    let mode = preceded((space0, char(','), space0), alpha1);
    all_consuming((alphanumeric1, opt(operand), opt(mode)))
        .map(|(mnemonic, operand, mode)| Written {
            mnemonic,
            operand,
            mode,
        })
        .parse(text.trim())
}

impl FromStr for Claim {
    type Err = ClaimError;

    fn from_str(text: &str) -> Result<Self, ClaimError> {
        if text
            .to_lowercase()
            .split_whitespace()
            .any(|word| word == "fetch")
        {
            return Err(ClaimError::Fetch);
        }
        let (_, written) = written(text).map_err(|_| ClaimError::Malformed(excerpt(text)))?;
        Self::resolve(&written)
    }
}

impl Claim {
    /// The claim of a comment that is just one instruction.
    pub fn in_comment(text: &str) -> Option<Self> {
        let (_, written) = written(text).ok()?;
        // `Call subroutine` and `stop` are prose.
        let is_plain = written.mode.is_some() || !written.mnemonic.contains(char::is_lowercase);
        let could_be_prose = ["call", "stop"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(written.mnemonic));
        if could_be_prose && !is_plain {
            return None;
        }
        Self::resolve(&written).ok()
    }

    fn resolve(written: &Written) -> Result<Self, ClaimError> {
        let is_named = |it: &&Instruction| it.mnemonic.eq_ignore_ascii_case(written.mnemonic);
        let Some(instruction) = INSTRUCTIONS.iter().find(is_named) else {
            return Err(ClaimError::UnknownMnemonic {
                name: excerpt(written.mnemonic),
                meant: nearest(written.mnemonic, INSTRUCTIONS.iter().map(|it| it.mnemonic)),
            });
        };
        let Instruction {
            mnemonic, modes, ..
        } = *instruction;

        let mode = match (instruction.is_unary(), written.mode) {
            (true, None) if written.operand.is_none() => Some(Mode::Immediate),
            (true, _) => return Err(ClaimError::Unary(mnemonic)),
            (false, None) if instruction.operation.jumps() => Some(Mode::Immediate),
            (false, None) => None,
            (false, Some(letters)) => Mode::from_letters(letters).filter(|&it| modes.contains(it)),
        };
        let mode = mode.ok_or(ClaimError::NeedsMode { mnemonic, modes })?;
        Ok(Self { instruction, mode })
    }

    pub fn counterexample_title(self) -> String {
        format!("a counterexample to {self}")
    }

    pub fn opcode(self) -> u8 {
        self.instruction.encode(self.mode)
    }

    pub fn can_test_on(self, bus: Bus) -> Result<(), ClaimError> {
        let uses_trap_frame = matches!(
            self.instruction.operation,
            Operation::Trap(_) | Operation::ReturnFromTrap
        );
        if uses_trap_frame && bus == Bus::TwoByte {
            return Err(ClaimError::OwnConventions(self.instruction.mnemonic));
        }
        Ok(())
    }

    pub fn can_test(self, program: &Program) -> Result<(), ClaimError> {
        if program.cycles.len() > MOST_CYCLES {
            return Err(ClaimError::TooLong);
        }
        self.can_test_on(program.bus)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.instruction.mnemonic)?;
        if self.instruction.is_unary() {
            return Ok(());
        }
        write!(f, ",{}", self.mode)
    }
}
