//! An index that lies outside its array, and a heap object that is too small.

use super::{Facts, Suspect, Topic};
use crate::flow::Meaning;
use crate::isa::{Compute, Condition, Mode, Operation, Parts, Register};
use crate::lint::Kind;
use crate::text::count;

/// How long a loop may be, and how far into it the index may be used.
const LONGEST_LOOP: usize = 48;
const NEAR: usize = 12;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let indexed = facts
        .instructions()
        .filter(|&index| facts.at(index).mode.uses_index());
    found.extend(indexed.filter_map(|index| outside(facts, index)));
    found.extend(
        facts
            .instructions()
            .filter_map(|index| too_small(facts, index)),
    );
}

fn outside(facts: &Facts, index: usize) -> Option<Suspect> {
    let x = facts.values.before(index, Register::X);
    let size = match facts.flow.meanings[index] {
        Meaning::Global(_) => facts.global(index)?.reach?.len,
        Meaning::Local { shape, len }
            if shape.are_several() && facts.at(index).mode == Mode::StackIndexed =>
        {
            len
        }
        _ => return None,
    };
    let (offset, cause, what) = match x.constant {
        Some(constant) => (u32::from(constant), x.writer, "X is set here"),
        None => last_index(facts, index)
            .map(|(last, test)| (last, Some(test), "this lets X go so far"))?,
    };
    (offset + u32::from(facts.operation(index).width().bytes()) > size.into()).then_some(())?;
    let (name, size) = (facts.operand(index), count(size, "byte"));
    let message = format!(
        "with X = {}, this reaches outside `{name}`, which has only {size}",
        offset as i16
    );
    let suspect = facts
        .warn(index, Kind::OutOfBounds, message)
        .defined(facts)
        .related(facts, cause, what);
    Some(
        suspect
            .help("X counts bytes from 0, and a word takes 2")
            .about_symbol(facts)
            .about(x.origin.map(Topic::Line)),
    )
}

fn on_x(facts: &Facts, index: usize) -> Option<Compute> {
    let Some(Operation::Compute(compute, Register::X)) = facts.at(index).operation() else {
        return None;
    };
    Some(compute)
}

fn immediate(facts: &Facts, index: usize, wanted: Compute) -> Option<u32> {
    let statement = facts.at(index);
    let is_so = on_x(facts, index) == Some(wanted)
        && statement.mode == Mode::Immediate
        && statement.value < 0x4000;
    is_so.then_some(statement.value.into())
}

/// The last value of X in a loop that counts it up to a constant, and the comparison with that constant.
fn last_index(facts: &Facts, index: usize) -> Option<(u32, usize)> {
    let graph = &facts.flow.graph;
    let way: Vec<usize> = [index]
        .into_iter()
        .chain(graph.straight_before(index).take(NEAR))
        .collect();
    let changes_x = |at: usize| {
        facts
            .flow
            .liveness
            .own(facts.program, graph, at)
            .changes
            .meets(Parts::whole(Register::X))
    };
    let kept = way[1..]
        .iter()
        .take_while(|&&at| !changes_x(at) || on_x(facts, at) == Some(Compute::ShiftLeft))
        .count();
    let way = &way[..=kept];
    let top = *way.last()?;
    let mut rest = (index..graph.nodes.len()).take(LONGEST_LOOP);
    let end = rest.find(|&at| {
        !graph.nodes[at].is_call
            && graph
                .jumps(at)
                .first()
                .is_some_and(|&to| (top.saturating_sub(2)..=top).contains(&to))
    })?;
    let mut steps = (index..end).filter_map(|at| immediate(facts, at, Compute::Add));
    let (Some(step @ 1..), None) = (steps.next(), steps.next()) else {
        return None;
    };

    // The test stands before the use and leaves the loop, or it closes the loop.
    let guard = way.windows(2).position(|pair| {
        immediate(facts, pair[1], Compute::CompareWord).is_some()
            && facts.operation(pair[0]).jumps()
    });
    let (branch, after_test) = guard.map_or((end, way), |at| (way[at], &way[..at]));
    let test = graph
        .straight_before(branch)
        .next()
        .filter(|_| guard.is_some() || graph.jumps(end) == [top])?;
    let (limit, Operation::Branch(when)) = (
        immediate(facts, test, Compute::CompareWord)?,
        facts.operation(branch),
    ) else {
        return None;
    };
    let last = match (guard, when) {
        (Some(_), Condition::GreaterOrEqual | Condition::Equal)
        | (None, Condition::Less | Condition::NotEqual) => limit.checked_sub(step)?,
        (Some(_), Condition::Greater) | (None, Condition::LessOrEqual) => limit - limit % step,
        _ => return None,
    };
    let doublings = after_test
        .iter()
        .filter(|&&at| on_x(facts, at) == Some(Compute::ShiftLeft))
        .count();
    // A loop with another way out may never get so far.
    let leaves = |at: usize| {
        at != branch && !graph.nodes[at].is_call && graph.jumps(at).iter().any(|&to| to > end)
    };
    (!(top..end).any(leaves)).then_some((last << doublings.min(4), test))
}

fn too_small(facts: &Facts, call: usize) -> Option<Suspect> {
    let ty = facts
        .program
        .tags
        .allocations
        .get(&facts.at(call).address())?;
    let a = facts.values.before(call, Register::A);
    let asked = a.constant.filter(|&asked| u32::from(asked) < ty.size)?;
    let message = format!(
        "malloc is asked for {}, but the trace tags describe {}",
        count(asked, "byte"),
        ty.size
    );
    let suspect = facts.warn(call, Kind::OutOfBounds, message).related(
        facts,
        a.writer,
        "the size is set here",
    );
    Some(suspect.help("put the whole object's size in A"))
}
