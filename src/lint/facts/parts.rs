//! The parts of a block that are reached at known values of X.
//!
//! A block with no tags may be a record, with a word here and bytes there:
//!
//! ```pep
//! LDWX 0,i
//! STWA entry,x    ;a word at 0
//! LDWX 2,i
//! STBA entry,x    ;a byte at 2
//! ```

use std::collections::HashMap;

use super::{Facts, Line};
use crate::isa::{Mode, Register, Trap, Width};

/// Where an instruction's operand starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    is_on_stack: bool,
    /// The operand specifier.
    block: u16,
    offset: u16,
}

impl Part {
    fn of(at: Line) -> Option<Self> {
        let offset = match at.mode() {
            Mode::Direct | Mode::Stack => 0,
            Mode::Indexed | Mode::StackIndexed => at.held(Register::X).constant?,
            _ => return None,
        };
        Some(Self {
            is_on_stack: at.mode().uses_stack(),
            block: at.value(),
            offset,
        })
    }

    fn moved_by(self, bytes: i16) -> Self {
        let offset = self.offset.wrapping_add_signed(bytes);
        Self { offset, ..self }
    }
}

#[derive(Clone, Copy, Default)]
struct Uses {
    is_stored: bool,
    is_read: bool,
}

#[derive(Default)]
pub(super) struct KnownParts(HashMap<(Part, Width), Uses>);

impl KnownParts {
    fn of(facts: &Facts) -> Self {
        let mut parts = Self::default();
        for at in facts.instructions() {
            if let Some(part) = Part::of(at).filter(|_| !at.is_trap(Trap::StringOutput)) {
                let uses = parts.0.entry((part, at.width())).or_default();
                uses.is_stored |= at.stores();
                uses.is_read |= !at.stores();
            }
        }
        parts
    }

    fn has(&self, part: Part, width: Width) -> bool {
        self.0.contains_key(&(part, width))
    }

    /// Whether another known part has a byte in common with this one.
    fn is_overlapped(&self, part: Part, width: Width) -> bool {
        let (before, after) = (part.moved_by(-1), part.moved_by(1));
        match width {
            Width::Byte => self.has(part, Width::Word) || self.has(before, Width::Word),
            Width::Word => {
                let by_byte = self.has(part, Width::Byte) || self.has(after, Width::Byte);
                by_byte || self.has(before, Width::Word) || self.has(after, Width::Word)
            }
        }
    }
}

impl Line<'_> {
    /// Whether its operand is a known part of a block, which is meant to have this width and is
    /// used at no other.
    pub fn has_steady_width(self) -> bool {
        let Some(part) = Part::of(self) else {
            return false;
        };
        let parts = self
            .facts
            .known_parts
            .get_or_init(|| KnownParts::of(self.facts));

        let uses = parts
            .0
            .get(&(part, self.width()))
            .copied()
            .unwrap_or_default();
        let is_confirmed = uses.is_stored && uses.is_read || self.stores_widened_byte();
        is_confirmed && !parts.is_overlapped(part, self.width())
    }

    /// Whether it stores a word whose high half was cleared just for the byte in its low half.
    fn stores_widened_byte(self) -> bool {
        let Some(held) = self.input().filter(|it| self.stores_word_of(it.register)) else {
            return false;
        };
        let before_load = held.origin.map(|load| load.held(held.register));
        held.is_byte && before_load.is_some_and(|it| it.constant == Some(0) && !it.is_spent)
    }
}
