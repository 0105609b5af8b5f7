//! An argument that a routine reads, and its caller has not stored.

use super::Lint;
use crate::isa::{Parts, Register};
use crate::lint::Kind;
use crate::lint::facts::{Access, Line, Routine};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[Lint::Instruction(argument_not_stored)];

/// How many instructions before a CALL may prepare its arguments.
const LONGEST_CALL_SETUP: usize = 12;

/// A caller makes room for an argument, and does not store it.
///
/// ```pep
///       LDWA 7,i       ;STWA -2,s should follow
///       SUBSP 2,i
///       CALL show
/// show: DECO 2,s
/// ```
///
/// Quiet if the cell still holds an earlier argument, which may be meant again, unless a new value
/// was loaded for nothing.
fn argument_not_stored(call: Line) -> Option<Suspect> {
    let callee = call.callee().filter(|it| !it.is_main())?;
    let is_argument = |it: &Access| it.is_plain_read() && it.at.is_unset(it.end() - 1);
    let cells = callee.parameters().filter(is_argument);
    let cells = cells.filter_map(|it| it.seen_from(call));

    let wasted_load = wasted_load(call);
    let is_empty = |cell: Access| call.is_unset(cell.end() - 1);
    let is_stale = |cell: Access| wasted_load.is_some() && call.is_reused(cell.position);
    let mut pushed = cells.filter(|cell| cell.position < 0);
    let cell = pushed.find(|&cell| is_empty(cell) || is_stale(cell))?;

    let (name, operand) = (callee.name(), cell.at.written());
    let message = if is_empty(cell) {
        format!("{name} reads `{operand}`, but nothing has been stored there for this call")
    } else {
        format!("no argument was stored for this call, so {name} gets the last one again")
    };
    let stray = stray_store(call, callee);
    let suspect = Suspect::warning(call, Kind::ArgumentNotStored, message)
        .related(cell.at, "read here")
        .related(wasted_load, "this value is never stored")
        .related(stray, "this stores to another cell")
        .help(where_to_store(call, cell, stray)?)
        .covers_frame()
        .covers_frame_of(callee);
    Some(suspect)
}

/// An instruction that sets A on the way to `call`, if neither the caller nor the routine reads that.
fn wasted_load(call: Line) -> Option<Line> {
    let is_dropped =
        |load: &Line| load.loads() && *load < call && !load.is_read_later(Parts::low(Register::A));
    let last = call
        .held(Register::A)
        .writer
        .filter(|it| it.is_dead() || is_dropped(it));

    // Clearing A for nothing is a habit.
    let is_wasted = |it: &Line| {
        it.register() == Some(Register::A)
            && !it.compares()
            && it.immediate() != Some(0)
            && it.is_dead()
    };
    let mut setup = call
        .before()
        .take(LONGEST_CALL_SETUP)
        .take_while(|it| !it.jumps());
    last.or_else(|| setup.find(is_wasted))
}

/// A store by number just before `call`, to a cell that the routine does not read.
fn stray_store<'f>(call: Line<'f>, callee: Routine<'f>) -> Option<Line<'f>> {
    let is_read = |store: Access| {
        let reads = callee.parameters().filter(|it| !it.writes);
        reads
            .filter_map(|read| read.seen_from(call))
            .any(|read| read.position == store.position)
    };

    let stores = call
        .accesses_before()
        .filter(|it| it.writes && !it.at.is_named());
    stores.filter(|&it| !is_read(it)).map(|it| it.at).next()
}

/// The offset that the cell has where the caller would store it.
fn where_to_store(call: Line, cell: Access, stray: Option<Line>) -> Option<String> {
    if let Some(stray) = stray {
        let offset = cell.position + stray.depth()?;
        return Some(format!(
            "either that store should be to `{offset},s`, or the routine's offset is wrong"
        ));
    }

    match call.previous().filter(|it| it.is_push()) {
        Some(push) => {
            let offset = cell.position + push.depth()?;
            Some(format!("store it before the SUBSP, at `{offset},s`"))
        }
        None => {
            let offset = cell.position + call.depth()?;
            Some(format!("store it just before the CALL, at `{offset},s`"))
        }
    }
}
