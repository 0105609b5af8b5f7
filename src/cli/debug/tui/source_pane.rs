//! The source pane.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::asm::{Class, Program, pieces};
use crate::console::listing_columns;
use crate::debug::Session;
use crate::text::visible_char;

/// No screen is wider than this.
const LONGEST_LINE: usize = 1000;
const TAB_STOP: usize = 8;

/// The file on show, and the line that the cursor is on.
pub fn position(session: &Session, cursor: Option<u32>) -> Option<(&Program, u32)> {
    let place = session.place();
    let program = place
        .map(|place| place.program)
        .or(session.image().shown())?;
    Some((
        program,
        cursor
            .or(place.map(|place| place.statement.line))
            .unwrap_or(program.source.line_count()),
    ))
}

/// The pane's title, and `rows` lines around the cursor.
pub fn lines(
    session: &Session,
    cursor: Option<u32>,
    rows: usize,
    shows_addresses: bool,
) -> (String, Vec<Line<'static>>) {
    let Some((program, centre)) = position(session, cursor) else {
        return Default::default();
    };
    let (rows, last) = (rows as u32, program.source.line_count());
    let first = centre
        .saturating_sub(rows / 2)
        .min((last + 1).saturating_sub(rows))
        .max(1);
    let present = session.place().map(|place| place.statement.line);
    let digits = last.to_string().len();
    let line = |number: u32| {
        let instruction = program
            .statement_on(number)
            .filter(|statement| statement.is_instruction());
        let has_breakpoint =
            instruction.is_some_and(|it| session.breakpoints.number_at(it.address()).is_some());
        let is_present = present == Some(number);
        let number_style = if cursor == Some(number) {
            Style::new().reversed()
        } else {
            Style::new().dim()
        };
        let margin = [
            if has_breakpoint { "*" } else { " " }.red().bold(),
            if is_present { ">" } else { " " }.bold(),
            Span::styled(format!("{number:digits$}"), number_style),
            " ".into(),
            if shows_addresses {
                listing_columns(program, number)
            } else {
                String::new()
            }
            .dim(),
        ];
        let line: Line = margin
            .into_iter()
            .chain(coloured(&expand_tabs(program.source.line(number)), program))
            .collect();
        if is_present { line.reversed() } else { line }
    };
    (
        program.source.name.clone(),
        (first..=last).take(rows as usize).map(line).collect(),
    )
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
    let (mut spans, mut done) = (Vec::new(), 0);
    for (class, text) in pieces(line, &program.mnemonics) {
        let style = match class {
            Class::Label => Style::new().yellow(),
            Class::Comment | Class::FormatTag | Class::SymbolTag => Style::new().green(),
            Class::Mode => Style::new().blue(),
            Class::Mnemonic | Class::Dot => Style::new().cyan(),
            Class::Symbol => Style::new(),
            Class::Number | Class::Text => Style::new().magenta(),
        };
        let start = nom::Offset::offset(line, text);
        spans.extend([
            line[done..start].to_owned().into(),
            Span::styled(text.to_owned(), style),
        ]);
        done = start + text.len();
    }
    spans.push(line[done..].to_owned().into());
    spans
}
