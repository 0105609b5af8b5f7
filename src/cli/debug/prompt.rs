//! The debugger as lines of text: at a prompt, from a pipe, or from a script.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Editor};

use super::{Args, SLICE, Supply};
use crate::cli::{Exit, Failure, Outcome, files, interrupt, terminal};
use crate::console::{CommandError, Console, Reply, Vocabulary, greeting};
use crate::debug::{Event, Motion, Session};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;
use crate::text::{latin1_to_utf8, visible};

const PROMPT: &str = "(pep9) ";
const INPUT_PROMPT: &str = "input> ";

/// Runs `commands` and writes the transcript. Blank lines and comments are passed over.
pub fn run_script<'c>(
    session: Session,
    args: &Args,
    supply: Supply,
    commands: impl Iterator<Item = &'c str>,
) -> Outcome {
    let mut face = Prompt::new(session, args, supply, None);
    face.say(&greeting(&face.session))?;
    let mut exit = Exit::Success;
    for command in commands
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', ';']))
    {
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
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .build();
    let editor = is_at_terminal
        .then(|| Editor::with_config(config))
        .transpose()
        .map_err(Failure::usage)?;
    let mut face = Prompt::new(session, args, supply, editor);
    face.say("Type `help` for the commands.")?;
    face.say(&greeting(&face.session))?;
    loop {
        match face.read_line(PROMPT)? {
            Line::Text(line) if face.execute(&line)? == Done::Quit => return Ok(Exit::Success),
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
    editor: Option<Editor<Completion, DefaultHistory>>,
    /// The later lines of a paste.
    pasted: VecDeque<String>,
    is_mid_line: bool,
}

impl<'a> Prompt<'a> {
    fn new(
        session: Session,
        args: &'a Args,
        supply: Supply,
        editor: Option<Editor<Completion, DefaultHistory>>,
    ) -> Self {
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
        self.editor.iter_mut().for_each(|editor| {
            editor.set_helper(Some(Completion(Vocabulary::of(self.session.image()))))
        });
    }

    fn execute(&mut self, line: &str) -> Outcome<Done> {
        let reply = self.console.execute(&mut self.session, line);
        self.obey(reply)
    }

    fn obey(&mut self, reply: Result<Reply, CommandError>) -> Outcome<Done> {
        match reply {
            Ok(Reply::Quit) => return Ok(Done::Quit),
            Ok(Reply::Moving) => return self.follow(),
            Ok(Reply::Nothing) => {}
            Ok(Reply::Text(text)) => self.say(&text)?,
            Ok(Reply::Restart { then_continue }) => {
                match self.args.restart(&mut self.session) {
                    Ok(news) => news.iter().try_for_each(|news| self.say(news))?,
                    Err(errors) => return self.say(&format!("{errors:#}")).map(|()| Done::Fine),
                }
                self.learn_symbols();
                if then_continue {
                    let reply = self.console.start(&mut self.session, Motion::Continue);
                    return self.obey(reply);
                }
                self.say(&greeting(&self.session))?;
            }
            Err(error) => {
                self.say(&format!("{:#}", Diagnostic::error(error.to_string())))?;
                return Ok(if matches!(error, CommandError::NotUnderstood(_)) {
                    Done::NotUnderstood
                } else {
                    Done::Fine
                });
            }
        }
        Ok(Done::Fine)
    }

    /// Carries the motion through, and says where it ended.
    fn follow(&mut self) -> Outcome<Done> {
        let (arrival, done) = loop {
            let event = self.session.poll(SLICE);
            let printed = self.session.take_fresh_output();
            if let Some(&last) = printed.last() {
                self.is_mid_line = last != b'\n';
                terminal::write(&if self.supply.binary {
                    printed[..].into()
                } else {
                    latin1_to_utf8(&printed)
                })?;
            }
            let is_interrupted = match event {
                Event::Idle => break (None, Done::Fine),
                Event::Stopped(arrival) => break (Some(arrival), Done::Fine),
                Event::Running => interrupt::take(),
                Event::NeedsInput => self
                    .ask_input()?
                    .map(|typed| self.session.give(typed))
                    .is_none(),
            };
            if is_interrupted {
                break (self.session.pause(), Done::Interrupted);
            }
        };
        if let Some(report) = arrival.map(|arrival| self.console.report(&self.session, &arrival)) {
            report
                .diagnostics
                .iter()
                .try_for_each(|diagnostic| self.say(&format!("{diagnostic:#}")))?;
            self.say(&report.text)?;
        }
        Ok(done)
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
            return self
                .say(&visible(&format!("{prompt}{line}")))
                .map(|()| Line::Text(line));
        }
        self.show(if self.editor.is_some() { "" } else { prompt })?;
        if let Some(editor) = &mut self.editor {
            return match editor.readline(prompt) {
                Ok(text) => {
                    self.pasted.extend(
                        text.replace("\r\n", "\n")
                            .split_terminator(['\n', '\r'])
                            .map(String::from),
                    );
                    self.pasted
                        .iter()
                        .filter(|_| prompt == PROMPT)
                        .for_each(|line| _ = editor.add_history_entry(line));
                    Ok(Line::Text(self.pasted.pop_front().unwrap_or_default()))
                }
                Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Line::Cancelled)
                }
                Err(ReadlineError::Eof) if io::stdin().is_terminal() => Ok(Line::End),
                Err(error) => Err(Failure::reading(
                    Path::new("the terminal"),
                    &io::Error::other(error),
                )),
            };
        }
        let line = files::read_line()?.map(|line| line.trim_end_matches(['\r', '\n']).to_owned());
        if !io::stdin().is_terminal() || line.is_none() {
            self.say(&visible(line.as_deref().unwrap_or_default()))?;
        }
        Ok(line.map_or(Line::End, Line::Text))
    }
}

struct Completion(Vocabulary);

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(&line[..cursor]))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
