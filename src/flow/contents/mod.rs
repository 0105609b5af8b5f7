//! Whether each word variable holds numbers or addresses, judged by all that is ever stored in it.
//!
//! ```pep
//! DECI count,d     ;`count` holds a number
//! LDWA count,i
//! STWA where,d     ;`where` holds the address of a number
//! ```
//!
//! The order of the stores plays no part. They are collected, with those that a CALL hides (see
//! `calls`). Then what each one stores is worked out (see `expression`) and added to its variable,
//! round after round, until nothing changes.

mod calls;
mod content;
mod expression;

use std::collections::HashMap;

pub use content::Content;

use super::frames::{access, address_taken};
use super::instruction::stores;
use super::values::Values;
use super::{Flow, Meaning, Use};
use crate::asm::{Dot, Program};
use crate::isa::Mode;

/// A value may be handed on from variable to variable this often. If that is not enough, every
/// variable that is stored to may hold anything.
const MOST_ROUNDS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    /// By the index of its label.
    Global(usize),
    Stack {
        routine: usize,
        position: i32,
    },
}

/// What is known of one variable.
#[derive(Debug, Default)]
pub struct Record {
    pub content: Content,
    /// The instructions that name it, in the order of the source.
    pub uses: Vec<usize>,
    /// For a parameter: one for each CALL.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub call: usize,
    /// The instruction that stores it, if that was found.
    pub store: Option<usize>,
}

/// An instruction that gives a variable its value. For a parameter, it is the caller's.
struct Store {
    variable: Variable,
    at: usize,
}

pub struct Contents<'c> {
    program: &'c Program,
    flow: &'c Flow,
    values: &'c Values,
    records: HashMap<Variable, Record>,
}

impl<'c> Contents<'c> {
    pub fn of(program: &'c Program, flow: &'c Flow, values: &'c Values) -> Self {
        let mut contents = Self {
            program,
            flow,
            values,
            records: HashMap::new(),
        };

        let mut stores = contents.note_uses();
        contents.note_addresses_taken();
        for call in flow.graph.calls() {
            contents.note_call(call, &mut stores);
        }

        contents.settle(&stores);
        contents
    }

    /// Makes a record of each variable that is named, and gives the stores to them.
    fn note_uses(&mut self) -> Vec<Store> {
        let mut found = Vec::new();
        for at in self.flow.graph.reachable() {
            let Some(variable) = self.variable(at) else {
                continue;
            };

            let first = Record {
                content: self.first_content(variable),
                ..Record::default()
            };
            self.records.entry(variable).or_insert(first).uses.push(at);

            let statement = &self.program.statements[at];
            if stores(statement) && !statement.mode.is_deferred() {
                found.push(Store { variable, at });
            }
        }
        found
    }

    /// What a variable holds apart from the stores that name it.
    fn first_content(&self, variable: Variable) -> Content {
        match variable {
            Variable::Global(label) => {
                if self
                    .flow
                    .usage
                    .any(label, &[Use::Taken, Use::WrittenIndexed])
                {
                    Content::ANY
                } else if self.program.statements[label].is(Dot::Block) {
                    Content::NOTHING
                } else {
                    self.of_constant(label)
                }
            }
            Variable::Stack { routine, position } => {
                let is_handed = self.flow.frames.all[routine].handed.contains(&position);
                let is_return_address =
                    position == 0 && self.flow.depths.own_pops[routine].is_some();
                if is_handed || self.flow.routines.all[routine].is_shared {
                    Content::ANY
                } else if is_return_address {
                    Content::ADDRESS_OF_MANY
                } else {
                    Content::NOTHING
                }
            }
        }
    }

    /// A cell whose address is taken may be given anything through it.
    fn note_addresses_taken(&mut self) {
        let flow = self.flow;
        for at in flow.graph.reachable() {
            if let Some(taken) = address_taken(self.program, &flow.graph, &flow.depths, at)
                && let Some(routine) = flow.routines.owner(at)
            {
                let position = taken.position;
                self.add(Variable::Stack { routine, position }, Content::ANY);
            }
        }
    }

    fn settle(&mut self, stores: &[Store]) {
        for _ in 0..MOST_ROUNDS {
            let mut has_changed = false;
            for store in stores {
                has_changed |= self.add(store.variable, self.stored_by(store.at));
            }
            if !has_changed {
                return;
            }
        }

        for store in stores {
            self.add(store.variable, Content::ANY);
        }
    }

    /// Gives whether that is news.
    fn add(&mut self, variable: Variable, content: Content) -> bool {
        let Some(record) = self.records.get_mut(&variable) else {
            return false;
        };

        let before = record.content;
        record.content = before | content;
        record.content != before
    }

    /// The variable that an instruction names: its operand, or the pointer to it.
    pub fn variable(&self, index: usize) -> Option<Variable> {
        let statement = &self.program.statements[index];
        let is_global = matches!(self.flow.meanings[index], Meaning::Global(_));
        match statement.mode {
            Mode::Direct | Mode::Indirect if is_global => {
                statement.definition().map(Variable::Global)
            }
            Mode::StackIndexed => None,
            _ => self.cell_of(index),
        }
    }

    /// The cell of the stack that an instruction names. For mode `sx`, that is the first element.
    pub fn cell_of(&self, index: usize) -> Option<Variable> {
        Some(Variable::Stack {
            position: access(self.program, &self.flow.depths, index)?.position,
            routine: self.flow.routines.owner(index)?,
        })
    }

    pub fn record(&self, variable: Variable) -> Option<&Record> {
        self.records.get(&variable)
    }
}
