//! The lines of the panes that show the machine. What the last motion changed is marked.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::debug::{Debugger, Row, dump_line};
use crate::inspect::CpuPart;
use crate::isa::{Address, Extent};
use crate::text::visible_char;

/// Changed text is coloured, and followed by `*` for a screen without colour.
fn marked(text: String, is_changed: bool) -> Span<'static> {
    if is_changed { Span::styled(text + "*", Style::new().yellow().bold()) } else { Span::raw(text + " ") }
}

pub fn registers(debugger: &Debugger) -> Vec<Line<'static>> {
    let [a, x, sp, pc, n, z, v, c] = CpuPart::NAMES.map(|(name, part)| {
        let (name, value) = (name.to_uppercase(), part.read(&debugger.state().cpu));
        let text = match part {
            CpuPart::A | CpuPart::X => format!("{name} {:04X} {value:6}", value as u16),
            CpuPart::Sp | CpuPart::Pc => format!("  {name} {value:04X}"),
            CpuPart::Flag(_) => format!("{name}={value}"),
        };
        marked(text, part != CpuPart::Pc && value != part.read(&debugger.previous.cpu))
    });
    vec![vec![a, sp].into(), vec![x, pc].into(), vec![n, " ".into(), z, " ".into(), v, " ".into(), c].into()]
}

fn cell(debugger: &Debugger, start: String, row: Row) -> Line<'static> {
    let (now, then) = (&debugger.state().memory, &debugger.previous.memory);
    let is_changed = row.extent.addresses().any(|address| now.byte(address) != then.byte(address));
    vec![start.dim(), format!("{:8} ", row.name).into(), marked(row.value, is_changed)].into()
}

pub fn stack(debugger: &Debugger) -> impl Iterator<Item = Line<'static>> {
    debugger.frames().flat_map(move |frame| {
        let offset = |row: &Row| format!("{:3},s ", row.extent.start.above(debugger.state().cpu.sp) as i16);
        let rows = frame.rows.into_iter().map(move |row| cell(debugger, offset(&row), row));
        [Line::from(frame.title).cyan()].into_iter().chain(rows)
    })
}

pub fn globals(debugger: &Debugger) -> impl Iterator<Item = Line<'static>> {
    debugger.globals().map(|row| cell(debugger, String::new(), row))
}

pub fn memory(debugger: &Debugger, start: Address, bytes_in_row: u16, rows: usize) -> Vec<Line<'static>> {
    let line = |row: usize| {
        let extent = Extent::new(start + (row as u16).wrapping_mul(bytes_in_row), bytes_in_row);
        let [now, then] =
            [debugger.state(), &debugger.previous].map(|state| dump_line(&state.memory, extent, bytes_in_row.into()));
        if now == then { Line::from(now) } else { Line::from(now).yellow() }
    };
    (0..rows).map(line).collect()
}

/// What the program has printed, wrapped at `width`, the last line first.
pub fn output_backward(debugger: &Debugger, width: usize) -> impl Iterator<Item = Line<'static>> {
    let output = debugger.output();
    output.strip_suffix(b"\n").unwrap_or(output).rsplit(|&byte| byte == b'\n').flat_map(move |line| {
        let shown = |&byte: &u8| if byte == b'\t' { ' ' } else { visible_char(byte.into()) };
        let rows =
            line.chunks(width.max(1)).rev().map(move |row| Line::from(row.iter().map(shown).collect::<String>()));
        rows.chain(line.is_empty().then(Line::default))
    })
}
