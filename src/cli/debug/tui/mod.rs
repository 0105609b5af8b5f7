//! The full-screen debugger: keys in, motions of the model out.

mod line_editor;
mod panes;
mod source_pane;
mod view;

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use line_editor::{Edit, LineEditor, is_control};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers,
};
use view::{Marks, Mode, View};

use super::{Args, SLICE, Supply};
use crate::cli::{Exit, Failure, Outcome, interrupt};
use crate::console::{CommandError, Console, Reply, Vocabulary, greeting};
use crate::debug::{Event, Motion, Session};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;

/// How often the screen is drawn while the program runs, and a signal looked for while it does not.
const TICK: Duration = Duration::from_millis(50);

const MOTIONS: [(char, Motion); 7] = [
    ('s', Motion::Step(1)),
    ('r', Motion::Back(1)),
    ('n', Motion::Over(1)),
    ('N', Motion::BackOver(1)),
    ('f', Motion::Out),
    ('c', Motion::Continue),
    ('C', Motion::RunBack),
];

pub fn run(session: Session, args: &Args, supply: Supply) -> Outcome {
    // Being told to end must also restore the terminal, which ratatui does only for a panic.
    interrupt::is_told_to_end();
    let outcome = ratatui::try_init()
        .map_err(Failure::stdout)
        .and_then(|terminal| {
            // Reading a terminal that has been closed never returns, so that is left to a thread.
            let (sender, inputs) = mpsc::channel();
            let read = move || {
                std::iter::repeat_with(event::read)
                    .map_while(Result::ok)
                    .try_for_each(|input| sender.send(input))
            };
            std::thread::Builder::new()
                .spawn(read)
                .map_err(Failure::usage)?;
            let (view, console) = Default::default();
            let mut screen = Screen {
                terminal,
                inputs,
                session,
                console,
                args,
                view,
                supply,
                drawn: Instant::now(),
                ending: None,
            };
            let outcome = screen.converse();
            // Dropping it would complain, and so panic, if the terminal is gone.
            _ = std::mem::ManuallyDrop::new(screen.terminal).show_cursor();
            outcome
        });
    _ = ratatui::try_restore();
    outcome
}

struct Screen<'a> {
    terminal: DefaultTerminal,
    inputs: Receiver<Input>,
    session: Session,
    console: Console,
    args: &'a Args,
    view: View,
    supply: Supply,
    drawn: Instant,
    /// Set when the debugger must quit.
    ending: Option<Outcome>,
}

impl Screen<'_> {
    fn converse(&mut self) -> Outcome {
        let mut commands = LineEditor::default();
        self.view.say(&greeting(&self.session));
        while let Some(key) = self.wait_for_key() {
            if self.view.scroll_overlay(key.code) {
                continue;
            }
            match key.code {
                _ if key.modifiers.contains(KeyModifiers::CONTROL) => {}
                KeyCode::Char('q') => break,
                KeyCode::Char('b') => self.view.toggle_breakpoint(&mut self.session),
                KeyCode::Char('a') => self
                    .console
                    .show_addresses(!self.console.shows_addresses(&self.session)),
                KeyCode::Char('?') => self.act(|_, _| {
                    Ok(Reply::Text(format!(
                        "{}\n{}",
                        view::KEY_HELP,
                        Console::overview()
                    )))
                }),
                KeyCode::Char(':') => {
                    if let Ok(line) = self.read_line(":", &mut commands) {
                        self.act(|console, session| console.execute(session, &line));
                    }
                }
                KeyCode::Char(letter)
                    if let Some(&(_, motion)) = MOTIONS.iter().find(|(key, _)| *key == letter) =>
                {
                    self.act(|console, session| console.start(session, motion));
                }
                KeyCode::Enter => self.act(Console::repeat),
                other => self.view.navigate(other, &self.session),
            }
        }
        self.ending.take().unwrap_or(Ok(Exit::Success))
    }

    fn act(
        &mut self,
        action: impl FnOnce(&mut Console, &mut Session) -> Result<Reply, CommandError>,
    ) {
        let before = Marks::of(&self.session, &self.console);
        self.view.messages.clear();
        (self.view.mode, self.view.has_diagnostic) = (Mode::Running, false);
        match action(&mut self.console, &mut self.session) {
            Ok(Reply::Quit) => self.ending = Some(Ok(Exit::Success)),
            Ok(Reply::Nothing) => {}
            Ok(Reply::Text(text)) => self.view.say(&text),
            Ok(Reply::Moving) => self.follow(),
            Ok(Reply::Restart { then_continue }) => match self.args.restart(&mut self.session) {
                Ok(_)
                    if then_continue
                        && self
                            .console
                            .start(&mut self.session, Motion::Continue)
                            .is_ok() =>
                {
                    self.follow()
                }
                Ok(news) => news
                    .into_iter()
                    .chain([greeting(&self.session)])
                    .for_each(|text| self.view.say(&text)),
                Err(errors) => self.view.diagnose(&errors),
            },
            Err(error) => self.view.diagnose(&Diagnostic::error(error.to_string())),
        }
        self.view
            .after_command(Marks::of(&self.session, &self.console), &before);
    }

    /// Carries the motion through, and says where it ended.
    fn follow(&mut self) {
        let arrival = loop {
            let event = self.session.poll(SLICE);
            // The output pane reads the session's own record, which also shrinks when the run goes back.
            self.session.take_fresh_output();
            let goes_on = match event {
                Event::Idle => break None,
                Event::Stopped(arrival) => break Some(arrival),
                Event::Running => true,
                Event::NeedsInput => self.ask_input(),
            };
            if !goes_on || self.wants_to_interrupt() {
                break self.session.pause();
            }
        };
        if let Some(report) = arrival.map(|arrival| self.console.report(&self.session, &arrival)) {
            report
                .diagnostics
                .iter()
                .for_each(|diagnostic| self.view.diagnose(diagnostic));
            self.view.say(&report.text);
        }
    }

    /// Gives the session what input there is. Returns false if the user will give none.
    fn ask_input(&mut self) -> bool {
        let typed = match self.supply.file.as_mut().map(|file| file.poll()) {
            Some(Ok(typed)) => typed,
            Some(Err(failure)) => {
                self.ending = Some(Err(failure));
                return false;
            }
            None => {
                self.view.follow_program();
                match self.read_line("input> ", &mut LineEditor::default()) {
                    Ok(line) => Some(self.supply.typed_line(&line)),
                    Err(Edit::EndOfInput) => Some(Typed::End),
                    Err(_) => return false,
                }
            }
        };
        typed.into_iter().for_each(|typed| self.session.give(typed));
        true
    }

    fn wants_to_interrupt(&mut self) -> bool {
        if self.drawn.elapsed() < TICK {
            return false;
        }
        self.view.follow_program();
        self.draw();
        while let Some(key) = self.next_key(Duration::ZERO) {
            if key.code == KeyCode::Char('q') {
                self.ending = Some(Ok(Exit::Success));
            } else if is_control(key, 'c') || matches!(key.code, KeyCode::Esc | KeyCode::Char(' '))
            {
                return true;
            }
        }
        self.ending.is_some()
    }

    /// Gives the line, or else why there is none.
    fn read_line(&mut self, prompt: &'static str, editor: &mut LineEditor) -> Result<String, Edit> {
        let earlier = std::mem::take(&mut self.view.mode);
        let result = loop {
            self.view.mode = Mode::Typing {
                prompt,
                text: editor.text().into(),
                cursor: editor.cursor_column(),
            };
            let Some(key) = self.wait_for_key() else {
                break Err(Edit::Cancelled);
            };
            match editor.press(key) {
                Edit::Going => {}
                Edit::Complete if prompt == ":" => {
                    self.view.messages = vec![
                        editor
                            .complete(&Vocabulary::of(self.session.image()))
                            .join("  "),
                    ]
                }
                Edit::Complete => editor.insert('\t'),
                Edit::Done(line) => break Ok(line),
                ending => break Err(ending),
            }
        };
        self.view.mode = earlier;
        result
    }

    /// Gives nothing if the debugger is quitting.
    fn wait_for_key(&mut self) -> Option<KeyEvent> {
        self.draw();
        std::iter::from_fn(|| self.ending.is_none().then(|| self.next_key(TICK)))
            .flatten()
            .next()
    }

    fn next_key(&mut self, patience: Duration) -> Option<KeyEvent> {
        if interrupt::is_told_to_end() || !io::stdin().is_terminal() {
            self.ending = Some(Ok(Exit::Interrupted));
        }
        match self.inputs.recv_timeout(patience) {
            Ok(Input::Key(key)) if key.kind != KeyEventKind::Release => return Some(key),
            Ok(Input::Resize(..)) => self.draw(),
            Err(mpsc::RecvTimeoutError::Disconnected) => self.ending = Some(Ok(Exit::Interrupted)),
            _ => {}
        }
        None
    }

    fn draw(&mut self) {
        let shows_addresses = self.console.shows_addresses(&self.session);
        if let Err(error) = self
            .terminal
            .draw(|frame| self.view.draw(frame, &self.session, shows_addresses))
        {
            self.ending = Some(Err(Failure::stdout(error)));
        }
        self.drawn = Instant::now();
    }
}
