//! A program as the set of its phrases: the short paths that control can take
//! through its steps. Moving code about changes none of them.

use std::collections::HashSet;
use std::hash::Hasher;

use fnv::FnvHasher;

use super::steps::{self, Scope, Step, StepId};
use crate::asm::Program;
use crate::isa::MemoryMap;

/// Shorter phrases turn up in everyone's work, and longer ones are more easily
/// broken by one changed instruction.
const PHRASE_STEPS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Phrase {
    /// The same wherever the same is done.
    pub key: u64,
    pub steps: [StepId; PHRASE_STEPS],
}

/// All that is needed to compare a program. The default stands for no program.
#[derive(Clone, Default)]
pub struct Outline {
    /// In the order of their keys. A key stands once for each place that has it.
    pub(super) phrases: Vec<Phrase>,
    /// For each step.
    pub(super) lines: Vec<u32>,
}

/// The phrases that everyone was given.
#[derive(Default)]
pub struct Starter {
    keys: HashSet<u64>,
}

impl Starter {
    pub fn of(program: &Program, map: MemoryMap) -> Self {
        // What is idle in the starter may or may not be once a student has finished it.
        let outlines = [Scope::Written, Scope::Unfinished]
            .map(|scope| Outline::from_steps(&steps::of(program, map, scope)));
        let phrases = outlines.iter().flat_map(|it| &it.phrases);
        Self {
            keys: phrases.map(|it| it.key).collect(),
        }
    }
}

impl Outline {
    /// `routines` are those that the tests call, whether or not the program does.
    pub fn of(program: &Program, map: MemoryMap, routines: &[&str], starter: &Starter) -> Self {
        let steps = steps::of(program, map, Scope::Running { routines });
        let mut outline = Self::from_steps(&steps);
        outline.leave_out(starter);
        outline
    }

    fn from_steps(steps: &[Step]) -> Self {
        let mut walk = Walk {
            steps,
            path: [0; PHRASE_STEPS],
            phrases: Vec::new(),
        };
        for (start, _) in (0..StepId::MAX).zip(steps) {
            walk.extend(0, start, FnvHasher::default());
        }

        walk.phrases.sort_by_key(|it| it.key);
        Self {
            phrases: walk.phrases,
            lines: steps.iter().map(|it| it.line).collect(),
        }
    }

    /// Also drops the phrases that only run a step or two out of the starter's
    /// code, since everyone who goes on from there has much the same.
    fn leave_out(&mut self, starter: &Starter) {
        let mut is_given = vec![false; self.lines.len()];
        for phrase in self
            .phrases
            .iter()
            .filter(|it| starter.keys.contains(&it.key))
        {
            for step in phrase.steps {
                is_given[usize::from(step)] = true;
            }
        }

        self.phrases.retain(|phrase| {
            let given = phrase
                .steps
                .iter()
                .filter(|&&step| is_given[usize::from(step)]);
            2 * given.count() < PHRASE_STEPS
        });
    }

    /// Each once, in order.
    pub(super) fn keys(&self) -> impl Iterator<Item = u64> {
        self.phrases
            .chunk_by(|a, b| a.key == b.key)
            .map(|same| same[0].key)
    }

    /// How many steps are the student's own.
    pub(super) fn size(&self) -> usize {
        let mut is_own = vec![false; self.lines.len()];
        for step in self.phrases.iter().flat_map(|it| it.steps) {
            is_own[usize::from(step)] = true;
        }
        is_own.into_iter().filter(|&it| it).count()
    }
}

struct Walk<'w> {
    steps: &'w [Step],
    path: [StepId; PHRASE_STEPS],
    phrases: Vec<Phrase>,
}

impl Walk<'_> {
    /// Puts a step at `place` in the path, and follows each way on from it.
    fn extend(&mut self, place: usize, id: StepId, mut hasher: FnvHasher) {
        let step = &self.steps[usize::from(id)];
        self.path[place] = id;

        // A variable is known only by where in the phrase it was first used.
        let mut earlier = self.path[..place]
            .iter()
            .map(|&it| &self.steps[usize::from(it)]);
        let first_use =
            earlier.position(|it| it.variable.is_some() && it.variable == step.variable);
        hasher.write(&step.action.code());
        hasher.write_u8(first_use.unwrap_or(place) as u8);

        if place + 1 == PHRASE_STEPS {
            self.phrases.push(Phrase {
                key: hasher.finish(),
                steps: self.path,
            });
            return;
        }
        for exit in step.exits.into_iter().flatten() {
            let mut hasher = FnvHasher::with_key(hasher.finish());
            if let Some(outcome) = exit.outcome {
                hasher.write(&[outcome.question, outcome.answer.into()]);
            }
            self.extend(place + 1, exit.to, hasher);
        }
    }
}
