//! The one static model of a program: control flow, routines, stack frames, data and the heap.
//!
//! It never runs anything. Instructions are known by their index among the program's statements.

pub mod cells;
pub mod contents;
mod data;
pub mod depth;
pub mod frames;
pub mod graph;
mod liveness;
mod meaning;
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
pub use liveness::Liveness;
pub use meaning::{Meaning, misplaced_number, mode_advice};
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
        let graph = Graph::of(program);
        let routines = Routines::of(program, &graph);
        let depths = Depths::of(program, &graph, &routines);
        let frames = Frames::of(program, &graph, &routines, &depths);
        let liveness = Liveness::of(program, &graph);
        let usage = Usage::of(program);
        let data = Data::of(program, &usage);
        let meanings = meaning::classify(program, &data, &usage, map);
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
