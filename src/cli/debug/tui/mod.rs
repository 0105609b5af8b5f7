//! The full-screen debugger: keys in, motions of the model out.

mod line_editor;
mod panes;
mod source_pane;
mod view;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use line_editor::{KeyEffect, LineEditor, is_control};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers,
};
use view::{KeyMode, LinePurpose, View, Viewpoint};

use super::{Args, SLICE, Supply};
use crate::cli::{Exit, Failure, Outcome, interrupt};
use crate::console::{CommandError, Console, Reply, Vocabulary, greeting};
use crate::debug::{Event, Motion, Session};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;

/// How often the screen is drawn while the program runs, and a signal looked for while it does
/// not.
const TICK: Duration = Duration::from_millis(50);

pub fn run(session: Session, args: &Args, supply: Supply) -> Outcome {
    // Being told to end must also restore the terminal, which ratatui does only for a panic.
    interrupt::is_told_to_end();

    let outcome = take_over_screen(session, args, supply);
    _ = ratatui::try_restore();
    outcome
}

fn take_over_screen(session: Session, args: &Args, supply: Supply) -> Outcome {
    let mut screen = Screen {
        terminal: ratatui::try_init().map_err(Failure::stdout)?,
        inputs: listen().map_err(Failure::usage)?,
        session,
        console: Console::default(),
        args,
        view: View::default(),
        supply,
        drawn: Instant::now(),
        ending: None,
    };
    let outcome = screen.converse();

    // Dropping it would complain, and so panic, if the terminal is gone.
    _ = ManuallyDrop::new(screen.terminal).show_cursor();
    outcome
}

/// Reading a terminal that has been closed never returns, so that is left to a thread.
fn listen() -> io::Result<Receiver<Input>> {
    let (sender, inputs) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        while let Ok(input) = event::read() {
            if sender.send(input).is_err() {
                return;
            }
        }
    })?;
    Ok(inputs)
}

fn motion_of(letter: char) -> Option<Motion> {
    match letter {
        's' => Some(Motion::Step(1)),
        'r' => Some(Motion::Back(1)),
        'n' => Some(Motion::Over(1)),
        'N' => Some(Motion::BackOver(1)),
        'f' => Some(Motion::Out),
        'c' => Some(Motion::Continue),
        'C' => Some(Motion::RunBack),
        _ => None,
    }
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

/// Why the user gave no line.
enum NoLine {
    Cancelled,
    EndOfInput,
}

impl Screen<'_> {
    fn converse(&mut self) -> Outcome {
        let mut commands = LineEditor::default();
        self.view.say(&greeting(&self.session));

        while let Some(key) = self.wait_for_key() {
            let is_for_overlay = self.view.scroll_overlay(key.code);
            if is_for_overlay || key.modifiers.contains(KeyModifiers::CONTROL) {
                continue;
            }

            match key.code {
                KeyCode::Char('q') => break,
                KeyCode::Char('b') => self.view.toggle_breakpoint(&mut self.session),
                KeyCode::Char('a') => {
                    let are_shown = self.console.shows_addresses(&self.session);
                    self.console.show_addresses(!are_shown);
                }
                KeyCode::Char('?') => {
                    let help = format!("{}\n{}", view::KEY_HELP, Console::overview());
                    self.act(|_, _| Ok(Reply::Text(help)));
                }
                KeyCode::Char(':') => {
                    if let Ok(line) = self.read_line(LinePurpose::Command, &mut commands) {
                        self.act(|console, session| console.execute(session, &line));
                    }
                }
                KeyCode::Char(letter) if let Some(motion) = motion_of(letter) => {
                    self.act(|console, session| console.start(session, motion));
                }
                KeyCode::Enter => self.act(Console::repeat),
                other => self.view.navigate(other, &self.session),
            }
        }
        self.ending.take().unwrap_or(Ok(Exit::Success))
    }

    /// Gives the console one command, and shows what came of it.
    fn act(
        &mut self,
        action: impl FnOnce(&mut Console, &mut Session) -> Result<Reply, CommandError>,
    ) {
        let before = Viewpoint::of(&self.session, &self.console);
        self.view.before_command();

        match action(&mut self.console, &mut self.session) {
            Ok(Reply::Quit) => self.ending = Some(Ok(Exit::Success)),
            Ok(Reply::Nothing) => {}
            Ok(Reply::Text(text)) => self.view.say(&text),
            Ok(Reply::Moving) => self.follow(),
            Ok(Reply::Restart { then_continue }) => self.restart(then_continue),
            Err(error) => self.view.diagnose(&Diagnostic::error(error.to_string())),
        }

        let after = Viewpoint::of(&self.session, &self.console);
        self.view.after_command(&before, &after);
    }

    fn restart(&mut self, then_continue: bool) {
        let news = match self.args.restart(&mut self.session) {
            Ok(news) => news,
            Err(errors) => {
                self.view.diagnose(&errors);
                return;
            }
        };

        if then_continue {
            let started = self.console.start(&mut self.session, Motion::Continue);
            if started.is_ok() {
                self.follow();
                return;
            }
        }

        if let Some(news) = news {
            self.view.say(&news);
        }
        self.view.say(&greeting(&self.session));
    }

    /// Carries the motion through, and says where it ended.
    fn follow(&mut self) {
        let arrival = loop {
            let event = self.session.poll(SLICE);
            // The output pane reads the session's own record, which also shrinks when the run
            // goes back.
            self.session.take_fresh_output();

            let goes_on = match event {
                Event::Idle => break None,
                Event::Stopped(arrival) => break Some(arrival),
                Event::Running => true,
                Event::NeedsInput => self.supply_input(),
            };
            if !goes_on || self.wants_to_interrupt() {
                break self.session.pause();
            }
        };

        if let Some(arrival) = arrival {
            let report = self.console.report(&self.session, &arrival);
            for diagnostic in &report.diagnostics {
                self.view.diagnose(diagnostic);
            }
            self.view.say(&report.text);
        }
    }

    /// Gives the session what input there is. Returns false if none will come.
    fn supply_input(&mut self) -> bool {
        let Some(file) = &mut self.supply.file else {
            return self.ask_user_for_input();
        };

        match file.poll() {
            Ok(Some(typed)) => self.session.give(typed),
            // A pipe has nothing yet. The keys are looked at before it is asked again.
            Ok(None) => {}
            Err(failure) => {
                self.ending = Some(Err(failure));
                return false;
            }
        }
        true
    }

    fn ask_user_for_input(&mut self) -> bool {
        self.view.follow_program();
        let typed = match self.read_line(LinePurpose::Input, &mut LineEditor::default()) {
            Ok(line) => self.supply.typed_line(&line),
            Err(NoLine::EndOfInput) => Typed::End,
            Err(NoLine::Cancelled) => return false,
        };
        self.session.give(typed);
        true
    }

    /// Once a tick, draws the running program and looks at the keys that have been pressed.
    fn wants_to_interrupt(&mut self) -> bool {
        if self.drawn.elapsed() < TICK {
            return false;
        }
        self.view.follow_program();
        self.draw();

        while let Some(key) = self.next_key(Duration::ZERO) {
            match key.code {
                KeyCode::Char('q') => self.ending = Some(Ok(Exit::Success)),
                KeyCode::Esc | KeyCode::Char(' ') => return true,
                _ if is_control(key, 'c') => return true,
                _ => {}
            }
        }
        self.ending.is_some()
    }

    fn read_line(
        &mut self,
        purpose: LinePurpose,
        editor: &mut LineEditor,
    ) -> Result<String, NoLine> {
        let earlier_mode = std::mem::take(&mut self.view.mode);
        let answer = loop {
            self.view.mode = KeyMode::Typing {
                purpose,
                text: editor.text().into(),
                cursor: editor.cursor_column(),
            };
            let Some(key) = self.wait_for_key() else {
                break Err(NoLine::Cancelled);
            };

            match editor.press(key) {
                KeyEffect::Going => {}
                KeyEffect::Complete if purpose == LinePurpose::Input => editor.insert('\t'),
                KeyEffect::Complete => {
                    let choices = editor.complete(&Vocabulary::of(self.session.image()));
                    self.view.messages = vec![choices.join("  ")];
                }
                KeyEffect::Done(line) => break Ok(line),
                KeyEffect::Cancelled => break Err(NoLine::Cancelled),
                KeyEffect::EndOfInput => break Err(NoLine::EndOfInput),
            }
        };

        self.view.mode = earlier_mode;
        answer
    }

    /// Gives nothing if the debugger is quitting.
    fn wait_for_key(&mut self) -> Option<KeyEvent> {
        self.draw();
        while self.ending.is_none() {
            if let Some(key) = self.next_key(TICK) {
                return Some(key);
            }
        }
        None
    }

    fn next_key(&mut self, patience: Duration) -> Option<KeyEvent> {
        if interrupt::is_told_to_end() || !io::stdin().is_terminal() {
            self.ending = Some(Ok(Exit::Interrupted));
        }

        match self.inputs.recv_timeout(patience) {
            Ok(Input::Key(key)) if key.kind != KeyEventKind::Release => return Some(key),
            Ok(Input::Resize(..)) => self.draw(),
            Err(RecvTimeoutError::Disconnected) => self.ending = Some(Ok(Exit::Interrupted)),
            _ => {}
        }
        None
    }

    fn draw(&mut self) {
        let shows_addresses = self.console.shows_addresses(&self.session);
        let drawn = self
            .terminal
            .draw(|frame| self.view.draw(frame, &self.session, shows_addresses));
        if let Err(error) = drawn {
            self.ending = Some(Err(Failure::stdout(error)));
        }
        self.drawn = Instant::now();
    }
}
