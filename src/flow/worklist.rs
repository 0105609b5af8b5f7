//! The queue of every analysis. Each fact can change only a few times, so the work grows in step with the program.

use std::collections::VecDeque;

/// Holds each instruction at most once.
pub struct Worklist {
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
}

impl Worklist {
    pub fn new(len: usize, first: impl IntoIterator<Item = usize>) -> Self {
        let mut list = Self {
            queue: VecDeque::new(),
            is_queued: vec![false; len],
        };
        list.extend(first);
        list
    }

    pub fn extend(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            if !std::mem::replace(&mut self.is_queued[index], true) {
                self.queue.push_back(index);
            }
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.queue
            .pop_front()
            .inspect(|&index| self.is_queued[index] = false)
    }
}
