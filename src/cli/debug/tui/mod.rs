//! The full-screen debugger: keys in, engine commands out.

mod line_editor;
mod panes;
mod source;
mod view;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use line_editor::{Edit, LineEditor};
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use view::{Mode, View};

use super::Supply;
use crate::cli::{Exit, Failure, Outcome};
use crate::debug::{Debugger, Flow, Host, Vocabulary};
use crate::diagnostic::Diagnostic;
use crate::machine::Typed;

/// How often the screen is drawn while the program runs, and a signal looked for while it does not.
const TICK: Duration = Duration::from_millis(50);

/// The keys that stand for a command.
const SHORTCUTS: [(char, &str); 8] = [
    ('s', "step"),
    ('r', "reverse-step"),
    ('n', "next"),
    ('N', "reverse-next"),
    ('f', "finish"),
    ('c', "continue"),
    ('C', "reverse-continue"),
    ('?', "help"),
];

pub fn run(mut debugger: Debugger, supply: Supply) -> Outcome {
    // Being told to end must also restore the terminal, which ratatui does only for a panic.
    let is_signalled = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, is_signalled.clone()).map_err(Failure::usage)?;
    }
    let outcome = ratatui::try_init().map_err(Failure::stdout).and_then(|terminal| {
        let (view, vocabulary) = (View::default(), Vocabulary::of(debugger.image));
        let mut screen =
            Screen { terminal, view, vocabulary, supply, drawn: Instant::now(), is_signalled, ending: None };
        screen.converse(&mut debugger)
    });
    _ = ratatui::try_restore();
    outcome
}

struct Screen {
    terminal: DefaultTerminal,
    view: View,
    vocabulary: Vocabulary,
    supply: Supply,
    drawn: Instant,
    is_signalled: Arc<AtomicBool>,
    /// Set when the debugger must quit.
    ending: Option<Outcome>,
}

fn is_control(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers.contains(KeyModifiers::CONTROL)
}

impl Screen {
    fn converse(&mut self, debugger: &mut Debugger) -> Outcome {
        let mut commands = LineEditor::default();
        debugger.greet(self);
        loop {
            let Some(key) = self.wait_for_key(debugger) else { return self.ending.take().unwrap_or(Ok(Exit::Success)) };
            if self.view.scroll_overlay(key.code) {
                continue;
            }
            let command = match key.code {
                _ if key.modifiers.contains(KeyModifiers::CONTROL) => None,
                KeyCode::Char('q') => Some("quit".into()),
                KeyCode::Char('b') => self.view.toggle_command(debugger),
                KeyCode::Char(':') => self.read_line(debugger, ":", &mut commands).ok(),
                KeyCode::Char(letter) => {
                    SHORTCUTS.iter().find(|(key, _)| *key == letter).map(|(_, command)| command.to_string())
                }
                KeyCode::Enter => Some(String::new()),
                other => {
                    self.view.navigate(other, debugger);
                    None
                }
            };
            if let Some(command) = command {
                self.execute(debugger, &command);
            }
        }
    }

    fn execute(&mut self, debugger: &mut Debugger, command: &str) {
        let before = view::Marks::of(debugger);
        self.view.messages.clear();
        (self.view.mode, self.view.has_diagnostic) = (Mode::Running, false);
        if command == "help" {
            self.say(view::KEY_HELP);
        }
        match debugger.execute(command, self) {
            Ok(Flow::Quit) => self.ending = Some(Ok(Exit::Success)),
            Ok(Flow::Continue) => {}
            Err(error) => self.diagnose(&Diagnostic::error(error.to_string())),
        }
        self.view.after_command(debugger, &before);
    }

    /// Gives the line, or else why there is none.
    fn read_line(
        &mut self,
        debugger: &Debugger,
        prompt: &'static str,
        editor: &mut LineEditor,
    ) -> Result<String, Typed> {
        let earlier = std::mem::take(&mut self.view.mode);
        let result = loop {
            self.view.mode = Mode::Typing { prompt, text: editor.text().into(), cursor: editor.cursor_column() };
            let Some(key) = self.wait_for_key(debugger) else { break Err(Typed::Cancelled) };
            match editor.press(key) {
                Edit::Going => {}
                Edit::Complete if prompt == ":" => {
                    let choices = editor.complete(&self.vocabulary);
                    self.view.messages = vec![choices.join("  ")];
                }
                Edit::Complete => editor.insert('\t'),
                Edit::Done(line) => break Ok(line),
                Edit::Cancelled => break Err(Typed::Cancelled),
                Edit::EndOfInput => break Err(Typed::End),
            }
        };
        self.view.mode = earlier;
        result
    }

    /// Draws the screen, again after each resize. Gives nothing if the debugger is quitting.
    fn wait_for_key(&mut self, debugger: &Debugger) -> Option<KeyEvent> {
        self.draw(debugger);
        while self.ending.is_none() {
            match self.next_event(TICK) {
                Some(Event::Key(key)) if key.kind != KeyEventKind::Release => return Some(key),
                Some(Event::Resize(..)) => self.draw(debugger),
                _ => {}
            }
        }
        None
    }

    fn next_event(&mut self, patience: Duration) -> Option<Event> {
        if self.is_signalled.load(Ordering::Relaxed) {
            self.ending = Some(Ok(Exit::Interrupted));
        }
        let event = event::poll(patience).and_then(|is_ready| is_ready.then(event::read).transpose());
        self.note(event).flatten()
    }

    fn draw(&mut self, debugger: &Debugger) {
        let drawn = self.terminal.draw(|frame| self.view.draw(frame, debugger)).map(|_| ());
        self.note(drawn);
        self.drawn = Instant::now();
    }

    fn note<T>(&mut self, result: io::Result<T>) -> Option<T> {
        result.map_err(|error| self.ending = Some(Err(Failure::stdout(error)))).ok()
    }
}

impl Host for Screen {
    fn say(&mut self, text: &str) {
        self.view.messages.extend(text.lines().map(String::from));
    }

    fn diagnose(&mut self, diagnostic: &Diagnostic) {
        self.view.has_diagnostic = true;
        self.say(&diagnostic.to_string());
    }

    /// The output pane reads the engine's own record, which also shrinks when the run goes back.
    fn print(&mut self, _: &[u8]) {}

    fn ask_input(&mut self, debugger: &Debugger) -> Typed {
        match self.supply.read_file() {
            Some(Ok(typed)) => typed,
            Some(Err(failure)) => {
                self.ending = Some(Err(failure));
                Typed::Cancelled
            }
            None => {
                self.view.follow_program();
                let line = self.read_line(debugger, "input> ", &mut LineEditor::default());
                line.map_or_else(|why| why, |line| self.supply.typed_line(&line))
            }
        }
    }

    fn wants_to_interrupt(&mut self, debugger: &Debugger) -> bool {
        if self.drawn.elapsed() < TICK {
            return false;
        }
        self.view.follow_program();
        self.draw(debugger);
        while let Some(event) = self.next_event(Duration::ZERO) {
            match event {
                Event::Key(key) if key.kind == KeyEventKind::Release => {}
                Event::Key(key) if key.code == KeyCode::Char('q') => self.ending = Some(Ok(Exit::Success)),
                Event::Key(key) if is_control(key, 'c') || matches!(key.code, KeyCode::Esc | KeyCode::Char(' ')) => {
                    return true;
                }
                _ => {}
            }
        }
        self.ending.is_some()
    }
}
