//! The numbers by which a caller stores arguments and loads a result, when the
//! parameters have changed.
//!
//! ```pep
//! STWA  -4,s
//! SUBSP 4,i   ;push #result #new #n
//! CALL  f
//! ```
//!
//! That `-4` is `n` if it was written before `new` was added, and `new` if it
//! was written after. Both readings are tried against what the routine does
//! with its parameters. Unless just one result makes sense, nothing is changed.

use super::FrameRefusal;
use super::renumber::number_edit;
use super::stacks::{Stacks, TaggedCell, TaggedPush};
use super::uses::{Manner, RETURN_ADDRESS, StackUse};
use crate::diagnostic::Edit;

#[derive(Clone, Copy)]
struct Parameter {
    cell: TaggedCell,
    /// What the routine does with it first, if anything.
    first_use: Option<Manner>,
    is_written: bool,
    /// Where it starts in the push, under the reading that is being tried.
    start: i32,
}

impl Parameter {
    fn end(&self) -> i32 {
        self.start + self.cell.size
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.cell.equate != other.cell.equate
            && self.start < other.end()
            && other.start < self.end()
    }

    fn is_result(&self) -> bool {
        self.first_use == Some(Manner::Writes)
    }

    fn needs_an_argument(&self) -> bool {
        matches!(self.first_use, Some(Manner::Reads | Manner::Follows))
    }
}

pub fn edits(
    stacks: &Stacks,
    push: &TaggedPush,
    uses: &[StackUse],
) -> Result<Vec<Edit>, FrameRefusal> {
    let is_plain = |used: &&StackUse| {
        used.equate.is_none() && matches!(used.manner, Manner::Reads | Manner::Writes)
    };
    let odd_one = uses.iter().find(|used| !is_plain(used));
    let Some(callee) = Callee::of(stacks, push).filter(|_| odd_one.is_none()) else {
        let line = stacks.line(odd_one.or(uses.first()).map_or(push.site, |used| used.at));
        return Err(FrameRefusal::BareOffset { line });
    };

    let (old_size, new_size) = (push.written_size, push.tagged_size());
    let old_layout = callee.as_numbered(stacks, old_size);
    let if_old = old_layout.and_then(|layout| offsets_under(&layout, old_size, new_size, uses));
    let if_new = offsets_under(&callee.parameters, new_size, new_size, uses);

    // Offsets that were set by hand for a larger push would show by going past the old one.
    let passes_old_size =
        |used: &StackUse| used.offset + used.size > old_size || -used.offset > old_size;
    let may_be_new = new_size <= old_size || uses.iter().any(passes_old_size);
    let offsets = match (if_old, if_new) {
        (Some(old), Some(new)) if old == new => old,
        (Some(old), None) => old,
        (None, Some(new)) if may_be_new => new,
        _ => {
            let line = stacks.line(push.site);
            return Err(FrameRefusal::UnclearArguments { line });
        }
    };

    let edit = |(used, offset): (&StackUse, i32)| number_edit(stacks, used.at, offset);
    Ok(uses.iter().zip(offsets).filter_map(edit).collect())
}

/// What the routine that a push is made for does with it.
struct Callee {
    /// Where the tags put them.
    parameters: Vec<Parameter>,
    /// The bytes between its SP and the push, by the numbers as they stand.
    written_distance: i32,
}

impl Callee {
    /// Nothing unless the push holds the arguments of one routine, which names some of them.
    fn of(stacks: &Stacks, push: &TaggedPush) -> Option<Self> {
        let flow = stacks.flow;
        let call = stacks.call_after(push.site)?;
        let mut uses = stacks.uses_in(flow.routines.only_callee(&flow.graph, call)?);
        uses.retain(|used| {
            used.equate
                .is_some_and(|equate| push.cell(equate).is_some())
        });
        let written_distance = stacks.written_depth(uses.first()?.at) + RETURN_ADDRESS;

        let parameter = |&cell: &TaggedCell| {
            let own = || uses.iter().filter(|used| used.equate == Some(cell.equate));
            Parameter {
                cell,
                first_use: own().next().map(|used| used.manner),
                is_written: own().any(|used| used.manner != Manner::Reads),
                start: cell.start,
            }
        };
        Some(Self {
            parameters: push.known_cells().iter().map(parameter).collect(),
            written_distance,
        })
    }

    /// The parameters where their `.EQUATE`s have them. A new one has no place
    /// there, or another's. Nothing if the new ones cannot be told from the old.
    fn as_numbered(&self, stacks: &Stacks, size: i32) -> Option<Vec<Parameter>> {
        let mut all = self.parameters.clone();
        for parameter in &mut all {
            parameter.start = stacks.value(parameter.cell.equate) - self.written_distance;
        }
        all.retain(|parameter| parameter.start >= 0);

        let mut layout = Vec::new();
        for parameter in &all {
            let is_used = parameter.first_use.is_some();
            let mut rivals = all.iter().filter(|other| parameter.overlaps(other));
            let has_rival = rivals.any(|rival| rival.first_use.is_some() || !is_used);
            match has_rival || parameter.end() > size {
                false => layout.push(*parameter),
                true if is_used => return None,
                true => {}
            }
        }
        Some(layout)
    }
}

/// The offsets that `uses` need, if they were written for `layout` in a push of
/// `size` bytes. Nothing if they would not have made a working call.
fn offsets_under(
    layout: &[Parameter],
    size: i32,
    new_size: i32,
    uses: &[StackUse],
) -> Option<Vec<i32>> {
    let mut offsets = Vec::new();
    let mut stored = Vec::new();

    for used in uses {
        // Below SP the push is yet to be made or has been popped, so offsets count from its top.
        let (old_base, new_base) = if used.offset < 0 {
            (size, new_size)
        } else {
            (0, 0)
        };
        let start = old_base + used.offset;
        let holds = |it: &&Parameter| it.start <= start && start + used.size <= it.end();
        let parameter = layout.iter().find(holds)?;

        let makes_sense = match used.manner {
            Manner::Writes => !parameter.is_result(),
            _ => parameter.is_written,
        };
        if !makes_sense {
            return None;
        }
        if used.manner == Manner::Writes {
            stored.push(parameter.cell.equate);
        }
        offsets.push(parameter.cell.start + (start - parameter.start) - new_base);
    }

    let is_left_unset =
        |it: &Parameter| it.needs_an_argument() && !stored.contains(&it.cell.equate);
    (!layout.iter().any(is_left_unset)).then_some(offsets)
}
