//! A local or a result that is read before anything is stored in it.

use super::Lint;
use super::widths::same_width_help;
use crate::isa::{Mode, Width};
use crate::lint::Kind;
use crate::lint::facts::{Access, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Access(only_high_byte_stored),
    Lint::Access(result_not_stored),
    Lint::Access(local_not_stored),
];

/// How soon after a CALL its result is read.
const LONGEST_WAIT_FOR_RESULT: usize = 8;

/// How many uses of the stack in one routine are searched for a store.
const MOST_SEARCHED: usize = 128;

/// Whether it reads a cell of its own routine whose last byte no path has stored.
fn reads_unset(access: Access) -> bool {
    access.is_plain_read() && access.position < 0 && access.at.is_unset(access.end() - 1)
}

/// A byte is stored in a cell, and a word is read from it.
///
/// ```pep
/// STBA 0,s             ;should be STWA
/// DECO 0,s
/// ```
fn only_high_byte_stored(access: Access) -> Option<Suspect> {
    let at = access.at;
    if !reads_unset(access) || access.width != Width::Word || at.is_unset(access.position) {
        return None;
    }

    let mut accesses = at.routine()?.accesses().take(MOST_SEARCHED);
    let store = accesses
        .find(|it| it.writes && it.overlaps(access))
        .map(|it| it.at);
    let help = match store {
        Some(store) if store.width() == Width::Byte => same_width_help(store, at),
        _ => "a word takes 2 bytes: check the offsets, and the width of the store".into(),
    };

    let name = at.cell_name();
    let message = format!("`{name}` is read as a word, but only its high byte has been stored");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(store, "stored here")
        .help(help)
        .covers_symbol()
        .covers_frame();
    Some(suspect)
}

/// A result is read from a cell that the routine stores nothing in. Either side may be wrong, so it
/// points at both.
///
/// ```pep
/// SUBSP 2,i
/// CALL seven           ;which never stores to 2,s
/// DECO 0,s
/// ```
fn result_not_stored(access: Access) -> Option<Suspect> {
    let at = access.at;
    if !reads_unset(access) {
        return None;
    }
    let call = call_with_result(access)?;

    let callee = call.callees().next();
    let stored = callee.and_then(|it| it.parameters().find(|cell| cell.writes));
    let name = at.cell_name();
    let message = format!("`{name}` holds no result: the routine stores nothing there");
    let suspect = Suspect::warning(at, Kind::UninitializedRead, message)
        .related(call, "after this CALL")
        .related(stored.map(|it| it.at), "it stores in another cell here")
        .help("check the offset of the result, here and in the routine")
        // A translator may load a result after every CALL, whether or not there is one.
        .only_a_hint_if(at.is_dead())
        .covers_frame_of(callee)
        .covers_symbol()
        .covers_frame();
    Some(suspect)
}

/// The CALL that a read seems to take the result of: its cell was pushed for that CALL, or has been
/// popped since.
fn call_with_result(read: Access) -> Option<Line> {
    let mut before = read.at.before().take(LONGEST_WAIT_FOR_RESULT);
    let call = before.find(|line| line.is_call())?;

    let is_popped = read.position < -read.at.depth()?;
    let is_pushed_for_call = reserving_push(read).and_then(Line::prepared_call) == Some(call);
    (is_popped || is_pushed_for_call).then_some(call)
}

/// A local is read before anything is stored in it.
///
/// ```pep
/// SUBSP 2,i
/// ADDA total,s         ;a first value should be stored before this
/// ```
///
/// Quiet if any path stores it first, since the other paths may never be taken, and once its
/// address has been taken.
fn local_not_stored(access: Access) -> Option<Suspect> {
    let at = access.at;
    if !reads_unset(access) || call_with_result(access).is_some() {
        return None;
    }

    let may_be_number = !at.is_named() && at.mode() == Mode::Stack;
    let help = if may_be_number && at.with_mode(Mode::Immediate).is_some() {
        "store a value first; for the number itself, use mode `i`"
    } else {
        "store a value first; the stack holds whatever earlier calls left there"
    };
    let name = at.cell_name();
    let message = format!("`{name}` is read before anything is stored in it");
    let suspect = Suspect::warning(at, Kind::UninitializedRead, message)
        .related(
            reserving_push(access),
            "this reserves it, but does not give it a value",
        )
        .help(help)
        .covers_symbol()
        .covers_frame();
    Some(suspect)
}

fn reserving_push(access: Access) -> Option<Line> {
    let push = access.at.pushes().find(|push| push.holds(access.position));
    push.map(|push| push.site)
}
