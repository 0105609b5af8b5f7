//! A global that is used, and is never given a value.

use super::Lint;
use crate::asm::Dot;
use crate::flow::Use;
use crate::flow::frames::FIRST_PARAMETER;
use crate::isa::{Compute, Mode, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Access, Global, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(printed_but_never_stored),
    Lint::Instruction(passed_but_never_stored),
];

/// How far before the output its result may have been worked out.
const LONGEST_WAIT_FOR_OUTPUT: usize = 8;
/// How many uses of the stack in one routine are searched for the read of an argument.
const MOST_SEARCHED: usize = 128;
/// How many labelled cells may form one table.
const LONGEST_TABLE: usize = 32;
/// How far after the load of an argument its CALL may be.
const LONGEST_CALL_SETUP: usize = 12;

/// A variable is printed, and nothing in the program can store to it.
///
/// ```pep
///         STWA feet,d  ;should be inches,d
///         DECO inches,d
/// inches: .BLOCK 2
/// ```
///
/// Only a hint, since a `.BLOCK` may be meant as a zero. Quiet wherever a store may reach it by
/// another way than its name: by its address, by an index from the data before it, or by a trap of
/// the user's own.
fn printed_but_never_stored(at: Line) -> Option<Suspect> {
    let is_printed = at.is_trap(Trap::DecimalOutput)
        || at.is_trap(Trap::HexOutput)
        || at.is_trap(Trap::StringOutput)
        || at.does(Compute::LoadByte) && at.next().is_some_and(Line::prints_character);
    if !is_printed || at.mode() != Mode::Direct {
        return None;
    }
    let global = at.global().filter(|it| it.first.is(Dot::Block))?;
    // A zero byte may be there to pad the byte after it into a word.
    let takes_in_more = at.width().bytes() > global.size();
    if takes_in_more || may_be_stored(global) {
        return None;
    }

    // A result that is left in a register is named by `unused_result`.
    let mut before = at.before().take(LONGEST_WAIT_FOR_OUTPUT);
    let last_result = before.find(|it| it.is_dead() || it.stores() && !it.prints_character());
    if last_result.is_some_and(Line::is_dead) {
        return None;
    }

    let name = at.operand();
    let message = format!("nothing in the program stores to `{name}`, so it is still 0 here");
    let suspect = Suspect::hint(at, Kind::UninitializedRead, message)
        .with_definition(at)
        .related(last_result, "the last store goes elsewhere")
        .help(format!(
            "store the result in `{name}`, or print the variable that has it"
        ))
        .covers_symbol()
        .unless_anything_else_is_wrong();
    Some(suspect)
}

/// A variable is passed to a routine that reads it, and nothing in the program can store to it.
///
/// ```pep
///        LDWA total,d  ;a DECI should come first
///        STWA -2,s
///        SUBSP 2,i
///        CALL show
/// total: .BLOCK 2
/// ```
///
/// Only a hint, and quiet as above.
fn passed_but_never_stored(at: Line) -> Option<Suspect> {
    if !at.loads() || !matches!(at.mode(), Mode::Direct | Mode::Immediate) {
        return None;
    }
    let global = at
        .global()
        .filter(|it| it.first.is(Dot::Block) && it.size() <= Width::Word.bytes())?;
    let is_padding = at.mode() == Mode::Direct && at.width().bytes() > global.size();
    if is_padding || may_be_stored(global) {
        return None;
    }

    let read = read_as_argument(at)?;
    if at.mode() == Mode::Immediate && read.mode() != Mode::StackDeferred {
        return None;
    }

    let name = at.operand();
    let message =
        format!("nothing in the program stores to `{name}`, so it is still 0 when it is passed");
    let suspect = Suspect::hint(at, Kind::UninitializedRead, message)
        .with_definition(at)
        .related(read, "the routine reads it here")
        .help(format!(
            "store a value in `{name}` first, or pass the variable that has one"
        ))
        .covers_symbol()
        .unless_anything_else_is_wrong();
    Some(suspect)
}

/// Where a routine reads what `load` gives, if that is stored for the next CALL.
fn read_as_argument(load: Line) -> Option<Line> {
    let soon = || load.after().take(LONGEST_CALL_SETUP);
    let store = soon().find(|it| !it.moves_sp())?;
    let cell = store
        .access()
        .filter(|it| it.writes && store.register() == load.register())?;
    let call = soon().find(|it| it.jumps())?;

    let callee = call.callee()?;
    let is_argument = |it: &Access| it.position >= FIRST_PARAMETER || callee.is_handed(it.position);
    let is_cell = |it: &Access| it.seen_from(call).is_some_and(|seen| seen.overlaps(cell));
    let mut accesses = callee.accesses().take(MOST_SEARCHED).filter(is_argument);
    let first = accesses.find(is_cell)?;
    first.is_plain_read().then_some(first.at)
}

fn may_be_stored(global: Global) -> bool {
    let (facts, start) = (global.first.facts, global.extent.start);
    let is_overlapped = facts.is_stored_to(start)
        || facts.is_stored_to(start + 1) && global.size() > 1
        || facts.direct_store(start - 1, Width::Word).is_some();

    let is_exposed = |it: Global| it.is_used(&[Use::Taken]) && facts.stores_through_pointers();

    // Cells with a label each may be filled as one table, from any label before them.
    let before = std::iter::successors(Some(global), |it| facts.global_at(it.extent.start - 1));
    let may_be_in_table = before
        .take(LONGEST_TABLE)
        .take_while(|it| it.size() <= 2)
        .any(|it| it.is_used(&[Use::WrittenIndexed]) || is_exposed(it));

    global.label.is_none()
        || global.is_stored_to()
        || is_exposed(global)
        || is_overlapped
        || may_be_in_table
        || global.reach.is_none()
        || facts.has_unknown_jumps()
        || facts.program.has_own_system
}
