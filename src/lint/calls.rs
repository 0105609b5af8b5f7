//! A caller and its routine that do not agree on where an argument or a result is.

use super::{Facts, Suspect, Topic};
use crate::flow::cells::parameters;
use crate::flow::frames::{Access, access};
use crate::isa::{Mode, Operation, Parts, Register, Width};
use crate::lint::Kind;

/// How far before and after a CALL its arguments and results are looked for.
const NEAR: usize = 12;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for call in facts
        .instructions()
        .filter(|&index| facts.flow.graph.nodes[index].is_call)
    {
        let suspect = not_pushed(facts, call)
            .or_else(|| result_missed(facts, call))
            .or_else(|| after_malloc(facts, call));
        found.extend(suspect.map(|suspect| suspect.about_frame(facts)));
    }
}

fn accesses(facts: &Facts, near: impl Iterator<Item = usize>) -> impl Iterator<Item = Access> {
    let straight = near
        .take(NEAR)
        .take_while(|&at| !facts.operation(at).jumps());
    straight.filter_map(|at| access(facts.program, &facts.flow.depths, at))
}

/// A store below SP that the return address overwrites.
fn not_pushed(facts: &Facts, call: usize) -> Option<Suspect> {
    let top = -facts.flow.depths.at(call)?;
    let last = accesses(facts, facts.flow.graph.straight_before(call))
        .find(|it| it.position < top && it.end() > top - 2 && !it.is_indexed)
        .filter(|it| it.writes)?;
    let callee = facts
        .flow
        .routines
        .callees(&facts.flow.graph, call)
        .next()?;
    parameters(facts.flow, callee).next()?;
    let push = facts
        .flow
        .graph
        .straight_before(call)
        .next()
        .filter(|&at| facts.operation(at).pushes());
    let message = format!(
        "this CALL puts its return address over what was stored at `{}`",
        facts.written(last.at)
    );
    let suspect = facts.warn(call, Kind::ArgumentNotStored, message).related(
        facts,
        last.at,
        "stored below SP here",
    );
    Some(
        suspect
            .related(facts, push, "this does not push it")
            .help("push every argument with SUBSP before the CALL, and pop it with ADDSP after")
            .about(Topic::Frame(callee)),
    )
}

/// The caller reads back an argument, and never the result beside it.
fn result_missed(facts: &Facts, call: usize) -> Option<Suspect> {
    let flow = facts.flow;
    let callee = flow
        .routines
        .callees(&flow.graph, call)
        .next()
        .filter(|&id| !flow.frames.all[id].is_wild)?;
    (flow.graph.jumps(call).len() == 1 && flow.depths.own_pops[callee].is_none()).then_some(())?;
    let (shift, cells) = (2 + flow.depths.at(call)?, || parameters(flow, callee));
    let overlap = |theirs: &Access, own: &Access| {
        theirs.position - shift < own.end() && own.position < theirs.end() - shift
    };
    let result = cells().find(|it| {
        it.writes && cells().all(|other| other.writes || other.position != it.position)
    })?;
    let after: Vec<Access> = accesses(facts, flow.graph.straight_after(call)).collect();
    let read = after
        .first()
        .filter(|it| !it.writes && facts.at(it.at).symbol().is_none() && it.position < 0)?;
    let mut theirs = cells().filter(|it| overlap(it, read)).peekable();
    let is_argument = theirs.peek().is_some() && theirs.all(|it| !it.writes);
    let is_popped = read.position < -flow.depths.at(read.at)? || after.len() == 1;
    (is_argument && is_popped && !after.iter().any(|it| overlap(result, it))).then_some(())?;
    let offset = result.position - shift + flow.depths.at(read.at)?;
    let message = format!(
        "`{}` is the argument that was passed; the result is at `{offset},s`",
        facts.written(read.at)
    );
    let suspect = facts
        .warn(read.at, Kind::UninitializedRead, message)
        .related(facts, result.at, "stored here");
    Some(
        suspect
            .help("the result is pushed first, so it lies above the arguments")
            .about(Topic::Frame(callee))
            .fix(facts.program.rewrite(
                facts.at(read.at),
                facts.mnemonic(read.at),
                &format!("{offset},s"),
            )),
    )
}

/// A is stored after `CALL malloc`, as if it held the new address or what it held before.
fn after_malloc(facts: &Facts, call: usize) -> Option<Suspect> {
    let flow = facts.flow;
    (flow.data.heap?.allocator? == facts.at(call).target()
        && facts.at(call).mode == Mode::Immediate)
        .then_some(())?;
    let stores_a = |&at: &usize| facts.operation(at) == Operation::Store(Register::A, Width::Word);
    let store = flow.graph.straight_after(call).take(3).find(stores_a)?;
    let callee = flow.routines.callees(&flow.graph, call).next()?;
    let x = facts
        .values
        .before(*flow.routines.all[callee].returns.first()?, Register::X);
    let is_given_in_x = x.writer.is_some() && !x.is_spent;
    let is_x_used = flow
        .liveness
        .after(&flow.graph, call)
        .reads
        .meets(Parts::whole(Register::X));
    let suspect = if is_x_used {
        (facts.values.before(store, Register::A).writer == Some(call)).then_some(())?;
        let message = "malloc changes A, so it no longer holds what it did before the CALL";
        facts
            .warn(store, Kind::RegisterOverwritten, message)
            .help("load the value again here")
    } else {
        (is_given_in_x && flow.graph.nodes[call].next == Some(store)).then_some(())?;
        let message = "malloc gives the new address in X, but this stores A";
        facts
            .warn(store, Kind::RegisterNotLoaded, message)
            .help("store X")
            .fix(facts.with_mnemonic(store, "STWX"))
    };
    Some(suspect.related(facts, call, "the CALL"))
}
