//! Pushes and pops that do not match along the way through a routine.

use std::collections::HashSet;

use super::Lint;
use crate::flow::signed;
use crate::isa::{Compute, Mode, Operation, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Conflict, Facts, Line, Routine, RoutineId};
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(adds_to_register),
    Lint::Program(depths_that_differ),
];

/// How many instructions after two paths meet are searched for a use of the stack.
const MOST_SEARCHED: usize = 256;
/// How far a CALL may be from the SUBSP of its arguments, and their ADDSP from the CALL.
const LONGEST_CALL_SETUP: usize = 8;
const LONGEST_CALL_CLEANUP: usize = 4;

/// The last pop is written as an addition to a register.
///
/// ```pep
/// show: SUBSP 2,i
///       ADDA 2,i       ;should be ADDSP
///       RET
/// ```
///
/// Quiet unless it adds just what is on the stack, straight before RET or STOP.
fn adds_to_register(at: Line) -> Option<Suspect> {
    if !at.does(Compute::Add) {
        return None;
    }
    let depth = at.depth()?;
    let is_last = matches!(at.next()?.operation(), Operation::Stop | Operation::Return);
    if !is_last || depth <= 0 || i32::from(at.immediate()?) != depth {
        return None;
    }

    let bytes = count(depth, "byte");
    let message = format!("this adds to a register, and leaves {bytes} on the stack");
    let suspect = Suspect::warning(at, Kind::UnbalancedStack, message)
        .related(at.last_push(), "pushed here")
        .help("ADDSP pops the stack")
        .fix(at.with_mnemonic("ADDSP"))
        .covers_frame();
    Some(suspect)
}

/// Paths that meet with different depths. Quiet in a routine that keeps a list on the stack, as it
/// is meant to.
fn depths_that_differ(facts: &Facts) -> Vec<Suspect> {
    let keepers = routines_that_keep_a_list(facts);
    let is_unmeant = |conflict: &Conflict| {
        let routine = conflict.to.routine();
        routine.is_some_and(|routine| !keepers.contains(&routine.id())) && !pops_a_list(*conflict)
    };

    let conflicts = facts.conflicts().filter(is_unmeant);
    conflicts
        .filter_map(|conflict| uneven_loop(conflict).or_else(|| uneven_paths(conflict)))
        .collect()
}

/// Such a routine moves SP by a computed amount, or has a loop that pushes and then a way to use
/// what it pushed.
fn routines_that_keep_a_list(facts: &Facts) -> HashSet<RoutineId> {
    let mut pushing = HashSet::new();
    let mut popping = HashSet::new();
    for conflict in facts.conflicts().filter(|it| it.to <= it.from) {
        let routine = conflict.to.routine().map(Routine::id);
        if conflict.arriving > conflict.present {
            pushing.extend(routine);
        } else {
            popping.extend(routine);
        }
    }

    let keeps_list = |routine: &Routine| {
        let uses_list = || {
            let fills_stack = routine
                .body()
                .any(|at| at.stores() && at.mode().uses_stack());
            popping.contains(&routine.id())
                || routine.body().any(reads_list)
                || fills_stack && counts_on_more_turns(*routine)
        };
        routine.body().any(|at| at.growth().is_none())
            || pushing.contains(&routine.id()) && uses_list()
    };
    facts
        .routines()
        .filter(keeps_list)
        .map(Routine::id)
        .collect()
}

/// Whether a routine pops or reads more than all its SUBSPs would push if each ran once.
fn counts_on_more_turns(routine: Routine) -> bool {
    let pushes = routine
        .body()
        .filter_map(Line::growth)
        .filter(|&bytes| bytes > 0);
    let pushed: i32 = pushes.sum();

    routine.body().any(|at| {
        let pops_more = at.growth().is_some_and(|bytes| -bytes > pushed);
        // In any other routine, that could be a parameter.
        let reads_deeper = routine.is_main()
            && at.mode() == Mode::Stack
            && !at.is_named()
            && signed(at.value()) >= pushed;
        pops_more || reads_deeper
    })
}

fn reads_list(at: Line) -> bool {
    let prints = at.is_trap(Trap::StringOutput) && at.mode() == Mode::Stack;
    let reads_from_top = !at.is_named() && (prints || at.mode() == Mode::StackIndexed);
    // Where pushes have trace tags, MOVSPA takes the address of a local.
    let takes_top = at.does(Compute::MoveSpToA) && at.facts.program.tags.pushes.is_empty();
    reads_from_top || takes_top
}

/// Each turn of a loop moves SP.
///
/// ```pep
/// again: SUBSP 2,i
///        DECI 0,s
///        BRNE again    ;should go to after the SUBSP
/// ```
fn uneven_loop(conflict: Conflict) -> Option<Suspect> {
    let Conflict { from, to, .. } = conflict;
    if to > from || !from.jumps() {
        return None;
    }

    let growth = conflict.arriving - conflict.present;
    let bytes = count(growth.abs(), "byte");
    if growth < 0 {
        let message = format!("each turn of this loop pops {bytes} more than it pushes");
        let pop = to
            .until(from)
            .rev()
            .take(MOST_SEARCHED)
            .find(|it| it.is_pop());
        let suspect = Suspect::warning(from, Kind::UnbalancedStack, message)
            .related(pop, "this pops on every turn")
            .related(to.last_push(), "this pushes only once")
            .help("make each ADDSP match a SUBSP");
        return Some(suspect.covers_frame());
    }

    let message = format!("each turn of this loop leaves {bytes} more on the stack");
    let suspect = Suspect::warning(from, Kind::StackOverflow, message)
        .help("branch to after the SUBSP, or pop with ADDSP before going round");
    Some(with_unpopped_push(suspect, from.last_push()).covers_frame())
}

/// Whether a loop only reads the top of the stack and pops it, and several such cells are there.
fn pops_a_list(
    Conflict {
        from,
        to,
        arriving,
        present,
    }: Conflict,
) -> bool {
    let popped = present - arriving;
    let body = || to.through(from).take(MOST_SEARCHED);
    let reads_top =
        |at: Line| at.mode() == Mode::Stack && at.value() == 0 && !at.stores() && !at.is_named();
    popped > 0
        && present >= 2 * popped
        && body().any(reads_top)
        && !body().any(|at| at.is_push() || at.is_call())
}

/// One path pops what it pushed, and another does not.
///
/// ```pep
/// show: BREQ done
///       SUBSP 2,i      ;its ADDSP is missing
/// done: RET
/// ```
///
/// Quiet if the paths only go on to STOP, and use the stack no more.
fn uneven_paths(conflict: Conflict) -> Option<Suspect> {
    let Conflict {
        from,
        to,
        arriving,
        present,
    } = conflict;
    let mut later = to.routine()?.body_from(to).take(MOST_SEARCHED);
    let uses_stack = to.operation() != Operation::Stop && later.any(|it| it.mode().uses_stack());
    if !to.can_return() && !uses_stack {
        return None;
    }

    let deeper = if arriving > present { from } else { to };
    let push = deeper.last_push().or(from.is_push().then_some(from));
    let mut others = to.sources().take(MOST_SEARCHED);
    let other_path = others.find(|&source| source != from && source.jumps());

    let bytes = count(arriving, "byte");
    let message = format!("this path has {bytes} on the stack, but joins one that has {present}");
    let suspect = Suspect::warning(from, Kind::UnbalancedStack, message)
        .related(to, "they join here")
        .related(other_path, "the other path comes from here")
        .help("pop on every path what is pushed on it");
    Some(with_unpopped_push(suspect, push).covers_frame())
}

/// Points at a push. If that was for a CALL, it points at the CALL too, or at an ADDSP after it
/// that pops another amount.
pub fn with_unpopped_push(suspect: Suspect, push: Option<Line>) -> Suspect {
    let suspect = suspect.related(push, "this push is not undone");
    let Some((push, call)) = push.and_then(|push| Some((push, call_after(push)?))) else {
        return suspect;
    };

    let mut cleanup = call.after().take(LONGEST_CALL_CLEANUP);
    match cleanup.find(|line| line.moves_sp()) {
        Some(pop) if pop.growth().map(|bytes| -bytes) != push.growth() => {
            suspect.related(pop, "this does not match it")
        }
        // It is popped on this path, so the fault lies on another.
        Some(_) => suspect.related(call, "it is pushed for this CALL"),
        None => suspect.related(call, "nothing pops it after this CALL"),
    }
}

/// The CALL that a push seems to be for.
pub fn call_after(push: Line) -> Option<Line> {
    let mut setup = push.after().take(LONGEST_CALL_SETUP);
    let call = setup.find(|line| line.is_call())?;

    // A routine's first push is for its locals, unless the CALL comes straight after it.
    let is_for_locals = push.depth().is_none_or(|depth| depth <= 0) && push.next() != Some(call);
    if is_for_locals {
        return None;
    }
    Some(call)
}
