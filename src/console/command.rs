//! The commands: their names, their help, and what can go wrong with one.

use thiserror::Error;

use crate::debug::EditError;
use crate::inspect::{EvalError, SyntaxError};
use crate::text::{excerpt, nearest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Step,
    Next,
    Finish,
    Continue,
    Until,
    Restart,
    Run,
    ReverseStep,
    ReverseNext,
    ReverseContinue,
    Break,
    Watch,
    Delete,
    Info,
    Check,
    Print,
    Set,
    Display,
    Undisplay,
    Registers,
    Examine,
    List,
    Addresses,
    Disassemble,
    Backtrace,
    Frame,
    Globals,
    Heap,
    Output,
    Help,
    Quit,
}

pub struct Command {
    pub verb: Verb,
    /// The name, then its arguments.
    pub usage: &'static str,
    short: &'static [&'static str],
    summary: &'static str,
}

const fn command(
    verb: Verb,
    usage: &'static str,
    short: &'static [&'static str],
    summary: &'static str,
) -> Command {
    Command {
        verb,
        usage,
        short,
        summary,
    }
}

#[rustfmt::skip]
pub static COMMANDS: [Command; 31] = [
    command(Verb::Step, "step [N]", &["s", "si", "stepi"], "execute one instruction, or N"),
    command(Verb::Next, "next [N]", &["n", "ni", "nexti"], "step, but pass over a call or a trap"),
    command(Verb::Finish, "finish", &["fin"], "run until this routine returns"),
    command(Verb::Continue, "continue", &["c"], "run until something stops the program"),
    command(Verb::Until, "until WHERE", &["u"], "run until control reaches WHERE"),
    command(Verb::Restart, "restart", &[], "go back to the start, keeping the breakpoints"),
    command(Verb::Run, "run", &["r"], "restart, then continue"),
    command(Verb::ReverseStep, "reverse-step [N]", &["rs", "rsi"], "undo one instruction, or N"),
    command(Verb::ReverseNext, "reverse-next [N]", &["rn", "rni"], "undo one instruction, or a whole call"),
    command(Verb::ReverseContinue, "reverse-continue", &["rc"], "run backward to a breakpoint or watchpoint"),
    command(Verb::Break, "break [WHERE] [if EXPR]", &["b"], "stop before the instruction at WHERE"),
    command(Verb::Watch, "watch LVALUE", &["w"], "stop after each write to a variable"),
    command(Verb::Delete, "delete [NUMBER]...", &["d"], "remove breakpoints and watchpoints, or all"),
    command(Verb::Info, "info breakpoints|display", &["i"], "list them"),
    command(Verb::Check, "check on|off", &[], "whether to stop at the mistakes --check finds"),
    command(Verb::Print, "print EXPR", &["p"], "show a value"),
    command(Verb::Set, "set LVALUE = EXPR", &[], "change a variable, a register or memory"),
    command(Verb::Display, "display [EXPR]", &[], "show a value at every stop"),
    command(Verb::Undisplay, "undisplay [NUMBER]", &[], "stop showing one value, or all"),
    command(Verb::Registers, "registers", &["reg", "regs"], "show the registers and flags"),
    command(Verb::Examine, "x [EXPR [BYTES]]", &[], "dump memory as hex and text"),
    command(Verb::List, "list [WHERE]", &["l"], "show the source"),
    command(Verb::Addresses, "addresses [on|off]", &[], "show source with its addresses and object bytes"),
    command(Verb::Disassemble, "disassemble [WHERE [N]]", &[], "show the instructions that are in memory"),
    command(Verb::Backtrace, "backtrace", &["bt", "where"], "show the live calls, innermost first"),
    command(Verb::Frame, "frame [N]", &["f"], "draw the stack's frames, or only frame N"),
    command(Verb::Globals, "globals", &[], "show the global variables"),
    command(Verb::Heap, "heap", &[], "draw the objects that malloc has given out"),
    command(Verb::Output, "output", &[], "show what has been printed up to this step"),
    command(Verb::Help, "help [COMMAND]", &["h", "?"], "list the commands, or explain one"),
    command(Verb::Quit, "quit", &["q", "exit"], "leave the debugger"),
];

/// The words in capitals, and what they stand for.
const TERMS: [(&str, &str); 3] = [
    (
        "WHERE",
        "WHERE is a line number, FILE:LINE, a label, or *ADDRESS.",
    ),
    (
        "LVALUE",
        "LVALUE is a variable, v[2], s.field, *ADDRESS (a word), byte ADDRESS, or a register.",
    ),
    (
        "EXPR",
        "EXPR has numbers, 'c', $a $x $sp $pc $n $z $v $c, variables, v[2], s.field,\n\
         p->field, sum,s as in the source, &name, *address, *(char*)address, + - * / % & |,\n\
         comparisons, && || ! and brackets.",
    ),
];

#[derive(Debug, Error)]
pub enum CommandError {
    #[error("{0}")]
    NotUnderstood(String),
    /// It makes sense, but not at this point of the run.
    #[error("{0}")]
    NotNow(String),
}

pub type Done<T = String> = Result<T, CommandError>;

pub fn not_understood<T>(message: impl Into<String>) -> Done<T> {
    Err(CommandError::NotUnderstood(message.into()))
}

impl From<SyntaxError> for CommandError {
    fn from(error: SyntaxError) -> Self {
        Self::NotUnderstood(error.to_string())
    }
}

impl From<EditError> for CommandError {
    fn from(error: EditError) -> Self {
        match error {
            EditError::Evaluation(error) => error.into(),
            _ => Self::NotUnderstood(error.to_string()),
        }
    }
}

impl From<EvalError> for CommandError {
    fn from(error: EvalError) -> Self {
        match error {
            EvalError::NotLive(_) => Self::NotNow(error.to_string()),
            _ => Self::NotUnderstood(error.to_string()),
        }
    }
}

impl Command {
    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// A command is known by its name, a short form, or any start of its name that no other has.
    pub fn find(word: &str) -> Result<&'static Self, CommandError> {
        let lower = word.to_ascii_lowercase();
        let is_exact = |it: &&Self| it.name() == lower || it.short.contains(&lower.as_str());
        if let Some(command) = COMMANDS.iter().find(is_exact) {
            return Ok(command);
        }

        let is_begun = |it: &&Self| it.name().starts_with(&lower);
        let begun: Vec<&Self> = COMMANDS.iter().filter(is_begun).collect();
        if let [command] = begun[..] {
            return Ok(command);
        }

        let word = excerpt(word);
        if !begun.is_empty() {
            let names: Vec<&str> = begun.into_iter().map(Self::name).collect();
            return not_understood(format!("`{word}` could be {}", names.join(", ")));
        }
        not_understood(match nearest(&lower, COMMANDS.iter().map(Self::name)) {
            Some(name) => format!("unknown command `{word}`; did you mean `{name}`?"),
            None => format!("unknown command `{word}`; `help` lists the commands"),
        })
    }

    pub fn misused(&self) -> CommandError {
        CommandError::NotUnderstood(format!("usage: {}", self.usage))
    }

    pub fn help(&self) -> String {
        let mut lines = vec![format!("{}: {}.", self.usage, self.summary)];
        if !self.short.is_empty() {
            lines.push(format!("Also: {}", self.short.join(", ")));
        }

        for (term, meaning) in TERMS {
            if self.usage.contains(term) {
                lines.push(meaning.into());
            }
        }
        lines.join("\n")
    }

    pub fn overview() -> String {
        let mut text = String::new();
        for command in &COMMANDS {
            let short = command.short.first().unwrap_or(&"");
            text += &format!("{:25}{short:4}{}\n", command.usage, command.summary);
        }
        text + "An empty line repeats the last command that moved."
    }
}
