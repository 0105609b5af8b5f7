//! Code that never runs, and results that nothing reads.
//!
//! All are quiet in a program that may jump to places that are not known, since anything may run or
//! be read there.

use super::Lint;
use crate::flow::Use;
use crate::isa::{Compute, Operation, Parts};
use crate::lint::Kind;
use crate::lint::facts::{Facts, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(spoiled_comparison),
    Lint::Instruction(unused_result),
    Lint::Program(unreachable_code),
];

/// How far after a comparison its branch may be.
const LONGEST_WAIT_FOR_BRANCH: usize = 6;

fn is_unread(at: Line) -> bool {
    !at.facts.has_unknown_jumps() && at.is_dead()
}

/// The flags are set again between a comparison and its branch.
///
/// ```pep
/// CPWA 5,i
/// LDWX 1,i             ;should come before the comparison
/// BRLT less
/// ```
///
/// Quiet if it is another comparison that sets them, since the branch then belongs to that one.
fn spoiled_comparison(at: Line) -> Option<Suspect> {
    if !at.compares() || !is_unread(at) {
        return None;
    }
    let later = || at.after().take(LONGEST_WAIT_FOR_BRANCH);
    let branch = later().find(|it| it.is_conditional_branch())?;
    let spoiler = later().find(|it| it.is_call() || it.changes().meets(Parts::NZVC))?;
    if spoiler.compares() {
        return None;
    }

    let message = "this branch does not test the comparison: the flags have changed since";
    let suspect = Suspect::warning(branch, Kind::RegisterOverwritten, message)
        .related(at, "the comparison")
        .related(spoiler, "this sets the flags again")
        .help("branch straight after comparing")
        .covers_line(at);
    Some(suspect)
}

/// Nothing reads what an instruction works out.
///
/// ```pep
/// LDWA total,d
/// ADDA 5,i             ;STWA total,d should follow
/// DECO total,d
/// ```
///
/// Only a hint. Quiet in a program that prints nothing, whose result is what it leaves in the
/// registers. Quiet too for reading the port, which uses up a character, and for clearing a
/// register, which is a habit.
fn unused_result(at: Line) -> Option<Suspect> {
    let clears = at.does(Compute::LoadWord) && at.immediate() == Some(0);
    if !is_unread(at) || at.uses_port() || clears || !at.facts.prints() {
        return None;
    }

    if at.compares() {
        let suspect = Suspect::hint(at, Kind::UnusedResult, "no branch tests this comparison");
        return Some(
            suspect
                .help("follow it with a conditional branch")
                .unless_anything_else_is_wrong(),
        );
    }
    let Operation::Compute(_, register) = at.operation() else {
        return None;
    };
    let place = if at.changes().meets(Parts::whole(register)) {
        format!("{register:?}")
    } else {
        "the flags".into()
    };
    let message = format!("what this leaves in {place} is never used");
    let suspect = Suspect::hint(at, Kind::UnusedResult, message)
        .help("store it, or remove the instruction")
        .unless_anything_else_is_wrong();
    Some(suspect)
}

/// Nothing can reach an instruction.
///
/// ```pep
///       BR main
///       DECO 1,i       ;should come after `main:`
/// main: DECO 2,i
/// ```
///
/// Only a hint, and one for each run of such code. Quiet for the spare branches and endings that
/// compiling by rule leaves, for a whole routine, as in a library, and for code whose address is
/// taken.
fn unreachable_code(facts: &Facts) -> Vec<Suspect> {
    if facts.has_unknown_jumps() {
        return Vec::new();
    }

    let code: Vec<Line> = facts.lines().filter(|it| it.is_instruction()).collect();
    code.chunk_by(|one, other| one.is_reachable() == other.is_reachable())
        .filter(|run| !run[0].is_reachable())
        .filter_map(unreachable_run)
        .collect()
}

fn unreachable_run(run: &[Line]) -> Option<Suspect> {
    let is_spare = |at: Line| at.does(Compute::AddSp) || !at.operation().falls_through();
    let first = run.iter().copied().find(|&at| !is_spare(at))?;

    let has_return = run.iter().any(|it| it.operation() == Operation::Return);
    let is_routine = first.label().is_some() && has_return;
    if is_routine || first.is_label_used(&[Use::Taken]) {
        return None;
    }

    let before = run[0].upward().find(|it| it.is_instruction());
    let message = "nothing can reach this instruction";
    let suspect = Suspect::hint(first, Kind::UnreachableCode, message)
        .related(before, "control does not go on from here")
        .help("branch to it, move it to where it should run, or remove it");
    Some(suspect)
}
