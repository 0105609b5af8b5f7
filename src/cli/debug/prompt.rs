//! The debugger as lines of text: at a prompt, from a pipe, or from a script.

use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::Supply;
use crate::cli::{Exit, Failure, Outcome, console, files, interrupt};
use crate::debug::{CommandError, Debugger, Flow, Host, Vocabulary};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;
use crate::text::{latin1_to_utf8, visible};

const PROMPT: &str = "(pep9) ";
const INPUT_PROMPT: &str = "input> ";

/// Runs `commands` and writes the transcript. Blank lines and comments are passed over.
pub fn run_script<'c>(mut debugger: Debugger, supply: Supply, commands: impl Iterator<Item = &'c str>) -> Outcome {
    let mut terminal = Terminal::new(supply, None);
    debugger.greet(&mut terminal);
    let mut exit = Exit::Success;
    for command in commands.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', ';'])) {
        terminal.say(&visible(&format!("{PROMPT}{command}")));
        match terminal.execute(&mut debugger, command)? {
            _ if terminal.was_interrupted => return Ok(Exit::Interrupted),
            Ok(Flow::Quit) => break,
            Err(CommandError::NotUnderstood(_)) => exit = Exit::Usage,
            _ => {}
        }
    }
    Ok(exit)
}

/// Prompts until `quit` or the end of the input.
pub fn converse(mut debugger: Debugger, supply: Supply, is_at_terminal: bool) -> Outcome {
    let config = Config::builder().completion_type(CompletionType::List).build();
    let mut editor = is_at_terminal.then(|| Editor::with_config(config)).transpose().map_err(Failure::usage)?;
    if let Some(editor) = &mut editor {
        editor.set_helper(Some(Completion(Vocabulary::of(debugger.image))));
    }
    let mut terminal = Terminal::new(supply, editor);
    terminal.say("Type `help` for the commands.");
    debugger.greet(&mut terminal);
    loop {
        match terminal.read_line(PROMPT)? {
            Line::Text(line) if matches!(terminal.execute(&mut debugger, &line)?, Ok(Flow::Quit)) => {
                return Ok(Exit::Success);
            }
            Line::Text(_) | Line::Cancelled => {}
            Line::End => return Ok(Exit::Success),
        }
    }
}

enum Line {
    Text(String),
    End,
    Cancelled,
}

struct Terminal {
    supply: Supply,
    /// Absent unless a person is typing commands.
    editor: Option<Editor<Completion, DefaultHistory>>,
    is_mid_line: bool,
    was_interrupted: bool,
    /// The engine cannot be told of a failed write, so it waits here until the command is over.
    failure: Option<Failure>,
}

impl Terminal {
    fn new(supply: Supply, editor: Option<Editor<Completion, DefaultHistory>>) -> Self {
        interrupt::take();
        Self { supply, editor, is_mid_line: false, was_interrupted: false, failure: None }
    }

    /// Runs one command and shows its error, if any.
    fn execute(&mut self, debugger: &mut Debugger, line: &str) -> Outcome<Result<Flow, CommandError>> {
        self.was_interrupted = false;
        let result = debugger.execute(line, self);
        if let Err(error) = &result {
            self.diagnose(&Diagnostic::error(error.to_string()));
        }
        self.failure.take().map_or(Ok(result), Err)
    }

    fn note<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|failure| self.failure = Some(failure)).ok()
    }

    /// Starts a new line if the program has left one unfinished.
    fn show(&mut self, text: &str) {
        let start = if std::mem::take(&mut self.is_mid_line) { "\n" } else { "" };
        self.note(console::show(&format!("{start}{text}")));
    }

    fn read_line(&mut self, prompt: &str) -> Outcome<Line> {
        let unreadable = |error: io::Error| Failure::reading(Path::new("standard input"), &error);
        self.show(if self.editor.is_some() { "" } else { prompt });
        if let Some(editor) = &mut self.editor {
            return match editor.readline(prompt) {
                Ok(line) => {
                    if prompt == PROMPT {
                        _ = editor.add_history_entry(&line);
                    }
                    Ok(Line::Text(line))
                }
                Err(ReadlineError::Eof) => Ok(Line::End),
                Err(ReadlineError::Io(error)) if error.kind() != io::ErrorKind::InvalidData => Err(unreadable(error)),
                Err(_) => Ok(Line::Cancelled),
            };
        }
        let line = files::read_line()?.map(|line| line.trim_end_matches(['\r', '\n']).to_owned());
        if !io::stdin().is_terminal() || line.is_none() {
            self.say(&visible(line.as_deref().unwrap_or_default()));
        }
        Ok(line.map_or(Line::End, Line::Text))
    }
}

impl Host for Terminal {
    fn say(&mut self, text: &str) {
        self.show(&format!("{text}\n"));
    }

    fn diagnose(&mut self, diagnostic: &Diagnostic) {
        self.show(&format!("{diagnostic:#}\n"));
    }

    fn print(&mut self, bytes: &[u8]) {
        if let Some(&last) = bytes.last() {
            self.is_mid_line = last != b'\n';
            self.note(console::write(&if self.supply.binary { bytes.into() } else { latin1_to_utf8(bytes) }));
        }
    }

    fn ask_input(&mut self, _: &Debugger) -> Typed {
        let typed = self.supply.read_file().unwrap_or_else(|| {
            Ok(match self.read_line(INPUT_PROMPT)? {
                Line::Text(line) => self.supply.typed_line(&line),
                Line::End => Typed::End,
                Line::Cancelled => Typed::Cancelled,
            })
        });
        self.note(typed).unwrap_or(Typed::Cancelled)
    }

    fn wants_to_interrupt(&mut self, _: &Debugger) -> bool {
        self.was_interrupted |= interrupt::take();
        self.was_interrupted || self.failure.is_some()
    }
}

struct Completion(Vocabulary);

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(&line[..cursor]))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
