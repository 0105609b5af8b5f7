//! Control that goes where it should not: into data, into an instruction, or out of a routine.

use std::collections::HashSet;

use super::{Facts, Suspect, Topic};
use crate::asm::Dot;
use crate::flow::MAIN;
use crate::flow::graph::Landing;
use crate::isa::{Address, Mode, Operation};
use crate::lint::Kind;

/// Searching on from each way out of a routine is bounded, so that a tangle costs no more than its size.
const MOST_SEARCHED: usize = 128;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let suspects =
        starts_in_data(facts)
            .into_iter()
            .chain(facts.flow.graph.reachable().filter_map(|index| {
                bad_target(facts, index).or_else(|| falls_into_data(facts, index))
            }))
            .chain(
                facts
                    .flow
                    .routines
                    .crossings
                    .iter()
                    .filter_map(|&(from, to)| crossing(facts, from, to)),
            )
            // A routine that was not called counts as part of the main program, where none of its offsets fit.
            .chain(return_without_call(facts).map(|suspect| suspect.about_frame(facts)))
            .chain((0..facts.flow.routines.all.len()).filter_map(|id| never_returns(facts, id)));
    found.extend(suspects.map(|suspect| suspect.about(Topic::Control)));
}

fn starts_in_data(facts: &Facts) -> Option<Suspect> {
    let Landing::Data(index) = Landing::at(facts.program, Address::ZERO) else {
        return None;
    };
    let code = facts
        .program
        .statements
        .iter()
        .position(|it| it.is_instruction())?;
    let main = facts
        .program
        .definition("main")
        .map_or(facts.at(code), |main| main);
    let fix = facts.program.label_of(main).map(|name| {
        let start = facts
            .program
            .source
            .span_of(&facts.program.source.line(facts.at(index).line)[..0]);
        crate::diagnostic::Fix::replace(
            format!("Insert `BR {name}`"),
            start,
            format!("         BR      {name}\n"),
        )
    });
    let suspect = facts.warn(
        index,
        Kind::ExecutesData,
        "the program starts at address 0, so this data is executed",
    );
    Some(
        suspect
            .related(facts, code, "the first instruction")
            .help("start the program with `BR main`, to jump over the data")
            .fix(fix),
    )
}

fn bad_target(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, name) = (facts.at(index), facts.operand(index));
    facts.operation(index).jumps().then_some(())?;
    Some(
        match (
            statement.mode,
            Landing::at(facts.program, Address(statement.value)),
        ) {
            (Mode::Immediate, Landing::Data(data)) if facts.at(data).is(Dot::Addrss) => facts
                .warn(
                    index,
                    Kind::ExecutesData,
                    format!("`{name}` is a table of addresses, which this would execute"),
                )
                .related(facts, data, "the table")
                .help("to jump through it, use mode `x`")
                .fix(facts.with_mode(index, Mode::Indexed)),
            // A zero is STOP.
            (Mode::Immediate, Landing::Data(data))
                if facts.at(data).is(Dot::Byte)
                    && facts.at(data).value == 0
                    && !facts.flow.usage.may_change(data) =>
            {
                return None;
            }
            (Mode::Immediate, Landing::Data(data)) => facts
                .warn(
                    index,
                    Kind::ExecutesData,
                    format!("`{name}` is data, which this would execute"),
                )
                .related(facts, data, "the data")
                .help("go to the label of an instruction"),
            (Mode::Immediate, Landing::Inside(hit)) => facts
                .warn(
                    index,
                    Kind::IntoAnInstruction,
                    format!(
                        "`{name}` lies inside an instruction, which starts at {}",
                        facts.at(hit).address()
                    ),
                )
                .related(facts, hit, "this one")
                .help("give the instruction a label, and go to that"),
            (Mode::Indexed, Landing::Code(hit)) if statement.definition() == Some(hit) => facts
                .warn(
                    index,
                    Kind::CodeAsVariable,
                    format!(
                        "mode `x` takes `{name}` for a table of addresses, but it is an instruction"
                    ),
                )
                .related(facts, hit, "the instruction")
                .help("a jump table is made of .ADDRSS lines"),
            _ => return None,
        },
    )
}

fn falls_into_data(facts: &Facts, index: usize) -> Option<Suspect> {
    let (flow, statement) = (facts.flow, facts.at(index));
    let node = &flow.graph.nodes[index];
    let comes_back = || {
        flow.graph.call_returns(index)
            && flow
                .routines
                .callees(&flow.graph, index)
                .all(|id| flow.depths.own_pops[id].is_none())
    };
    (node.next.is_none()
        && facts.operation(index).falls_through()
        && (!node.is_call || comes_back()))
    .then_some(())?;
    let last = if flow.routines.owner(index) == Some(MAIN) {
        "STOP"
    } else {
        "RET"
    };
    let fix = facts.program.insert_after(statement, last);
    let Landing::Data(data) = Landing::at(facts.program, statement.extent.end()) else {
        let suspect = facts.warn(
            index,
            Kind::ExecutesData,
            "this routine has no RET here, so it runs off the end of the program",
        );
        return (last == "RET").then(|| suspect.help("end it with RET").fix(fix));
    };
    // Zeros are STOP, so a program may end in them.
    let is_trailing = facts.program.statements[data..]
        .iter()
        .all(|it| !it.is_instruction());
    let is_zero = facts.program.bytes_of(facts.at(data)).first() == Some(&0);
    let is_unnamed = facts.at(data).label.is_none() && !facts.at(data).is(Dot::Ascii);
    if last == "STOP" && is_trailing && is_zero && is_unnamed {
        return None;
    }
    let suspect = facts.warn(
        index,
        Kind::ExecutesData,
        "after this instruction, control runs on into data",
    );
    let is_harmless = last == "STOP" && is_trailing && facts.at(data).is(Dot::Block);
    Some(
        suspect
            .related(facts, data, "this is executed")
            .help(format!("put {last} or BR before the data"))
            .fix(fix)
            .only_a_hint_if(is_harmless),
    )
}

fn crossing(facts: &Facts, from: usize, to: usize) -> Option<Suspect> {
    let (graph, routines) = (&facts.flow.graph, &facts.flow.routines);
    let (source, target) = (routines.owner(from)?, routines.owner(to)?);
    let (name, other) = (facts.routine_name(source), facts.routine_name(target));
    let falls = graph.nodes[from].next == Some(to);
    let is_entry = routines.all[target].entry == to && target != MAIN;
    if source == MAIN {
        graph.nodes[to].can_return.then_some(())?;
        let (how, help) = if falls {
            ("runs on into", "end the program with STOP")
        } else {
            ("branches to", "enter a routine with CALL")
        };
        let suspect = facts.warn(
            from,
            Kind::UnbalancedStack,
            format!("the main program {how} {other}, whose RET then has no CALL to return to"),
        );
        let fix = if falls {
            Some(facts.program.insert_after(facts.at(from), "STOP"))
        } else {
            as_call(facts, from)
        };
        return Some(
            suspect
                .related(
                    facts,
                    routines.all[target].returns.first().copied(),
                    "this RET",
                )
                .help(help)
                .fix(fix),
        );
    }
    let call = search(facts, to, |at| {
        routines.callees(graph, at).any(|id| id == source)
    });
    if falls && (is_entry || target == MAIN) {
        let suspect = facts.warn(
            from,
            Kind::LeavesByBranch,
            format!("{name} has no RET here, so it runs on into {other}"),
        );
        let suspect = suspect
            .related(facts, to, "this comes next")
            .help("end the routine with RET");
        let is_tail_call = is_entry
            && call.is_none()
            && facts
                .flow
                .depths
                .at(from)
                .zip(crate::flow::depth::growth(facts.at(from)))
                .is_none_or(|(depth, more)| depth + more == 0);
        return Some(
            suspect
                .fix(facts.program.insert_after(facts.at(from), "RET"))
                .only_a_hint_if(is_tail_call)
                .about_frame(facts),
        );
    }
    let resumes = routines.all[source]
        .callers
        .iter()
        .take(MOST_SEARCHED)
        .copied()
        .find(|&call| graph.nodes[call].next == Some(to));
    let only_leaves = search(facts, to, |at| {
        !matches!(facts.operation(at), Operation::Stop | Operation::Return)
            && !facts.operation(at).moves_sp()
    })
    .is_none();
    let call = call
        .or(resumes.filter(|_| !only_leaves))
        .filter(|_| !is_entry)?;
    Some(left_by_branch(facts, from, source, call))
}

fn left_by_branch(facts: &Facts, from: usize, routine: usize, call: usize) -> Suspect {
    let message = format!(
        "{} branches back into its caller, so its return address stays on the stack",
        facts.routine_name(routine)
    );
    let is_plain =
        facts.mnemonic(from) == "BR" && facts.at(from).value == facts.at(call).extent.end().0;
    facts
        .warn(from, Kind::LeavesByBranch, message)
        .related(facts, call, "called from here")
        .help("leave a routine with RET")
        .fix(is_plain.then(|| facts.program.rewrite(facts.at(from), "RET", "")))
        .about_frame(facts)
}

fn as_call(facts: &Facts, branch: usize) -> Option<crate::diagnostic::Fix> {
    let is_plain = facts.mnemonic(branch) == "BR" && facts.at(branch).mode == Mode::Immediate;
    is_plain.then(|| {
        facts.program.rewrite(
            facts.at(branch),
            "CALL",
            facts.program.operand_text(facts.at(branch)),
        )
    })
}

/// An instruction that passes `test`, among those that control reaches from `start` without a call.
fn search(facts: &Facts, start: usize, test: impl Fn(usize) -> bool) -> Option<usize> {
    let (mut waiting, mut seen) = (vec![start], HashSet::from([start]));
    while let Some(index) = waiting.pop().filter(|_| seen.len() < MOST_SEARCHED) {
        if test(index) {
            return Some(index);
        }
        waiting.extend(
            facts
                .flow
                .graph
                .successors(index)
                .take(MOST_SEARCHED)
                .filter(|&to| seen.insert(to)),
        );
    }
    None
}

fn return_without_call(facts: &Facts) -> Option<Suspect> {
    let (graph, main) = (&facts.flow.graph, facts.flow.routines.all.first()?);
    // An address that the program has pushed for itself makes RET a jump.
    let takes_code_address = || {
        graph.reachable().any(|at| {
            facts.at(at).mode == Mode::Immediate
                && !facts.operation(at).jumps()
                && facts
                    .program
                    .definition_of(facts.at(at))
                    .is_some_and(|it| it.is_instruction())
        })
    };
    let &ret = main
        .returns
        .first()
        .filter(|_| main.callers.is_empty() && !takes_code_address())?;
    let earlier = main
        .body
        .iter()
        .rev()
        .copied()
        .filter(|&at| at <= ret)
        .take(MOST_SEARCHED);
    let start = earlier.clone().find(|&at| {
        graph
            .sources(at)
            .all(|from| graph.nodes[from].next != Some(at) || !graph.nodes[from].is_reachable)
    });
    // What follows a BR that was meant as a CALL is never reached.
    let expects_return = |&at: &usize| {
        let after = Landing::at(facts.program, facts.at(at).extent.end()).code();
        at != main.entry
            && graph.nodes[at].can_return
            && facts.operation(at).jumps()
            && after.is_some_and(|after| {
                !graph.nodes[after].is_reachable && facts.at(after).label.is_none()
            })
    };
    let entering = |start| {
        graph
            .sources(start)
            .find(|&from| from != main.entry && graph.nodes[from].is_reachable)
    };
    let branch = main
        .body
        .iter()
        .copied()
        .find(expects_return)
        .or_else(|| start.and_then(entering));
    let help = "enter a routine with CALL, not by a branch or by running into it; end the program with STOP";
    Some(match branch {
        Some(branch) => facts
            .warn(
                branch,
                Kind::UnbalancedStack,
                "this branches to code that ends in RET, which then has no CALL to return to",
            )
            .related(facts, ret, "this RET")
            .help(help)
            .fix(as_call(facts, branch)),
        None => facts
            .warn(ret, Kind::UnbalancedStack, "RET has no CALL to return to")
            .help(help)
            .fix(facts.program.rewrite(facts.at(ret), "STOP", "")),
    })
}

/// A routine that takes over its caller's code, or that calls itself on every path.
fn never_returns(facts: &Facts, id: usize) -> Option<Suspect> {
    let (graph, routines) = (&facts.flow.graph, &facts.flow.routines);
    let routine = routines
        .all
        .get(id)
        .filter(|routine| id != MAIN && !graph.nodes[routine.entry].can_return)?;
    let call = *routine.callers.first()?;
    let after = Landing::at(facts.program, facts.at(call).extent.end()).code();
    let resumed = after.filter(|&after| {
        routines.owner(after) == Some(id)
            && after != routine.entry
            && routines.owner(call) != Some(id)
    });
    if let Some(from) = resumed.and_then(|after| {
        graph
            .sources(after)
            .find(|&from| from != call && routines.owner(from) == Some(id))
    }) {
        return Some(left_by_branch(facts, from, id, call));
    }
    let own_call = *routine
        .callers
        .iter()
        .find(|&&call| routines.owner(call) == Some(id))?;
    let can_stop = routine.is_shared
        || routine.body.iter().any(|&at| {
            graph.successors(at).next().is_none() && !graph.jumps(at).contains(&routine.entry)
        });
    let suspect = facts.warn(
        own_call,
        Kind::StackOverflow,
        format!(
            "{} calls itself and never returns, so the stack only grows",
            facts.routine_name(id)
        ),
    );
    Some(
        suspect
            .help("a recursion needs a base case that reaches RET; a loop needs BR, not CALL")
            .only_a_hint_if(can_stop),
    )
}
