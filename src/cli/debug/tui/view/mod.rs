//! What the screen is showing, and how the keys move about in it.

mod draw;

use std::ops::RangeInclusive;

use ratatui::crossterm::event::KeyCode;

use super::source_pane;
use crate::console::Console;
use crate::debug::Session;
use crate::isa::Address;

pub const KEY_HELP: &str =
    "Keys: s step, r step back, n next, N back over a call, f finish, c continue,
C run back, b breakpoint at the cursor, a addresses, Enter repeat, Tab choose a pane,
arrows and PgUp/PgDn scroll it, : type one of these commands, q quit.

";

/// How many lines PgUp and PgDn move.
const PAGE: isize = 8;

/// What a key would do at present.
#[derive(Default)]
pub enum KeyMode {
    #[default]
    Keys,
    Running,
    Typing {
        purpose: LinePurpose,
        text: String,
        cursor: usize,
    },
}

/// What a typed line is for.
#[derive(Clone, Copy, PartialEq)]
pub enum LinePurpose {
    Command,
    /// The program's input.
    Input,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Pane {
    #[default]
    Source,
    Stack,
    Globals,
    Heap,
    Output,
    Memory,
}

/// In the order of their declaration, which is the order that Tab visits them in.
const PANES: [Pane; 6] = [
    Pane::Source,
    Pane::Stack,
    Pane::Globals,
    Pane::Heap,
    Pane::Output,
    Pane::Memory,
];

/// What a command may have moved.
#[derive(PartialEq)]
pub struct Viewpoint {
    steps: u64,
    listed: Option<RangeInclusive<u32>>,
    dumped: Option<(Address, Address)>,
}

impl Viewpoint {
    pub fn of(session: &Session, console: &Console) -> Self {
        Self {
            steps: session.state().steps,
            listed: console.listed.clone(),
            dumped: console.dumped,
        }
    }
}

#[derive(Default)]
pub struct View {
    pub mode: KeyMode,
    /// The answer to the last command.
    pub messages: Vec<String>,
    /// Whether that answer has a warning or an error.
    has_diagnostic: bool,
    /// How far an answer that is too long for its pane is scrolled, while it covers the screen.
    overlay: Option<usize>,
    /// This and `bytes_in_row` are as the last drawing had room for.
    message_rows: usize,
    focus: Pane,
    /// By pane. The output counts from its end.
    scrolls: [usize; PANES.len()],
    /// The chosen source line, if it is not the present one.
    cursor: Option<u32>,
    /// The first address in the memory pane.
    memory: Address,
    bytes_in_row: u16,
}

impl View {
    pub fn follow_program(&mut self) {
        self.cursor = None;
        self.scrolls[Pane::Output as usize] = 0;
    }

    pub fn say(&mut self, text: &str) {
        self.messages.extend(text.lines().map(String::from));
    }

    pub fn diagnose(&mut self, diagnostic: &impl ToString) {
        self.has_diagnostic = true;
        self.say(&diagnostic.to_string());
    }

    pub fn before_command(&mut self) {
        self.mode = KeyMode::Running;
        self.messages.clear();
        self.has_diagnostic = false;
    }

    /// Brings into sight what the command was about.
    pub fn after_command(&mut self, before: &Viewpoint, after: &Viewpoint) {
        self.mode = KeyMode::Keys;
        let has_moved = after.steps != before.steps;

        if has_moved {
            self.follow_program();
        } else if after.listed != before.listed
            && let Some(lines) = &after.listed
        {
            // The source pane shows those lines, so the answer need not.
            self.cursor = Some(lines.start().midpoint(*lines.end()));
            self.messages.clear();
            return;
        } else if after.dumped != before.dumped
            && let Some((start, _)) = after.dumped
        {
            self.memory = start;
        }

        // A stop's report never covers the screen, unless it has a warning or an error.
        let is_plain_stop = has_moved && !self.has_diagnostic;
        let is_too_long = self.messages.len() > self.message_rows;
        self.overlay = (is_too_long && !is_plain_stop).then_some(0);
    }

    /// Returns whether the key was meant for the overlay.
    pub fn scroll_overlay(&mut self, key: KeyCode) -> bool {
        let Some(scroll) = self.overlay else {
            return false;
        };

        if let Some(by) = distance(key) {
            let last = self.messages.len().saturating_sub(1);
            self.overlay = Some(scroll.saturating_add_signed(by).min(last));
            return true;
        }

        // Any other key closes it, and all but these then do their usual job too.
        self.overlay = None;
        matches!(
            key,
            KeyCode::Esc | KeyCode::Enter | KeyCode::Char('q' | ' ')
        )
    }

    pub fn navigate(&mut self, key: KeyCode, session: &Session) {
        if let Some(by) = distance(key) {
            self.scroll(by, session);
        } else if key == KeyCode::Tab {
            self.move_focus(1, session);
        } else if key == KeyCode::BackTab {
            self.move_focus(PANES.len() - 1, session);
        }
    }

    /// Goes `stride` panes on, round the ring, until it comes to one that is on the screen.
    fn move_focus(&mut self, stride: usize, session: &Session) {
        loop {
            self.focus = PANES[(self.focus as usize + stride) % PANES.len()];
            if self.focus != Pane::Heap || has_heap(session) {
                return;
            }
        }
    }

    fn scroll(&mut self, by: isize, session: &Session) {
        let scroll = &mut self.scrolls[self.focus as usize];
        match self.focus {
            Pane::Source => self.move_cursor(by, session),
            Pane::Memory => self.memory = self.memory + (by as u16).wrapping_mul(self.bytes_in_row),
            Pane::Output => *scroll = scroll.saturating_add_signed(-by),
            Pane::Stack | Pane::Globals | Pane::Heap => *scroll = scroll.saturating_add_signed(by),
        }
    }

    fn move_cursor(&mut self, by: isize, session: &Session) {
        if let Some((program, line)) = source_pane::position(session, self.cursor) {
            let moved = line.saturating_add_signed(by as i32);
            self.cursor = Some(moved.clamp(1, program.source.line_count()));
        }
    }

    /// Sets or removes a breakpoint at the cursor.
    pub fn toggle_breakpoint(&mut self, session: &mut Session) {
        let Some((program, line)) = source_pane::position(session, self.cursor) else {
            return;
        };
        let Some(instruction) = program.instruction_from(line) else {
            return;
        };

        let address = instruction.address();
        match session.breakpoints.number_at(address) {
            Some(number) => session.breakpoints.delete(|other| other == number),
            None => _ = session.breakpoints.add(address, None, None),
        }
    }
}

fn has_heap(session: &Session) -> bool {
    session.scope().allocations.allocator().is_some()
}

/// How many lines down a key scrolls.
fn distance(key: KeyCode) -> Option<isize> {
    match key {
        KeyCode::Up => Some(-1),
        KeyCode::Down => Some(1),
        KeyCode::PageUp => Some(-PAGE),
        KeyCode::PageDown => Some(PAGE),
        _ => None,
    }
}
