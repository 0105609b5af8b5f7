//! Where each pane goes on the screen.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Clear, Paragraph, Wrap};

use super::{KeyMode, LinePurpose, Pane, View, has_heap};
use crate::cli::debug::tui::panes;
use crate::cli::debug::tui::source_pane::SourcePane;
use crate::debug::Session;
use crate::text::visible;

const KEYS: &str =
    "s step  r back  n next  f finish  c continue  b breakpoint  : command  ?  q quit";
const MORE_KEYS: &str = "s step  r back  n next  N back over  f finish  c continue  C run back  \
    b breakpoint  a addresses  Tab pane  : command  ? help  q quit";
const RUNNING_KEYS: &str = "running...  Esc or Ctrl-C stops  q quit";
const COMMAND_KEYS: &str = "Enter runs it  Tab completes  Up recalls  Esc cancels";
const INPUT_KEYS: &str =
    "the program wants a line of input:  Enter sends  Ctrl-D ends it  Esc cancels";

/// From this many columns on, the memory pane has room for eight bytes in a row.
const WIDE_SCREEN: u16 = 120;

/// ```text
/// source           registers
///                  stack
///                  heap
/// output  memory   globals
/// messages
/// command
/// keys
/// ```
struct Areas {
    source: Rect,
    registers: Rect,
    stack: Rect,
    heap: Rect,
    output: Rect,
    memory: Rect,
    globals: Rect,
    messages: Rect,
    command: Rect,
    keys: Rect,
}

impl Areas {
    fn of(screen: Rect, has_heap: bool, bytes_in_row: u16) -> Self {
        let messages_height = Length((screen.height / 6).clamp(4, 8));
        let heap_height = if has_heap { Fill(2) } else { Length(0) };
        let side_width = Length((screen.width / 3).clamp(34, 56));
        // An address with its margins, then three columns of hex and one of text for each byte.
        let memory_width = Length(7 + 4 * bytes_in_row);

        let rows = Layout::vertical([Fill(5), Fill(2), messages_height, Length(1), Length(1)]);
        let [upper, lower, messages, command, keys] = rows.areas(screen);

        let upper_columns = Layout::horizontal([Fill(1), side_width]).spacing(1);
        let [source, side] = upper_columns.areas(upper);
        let side_rows = Layout::vertical([Length(4), Fill(3), heap_height]);
        let [registers, stack, heap] = side_rows.areas(side);

        let lower_columns = Layout::horizontal([Fill(1), memory_width, side_width]).spacing(1);
        let [output, memory, globals] = lower_columns.areas(lower);

        Self {
            source,
            registers,
            stack,
            heap,
            output,
            memory,
            globals,
            messages,
            command,
            keys,
        }
    }
}

impl View {
    pub fn draw(&mut self, frame: &mut Frame, session: &Session, shows_addresses: bool) {
        let screen = frame.area();
        self.bytes_in_row = if screen.width < WIDE_SCREEN { 4 } else { 8 };
        let areas = Areas::of(screen, has_heap(session), self.bytes_in_row);

        let source = SourcePane::of(session, self.cursor, rows_in(areas.source), shows_addresses);
        let has_focus = self.focus == Pane::Source;
        draw_box(frame, areas.source, &source.title, has_focus, source.lines);

        self.draw_machine(frame, &areas, session);

        self.message_rows = rows_in(areas.messages);
        let messages = self.message_lines(0, self.message_rows);
        draw_box(frame, areas.messages, "Messages", false, messages);

        self.draw_bottom(frame, &areas);
        if let Some(scroll) = self.overlay {
            self.draw_overlay(frame, areas.command.y, scroll);
        }
    }

    fn draw_machine(&mut self, frame: &mut Frame, areas: &Areas, session: &Session) {
        let title = format!("Registers, step {}", session.state().steps);
        let registers = panes::registers(session);
        draw_box(frame, areas.registers, &title, false, registers);

        let stack = self.scrolled(Pane::Stack, areas.stack, panes::stack(session));
        let heap = self.scrolled(Pane::Heap, areas.heap, panes::heap(session));
        let globals = self.scrolled(Pane::Globals, areas.globals, panes::globals(session));

        let backward = panes::output_backward(session, areas.output.width.into());
        let mut output = self.scrolled(Pane::Output, areas.output, backward);
        output.reverse();

        let memory_rows = rows_in(areas.memory);
        let memory = panes::memory(session, self.memory, self.bytes_in_row, memory_rows);

        for (pane, title, area, lines) in [
            (Pane::Stack, "Stack", areas.stack, stack),
            (Pane::Heap, "Heap", areas.heap, heap),
            (Pane::Globals, "Globals", areas.globals, globals),
            (Pane::Output, "Terminal", areas.output, output),
            (Pane::Memory, "Memory", areas.memory, memory),
        ] {
            draw_box(frame, area, title, self.focus == pane, lines);
        }
    }

    /// The line that is being typed, if one is, and the keys that work at present.
    fn draw_bottom(&self, frame: &mut Frame, areas: &Areas) {
        let keys = match &self.mode {
            KeyMode::Keys if usize::from(areas.keys.width) >= MORE_KEYS.len() => MORE_KEYS,
            KeyMode::Keys => KEYS,
            KeyMode::Running => RUNNING_KEYS,
            KeyMode::Typing {
                purpose,
                text,
                cursor,
            } => {
                let (prompt, keys) = match purpose {
                    LinePurpose::Command => (":", COMMAND_KEYS),
                    LinePurpose::Input => ("input> ", INPUT_KEYS),
                };
                let line = format!("{prompt}{text}");
                draw_typed_line(frame, areas.command, &line, prompt.len() + cursor);
                keys
            }
        };
        frame.render_widget(Paragraph::new(keys).reversed(), areas.keys);
    }

    /// A long answer, which grows upward from the row `bottom` and covers the panes.
    fn draw_overlay(&self, frame: &mut Frame, bottom: u16, scroll: usize) {
        const BORDER_ROWS: usize = 2;

        let screen = frame.area();
        let wrapped_rows = |line: &String| 1 + line.len() / usize::from(screen.width.max(1));
        let text_rows: usize = self.messages.iter().map(wrapped_rows).sum();
        let height = (text_rows + BORDER_ROWS).min(bottom.into()) as u16;
        let cover = Rect {
            y: bottom - height,
            height,
            ..screen
        };

        let block = Block::new()
            .borders(Borders::TOP | Borders::BOTTOM)
            .title_bottom(" arrows scroll, Esc closes ");
        let text = Paragraph::new(self.message_lines(scroll, height.into()))
            .wrap(Wrap { trim: false })
            .block(block);
        frame.render_widget(Clear, cover);
        frame.render_widget(text, cover);
    }

    fn message_lines(&self, first: usize, most: usize) -> Vec<Line<'static>> {
        let shown = self.messages.iter().skip(first).take(most);
        shown.map(|line| line.replace('\t', " ").into()).collect()
    }

    /// The lines that a pane has room for. Its scroll is cut back to what there is.
    fn scrolled(
        &mut self,
        pane: Pane,
        area: Rect,
        lines: impl Iterator<Item = Line<'static>>,
    ) -> Vec<Line<'static>> {
        let scroll = &mut self.scrolls[pane as usize];
        let mut lines: Vec<Line> = lines.take(*scroll + rows_in(area)).collect();
        *scroll = lines.len().saturating_sub(rows_in(area));
        lines.split_off(*scroll)
    }
}

/// The rows of a pane below its title.
fn rows_in(area: Rect) -> usize {
    area.height.saturating_sub(1).into()
}

fn draw_box(frame: &mut Frame, area: Rect, title: &str, has_focus: bool, lines: Vec<Line>) {
    let mut title_style = Style::new().bold().not_dim();
    if has_focus {
        title_style = title_style.cyan();
    }

    let block = Block::new()
        .borders(Borders::TOP)
        .border_style(Style::new().dim())
        .title(Line::styled(format!("{title} "), title_style));
    frame.render_widget(Paragraph::new(lines).block(block), area);
}

/// A line that is wider than the screen slides left, to keep the cursor in sight.
fn draw_typed_line(frame: &mut Frame, area: Rect, line: &str, cursor: usize) {
    let column = cursor.min(u16::MAX.into()) as u16;
    let shift = (column + 1).saturating_sub(area.width);

    let shown = visible(line).replace('\t', " ");
    frame.render_widget(Paragraph::new(shown).scroll((0, shift)), area);
    frame.set_cursor_position((column.saturating_sub(shift), area.y));
}
