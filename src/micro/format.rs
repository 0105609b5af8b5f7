//! The canonical spelling, order and spacing.

use super::parse::{Content, Dialect, LineParser, parse};
use super::state::Setting;
use crate::diagnostic::{Report, Source};
use crate::text::ends_lines_with_cr;

/// `text` in canonical form. Comments and line ends stay as they are.
/// If any cycle has a number, all are numbered afresh.
pub fn format(name: &str, text: &str) -> Result<String, Report> {
    let source = Source::new(name, text);
    parse(&source, Dialect::default()).finish()?;

    let parsed_line = |number: u32| LineParser::line(&source, source.line(number), &mut Vec::new());
    let numbers_cycles = (1..=source.line_count())
        .map(parsed_line)
        .any(|line| line.number.is_some() && matches!(line.content, Content::Cycle(_)));

    let line_end = if ends_lines_with_cr(text) { '\r' } else { '\n' };
    let mut formatted = String::with_capacity(text.len());
    let mut cycles = 0;
    for (number, original) in (1..).zip(text.split_inclusive(line_end)) {
        let line = parsed_line(number);
        let code = match line.content {
            Content::Nothing => line.number.unwrap_or_default().into(),
            Content::Cycle(cycle) if numbers_cycles => {
                cycles += 1;
                format!("{cycles}. {}", cycle.control)
            }
            Content::Cycle(cycle) => cycle.control.to_string(),
            Content::Unit(side, conditions) => {
                let settings = Setting::list(conditions.iter().map(|it| it.setting));
                format!("{}: {settings}", side.keyword())
            }
        };

        let comment = line.comment.unwrap_or_default();
        formatted += format!("{}  {comment}", code.trim_end()).trim_ascii();
        formatted += &original[original.trim_end_matches(['\r', '\n']).len()..];
    }
    Ok(formatted)
}
