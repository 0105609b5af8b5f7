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
    let [a, x, sp, pc, n, z, v, c] = CpuPart::NAMES.map(|(name, part)| {
        let (name, value) = (name.to_uppercase(), part.read(&session.state().cpu));
        let text = match part {
            CpuPart::A | CpuPart::X => format!("{name} {:04X} {value:6}", value as u16),
            CpuPart::Sp | CpuPart::Pc => format!("  {name} {value:04X}"),
            CpuPart::Flag(_) => format!("{name}={value}"),
        };
        marked(
            text,
            part != CpuPart::Pc && session.scope().has_part_changed(session.previous(), part),
        )
    });
    vec![
        vec![a, sp].into(),
        vec![x, pc].into(),
        vec![n, " ".into(), z, " ".into(), v, " ".into(), c].into(),
    ]
}

fn cell(session: &Session, start: String, row: Row) -> Line<'static> {
    let is_changed = session.scope().has_changed(session.previous(), row.extent);
    vec![
        start.dim(),
        format!("{:8} ", row.name).into(),
        marked(row.value, is_changed),
    ]
    .into()
}

pub fn stack(session: &Session) -> impl Iterator<Item = Line<'static>> {
    session.scope().frames().flat_map(move |frame| {
        let (title, rows) = stack_rows(session.scope(), &frame);
        let start = |row: &Row| {
            format!(
                "{:04X}{:3},s ",
                row.extent.start.0,
                row.extent.start.above(session.state().cpu.sp) as i16
            )
        };
        [Line::from(title).cyan()].into_iter().chain(
            rows.into_iter()
                .map(move |row| cell(session, start(&row), row)),
        )
    })
}

pub fn globals(session: &Session) -> impl Iterator<Item = Line<'static>> {
    global_rows(session.scope()).map(|row| cell(session, String::new(), row))
}

/// The newest object first.
pub fn heap(session: &Session) -> impl Iterator<Item = Line<'static>> {
    session
        .scope()
        .allocations
        .objects()
        .iter()
        .rev()
        .flat_map(move |object| {
            let (title, rows) = heap_rows(session.scope(), object);
            [Line::from(title).cyan()].into_iter().chain(
                rows.into_iter()
                    .map(move |row| cell(session, format!("{:04X} ", row.extent.start.0), row)),
            )
        })
}

pub fn memory(
    session: &Session,
    start: Address,
    bytes_in_row: u16,
    rows: usize,
) -> Vec<Line<'static>> {
    let line = |row: usize| {
        let extent = Extent::new(
            start + (row as u16).wrapping_mul(bytes_in_row),
            bytes_in_row,
        );
        let [now, then] = [session.state(), session.previous()]
            .map(|state| dump_line(&state.memory, extent, bytes_in_row.into()));
        if now == then {
            Line::from(now)
        } else {
            Line::from(now).yellow()
        }
    };
    (0..rows).map(line).collect()
}

/// What the program has printed, wrapped at `width`, the last line first.
pub fn output_backward(session: &Session, width: usize) -> impl Iterator<Item = Line<'static>> {
    let (_, output) = session.output();
    output
        .strip_suffix(b"\n")
        .unwrap_or(output)
        .rsplit(|&byte| byte == b'\n')
        .flat_map(move |line| {
            let shown = |&byte: &u8| {
                if byte == b'\t' {
                    ' '
                } else {
                    visible_char(byte.into())
                }
            };
            let rows = line
                .chunks(width.max(1))
                .rev()
                .map(move |row| Line::from(row.iter().map(shown).collect::<String>()));
            rows.chain(line.is_empty().then(Line::default))
        })
}
