//! Makes a state on which the microcode is wrong as plain as it can be.

use super::seed::Seed;
use super::trial::{Difference, Outcome, Trials};

/// The bytes that are easiest to follow by hand, easiest first.
const PLAIN: [u8; 7] = [0x00, 0x01, 0xFF, 0x80, 0x7F, 0x02, 0xFE];

/// Lower is plainer.
pub fn intricacy(byte: u8) -> usize {
    let rank = PLAIN.iter().position(|&plain| plain == byte);
    rank.unwrap_or(PLAIN.len() + byte.count_ones() as usize)
}

/// `difference` is what `seed` gives. No single byte of the result can be made plainer.
pub fn shrink(trials: &mut Trials, seed: Seed, difference: Difference) -> Difference {
    let mut shrinker = Shrinker {
        trials,
        seed,
        difference,
    };
    let count = shrinker.seed.bytes.len();
    // Most bytes play no part, and go at once.
    for index in 0..count {
        shrinker.replace(&[index], [0].into_iter());
    }

    loop {
        let mut has_shrunk = false;
        for index in 0..count {
            has_shrunk |= shrinker.simplify(index);
        }
        if !has_shrunk {
            return shrinker.difference;
        }
    }
}

struct Shrinker<'t, 'p> {
    trials: &'t mut Trials<'p>,
    seed: Seed,
    difference: Difference,
}

impl Shrinker<'_, '_> {
    fn simplify(&mut self, index: usize) -> bool {
        let byte = self.seed.bytes[index];
        let with_a_bit_less = (0..8).rev().map(|bit| byte & !(1 << bit));
        let plainer = PLAIN
            .into_iter()
            .chain(with_a_bit_less)
            .filter(|&other| intricacy(other) < intricacy(byte));
        if self.replace(&[index], plainer.clone()) {
            return true;
        }

        // The mistake may show only while two bytes are equal.
        let is_equal = |&other: &usize| self.seed.bytes[other] == byte;
        let equals: Vec<usize> = (0..self.seed.bytes.len()).filter(is_equal).collect();
        equals.len() > 1 && self.replace(&equals, plainer)
    }

    /// Gives the bytes at `indexes` the first of `values` with which the microcode is still wrong.
    fn replace(&mut self, indexes: &[usize], values: impl Iterator<Item = u8>) -> bool {
        for value in values {
            let mut seed = self.seed.clone();
            for &index in indexes {
                seed.bytes[index] = value;
            }
            if let Outcome::Differs(difference) = self.trials.run(&seed) {
                self.seed = seed;
                self.difference = difference;
                return true;
            }
        }
        false
    }
}
