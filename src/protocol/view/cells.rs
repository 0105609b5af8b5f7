//! The stack, the globals and the heap as boxes.

use super::{Block, Cell, CellKind, Picture};
use crate::asm::{Cell as Element, Format, Shape};
use crate::debug::Session;
use crate::inspect::{Named, Storage, Variable};
use crate::isa::{Address, Extent, Mode};
use crate::text::count;

/// How many frames, heap objects and globals are drawn, and how many parts of one variable.
const MOST_BLOCKS: usize = 40;
const MOST_GLOBALS: usize = 64;
const MOST_PARTS: usize = 32;
/// How far below SP arguments are drawn.
const MOST_BELOW: u16 = 24;

fn cell(session: &Session, name: String, variable: &Variable, kind: CellKind) -> Cell {
    let scope = session.scope();
    let target = scope
        .image
        .locate(Address(scope.state.memory.word(variable.address)))
        .filter(|_| matches!(kind, CellKind::Return));
    let mut value = scope.brief(variable);
    if value.len() > 60 {
        value = format!("{}…", &value[..value.floor_char_boundary(60)]);
    }
    Cell {
        address: variable.address.0,
        size: variable.ty.len(),
        name,
        value,
        kind,
        changed: scope.has_changed(session.previous(), variable.extent()),
        target: scope
            .pointee(variable)
            .filter(|_| !matches!(kind, CellKind::Return | CellKind::Below))
            .map(|address| address.0),
        line: target.map(|place| place.statement.line),
    }
}

/// A box for each element or field, unless there are very many or they are a string.
fn cells(
    session: &Session,
    Named {
        name,
        variable,
        storage,
    }: Named,
) -> Vec<Cell> {
    let kind = match storage {
        Storage::Local => CellKind::Local,
        Storage::ReturnAddress => CellKind::Return,
        Storage::Parameter => CellKind::Parameter,
        Storage::Saved => CellKind::Saved,
        Storage::Global | Storage::Heap => CellKind::Variable,
    };
    let is_string = matches!(
        variable.ty.shape,
        Shape::Array(Element {
            format: Format::Character,
            ..
        })
    ) && variable.ty.size > 8;
    let scope = session.scope();
    if matches!(variable.ty.shape, Shape::Scalar(_))
        || is_string
        || scope.parts(&variable).nth(MOST_PARTS).is_some()
    {
        return vec![cell(session, name, &variable, kind)];
    }
    scope
        .parts(&variable)
        .map(|(suffix, part)| {
            cell(
                session,
                format!("{name}{suffix}").trim_start_matches('.').into(),
                &part,
                kind,
            )
        })
        .collect()
}

/// The bytes below SP that the instructions around this one use, for arguments or for a result.
fn bytes_below(session: &Session) -> Option<u16> {
    let (model, at) = session.image().model_at(session.state().location())?;
    let (statements, graph) = (&model.program.statements, &model.flow.graph);
    let is_plain = |&index: &usize| {
        statements[index]
            .operation()
            .is_some_and(|it| !it.moves_sp() && !it.jumps())
    };
    let near = graph
        .straight_before(at)
        .take(16)
        .take_while(is_plain)
        .chain([at]);
    let offsets = near
        .map(|index| &statements[index])
        .filter(|it| it.mode == Mode::Stack && (it.value as i16) < 0);
    offsets
        .map(|it| it.value.wrapping_neg())
        .max()
        .filter(|&bytes| bytes <= MOST_BELOW)
}

pub fn picture(session: &Session) -> Picture {
    let (scope, state) = (session.scope(), session.state());
    let boxes = |named: Vec<Named>| {
        named
            .into_iter()
            .take(4 * MOST_PARTS)
            .flat_map(|it| cells(session, it))
            .collect()
    };
    let frames = scope.frames().take(MOST_BLOCKS).map(|frame| Block {
        title: scope.image.routine_name(state, frame.index),
        cells: boxes(scope.cells(&frame)),
    });
    let below = bytes_below(session).unwrap_or(0);
    let unreserved = (0..below).step_by(2).map(|offset| {
        Variable::raw(Extent::new(
            state.cpu.sp - below + offset,
            (below - offset).min(2),
        ))
    });
    let objects = scope.allocations.objects();
    let hidden_objects = objects.len().saturating_sub(MOST_BLOCKS);
    let heap = objects[hidden_objects..].iter().map(|object| Block {
        title: count(object.extent.len, "byte"),
        cells: boxes(scope.heap_cells(object)),
    });
    Picture {
        sp: state.cpu.sp.0,
        below: unreserved
            .map(|variable| cell(session, String::new(), &variable, CellKind::Below))
            .collect(),
        frames: frames.collect(),
        hidden_frames: (state.calls.depth() + 1).saturating_sub(MOST_BLOCKS) as u32,
        globals: scope
            .globals()
            // The label that the heap grows from.
            .filter(|global| {
                scope
                    .allocations
                    .object_at(global.variable.address)
                    .is_none()
            })
            .take(MOST_GLOBALS)
            .map(|global| Block {
                title: global.name.clone(),
                cells: cells(session, global),
            })
            .collect(),
        heap: heap.collect(),
        hidden_objects: hidden_objects as u32,
    }
}
