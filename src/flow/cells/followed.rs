//! The bytes of a routine's stack that are followed: those that it or its callees name.
//!
//! Each has one bit, so a set of them is a single number however large the frame is.

use std::ops::Range;

use super::parameters;
use crate::flow::Flow;

/// A set of followed bytes. The lowest position has the lowest bit.
pub type Bytes = u128;

/// A routine that names more bytes has the rest left out, and nothing is said of them.
pub const MOST_FOLLOWED: usize = Bytes::BITS as usize;

pub struct Followed {
    /// In order.
    positions: Vec<i32>,
}

impl Followed {
    pub fn of(flow: &Flow, id: usize) -> Self {
        let mut positions = Vec::new();
        for access in &flow.frames.all[id].accesses {
            positions.extend(access.positions());
        }

        for &call in &flow.routines.all[id].body {
            if let Some(callee) = flow.routines.callees(&flow.graph, call).next()
                && let Some(depth) = flow.depths.at(call)
            {
                for parameter in parameters(flow, callee) {
                    positions.extend(parameter.positions_in_caller(depth));
                }
            }
        }

        positions.sort_unstable();
        positions.dedup();
        positions.truncate(MOST_FOLLOWED);
        Self { positions }
    }

    pub fn within(&self, positions: Range<i32>) -> Bytes {
        self.below(positions.end) & !self.below(positions.start)
    }

    pub fn among(&self, positions: impl Iterator<Item = i32>) -> Bytes {
        let bits = positions
            .take(MOST_FOLLOWED)
            .map(|position| self.within(position..position + 1));
        bits.fold(0, |all, bit| all | bit)
    }

    pub fn below(&self, end: i32) -> Bytes {
        let count = self.positions.partition_point(|&position| position < end);
        if count == MOST_FOLLOWED {
            Bytes::MAX
        } else {
            (1 << count) - 1
        }
    }
}
