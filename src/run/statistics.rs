//! How often each instruction ran.

use std::collections::BTreeMap;

use crate::isa::{Mnemonics, decode};
use crate::machine::Step;

/// By opcode.
pub struct Statistics([u64; 256]);

impl Default for Statistics {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Statistics {
    #[inline]
    pub fn observe(&mut self, step: &Step) {
        self.0[usize::from(step.opcode)] += 1;
    }

    /// The commonest first.
    pub fn by_mnemonic<'m>(&self, mnemonics: &'m Mnemonics) -> Vec<(&'m str, u64)> {
        let mut totals: BTreeMap<&str, u64> = BTreeMap::new();
        for (opcode, &count) in (0..=u8::MAX).zip(&self.0).filter(|&(_, &count)| count > 0) {
            *totals
                .entry(mnemonics.name(decode(opcode).instruction))
                .or_default() += count;
        }
        let mut rows: Vec<(&str, u64)> = totals.into_iter().collect();
        rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        rows
    }
}
