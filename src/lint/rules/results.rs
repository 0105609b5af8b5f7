//! A result that a routine stores on some of its paths, and that its caller always reads.

use super::Lint;
use super::paths::{Path, path_to_return};
use crate::lint::Kind;
use crate::lint::facts::{Access, Holder, Line, Routine};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[Lint::Routine(result_on_some_paths)];

/// How many callers and how many results of one routine are looked at.
const MOST_CALLERS: usize = 32;
const MOST_RESULTS: usize = 4;
/// How soon after a CALL its result is read.
const LONGEST_WAIT_FOR_RESULT: usize = 12;

/// One path to RET stores the result, and another does not.
///
/// ```pep
/// sign:  LDWA amount,s
///        BRLE leave    ;should store 0 first
///        LDWA 1,i
///        STWA answer,s
/// leave: RET
/// ```
///
/// Quiet if the caller gives the cell a first value, or reads it only after a test, and if the
/// routine's tests cover every case. Only a hint if the path depends on a test that comes after a
/// store, as at the end of a loop.
fn result_on_some_paths(routine: Routine) -> Option<Suspect> {
    if routine.is_main() || routine.has_hidden_stores() || routine.pops_for_caller().is_some() {
        return None;
    }

    let results = routine
        .parameters()
        .filter(|it| it.writes && !it.is_indexed);
    results.take(MOST_RESULTS).find_map(|result| {
        let stores_it = |at: Line| {
            at.access()
                .is_some_and(|it| it.writes && it.overlaps(result))
        };
        let path = path_to_return(routine, stores_it)?;
        let mut callers = routine.callers().take(MOST_CALLERS);
        let read = callers.find_map(|call| unguarded_read(call, result))?;
        Some(missing_result(routine, result, &path, read))
    })
}

fn missing_result<'f>(
    routine: Routine,
    result: Access<'f>,
    path: &Path<'f>,
    read: Line<'f>,
) -> Suspect {
    let mut stores = routine
        .accesses()
        .filter(|it| it.writes && it.overlaps(result));
    let follows_store = stores.any(|store| path.branches.iter().any(|&it| store.at.leads_to(it)));

    let (name, cell) = (routine.name(), result.at.cell_name());
    let message = format!("{name} can get to this RET without storing its result in `{cell}`");
    Suspect::warning(path.at, Kind::UninitializedRead, message)
        .related(path.branches.last().copied(), "by this branch")
        .related(result.at, "another path stores it here")
        .related(read, "the caller always reads it")
        .help("store a result on every path, or give it a first value before the tests")
        .only_a_hint_if(follows_store)
        .covers_frame()
}

/// The read of `result` straight after `call`, if the caller has put nothing in that cell itself.
fn unguarded_read<'f>(call: Line<'f>, result: Access<'f>) -> Option<Line<'f>> {
    let cell = result.seen_from(call).filter(|it| it.position < 0)?;
    let after = call
        .after()
        .take(LONGEST_WAIT_FOR_RESULT)
        .take_while(|&it| !it.jumps() || is_call_beside(it, cell));
    let read = after
        .filter_map(Line::access)
        .find(|it| it.overlaps(cell))?;
    if !read.is_plain_read() {
        return None;
    }

    // What is left in the cell from an earlier call, as its argument or its result, is no first
    // value.
    let before = call.last_writers(Holder::Cell(cell.end() - 1));
    let is_own_store = |store: &Line| store.routine() == call.routine() && *store != result.at;
    let is_given = before.lines.iter().any(is_own_store) && !call.is_reused(cell.position);
    (!is_given && !before.is_cut_short).then_some(read.at)
}

/// Whether this is a CALL that leaves a cell of its caller alone, as one that prints a prompt does.
fn is_call_beside(call: Line, cell: Access) -> bool {
    let is_on_stack = call.depth().is_some_and(|depth| cell.position >= -depth);
    let keeps_to_itself = |it: Routine| it.parameter_bytes() == 0 && !it.has_hidden_stores();
    is_on_stack && call.callee().is_some_and(keeps_to_itself)
}
