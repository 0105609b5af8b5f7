//! A routine that is entered without CALL, or left without RET.

use super::Lint;
use crate::diagnostic::Fix;
use crate::isa::{Condition, Mode, Operation};
use crate::lint::Kind;
use crate::lint::facts::{Crossing, Facts, Line, Routine};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Program(|facts| facts.crossings().filter_map(entered_without_call).collect()),
    Lint::Program(|facts| {
        facts
            .crossings()
            .filter_map(runs_on_into_other_code)
            .collect()
    }),
    Lint::Program(|facts| facts.crossings().filter_map(branches_to_caller).collect()),
    Lint::Routine(return_without_call),
    Lint::Routine(takes_over_caller),
    Lint::Routine(endless_recursion),
];

/// How many callers, or instructions above a RET, are looked at.
const MOST_LOOKED_AT: usize = 128;

/// The main program gets into a routine that is called elsewhere.
///
/// ```pep
///       CALL show      ;a STOP should follow
/// show: DECO 1,i
///       RET
/// ```
///
/// Quiet if no RET can be reached from there, as in a shared error exit.
fn entered_without_call(Crossing { from, to }: Crossing) -> Option<Suspect> {
    if !from.is_in_main() || !to.can_return() {
        return None;
    }
    let routine = to.routine()?;

    let (how, help, fix) = if from.next() == Some(to) {
        let fix = from.insert_below("STOP", "");
        ("runs on into", "end the program with STOP", fix)
    } else {
        ("branches to", "enter a routine with CALL", as_call(from))
    };
    let name = routine.name();
    let message = format!("the main program {how} {name}, whose RET then has no CALL to return to");
    let suspect = Suspect::warning(from, Kind::UnbalancedStack, message)
        .related(routine.returns().next(), "this RET")
        .help(help)
        .fix(fix)
        .covers_unreachable_code();
    Some(suspect)
}

/// A routine has no RET, and the next routine or the main program follows it.
///
/// ```pep
/// first:  DECO 1,i     ;a RET should follow
/// second: DECO 2,i
///         RET
/// ```
///
/// Only a hint if it runs into another routine with nothing on the stack, which may be meant as its
/// last call.
fn runs_on_into_other_code(Crossing { from, to }: Crossing) -> Option<Suspect> {
    let (routine, other) = (from.routine()?, to.routine()?);
    let is_other_code = other.is_main() || other.entry() == to;
    if routine.is_main() || from.next() != Some(to) || !is_other_code {
        return None;
    }

    let is_tail_call = !other.is_main()
        && call_of(routine, to).is_none()
        && from.depth_after().is_none_or(|depth| depth == 0);
    let (name, other) = (routine.name(), other.name());
    let message = format!("{name} has no RET here, so it runs on into {other}");
    let suspect = Suspect::warning(from, Kind::LeavesByBranch, message)
        .related(to, "this comes next")
        .help("end the routine with RET")
        .fix(from.insert_below("RET", ""))
        .only_a_hint_if(is_tail_call)
        .covers_frame()
        .covers_unreachable_code();
    Some(suspect)
}

/// A routine goes back to its caller by a branch.
///
/// ```pep
/// again: CALL show
///        BR again
/// show:  BREQ again    ;should lead to a RET
///        RET
/// ```
///
/// Quiet if it branches to the entry of another routine, which is a tail call, or to code that only
/// ends the program.
fn branches_to_caller(Crossing { from, to }: Crossing) -> Option<Suspect> {
    let (routine, other) = (from.routine()?, to.routine()?);
    let is_tail_call = !other.is_main() && other.entry() == to;
    let runs_into_main = other.is_main() && from.next() == Some(to);
    let has_popped_return_address = from.depth_after() == Some(-2);
    if routine.is_main() || is_tail_call || runs_into_main || has_popped_return_address {
        return None;
    }

    if let Some(call) = call_of(routine, to) {
        return Some(left_by_branch(from, routine, call));
    }

    let mut callers = routine.callers().take(MOST_LOOKED_AT);
    let resumed_call = callers.find(|call| call.next() == Some(to))?;
    let does_work = |line: Line| {
        !matches!(line.operation(), Operation::Stop | Operation::Return) && !line.moves_sp()
    };
    to.search(does_work)?;
    Some(left_by_branch(from, routine, resumed_call))
}

/// A CALL of `routine` that control reaches from `start`.
fn call_of<'f>(routine: Routine<'f>, start: Line<'f>) -> Option<Line<'f>> {
    start.search(|line| line.callees().any(|callee| callee == routine))
}

fn left_by_branch(branch: Line, routine: Routine, call: Line) -> Suspect {
    let name = routine.name();
    let message =
        format!("{name} branches back into its caller, so its return address stays on the stack");
    let is_return = is_plain_branch(branch) && branch.target() == call.extent().end();
    Suspect::warning(branch, Kind::LeavesByBranch, message)
        .related(call, "called from here")
        .help("leave a routine with RET")
        .fix_if(is_return, branch.resized(branch.rewritten("RET", "")))
        .covers_frame()
        .covers_unreachable_code()
}

fn is_plain_branch(line: Line) -> bool {
    line.operation() == Operation::Branch(Condition::Always) && line.mode() == Mode::Immediate
}

/// A CALL comes back, so there must be an instruction to come back to.
fn as_call(branch: Line) -> Option<Fix> {
    if !is_plain_branch(branch) {
        return None;
    }
    branch.next_in_memory()?;
    Some(branch.rewritten("CALL", branch.operand_text()))
}

/// The main program reaches a RET.
///
/// ```pep
///       BR show        ;should be CALL
///       STOP
/// show: DECO 1,i
///       RET
/// ```
///
/// Quiet if the program takes the address of an instruction: it may push that, and use RET as a
/// jump.
fn return_without_call(main: Routine) -> Option<Suspect> {
    if !main.is_main() || main.is_called() {
        return None;
    }
    let ret = main.returns().next()?;
    if takes_address_of_code(ret.facts) {
        return None;
    }

    let suspect = match branch_meant_as_call(main).or_else(|| branch_into_block(main, ret)) {
        Some(branch) => {
            let message =
                "this branches to code that ends in RET, which then has no CALL to return to";
            Suspect::warning(branch, Kind::UnbalancedStack, message)
                .related(ret, "this RET")
                .fix(as_call(branch))
        }
        None => Suspect::warning(ret, Kind::UnbalancedStack, "RET has no CALL to return to")
            .fix(ret.rewritten("STOP", "")),
    };

    // A routine that was not called counts as part of the main program, where none of its offsets
    // fit.
    let help = "enter a routine with CALL, not by a branch or by running into it; end the program with STOP";
    Some(suspect.help(help).covers_frame().covers_unreachable_code())
}

fn takes_address_of_code(facts: &Facts) -> bool {
    facts.reachable().any(|at| {
        let names_code = at.definition().is_some_and(Line::is_instruction);
        names_code && at.mode() == Mode::Immediate && !at.jumps()
    })
}

/// What follows such a branch has no label, and is never reached.
fn branch_meant_as_call(main: Routine) -> Option<Line> {
    main.body().find(|&at| {
        let awaits_return = |next: Line| !next.is_reachable() && next.label().is_none();
        at != main.entry()
            && at.jumps()
            && at.can_return()
            && at.next_in_memory().is_some_and(awaits_return)
    })
}

/// The branch into the run of instructions that ends in `ret`, other than the program's opening
/// one.
fn branch_into_block<'f>(main: Routine<'f>, ret: Line<'f>) -> Option<Line<'f>> {
    let is_run_into = |at: Line<'f>| {
        at.sources()
            .any(|from| from.is_reachable() && from.next() == Some(at))
    };
    let upward = main.body().rev().filter(|&at| at <= ret);
    let start = upward.take(MOST_LOOKED_AT).find(|&at| !is_run_into(at))?;

    start
        .sources()
        .find(|&from| from != main.entry() && from.is_reachable())
}

/// A routine with no RET at all branches to the instruction after its CALL.
///
/// ```pep
///       CALL show
/// back: STOP
/// show: DECO 1,i
///       BR back        ;should be RET
/// ```
fn takes_over_caller(routine: Routine) -> Option<Suspect> {
    if routine.is_main() || routine.entry().can_return() {
        return None;
    }
    let call = routine.callers().next()?;
    let resumed = call.next_in_memory()?;
    if !resumed.is_in(routine) || resumed == routine.entry() || call.is_in(routine) {
        return None;
    }

    let mut sources = resumed.sources();
    let branch = sources.find(|&from| from != call && from.is_in(routine))?;
    Some(left_by_branch(branch, routine, call))
}

/// A routine calls itself, perhaps by way of others, and has no way to a RET. The routine at address
/// 0 is the main program.
///
/// ```pep
/// again: DECO 1,i
///        CALL again    ;should be BR, or have a base case
/// ```
///
/// Only a hint if it may end the program before the stack is full.
fn endless_recursion(routine: Routine) -> Option<Suspect> {
    if routine.entry().can_return() || !routine.is_called() {
        return None;
    }

    let entered = entered_for_good(routine)?;
    let calls_it = |call: &Line| call.callees().any(|it| it == routine);
    let call = entered.iter().flat_map(|it| it.body()).find(calls_it)?;
    let caller = call.routine()?;

    // Of several that call one another, only the first is named.
    let calls_on = |it: &Routine| it.body().any(is_last_call);
    let has_earlier = entered
        .iter()
        .any(|it| it.id() < routine.id() && calls_on(it));
    if caller != routine && has_earlier {
        return None;
    }

    let is_way_out = |at: Line| at.successors().next().is_none() && !is_last_call(at);
    let can_stop = entered
        .iter()
        .any(|it| it.is_shared() || it.body().any(is_way_out));
    let name = routine.name();
    let message = if caller == routine {
        format!("{name} calls itself and never returns, so the stack only grows")
    } else {
        let other = caller.name();
        format!(
            "{name} is called again by way of {other}, and neither returns, so the stack only grows"
        )
    };

    let first_call = routine
        .body()
        .find(|&it| caller != routine && is_last_call(it));
    let suspect = Suspect::warning(call, Kind::StackOverflow, message)
        .related(first_call, "this CALL never returns either")
        .help("a recursion needs a base case that reaches RET; a loop needs BR, not CALL")
        .only_a_hint_if(can_stop)
        .covers_unreachable_code();
    Some(suspect)
}

/// Whether this is a CALL that never returns.
fn is_last_call(at: Line) -> bool {
    at.is_call() && !at.call_returns()
}

/// A routine, and all that it gets into by CALLs that never return. Gives nothing if the search runs
/// out of steps.
fn entered_for_good(routine: Routine) -> Option<Vec<Routine>> {
    let mut entered = vec![routine];
    let mut searched = 0;
    while let Some(&current) = entered.get(searched) {
        searched += 1;
        for at in current.body() {
            if current != routine && !at.facts.may_take_step() {
                return None;
            }
            for callee in at.callees().filter(|_| is_last_call(at)) {
                if entered.len() < MOST_LOOKED_AT && !entered.contains(&callee) {
                    entered.push(callee);
                }
            }
        }
    }
    Some(entered)
}
