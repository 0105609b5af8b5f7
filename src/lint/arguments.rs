//! A local or an argument that is read before anything is stored in it.

use super::{Facts, Suspect, Topic};
use crate::flow::MAIN;
use crate::flow::cells::parameters;
use crate::flow::frames::{Access, access};
use crate::isa::{Mode, Register, Width};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for (id, frame) in facts.flow.frames.all.iter().enumerate() {
        let reads = frame
            .accesses
            .iter()
            .filter(|access| !access.writes && !access.is_indexed);
        found.extend(
            reads
                .filter(|access| access.position < 0)
                .find_map(|access| unset_local(facts, access)),
        );
        if id != MAIN {
            let is_needed = |it: &&Access| {
                !it.writes
                    && !it.is_indexed
                    && facts.cells.is_unset(facts.flow, it.at, it.end() - 1)
            };
            let needed: Vec<&Access> = parameters(facts.flow, id).filter(is_needed).collect();
            let callers = facts.flow.routines.all[id].callers.iter();
            found.extend(callers.filter_map(|&call| {
                needed
                    .iter()
                    .find_map(|read| unset_argument(facts, id, call, read))
            }));
        }
    }
}

fn unset_local(facts: &Facts, access: &Access) -> Option<Suspect> {
    let (flow, at) = (facts.flow, access.at);
    facts
        .cells
        .is_unset(flow, at, access.end() - 1)
        .then_some(())?;
    let name = if facts.at(at).symbol().is_some() {
        facts.operand(at)
    } else {
        facts.written(at)
    };
    let is_below_sp = access.position < -flow.depths.at(at)?;
    let push = flow
        .depths
        .pushes_at(at)
        .take(32)
        .find(|push| -push.to <= access.position && access.position < -push.from);
    let call = flow
        .graph
        .straight_before(at)
        .take(8)
        .find(|&before| flow.graph.nodes[before].is_call);
    let suspect = if access.width == Width::Word && !facts.cells.is_unset(flow, at, access.position)
    {
        let suspect = facts.warn(
            at,
            Kind::WidthMismatch,
            format!("`{name}` is read as a word, but only its high byte has been stored"),
        );
        suspect.help("store it with STWA, or read it with LDBA")
    } else if let Some(call) = call.filter(|_| {
        is_below_sp || push.is_some_and(|push| flow.frames.call_prepared_by(push.site) == call)
    }) {
        let suspect = facts.warn(
            at,
            Kind::UninitializedRead,
            format!("`{name}` holds no result: the routine stores nothing there"),
        );
        suspect
            .related(facts, call, "after this CALL")
            .help("check the offset of the result, here and in the routine")
            .about(
                flow.routines
                    .callees(&flow.graph, call)
                    .next()
                    .map(Topic::Frame),
            )
    } else {
        let is_number = facts.at(at).symbol().is_none() && facts.at(at).mode == Mode::Stack;
        let suspect = facts.warn(
            at,
            Kind::UninitializedRead,
            format!("`{name}` is read before anything is stored in it"),
        );
        let suspect = suspect.related(
            facts,
            push.map(|push| push.site),
            "this reserves it, but does not give it a value",
        );
        suspect.help(if is_number {
            "store a value first; for the number itself, use mode `i`"
        } else {
            "store a value first; the stack holds whatever earlier calls left there"
        })
    };
    Some(suspect.about_symbol(facts).about_frame(facts))
}

fn unset_argument(facts: &Facts, id: usize, call: usize, read: &Access) -> Option<Suspect> {
    let flow = facts.flow;
    let (position, last) = (
        read.position - 2 - flow.depths.at(call)?,
        i32::from(read.width.bytes()) - 1,
    );
    (position < 0 && flow.graph.jumps(call).len() == 1).then_some(())?;
    // An old argument may be used again on purpose, but not after a new one has been loaded for nothing.
    let loaded = facts
        .values
        .before(call, Register::A)
        .writer
        .filter(|&load| facts.is_dead(load) || is_dropped(facts, load, call));
    let (routine, name) = (facts.routine_name(id), facts.written(read.at));
    let message = if facts.cells.is_unset(flow, call, position + last) {
        format!("{routine} reads `{name}`, but nothing has been stored there for this call")
    } else if loaded.is_some() && facts.cells.is_reused(flow, call, position) {
        format!("no argument was stored for this call, so {routine} gets the last one again")
    } else {
        return None;
    };
    let suspect = facts
        .warn(call, Kind::ArgumentNotStored, message)
        .related(facts, read.at, "read here")
        .related(facts, loaded, "this value is never stored");
    let mut before = flow
        .graph
        .straight_before(call)
        .take(16)
        .take_while(|&at| !facts.operation(at).jumps());
    let is_stray = |at: &usize| {
        let cell = access(facts.program, &flow.depths, *at)
            .filter(|it| it.writes && facts.at(*at).symbol().is_none());
        let shift = 2 + flow.depths.at(call).unwrap_or(0);
        cell.is_some_and(|cell| {
            parameters(flow, id).all(|it| it.writes || it.position - shift != cell.position)
        })
    };
    let suspect = suspect.related(facts, before.find(is_stray), "this stores to another cell");
    let offset = position + flow.depths.at(call)? - flow.frames.parameter_bytes(call);
    Some(
        suspect
            .help(format!("store it before the SUBSP, at `{offset},s`"))
            .about_frame(facts)
            .about(Topic::Frame(id)),
    )
}

/// Whether A goes unread from `load` to the CALL, and the routine does not take it.
fn is_dropped(facts: &Facts, load: usize, call: usize) -> bool {
    let (flow, a) = (facts.flow, crate::isa::Parts::low(Register::A));
    facts.mnemonic(load).starts_with("LD")
        && !flow.graph.nodes[load].is_call
        && load < call
        && !flow.liveness.after(&flow.graph, load).reads.meets(a)
}
