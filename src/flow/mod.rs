//! The one static model of a program: control flow, routines, stack frames, data and the heap.
//!
//! It never runs anything. An instruction is known by its index among the program's statements.
//! Each analysis answers one question, and may use those above it:
//!
//! | Analysis | Question |
//! |---|---|
//! | [`Usage`] | In what ways is a symbol used? |
//! | [`Graph`] | Where can control go from an instruction? |
//! | [`Routines`] | Which routine does an instruction belong to, and who calls that? |
//! | [`Depths`] | How many bytes has the routine on the stack there? |
//! | [`Frames`] | Which cells of the stack does a routine use, and which are its caller's? |
//! | [`Liveness`] | Which registers and flags will still be read? |
//! | [`Data`] | Where does a variable or a string end, and where is the heap? |
//! | [`Meaning`] | Is an operand a global, a local or only a number? |
//!
//! Three more are needed only to look for mistakes, so they are not part of [`Flow`]:
//!
//! | Analysis | Question |
//! |---|---|
//! | [`values::Values`] | What do A and X hold? |
//! | [`cells::StackCells`] | Has a cell of the stack been given a value? |
//! | [`contents::Contents`] | Does a variable hold numbers or addresses? |
//!
//! An editor asks for all of them at each key, so the work of each grows in step with the program.
//! That is the reason for the bounds at the top of the files.

pub mod cells;
pub mod contents;
mod data;
pub mod depth;
pub mod frames;
pub mod graph;
mod instruction;
mod liveness;
mod meaning;
mod patches;
mod routines;
mod survey;
mod usage;
pub mod values;
mod worklist;

pub use data::{Cells, Data, Object};
pub use depth::Depths;
#[cfg(test)]
pub use depth::Trust;
pub use frames::{Frames, NamedCell};
pub use graph::Graph;
pub use instruction::signed;
pub use liveness::Liveness;
pub use meaning::Meaning;
pub use routines::{MAIN, Routines};
pub use survey::{ByteRole, Purpose, Survey};
pub use usage::{Usage, Use};

use crate::asm::Program;
use crate::isa::MemoryMap;

#[derive(Debug)]
pub struct Flow {
    pub graph: Graph,
    pub routines: Routines,
    pub depths: Depths,
    pub frames: Frames,
    pub liveness: Liveness,
    pub usage: Usage,
    pub data: Data,
    /// What each statement's operand stands for.
    pub meanings: Vec<Meaning>,
}

impl Flow {
    pub fn of(program: &Program, map: MemoryMap) -> Self {
        let usage = Usage::of(program);
        let graph = Graph::of(program, &usage);
        Self::along(graph, usage, program, map)
    }

    /// For rewriting a program: code that a constant switches off today may be switched on later.
    pub fn of_every_branch(program: &Program, map: MemoryMap) -> Self {
        let usage = Usage::of(program);
        let graph = Graph::of_every_branch(program, &usage);
        Self::along(graph, usage, program, map)
    }

    fn along(graph: Graph, usage: Usage, program: &Program, map: MemoryMap) -> Self {
        let routines = Routines::of(program, &graph);
        let depths = Depths::of(program, &graph, &routines);
        let frames = Frames::of(program, &graph, &routines, &depths);
        let liveness = Liveness::of(program, &graph);

        let data = Data::of(program, &usage);
        let meanings = meaning::classify(program, &graph, &data, &usage, map);

        Self {
            graph,
            routines,
            depths,
            frames,
            liveness,
            usage,
            data,
            meanings,
        }
    }
}
