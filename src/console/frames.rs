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
fn rows(scope: Scope, cell: Named) -> Vec<Row> {
    let (name, variable) = (cell.name, cell.variable);
    let extent = variable.extent();

    if cell.storage == Storage::ReturnAddress {
        let value = return_address_text(scope, extent.start);
        return vec![Row {
            extent,
            name,
            value,
        }];
    }

    let is_untagged_stretch = name.is_empty() && !variable.is_tagged && extent.len > 2;
    if is_untagged_stretch {
        let value = format!("{} without tags", count(extent.len, "byte"));
        return vec![Row {
            extent,
            name,
            value,
        }];
    }

    let is_scalar = matches!(variable.ty.shape, Shape::Scalar(_));
    if is_scalar || scope.parts(&variable).nth(MOST_PARTS).is_some() {
        return vec![row(scope, name, &variable)];
    }

    let mut rows = Vec::new();
    for (suffix, part) in scope.parts(&variable) {
        let path = format!("{name}{suffix}");
        rows.push(row(scope, path.trim_start_matches('.').into(), &part));
    }
    rows
}

fn return_address_text(scope: Scope, cell: Address) -> String {
    let target = Address(scope.state.memory.word(cell));
    match scope.image.locate(target) {
        Some(place) => format!("{target} line {}", place.statement.line),
        None => target.to_string(),
    }
}

/// The frame's title, and its cells.
pub fn stack_rows(scope: Scope, frame: &Frame) -> (String, Vec<Row>) {
    let title = scope.image.frame_line(scope.state, frame.index);
    let cells = scope.cells(frame).into_iter();
    (title, cells.flat_map(|cell| rows(scope, cell)).collect())
}

pub fn heap_rows(scope: Scope, object: &Block) -> (String, Vec<Row>) {
    let size = count(object.extent.len, "byte");
    let title = format!("{size} from {}", scope.image.position(object.site));
    let cells = scope.heap_cells(object).into_iter();
    (title, cells.flat_map(|cell| rows(scope, cell)).collect())
}

pub fn global_rows(scope: Scope<'_>) -> impl Iterator<Item = Row> {
    scope
        .globals()
        .map(move |global| row(scope, global.name, &global.variable))
}

pub fn stack_text(session: &Session, only: Option<usize>) -> Result<String, CommandError> {
    let scope = session.scope();
    let total = scope.state.calls.depth() + 1;

    if let Some(index) = only {
        let Some(frame) = scope.frames().nth(index) else {
            let message = format!("the stack has only {}", count(total, "frame"));
            return Err(CommandError::NotNow(message));
        };
        return Ok(frame_text(scope, &frame));
    }

    let frames = scope.frames().take(MOST_BLOCKS);
    let mut texts: Vec<String> = frames.map(|frame| frame_text(scope, &frame)).collect();
    if total > MOST_BLOCKS {
        let hidden = count(total - MOST_BLOCKS, "more frame");
        texts.push(format!("... and {hidden}"));
    }
    Ok(texts.join("\n"))
}

fn frame_text(scope: Scope, frame: &Frame) -> String {
    let (mut text, rows) = stack_rows(scope, frame);
    for row in rows {
        let address = row.extent.start;
        let offset = address.above(scope.state.cpu.sp) as i16;
        text += &format!(
            "\n    {address} {offset:>5},s  {:12} {}",
            row.name, row.value
        );
    }
    text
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
    if scope.allocations.allocator().is_none() {
        return "The heap is traced only in a program that has a routine `malloc` and a heap for it.".into();
    }
    let objects = scope.allocations.objects();
    if objects.is_empty() {
        return "The heap is empty.".into();
    }

    let mut lines = Vec::new();
    let hidden = objects.len().saturating_sub(MOST_BLOCKS);
    if hidden > 0 {
        lines.push(format!("{} ...", count(hidden, "earlier object")));
    }

    for object in &objects[hidden..] {
        let (title, rows) = heap_rows(scope, object);
        lines.push(title);
        for row in rows {
            let address = row.extent.start;
            lines.push(format!("    {address}  {:8} {}", row.name, row.value));
        }
    }
    lines.join("\n")
}
