//! A register that no longer holds what its user thinks: printing or a call has changed it.

use super::{Facts, Suspect, Topic};
use crate::flow::Use;
use crate::flow::values::Held;
use crate::isa::{Compute, Mode, Operation, Parts, Register, Width};
use crate::lint::Kind;

/// How far the rest of a statement, or of a loop, is followed.
const NEAR: usize = 64;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for index in facts.instructions() {
        let indexed = facts
            .at(index)
            .mode
            .uses_index()
            .then(|| (Register::X, facts.values.before(index, Register::X)));
        for (register, held) in facts.input(index).into_iter().chain(indexed) {
            found.extend(
                by_printing(facts, index, register, held)
                    .or_else(|| by_call(facts, index, register, held)),
            );
        }
    }
}

fn steps(facts: &Facts, index: usize) -> bool {
    matches!(
        facts.operation(index),
        Operation::Compute(Compute::Add | Compute::Subtract, _)
    )
}

/// The word store that takes the result of the arithmetic at `index`.
fn stored_after(facts: &Facts, index: usize, register: Register) -> Option<usize> {
    let store = facts
        .flow
        .graph
        .straight_after(index)
        .take(3)
        .find(|&at| facts.operation(at) == Operation::Store(register, Width::Word))?;
    (facts.values.before(store, register).writer == Some(index)).then_some(store)
}

fn by_printing(facts: &Facts, index: usize, register: Register, held: Held) -> Option<Suspect> {
    let load = held
        .origin
        .filter(|_| held.was_printed && held.is_byte && held.writer == held.origin)?;
    let is_literal = facts.at(load).mode == Mode::Immediate;
    let store = stored_after(facts, index, register)
        .filter(|&store| steps(facts, index) && !facts.same_operand(store, load));
    let is_counter = store.is_some_and(|store| {
        facts.is_used(store, &[Use::WordRead]) && !facts.is_used(store, &[Use::ByteRead])
    });
    let is_increment = facts.at(index).mode == Mode::Immediate && facts.at(index).value <= 2;
    let is_compared = |at: usize| {
        [Compute::CompareWord, Compute::CompareByte]
            .into_iter()
            .any(|way| facts.operation(at) == Operation::Compute(way, register))
    };
    let is_tested_next = steps(facts, index)
        && facts.flow.graph.nodes[index].next.is_some_and(|next| {
            is_compared(next)
                || matches!(facts.operation(next), Operation::Branch(_))
                    && facts.mnemonic(next) != "BR"
        });
    let is_wrong = is_counter && (is_literal || is_increment)
        || is_literal
            && (is_compared(index)
                || is_tested_next
                || facts.operation(index) == Operation::Store(register, Width::Word)
                    && held.leftover.is_some());
    is_wrong.then_some(())?;
    let message =
        format!("{register:?} holds the character that was just printed, not what it held before");
    let suspect = facts
        .warn(index, Kind::RegisterOverwritten, message)
        .related(facts, load, format!("this changes {register:?}"));
    Some(reload(facts, suspect, store, register).about(Topic::Line(load)))
}

fn reload(facts: &Facts, suspect: Suspect, store: Option<usize>, register: Register) -> Suspect {
    let fix = store.map(|store| {
        facts.program.insert_before(
            facts.at(suspect.at),
            &format!("LDW{register:?}"),
            &facts.written(store),
        )
    });
    suspect
        .help("keep the value in a variable, and load it again here")
        .fix(fix)
        .about(store.map(Topic::Line))
}

fn by_call(facts: &Facts, index: usize, register: Register, held: Held) -> Option<Suspect> {
    let (flow, low) = (facts.flow, Parts::low(register));
    let call = held
        .writer
        .filter(|&call| flow.graph.nodes[call].is_call && flow.graph.jumps(call).len() == 1)?;
    let id = flow.routines.callees(&flow.graph, call).next()?;
    let (routine, effects) = (
        &flow.routines.all[id],
        flow.liveness.from(flow.routines.all[id].entry),
    );
    // A routine that reads the register may be saving it, or taking it as an argument.
    (!effects.reads.meets(low) && !routine.is_shared).then_some(())?;
    let exits: Vec<Held> = routine
        .returns
        .iter()
        .take(NEAR)
        .map(|&at| facts.values.before(at, register))
        .collect();
    let changed = exits
        .iter()
        .find(|exit| exit.writer.is_some() || exit.is_spent)?;
    let is_literal = |exit: &Held| {
        exit.was_printed
            && exit
                .origin
                .is_some_and(|load| facts.at(load).mode == Mode::Immediate)
    };
    // What a routine means to give back, it has not used up.
    let is_scratch = exits.iter().all(|exit| exit.is_spent);

    let before = facts.values.before(call, register);
    let store = stored_after(facts, index, register).filter(|_| steps(facts, index));
    let was_in_hand = before.origin.zip(store).is_some_and(|(load, store)| {
        facts.same_operand(load, store) && facts.at(index).mode == Mode::Immediate
    });
    let was_loaded_in_vain = before.writer.is_some_and(|load| {
        !flow.graph.nodes[load].is_call && facts.is_dead(load) && facts.at(load).value != 0
    });
    let is_index = register == Register::X
        && facts.at(index).mode.uses_index()
        && exits.iter().all(|exit| {
            exit.writer.is_some_and(|at| {
                facts.at(at).mode == Mode::Immediate && facts.at(at).symbol().is_some()
            })
        });
    let is_wrong = exits.iter().all(is_literal)
        || is_scratch && (was_in_hand || was_loaded_in_vain || is_index)
        || is_loop_counter(facts, index, call, register);
    is_wrong.then_some(())?;
    let message = format!(
        "{} changes {register:?}, so it no longer holds what it did before the CALL",
        facts.routine_name(id)
    );
    let suspect = facts
        .warn(index, Kind::RegisterOverwritten, message)
        .related(facts, call, "the CALL")
        .related(facts, changed.writer, format!("this changes {register:?}"));
    Some(reload(facts, suspect, store, register).about(Topic::Line(call)))
}

/// Whether a loop round the CALL steps and tests the register, and never loads it.
fn is_loop_counter(facts: &Facts, index: usize, call: usize, register: Register) -> bool {
    let graph = &facts.flow.graph;
    let end = (index..graph.nodes.len().min(index + NEAR)).find_map(|at| {
        graph
            .jumps(at)
            .first()
            .filter(|&&top| top <= call && !graph.nodes[at].is_call && call - top < NEAR)
            .map(|&top| (top, at))
    });
    let Some((top, end)) = end else { return false };
    let computes = |at: usize, wanted: &[Compute]| {
        wanted
            .iter()
            .any(|&it| facts.at(at).operation() == Some(Operation::Compute(it, register)))
    };
    let is_step = |at: usize| {
        computes(at, &[Compute::Add, Compute::Subtract])
            && facts.at(at).mode == Mode::Immediate
            && facts.at(at).value <= 2
    };
    let sets_up = |from: usize| {
        let held = facts.values.before(from, register);
        from < top
            && (computes(from, &[Compute::LoadWord]) || held.writer.is_some() && !held.is_spent)
    };
    (top..=end).any(is_step)
        && graph.sources(top).any(sets_up)
        && !(top..=end).any(|at| computes(at, &[Compute::LoadWord, Compute::LoadByte]))
}
