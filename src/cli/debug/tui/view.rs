//! Where each pane goes, and how far it is scrolled.

use std::ops::RangeInclusive;

use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Clear, Paragraph, Wrap};

use super::{panes, source_pane};
use crate::console::Console;
use crate::debug::Session;
use crate::isa::Address;
use crate::text::visible;

const KEYS: &str =
    "s step  r back  n next  f finish  c continue  b breakpoint  : command  ?  q quit";
const MORE_KEYS: &str = "s step  r back  n next  N back over  f finish  c continue  C run back  b \
    breakpoint  a addresses  Tab pane  : command  ? help  q quit";
pub const KEY_HELP: &str =
    "Keys: s step, r step back, n next, N back over a call, f finish, c continue,
C run back, b breakpoint at the cursor, a addresses, Enter repeat, Tab choose a pane,
arrows and PgUp/PgDn scroll it, : type one of these commands, q quit.

";
const PAGE: isize = 8;

#[derive(Default)]
pub enum Mode {
    #[default]
    Keys,
    Running,
    Typing {
        prompt: &'static str,
        text: String,
        cursor: usize,
    },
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
pub struct Marks {
    steps: u64,
    listed: Option<RangeInclusive<u32>>,
    dumped: Option<(Address, Address)>,
}

impl Marks {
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
    pub mode: Mode,
    /// The answer to the last command.
    pub messages: Vec<String>,
    pub has_diagnostic: bool,
    /// How far an answer that is too long for its pane is scrolled, while it covers the screen.
    overlay: Option<usize>,
    message_rows: usize,
    focus: Pane,
    /// By pane. The output counts from its end.
    scrolls: [usize; PANES.len()],
    /// The chosen source line, if it is not the present one.
    cursor: Option<u32>,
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

    pub fn after_command(&mut self, after: Marks, before: &Marks) {
        self.mode = Mode::Keys;
        if after.steps != before.steps {
            self.follow_program();
        } else if let Some(lines) = after
            .listed
            .filter(|lines| Some(lines) != before.listed.as_ref())
        {
            self.cursor = Some(lines.start().midpoint(*lines.end()));
            return self.messages.clear();
        } else if let Some((start, _)) = after.dumped.filter(|_| after.dumped != before.dumped) {
            self.memory = start;
        }
        // A stop's report never covers the screen, unless it has a warning or an error.
        let is_plain_stop = after.steps != before.steps && !self.has_diagnostic;
        self.overlay = (self.messages.len() > self.message_rows && !is_plain_stop).then_some(0);
    }

    /// Returns whether the key was meant for the overlay.
    pub fn scroll_overlay(&mut self, key: KeyCode) -> bool {
        let Some(scroll) = self.overlay else {
            return false;
        };
        self.overlay = distance(key).map(|by| {
            scroll
                .saturating_add_signed(by)
                .min(self.messages.len().saturating_sub(1))
        });
        self.overlay.is_some()
            || matches!(
                key,
                KeyCode::Esc | KeyCode::Enter | KeyCode::Char('q' | ' ')
            )
    }

    pub fn navigate(&mut self, key: KeyCode, session: &Session) {
        let scroll = &mut self.scrolls[self.focus as usize];
        match (key, distance(key), self.focus) {
            (KeyCode::Tab | KeyCode::BackTab, ..) => {
                let stride = if key == KeyCode::Tab {
                    1
                } else {
                    PANES.len() - 1
                };
                let mut later =
                    (1..).map(|turns| PANES[(self.focus as usize + turns * stride) % PANES.len()]);
                self.focus = later
                    .find(|&pane| pane != Pane::Heap || has_heap(session))
                    .unwrap_or_default();
            }
            (_, None, _) => {}
            (_, Some(by), Pane::Source) => {
                let Some((program, line)) = source_pane::position(session, self.cursor) else {
                    return;
                };
                self.cursor = Some(
                    line.saturating_add_signed(by as i32)
                        .clamp(1, program.source.line_count()),
                );
            }
            (_, Some(by), Pane::Memory) => {
                self.memory = self.memory + (by as u16).wrapping_mul(self.bytes_in_row)
            }
            (_, Some(by), Pane::Output) => *scroll = scroll.saturating_add_signed(-by),
            (_, Some(by), _) => *scroll = scroll.saturating_add_signed(by),
        }
    }

    /// Sets or removes a breakpoint at the cursor.
    pub fn toggle_breakpoint(&mut self, session: &mut Session) {
        let instruction = source_pane::position(session, self.cursor)
            .and_then(|(program, line)| program.instruction_from(line));
        let Some(address) = instruction.map(|it| it.address()) else {
            return;
        };
        match session.breakpoints.number_at(address) {
            Some(number) => session.breakpoints.delete(|other| other == number),
            None => _ = session.breakpoints.add(address, None, None),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, session: &Session, shows_addresses: bool) {
        use Constraint::{Fill, Length};
        let area = frame.area();
        let [upper, lower, messages, command, keys] = Layout::vertical([
            Fill(5),
            Fill(2),
            Length((area.height / 6).clamp(4, 8)),
            Length(1),
            Length(1),
        ])
        .areas(area);
        let side = Length((area.width / 3).clamp(34, 56));
        let [source, right] = Layout::horizontal([Fill(1), side]).spacing(1).areas(upper);
        let heap_height = if has_heap(session) {
            Fill(2)
        } else {
            Length(0)
        };
        let [registers, stack, heap] =
            Layout::vertical([Length(4), Fill(3), heap_height]).areas(right);
        self.bytes_in_row = if area.width < 120 { 4 } else { 8 };
        let memory_width = Length(7 + 4 * self.bytes_in_row);
        let [output, memory, globals] = Layout::horizontal([Fill(1), memory_width, side])
            .spacing(1)
            .areas(lower);
        let rows = |area: Rect| usize::from(area.height.saturating_sub(1));

        let (title, lines) =
            source_pane::lines(session, self.cursor, rows(source), shows_addresses);
        self.pane(frame, source, &title, Some(Pane::Source), lines);
        self.pane(
            frame,
            registers,
            &format!("Registers, step {}", session.state().steps),
            None,
            panes::registers(session),
        );
        let lines = self.scrolled(Pane::Stack, rows(stack), panes::stack(session));
        self.pane(frame, stack, "Stack", Some(Pane::Stack), lines);
        let lines = self.scrolled(Pane::Heap, rows(heap), panes::heap(session));
        self.pane(frame, heap, "Heap", Some(Pane::Heap), lines);
        let lines = self.scrolled(Pane::Globals, rows(globals), panes::globals(session));
        self.pane(frame, globals, "Globals", Some(Pane::Globals), lines);
        let mut lines = self.scrolled(
            Pane::Output,
            rows(output),
            panes::output_backward(session, output.width.into()),
        );
        lines.reverse();
        self.pane(frame, output, "Terminal", Some(Pane::Output), lines);
        self.pane(
            frame,
            memory,
            "Memory",
            Some(Pane::Memory),
            panes::memory(session, self.memory, self.bytes_in_row, rows(memory)),
        );

        self.message_rows = rows(messages);
        let shown = self
            .messages
            .iter()
            .take(rows(messages))
            .map(|line| Line::from(line.replace('\t', " ")))
            .collect();
        self.pane(frame, messages, "Messages", None, shown);
        self.draw_bottom(frame, command, keys);
        if let Some(scroll) = self.overlay {
            let wrapped = |line: &String| 1 + line.len() / usize::from(area.width.max(1));
            let height =
                (self.messages.iter().map(wrapped).sum::<usize>() + 2).min(command.y.into()) as u16;
            let cover = Rect {
                y: command.y - height,
                height,
                ..area
            };
            let lines: Vec<Line> = self
                .messages
                .iter()
                .skip(scroll)
                .take(height.into())
                .map(|line| line.replace('\t', " ").into())
                .collect();
            let block = Block::new()
                .borders(Borders::TOP | Borders::BOTTOM)
                .title_bottom(" arrows scroll, Esc closes ");
            frame.render_widget(Clear, cover);
            frame.render_widget(
                Paragraph::new(lines)
                    .wrap(Wrap { trim: false })
                    .block(block),
                cover,
            );
        }
    }

    fn draw_bottom(&self, frame: &mut Frame, command: Rect, keys: Rect) {
        let hint = match &self.mode {
            Mode::Keys if usize::from(keys.width) >= MORE_KEYS.len() => MORE_KEYS,
            Mode::Keys => KEYS,
            Mode::Running => "running...  Esc or Ctrl-C stops  q quit",
            Mode::Typing {
                prompt,
                text,
                cursor,
            } => {
                let column = (prompt.len() + cursor).min(u16::MAX.into()) as u16;
                let shift = (column + 1).saturating_sub(command.width);
                frame.render_widget(
                    Paragraph::new(visible(&format!("{prompt}{text}")).replace('\t', " "))
                        .scroll((0, shift)),
                    command,
                );
                frame.set_cursor_position((column - shift.min(column), command.y));
                match *prompt {
                    ":" => "Enter runs it  Tab completes  Up recalls  Esc cancels",
                    _ => {
                        "the program wants a line of input:  Enter sends  Ctrl-D ends it  Esc cancels"
                    }
                }
            }
        };
        frame.render_widget(Paragraph::new(hint).reversed(), keys);
    }

    /// The lines that a pane has room for. Its scroll is cut back to what there is.
    fn scrolled(
        &mut self,
        pane: Pane,
        rows: usize,
        lines: impl Iterator<Item = Line<'static>>,
    ) -> Vec<Line<'static>> {
        let scroll = &mut self.scrolls[pane as usize];
        let mut lines: Vec<Line> = lines.take(*scroll + rows).collect();
        *scroll = lines.len().saturating_sub(rows);
        lines.split_off(*scroll)
    }

    fn pane(
        &self,
        frame: &mut Frame,
        area: Rect,
        title: &str,
        pane: Option<Pane>,
        lines: Vec<Line>,
    ) {
        let style = if pane == Some(self.focus) {
            Style::new().cyan().bold()
        } else {
            Style::new().bold()
        };
        let block = Block::new()
            .borders(Borders::TOP)
            .border_style(Style::new().dim())
            .title(Line::styled(format!("{title} "), style.not_dim()));
        frame.render_widget(Paragraph::new(lines).block(block), area);
    }
}

fn has_heap(session: &Session) -> bool {
    session.scope().allocations.allocator().is_some()
}

fn distance(key: KeyCode) -> Option<isize> {
    match key {
        KeyCode::Up => Some(-1),
        KeyCode::Down => Some(1),
        KeyCode::PageUp => Some(-PAGE),
        KeyCode::PageDown => Some(PAGE),
        _ => None,
    }
}
