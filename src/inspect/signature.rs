//! A call as a student would write it: `fib(4)`, and the 3 that it gives back.
//!
//! Pep/9 declares no parameters, so they are told from what the routine does. A cell that the
//! caller pushed is a result if the routine's first use of it is a store, and else an argument.

use super::{Frame, Named, Scope, Storage, Variable};
use crate::asm::Shape;
use crate::image::Model;
use crate::isa::{Parts, Register, Width};
use crate::machine::Call;
use crate::text::excerpt;

/// A title has room for no more. Most routines of the course take up to four.
const MOST_ARGUMENTS: usize = 6;

const REGISTERS: [Register; 2] = [Register::A, Register::X];

/// Where a routine will leave what it gives back.
#[derive(Clone, Debug, Default)]
pub struct ResultPlaces {
    cells: Vec<Variable>,
    registers: Vec<Register>,
}

/// The cells that a caller pushed, in the order in which C would list them.
#[derive(Default)]
struct Pushed {
    arguments: Vec<Variable>,
    results: Vec<Variable>,
}

impl Scope<'_> {
    /// The routine's name, and the values that its arguments on the stack have now.
    pub fn title(&self, frame: &Frame) -> String {
        self.title_with(frame, Vec::new())
    }

    /// The same for a routine that has just been entered, whose registers still hold arguments.
    pub fn title_at_entry(&self, frame: &Frame) -> String {
        let read = self.registers_read(frame);
        let in_registers = REGISTERS
            .into_iter()
            .filter(|&register| read.meets(Parts::low(register)))
            .map(|register| self.register_text(register));
        self.title_with(frame, in_registers.collect())
    }

    pub fn result_places(&self, frame: &Frame) -> ResultPlaces {
        let cells = self.pushed_for(frame).results;
        let registers = match frame.call {
            Some(call) if cells.is_empty() => self.registers_given_back(call),
            _ => Vec::new(),
        };
        ResultPlaces { cells, registers }
    }

    /// What a routine that has just returned gave back.
    pub fn result(&self, places: &ResultPlaces) -> Option<String> {
        let in_cells = places.cells.iter().map(|cell| self.argument_text(cell));
        let in_registers = places.registers.iter().map(|&it| self.register_text(it));

        let results: Vec<String> = in_cells.chain(in_registers).collect();
        (!results.is_empty()).then(|| results.join(", "))
    }

    fn title_with(&self, frame: &Frame, in_registers: Vec<String>) -> String {
        let name = self.image.routine_name(self.state, frame.index);
        let on_stack = self.pushed_for(frame).arguments;
        let mut arguments: Vec<String> = (on_stack.iter().take(MOST_ARGUMENTS))
            .map(|cell| self.argument_text(cell))
            .collect();
        if on_stack.len() > MOST_ARGUMENTS {
            arguments.push("…".into());
        }
        arguments.extend(in_registers);

        // `f()` would claim that there are none, but they may be in globals.
        if arguments.is_empty() {
            return name;
        }
        format!("{name}({})", arguments.join(", "))
    }

    fn pushed_for(&self, frame: &Frame) -> Pushed {
        let mut pushed = Pushed::default();
        if frame.parameter_bytes == 0 {
            return pushed;
        }

        // The first argument is pushed first, and so lies highest.
        for Named {
            variable, storage, ..
        } in self.cells(frame).into_iter().rev()
        {
            if storage != Storage::Parameter {
                continue;
            }
            if self.is_stored_first(frame, &variable) {
                pushed.results.push(variable);
            } else {
                pushed.arguments.push(variable);
            }
        }
        pushed
    }

    fn is_stored_first(&self, frame: &Frame, cell: &Variable) -> bool {
        let Some((model, entry)) = self.entry_of(frame) else {
            return false;
        };
        let Some(routine) = model.flow.routines.owner(entry) else {
            return false;
        };

        let position = i32::from(cell.address.above(frame.base));
        let positions = position..position + i32::from(cell.ty.len());
        let mut accesses = model.flow.frames.all[routine].accesses.iter();
        let first = accesses.find(|access| positions.contains(&access.position));
        first.is_some_and(|access| access.writes)
    }

    fn entry_of(&self, frame: &Frame) -> Option<(Model<'_>, usize)> {
        let call = frame.call.filter(|call| !call.is_trap())?;
        self.image.model_at(call.routine)
    }

    /// What the routine reads before it has written it.
    fn registers_read(&self, frame: &Frame) -> Parts {
        let Some((model, entry)) = self.entry_of(frame) else {
            return Parts::NONE;
        };

        // Code that cannot be followed is taken to read everything, which says nothing.
        let read = model.flow.liveness.from(entry).reads;
        if read == Parts::ALL {
            Parts::NONE
        } else {
            read
        }
    }

    /// The registers that the routine changes, and that its caller goes on to read.
    fn registers_given_back(&self, call: Call) -> Vec<Register> {
        let Some((Model { program, flow }, site)) = self.image.model_at(call.site) else {
            return Vec::new();
        };
        let changed = flow.liveness.own(program, &flow.graph, site).changes;
        let read_later = flow.liveness.after(&flow.graph, site).reads;
        if read_later == Parts::ALL {
            return Vec::new();
        }

        let given_back = changed & read_later;
        REGISTERS
            .into_iter()
            .filter(|&register| given_back.meets(Parts::low(register)))
            .collect()
    }

    fn register_text(&self, register: Register) -> String {
        format!("{register:?}={}", self.state.cpu.get(register) as i16)
    }

    /// A word without a tag is shown as a number, unless it points somewhere.
    fn argument_text(&self, cell: &Variable) -> String {
        let is_word = matches!(cell.ty.shape, Shape::Scalar(it) if it.width == Width::Word);
        if cell.is_tagged || !is_word {
            return excerpt(&self.brief(cell));
        }

        match self.pointee(cell) {
            Some(address) => address.to_string(),
            None => (self.state.memory.word(cell.address) as i16).to_string(),
        }
    }
}
