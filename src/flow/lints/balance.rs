//! Pushes and pops that do not match.

use super::{Facts, Suspect};
use crate::flow::depth::{Conflict, growth};
use crate::flow::{Kind, MAIN};
use crate::isa::{Compute, Mode, Operation, Trap};
use crate::text::count;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let flow = facts.flow;
    found.extend(facts.instructions().filter_map(|index| adds_to_a(facts, index)));
    // A routine with a loop that pushes and another that pops keeps a list on the stack.
    let mut loops = vec![(false, false); flow.routines.all.len()];
    for conflict in &flow.depths.conflicts {
        if let Some(id) = flow.routines.owner(conflict.to).filter(|_| conflict.to <= conflict.from) {
            *if conflict.arriving > conflict.present { &mut loops[id].0 } else { &mut loops[id].1 } = true;
        }
    }
    let keeps_list: Vec<bool> =
        (0..loops.len()).map(|id| loops[id] == (true, true) || walks_stack(facts, id, loops[id].0)).collect();
    let is_suspect = |conflict: &&Conflict| flow.routines.owner(conflict.to).is_some_and(|id| !keeps_list[id]);
    found.extend(flow.depths.conflicts.iter().filter(is_suspect).filter_map(|conflict| paths_differ(facts, conflict)));
    found.extend(
        facts.instructions().filter_map(|index| at_return(facts, index).or_else(|| pops_too_much(facts, index))),
    );
}

/// Whether a routine moves SP by a computed amount, or indexes or prints what its loop has pushed.
fn walks_stack(facts: &Facts, id: usize, pushes_in_loop: bool) -> bool {
    facts.flow.routines.all[id].body.iter().any(|&index| {
        let statement = facts.at(index);
        let prints = statement.mode == Mode::Stack && facts.operation(index) == Operation::Trap(Trap::StringOutput);
        let reads_list = (prints || statement.mode == Mode::StackIndexed) && statement.symbol().is_none();
        growth(statement).is_none()
            || pushes_in_loop
                && (reads_list
                    || matches!(facts.operation(index), Operation::Compute(Compute::MoveSpToA, _))
                        && facts.program.tags.pushes.is_empty())
    })
}

/// `ADDA 2,i` for `ADDSP 2,i`.
fn adds_to_a(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, depth) = (facts.at(index), facts.flow.depths.at(index)?);
    let is_add =
        matches!(facts.operation(index), Operation::Compute(Compute::Add, _)) && statement.mode == Mode::Immediate;
    let last = facts.operation(facts.flow.graph.nodes[index].next.filter(|_| is_add)?);
    (depth > 0 && i32::from(statement.value) == depth && matches!(last, Operation::Stop | Operation::Return))
        .then_some(())?;
    let message = format!("this adds to a register, and leaves {} on the stack", count(depth, "byte"));
    let suspect = facts
        .warn(index, Kind::UnbalancedStack, message)
        .help("ADDSP pops the stack")
        .fix(facts.with_mnemonic(index, "ADDSP"));
    Some(
        suspect
            .related(facts, facts.flow.depths.pushes_at(index).next().map(|push| push.site), "pushed here")
            .about_frame(facts),
    )
}

fn paths_differ(facts: &Facts, &Conflict { from, to, arriving, present }: &Conflict) -> Option<Suspect> {
    let (flow, bytes) = (facts.flow, count((arriving - present).abs(), "byte"));
    let deeper = if arriving > present { from } else { to };
    let push = flow
        .depths
        .pushes_at(deeper)
        .next()
        .map(|push| push.site)
        .or(Some(from).filter(|&at| facts.operation(at).pushes()));
    let suspect = if to <= from && facts.operation(from).jumps() && arriving > present {
        let suspect =
            facts.warn(from, Kind::StackOverflow, format!("each turn of this loop leaves {bytes} more on the stack"));
        suspect.help("branch to after the SUBSP, or pop with ADDSP before going round")
    } else if to <= from && facts.operation(from).jumps() {
        let suspect =
            facts.warn(from, Kind::UnbalancedStack, format!("each turn of this loop pops {bytes} more than it pushes"));
        suspect.help("make each ADDSP match a SUBSP")
    } else {
        // Paths may meet at different depths on their way to STOP.
        let body = &flow.routines.all[flow.routines.owner(to)?].body;
        let mut later = body[body.partition_point(|&at| at < to)..].iter().take(256);
        let matters = flow.graph.nodes[to].can_return
            || facts.operation(to) != Operation::Stop && later.any(|&at| facts.at(at).mode.uses_stack());
        matters.then_some(())?;
        let message =
            format!("this path has {} on the stack, but joins one that has {present}", count(arriving, "byte"));
        facts
            .warn(from, Kind::UnbalancedStack, message)
            .related(facts, to, "they join here")
            .help("pop on every path what is pushed on it")
    };
    Some(suspect.related(facts, push, "this push is not undone").about_frame(facts))
}

fn at_return(facts: &Facts, index: usize) -> Option<Suspect> {
    let flow = facts.flow;
    let id = flow.routines.owner(index).filter(|&id| id != MAIN && facts.operation(index) == Operation::Return)?;
    let left = Some(flow.depths.at(index)? + flow.depths.own_pops[id].unwrap_or(0)).filter(|&left| left != 0)?;
    let bytes = count(left.abs(), "byte");
    let pop =
        flow.graph.straight_before(index).next().filter(|&at| growth(facts.at(at)).is_some_and(|bytes| bytes < 0));
    let suspect = if left > 0 {
        let suspect = facts.warn(
            index,
            Kind::UnbalancedStack,
            format!("RET finds {bytes} still on the stack, on top of the return address"),
        );
        let push = flow.depths.pushes_at(index).next().map(|push| push.site);
        let suspect =
            suspect.related(facts, push, "this push is not undone").related(facts, pop, "this pops too little");
        suspect.help(format!("pop them first, with `ADDSP {left},i`")).fix(facts.program.insert_before(
            facts.at(index),
            "ADDSP",
            &format!("{left},i"),
        ))
    } else {
        let suspect = facts.warn(
            index,
            Kind::UnbalancedStack,
            format!("RET finds that {bytes} too many have been popped, so it misses the return address"),
        );
        let body = flow.routines.all[id].body.iter().copied().take(256);
        let culprit = pop.or(body.into_iter().find(|&at| goes_negative(facts, at)));
        suspect.related(facts, culprit, "this pops too much").help("make each ADDSP match its SUBSP")
    };
    Some(suspect.about_frame(facts))
}

fn goes_negative(facts: &Facts, index: usize) -> bool {
    facts.flow.depths.at(index).zip(growth(facts.at(index))).is_some_and(|(depth, more)| depth >= 0 && depth + more < 0)
}

fn pops_too_much(facts: &Facts, index: usize) -> Option<Suspect> {
    (facts.flow.routines.owner(index) == Some(MAIN) && goes_negative(facts, index)).then_some(())?;
    let message = format!("this pops more than the {} on the stack", count(facts.flow.depths.at(index)?, "byte"));
    let stops_next = facts.flow.graph.nodes[index].next.is_none_or(|next| facts.operation(next) == Operation::Stop);
    let suspect = facts.warn(index, Kind::UnbalancedStack, message).help("make each ADDSP match its SUBSP");
    Some(suspect.only_a_hint_if(stops_next).about_frame(facts))
}
