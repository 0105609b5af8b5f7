//! What is on the stack at an instruction.
//!
//! An offset counts bytes from SP, as the program does. A position counts them from where SP was
//! when the routine was entered, so it stays the same when SP moves: locals are negative, the
//! return address is at 0, and the parameters start at 2.

use super::{Facts, Line};
use crate::asm::Field;
use crate::flow::{depth, frames};
use crate::isa::Width;

/// How many of the latest pushes are looked at, and how many trace tags of each.
const MOST_PUSHES: usize = 32;
const MOST_TAGS: usize = 128;

/// How many instructions on either side of a CALL may deal with its arguments and its results.
const LONGEST_CALL_SEQUENCE: usize = 12;

/// An instruction's use of the stack.
#[derive(Clone, Copy)]
pub struct Access<'f> {
    pub at: Line<'f>,
    pub position: i32,
    /// Of the cell itself, which for modes `sf` and `sfx` is a pointer.
    pub width: Width,
    pub writes: bool,
    /// X is added, so the position is only where an array starts.
    pub is_indexed: bool,
}

impl<'f> Access<'f> {
    pub(super) fn new(facts: &'f Facts<'f>, access: &frames::Access) -> Self {
        Self {
            at: facts.numbered(access.at),
            position: access.position,
            width: access.width,
            writes: access.writes,
            is_indexed: access.is_indexed,
        }
    }

    /// The position just past the cell.
    pub fn end(self) -> i32 {
        self.position + i32::from(self.width.bytes())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.position < other.end() && other.position < self.end()
    }

    /// Whether it reads one cell whose position is known.
    pub fn is_plain_read(self) -> bool {
        !self.writes && !self.is_indexed
    }

    /// A routine's access, with the position that the cell has for the caller at `call`.
    pub fn seen_from(self, call: Line) -> Option<Self> {
        let position = self.position - 2 - call.depth()?;
        Some(Self { position, ..self })
    }
}

/// A SUBSP whose bytes are still on the stack.
#[derive(Clone, Copy)]
pub struct Push<'f> {
    pub site: Line<'f>,
    /// The depths before and after it.
    pub from: i32,
    pub to: i32,
}

impl Push<'_> {
    pub fn holds(self, position: i32) -> bool {
        (-self.to..-self.from).contains(&position)
    }
}

/// A path that arrives at an instruction with another depth than the first one did.
#[derive(Clone, Copy)]
pub struct Conflict<'f> {
    pub from: Line<'f>,
    pub to: Line<'f>,
    pub arriving: i32,
    pub present: i32,
}

/// A cell that the trace tags of a SUBSP put on the stack.
#[derive(Clone, Copy)]
pub struct TaggedCell<'f> {
    pub push: Line<'f>,
    pub position: i32,
    pub field: &'f Field,
}

impl Facts<'_> {
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict<'_>> {
        self.flow.depths.conflicts.iter().map(|conflict| Conflict {
            from: self.numbered(conflict.from),
            to: self.numbered(conflict.to),
            arriving: conflict.arriving,
            present: conflict.present,
        })
    }
}

impl<'f> Line<'f> {
    /// How many bytes its routine has on the stack just before it, if that is known.
    pub fn depth(self) -> Option<i32> {
        self.facts.flow.depths.at(self.index)
    }

    /// The bytes that it adds to the stack, if that is known. ADDSP gives a negative number.
    pub fn growth(self) -> Option<i32> {
        depth::growth(self.statement)
    }

    pub fn depth_after(self) -> Option<i32> {
        Some(self.depth()? + self.growth()?)
    }

    pub fn moves_sp(self) -> bool {
        self.operation().moves_sp()
    }

    pub fn is_push(self) -> bool {
        self.operation().pushes()
    }

    pub fn is_pop(self) -> bool {
        self.growth().is_some_and(|bytes| bytes < 0)
    }

    /// The cell of the stack that its operand names.
    pub fn access(self) -> Option<Access<'f>> {
        if !self.mode().uses_stack() {
            return None;
        }
        let facts = self.facts;
        let access = frames::access(facts.program, &facts.flow.depths, self.index)?;
        Some(Access::new(facts, &access))
    }

    /// The pushes that are on the stack just before it, the latest first.
    pub fn pushes(self) -> impl Iterator<Item = Push<'f>> {
        let pushes = self.facts.flow.depths.pushes_at(self.index);
        pushes.take(MOST_PUSHES).map(move |push| Push {
            site: self.facts.numbered(push.site),
            from: push.from,
            to: push.to,
        })
    }

    /// The latest SUBSP whose bytes are on the stack just before it.
    pub fn last_push(self) -> Option<Self> {
        self.pushes().next().map(|push| push.site)
    }

    /// The cells that trace tags put on the stack just before it.
    pub fn tagged_cells(self) -> Vec<TaggedCell<'f>> {
        let tags = &self.facts.program.tags;
        let Some(depth) = self.depth() else {
            return Vec::new();
        };

        let mut cells = Vec::new();
        for push in self.pushes() {
            let Some(fields) = tags.pushes.get(&push.site.address()) else {
                continue;
            };
            let mut position = -push.from;
            for field in tags.fields(fields).iter().take(MOST_TAGS) {
                position -= i32::from(field.ty.len());
                cells.push(TaggedCell {
                    push: push.site,
                    position,
                    field,
                });
            }
        }

        // An ADDSP may have popped a part of a push.
        cells.retain(|cell| cell.position >= -depth);
        cells
    }

    /// Whether the byte at `position` has been given no value on any path to it.
    pub fn is_unset(self, position: i32) -> bool {
        let facts = self.facts;
        facts.cells.is_unset(facts.flow, self.index, position)
    }

    /// Whether the byte at `position` still holds the argument of an earlier call.
    pub fn is_reused(self, position: i32) -> bool {
        let facts = self.facts;
        facts.cells.is_reused(facts.flow, self.index, position)
    }

    /// For a CALL, how many bytes on the stack are its arguments and results.
    pub fn argument_bytes(self) -> i32 {
        self.facts.flow.frames.parameter_bytes(self.index)
    }

    /// For a SUBSP, the CALL that it pushes arguments for.
    pub fn prepared_call(self) -> Option<Self> {
        let call = self.facts.flow.frames.call_prepared_by(self.index)?;
        Some(self.facts.numbered(call))
    }

    /// For a CALL, the uses of the stack that lead up to it, the nearest first.
    pub fn accesses_before(self) -> impl Iterator<Item = Access<'f>> {
        accesses_until_a_jump(self.before())
    }

    /// For a CALL, the uses of the stack that follow it.
    pub fn accesses_after(self) -> impl Iterator<Item = Access<'f>> {
        accesses_until_a_jump(self.after())
    }
}

fn accesses_until_a_jump<'f>(
    lines: impl Iterator<Item = Line<'f>>,
) -> impl Iterator<Item = Access<'f>> {
    lines
        .take(LONGEST_CALL_SEQUENCE)
        .take_while(|line| !line.jumps())
        .filter_map(Line::access)
}
