//! The source pane.

use nom::Offset;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::asm::{Class, Program, pieces};
use crate::console::listing_columns;
use crate::debug::Session;
use crate::text::visible_char;

/// No screen is wider than this.
const LONGEST_LINE: usize = 1000;
const TAB_STOP: usize = 8;

/// The file on show, and the line that the cursor is on. Until the user moves it, the cursor is
/// on the present line.
pub fn position(session: &Session, cursor: Option<u32>) -> Option<(&Program, u32)> {
    if let Some(present) = session.place() {
        return Some((present.program, cursor.unwrap_or(present.statement.line)));
    }

    // The run has left the source.
    let program = session.image().shown()?;
    Some((program, cursor.unwrap_or(program.source.line_count())))
}

#[derive(Default)]
pub struct SourcePane {
    pub title: String,
    pub lines: Vec<Line<'static>>,
}

impl SourcePane {
    /// Has `rows` lines, with the cursor as near their middle as the ends of the file allow.
    pub fn of(session: &Session, cursor: Option<u32>, rows: usize, shows_addresses: bool) -> Self {
        let Some((program, centre)) = position(session, cursor) else {
            return Self::default();
        };
        let last = program.source.line_count();
        let centred_start = centre.saturating_sub(rows as u32 / 2);
        let latest_start = (last + 1).saturating_sub(rows as u32);
        let first = centred_start.min(latest_start).max(1);

        let painter = LinePainter {
            session,
            program,
            cursor,
            shows_addresses,
        };
        let numbers = (first..=last).take(rows);
        Self {
            title: program.source.name.clone(),
            lines: numbers.map(|number| painter.line(number)).collect(),
        }
    }
}

struct LinePainter<'s> {
    session: &'s Session,
    program: &'s Program,
    cursor: Option<u32>,
    shows_addresses: bool,
}

impl LinePainter<'_> {
    fn line(&self, number: u32) -> Line<'static> {
        let present = self.session.place().map(|place| place.statement.line);
        let is_present = present == Some(number);
        let breakpoint = if self.has_breakpoint(number) {
            "*"
        } else {
            " "
        };
        let arrow = if is_present { ">" } else { " " };

        let mut spans = vec![
            breakpoint.red().bold(),
            arrow.bold(),
            self.line_number(number),
            " ".into(),
        ];
        if self.shows_addresses {
            spans.push(listing_columns(self.program, number).dim());
        }
        let text = expand_tabs(self.program.source.line(number));
        spans.extend(coloured(&text, self.program));

        let line = Line::from(spans);
        if is_present { line.reversed() } else { line }
    }

    fn line_number(&self, number: u32) -> Span<'static> {
        let digits = self.program.source.line_count().to_string().len();
        let text = format!("{number:digits$}");
        if self.cursor == Some(number) {
            text.reversed()
        } else {
            text.dim()
        }
    }

    fn has_breakpoint(&self, number: u32) -> bool {
        let Some(statement) = self.program.statement_on(number) else {
            return false;
        };
        let breakpoint = self.session.breakpoints.number_at(statement.address());
        statement.is_instruction() && breakpoint.is_some()
    }
}

fn expand_tabs(line: &str) -> String {
    let mut shown = String::new();
    for c in line.chars().take(LONGEST_LINE) {
        match c {
            '\t' => shown += &" ".repeat(TAB_STOP - shown.chars().count() % TAB_STOP),
            _ => shown.push(visible_char(c)),
        }
    }
    shown
}

fn coloured(line: &str, program: &Program) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    let mut done = 0;
    for (class, text) in pieces(line, &program.mnemonics) {
        let start = line.offset(text);
        spans.push(Span::raw(line[done..start].to_owned()));
        spans.push(Span::styled(text.to_owned(), style_of(class)));
        done = start + text.len();
    }
    spans.push(Span::raw(line[done..].to_owned()));
    spans
}

fn style_of(class: Class) -> Style {
    match class {
        Class::Label => Style::new().yellow(),
        Class::Comment | Class::FormatTag | Class::SymbolTag => Style::new().green(),
        Class::Mode => Style::new().blue(),
        Class::Mnemonic | Class::Dot => Style::new().cyan(),
        Class::Symbol => Style::new(),
        Class::Number | Class::Text => Style::new().magenta(),
    }
}
