//! Pushes and pops that do not match.

use super::{Facts, Suspect};
use crate::flow::MAIN;
use crate::flow::depth::{Conflict, growth};
use crate::flow::frames::access;
use crate::isa::{Compute, Mode, Operation, Trap};
use crate::lint::Kind;
use crate::text::count;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let flow = facts.flow;
    found.extend(
        facts
            .instructions()
            .filter_map(|index| adds_to_a(facts, index)),
    );
    // A routine with a loop that pushes and another that pops keeps a list on the stack.
    let mut loops = vec![(false, false); flow.routines.all.len()];
    for conflict in &flow.depths.conflicts {
        if let Some(id) = flow
            .routines
            .owner(conflict.to)
            .filter(|_| conflict.to <= conflict.from)
        {
            *if conflict.arriving > conflict.present {
                &mut loops[id].0
            } else {
                &mut loops[id].1
            } = true;
        }
    }
    let keeps_list: Vec<bool> = (0..loops.len())
        .map(|id| loops[id] == (true, true) || walks_stack(facts, id, loops[id].0))
        .collect();
    let is_suspect = |conflict: &&Conflict| {
        flow.routines
            .owner(conflict.to)
            .is_some_and(|id| !keeps_list[id])
    };
    found.extend(
        flow.depths
            .conflicts
            .iter()
            .filter(is_suspect)
            .filter_map(|conflict| paths_differ(facts, conflict)),
    );
    found.extend(
        facts
            .instructions()
            .filter_map(|index| at_return(facts, index).or_else(|| pops_too_much(facts, index))),
    );
}

/// Whether a routine moves SP by a computed amount, or indexes or prints what its loop has pushed.
fn walks_stack(facts: &Facts, id: usize, pushes_in_loop: bool) -> bool {
    facts.flow.routines.all[id].body.iter().any(|&index| {
        let statement = facts.at(index);
        let prints = statement.mode == Mode::Stack
            && facts.operation(index) == Operation::Trap(Trap::StringOutput);
        let reads_list =
            (prints || statement.mode == Mode::StackIndexed) && statement.symbol().is_none();
        growth(statement).is_none()
            || pushes_in_loop
                && (reads_list
                    || matches!(
                        facts.operation(index),
                        Operation::Compute(Compute::MoveSpToA, _)
                    ) && facts.program.tags.pushes.is_empty())
    })
}

/// `ADDA 2,i` for `ADDSP 2,i`.
fn adds_to_a(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, depth) = (facts.at(index), facts.flow.depths.at(index)?);
    let is_add = matches!(facts.operation(index), Operation::Compute(Compute::Add, _))
        && statement.mode == Mode::Immediate;
    let last = facts.operation(facts.flow.graph.nodes[index].next.filter(|_| is_add)?);
    (depth > 0
        && i32::from(statement.value) == depth
        && matches!(last, Operation::Stop | Operation::Return))
    .then_some(())?;
    let message = format!(
        "this adds to a register, and leaves {} on the stack",
        count(depth, "byte")
    );
    let suspect = facts
        .warn(index, Kind::UnbalancedStack, message)
        .help("ADDSP pops the stack")
        .fix(facts.with_mnemonic(index, "ADDSP"));
    Some(
        suspect
            .related(
                facts,
                facts
                    .flow
                    .depths
                    .pushes_at(index)
                    .next()
                    .map(|push| push.site),
                "pushed here",
            )
            .about_frame(facts),
    )
}

fn paths_differ(
    facts: &Facts,
    &Conflict {
        from,
        to,
        arriving,
        present,
    }: &Conflict,
) -> Option<Suspect> {
    let (flow, bytes) = (facts.flow, count((arriving - present).abs(), "byte"));
    let deeper = if arriving > present { from } else { to };
    let push = flow
        .depths
        .pushes_at(deeper)
        .next()
        .map(|push| push.site)
        .or(Some(from).filter(|&at| facts.operation(at).pushes()));
    let suspect = if to <= from && facts.operation(from).jumps() && arriving > present {
        let suspect = facts.warn(
            from,
            Kind::StackOverflow,
            format!("each turn of this loop leaves {bytes} more on the stack"),
        );
        suspect.help("branch to after the SUBSP, or pop with ADDSP before going round")
    } else if to <= from && facts.operation(from).jumps() {
        let suspect = facts.warn(
            from,
            Kind::UnbalancedStack,
            format!("each turn of this loop pops {bytes} more than it pushes"),
        );
        suspect.help("make each ADDSP match a SUBSP")
    } else {
        // Paths may meet at different depths on their way to STOP.
        let body = &flow.routines.all[flow.routines.owner(to)?].body;
        let mut later = body[body.partition_point(|&at| at < to)..].iter().take(256);
        let matters = flow.graph.nodes[to].can_return
            || facts.operation(to) != Operation::Stop
                && later.any(|&at| facts.at(at).mode.uses_stack());
        matters.then_some(())?;
        let message = format!(
            "this path has {} on the stack, but joins one that has {present}",
            count(arriving, "byte")
        );
        facts
            .warn(from, Kind::UnbalancedStack, message)
            .related(facts, to, "they join here")
            .related(
                facts,
                flow.graph
                    .sources(to)
                    .take(8)
                    .find(|&at| at != from && facts.operation(at).jumps()),
                "the other path comes from here",
            )
            .help("pop on every path what is pushed on it")
    };
    let suspect = suspect.related(facts, push, "this push is not undone");
    Some(with_culprits(facts, suspect, push).about_frame(facts))
}

/// Points at the CALL that a push was for, and at an ADDSP after it that pops another amount.
fn with_culprits(facts: &Facts, suspect: Suspect, push: Option<usize>) -> Suspect {
    let (graph, Some(push)) = (&facts.flow.graph, push) else {
        return suspect;
    };
    let call = graph
        .straight_after(push)
        .take(8)
        .find(|&at| graph.nodes[at].is_call)
        .filter(|_| {
            facts.flow.depths.at(push) > Some(0)
                || facts.flow.graph.nodes[push]
                    .next
                    .is_some_and(|at| graph.nodes[at].is_call)
        });
    let pop = call.and_then(|call| {
        graph
            .straight_after(call)
            .take(4)
            .find(|&at| facts.operation(at).moves_sp())
    });
    match pop.filter(|&pop| growth(facts.at(pop)).map(|bytes| -bytes) != growth(facts.at(push))) {
        Some(pop) => suspect.related(facts, pop, "this does not match it"),
        None => suspect.related(facts, call, "nothing pops it after this CALL"),
    }
}

fn at_return(facts: &Facts, index: usize) -> Option<Suspect> {
    let flow = facts.flow;
    let id = flow
        .routines
        .owner(index)
        .filter(|&id| id != MAIN && facts.operation(index) == Operation::Return)?;
    let left = Some(flow.depths.at(index)? + flow.depths.own_pops[id].unwrap_or(0))
        .filter(|&left| left != 0)?;
    let bytes = count(left.abs(), "byte");
    let pop = flow
        .graph
        .straight_before(index)
        .next()
        .filter(|&at| growth(facts.at(at)).is_some_and(|bytes| bytes < 0));
    let suspect = if left > 0 {
        let suspect = facts.warn(
            index,
            Kind::UnbalancedStack,
            format!("RET finds {bytes} still on the stack, on top of the return address"),
        );
        let push = flow.depths.pushes_at(index).next().map(|push| push.site);
        let suspect = suspect
            .related(facts, push, "this push is not undone")
            .related(facts, pop, "this pops too little");
        let suspect = with_culprits(facts, suspect, push);
        suspect
            .help(format!("pop them first, with `ADDSP {left},i`"))
            .fix(
                facts
                    .program
                    .insert_before(facts.at(index), "ADDSP", &format!("{left},i")),
            )
    } else {
        let suspect = facts.warn(
            index,
            Kind::UnbalancedStack,
            format!(
                "RET finds that {bytes} too many have been popped, so it misses the return address"
            ),
        );
        let body = flow.routines.all[id].body.iter().copied().take(256);
        let culprit = pop.or(body.clone().find(|&at| goes_negative(facts, at)));
        let push = body.clone().find(|&at| facts.operation(at).pushes());
        let uneven = body.clone().find(|&at| pops_more_than_pushed(facts, at));
        suspect
            .related(facts, uneven.or(culprit), "this pops too much")
            .related(
                facts,
                push.filter(|_| uneven.is_none() || uneven == pop),
                "this is what is pushed",
            )
            .related(
                facts,
                push.is_none().then_some(flow.routines.all[id].entry),
                "the routine starts with no SUBSP",
            )
            .related(
                facts,
                body.clone().find(|&at| moves_return_address(facts, at)),
                "this moves the return address elsewhere",
            )
            .help("make each ADDSP match its SUBSP")
    };
    Some(suspect.about_frame(facts))
}

fn moves_return_address(facts: &Facts, index: usize) -> bool {
    let load = facts
        .input(index)
        .and_then(|(_, held)| held.origin)
        .filter(|_| facts.operation(index).stores());
    load.and_then(|load| access(facts.program, &facts.flow.depths, load))
        .is_some_and(|it| it.position == 0)
}

/// Whether an ADDSP ends in the middle of an earlier push, or below them all.
fn pops_more_than_pushed(facts: &Facts, index: usize) -> bool {
    let depths = &facts.flow.depths;
    depths
        .at(index)
        .zip(growth(facts.at(index)))
        .is_some_and(|(depth, more)| {
            let is_past_top = depths
                .pushes_at(index)
                .next()
                .is_none_or(|push| depth + more < push.from);
            more < 0
                && is_past_top
                && !depths
                    .pushes_at(index)
                    .take(32)
                    .any(|push| push.from == depth + more)
        })
}

fn goes_negative(facts: &Facts, index: usize) -> bool {
    facts
        .flow
        .depths
        .at(index)
        .zip(growth(facts.at(index)))
        .is_some_and(|(depth, more)| depth >= 0 && depth + more < 0)
}

fn pops_too_much(facts: &Facts, index: usize) -> Option<Suspect> {
    (facts.flow.routines.owner(index) == Some(MAIN) && goes_negative(facts, index)).then_some(())?;
    let message = format!(
        "this pops more than the {} on the stack",
        count(facts.flow.depths.at(index)?, "byte")
    );
    let stops_next = facts.flow.graph.nodes[index]
        .next
        .is_none_or(|next| facts.operation(next) == Operation::Stop);
    let suspect = facts
        .warn(index, Kind::UnbalancedStack, message)
        .help("make each ADDSP match its SUBSP");
    Some(suspect.only_a_hint_if(stops_next).about_frame(facts))
}
