//! An index that is not used, or was never loaded or doubled.

use super::{Facts, Suspect, Topic};
use crate::flow::values::Parity;
use crate::flow::{Cells, Meaning, Use};
use crate::isa::{Compute, Mode, Operation, Parts, Register, Trap, Width};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let indexed = facts
        .instructions()
        .filter(|&index| facts.at(index).mode.uses_index());
    found.extend(indexed.filter_map(|index| {
        not_loaded(facts, index)
            .or_else(|| unscaled(facts, index))
            .or_else(|| pointer_as_index(facts, index))
    }));
    found.extend(
        facts
            .instructions()
            .filter_map(|index| not_indexed(facts, index).or_else(|| still_doubled(facts, index))),
    );
}

/// The index was worked out in A, or not at all.
fn not_loaded(facts: &Facts, index: usize) -> Option<Suspect> {
    let x = facts.values.before(index, Register::X);
    let in_a = facts
        .flow
        .graph
        .straight_before(index)
        .next()
        .filter(|&at| {
            matches!(
                facts.operation(at),
                Operation::Compute(Compute::LoadWord | Compute::ShiftLeft, Register::A)
            ) && facts.is_dead(at)
        });
    let is_untouched = x.is_unloaded && x.constant == Some(0) && x.writer.is_none();
    let was_doubled = in_a
        .is_some_and(|at| facts.at(at).mode == Mode::Immediate && facts.at(at).operand.is_none());
    (is_untouched && (in_a.is_some() || facts.operation(index).jumps())
        || was_doubled && x.is_spent)
        .then_some(())?;
    let message = format!(
        "mode `{}` adds X, but the index has not been loaded into X",
        facts.at(index).mode
    );
    let suspect =
        facts
            .warn(index, Kind::RegisterNotLoaded, message)
            .related(facts, in_a, "this works on A");
    let load = in_a
        .and_then(|at| facts.values.before(at, Register::A).origin)
        .filter(|_| was_doubled);
    Some(
        suspect
            .related(facts, load, "this loads A")
            .help("use LDWX and ASLX")
            .about(Topic::Register(Register::X)),
    )
}

/// X is made ready for an element, and then the mode leaves it out.
fn not_indexed(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, x) = (facts.at(index), facts.values.before(index, Register::X));
    let meant = match (statement.mode, facts.flow.meanings[index]) {
        (Mode::Direct, Meaning::Global(_)) if facts.global(index)?.extent.len > 2 => Mode::Indexed,
        (Mode::Stack, Meaning::Local { shape, .. }) if shape.are_several() => Mode::StackIndexed,
        (Mode::Stack | Mode::StackDeferred, _) if facts.is_used(index, &[Use::AsPointer]) => {
            Mode::StackDeferredIndexed
        }
        (Mode::Stack, _) if facts.is_used(index, &[Use::WordIndexed, Use::ByteIndexed]) => {
            Mode::StackIndexed
        }
        _ => return None,
    };
    let mut before = facts
        .flow
        .graph
        .straight_before(index)
        .take(3)
        .take_while(|&at| !facts.operation(at).jumps());
    let set = x
        .writer
        .filter(|&set| !facts.operation(index).jumps() && before.any(|at| at == set))?;
    let is_copy = statement.mode == Mode::Stack
        && meant == Mode::StackDeferredIndexed
        && facts.at(set).value == 0
        && facts.at(set).symbol().is_none()
        && facts.at(set).operand.is_some();
    let is_used_later = facts
        .flow
        .liveness
        .after(&facts.flow.graph, set)
        .reads
        .meets(Parts::whole(Register::X));
    let is_index = facts.at(set).operand.is_none()
        || facts.at(set).symbol().is_some()
        || facts.at(set).value != 0;
    (!is_used_later
        && facts.is_dead(set)
        && is_index
        && !is_copy
        && facts.operation(index) != Operation::Trap(Trap::StringOutput))
    .then_some(())?;
    let message = format!(
        "X has been made ready, but mode `{}` does not add it",
        statement.mode
    );
    let suspect =
        facts
            .warn(index, Kind::UnscaledIndex, message)
            .related(facts, set, "X is set here");
    let help = format!("write `{},{meant}`", facts.operand(index));
    Some(
        suspect
            .help(help)
            .fix(facts.with_mode(index, meant))
            .about(Topic::Line(set))
            .about_symbol(facts),
    )
}

/// A loop steps its counter in X, which it doubled for an element and has not loaded again.
fn still_doubled(facts: &Facts, index: usize) -> Option<Suspect> {
    let next = facts.flow.graph.nodes[index]
        .next
        .filter(|_| steps_by_one(facts, index))?;
    let x = facts.values.before(index, Register::X);
    (x.parity == Parity::Even
        && x.is_spent
        && x.constant.is_none()
        && !facts.at(next).mode.uses_index())
    .then_some(())?;
    let writers =
        std::iter::successors(x.writer, |&at| facts.values.before(at, Register::X).writer);
    let doubling = writers
        .take(3)
        .find(|&at| facts.operation(at) == Operation::Compute(Compute::ShiftLeft, Register::X))?;
    let mut between = facts
        .flow
        .graph
        .straight_after(doubling)
        .take(16)
        .take_while(|&at| at != index);
    between
        .find(|&at| facts.at(at).mode.uses_index() && facts.operation(at).width() == Width::Word)?;
    let is_counter = facts.operation(next).stores()
        || facts.operation(next).jumps()
        || facts.mnemonic(next) == "CPWX";
    let suspect = facts.warn(
        index,
        Kind::RegisterOverwritten,
        "X is still doubled, so this does not step the counter by 1",
    );
    is_counter.then(|| {
        suspect
            .related(facts, doubling, "doubled here")
            .help("load the counter again first, or undo the doubling with ASRX")
    })
}

fn steps_by_one(facts: &Facts, index: usize) -> bool {
    let statement = facts.at(index);
    matches!(
        statement.operation(),
        Some(Operation::Compute(
            Compute::Add | Compute::Subtract,
            Register::X
        ))
    ) && (statement.mode, statement.value) == (Mode::Immediate, 1)
}

fn unscaled(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, x) = (facts.at(index), facts.values.before(index, Register::X));
    (facts.operation(index).width() == Width::Word).then_some(())?;
    let is_table = facts.operation(index).jumps() && !facts.flow.graph.jumps(index).is_empty();
    let (is_words, may_be_words) = match facts.flow.meanings[index] {
        Meaning::Global(_) => (
            is_table || facts.global(index)?.shape == Cells::Words,
            false,
        ),
        Meaning::Local { shape, .. } => (
            shape == Cells::Words,
            shape == Cells::Unknown && !facts.is_used(index, &[Use::ByteIndexed]),
        ),
        _ => (is_table, statement.mode == Mode::StackDeferredIndexed),
    };
    (x.parity == Parity::Odd && is_words
        || x.parity == Parity::Either && (is_words || may_be_words))
        .then_some(())?;
    let what = if is_table {
        "an entry of the jump table"
    } else {
        "an element"
    };
    let message =
        format!("X counts bytes, but has not been doubled, so it lands in the middle of {what}");
    let is_loaded = x.writer.is_some() && x.writer == x.origin && !x.is_spent;
    let suspect = facts
        .warn(index, Kind::UnscaledIndex, message)
        .related(facts, x.writer, "X is set here")
        .about_symbol(facts);
    let step = (index..facts.program.statements.len())
        .take(64)
        .find(|&at| steps_by_one(facts, at));
    let suspect = suspect.related(
        facts,
        step.filter(|_| x.writer.is_none()),
        "X steps by 1 here",
    );
    Some(
        suspect
            .help("a word takes 2 bytes: double X with ASLX, or step it by 2")
            .fix(is_loaded.then(|| facts.program.insert_before(statement, "ASLX", ""))),
    )
}

/// X still holds the pointer that the mode adds it to.
fn pointer_as_index(facts: &Facts, index: usize) -> Option<Suspect> {
    let graph = &facts.flow.graph;
    (facts.at(index).mode == Mode::StackDeferredIndexed).then_some(())?;
    let top = graph.straight_before(index).take(8).last().unwrap_or(index);
    let is_kept = facts.values.before(index, Register::X).writer
        == facts.values.before(top, Register::X).writer;
    let mut before = graph.straight_before(index).take(8).chain(
        graph
            .sources(top)
            .filter(|&from| from < top && is_kept)
            .take(1),
    );
    let store = before.find(|&at| {
        facts.operation(at) == Operation::Store(Register::X, Width::Word)
            && facts.contents.cell_of(at) == facts.contents.cell_of(index)
    })?;
    let [then, now] = [store, index].map(|at| facts.values.before(at, Register::X).writer);
    (facts.at(store).mode == Mode::Stack
        && (now == then && now.is_some() || now.is_none() && store < top))
        .then_some(())?;
    let message = format!(
        "X still holds the address in `{}`, and mode `sfx` adds it to itself",
        facts.operand(index)
    );
    let suspect = facts.warn(index, Kind::RegisterNotLoaded, message).related(
        facts,
        store,
        "X is the pointer here",
    );
    Some(suspect.help("load X with the index, or with the offset of the field"))
}
