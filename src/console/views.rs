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
    let mut hex = String::new();
    let mut text = String::new();
    for address in extent.addresses() {
        let byte = memory.byte(address);
        let is_printable = byte.is_ascii_graphic() || byte == b' ';
        hex += &format!("{byte:02X} ");
        text.push(if is_printable { byte.into() } else { '.' });
    }

    let hex_width = 3 * width;
    format!("{:04X}  {hex:hex_width$} {text}", extent.start.0)
}

/// The address of a line and its first object bytes, 13 columns wide.
pub fn listing_columns(program: &Program, line: u32) -> String {
    let columns = match program.statement_on(line) {
        Some(statement) if statement.extent.len > 0 => {
            let code = program.code_of(statement);
            format!("{:04X} {code}", statement.address().0)
        }
        _ => String::new(),
    };
    format!("{columns:13}")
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
    let value = scope.show(&scope.evaluate_whole(expression)?);
    Ok(match reading_note(scope, expression) {
        Some(note) => format!("{text} = {value}, {note}"),
        None => format!("{text} = {value}"),
    })
}

pub fn breakpoint_line(session: &Session, point: &Breakpoint) -> String {
    let (number, address) = (point.number, point.address);
    let position = session.image().position(address);
    let line = format!("Breakpoint {number} at {position} ({address})");

    match &point.condition {
        Some(condition) => format!("{line} if {}", condition.text),
        None => line,
    }
}

pub fn breakpoint_list(session: &Session) -> String {
    let mut numbered = Vec::new();
    for point in &session.breakpoints.breaks {
        numbered.push((point.number, breakpoint_line(session, point)));
    }
    for watch in &session.breakpoints.watches {
        let line = format!("Watchpoint {} on {}", watch.number, watch.text);
        numbered.push((watch.number, line));
    }
    if numbered.is_empty() {
        return "No breakpoints or watchpoints.".into();
    }

    numbered.sort();
    let lines: Vec<String> = numbered.into_iter().map(|(_, line)| line).collect();
    lines.join("\n")
}

pub fn registers(session: &Session) -> String {
    let (words, flags) = CpuPart::NAMES.split_at(4);

    let mut text = String::new();
    for &(name, part) in words {
        let value = session.scope().show(&Value::Cpu(part));
        text += &format!("{:2} = {value}\n", name.to_uppercase());
    }

    let mut settings = Vec::new();
    for &(name, part) in flags {
        let bit = part.read(&session.state().cpu);
        settings.push(format!("{}={bit}", name.to_uppercase()));
    }
    text + &settings.join(" ")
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
    let memory = &session.state().memory;
    let count = (count.unwrap_or(LISTED_LINES) as usize).min(Address::COUNT);

    let mut lines = Vec::new();
    let mut address = start;
    for _ in 0..count {
        let size = decode(memory.byte(address)).instruction.size();
        let extent = Extent::new(address, size);
        lines.push(instruction_line(session, extent));
        address = extent.end();
    }
    lines.join("\n")
}

fn instruction_line(session: &Session, extent: Extent) -> String {
    let (image, memory) = (session.image(), &session.state().memory);
    let address = extent.start;

    let bytes = extent.addresses().map(|address| memory.byte(address));
    let code: String = bytes.map(|byte| format!("{byte:02X}")).collect();
    let label = match image.name_at(address) {
        Some(name) => format!("{name}:"),
        None => String::new(),
    };

    let margin = margin(session, Some(address));
    let text = image.instruction_at(memory, address);
    format!("{margin} {:04X}  {code:6}  {label:9} {text}", address.0)
}

pub fn output_text(session: &Session) -> String {
    let (lost, bytes) = session.output();
    let text = latin1_to_string(bytes.strip_suffix(b"\n").unwrap_or(bytes));

    if lost > 0 {
        let lost = count(lost, "byte");
        let text = format!("The first {lost} of the output are no longer kept.\n{text}");
        return text.trim_end().into();
    }
    if bytes.is_empty() {
        return "Nothing has been printed.".into();
    }
    text.into()
}

impl Console {
    pub fn display_lines(&self, session: &Session) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, Condition { text, expression }) in self.displays.iter().enumerate() {
            let shown = match value_line(session.scope(), text, expression) {
                Ok(line) => line,
                Err(error) => format!("{text}: {error}"),
            };
            lines.push(format!("{}: {shown}", index + 1));
        }
        lines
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

        let memory = &session.state().memory;
        let mut lines = Vec::new();
        for offset in (0..len).step_by(BYTES_IN_LINE as usize) {
            let line_len = BYTES_IN_LINE.min(len - offset);
            let extent = Extent::new(start + offset as u16, line_len as u16);
            lines.push(dump_line(memory, extent, BYTES_IN_LINE as usize));
        }
        lines.join("\n")
    }

    /// The lines around `centre`, or around the present line, or else those after the last ones listed.
    pub(super) fn list(&mut self, session: &Session, centre: Option<(&Program, u32)>) -> String {
        let present = session
            .place()
            .map(|place| (place.program, place.statement.line));
        let top = session.image().shown().map(|program| (program, 1));
        let Some((program, line)) = centre.or(present).or(top) else {
            return "There is no source.".into();
        };

        let first = match &self.listed {
            Some(listed) if centre.is_none() => listed.end() + 1,
            _ => line.saturating_sub(LISTED_LINES / 2 - 1).max(1),
        };
        let last = (first + LISTED_LINES - 1).min(program.source.line_count());
        if first > last {
            return format!("That is the end of {}.", program.source.name);
        }

        self.listed = Some(first..=last);
        let lines: Vec<String> = (first..=last)
            .map(|number| self.listed_line(session, program, number))
            .collect();
        lines.join("\n")
    }

    fn listed_line(&self, session: &Session, program: &Program, number: u32) -> String {
        let statement = program.statement_on(number).filter(|it| it.extent.len > 0);
        let margin = margin(session, statement.map(|it| it.address()));
        let columns = if self.shows_addresses(session) {
            listing_columns(program, number)
        } else {
            String::new()
        };

        let text = program.source.line(number);
        let line = format!("{margin}{number:5}  {columns}{text}");
        line.trim_end().to_owned()
    }
}
