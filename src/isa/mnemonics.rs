//! The spelling of instructions, which a course's own operating system may change for the traps.

use std::str::FromStr;

use thiserror::Error;

use super::{INSTRUCTIONS, Instruction, Mode, ModeSet, Operation};

/// A mnemonic must fit its column in the listing.
const LONGEST_MNEMONIC: usize = 8;

/// A new name for a trap, and perhaps new modes: `NOP0=ASL2` or `NOP=MULA:i,d,s`.
#[derive(Clone, Debug)]
pub struct TrapRename {
    trap: &'static Instruction,
    name: String,
    modes: ModeSet,
}

#[derive(Debug, Error)]
pub enum RenameError {
    #[error("expected OLD=NEW or OLD=NEW:MODES, as in NOP0=ASL2 or NOP=MULA:i,d,s")]
    Shape,
    #[error("`{0}` is not a trap; the traps are NOP0, NOP1, NOP, DECI, DECO, HEXO and STRO")]
    NotATrap(String),
    #[error("`{0}` cannot be a mnemonic: use a letter and up to seven more letters or digits")]
    BadName(String),
    #[error("`{0}` is not an addressing mode; the modes are {all}", all = ModeSet::ALL)]
    BadMode(String),
    #[error("{0} is unary, so it cannot be given modes")]
    Unary(&'static str),
    #[error("{0} is renamed twice")]
    Twice(&'static str),
    #[error("two instructions would both be called {0}")]
    Clash(String),
}

impl FromStr for TrapRename {
    type Err = RenameError;

    fn from_str(text: &str) -> Result<Self, RenameError> {
        let (old, new) = text.split_once('=').ok_or(RenameError::Shape)?;
        let trap = trap_named(old).ok_or_else(|| RenameError::NotATrap(old.into()))?;

        let (name, modes) = match new.split_once(':') {
            None => (new, trap.modes),
            Some(_) if trap.is_unary() => return Err(RenameError::Unary(trap.mnemonic)),
            Some((name, list)) => (name, parse_modes(list)?),
        };
        if !can_be_mnemonic(name) {
            return Err(RenameError::BadName(name.into()));
        }

        let name = name.to_ascii_uppercase();
        Ok(Self { trap, name, modes })
    }
}

fn trap_named(name: &str) -> Option<&'static Instruction> {
    INSTRUCTIONS
        .iter()
        .filter(|row| matches!(row.operation, Operation::Trap(_)))
        .find(|row| row.mnemonic.eq_ignore_ascii_case(name))
}

/// Reads a list such as `i,d,s`.
fn parse_modes(list: &str) -> Result<ModeSet, RenameError> {
    let mut modes = Vec::new();
    for letters in list.split(',') {
        let mode = Mode::from_letters(letters.trim());
        modes.push(mode.ok_or_else(|| RenameError::BadMode(letters.into()))?);
    }
    Ok(ModeSet::of(&modes))
}

fn can_be_mnemonic(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
        && name.len() <= LONGEST_MNEMONIC
}

impl std::fmt::Display for TrapRename {
    /// As `from_str` reads it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.trap.mnemonic, self.name)?;
        if self.modes == self.trap.modes {
            return Ok(());
        }

        let modes: Vec<String> = self.modes.iter().map(|mode| mode.to_string()).collect();
        write!(f, ":{}", modes.join(","))
    }
}

/// The names and legal modes in force. The default is the standard set.
#[derive(Clone, Debug, Default)]
pub struct Mnemonics {
    renames: Vec<TrapRename>,
}

impl Mnemonics {
    /// These names with some more traps renamed. A trap that is renamed here already stays so.
    pub fn and(&self, more: &[TrapRename]) -> Result<Self, RenameError> {
        let new = more.iter().filter(|rename| !self.is_renamed(rename.trap));
        let mnemonics = Self {
            renames: self.renames.iter().chain(new).cloned().collect(),
        };

        for rename in &mnemonics.renames {
            let of_same_trap = more.iter().filter(|other| other.trap == rename.trap);
            if of_same_trap.count() > 1 {
                return Err(RenameError::Twice(rename.trap.mnemonic));
            }

            let namesakes = mnemonics.names().filter(|&name| name == rename.name);
            if namesakes.count() > 1 {
                return Err(RenameError::Clash(rename.name.clone()));
            }
        }
        Ok(mnemonics)
    }

    pub fn renames(&self) -> impl Iterator<Item = &TrapRename> {
        self.renames.iter()
    }

    /// A trap that has been renamed is not found by its old name.
    pub fn find(&self, name: &str) -> Option<&'static Instruction> {
        for rename in &self.renames {
            if rename.name.eq_ignore_ascii_case(name) {
                return Some(rename.trap);
            }
        }

        // Loads and stores, which come last, are the commonest.
        INSTRUCTIONS
            .iter()
            .rfind(|row| row.mnemonic.eq_ignore_ascii_case(name))
            .filter(|row| !self.is_renamed(row))
    }

    pub fn name(&self, instruction: &Instruction) -> &str {
        self.rename(instruction)
            .map_or(instruction.mnemonic, |rename| &rename.name)
    }

    pub fn modes(&self, instruction: &Instruction) -> ModeSet {
        self.rename(instruction)
            .map_or(instruction.modes, |rename| rename.modes)
    }

    pub fn is_renamed(&self, instruction: &Instruction) -> bool {
        self.rename(instruction).is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        INSTRUCTIONS.iter().map(|row| self.name(row))
    }

    /// An operand with its mode as it is written canonically: branches and CALL drop `,i`.
    pub fn with_mode(instruction: &Instruction, operand: &str, mode: Mode) -> String {
        match mode {
            _ if instruction.is_unary() => String::new(),
            Mode::Immediate if instruction.operation.jumps() => operand.into(),
            _ => format!("{operand},{mode}"),
        }
    }

    fn rename(&self, instruction: &Instruction) -> Option<&TrapRename> {
        self.renames
            .iter()
            .find(|rename| rename.trap.opcode == instruction.opcode)
    }
}
