//! The debugger as lines of text: at a prompt, from a pipe, or from a script.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::completion::Completion;
use super::{Args, SLICE, Supply};
use crate::cli::{Exit, Failure, Outcome, files, interrupt, terminal};
use crate::console::{CommandError, Console, Reply, Vocabulary, greeting};
use crate::debug::{Event, Motion, Session};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;
use crate::text::{latin1_to_utf8, visible};

const PROMPT: &str = "(pep9) ";
const INPUT_PROMPT: &str = "input> ";

type LineEditor = Editor<Completion, DefaultHistory>;

/// Runs `commands` and writes the transcript. Blank lines and comments are passed over.
pub fn run_script<'c>(
    session: Session,
    args: &Args,
    supply: Supply,
    commands: impl Iterator<Item = &'c str>,
) -> Outcome {
    let mut face = Prompt::new(session, args, supply, None);
    face.say(&greeting(&face.session))?;

    // A command that is not understood does not stop the script, but shows in the exit code.
    let mut exit = Exit::Success;
    for command in commands.map(str::trim) {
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
pub fn converse(session: Session, args: &Args, supply: Supply, is_at_terminal: bool) -> Outcome {
    let editor = if is_at_terminal {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .build();
        Some(Editor::with_config(config).map_err(Failure::usage)?)
    } else {
        None
    };
    let mut face = Prompt::new(session, args, supply, editor);
    face.say("Type `help` for the commands.")?;
    face.say(&greeting(&face.session))?;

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

/// What came of asking for a line.
enum Line {
    Text(String),
    End,
    Cancelled,
}

/// What came of a command.
#[derive(PartialEq)]
enum Done {
    Fine,
    NotUnderstood,
    Interrupted,
    Quit,
}

struct Prompt<'a> {
    session: Session,
    console: Console,
    args: &'a Args,
    supply: Supply,
    /// Absent unless a person is typing commands.
    editor: Option<LineEditor>,
    /// The later lines of a paste.
    pasted: VecDeque<String>,
    /// Whether the program's output lacks a last line feed.
    is_mid_line: bool,
}

impl<'a> Prompt<'a> {
    fn new(session: Session, args: &'a Args, supply: Supply, editor: Option<LineEditor>) -> Self {
        // From here on, Ctrl-C stops the program and not the debugger.
        interrupt::take();

        let mut face = Self {
            session,
            console: Console::default(),
            args,
            supply,
            editor,
            pasted: VecDeque::new(),
            is_mid_line: false,
        };
        face.learn_symbols();
        face
    }

    fn learn_symbols(&mut self) {
        if let Some(editor) = &mut self.editor {
            let vocabulary = Vocabulary::of(self.session.image());
            editor.set_helper(Some(Completion(vocabulary)));
        }
    }

    fn execute(&mut self, line: &str) -> Outcome<Done> {
        let reply = self.console.execute(&mut self.session, line);
        self.obey(reply)
    }

    fn obey(&mut self, reply: Result<Reply, CommandError>) -> Outcome<Done> {
        match reply {
            Ok(Reply::Quit) => Ok(Done::Quit),
            Ok(Reply::Moving) => self.follow(),
            Ok(Reply::Restart { then_continue }) => self.restart(then_continue),
            Ok(Reply::Nothing) => Ok(Done::Fine),
            Ok(Reply::Text(text)) => {
                self.say(&text)?;
                Ok(Done::Fine)
            }
            Err(error) => self.complain(&error),
        }
    }

    fn complain(&mut self, error: &CommandError) -> Outcome<Done> {
        self.say(&format!("{:#}", Diagnostic::error(error.to_string())))?;
        match error {
            CommandError::NotUnderstood(_) => Ok(Done::NotUnderstood),
            _ => Ok(Done::Fine),
        }
    }

    fn restart(&mut self, then_continue: bool) -> Outcome<Done> {
        match self.args.restart(&mut self.session) {
            Ok(None) => {}
            Ok(Some(news)) => self.say(&news)?,
            Err(errors) => {
                self.say(&format!("{errors:#}"))?;
                return Ok(Done::Fine);
            }
        }
        self.learn_symbols();

        if then_continue {
            let reply = self.console.start(&mut self.session, Motion::Continue);
            return self.obey(reply);
        }
        self.say(&greeting(&self.session))?;
        Ok(Done::Fine)
    }

    /// Carries the motion through, and says where it ended.
    fn follow(&mut self) -> Outcome<Done> {
        let mut done = Done::Fine;
        let arrival = loop {
            let event = self.session.poll(SLICE);
            self.pass_on_output()?;

            let goes_on = match event {
                Event::Idle => break None,
                Event::Stopped(arrival) => break Some(arrival),
                Event::Running => !interrupt::take(),
                Event::NeedsInput => self.supply_input()?,
            };
            if !goes_on {
                done = Done::Interrupted;
                break self.session.pause();
            }
        };

        if let Some(arrival) = arrival {
            let report = self.console.report(&self.session, &arrival);
            for diagnostic in &report.diagnostics {
                self.say(&format!("{diagnostic:#}"))?;
            }
            self.say(&report.text)?;
        }
        Ok(done)
    }

    fn pass_on_output(&mut self) -> Outcome<()> {
        let printed = self.session.take_fresh_output();
        let Some(&last) = printed.last() else {
            return Ok(());
        };

        self.is_mid_line = last != b'\n';
        if self.supply.binary {
            terminal::write(&printed)
        } else {
            terminal::write(&latin1_to_utf8(&printed))
        }
    }

    /// Gives the session more input, or its end. Returns false after Ctrl-C.
    fn supply_input(&mut self) -> Outcome<bool> {
        let Some(typed) = self.ask_input()? else {
            return Ok(false);
        };
        self.session.give(typed);
        Ok(true)
    }

    /// Gives nothing after Ctrl-C.
    fn ask_input(&mut self) -> Outcome<Option<Typed>> {
        if let Some(file) = &mut self.supply.file {
            return file.wait();
        }
        Ok(match self.read_line(INPUT_PROMPT)? {
            Line::Text(line) => Some(self.supply.typed_line(&line)),
            Line::End => Some(Typed::End),
            Line::Cancelled => None,
        })
    }

    fn say(&mut self, text: &str) -> Outcome<()> {
        self.show(&format!("{text}\n"))
    }

    /// Starts a new line if the program has left one unfinished.
    fn show(&mut self, text: &str) -> Outcome<()> {
        let start = if std::mem::take(&mut self.is_mid_line) {
            "\n"
        } else {
            ""
        };
        terminal::show(&format!("{start}{text}"))
    }

    fn read_line(&mut self, prompt: &str) -> Outcome<Line> {
        if let Some(line) = self.pasted.pop_front() {
            self.say(&visible(&format!("{prompt}{line}")))?;
            return Ok(Line::Text(line));
        }

        // The editor draws the prompt itself, and needs only to start on a fresh line.
        self.show(if self.editor.is_some() { "" } else { prompt })?;
        match &mut self.editor {
            Some(editor) => read_edited_line(editor, prompt, &mut self.pasted),
            None => self.read_plain_line(),
        }
    }

    fn read_plain_line(&mut self) -> Outcome<Line> {
        let Some(line) = files::read_line()? else {
            self.say("")?;
            return Ok(Line::End);
        };

        // What comes down a pipe is echoed, so that the output reads as a conversation.
        let line = line.trim_end_matches(['\r', '\n']);
        if !io::stdin().is_terminal() {
            self.say(&visible(line))?;
        }
        Ok(Line::Text(line.into()))
    }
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
