//! The queue of the instructions that an analysis must look at again.
//!
//! An analysis takes one out, works out its facts, and puts its neighbours in if those changed.
//! Each fact can change only a few times, so the work grows in step with the program.

use std::collections::VecDeque;

/// Holds each instruction at most once.
pub struct Worklist {
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Worklist {
    /// A queue for a program of `len` statements.
    pub fn new(len: usize, first: impl IntoIterator<Item = usize>) -> Self {
        let mut list = Self {
            queue: VecDeque::new(),
            is_queued: vec![false; len],
        };
        list.extend(first);
        list
    }

    pub fn push(&mut self, index: usize) {
        if !self.is_queued[index] {
            self.is_queued[index] = true;
            self.queue.push_back(index);
        }
    }

    pub fn extend(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            self.push(index);
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        let index = self.queue.pop_front()?;
        self.is_queued[index] = false;
        Some(index)
    }
}
