//! The stack, the globals and the heap as boxes.

use serde::Serialize;

use crate::asm::{Format, Shape};
use crate::debug::Session;
use crate::inspect::{Named, Storage, Variable};
use crate::isa::{Address, Extent, Mode};
use crate::text::count;

/// How many frames and heap objects are drawn, how many variables of one, and how many globals.
const MOST_BLOCKS: usize = 40;
const MOST_IN_BLOCK: usize = 128;
const MOST_GLOBALS: usize = 64;
/// A variable with more parts than this is folded into one box, as is a longer string.
const MOST_PARTS: usize = 32;
const LONGEST_SPELLED_STRING: u32 = 8;
const LONGEST_VALUE: usize = 60;
/// How far below SP arguments are drawn, and how many instructions back their stores are looked for.
const MOST_BELOW: u16 = 24;
const LONGEST_CALL_SEQUENCE: usize = 16;

/// Cells come lowest address first, which is how the textbook draws a stack.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    pub sp: u16,
    pub below: Vec<PictureCell>,
    pub frames: Vec<PictureBlock>,
    pub hidden_frames: u32,
    pub globals: Vec<PictureBlock>,
    pub heap: Vec<PictureBlock>,
    pub hidden_objects: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PictureBlock {
    pub title: String,
    pub cells: Vec<PictureCell>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PictureCell {
    pub address: u16,
    pub size: u16,
    pub name: String,
    pub value: String,
    pub kind: CellKind,
    pub changed: bool,
    /// Where it points, if it is a pointer.
    pub target: Option<u16>,
    /// The line that a return address leads to.
    pub line: Option<u32>,
    /// What is folded into it, if it is an array.
    pub elements: Option<Elements>,
}

/// An array may have thousands, so they are sent as bare values and not as cells.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Elements {
    /// The bytes in each.
    pub size: u16,
    pub values: Vec<String>,
    /// The indexes of those that have changed since the last stop.
    pub changed: Vec<u32>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CellKind {
    Local,
    Return,
    Parameter,
    Saved,
    Variable,
    Below,
}

impl From<Storage> for CellKind {
    fn from(storage: Storage) -> Self {
        match storage {
            Storage::Local => Self::Local,
            Storage::ReturnAddress => Self::Return,
            Storage::Parameter => Self::Parameter,
            Storage::Saved => Self::Saved,
            Storage::Global | Storage::Heap => Self::Variable,
        }
    }
}

pub fn of(session: &Session) -> Picture {
    let (scope, state) = (session.scope(), session.state());
    let block = |title: String, variables: Vec<Named>| {
        let drawn = variables.into_iter().take(MOST_IN_BLOCK);
        let cells = drawn.flat_map(|named| cells(session, named)).collect();
        PictureBlock { title, cells }
    };

    let frames = scope
        .frames()
        .take(MOST_BLOCKS)
        .map(|frame| block(scope.title(&frame), scope.cells(&frame)));

    // The label that the heap grows from is drawn as the heap.
    let is_in_heap = |it: &Named| scope.allocations.object_at(it.variable.address).is_some();
    let globals = scope
        .globals()
        .filter(|global| !is_in_heap(global))
        .take(MOST_GLOBALS)
        .map(|global| block(global.name.clone(), vec![global]));

    let objects = scope.allocations.objects();
    let hidden_objects = objects.len().saturating_sub(MOST_BLOCKS);
    let heap = objects[hidden_objects..]
        .iter()
        .map(|object| block(count(object.extent.len, "byte"), scope.heap_cells(object)));

    Picture {
        sp: state.cpu.sp.0,
        below: cells_below(session),
        frames: frames.collect(),
        hidden_frames: (state.calls.depth() + 1).saturating_sub(MOST_BLOCKS) as u32,
        globals: globals.collect(),
        heap: heap.collect(),
        hidden_objects: hidden_objects as u32,
    }
}

/// A box for each element or field, unless there are very many or they are a string.
fn cells(session: &Session, named: Named) -> Vec<PictureCell> {
    let (scope, variable) = (session.scope(), &named.variable);
    let kind = CellKind::from(named.storage);
    let is_one_box = match variable.ty.shape {
        Shape::Scalar(_) => true,
        Shape::Array(element) if element.format == Format::Character => {
            variable.ty.size > LONGEST_SPELLED_STRING
        }
        Shape::Array(_) => scope.parts(variable).nth(MOST_PARTS).is_some(),
        Shape::Struct(_) => scope.parts(variable).nth(MOST_IN_BLOCK).is_some(),
    };
    if is_one_box {
        return vec![cell(session, named.name, variable, kind)];
    }

    let part_cell = |(suffix, part): (String, Variable)| {
        let name = format!("{}{suffix}", named.name);
        cell(session, name.trim_start_matches('.').into(), &part, kind)
    };
    scope.parts(variable).map(part_cell).collect()
}

fn cell(session: &Session, name: String, variable: &Variable, kind: CellKind) -> PictureCell {
    let scope = session.scope();
    let mut value = scope.brief(variable);
    if value.len() > LONGEST_VALUE {
        value.truncate(value.floor_char_boundary(LONGEST_VALUE));
        value.push('…');
    }

    let mut cell = PictureCell {
        address: variable.address.0,
        size: variable.ty.len(),
        name,
        value,
        kind,
        changed: scope.has_changed(session.previous(), variable.extent()),
        target: None,
        line: None,
        elements: elements(session, variable),
    };
    match kind {
        CellKind::Return => {
            let address = Address(scope.state.memory.word(variable.address));
            let place = scope.image.locate(address);
            cell.line = place.map(|place| place.statement.line);
        }
        CellKind::Below => {}
        _ => cell.target = scope.pointee(variable).map(|address| address.0),
    }
    cell
}

fn elements(session: &Session, variable: &Variable) -> Option<Elements> {
    let Shape::Array(element) = variable.ty.shape else {
        return None;
    };

    let (scope, size) = (session.scope(), element.width.bytes());
    let mut elements = Elements {
        size,
        values: Vec::new(),
        changed: Vec::new(),
    };
    let addresses = variable.extent().addresses().step_by(size.into());
    for (index, address) in (0..).zip(addresses) {
        elements.values.push(scope.cell_text(address, element));
        if scope.has_changed(session.previous(), Extent::new(address, size)) {
            elements.changed.push(index);
        }
    }
    Some(elements)
}

fn cells_below(session: &Session) -> Vec<PictureCell> {
    let bytes = bytes_below(session).unwrap_or(0);
    let lowest = session.state().cpu.sp - bytes;

    let word = |offset: u16| {
        let extent = Extent::new(lowest + offset, (bytes - offset).min(2));
        let variable = Variable::raw(extent);
        cell(session, String::new(), &variable, CellKind::Below)
    };
    (0..bytes).step_by(2).map(word).collect()
}

/// The bytes below SP that the instructions around this one use, for arguments or for a result.
fn bytes_below(session: &Session) -> Option<u16> {
    let (model, at) = session.image().model_at(session.state().location())?;
    let statements = &model.program.statements;
    let leaves_sp_alone = |&index: &usize| {
        let operation = statements[index].operation();
        operation.is_some_and(|it| !it.moves_sp() && !it.jumps())
    };

    let before = model.flow.graph.straight_before(at);
    let near = before
        .take(LONGEST_CALL_SEQUENCE)
        .take_while(leaves_sp_alone)
        .chain([at]);
    let deepest = near
        .map(|index| &statements[index])
        .filter(|it| it.mode == Mode::Stack && (it.value as i16) < 0)
        .map(|it| it.value.wrapping_neg())
        .max();
    deepest.filter(|&bytes| bytes <= MOST_BELOW)
}
