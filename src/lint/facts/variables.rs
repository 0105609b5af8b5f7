//! Whether a word variable holds numbers or addresses, and who stores them in it.

use super::Line;
use crate::flow::contents::{Content, Record, Variable};
use crate::isa::Register;

/// How many uses or callers of one variable are looked at.
const MOST_LOOKED_AT: usize = 32;

/// A global or a cell of the stack.
#[derive(Clone, Copy)]
pub struct WordVariable<'f> {
    pub id: Variable,
    /// The instruction that it was found from.
    user: Line<'f>,
    record: &'f Record,
}

/// What one CALL gives a parameter.
#[derive(Clone, Copy)]
pub struct Argument<'f> {
    pub call: Line<'f>,
    /// The store of its value, if that was found.
    pub store: Option<Line<'f>>,
}

impl<'f> WordVariable<'f> {
    /// Judged by all that is ever stored in it.
    pub fn content(self) -> Content {
        self.record.content
    }

    /// The first instructions that name it, in the order of the source.
    pub fn uses(self) -> impl Iterator<Item = Line<'f>> {
        let uses = self.record.uses.iter().take(MOST_LOOKED_AT);
        uses.map(move |&index| self.user.facts.numbered(index))
    }

    /// The instructions that store in it by name.
    pub fn stores(self) -> impl Iterator<Item = Line<'f>> {
        self.uses()
            .filter(|line| line.stores() && !line.mode().is_deferred())
    }

    /// The first instruction that follows it as a pointer.
    pub fn follower(self) -> Option<Line<'f>> {
        self.uses().find(|line| line.mode().is_deferred())
    }

    pub fn is_parameter(self) -> bool {
        !self.record.arguments.is_empty()
    }

    pub fn arguments(self) -> impl Iterator<Item = Argument<'f>> {
        let facts = self.user.facts;
        let arguments = self.record.arguments.iter().take(MOST_LOOKED_AT);
        arguments.map(move |argument| Argument {
            call: facts.numbered(argument.call),
            store: argument.store.map(|store| facts.numbered(store)),
        })
    }

    /// The stores with which callers give it its value.
    pub fn argument_stores(self) -> impl Iterator<Item = Line<'f>> {
        self.arguments().filter_map(|argument| argument.store)
    }

    /// A store that shows where its value comes from. One that only clears it is the last choice.
    pub fn telling_store(self) -> Option<Line<'f>> {
        let stores = self.argument_stores().chain(self.stores());
        stores.min_by_key(|store| store.stored_content() == Content::ZERO)
    }
}

impl<'f> Line<'f> {
    /// The variable that it names: its operand, the pointer to that, or the start of an array on
    /// the stack.
    pub fn variable(self) -> Option<WordVariable<'f>> {
        let contents = &self.facts.contents;
        let named = contents.variable(self.index);
        let id = named.or_else(|| contents.cell_of(self.index))?;
        Some(WordVariable {
            id,
            user: self,
            record: contents.record(id)?,
        })
    }

    pub fn has_same_variable(self, other: Self) -> bool {
        let contents = &self.facts.contents;
        contents.variable(self.index) == contents.variable(other.index)
    }

    /// For a store, the sort of value that it stores.
    pub fn stored_content(self) -> Content {
        self.facts.contents.stored_by(self.index)
    }

    pub fn operand_content(self) -> Content {
        self.facts.contents.of_operand(self.index)
    }

    pub fn register_content(self, register: Register) -> Content {
        self.facts.contents.in_register(self.index, register)
    }

    /// Whether its operand's name is typed in or printed as a number, and is never followed.
    pub fn is_named_as_number(self) -> bool {
        self.facts.contents.is_named_as_number(self.index)
    }

    /// For a store, the load whose mode decided what it stores, or else the store itself.
    pub fn value_source(self) -> Self {
        self.input().and_then(|held| held.origin).unwrap_or(self)
    }
}
