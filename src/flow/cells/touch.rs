//! Which followed bytes one instruction reads and writes.
//!
//! Where that is not known, it is taken to write them all, so that no later read is blamed.

use super::followed::{Bytes, Followed, MOST_FOLLOWED};
use super::parameters;
use crate::asm::Program;
use crate::flow::Flow;
use crate::flow::frames::{Access, access, address_taken};
use crate::flow::instruction::is_opaque;

#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub reads: Bytes,
    pub writes: Bytes,
    /// Of a CALL: those that its routine reads.
    pub arguments: Bytes,
    /// Of a CALL: those below SP, which the return address and the routine's locals go over.
    pub lost: Bytes,
}

impl Touch {
    const ANYTHING: Self = Self::writing(Bytes::MAX);

    const fn writing(writes: Bytes) -> Self {
        Self {
            reads: 0,
            writes,
            arguments: 0,
            lost: 0,
        }
    }

    pub fn of(program: &Program, flow: &Flow, followed: &Followed, index: usize) -> Self {
        let Some(depth) = flow.depths.at(index) else {
            return Self::ANYTHING;
        };
        if is_opaque(program, &program.statements[index]) {
            return Self::ANYTHING;
        }

        if let Some(access) = access(program, &flow.depths, index) {
            return Self::of_access(followed, access);
        }
        if flow.graph.nodes[index].is_call {
            return Self::of_call(flow, followed, index, depth);
        }
        Self::of_address_taken(program, flow, followed, index)
    }

    fn of_access(followed: &Followed, access: Access) -> Self {
        // Which element X picks is not known.
        if access.is_indexed {
            return if access.writes {
                Self::ANYTHING
            } else {
                Self::default()
            };
        }

        let bytes = followed.within(access.positions());
        if access.writes {
            return Self::writing(bytes);
        }
        Self {
            reads: bytes,
            ..Self::default()
        }
    }

    /// A variable may be filled through its address. Only a trace tag tells how far it goes.
    fn of_address_taken(program: &Program, flow: &Flow, followed: &Followed, index: usize) -> Self {
        let Some(taken) = address_taken(program, &flow.graph, &flow.depths, index) else {
            return Self::default();
        };
        let name = taken
            .sum
            .and_then(|sum| program.operand_name(&program.statements[sum]));
        let Some(ty) = name.and_then(|name| program.tags.types.get(name)) else {
            return Self::ANYTHING;
        };

        let end = taken.position + i32::from(ty.len());
        Self::writing(followed.within(taken.position..end))
    }

    fn of_call(flow: &Flow, followed: &Followed, call: usize, depth: i32) -> Self {
        let Some(callee) = flow.routines.only_callee(&flow.graph, call) else {
            return Self::ANYTHING;
        };
        let frame = &flow.frames.all[callee];
        let moves_cells = flow.depths.own_pops[callee].is_some();
        if frame.is_wild || moves_cells || frame.parameters.len() >= MOST_FOLLOWED {
            return Self::ANYTHING;
        }

        let mut touch = Self {
            lost: followed.below(-depth),
            ..Self::default()
        };
        for parameter in parameters(flow, callee) {
            let bytes = followed.within(parameter.positions_in_caller(depth));
            if parameter.writes {
                touch.writes |= bytes;
            } else {
                touch.reads |= bytes;
                touch.arguments |= bytes;
            }
        }
        touch
    }
}
