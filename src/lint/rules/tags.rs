//! An offset that disagrees with the cells of its frame: those that the trace tags describe, or
//! that are stored in.

use std::collections::HashSet;

use super::Lint;
use super::names::is_result;
use crate::isa::{Compute, Mode, Width};
use crate::lint::Kind;
use crate::lint::facts::{Access, Line, Routine};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Access(against_the_tags),
    Lint::Routine(straddles_cells),
];

/// How many callers of one routine are looked at.
const MOST_CALLERS: usize = 32;

/// Where the trace tags of one SUBSP put a name.
struct TaggedPlace<'f> {
    push: Line<'f>,
    position: i32,
}

/// A name's `.EQUATE` is not where the trace tags put it.
///
/// ```pep
/// wide: .EQUATE 0      ;#2d, and should be 2
/// high: .EQUATE 0      ;#2d
///       SUBSP 4,i      ;push #wide #high
///       DECI wide,s
/// ```
///
/// Quiet if any SUBSP, of the routine or of a caller, has it in the right place.
fn against_the_tags(access: Access) -> Option<Suspect> {
    let at = access.at;
    at.offset_type()?;
    let places = tagged_places(at)?;
    let place = places.first()?;
    if places.iter().any(|it| it.position == access.position) {
        return None;
    }

    let offset = place.position + at.depth()?;
    let (name, value) = (at.operand(), at.value() as i16);
    let message = format!("`{name}` is {value}, but the trace tags put it at offset {offset} here");
    let suspect = Suspect::warning(at, Kind::TagMismatch, message)
        .with_definition(at)
        .related(place.push, "these tags describe the frame")
        .covers_frame()
        .covers_symbol();

    let latest = at.pushes().next();
    match latest.filter(|push| push.site != place.push && push.from > 0) {
        Some(push) => Some(
            suspect
                .related(push.site, "this has moved SP since")
                .help("every SUBSP shifts the offsets until its ADDSP"),
        ),
        None => Some(
            suspect
                .help("change the .EQUATE, or the tags")
                .fix(at.with_offset(offset)),
        ),
    }
}

/// The places of the operand's name: among the routine's own cells, and then among those of its
/// callers.
fn tagged_places(at: Line) -> Option<Vec<TaggedPlace>> {
    let name = at.name()?;
    let callers = at.routine()?.callers().take(MOST_CALLERS);

    let mut places = Vec::new();
    for frame_at in [at].into_iter().chain(callers) {
        let is_own = places.is_empty() && frame_at == at;
        let shift = if is_own {
            0
        } else {
            frame_at.depth().unwrap_or(0) + 2
        };

        let cells = frame_at.tagged_cells().into_iter();
        places.extend(
            cells
                .filter(|cell| cell.field.name == name)
                .map(|cell| TaggedPlace {
                    push: cell.push,
                    position: cell.position + shift,
                }),
        );
    }
    Some(places)
}

/// A word is read from the middle of a cell.
///
/// ```pep
/// DECI 0,s
/// DECI 2,s
/// ADDA 1,s             ;should be 1,i
/// ```
///
/// Quiet if a word is stored at that very offset, by this routine or by the one that it has just
/// called. Quiet too if the value is masked, which takes one byte on purpose.
fn straddles_cells(routine: Routine) -> Option<Suspect> {
    let words = || {
        let accesses = routine.accesses();
        accesses.filter(|it| it.width == Width::Word && !it.is_indexed)
    };
    let stored: HashSet<i32> = words()
        .filter(|it| it.writes)
        .map(|it| it.position)
        .collect();

    let is_masked = |at: Line| at.next().is_some_and(|next| next.does(Compute::And));
    let mut reads = words().filter(|it| !stored.contains(&it.position) && !is_masked(it.at));
    let at = reads
        .find(|&read| starts_inside_a_word(read, &stored) && !is_result(read))?
        .at;

    let is_number = !at.is_named() && at.mode() == Mode::Stack;
    let help = if is_number {
        format!("for the number itself, write `{},i`", at.operand())
    } else {
        "a word takes 2 bytes: check the offset".into()
    };
    let operand = at.written();
    let message = format!(
        "`{operand}` starts in the middle of a word, so it takes half of each of two cells"
    );
    let suspect = Suspect::warning(at, Kind::StraddlesCells, message)
        .with_definition(at)
        .help(help)
        .fix_if(is_number, at.with_mode(Mode::Immediate))
        .covers_frame()
        .covers_symbol();
    Some(suspect)
}

/// By the trace tags if they cover the place, and else by the positions at which words are
/// `stored`.
fn starts_inside_a_word(read: Access, stored: &HashSet<i32>) -> bool {
    let tags = &read.at.facts.program.tags;
    for cell in read.at.tagged_cells() {
        let Ok(offset) = u16::try_from(read.position - cell.position) else {
            continue;
        };
        if let Some((_, bytes_in)) = tags.cell_in(&cell.field.ty, offset) {
            return bytes_in == 1;
        }
    }

    let is_local = read.position < 0 && read.at.depth() > Some(-read.position);
    is_local && stored.contains(&(read.position - 1))
}
