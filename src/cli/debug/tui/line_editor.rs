//! The one line at the bottom of the screen. rustyline cannot draw inside another program's
//! screen.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::console::Vocabulary;

pub fn is_control(key: KeyEvent, letter: char) -> bool {
    key.code == KeyCode::Char(letter) && key.modifiers.contains(KeyModifiers::CONTROL)
}

#[derive(Default)]
pub struct LineEditor {
    text: String,
    /// A byte offset.
    cursor: usize,
    history: Vec<String>,
    /// How far back in the history the text came from.
    recalled: usize,
}

/// What a key did to the line.
pub enum KeyEffect {
    Going,
    /// It was Tab, whose meaning is for the caller to decide.
    Complete,
    Done(String),
    Cancelled,
    EndOfInput,
}

impl LineEditor {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn cursor_column(&self) -> usize {
        self.text[..self.cursor].chars().count()
    }

    pub fn press(&mut self, key: KeyEvent) -> KeyEffect {
        let previous = self.text.floor_char_boundary(self.cursor.saturating_sub(1));
        let next = self.text.ceil_char_boundary(self.cursor + 1);

        match key.code {
            _ if is_control(key, 'd') && self.text.is_empty() => return KeyEffect::EndOfInput,
            _ if is_control(key, 'u') => self.clear(),
            _ if is_control(key, 'c') || key.code == KeyCode::Esc => {
                self.clear();
                return KeyEffect::Cancelled;
            }
            KeyCode::Enter => {
                let line = self.text.clone();
                if !line.is_empty() {
                    self.history.push(line.clone());
                }
                self.clear();
                return KeyEffect::Done(line);
            }
            KeyCode::Tab => return KeyEffect::Complete,
            // AltGr arrives as Control with Alt.
            KeyCode::Char(c) if key.modifiers != KeyModifiers::CONTROL => self.insert(c),
            KeyCode::Backspace => {
                self.text.replace_range(previous..self.cursor, "");
                self.cursor = previous;
            }
            KeyCode::Delete => self.text.replace_range(self.cursor..next, ""),
            KeyCode::Left => self.cursor = previous,
            KeyCode::Right => self.cursor = next,
            KeyCode::Home => self.cursor = 0,
            KeyCode::End => self.cursor = self.text.len(),
            KeyCode::Up => self.recall((self.recalled + 1).min(self.history.len())),
            KeyCode::Down => self.recall(self.recalled.saturating_sub(1)),
            _ => {}
        }
        KeyEffect::Going
    }

    pub fn insert(&mut self, c: char) {
        self.text.insert(self.cursor, c);
        self.cursor += c.len_utf8();
    }

    /// Extends the word at the cursor as far as all its completions agree, and gives them.
    pub fn complete(&mut self, vocabulary: &Vocabulary) -> Vec<String> {
        let (start, choices) = vocabulary.complete(&self.text[..self.cursor]);
        if let Some(shared) = rustyline::completion::longest_common_prefix(&choices) {
            self.text.replace_range(start..self.cursor, shared);
            self.cursor = start + shared.len();
        }
        choices
    }

    fn clear(&mut self) {
        self.recall(0);
    }

    /// Shows the line that was typed `back` lines ago. At 0 is the new, empty line.
    fn recall(&mut self, back: usize) {
        let line = self.history.get(self.history.len() - back);
        self.text = line.cloned().unwrap_or_default();
        self.cursor = self.text.len();
        self.recalled = back;
    }
}
