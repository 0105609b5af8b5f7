//! The debugger for a program, at a prompt or from a script.

use super::completion::Completion;
use super::conversation::{Done, Face, Line, Lines};
use super::{Args, SLICE, Supply};
use crate::cli::{Outcome, interrupt, terminal};
use crate::console::{CommandError, Console, Reply, Vocabulary, greeting};
use crate::debug::{Event, Motion, Session};
use crate::machine::Typed;
use crate::text::latin1_to_utf8;

const INPUT_PROMPT: &str = "input> ";

pub struct Prompt<'a> {
    session: Session,
    console: Console,
    args: &'a Args,
    supply: Supply,
    lines: Lines,
    /// Whether the program's output lacks a last line feed.
    is_mid_line: bool,
}

impl Face for Prompt<'_> {
    fn greeting(&self) -> String {
        greeting(&self.session)
    }

    fn say(&mut self, text: &str) -> Outcome<()> {
        self.show(&format!("{text}\n"))
    }

    fn read_line(&mut self, prompt: &str) -> Outcome<Line> {
        self.show("")?;
        self.lines.read(prompt)
    }

    fn execute(&mut self, line: &str) -> Outcome<Done> {
        let reply = self.console.execute(&mut self.session, line);
        self.obey(reply)
    }
}

impl<'a> Prompt<'a> {
    pub fn new(session: Session, args: &'a Args, supply: Supply, lines: Lines) -> Self {
        // From here on, Ctrl-C stops the program and not the debugger.
        interrupt::take();

        let mut face = Self {
            session,
            console: Console::default(),
            args,
            supply,
            lines,
            is_mid_line: false,
        };
        face.learn_symbols();
        face
    }

    fn learn_symbols(&mut self) {
        if let Some(editor) = &mut self.lines.editor {
            let vocabulary = Vocabulary::of(self.session.image());
            editor.set_helper(Some(Completion(vocabulary)));
        }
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

    /// Starts a new line if the program has left one unfinished.
    fn show(&mut self, text: &str) -> Outcome<()> {
        let start = if std::mem::take(&mut self.is_mid_line) {
            "\n"
        } else {
            ""
        };
        terminal::show(&format!("{start}{text}"))
    }
}
