//! A routine that ends with SP not where it started.

use super::Lint;
use super::balance::{call_after, with_unpopped_push};
use crate::diagnostic::Fix;
use crate::isa::Operation;
use crate::lint::Kind;
use crate::lint::facts::{Line, Routine};
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(returns_with_bytes_left),
    Lint::Instruction(returns_after_popping_too_much),
    Lint::Instruction(main_pops_too_much),
];

/// How many instructions of a routine are searched for the cause.
const MOST_SEARCHED: usize = 256;

/// For the RET of a routine, how many bytes lie on top of the return address. A RET that is used as
/// a jump has none.
fn bytes_left(ret: Line) -> Option<i32> {
    if ret.operation() != Operation::Return || ret.is_in_main() || ret.has_unknown_target() {
        return None;
    }
    Some(ret.depth()? + ret.routine()?.pops_for_caller().unwrap_or(0))
}

/// A routine returns with bytes still pushed.
///
/// ```pep
/// show: SUBSP 2,i
///       RET            ;should come after ADDSP 2,i
/// ```
fn returns_with_bytes_left(ret: Line) -> Option<Suspect> {
    let left = bytes_left(ret).filter(|&left| left > 0)?;
    let pop = ret.previous().filter(|it| it.is_pop());

    let bytes = count(left, "byte");
    let message = format!("RET finds {bytes} still on the stack, on top of the return address");
    let suspect = Suspect::warning(ret, Kind::UnbalancedStack, message).covers_frame();

    // Popping arguments only at the RET would leave the offsets after their CALL wrong.
    if let Some((push, call)) = unpopped_arguments(ret, left) {
        let suspect = suspect
            .related(push, "this push is not undone")
            .related(call, "nothing pops it after this CALL")
            .help(format!(
                "pop the arguments after their CALL, with `ADDSP {left},i`"
            ));
        return Some(suspect);
    }

    let help = match pop {
        Some(_) => format!("pop the other {bytes} too"),
        None => format!("pop them first, with `ADDSP {left},i`"),
    };
    let suspect = with_unpopped_push(suspect, ret.last_push())
        .related(pop, "this pops too little")
        .help(help)
        .fix(insert_pop(ret, left));
    Some(suspect)
}

/// A push of just the bytes that are `left` at `ret`, and its CALL, after which the stack is used
/// with no pop.
fn unpopped_arguments(ret: Line, left: i32) -> Option<(Line, Line)> {
    let above = ret
        .routine()?
        .body()
        .take(MOST_SEARCHED)
        .filter(|&it| it < ret);
    let mut pushes = above.filter(|it| it.growth() == Some(left) && it.depth() > Some(0));
    pushes.find_map(|push| {
        let call = call_after(push)?;
        let next_move = call.after().take(MOST_SEARCHED).find(|it| it.moves_sp());

        // A pop of just the locals, straight before RET, is not for the arguments.
        let pops_locals =
            |pop: Line| pop.next() == Some(ret) && pop.growth().map(|bytes| -bytes) == push.depth();
        let is_popped = next_move.is_some_and(|it| it.is_pop() && !pops_locals(it));
        let is_unpopped = !is_popped && call.leads_to(ret);
        is_unpopped.then_some((push, call))
    })
}

/// In a program with trace tags the assembler wants them on every ADDSP, so there is no fix if they
/// are not known.
fn insert_pop(ret: Line, bytes: i32) -> Option<Fix> {
    let operand = format!("{bytes},i");
    let tags = &ret.facts.program.tags;
    if tags.types.is_empty() && tags.globals.is_empty() {
        return ret.insert_before("ADDSP", &operand);
    }

    let cells = ret.tagged_cells();
    let described: i32 = cells.iter().map(|it| i32::from(it.field.ty.len())).sum();
    if described != bytes || cells.iter().any(|cell| cell.field.name.is_empty()) {
        return None;
    }

    let mut from_the_top = cells;
    from_the_top.sort_by_key(|cell| cell.position);
    let mut comment = ";pop".to_owned();
    for cell in from_the_top {
        comment += &format!(" #{}", cell.field.name);
    }
    ret.insert_commented_before("ADDSP", &operand, &comment)
}

/// A routine pops its return address before RET can.
///
/// ```pep
/// show: SUBSP 2,i
///       ADDSP 4,i      ;should be 2
///       RET
/// ```
///
/// Quiet if it has stored the return address where RET then finds it, which is how a routine pops
/// its own arguments.
fn returns_after_popping_too_much(ret: Line) -> Option<Suspect> {
    let left = bytes_left(ret).filter(|&left| left < 0)?;
    let routine = ret.routine()?;

    let last_pop = ret.previous().filter(|it| it.is_pop());
    let uneven_pop = first_in(routine, ends_inside_a_push);
    let pop = uneven_pop
        .or(last_pop)
        .or_else(|| first_in(routine, pops_below_the_frame));

    let bytes = count(-left, "byte");
    let message = format!(
        "RET finds that {bytes} too many have been popped, so it misses the return address"
    );
    let mut suspect =
        Suspect::warning(ret, Kind::UnbalancedStack, message).related(pop, "this pops too much");

    suspect = match first_in(routine, Line::is_push) {
        None => suspect.related(routine.entry(), "the routine starts with no SUBSP"),
        Some(push) if uneven_pop.is_none() || uneven_pop == last_pop => {
            suspect.related(push, "this is what is pushed")
        }
        Some(_) => suspect,
    };
    let mover = first_in(routine, moves_return_address);
    let suspect = suspect
        .related(mover, "this moves the return address elsewhere")
        .help("make each ADDSP match its SUBSP")
        .covers_frame();
    Some(suspect)
}

fn first_in<'f>(routine: Routine<'f>, test: fn(Line<'f>) -> bool) -> Option<Line<'f>> {
    routine.body().take(MOST_SEARCHED).find(|&at| test(at))
}

fn moves_return_address(at: Line) -> bool {
    let loaded_cell = at.input().and_then(|held| held.origin?.access());
    at.stores() && loaded_cell.is_some_and(|cell| cell.position == 0)
}

/// Whether an ADDSP goes past the latest push, and ends in the middle of an earlier one or below
/// them all.
fn ends_inside_a_push(at: Line) -> bool {
    let Some(depth) = at.depth_after().filter(|_| at.is_pop()) else {
        return false;
    };
    let is_past_latest = at.pushes().next().is_none_or(|push| depth < push.from);
    is_past_latest && at.pushes().all(|push| push.from != depth)
}

fn pops_below_the_frame(at: Line) -> bool {
    at.depth() >= Some(0) && at.depth_after().is_some_and(|depth| depth < 0)
}

/// The main program pops more than it has pushed.
///
/// ```pep
/// SUBSP 2,i
/// ADDSP 4,i            ;should be 2
/// ```
///
/// Only a hint if it stops straight afterwards, since no harm comes of it.
fn main_pops_too_much(at: Line) -> Option<Suspect> {
    if !at.moves_sp() || !at.is_in_main() || !pops_below_the_frame(at) {
        return None;
    }

    let stops_next = at.next().is_none_or(|it| it.operation() == Operation::Stop);
    let bytes = count(at.depth()?, "byte");
    let message = format!("this pops more than the {bytes} on the stack");
    let suspect = Suspect::warning(at, Kind::UnbalancedStack, message)
        .help("make each ADDSP match its SUBSP")
        .only_a_hint_if(stops_next)
        .covers_frame();
    Some(suspect)
}
