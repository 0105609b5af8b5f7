//! Which followed bytes one instruction reads and writes.
//!
//! Where that is not known, it is taken to write them all, so that no later read is blamed.

use super::followed::{Bytes, Followed, MOST_FOLLOWED};
use super::parameters;
use crate::asm::Program;
use crate::flow::frames::{Access, access, address_taken, position_in_caller};
use crate::flow::instruction::{is_opaque, stores};
use crate::flow::{Cells, Flow, Meaning};
use crate::isa::{Mode, Operation, Parts, Register};

#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub reads: Bytes,
    pub writes: Bytes,
    /// Of a CALL: those that its routine reads.
    pub arguments: Bytes,
    /// Of a CALL: those below SP, which the return address and the routine's locals go over.
    pub lost: Bytes,
    /// Of a CALL: those of the lost in which its routine leaves something.
    pub left: Bytes,
}

impl Touch {
    const ANYTHING: Self = Self::writing(Bytes::MAX);

    const fn writing(writes: Bytes) -> Self {
        Self {
            reads: 0,
            writes,
            arguments: 0,
            lost: 0,
            left: 0,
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
            return Self::of_access(flow, followed, access, depth);
        }
        if flow.graph.nodes[index].is_call {
            return Self::of_call(flow, followed, index, depth);
        }
        Self::of_address_taken(program, flow, followed, index)
    }

    fn of_access(flow: &Flow, followed: &Followed, access: Access, depth: i32) -> Self {
        let bytes = followed.within(access.positions());
        match (access.is_indexed, access.writes) {
            (false, true) => Self::writing(bytes),
            (false, false) => Self {
                reads: bytes,
                ..Self::default()
            },
            (true, true) => Self::of_element_stored(flow, followed, access, depth),
            (true, false) => Self::default(),
        }
    }

    /// Which element X picks is not known. Only a trace tag tells where the array ends.
    fn of_element_stored(flow: &Flow, followed: &Followed, array: Access, depth: i32) -> Self {
        match flow.meanings[array.at] {
            Meaning::Local { shape, len } if shape.are_several() => {
                Self::writing(followed.within(array.position..array.position + i32::from(len)))
            }
            _ => Self::writing(!followed.below(array.position.min(-depth))),
        }
    }

    /// A variable may be filled through its address. Again only a trace tag tells where it ends.
    fn of_address_taken(program: &Program, flow: &Flow, followed: &Followed, index: usize) -> Self {
        let Some(taken) = address_taken(program, &flow.graph, &flow.depths, index) else {
            return Self::default();
        };
        // SP itself may be kept as a frame pointer, and lead anywhere.
        let Some(sum) = taken.sum.filter(|&sum| is_only_stored(program, flow, sum)) else {
            return Self::ANYTHING;
        };

        let name = program.operand_name(&program.statements[sum]);
        let ty = name.and_then(|name| program.tags.types.get(name));
        // A routine that is given the first of several cells may fill them all as one array.
        match ty
            .filter(|ty| Cells::of(ty).are_several() || !is_passed_to_be_filled(program, flow, sum))
        {
            Some(ty) => {
                Self::writing(followed.within(taken.position..taken.position + i32::from(ty.len())))
            }
            None => {
                let top = flow.depths.at(index).map_or(i32::MIN, |depth| -depth);
                Self::writing(!followed.below(taken.position.min(top)))
            }
        }
    }

    fn of_call(flow: &Flow, followed: &Followed, call: usize, depth: i32) -> Self {
        let Some(callee) = flow.routines.only_callee(&flow.graph, call) else {
            return Self::ANYTHING;
        };
        let frame = &flow.frames.all[callee];
        let pushes_for_caller = flow.depths.own_pops[callee].is_some_and(|popped| popped <= 0);
        if frame.is_wild || pushes_for_caller || frame.parameters.len() >= MOST_FOLLOWED {
            return Self::ANYTHING;
        }

        let in_caller = |position: i32| position_in_caller(position, depth);
        let out_of_reach = frame
            .floor
            .map_or(0, |floor| followed.below(in_caller(floor)));
        let mut touch = Self {
            lost: followed.below(-depth) & !out_of_reach,
            left: followed.among(frame.left_behind.iter().rev().copied().map(in_caller)),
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

/// Whether the next CALL after `sum` is of a routine that stores in an array through a pointer.
fn is_passed_to_be_filled(program: &Program, flow: &Flow, sum: usize) -> bool {
    const LONGEST_CALL_SEQUENCE: usize = 16;

    let mut soon = flow.graph.straight_after(sum).take(LONGEST_CALL_SEQUENCE);
    let Some(callee) = soon.find_map(|at| flow.routines.only_callee(&flow.graph, at)) else {
        return false;
    };

    let accesses = flow.frames.all[callee].accesses.iter().take(MOST_FOLLOWED);
    accesses
        .map(|access| &program.statements[access.at])
        .any(|it| it.mode == Mode::StackDeferredIndexed && stores(it))
}

/// Whether the address that `sum` leaves in A is stored as it is, and leads to no other.
fn is_only_stored(program: &Program, flow: &Flow, sum: usize) -> bool {
    let mut after = flow.graph.straight_after(sum);
    let Some(store) = after.find(|&at| {
        !program.statements[at]
            .operation()
            .is_some_and(Operation::moves_sp)
    }) else {
        return false;
    };

    let is_read_again = flow
        .liveness
        .after(&flow.graph, store)
        .reads
        .meets(Parts::low(Register::A));
    stores(&program.statements[store]) && !is_read_again
}
