//! An offset that misses the cell it is meant for.

use std::collections::HashSet;

use super::{Facts, Suspect, Topic};
use crate::asm::Field;
use crate::diagnostic::Fix;
use crate::flow::MAIN;
use crate::flow::frames::Access;
use crate::isa::{Mode, Width};
use crate::lint::Kind;
use crate::text::count;

/// How many pushes and callers are looked at for one access.
const MOST_LOOKED_AT: usize = 32;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for (id, frame) in facts.flow.frames.all.iter().enumerate() {
        let stored_words = frame
            .accesses
            .iter()
            .filter(|it| it.width == Width::Word && it.writes && !it.is_indexed);
        let words: HashSet<i32> = stored_words.map(|it| it.position).collect();
        let first =
            |lint: &dyn Fn(&Access) -> Option<Suspect>| frame.accesses.iter().find_map(lint);
        let suspect = first(&|access| return_address(facts, id, access))
            .or_else(|| first(&|access| outside(facts, id, access)))
            .or_else(|| first(&|access| against_tags(facts, id, access)))
            .or_else(|| first(&|access| straddles(facts, access, &words)));
        found.extend(suspect.map(|suspect| suspect.about_frame(facts).about_symbol(facts)));
    }
}

/// Gives the operand's `.EQUATE`, or the number itself, a new value.
fn with_offset(facts: &Facts, at: usize, offset: i32) -> Fix {
    match facts.program.definition_of(facts.at(at)) {
        Some(equate) => facts
            .program
            .rewrite(equate, ".EQUATE", &offset.to_string()),
        None => facts.program.rewrite(
            facts.at(at),
            facts.mnemonic(at),
            &format!("{offset},{}", facts.at(at).mode),
        ),
    }
}

fn return_address(facts: &Facts, id: usize, access: &Access) -> Option<Suspect> {
    let (flow, at) = (facts.flow, access.at);
    let routine = &flow.routines.all[id];
    let is_hit = access.position < 2
        && access.end() > 0
        && !(access.is_indexed && facts.at(at).symbol().is_none());
    (is_hit
        && id != MAIN
        && flow.depths.own_pops[id].is_none()
        && flow.graph.nodes[routine.entry].can_return)
        .then_some(())?;
    let (operand, depth, call) = (
        facts.written(at),
        flow.depths.at(at)?,
        *routine.callers.first()?,
    );
    let suspect = if access.writes {
        facts.warn(
            at,
            Kind::ReturnAddressOverwritten,
            format!("`{operand}` is the return address, so after this store RET will go astray"),
        )
    } else {
        facts.warn(
            at,
            Kind::ReadsReturnAddress,
            format!("`{operand}` is the return address, not a parameter"),
        )
    };
    let suspect = suspect
        .defined(facts)
        .related(facts, call, "this CALL pushes it");
    Some(match flow.depths.at(call) {
        Some(0) => suspect.help("reserve a local with SUBSP before using it"),
        _ => suspect
            .help(format!(
                "the return address takes the 2 bytes after the locals: the nearest parameter is at offset {}",
                depth + 2
            ))
            .fix((flow.frames.all[id].reach == 0 && !access.writes).then(|| with_offset(facts, at, depth + 2))),
    })
}

fn outside(facts: &Facts, id: usize, access: &Access) -> Option<Suspect> {
    let (flow, at, operand) = (facts.flow, access.at, facts.written(access.at));
    let routine = &flow.routines.all[id];
    if access.is_indexed && facts.at(at).symbol().is_none() {
        return None;
    } else if id == MAIN {
        let depth = flow
            .depths
            .at(at)
            .filter(|_| access.end() > 0 && routine.callers.is_empty())?;
        let message = format!(
            "no SUBSP has reserved `{operand}`: it lies above the {} on the stack",
            count(depth.max(0), "byte")
        );
        let suspect = facts
            .warn(at, Kind::OutsideFrame, message)
            .defined(facts)
            .related(
                facts,
                flow.depths.pushes_at(at).next().map(|it| it.site),
                "the last push",
            );
        return Some(suspect.help(format!(
            "reserve {} with SUBSP first, or check the offset and the mode",
            count(depth + access.end(), "byte")
        )));
    }
    // Past the caller's own return address lie its parameters, which a helper may reach on purpose.
    let is_beyond = |&call: &usize| {
        let depth = flow.depths.at(call)?;
        let is_hit = access.end() - 2 > depth
            && (flow.routines.owner(call) == Some(MAIN) || access.position - 2 < depth + 2);
        let is_named_elsewhere = || {
            let pushed: i32 = flow
                .depths
                .pushes_at(call)
                .take(MOST_LOOKED_AT)
                .filter(|push| push.from > 0)
                .map(|push| push.to - push.from)
                .sum();
            let name = facts.program.operand_name(facts.at(at));
            let cells: Vec<_> = tagged_cells(facts, call).collect();
            pushed > 0
                && access.position - 2 >= pushed
                && name.is_some_and(|name| {
                    facts.program.tags.types.contains_key(name)
                        && !cells.is_empty()
                        && cells.iter().all(|(_, _, cell)| cell.name != name)
                })
        };
        (is_hit || is_named_elsewhere()).then(|| flow.frames.parameter_bytes(call).min(depth))
    };
    let callers = routine
        .callers
        .get(..routine.callers.len().min(MOST_LOOKED_AT))
        .filter(|_| access.position >= 2 && !routine.is_shared)?;
    let most = callers
        .iter()
        .map(is_beyond)
        .collect::<Option<Vec<i32>>>()?
        .into_iter()
        .max()?;
    let message = format!(
        "`{operand}` lies beyond the {} of arguments that {} is given",
        count(most.max(0), "byte"),
        facts.routine_name(id)
    );
    let suspect = facts
        .warn(at, Kind::OutsideFrame, message)
        .defined(facts)
        .related(facts, callers[0], "called from here");
    let push = flow
        .graph
        .straight_before(callers[0])
        .take(8)
        .find(|&at| facts.operation(at).pushes());
    Some(
        suspect
            .related(facts, push, "this pushes the arguments")
            .help("check the offset, and the SUBSP before the CALL")
            .about(flow.routines.owner(callers[0]).map(Topic::Frame)),
    )
}

/// The cells that trace tags put on the stack before an instruction: each one's SUBSP, position and type.
pub fn tagged_cells<'f>(
    facts: &'f Facts,
    index: usize,
) -> impl Iterator<Item = (usize, i32, &'f Field)> {
    let (tags, depth) = (
        &facts.program.tags,
        facts.flow.depths.at(index).unwrap_or(i32::MIN),
    );
    facts
        .flow
        .depths
        .pushes_at(index)
        .take(MOST_LOOKED_AT)
        .flat_map(move |push| {
            let cells = tags
                .pushes
                .get(&facts.at(push.site).address())
                .map(|cells| tags.fields(cells))
                .unwrap_or_default();
            let placed =
                cells
                    .iter()
                    .take(4 * MOST_LOOKED_AT)
                    .scan(-push.from, move |position, cell| {
                        *position -= i32::from(cell.ty.len());
                        Some((push.site, *position, cell))
                    });
            placed.filter(move |&(_, position, _)| -position <= depth)
        })
}

fn against_tags(facts: &Facts, id: usize, access: &Access) -> Option<Suspect> {
    let (flow, at) = (facts.flow, access.at);
    let name = facts.program.operand_name(facts.at(at))?;
    let named = |index: usize, shift: i32| {
        tagged_cells(facts, index)
            .filter(move |(_, _, cell)| cell.name == name)
            .map(move |(site, position, _)| (site, position + shift))
    };
    let callers = flow.routines.all[id].callers.iter().take(MOST_LOOKED_AT);
    let from_callers = callers.flat_map(|&call| named(call, flow.depths.at(call).unwrap_or(0) + 2));
    let places: Vec<(usize, i32)> = named(at, 0).chain(from_callers).collect();
    let &(site, position) = places.first().filter(|_| {
        places
            .iter()
            .all(|&(_, position)| position != access.position)
    })?;
    let (depth, written) = (flow.depths.at(at)?, facts.at(at).value as i16);
    let message = format!(
        "`{name}` is {written}, but the trace tags put it at offset {} here",
        position + depth
    );
    let later = flow
        .depths
        .pushes_at(at)
        .next()
        .filter(|push| push.site != site && push.from > 0);
    let suspect = facts
        .warn(at, Kind::TagMismatch, message)
        .defined(facts)
        .related(facts, site, "these tags describe the frame");
    Some(match later {
        Some(push) => suspect
            .related(facts, push.site, "this has moved SP since")
            .help("every SUBSP shifts the offsets until its ADDSP"),
        None => suspect
            .help("change the .EQUATE, or the tags")
            .fix(with_offset(facts, at, position + depth)),
    })
}

fn straddles(facts: &Facts, access: &Access, words: &HashSet<i32>) -> Option<Suspect> {
    let at = access.at;
    (access.width == Width::Word && !access.is_indexed && !access.writes).then_some(())?;
    let tags = &facts.program.tags;
    let in_cell = |position: i32| {
        tagged_cells(facts, at).find_map(|(_, start, cell)| {
            tags.cell_in(&cell.ty, u16::try_from(position - start).ok()?)
        })
    };
    let is_astride = match in_cell(access.position) {
        Some((_, inner)) => inner == 1 && !words.contains(&access.position),
        None => {
            words.contains(&(access.position - 1))
                && !words.contains(&access.position)
                && facts.flow.depths.at(at)? + access.position > 0
                && access.position < 0
        }
    };
    // Half a word is taken on purpose by masking it.
    let is_masked = || {
        facts.flow.graph.nodes[at]
            .next
            .is_some_and(|next| facts.mnemonic(next).starts_with("AND"))
    };
    (is_astride && !is_masked()).then_some(())?;
    let (operand, is_number) = (
        facts.operand(at),
        facts.at(at).symbol().is_none() && facts.at(at).mode == Mode::Stack,
    );
    let suspect = facts.warn(
        at,
        Kind::StraddlesCells,
        format!(
            "`{}` starts in the middle of a word, so it takes half of each of two cells",
            facts.written(at)
        ),
    );
    let help = if is_number {
        format!("for the number itself, write `{operand},i`")
    } else {
        "a word takes 2 bytes: check the offset".into()
    };
    Some(
        suspect
            .defined(facts)
            .help(help)
            .fix(facts.with_mode(at, Mode::Immediate).filter(|_| is_number)),
    )
}
