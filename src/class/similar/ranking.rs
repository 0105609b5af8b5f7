//! Finds the pairs that have most in common, without trying every pair.

use std::cmp::Ordering;

use fnv::FnvHashMap;

use super::Outline;
use super::parts::{self, MatchingPart};

/// With fewer steps than this, people who work apart often write the same.
pub const FEWEST_STEPS: usize = 20;
/// A pair with less in common is not listed.
const LEAST_SHARE: f64 = 0.3;
/// A program is taken to weigh at least this much, and this part of what it
/// would if nobody else had any of it. So a short program, or one made of what
/// most students wrote, is not much like any other.
const LEAST_WEIGHT: f64 = 12.0;
const LEAST_WEIGHT_PER_PHRASE: f64 = 0.3;
/// However large the class, a phrase that this many have counts for half.
const CROWD: f64 = 30.0;

/// A program's partners are looked for among the holders of its rarest phrases.
const PHRASES_TO_SEARCH: usize = 128;
/// Each program is compared in full with its part of this many, but at least with
/// `FEWEST_PARTNERS`. In a class of up to 140 that is every holder of those phrases.
const COMPARISONS: usize = 20_000;
const FEWEST_PARTNERS: usize = 6;

pub enum Likeness {
    TooSmall,
    /// It has no instructions to compare.
    Microcode,
    /// Most alike first.
    Pairs(Vec<Pair>),
}

pub struct Pair {
    /// A place in the class.
    pub student: usize,
    pub other: Other,
    /// From 0 to 1, in hundredths.
    pub share: f64,
    /// In the order of the student's lines.
    pub parts: Vec<MatchingPart>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Other {
    Classmate(usize),
    /// A place in the earlier class.
    Earlier(usize),
}

pub fn compare(class: &[Outline], earlier: &[Outline]) -> Likeness {
    compare_down_to(LEAST_SHARE, class, earlier)
}

pub(super) fn compare_down_to(
    least_share: f64,
    class: &[Outline],
    earlier: &[Outline],
) -> Likeness {
    if is_too_small(class) {
        return Likeness::TooSmall;
    }

    let outlines: Vec<&Outline> = class.iter().chain(earlier).collect();
    let index = Index::of(&outlines);
    let mut scored: Vec<(Candidate, f64)> = index
        .candidates(class.len())
        .into_iter()
        .map(|candidate| (candidate, index.share(candidate)))
        .filter(|&(_, share)| share >= least_share)
        .collect();
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));

    let pairs = scored
        .into_iter()
        .map(|(Candidate { first, second }, share)| Pair {
            student: first,
            other: match second.checked_sub(class.len()) {
                Some(place) => Other::Earlier(place),
                None => Other::Classmate(second),
            },
            share: (share * 100.0).round() / 100.0,
            parts: parts::between(outlines[first], outlines[second]),
        });
    Likeness::Pairs(pairs.collect())
}

/// Whether most of the programs are.
fn is_too_small(class: &[Outline]) -> bool {
    let programs = class.iter().filter(|it| !it.lines.is_empty());
    let (large, small): (Vec<_>, Vec<_>) = programs.partition(|it| it.size() >= FEWEST_STEPS);
    small.len() > large.len()
}

/// Two programs, by their places. The lower comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    first: usize,
    second: usize,
}

/// Phrases are numbered here, from the rarest to the most common.
struct Index {
    /// For each phrase, the programs that have it, in order.
    holders: Vec<Vec<u32>>,
    /// For each phrase.
    weights: Vec<f64>,
    /// For each program, the phrases that another has too, in order.
    shared: Vec<Vec<u32>>,
    /// For each program, of all its phrases.
    totals: Vec<f64>,
}

impl Index {
    fn of(outlines: &[&Outline]) -> Self {
        let mut numbers = FnvHashMap::default();
        let mut holders: Vec<Vec<u32>> = Vec::new();
        for (program, outline) in (0..).zip(outlines) {
            for key in outline.keys() {
                let number = *numbers.entry(key).or_insert(holders.len());
                if number == holders.len() {
                    holders.push(Vec::new());
                }
                holders[number].push(program);
            }
        }
        holders.sort_by_key(Vec::len);

        let programs = outlines.iter().filter(|it| !it.phrases.is_empty()).count();
        let weights: Vec<f64> = holders
            .iter()
            .map(|it| weight(it.len(), programs))
            .collect();
        let mut shared = vec![Vec::new(); outlines.len()];
        let mut totals = vec![0.0; outlines.len()];
        for ((phrase, holders), weight) in (0..).zip(&holders).zip(&weights) {
            for &program in holders {
                totals[program as usize] += weight;
                if holders.len() > 1 {
                    shared[program as usize].push(phrase);
                }
            }
        }

        for (total, outline) in totals.iter_mut().zip(outlines) {
            let least = LEAST_WEIGHT.max(LEAST_WEIGHT_PER_PHRASE * outline.keys().count() as f64);
            *total = least.max(*total);
        }
        Self {
            holders,
            weights,
            shared,
            totals,
        }
    }

    /// The pairs worth comparing in full. Each has one of the first `class` programs.
    fn candidates(&self, class: usize) -> Vec<Candidate> {
        let most = (COMPARISONS / self.shared.len().max(1)).max(FEWEST_PARTNERS);
        let mut votes = vec![0.0; self.shared.len()];

        let mut candidates = Vec::new();
        for program in 0..self.shared.len() {
            let partners = self.partners(program, most, &mut votes).into_iter();
            let pairs = partners.map(|partner| Candidate {
                first: program.min(partner),
                second: program.max(partner),
            });
            candidates.extend(pairs.filter(|it| it.first < class));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// The programs that have most of this one's rare phrases. `votes` is all
    /// zeros, before and after.
    fn partners(&self, program: usize, most: usize, votes: &mut [f64]) -> Vec<usize> {
        let mut partners = Vec::new();
        for &phrase in self.shared[program].iter().take(PHRASES_TO_SEARCH) {
            // Where very many have a phrase, only the nearest in the list are asked.
            let holders = &self.holders[phrase as usize];
            let place = holders.partition_point(|&it| (it as usize) < program);
            let near = place.saturating_sub(2 * most)..holders.len().min(place + 2 * most);

            for holder in holders[near].iter().map(|&it| it as usize) {
                if votes[holder] == 0.0 {
                    partners.push(holder);
                }
                votes[holder] += self.weights[phrase as usize];
            }
        }

        partners.sort_by(|&a, &b| votes[b].total_cmp(&votes[a]));
        for &partner in &partners {
            votes[partner] = 0.0;
        }
        partners.retain(|&it| it != program);
        partners.truncate(most);
        partners
    }

    fn share(&self, Candidate { first, second }: Candidate) -> f64 {
        let (mut ours, mut theirs) = (&self.shared[first][..], &self.shared[second][..]);
        let mut common = 0.0;
        while let (Some(our), Some(their)) = (ours.first(), theirs.first()) {
            match our.cmp(their) {
                Ordering::Less => ours = &ours[1..],
                Ordering::Greater => theirs = &theirs[1..],
                Ordering::Equal => {
                    common += self.weights[*our as usize];
                    (ours, theirs) = (&ours[1..], &theirs[1..]);
                }
            }
        }
        common / (self.totals[first] * self.totals[second]).sqrt()
    }
}

/// 1 for a phrase that only a pair has, falling to nearly 0 for one that all
/// have. Square roots round alike on every platform, which logarithms do not.
fn weight(holders: usize, programs: usize) -> f64 {
    let others = holders.saturating_sub(2) as f64;
    let rarity = 1.0 - (others / programs as f64).sqrt();
    rarity * CROWD / (CROWD + others)
}
