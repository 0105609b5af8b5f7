//! Commands as lines of text, whatever is being debugged: at a prompt, from a pipe, or from a
//! script.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::completion::Completion;
use crate::cli::{Exit, Failure, Outcome, files, terminal};
use crate::console::CommandError;
use crate::diagnostic::Diagnostic;
use crate::text::visible;

const PROMPT: &str = "(pep9) ";

type LineEditor = Editor<Completion, DefaultHistory>;

/// What came of asking for a line.
pub enum Line {
    Text(String),
    End,
    Cancelled,
}

/// What came of a command.
#[derive(PartialEq)]
pub enum Done {
    Fine,
    NotUnderstood,
    Interrupted,
    Quit,
}

/// The debugger of one language.
pub trait Face {
    fn greeting(&self) -> String;
    fn say(&mut self, text: &str) -> Outcome<()>;
    fn read_line(&mut self, prompt: &str) -> Outcome<Line>;
    fn execute(&mut self, line: &str) -> Outcome<Done>;

    fn complain(&mut self, error: &CommandError) -> Outcome<Done> {
        self.say(&format!("{:#}", Diagnostic::error(error.to_string())))?;
        match error {
            CommandError::NotUnderstood(_) => Ok(Done::NotUnderstood),
            _ => Ok(Done::Fine),
        }
    }
}

/// Runs the lines of `script` and writes the transcript. Blank lines and comments are passed over.
pub fn run_script(face: &mut impl Face, script: &[String]) -> Outcome {
    face.say(&face.greeting())?;

    // A command that is not understood does not stop the script, but shows in the exit code.
    let mut exit = Exit::Success;
    for command in script.iter().map(|line| line.trim()) {
        if command.is_empty() || command.starts_with(['#', ';']) {
            continue;
        }

        face.say(&visible(&format!("{PROMPT}{command}")))?;
        match face.execute(command)? {
            Done::Interrupted => return Ok(Exit::Interrupted),
            Done::Quit => break,
            Done::NotUnderstood => exit = Exit::Usage,
            Done::Fine => {}
        }
    }
    Ok(exit)
}

/// Prompts until `quit` or the end of the input.
pub fn converse(face: &mut impl Face) -> Outcome {
    face.say("Type `help` for the commands.")?;
    face.say(&face.greeting())?;

    loop {
        let command = match face.read_line(PROMPT)? {
            Line::Text(command) => command,
            Line::Cancelled => continue,
            Line::End => return Ok(Exit::Success),
        };
        if face.execute(&command)? == Done::Quit {
            return Ok(Exit::Success);
        }
    }
}

/// Where lines come from.
pub struct Lines {
    /// Absent unless a person is typing commands.
    pub editor: Option<LineEditor>,
    /// The later lines of a paste.
    pasted: VecDeque<String>,
}

impl Lines {
    pub fn new(are_typed: bool) -> Outcome<Self> {
        let mut editor = None;
        if are_typed {
            let config = Config::builder().completion_type(CompletionType::List);
            editor = Some(Editor::with_config(config.build()).map_err(Failure::usage)?);
        }
        let pasted = VecDeque::new();
        Ok(Self { editor, pasted })
    }

    /// The cursor must be at the start of a line.
    pub fn read(&mut self, prompt: &str) -> Outcome<Line> {
        if let Some(line) = self.pasted.pop_front() {
            terminal::show(&visible(&format!("{prompt}{line}\n")))?;
            return Ok(Line::Text(line));
        }

        match &mut self.editor {
            Some(editor) => read_edited_line(editor, prompt, &mut self.pasted),
            None => read_plain_line(prompt),
        }
    }
}

fn read_plain_line(prompt: &str) -> Outcome<Line> {
    terminal::show(prompt)?;
    let Some(line) = files::read_line()? else {
        terminal::show("\n")?;
        return Ok(Line::End);
    };

    // What comes down a pipe is echoed, so that the output reads as a conversation.
    let line = line.trim_end_matches(['\r', '\n']);
    if !io::stdin().is_terminal() {
        terminal::show(&visible(&format!("{line}\n")))?;
    }
    Ok(Line::Text(line.into()))
}

/// A paste may bring several lines at once. All but the first are left in `pasted`.
fn read_edited_line(
    editor: &mut LineEditor,
    prompt: &str,
    pasted: &mut VecDeque<String>,
) -> Outcome<Line> {
    let text = match editor.readline(prompt) {
        Ok(text) => text.replace("\r\n", "\n"),
        Err(error) => return without_line(error),
    };

    for line in text.split_terminator(['\n', '\r']) {
        // The history is of commands, and not of the program's input.
        if prompt == PROMPT {
            _ = editor.add_history_entry(line);
        }
        pasted.push_back(line.into());
    }
    Ok(Line::Text(pasted.pop_front().unwrap_or_default()))
}

/// What it means that the editor gave no line.
fn without_line(error: ReadlineError) -> Outcome<Line> {
    match error {
        ReadlineError::Interrupted => Ok(Line::Cancelled),
        // A key that is not UTF-8 costs only its line.
        ReadlineError::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(Line::Cancelled)
        }
        // This is Ctrl-D, unless the terminal itself has gone.
        ReadlineError::Eof if io::stdin().is_terminal() => Ok(Line::End),
        error => {
            let cause = io::Error::other(error);
            Err(Failure::reading(Path::new("the terminal"), &cause))
        }
    }
}
