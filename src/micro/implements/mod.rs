//! Compares microcode with the instruction that it claims to implement.

mod claim;
mod counterexample;
mod seed;
mod shrink;
mod trial;

pub use claim::{Claim, ClaimError};
pub use counterexample::Counterexample;
pub use trial::STATES;
use trial::Trials;

use super::Program;

/// Shrinking finds a state that is small among its neighbours, so it starts from several.
const SHRUNK_STATES: usize = 8;

impl Claim {
    /// The smallest state found on which `program` is not this instruction.
    pub fn find_counterexample(
        self,
        program: &Program,
    ) -> Result<Option<Counterexample>, ClaimError> {
        self.can_test(program)?;

        let mut trials = Trials::new(program, self);
        let mut found = Vec::new();
        while found.len() < SHRUNK_STATES
            && let Some((seed, difference)) = trials.next_difference()
        {
            let smallest = shrink::shrink(&mut trials, seed, difference);
            found.push(Counterexample::new(program, self, &smallest));
        }
        Ok(found.into_iter().min_by_key(|it| it.size(program)))
    }

    /// Whether there is a counterexample, without the work of making it small.
    #[cfg(test)]
    pub fn is_refuted_by_a_state(self, program: &Program) -> bool {
        Trials::new(program, self).next_difference().is_some()
    }
}
