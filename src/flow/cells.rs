//! Which cells of a routine's stack hold a value.
//!
//! A read is blamed only if no path stores the cell first, so a path that can never be taken raises no alarm. A store
//! after such a read does not count, which catches a total that starts as garbage and is stored in its own loop.

use super::frames::{Access, access};
use super::worklist::Worklist;
use super::{Flow, depth};
use crate::asm::Program;
use crate::isa::{Compute, Mode, Operation, Register};

/// One bit for each byte that is followed. A routine that touches more has the rest left out.
type Bytes = u128;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct State {
    /// On some path nothing has touched these yet.
    untouched: Bytes,
    /// On some path these were stored before they were read.
    stored: Bytes,
    /// On some path these have been stored since a routine last took them as arguments.
    fresh: Bytes,
}

impl State {
    const UNKNOWN: Self = Self {
        untouched: 0,
        stored: Bytes::MAX,
        fresh: Bytes::MAX,
    };
}

#[derive(Clone, Copy, Default)]
struct Touch {
    reads: Bytes,
    writes: Bytes,
    /// Below SP at a CALL.
    lost: Bytes,
}

pub struct StackCells {
    /// For each routine, the positions that are followed, in order.
    followed: Vec<Vec<i32>>,
    states: Vec<Option<State>>,
}

impl StackCells {
    pub fn of(program: &Program, flow: &Flow) -> Self {
        let followed = (0..flow.routines.all.len())
            .map(|id| positions(flow, id))
            .collect();
        let mut cells = Self {
            followed,
            states: vec![None; program.statements.len()],
        };
        let mut touches = vec![Touch::default(); cells.states.len()];
        for (id, routine) in flow.routines.all.iter().enumerate() {
            routine
                .body
                .iter()
                .for_each(|&index| touches[index] = cells.touch(program, flow, id, index));
            cells.states[routine.entry] = Some(State {
                untouched: Bytes::MAX,
                ..State::default()
            });
        }
        let mut work = Worklist::new(
            cells.states.len(),
            flow.routines.all.iter().map(|routine| routine.entry),
        );
        while let Some(index) = work.pop() {
            let (
                state,
                Touch {
                    reads,
                    writes,
                    lost,
                },
            ) = (cells.states[index].unwrap_or_default(), touches[index]);
            let taken = if flow.graph.nodes[index].is_call {
                reads
            } else {
                0
            };
            let after = State {
                untouched: state.untouched & !reads & !writes | lost,
                stored: (state.stored | state.untouched & writes) & !lost,
                fresh: state.fresh & !taken | writes,
            };
            for to in flow.graph.successors(index) {
                let is_known = flow.depths.at(to).is_some()
                    && flow.routines.owner(to) == flow.routines.owner(index);
                let (new, old) = (
                    if is_known { after } else { State::UNKNOWN },
                    cells.states[to].unwrap_or_default(),
                );
                let joined = State {
                    untouched: old.untouched | new.untouched,
                    stored: old.stored | new.stored,
                    fresh: old.fresh | new.fresh,
                };
                if cells.states[to].replace(joined) != Some(joined) {
                    work.extend([to]);
                }
            }
        }
        cells
    }

    fn bytes(&self, id: usize, low: i32, high: i32) -> Bytes {
        let below = |end: i32| {
            let count = self.followed[id].partition_point(|&position| position < end) as u32;
            Bytes::MAX
                .checked_shl(count)
                .map_or(Bytes::MAX, |above| !above)
        };
        below(high) & !below(low)
    }

    fn touch(&self, program: &Program, flow: &Flow, id: usize, index: usize) -> Touch {
        let statement = &program.statements[index];
        let everything = Touch {
            writes: Bytes::MAX,
            ..Touch::default()
        };
        let Some(depth) = flow
            .depths
            .at(index)
            .filter(|_| !depth::is_opaque(program, statement))
        else {
            return everything;
        };
        if let Some(access) = access(program, &flow.depths, index) {
            let bytes = self.bytes(id, access.position, access.end());
            return match (access.is_indexed, access.writes) {
                (true, true) => everything,
                (true, false) => Touch::default(),
                (false, true) => Touch {
                    writes: bytes,
                    ..Touch::default()
                },
                (false, false) => Touch {
                    reads: bytes,
                    ..Touch::default()
                },
            };
        }
        match statement.operation() {
            Some(Operation::Compute(Compute::MoveSpToA, _)) => {
                // The cell whose address is taken may be filled through it.
                let sum = flow.graph.nodes[index]
                    .next
                    .map(|next| &program.statements[next])
                    .filter(|next| {
                        next.operation() == Some(Operation::Compute(Compute::Add, Register::A))
                            && next.mode == Mode::Immediate
                    });
                let typed = sum.and_then(|sum| {
                    Some((sum, program.tags.types.get(program.operand_name(sum)?)?))
                });
                typed.map_or(everything, |(sum, ty)| {
                    let position = depth::signed(sum.value) - depth;
                    Touch {
                        writes: self.bytes(id, position, position + i32::from(ty.len())),
                        ..Touch::default()
                    }
                })
            }
            Some(Operation::Call) => {
                let mut touch = Touch {
                    lost: self.bytes(id, i32::MIN, -depth),
                    ..Touch::default()
                };
                let mut callees = flow.routines.callees(&flow.graph, index);
                let (Some(callee), None) = (callees.next(), callees.next()) else {
                    return everything;
                };
                if flow.frames.all[callee].is_wild || flow.depths.own_pops[callee].is_some() {
                    return everything;
                }
                for parameter in parameters(flow, callee) {
                    let bytes = self.bytes(
                        id,
                        parameter.position - 2 - depth,
                        parameter.end() - 2 - depth,
                    );
                    *if parameter.writes {
                        &mut touch.writes
                    } else {
                        &mut touch.reads
                    } |= bytes;
                }
                if parameters(flow, callee).count() == Bytes::BITS as usize {
                    everything
                } else {
                    touch
                }
            }
            _ => Touch::default(),
        }
    }

    fn bit(&self, flow: &Flow, index: usize, position: i32) -> Option<(State, Bytes)> {
        let bit = self.bytes(flow.routines.owner(index)?, position, position + 1);
        self.states[index].zip(Some(bit)).filter(|_| bit != 0)
    }

    /// Whether the byte at `position` has been given no value on any path to the instruction.
    pub fn is_unset(&self, flow: &Flow, index: usize, position: i32) -> bool {
        self.bit(flow, index, position)
            .is_some_and(|(state, bit)| state.untouched & !state.stored & bit != 0)
    }

    /// Whether it still holds the argument of an earlier call.
    pub fn is_reused(&self, flow: &Flow, index: usize, position: i32) -> bool {
        self.bit(flow, index, position)
            .is_some_and(|(state, bit)| state.stored & !state.fresh & bit != 0)
    }
}

/// A routine's accesses to its caller's cells.
pub fn parameters(flow: &Flow, id: usize) -> impl Iterator<Item = &Access> {
    flow.frames.all[id]
        .parameters
        .iter()
        .take(Bytes::BITS as usize)
}

fn positions(flow: &Flow, id: usize) -> Vec<i32> {
    let mut positions: Vec<i32> = flow.frames.all[id]
        .accesses
        .iter()
        .flat_map(|it| it.position..it.end())
        .collect();
    for &call in &flow.routines.all[id].body {
        let (Some(depth), Some(callee)) = (
            flow.depths.at(call),
            flow.routines.callees(&flow.graph, call).next(),
        ) else {
            continue;
        };
        positions.extend(
            parameters(flow, callee).flat_map(|it| it.position - 2 - depth..it.end() - 2 - depth),
        );
    }
    positions.sort_unstable();
    positions.dedup();
    positions.truncate(Bytes::BITS as usize);
    positions
}
