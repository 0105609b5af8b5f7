//! A caller and its routine that do not agree on where an argument or a result is.

use super::Lint;
use crate::flow::signed;
use crate::isa::{Parts, Register};
use crate::lint::Kind;
use crate::lint::facts::{Access, Holder, Line, Routine};
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(local_below_sp),
    Lint::Instruction(argument_not_pushed),
    Lint::Access(local_lost_to_a_call),
    Lint::Instruction(result_missed),
    Lint::Instruction(a_stored_after_malloc),
];

/// How far before a CALL the store of a local is looked for, and how far after it a read.
const LONGEST_SEARCH: usize = 32;

/// How soon after `CALL malloc` the new address is stored.
const SOON: usize = 3;

/// A local lies below SP, where a CALL overwrites it.
///
/// ```pep
/// kept: .EQUATE -4     ;should be 0
///       SUBSP 2,i
///       DECI kept,s
///       CALL show
///       DECO kept,s
/// ```
///
/// Quiet if it is not read again after the CALL, or if the routine lacks an argument: it was then
/// meant as that one.
fn local_below_sp(call: Line) -> Option<Suspect> {
    let callee = call.callee()?;
    let top = -call.depth()?;
    if lacks_an_argument(call, callee) {
        return None;
    }

    let before = call.before().take(LONGEST_SEARCH).filter_map(Line::access);
    let is_local = |it: &Access| signed(it.at.value()) < 0 && it.position < top;
    let mut stores = before.filter(|it| it.writes && !it.is_indexed && is_local(it));
    let (store, read) = stores.find_map(|store| Some((store, read_back(call, store)?)))?;

    // Deeper down, only a routine that pushes or calls can reach it. It may also be left there for
    // the routine.
    let is_under_return_address = store.end() > top - 2;
    if !is_under_return_address && !store.at.is_named() {
        return None;
    }
    let is_lost = read.at.is_unset(read.end() - 1) || is_under_return_address;
    if !is_lost
        || callee
            .accesses()
            .take(LONGEST_SEARCH)
            .any(|it| takes(call, it, store))
    {
        return None;
    }

    below_sp(store, call, read)
}

/// The same mistake, seen from the read, where branches lie between the store, the CALL and the
/// read.
///
/// ```pep
/// kept:  .EQUATE -2    ;should be 0
///        DECI kept,s
/// again: CALL show
///        DECO kept,s
/// ```
///
/// Quiet for a cell with no name, which is more likely an argument or a result.
fn local_lost_to_a_call(read: Access) -> Option<Suspect> {
    let at = read.at;
    let is_below_sp = read.position < -at.depth()?;
    if !is_below_sp || !read.is_plain_read() || !at.is_named() || !at.is_unset(read.end() - 1) {
        return None;
    }

    let stores = at.last_writers(Holder::Cell(read.end() - 1)).lines;
    let own = stores
        .into_iter()
        .filter(|it| it.name() == at.name() && it.routine() == at.routine());
    let store = own.min_by_key(|it| it.id())?;
    let is_above_it = |it: Line| it.depth().is_some_and(|depth| read.position < -depth);
    let call = store.search(|it| it.is_call() && is_above_it(it))?;
    below_sp(store.access()?, call, read)
}

fn below_sp(store: Access, call: Line, read: Access) -> Option<Suspect> {
    let is_under_return_address = store.end() > -call.depth()? - 2;
    let name = store.at.cell_name();
    let verb = if is_under_return_address {
        "overwrites"
    } else {
        "may overwrite"
    };
    let message =
        format!("`{name}` has a negative offset, so it lies below SP, where a CALL {verb} it");
    let help = if store.at.depth()? > 0 {
        "after its SUBSP, a local is at offset 0 or above"
    } else {
        "reserve it with SUBSP; a local is then at offset 0 or above"
    };
    let suspect = Suspect::warning(store.at, Kind::OutsideFrame, message)
        .with_definition(store.at)
        .related(call, "this CALL uses the stack below SP")
        .related(read.at, "it is read again here")
        .help(help)
        .covers_line(call)
        .covers_symbol()
        .covers_frame();
    Some(suspect)
}

/// Whether the routine reads the cell that the caller has stored in.
fn takes(call: Line, access: Access, store: Access) -> bool {
    let seen = access.seen_from(call);
    !access.writes
        && access.at.is_unset(access.position)
        && seen.is_some_and(|it| it.overlaps(store))
}

/// The next use of the cell of `store` after `call`, if that reads it. A cell that is pushed for
/// another CALL on the way is an argument or a result of that one.
fn read_back<'f>(call: Line<'f>, store: Access<'f>) -> Option<Access<'f>> {
    let mut after = call.after().take(LONGEST_SEARCH).filter_map(Line::access);
    let read = after.find(|it| it.position == store.position)?;

    let has_it_pushed = |at: Line| at.is_call() && at.depth() >= Some(-store.position);
    let is_passed = store.at.until(read.at).any(has_it_pushed);
    (read.is_plain_read() && !is_passed).then_some(read)
}

/// Whether the routine reaches past what its caller has pushed, or reads a cell that the caller has
/// left empty.
fn lacks_an_argument(call: Line, callee: Routine) -> bool {
    let is_empty = |parameter: Access| {
        let is_needed = parameter.is_plain_read() && parameter.at.is_unset(parameter.position);
        let seen = parameter.seen_from(call);
        is_needed && seen.is_some_and(|cell| call.is_unset(cell.position))
    };
    call.depth() < Some(callee.parameter_bytes()) || callee.parameters().any(is_empty)
}

/// An argument is stored below SP, and the CALL comes before a SUBSP has taken it in.
///
/// ```pep
/// STWA -2,s            ;SUBSP 2,i should follow
/// CALL show
/// ```
///
/// Quiet if the routine has no parameters: the cell was then only scratch.
fn argument_not_pushed(call: Line) -> Option<Suspect> {
    let callee = call.callees().next()?;
    callee.parameters().next()?;
    let top = -call.depth()?;

    let is_under_return_address = |it: &Access| it.position < top && it.end() > top - 2;
    let mut before = call.accesses_before().filter(|it| !it.is_indexed);
    let store = before
        .find(is_under_return_address)
        .filter(|it| it.writes)?;

    let stores = call.accesses_before().filter(|it| it.writes);
    let missing = top - stores.map(|it| it.position).min()?;
    let push = call.previous().filter(|it| it.is_push());
    let help = match push.and_then(Line::growth) {
        Some(pushed) => format!(
            "the stores reach down {} bytes: push them all with `SUBSP {0},i`, or check their offsets",
            pushed + missing
        ),
        None => {
            format!("push it with `SUBSP {missing},i` before the CALL, and pop it with ADDSP after")
        }
    };

    let cell = store.at.written();
    let message = format!("this CALL puts its return address over what was stored at `{cell}`");
    let suspect = Suspect::warning(call, Kind::ArgumentNotStored, message)
        .related(store.at, "stored below SP here")
        .related(push, "this does not push it")
        .help(help)
        .covers_frame()
        .covers_frame_of(callee);
    Some(suspect)
}

/// After a CALL, the caller reads a cell that the routine only reads, and never the one that it
/// stores in.
///
/// ```pep
/// STWA -4,s
/// SUBSP 4,i
/// CALL double          ;takes 2,s and gives 4,s
/// ADDSP 4,i
/// LDWA -4,s            ;should be -2,s
/// ```
///
/// Quiet if the routine stores beyond all that the caller has, since the fault is then in the
/// routine.
fn result_missed(call: Line) -> Option<Suspect> {
    let callee = call.callee()?;
    if callee.has_hidden_stores() || callee.pops_for_caller().is_some() {
        return None;
    }
    let cells: Vec<Access> = callee
        .parameters()
        .filter_map(|it| it.seen_from(call))
        .collect();
    let is_read = |position: i32| cells.iter().any(|it| !it.writes && it.position == position);
    let &result = cells.iter().find(|it| it.writes && !is_read(it.position))?;

    let after: Vec<Access> = call.accesses_after().collect();
    let &read = after.first()?;
    if read.writes || read.at.is_named() || read.position >= 0 || result.end() > 0 {
        return None;
    }

    let same_cell = || cells.iter().filter(|it| it.overlaps(read));
    let is_only_read = same_cell().next().is_some() && same_cell().all(|it| !it.writes);
    let depth = read.at.depth()?;
    let is_meant_as_result = read.position < -depth || after.len() == 1;
    if !is_only_read || !is_meant_as_result || after.iter().any(|it| it.overlaps(result)) {
        return None;
    }

    let (cell, name) = (read.at.written(), callee.name());
    let offset = result.position + depth;
    let was_passed = !call.is_unset(read.position);
    let suspect = if was_passed {
        let message =
            format!("`{cell}` is the argument that was passed; the result is at `{offset},s`");
        Suspect::warning(read.at, Kind::UninitializedRead, message)
            .related(
                call.next().filter(|&it| it == read.at).and(Some(call)),
                "nothing has been popped since this CALL",
            )
            .help(format!("write `{offset},s`"))
            .fix(read.at.with_offset(offset))
    } else {
        let apart = count((result.position - read.position).abs(), "byte");
        let message = format!("this reads `{cell}`, but {name} stores its result {apart} away");
        Suspect::warning(read.at, Kind::UninitializedRead, message)
            .help("either this offset is wrong, or those in the routine are")
    };

    let suspect = suspect
        .related(result.at, "the result is stored here")
        .covers_frame()
        .covers_frame_of(callee);
    Some(suspect)
}

/// A is stored after `CALL malloc`, as if it held the new address, or still what it held before.
///
/// ```pep
/// CALL malloc
/// STWA node,d          ;should be STWX
/// ```
///
/// Quiet if this malloc does not leave a fresh value in X, since it may then give its result in A.
fn a_stored_after_malloc(call: Line) -> Option<Suspect> {
    if !call.calls_malloc() {
        return None;
    }
    let mut soon = call.after().take(SOON);
    let store = soon.find(|it| it.stores_word_of(Register::A))?;
    let x = call.callee()?.returns().next()?.held(Register::X);

    let suspect = if call.is_read_later(Parts::whole(Register::X)) {
        if store.held(Register::A).writer != Some(call) {
            return None;
        }
        let message = "malloc changes A, so it no longer holds what it did before the CALL";
        Suspect::warning(store, Kind::RegisterOverwritten, message)
            .help("load the value again here")
    } else {
        let gives_x = x.writer.is_some() && !x.is_spent;
        if !gives_x || call.next() != Some(store) {
            return None;
        }
        let message = "malloc gives the new address in X, but this stores A";
        Suspect::warning(store, Kind::RegisterNotLoaded, message)
            .help("store it with STWX")
            .fix(store.with_mnemonic("STWX"))
    };
    Some(suspect.related(call, "the CALL").covers_frame())
}
