//! Random inputs. A template and a seed give the same inputs in every release,
//! so none of this may change.

use super::load::problem::SpecProblem;

enum Piece<'t> {
    Fixed(&'t str),
    OneOf(Vec<&'t str>),
    Between { low: i32, high: i32 },
}

struct SplitMix64(u64);

impl SplitMix64 {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) % bound
    }
}

impl<'t> Piece<'t> {
    /// From what stands between `{` and `}`.
    fn choice(inner: &'t str) -> Option<Self> {
        if inner.contains('{') {
            return None;
        }
        if inner.contains(',') {
            let words = inner.split(',').map(|word| word.trim_matches(' '));
            return Some(Self::OneOf(words.collect()));
        }

        let (low, high) = inner.split_once("..")?;
        let (low, high) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
        (low <= high).then_some(Self::Between { low, high })
    }

    fn fill(&self, random: &mut SplitMix64) -> String {
        match self {
            Self::Fixed(text) => (*text).into(),
            Self::OneOf(words) => words[random.below(words.len() as u64) as usize].into(),
            &Self::Between { low, high } => {
                let offset = random.below(u64::from(low.abs_diff(high)) + 1);
                (i64::from(low) + offset as i64).to_string()
            }
        }
    }
}

/// Fills each `{1..15}` and `{y,n}` of `template`, `count` times over.
pub fn generate(template: &str, count: u32, seed: u64) -> Result<Vec<String>, SpecProblem> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some((before, opened)) = rest.split_once('{') {
        let (inner, after) = opened.split_once('}').ok_or(SpecProblem::UnclosedBrace)?;
        let choice = Piece::choice(inner).ok_or_else(|| SpecProblem::BadChoice(inner.into()))?;
        pieces.extend([Piece::Fixed(before), choice]);
        rest = after;
    }
    pieces.push(Piece::Fixed(rest));

    let mut random = SplitMix64(seed);
    let inputs = (0..count).map(|_| pieces.iter().map(|it| it.fill(&mut random)).collect());
    Ok(inputs.collect())
}

#[test]
fn a_seed_gives_the_same_inputs_for_good() {
    // From 0, SplitMix64 gives E220A8397B1DCDAF, 6E789E6AA1B965F4, 06C45D188009454F and F88BB8A8724C81EC.
    assert_eq!(
        generate("{0..255} 1 {y,n}.", 2, 0).unwrap(),
        ["175 1 y.", "79 1 y."]
    );
}
