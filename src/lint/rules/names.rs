//! Names of cells on the stack that have slipped: one on two cells, or two on one.

use std::collections::HashMap;

use super::Lint;
use crate::lint::Kind;
use crate::lint::facts::{Access, Line, LineId, Routine};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Routine(name_after_sp_moved),
    Lint::Routine(two_names_on_one_cell),
];

/// How many lines between two uses of a name are looked at.
const MOST_BETWEEN: usize = 64;
/// How far a result may be read from its CALL, and how many routines of that CALL are asked for it.
const LONGEST_WAIT_FOR_RESULT: usize = 32;
const MOST_CALLEES: usize = 4;

/// A name is read after SP has moved, so it reaches another cell than before.
///
/// ```pep
/// DECI n,s
/// SUBSP 2,i
/// CALL show            ;ADDSP 2,i should follow
/// DECO n,s
/// ```
///
/// Quiet where the name is used anew: its old cell is gone or was an argument, or its new cell is a
/// result.
fn name_after_sp_moved(routine: Routine) -> Option<Suspect> {
    let mut last_uses: HashMap<LineId, Access> = HashMap::new();
    for access in routine.accesses() {
        let Some(name) = access.at.definition() else {
            continue;
        };
        let Some(before) = last_uses.insert(name.id(), access) else {
            continue;
        };

        let has_moved = !access.writes && before.position != access.position;
        if has_moved && is_still_a_local(before, access.at) && !is_result(access) {
            return moved(before, access.at);
        }
    }
    None
}

fn is_still_a_local(cell: Access, later: Line) -> bool {
    let is_on_stack = |at: Line| at.depth().is_some_and(|depth| cell.position >= -depth);
    let push = cell.at.pushes().find(|push| push.holds(cell.position));
    let is_argument = push.is_some_and(|push| push.site.prepared_call().is_some());
    is_on_stack(cell.at) && is_on_stack(later) && !is_argument
}

/// Whether the routine that was called last stores in this cell.
pub fn is_result(cell: Access) -> bool {
    let mut before = cell.at.before().take(LONGEST_WAIT_FOR_RESULT);
    let Some(call) = before.find(|line| line.is_call()) else {
        return false;
    };

    let callees = call.callees().take(MOST_CALLEES);
    let stores = callees.flat_map(Routine::parameters).filter(|it| it.writes);
    stores
        .filter_map(|store| store.seen_from(call))
        .any(|store| store.position == cell.position)
}

fn moved<'f>(before: Access<'f>, at: Line<'f>) -> Option<Suspect> {
    let name = at.operand();
    let old_offset = before.position + before.at.depth()?;
    let new_offset = before.position + at.depth()?;
    let message =
        format!("SP has moved, so `{name}` is now at offset {new_offset}, not {old_offset}");
    let mut suspect =
        Suspect::warning(at, Kind::OutsideFrame, message).related(before.at, "it is here before");

    let between = || before.at.until(at).rev().take(MOST_BETWEEN);
    for mover in between().filter(|line| line.moves_sp()).take(2) {
        suspect = suspect.related(mover, "this moves SP");
    }

    let has_grown = new_offset > old_offset;
    let call = between().find(|line| has_grown && line.is_call());
    let suspect = suspect
        .related(call, "pop what is pushed for this CALL")
        .help("every SUBSP shifts the offsets until its ADDSP")
        .covers_frame()
        .covers_symbol();
    Some(suspect)
}

/// Two locals have the same offset, and one is stored between a store and a read of the other.
///
/// ```pep
/// low:  .EQUATE 0
/// high: .EQUATE 0      ;should be 2
///       DECI low,s
///       DECI high,s
///       DECO low,s
/// ```
///
/// Quiet if they take turns, so that each is done with before the other is stored.
fn two_names_on_one_cell(routine: Routine) -> Option<Suspect> {
    let mut stored_positions: HashMap<LineId, i32> = HashMap::new();
    let mut last_stores: HashMap<i32, Access> = HashMap::new();
    for access in routine.accesses().filter(|it| !it.is_indexed) {
        let Some(name) = access.at.definition() else {
            continue;
        };
        if access.writes {
            stored_positions.insert(name.id(), access.position);
            last_stores.insert(access.position, access);
            continue;
        }

        let was_stored = stored_positions.get(&name.id()) == Some(&access.position);
        if let Some(&store) = last_stores.get(&access.position)
            && was_stored
            && replaces(store, access)
        {
            return Some(same_cell(store.at, access.at));
        }
    }
    None
}

/// Whether `store`, by another name with the same offset, runs on to `read` of a local.
fn replaces<'f>(store: Access<'f>, read: Access<'f>) -> bool {
    let is_twin = store.at.definition() != read.at.definition()
        && store.at.value() == read.at.value()
        && store.width == read.width;
    let goes_on = |line: Line| !line.is_instruction() || line.operation().falls_through();
    is_twin
        && read.position < 0
        && store.at.next().is_some()
        && store.at.until(read.at).take(MOST_BETWEEN).all(goes_on)
}

fn same_cell(store: Line, read: Line) -> Suspect {
    let (name, other) = (read.operand(), store.operand());
    let message = format!(
        "`{name}` and `{other}` are the same cell, so this reads what was stored in `{other}`"
    );
    Suspect::warning(read, Kind::StraddlesCells, message)
        .related(store, "stored here")
        .with_definition(read)
        .with_definition(store)
        .help("give each local its own offset: a word takes 2 bytes")
        .covers_symbol_defined_by(store.definition())
        .covers_frame()
        .covers_symbol()
}
