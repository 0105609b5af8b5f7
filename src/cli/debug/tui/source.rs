//! The source pane.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::asm::{Program, Token, Value, token};
use crate::debug::Debugger;
use crate::text::visible_char;

/// No screen is wider than this.
const LONGEST_LINE: usize = 1000;
const TAB_STOP: usize = 8;

/// The file on show, and the line that the cursor is on.
pub fn position<'i>(debugger: &Debugger<'i>, cursor: Option<u32>) -> Option<(&'i Program, u32)> {
    let place = debugger.place();
    let program = place.map(|place| place.program).or(debugger.image.shown())?;
    Some((program, cursor.or(place.map(|place| place.statement.line)).unwrap_or(program.source.line_count())))
}

/// The pane's title, and `rows` lines around the cursor.
pub fn lines(debugger: &Debugger, cursor: Option<u32>, rows: usize) -> (String, Vec<Line<'static>>) {
    let Some((program, centre)) = position(debugger, cursor) else { return Default::default() };
    let (rows, last) = (rows as u32, program.source.line_count());
    let first = centre.saturating_sub(rows / 2).min((last + 1).saturating_sub(rows)).max(1);
    let present = debugger.place().map(|place| place.statement.line);
    let digits = last.to_string().len();
    let line = |number: u32| {
        let instruction = program.statement_on(number).filter(|statement| statement.is_instruction());
        let has_breakpoint = instruction.is_some_and(|it| debugger.breakpoint_at(it.address()).is_some());
        let is_present = present == Some(number);
        let number_style = if cursor == Some(number) { Style::new().reversed() } else { Style::new().dim() };
        let margin = [
            if has_breakpoint { "*" } else { " " }.red().bold(),
            if is_present { ">" } else { " " }.bold(),
            Span::styled(format!("{number:digits$}"), number_style),
            " ".into(),
        ];
        let line: Line = margin.into_iter().chain(coloured(&expand_tabs(program.source.line(number)))).collect();
        if is_present { line.reversed() } else { line }
    };
    (program.source.name.clone(), (first..=last).take(rows as usize).map(line).collect())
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

/// Colours a line with the assembler's own tokens.
fn coloured(mut unread: &str) -> Vec<Span<'static>> {
    let mut spans = Vec::new();
    let mut has_mnemonic = false;
    while let Ok((after, token)) = token(unread.trim_start()) {
        let style = match token {
            Token::Label => Style::new().yellow(),
            Token::Comment => Style::new().green(),
            Token::Mode(_) => Style::new().blue(),
            Token::Dot | Token::Value(Value::Symbol) if !std::mem::replace(&mut has_mnemonic, true) => {
                Style::new().cyan()
            }
            Token::Dot | Token::Value(Value::Symbol) => Style::new(),
            Token::Value(_) => Style::new().magenta(),
        };
        spans.push(Span::styled(unread[..unread.len() - after.len()].to_owned(), style));
        unread = after;
    }
    spans.push(unread.to_owned().into());
    spans
}
