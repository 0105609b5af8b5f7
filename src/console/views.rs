//! The commands that only show something: values, registers, memory and source.

use super::{CommandError, Console};
use crate::asm::Program;
use crate::debug::{Breakpoint, Condition, Session};
use crate::inspect::{CpuPart, Expression, Reading, Scope, Value};
use crate::isa::{Address, Extent, decode};
use crate::machine::Memory;
use crate::text::{count, latin1_to_string};

const LISTED_LINES: u32 = 10;
const BYTES_IN_LINE: u32 = 16;

/// `extent` as its address, its bytes in hex, padded to `width` bytes, and its text.
pub fn dump_line(memory: &Memory, extent: Extent, width: usize) -> String {
    let bytes = || extent.addresses().map(|address| memory.byte(address));
    let hex: String = bytes().map(|byte| format!("{byte:02X} ")).collect();
    let text: String = bytes()
        .map(|byte| {
            if byte.is_ascii_graphic() || byte == b' ' {
                byte.into()
            } else {
                '.'
            }
        })
        .collect();
    format!("{:04X}  {hex:1$} {text}", extent.start.0, 3 * width)
}

/// The address of a line and its first object bytes, 13 columns wide.
pub fn listing_columns(program: &Program, line: u32) -> String {
    let statement = program
        .statement_on(line)
        .filter(|statement| statement.extent.len > 0);
    format!(
        "{:13}",
        statement
            .map(|it| format!("{:04X} {}", it.address().0, program.code_of(it)))
            .unwrap_or_default()
    )
}

/// Which of its meanings an `.EQUATE` was taken in, if that may be a surprise.
pub fn reading_note(scope: Scope, expression: &Expression) -> Option<String> {
    let Expression::Name(name) = expression else {
        return None;
    };
    Some(match scope.look_up_reading(name).ok()?.1? {
        Reading::UntaggedCell { offset } => format!("the stack cell at {offset},s"),
        Reading::AgainstTags {
            offset,
            tagged_offset,
        } => {
            format!(
                "the cell at {offset},s, which the instructions use; \
                    the trace tags disagree, and put it at {tagged_offset},s"
            )
        }
        Reading::BareOffset => "the value of the .EQUATE: no live frame has this cell".into(),
    })
}

pub fn value_line(
    scope: Scope,
    text: &str,
    expression: &Expression,
) -> Result<String, CommandError> {
    let note = reading_note(scope, expression)
        .map(|note| format!(", {note}"))
        .unwrap_or_default();
    Ok(format!(
        "{text} = {}{note}",
        scope.show(&scope.evaluate_whole(expression)?)
    ))
}

pub fn breakpoint_line(session: &Session, point: &Breakpoint) -> String {
    let condition = point
        .condition
        .as_ref()
        .map(|condition| format!(" if {}", condition.text))
        .unwrap_or_default();
    format!(
        "Breakpoint {} at {} ({}){condition}",
        point.number,
        session.image().position(point.address),
        point.address
    )
}

pub fn breakpoint_list(session: &Session) -> String {
    let breaks = session
        .breakpoints
        .breaks
        .iter()
        .map(|point| (point.number, breakpoint_line(session, point)));
    let watches = session.breakpoints.watches.iter().map(|it| {
        (
            it.number,
            format!("Watchpoint {} on {}", it.number, it.text),
        )
    });
    let mut lines: Vec<(u32, String)> = breaks.chain(watches).collect();
    lines.sort();
    let lines: Vec<String> = lines.into_iter().map(|(_, line)| line).collect();
    if lines.is_empty() {
        "No breakpoints or watchpoints.".into()
    } else {
        lines.join("\n")
    }
}

pub fn registers(session: &Session) -> String {
    let (words, flags) = CpuPart::NAMES.split_at(4);
    let word = |&(name, part): &(&str, CpuPart)| {
        format!(
            "{:2} = {}\n",
            name.to_uppercase(),
            session.scope().show(&Value::Cpu(part))
        )
    };
    let flag = |&(name, part): &(&str, CpuPart)| {
        format!(
            "{}={}",
            name.to_uppercase(),
            part.read(&session.state().cpu)
        )
    };
    words.iter().map(word).collect::<String>()
        + &flags.iter().map(flag).collect::<Vec<_>>().join(" ")
}

/// Two columns: `*` for a breakpoint, and `>` for the next instruction.
fn margin(session: &Session, address: Option<Address>) -> String {
    let has_breakpoint =
        address.is_some_and(|address| session.breakpoints.number_at(address).is_some());
    let is_current = address == Some(session.state().location());
    format!(
        "{}{}",
        if has_breakpoint { '*' } else { ' ' },
        if is_current { '>' } else { ' ' }
    )
}

pub fn disassembly(session: &Session, start: Address, count: Option<u32>) -> String {
    let (image, memory) = (session.image(), &session.state().memory);
    let extent_at =
        |address: Address| Extent::new(address, decode(memory.byte(address)).instruction.size());
    let line = |extent: Extent| {
        let code: String = extent
            .addresses()
            .map(|address| format!("{:02X}", memory.byte(address)))
            .collect();
        let label = image
            .name_at(extent.start)
            .map(|name| format!("{name}:"))
            .unwrap_or_default();
        let text = image.instruction_at(memory, extent.start);
        format!(
            "{} {:04X}  {code:6}  {label:9} {text}",
            margin(session, Some(extent.start)),
            extent.start.0
        )
    };
    let extents = std::iter::successors(Some(extent_at(start)), |last| Some(extent_at(last.end())));
    let count = (count.unwrap_or(LISTED_LINES) as usize).min(Address::COUNT);
    extents.take(count).map(line).collect::<Vec<_>>().join("\n")
}

pub fn output_text(session: &Session) -> String {
    let (lost, bytes) = session.output();
    let text = latin1_to_string(bytes.strip_suffix(b"\n").unwrap_or(bytes));
    match lost {
        0 if bytes.is_empty() => "Nothing has been printed.".into(),
        0 => text.into(),
        _ => format!(
            "The first {} of the output are no longer kept.\n{text}",
            count(lost, "byte")
        )
        .trim_end()
        .into(),
    }
}

impl Console {
    pub fn display_lines(&self, session: &Session) -> Vec<String> {
        let line = |(number, Condition { text, expression }): (u32, &Condition)| {
            format!(
                "{number}: {}",
                value_line(session.scope(), text, expression)
                    .unwrap_or_else(|error| format!("{text}: {error}"))
            )
        };
        (1..).zip(&self.displays).map(line).collect()
    }

    pub(super) fn display_list(&self, session: &Session) -> String {
        if self.displays.is_empty() {
            "Nothing is displayed.".into()
        } else {
            self.display_lines(session).join("\n")
        }
    }

    pub(super) fn dump(&mut self, session: &Session, start: Address, len: u32) -> String {
        let len = len.clamp(1, Address::COUNT as u32);
        self.dumped = Some((start, start + len as u16));
        let line = |offset: u32| {
            let extent = Extent::new(
                start + offset as u16,
                BYTES_IN_LINE.min(len - offset) as u16,
            );
            dump_line(&session.state().memory, extent, BYTES_IN_LINE as usize)
        };
        (0..len)
            .step_by(BYTES_IN_LINE as usize)
            .map(line)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The lines around `centre`, or around the present line, or else those after the last ones listed.
    pub(super) fn list(&mut self, session: &Session, centre: Option<(&Program, u32)>) -> String {
        let present = session
            .place()
            .map(|place| (place.program, place.statement.line));
        let Some((program, line)) = centre
            .or(present)
            .or(session.image().shown().map(|program| (program, 1)))
        else {
            return "There is no source.".into();
        };
        let following = self
            .listed
            .as_ref()
            .filter(|_| centre.is_none())
            .map(|listed| listed.end() + 1);
        let first = following.unwrap_or(line.saturating_sub(LISTED_LINES / 2 - 1).max(1));
        let lines = first..=(first + LISTED_LINES - 1).min(program.source.line_count());
        if lines.is_empty() {
            return format!("That is the end of {}.", program.source.name);
        }
        self.listed = Some(lines.clone());
        let text = |number: u32| {
            let margin = margin(
                session,
                program
                    .statement_on(number)
                    .filter(|it| it.extent.len > 0)
                    .map(|it| it.address()),
            );
            let columns = if self.shows_addresses(session) {
                listing_columns(program, number)
            } else {
                String::new()
            };
            format!(
                "{margin}{number:5}  {columns}{}",
                program.source.line(number)
            )
            .trim_end()
            .to_owned()
        };
        lines.map(text).collect::<Vec<_>>().join("\n")
    }
}
