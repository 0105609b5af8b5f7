//! Code that never runs, and results that nothing reads.

use super::{Facts, Suspect};
use crate::flow::Use;
use crate::isa::{Address, Compute, Condition, Mode, Operation, Trap};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    if facts.flow.graph.is_incomplete {
        return;
    }
    // A program that prints nothing is an exercise whose result is in the registers.
    let prints = facts
        .instructions()
        .any(|index| match facts.operation(index) {
            Operation::Trap(trap) => !matches!(trap, Trap::Nothing | Trap::DecimalInput),
            _ => facts.prints(index),
        });
    found.extend(
        facts
            .instructions()
            .filter(|&index| facts.is_dead(index))
            .filter_map(|index| unused(facts, index, prints)),
    );
    let code: Vec<usize> = (0..facts.program.statements.len())
        .filter(|&index| facts.at(index).is_instruction())
        .collect();
    let is_reachable = |index: usize| facts.flow.graph.nodes[index].is_reachable;
    let runs = code.chunk_by(|&one, &other| is_reachable(one) == is_reachable(other));
    found.extend(
        runs.filter(|run| !is_reachable(run[0]))
            .filter_map(|run| unreachable(facts, run)),
    );
}

fn unreachable(facts: &Facts, run: &[usize]) -> Option<Suspect> {
    // Compiling by rule leaves spare branches and endings, and a library may have routines that go unused.
    let is_spare = |&&index: &&usize| {
        let operation = facts.operation(index);
        operation.moves_sp() && !operation.pushes() || !operation.falls_through()
    };
    let &first = run.iter().find(|index| !is_spare(index))?;
    let is_routine = facts.at(first).label.is_some()
        && run
            .iter()
            .any(|&index| facts.operation(index) == Operation::Return);
    (!is_routine && !facts.flow.usage.any(first, &[Use::Taken])).then_some(())?;
    let before = (0..run[0]).rev().find(|&at| facts.at(at).is_instruction());
    Some(
        facts
            .hint(
                first,
                Kind::UnreachableCode,
                "nothing can reach this instruction",
            )
            .related(facts, before, "control does not go on from here")
            .help("branch to it, move it to where it should run, or remove it"),
    )
}

fn unused(facts: &Facts, index: usize, prints: bool) -> Option<Suspect> {
    let (statement, graph) = (facts.at(index), &facts.flow.graph);
    let Operation::Compute(compute, register) = facts.operation(index) else {
        return None;
    };
    if matches!(compute, Compute::CompareWord | Compute::CompareByte) {
        let later = || graph.straight_after(index).take(6);
        let branch =
            later().find(|&at| matches!(facts.operation(at), Operation::Branch(when) if when != Condition::Always));
        let spoiler = later().find(|&at| {
            facts
                .at(at)
                .instruction()
                .is_some_and(|it| !it.flags.is_empty())
                || graph.nodes[at].is_call
        });
        if let Some((branch, spoiler)) = branch
            .zip(spoiler)
            .filter(|&(_, spoiler)| !facts.mnemonic(spoiler).starts_with("CP"))
        {
            let suspect = facts.warn(
                branch,
                Kind::RegisterOverwritten,
                "this branch does not test the comparison: the flags have changed since",
            );
            let suspect = suspect.related(facts, index, "the comparison").related(
                facts,
                spoiler,
                "this sets the flags again",
            );
            return Some(suspect.help("branch straight after comparing: a load changes N and Z"));
        }
    }
    // Reading the port uses up a character, and clearing a register is a habit.
    let is_idiom = statement.mode == Mode::Direct && facts.map.is_port(Address(statement.value))
        || compute == Compute::LoadWord
            && statement.mode == Mode::Immediate
            && statement.value == 0;
    (prints && !is_idiom).then_some(())?;
    Some(match compute {
        Compute::CompareWord | Compute::CompareByte => facts
            .hint(index, Kind::UnusedResult, "no branch tests this comparison")
            .help("follow it with a conditional branch"),
        _ => facts
            .hint(
                index,
                Kind::UnusedResult,
                format!("what this leaves in {register:?} is never used"),
            )
            .help("store it, or remove the instruction"),
    })
}
