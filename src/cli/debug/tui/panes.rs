//! The lines of the panes that show the machine. What the last motion changed is marked.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::console::{Row, dump_line, global_rows, heap_rows, stack_rows};
use crate::debug::Session;
use crate::inspect::CpuPart;
use crate::isa::{Address, Extent};
use crate::text::visible_char;

/// Changed text is coloured, and followed by `*` for a screen without colour.
fn marked(text: String, is_changed: bool) -> Span<'static> {
    if is_changed {
        Span::styled(text + "*", Style::new().yellow().bold())
    } else {
        Span::raw(text + " ")
    }
}

pub fn registers(session: &Session) -> Vec<Line<'static>> {
    let [a, x, sp, pc, n, z, v, c] =
        CpuPart::NAMES.map(|(name, part)| register(session, name, part));
    let space = || Span::raw(" ");
    vec![
        Line::from(vec![a, sp]),
        Line::from(vec![x, pc]),
        Line::from(vec![n, space(), z, space(), v, space(), c]),
    ]
}

fn register(session: &Session, name: &str, part: CpuPart) -> Span<'static> {
    let name = name.to_uppercase();
    let value = part.read(&session.state().cpu);
    let text = match part {
        CpuPart::A | CpuPart::X => format!("{name} {:04X} {value:6}", value as u16),
        CpuPart::Sp | CpuPart::Pc => format!("  {name} {value:04X}"),
        CpuPart::Flag(_) => format!("{name}={value}"),
    };

    // PC changes at every step, so a mark on it would say nothing.
    let is_changed =
        part != CpuPart::Pc && session.scope().has_part_changed(session.previous(), part);
    marked(text, is_changed)
}

/// A variable's name and value, after `margin`.
fn variable(session: &Session, margin: String, row: Row) -> Line<'static> {
    let is_changed = session.scope().has_changed(session.previous(), row.extent);
    let name = Span::raw(format!("{:8} ", row.name));
    Line::from(vec![margin.dim(), name, marked(row.value, is_changed)])
}

fn titled(
    title: String,
    lines: impl Iterator<Item = Line<'static>>,
) -> impl Iterator<Item = Line<'static>> {
    std::iter::once(Line::from(title).cyan()).chain(lines)
}

/// Each cell has its address, and its offset from SP.
pub fn stack(session: &Session) -> impl Iterator<Item = Line<'static>> {
    let line = move |row: Row| {
        let address = row.extent.start;
        let offset = address.above(session.state().cpu.sp) as i16;
        variable(session, format!("{:04X}{offset:3},s ", address.0), row)
    };

    session.scope().frames().flat_map(move |frame| {
        let (title, rows) = stack_rows(session.scope(), &frame);
        titled(title, rows.into_iter().map(line))
    })
}

pub fn globals(session: &Session) -> impl Iterator<Item = Line<'static>> {
    global_rows(session.scope()).map(|row| variable(session, String::new(), row))
}

/// The newest object first.
pub fn heap(session: &Session) -> impl Iterator<Item = Line<'static>> {
    let line = move |row: Row| variable(session, format!("{:04X} ", row.extent.start.0), row);

    let objects = session.scope().allocations.objects();
    objects.iter().rev().flat_map(move |object| {
        let (title, rows) = heap_rows(session.scope(), object);
        titled(title, rows.into_iter().map(line))
    })
}

pub fn memory(
    session: &Session,
    start: Address,
    bytes_in_row: u16,
    rows: usize,
) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    let mut extent = Extent::new(start, bytes_in_row);
    for _ in 0..rows {
        let now = dump_line(&session.state().memory, extent, bytes_in_row.into());
        let before = dump_line(&session.previous().memory, extent, bytes_in_row.into());
        if now == before {
            lines.push(Line::from(now));
        } else {
            lines.push(Line::from(now).yellow());
        }
        extent.start = extent.end();
    }
    lines
}

/// What the program has printed, wrapped at `width`. The last line comes first, so that only as
/// many are made as the pane shows.
pub fn output_backward(session: &Session, width: usize) -> impl Iterator<Item = Line<'static>> {
    let (_, output) = session.output();
    let output = output.strip_suffix(b"\n").unwrap_or(output);

    output.rsplit(|&byte| byte == b'\n').flat_map(move |line| {
        // An empty line has no chunks, but takes a row all the same.
        let blank_row = line.is_empty().then(Line::default);
        let rows = line.chunks(width.max(1)).rev().map(output_row);
        rows.chain(blank_row)
    })
}

/// One column for each byte.
fn output_row(bytes: &[u8]) -> Line<'static> {
    let shown = |&byte: &u8| match byte {
        b'\t' => ' ',
        _ => visible_char(byte.into()),
    };
    Line::from(bytes.iter().map(shown).collect::<String>())
}
