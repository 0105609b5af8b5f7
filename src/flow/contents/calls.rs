//! The stores that a CALL hides: it fills the parameters of its routine, and gets results back.
//!
//! ```pep
//! STWA  -2,s    ;a store to the first parameter of `show`
//! SUBSP 2,i
//! CALL  show
//! ```

use super::{Argument, Content, Contents, Store, Variable};
use crate::flow::frames::{Access, position_in_caller};
use crate::flow::instruction::stores;
use crate::isa::Mode;

/// How many instructions may lie between an argument's store and its CALL.
const LONGEST_CALL_SEQUENCE: usize = 40;

/// How many routines of one CALL, and how many parameters of each, are looked at.
const MOST_CALLEES: usize = 16;
const MOST_PARAMETERS: usize = 16;

impl<'c> Contents<'c> {
    pub(super) fn note_call(&mut self, call: usize, found: &mut Vec<Store>) {
        let flow = self.flow;
        for callee in flow.routines.callees(&flow.graph, call).take(MOST_CALLEES) {
            let left_behind = flow.frames.all[callee].left_behind.iter().rev();
            for &position in left_behind.take(MOST_PARAMETERS) {
                if let Some(result) = self.callers_cell(call, position) {
                    self.add(result, Content::ANY);
                }
            }

            let mut last_position = None;
            for parameter in self.parameters(callee) {
                let position = parameter.position;
                let argument = self.callers_cell(call, position);
                if parameter.writes
                    && let Some(result) = argument
                {
                    self.add(result, Content::ANY);
                }

                // A cell that is both read and written is listed twice.
                if last_position != Some(position) {
                    last_position = Some(position);
                    let variable = Variable::Stack {
                        routine: callee,
                        position,
                    };
                    let store = argument.and_then(|cell| self.store_before(call, cell));
                    self.note_argument(variable, call, store);
                    found.extend(store.map(|at| Store { variable, at }));
                }
            }
        }
    }

    fn note_argument(&mut self, parameter: Variable, call: usize, store: Option<usize>) {
        if store.is_none() {
            self.add(parameter, Content::ANY);
        }
        self.records
            .entry(parameter)
            .or_default()
            .arguments
            .push(Argument { call, store });
    }

    fn parameters(&self, routine: usize) -> &'c [Access] {
        let all = &self.flow.frames.all[routine].parameters;
        &all[..all.len().min(MOST_PARAMETERS)]
    }

    /// The caller's own name for the cell that its routine has at `position`.
    fn callers_cell(&self, call: usize, position: i32) -> Option<Variable> {
        Some(Variable::Stack {
            routine: self.flow.routines.owner(call)?,
            position: position_in_caller(position, self.flow.depths.at(call)?),
        })
    }

    /// The store that has filled `cell` when a CALL is reached.
    fn store_before(&self, call: usize, cell: Variable) -> Option<usize> {
        for at in self
            .flow
            .graph
            .straight_before(call)
            .take(LONGEST_CALL_SEQUENCE)
        {
            if self.may_give_result(at) {
                return None;
            }

            let statement = &self.program.statements[at];
            if statement.mode == Mode::Stack && stores(statement) && self.cell_of(at) == Some(cell)
            {
                return Some(at);
            }
        }
        None
    }

    /// Whether this is a CALL that may store in its caller's cells.
    fn may_give_result(&self, index: usize) -> bool {
        let flow = self.flow;
        let mut callees = flow.routines.callees(&flow.graph, index).take(MOST_CALLEES);
        callees
            .any(|id| flow.frames.all[id].is_wild || self.parameters(id).iter().any(|it| it.writes))
    }
}
