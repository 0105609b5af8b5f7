//! Names of cells on the stack that have slipped: two on one cell, or one on two cells.

use std::collections::HashMap;

use super::{Facts, Suspect, Topic};
use crate::flow::frames::Access;
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for frame in &facts.flow.frames.all {
        let named = || {
            frame
                .accesses
                .iter()
                .filter_map(|access| Some((facts.at(access.at).definition()?, access)))
        };
        let suspect = moved(facts, named()).or_else(|| shared(facts, named()));
        found.extend(suspect.map(|suspect| suspect.about_frame(facts).about_symbol(facts)));
    }
}

/// A name is read after SP has moved, so it reaches another cell than the one that it was stored in or read from.
fn moved<'a>(facts: &Facts, named: impl Iterator<Item = (usize, &'a Access)>) -> Option<Suspect> {
    let (flow, mut last) = (facts.flow, HashMap::new());
    named.into_iter().find_map(|(name, access)| {
        let before: &Access = last
            .insert(name, access)
            .filter(|it| it.position != access.position && !access.writes)?;
        let (was, is) = (flow.depths.at(before.at)?, flow.depths.at(access.at)?);
        // Its old cell must still be there, and must not be one that a routine was handed.
        let is_own = before.position >= -is && before.position >= -was && !facts.is_in_call(before);
        (is_own && !facts.is_result(access)).then_some(())?;
        let (operand, offset) = (facts.operand(access.at), before.position + is);
        let message = format!(
            "SP has moved, so `{operand}` is now at offset {offset}, not {}",
            before.position + was
        );
        let moves = (before.at..access.at)
            .rev()
            .take(64)
            .filter(|&at| facts.at(at).operation().is_some_and(|it| it.moves_sp()));
        let suspect = facts.warn(access.at, Kind::OutsideFrame, message).related(
            facts,
            before.at,
            "it is here before",
        );
        let suspect = moves.take(2).fold(suspect, |suspect, at| {
            suspect.related(facts, at, "this moves SP")
        });
        let call = (before.at..access.at)
            .rev()
            .take(64)
            .find(|&at| flow.graph.nodes[at].is_call);
        Some(
            suspect
                .related(facts, call, "pop what is pushed for this CALL")
                .help("every SUBSP shifts the offsets until its ADDSP"),
        )
    })
}

/// A store by one name lies between a store and a read by another, on the same cell.
fn shared<'a>(facts: &Facts, named: impl Iterator<Item = (usize, &'a Access)>) -> Option<Suspect> {
    let (mut latest, mut seen) = (HashMap::new(), HashMap::new());
    named
        .filter(|(_, access)| !access.is_indexed)
        .find_map(|(name, access)| {
            let was_stored = if access.writes {
                seen.insert(name, access.position)
            } else {
                seen.get(&name).copied()
            };
            if access.writes {
                latest.insert(access.position, (name, access));
                return None;
            }
            let &(other, store) = latest
                .get(&access.position)
                .filter(|it| it.0 != name && it.1.width == access.width)?;
            let is_straight = facts.flow.graph.nodes[store.at].next.is_some()
                && (store.at..access.at)
                    .take(64)
                    .all(|at| facts.at(at).operation().is_none_or(|it| it.falls_through()));
            let is_equal = facts.at(name).value == facts.at(other).value;
            (was_stored == Some(access.position) && is_straight && is_equal && access.position < 0)
                .then_some(())?;
            let (one, two) = (facts.operand(access.at), facts.operand(store.at));
            let message = format!(
                "`{one}` and `{two}` are the same cell, so this reads what was stored in `{two}`"
            );
            let suspect = facts
                .warn(access.at, Kind::StraddlesCells, message)
                .related(facts, store.at, "stored here");
            Some(
                suspect
                    .defined(facts)
                    .related(facts, other, format!("`{two}` is defined here"))
                    .help("give each local its own offset: a word takes 2 bytes")
                    .about(Topic::Symbol(other)),
            )
        })
}
