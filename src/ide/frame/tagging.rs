//! Writes the trace tags that the numbers call for.
//!
//! ```pep
//! sum: .EQUATE 2     ;gets #2d
//! p:   .EQUATE 0     ;gets #2h, if it is used with `sf`
//! f:   SUBSP   4,i   ;gets #sum #p, and the ADDSP #p #sum
//! ```
//!
//! It changes only comments. It takes the whole program, because once there is
//! one tag, the assembler warns of every SUBSP that has none.

use std::collections::{BTreeMap, BTreeSet};

use super::FrameRefusal;
use super::comments::{append, retag, tagged_names};
use super::stacks::{Stacks, TaggedPush};
use super::uses::{Manner, RETURN_ADDRESS, StackUse};
use crate::diagnostic::Edit;

/// The uses of the name that starts at some byte of a push.
struct NamedBytes {
    equate: usize,
    is_parameter: bool,
    uses: Vec<StackUse>,
}

/// By the push, and then by where in it they start.
type Names = BTreeMap<usize, BTreeMap<i32, NamedBytes>>;

pub fn edits(stacks: &Stacks) -> Result<Vec<Edit>, FrameRefusal> {
    let program = stacks.program;
    for (routine, own) in stacks.flow.routines.all.iter().enumerate() {
        let moves_sp = |at: &usize| {
            stacks
                .statement(*at)
                .operation()
                .is_some_and(|it| it.moves_sp())
        };
        if own.body.iter().any(moves_sp) {
            stacks.require(routine)?;
        }
    }

    let names = names_in_use(stacks);
    let mut formats = BTreeMap::new();
    let mut tags: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    let mut edits = Vec::new();
    for (&site, push) in &stacks.pushes {
        let wanted = tags_for(stacks, push, names.get(&site), &mut formats)?;
        if wanted != push.names {
            edits.extend(retag(program, stacks.statement(site), "push", &wanted));
        }
        tags.insert(site, wanted);
    }

    for (&pop, popped) in &stacks.pops {
        let lowest_first = popped.iter().flat_map(|site| tags[site].iter().rev());
        let wanted: Vec<&str> = lowest_first.copied().collect();
        let written = tagged_names(program, stacks.statement(pop));
        if !written.iter().all(|name| wanted.contains(name)) {
            let line = stacks.line(pop);
            return Err(FrameRefusal::TagsDisagree { line });
        }
        if BTreeSet::from_iter(&written) != BTreeSet::from_iter(&wanted) {
            edits.extend(retag(program, stacks.statement(pop), "pop", &wanted));
        }
    }

    for (equate, FormatTag { role, tag }) in formats {
        edits.push(append(program, stacks.statement(equate), role, &tag));
    }
    Ok(edits)
}

fn names_in_use(stacks: &Stacks) -> Names {
    let mut names = Names::new();
    let mut note = |at: usize, mut offset: i32, used: StackUse, equate: usize| {
        let is_parameter = at != used.at;
        for push in stacks.at(at) {
            if (0..push.written_size).contains(&offset) {
                let fresh = NamedBytes {
                    equate,
                    is_parameter,
                    uses: Vec::new(),
                };
                let named = names.entry(push.site).or_default().entry(offset);
                named.or_insert(fresh).uses.push(used);
            }
            offset -= push.written_size;
        }
    };

    for (routine, own) in stacks.flow.routines.all.iter().enumerate() {
        for used in stacks.uses_in(routine) {
            let Some(equate) = used.equate else {
                continue;
            };
            note(used.at, used.offset, used, equate);

            let in_caller = used.offset - stacks.written_depth(used.at) - RETURN_ADDRESS;
            if in_caller >= 0 {
                for &call in &own.callers {
                    note(call, in_caller, used, equate);
                }
            }
        }
    }
    names
}

/// What an `.EQUATE` is to get.
#[derive(Clone)]
struct FormatTag {
    role: &'static str,
    tag: String,
}

/// The names for a push, highest first. Adds to `formats` for those that have no type.
fn tags_for<'p>(
    stacks: &Stacks<'p>,
    push: &TaggedPush<'p>,
    names: Option<&BTreeMap<i32, NamedBytes>>,
    formats: &mut BTreeMap<usize, FormatTag>,
) -> Result<Vec<&'p str>, FrameRefusal> {
    let line = stacks.line(push.site);
    let has_all_tags = !push.known_cells().is_empty() && push.tagged_size() == push.written_size;
    if has_all_tags {
        return Ok(push.names.clone());
    }

    let mut wanted = Vec::new();
    let mut end = push.written_size;
    for (&start, named) in names.into_iter().flatten().rev() {
        let name = stacks.name(named.equate);
        if !name.chars().all(|c| c.is_ascii_alphanumeric()) {
            return Err(FrameRefusal::UnfitName { name: name.into() });
        }

        let size = end - start;
        match stacks.program.tags.types.get(name) {
            Some(ty) if ty.size == size as u32 => {}
            Some(ty) if ty.size < size as u32 => return Err(FrameRefusal::NamelessBytes { line }),
            Some(_) => return Err(FrameRefusal::TagsDisagree { line }),
            None => {
                let format = format_tag(named, size, name, line)?;
                let earlier = formats
                    .entry(named.equate)
                    .or_insert_with(|| format.clone());
                if earlier.tag != format.tag {
                    return Err(FrameRefusal::UnclearType { name: name.into() });
                }
            }
        }
        wanted.push(name);
        end = start;
    }

    if !push.names.iter().all(|name| wanted.contains(name)) {
        return Err(FrameRefusal::TagsDisagree { line });
    }
    if end != 0 {
        return Err(FrameRefusal::NamelessBytes { line });
    }
    Ok(wanted)
}

/// For a name that has `size` bytes before the next one.
fn format_tag(
    named: &NamedBytes,
    size: i32,
    name: &str,
    line: u32,
) -> Result<FormatTag, FrameRefusal> {
    let has = |manner: Manner| named.uses.iter().any(|used| used.manner == manner);
    let touched = named.uses.iter().map(|used| used.size);
    let widths = BTreeSet::from_iter(touched.filter(|&width| width > 0));

    let tag = match (Vec::from_iter(widths).as_slice(), has(Manner::Indexes)) {
        ([1], true) => format!("#1c{size}a"),
        ([2], true) if size % 2 == 0 => format!("#2d{}a", size / 2),
        ([2], false) if size == 2 && has(Manner::Follows) => "#2h".into(),
        // A byte may be taken from a word.
        ([] | [2] | [1, 2], false) if size == 2 => "#2d".into(),
        ([] | [1], false) if size == 1 => "#1c".into(),
        (&[width], false) if width < size && !has(Manner::TakesAddress) => {
            return Err(FrameRefusal::NamelessBytes { line });
        }
        _ => return Err(FrameRefusal::UnclearType { name: name.into() }),
    };

    let role = match (named.is_parameter, named.uses.first()) {
        (false, _) => "local variable",
        (true, Some(first)) if first.manner == Manner::Writes => "returned value",
        (true, _) => "formal parameter",
    };
    Ok(FormatTag { role, tag })
}
