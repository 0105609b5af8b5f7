//! Routines and their calls, by each convention.
//!
//! On the stack a result lies highest, and then the arguments in their order.

use super::{Compiler, width_letter};
use crate::properties::generator::Mistake;
use crate::properties::generator::listing::distance;
use crate::properties::generator::plan::{Argument, Place, Routine, Type, Variable};
use crate::properties::generator::style::Convention;

const RETURN_ADDRESS_BYTES: u16 = 2;

impl Compiler<'_> {
    /// The cell for a routine's result, if that goes back on the stack.
    fn result_cell(&self, routine: &Routine) -> Option<Variable> {
        let is_in_a = match self.style.convention {
            Convention::CalleePops | Convention::Registers => true,
            // With no argument beside it, a result there could not be told from a dead local.
            Convention::BelowReturnAddress => routine.parameters.is_empty(),
            _ => false,
        };
        if routine.result.is_none() || is_in_a {
            return None;
        }
        Some(Variable {
            name: format!("{}R", routine.name),
            ty: Type::Word,
            is_pointer: false,
        })
    }

    /// The cells that a routine has in common with its caller, highest first.
    fn shared_cells(&self, routine: &Routine) -> Vec<Variable> {
        let mut cells = Vec::from_iter(self.result_cell(routine));
        cells.extend(routine.parameters.iter().cloned());
        cells
    }

    pub fn routine(&mut self, routine: &Routine) {
        let own = self.lay_out_frame(routine);
        self.put_label(&routine.name);
        self.push(size_of(&own), &tags_of(&own));
        self.pushed = 0;
        if self.style.convention == Convention::Registers {
            self.take_arguments(&routine.parameters);
        }

        self.block(&routine.body);
        if let Some(result) = &routine.result {
            self.load(result, Type::Word);
        }
        if let Some(cell) = self.result_cell(routine) {
            self.store(&Place::whole(&cell));
        }

        self.pushed = size_of(&own);
        self.pop(size_of(&own), &tags_of(&own));
        if routine.name == "main" {
            // With nothing after it, a program rightly ends in the zeros of free memory.
            let is_needed = !self.style.has_data_first || self.has_heap;
            let stop = self.emit("STOP");
            if is_needed {
                stop.may_be_left_out(Mistake::NoStop, 0);
            }
        } else {
            self.leave(routine, !own.is_empty());
        }
    }

    /// Declares a routine's variables, and gives those that it pushes itself, highest first.
    fn lay_out_frame(&mut self, routine: &Routine) -> Vec<Variable> {
        let mut callers = self.shared_cells(routine);
        let mut own = Vec::new();
        if matches!(
            self.style.convention,
            Convention::BelowReturnAddress | Convention::Registers
        ) {
            own.append(&mut callers);
        }

        if self.style.has_static_locals && !routine.is_recursive {
            for local in &routine.locals {
                self.declare_global(local);
            }
        } else {
            own.extend(routine.locals.iter().cloned());
        }

        self.offsets.clear();
        self.declare_cells(&own, 0);
        self.declare_cells(&callers, size_of(&own) + RETURN_ADDRESS_BYTES);
        own
    }

    fn declare_cells(&mut self, cells: &[Variable], lowest: u16) {
        let mut offset = lowest + size_of(cells);
        for cell in cells {
            offset -= cell.size();
            self.declare_cell(cell, offset);
        }
    }

    /// Copies what came in A and in globals to the routine's own cells.
    fn take_arguments(&mut self, parameters: &[Variable]) {
        for (number, parameter) in parameters.iter().enumerate().rev() {
            let width = width_of(parameter);
            if number + 1 < parameters.len() {
                let global = self.scratch(&format!("arg{}", parameter.name));
                self.emit(format!("LDWA {global},d"));
            }
            self.emit(format!("ST{width}A {}", self.cell(parameter)));
        }
    }

    fn leave(&mut self, routine: &Routine, has_locals: bool) {
        let pop_of_locals = self.code.len() - 1;

        let bytes = size_of(&routine.parameters);
        if self.style.convention == Convention::CalleePops && bytes > 0 {
            self.emit("LDWX 0,s");
            self.emit(format!("STWX {bytes},s"));
            self.emit(format!(
                "ADDSP {bytes},i{}",
                self.tagged(&tags_of(&routine.parameters))
            ));
        }

        if has_locals {
            let to_return = distance(pop_of_locals, self.code.len());
            self.code[pop_of_locals].may_be_left_out(Mistake::LocalsNotPopped, to_return);
        }
        self.emit("RET").may_be_left_out(Mistake::NoReturn, 0);
    }

    pub fn call(&mut self, callee: &Routine, arguments: &[Argument], result: Option<&Place>) {
        let stores = self.pass_arguments(callee, arguments);

        let call = self.code.len();
        self.emit(format!("CALL {}", callee.name))
            .may_have(Mistake::BranchForCall, "CALL", "BR");
        for store in stores {
            self.code[store].may_be_left_out(Mistake::ArgumentNotStored, distance(store, call));
        }

        self.take_result(callee);
        if let Some(place) = result {
            self.store(place);
        }
    }

    /// Gives the lines that store an argument on the stack.
    fn pass_arguments(&mut self, callee: &Routine, arguments: &[Argument]) -> Vec<usize> {
        let (convention, cells) = (self.style.convention, self.shared_cells(callee));
        let result = Vec::from_iter(self.result_cell(callee));
        match convention {
            Convention::PushThenStore => self.push(size_of(&cells), &tags_of(&cells)),
            Convention::PushEach | Convention::CalleePops => {
                self.push(size_of(&result), &tags_of(&result))
            }
            _ => {}
        }

        let mut stores = Vec::new();
        let mut filled = size_of(&result);
        for (number, (parameter, argument)) in callee.parameters.iter().zip(arguments).enumerate() {
            match argument {
                // The globals that carry arguments are words.
                Argument::Value(value) if convention == Convention::Registers => {
                    self.load(value, Type::Word)
                }
                Argument::Value(value) => self.load(value, parameter.ty),
                Argument::Address(variable) => self.load_address(variable),
            }

            filled += parameter.size();
            let offset = match convention {
                Convention::StoreThenPush => -i32::from(filled),
                Convention::BelowReturnAddress => -i32::from(filled + RETURN_ADDRESS_BYTES),
                Convention::PushThenStore => i32::from(size_of(&cells) - filled),
                Convention::PushEach | Convention::CalleePops => {
                    self.push(parameter.size(), &format!("#{}", parameter.name));
                    0
                }
                Convention::Registers => {
                    if number + 1 < arguments.len() {
                        let global = self.scratch(&format!("arg{}", parameter.name));
                        self.emit(format!("STWA {global},d"));
                    }
                    continue;
                }
            };
            stores.push(self.code.len());
            self.emit(format!("ST{}A {offset},s", width_of(parameter)));
        }

        if convention == Convention::StoreThenPush {
            self.push(size_of(&cells), &tags_of(&cells));
        }
        stores
    }

    /// Pops what was pushed for the call, and leaves any result in A.
    fn take_result(&mut self, callee: &Routine) {
        let cells = self.shared_cells(callee);
        let has_result = self.result_cell(callee).is_some();
        let argument_bytes = size_of(&callee.parameters);
        let load_result = |compiler: &mut Self, offset: i32| {
            if has_result {
                compiler.emit(format!("LDWA {offset},s"));
            }
        };

        match self.style.convention {
            Convention::StoreThenPush => {
                self.pop_after_call(&cells);
                load_result(self, -2);
            }
            Convention::PushThenStore => {
                load_result(self, argument_bytes.into());
                self.pop_after_call(&cells);
            }
            Convention::PushEach => {
                self.pop_after_call(&callee.parameters);
                load_result(self, 0);
                self.pop(
                    size_of(&cells) - argument_bytes,
                    &format!("#{}R", callee.name),
                );
            }
            Convention::BelowReturnAddress => load_result(self, -4),
            Convention::CalleePops => self.pushed -= argument_bytes,
            Convention::Registers => {}
        }
    }

    /// If this is left out, the CALL stands for it.
    fn pop_after_call(&mut self, cells: &[Variable]) {
        if cells.is_empty() {
            return;
        }
        self.pop(size_of(cells), &tags_of(cells));

        let (call, pop) = (self.last_line_of("CALL"), self.code.len() - 1);
        self.code[pop].may_be_left_out(Mistake::ArgumentsNotPopped, distance(pop, call));
    }
}

fn size_of(cells: &[Variable]) -> u16 {
    cells.iter().map(Variable::size).sum()
}

fn tags_of(cells: &[Variable]) -> String {
    let tags: Vec<String> = cells.iter().map(|cell| format!("#{}", cell.name)).collect();
    tags.join(" ")
}

fn width_of(cell: &Variable) -> char {
    if cell.is_pointer {
        'W'
    } else {
        width_letter(cell.ty)
    }
}
