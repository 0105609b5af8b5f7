//! The stack, the globals and the heap as rows of text, lowest address first.

use super::CommandError;
use crate::asm::Shape;
use crate::debug::Session;
use crate::inspect::{Block, Frame, Named, Scope, Storage, Variable};
use crate::isa::{Address, Extent};
use crate::text::count;

/// A variable with more parts than this is drawn on one row.
const MOST_PARTS: usize = 32;
/// How many frames or heap objects are drawn at once.
const MOST_BLOCKS: usize = 100;

pub struct Row {
    pub extent: Extent,
    pub name: String,
    pub value: String,
}

fn row(scope: Scope, name: String, variable: &Variable) -> Row {
    Row {
        extent: variable.extent(),
        name,
        value: scope.brief(variable),
    }
}

/// A row for each element or field.
fn rows(
    scope: Scope,
    Named {
        name,
        variable,
        storage,
    }: Named,
) -> Vec<Row> {
    let extent = variable.extent();
    if storage == Storage::ReturnAddress {
        let target = Address(scope.state.memory.word(extent.start));
        let line = scope
            .image
            .locate(target)
            .map(|place| format!(" line {}", place.statement.line));
        vec![Row {
            extent,
            name,
            value: format!("{target}{}", line.unwrap_or_default()),
        }]
    } else if name.is_empty() && !variable.is_tagged && extent.len > 2 {
        vec![Row {
            extent,
            name,
            value: format!("{} without tags", count(extent.len, "byte")),
        }]
    } else if matches!(variable.ty.shape, Shape::Scalar(_))
        || scope.parts(&variable).nth(MOST_PARTS).is_some()
    {
        vec![row(scope, name, &variable)]
    } else {
        scope
            .parts(&variable)
            .map(|(suffix, part)| {
                row(
                    scope,
                    format!("{name}{suffix}").trim_start_matches('.').into(),
                    &part,
                )
            })
            .collect()
    }
}

/// The frame's title, and its cells.
pub fn stack_rows(scope: Scope, frame: &Frame) -> (String, Vec<Row>) {
    (
        scope.image.frame_line(scope.state, frame.index),
        scope
            .cells(frame)
            .into_iter()
            .flat_map(|cell| rows(scope, cell))
            .collect(),
    )
}

pub fn heap_rows(scope: Scope, object: &Block) -> (String, Vec<Row>) {
    let title = format!(
        "{} from {}",
        count(object.extent.len, "byte"),
        scope.image.position(object.site)
    );
    (
        title,
        scope
            .heap_cells(object)
            .into_iter()
            .flat_map(|cell| rows(scope, cell))
            .collect(),
    )
}

pub fn global_rows(scope: Scope<'_>) -> impl Iterator<Item = Row> {
    scope
        .globals()
        .map(move |global| row(scope, global.name, &global.variable))
}

pub fn stack_text(session: &Session, only: Option<usize>) -> Result<String, CommandError> {
    let scope = session.scope();
    let (sp, total) = (scope.state.cpu.sp, scope.state.calls.depth() + 1);
    let line = |row: &Row| {
        format!(
            "\n    {} {:>5},s  {:12} {}",
            row.extent.start,
            row.extent.start.above(sp) as i16,
            row.name,
            row.value
        )
    };
    let draw = |frame: Frame| {
        let (title, rows) = stack_rows(scope, &frame);
        title + &rows.iter().map(line).collect::<String>()
    };
    let Some(index) = only else {
        let rest = (total > MOST_BLOCKS)
            .then(|| format!("... and {}", count(total - MOST_BLOCKS, "more frame")));
        return Ok(scope
            .frames()
            .take(MOST_BLOCKS)
            .map(draw)
            .chain(rest)
            .collect::<Vec<_>>()
            .join("\n"));
    };
    scope.frames().nth(index).map(draw).ok_or_else(|| {
        CommandError::NotNow(format!("the stack has only {}", count(total, "frame")))
    })
}

pub fn globals_text(scope: Scope) -> String {
    let rows: Vec<String> = global_rows(scope)
        .map(|row| format!("{}  {:8} = {}", row.extent.start, row.name, row.value))
        .collect();
    if rows.is_empty() {
        "The program has no global variables.".into()
    } else {
        rows.join("\n")
    }
}

pub fn heap_text(scope: Scope) -> String {
    let objects = scope.allocations.objects();
    if scope.allocations.allocator().is_none() {
        return "The heap is traced only in a program that has a routine `malloc` and a heap for it.".into();
    } else if objects.is_empty() {
        return "The heap is empty.".into();
    }
    let hidden = objects.len().saturating_sub(MOST_BLOCKS);
    let mut lines: Vec<String> = (hidden > 0)
        .then(|| format!("{} ...", count(hidden, "earlier object")))
        .into_iter()
        .collect();
    for (title, rows) in objects[hidden..]
        .iter()
        .map(|object| heap_rows(scope, object))
    {
        lines.push(title);
        lines.extend(
            rows.iter()
                .map(|row| format!("    {}  {:8} {}", row.extent.start, row.name, row.value)),
        );
    }
    lines.join("\n")
}
