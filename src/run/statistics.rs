//! How often each instruction ran.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::isa::{Decoded, Mnemonics, decode};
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
        self.totals(|opcode| Some(mnemonics.name(opcode.instruction)))
    }

    /// The commonest first. Unary instructions have no mode, and are left out.
    pub fn by_mode(&self) -> Vec<(&'static str, u64)> {
        self.totals(|opcode| (!opcode.instruction.is_unary()).then_some(opcode.mode.letters()))
    }

    fn totals<'g>(&self, group_of: impl Fn(Decoded) -> Option<&'g str>) -> Vec<(&'g str, u64)> {
        let mut totals: BTreeMap<&str, u64> = BTreeMap::new();
        for (opcode, &count) in (0..=u8::MAX).zip(&self.0) {
            if count > 0
                && let Some(group) = group_of(decode(opcode))
            {
                *totals.entry(group).or_default() += count;
            }
        }

        let mut rows: Vec<(&str, u64)> = totals.into_iter().collect();
        rows.sort_by_key(|&(_, count)| Reverse(count));
        rows
    }
}
