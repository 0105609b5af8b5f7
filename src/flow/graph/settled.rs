//! Conditional branches that can go only one way.
//!
//! ```pep
//! CPWA 0,i
//! BRLE finish
//! BRGT again     ;always taken: it is reached only with what BRLE let through
//!
//! LDWA 1,i
//! BREQ finish    ;never taken: this is how a translator writes `while (true)`
//! ```
//!
//! One pass in the order of the source keeps the values that the flags may have. A branch sends
//! some of them to its target, and lets the others pass. All are possible again at the top of a loop
//! or a routine, and after the flags are set anew, unless that only asks the same question again.

use super::Graph;
use crate::asm::{Dot, Program, Statement};
use crate::flow::instruction::{computes, is_opaque};
use crate::flow::{Usage, Use};
use crate::isa::{Compute, Condition, Instruction, Mode, Operation, Parts};

/// A truth value is 0 or this.
const TRUE: u16 = 1;

/// The values that NZVC may have: bit `n` is set if it may be `n`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Outcomes(u16);

impl Outcomes {
    const ANY: Self = Self(u16::MAX);
    const NONE: Self = Self(0);

    /// Those in which a flag is set.
    fn with(flag: Parts) -> Self {
        let values = (0..=Parts::NZVC.bits()).filter(|nzvc| nzvc & flag.bits() != 0);
        Self(values.map(|nzvc| 1 << nzvc).sum())
    }

    /// Those in which a branch is taken.
    fn taking(condition: Condition) -> Self {
        match condition {
            Condition::Always => Self::ANY,
            Condition::Less => Self::with(Parts::N),
            Condition::Equal => Self::with(Parts::Z),
            Condition::LessOrEqual => Self::with(Parts::NZ),
            Condition::GreaterOrEqual => Self::ANY.without(Self::with(Parts::N)),
            Condition::NotEqual => Self::ANY.without(Self::with(Parts::Z)),
            Condition::Greater => Self::ANY.without(Self::with(Parts::NZ)),
            Condition::Overflow => Self::with(Parts::V),
            Condition::Carry => Self::with(Parts::C),
        }
    }

    /// Those that a word leaves when it is loaded.
    fn after_loading(word: u16) -> Self {
        let (negative, zero) = (Self::with(Parts::N), Self::with(Parts::Z));
        match word.cast_signed() {
            ..0 => negative.without(zero),
            0 => zero.without(negative),
            1.. => Self::ANY.without(negative).without(zero),
        }
    }

    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// What is known of the flags at the instruction in hand.
struct Flags<'p> {
    /// After the last branch or label.
    outcomes: Outcomes,
    /// The instructions that those outcomes came from.
    asked: Vec<&'p Statement>,
    /// The instructions since, from the first that changed the flags.
    since: Vec<&'p Statement>,
}

impl<'p> Flags<'p> {
    /// Keeps the room that the lists have, since this is done at every label.
    fn reset(&mut self, outcomes: Outcomes) {
        self.outcomes = outcomes;
        self.asked.clear();
        self.since.clear();
    }

    fn outcomes(&self) -> Outcomes {
        if self.since.is_empty() {
            self.outcomes
        } else {
            Outcomes::ANY
        }
    }

    /// Goes past an instruction that is no branch.
    fn pass(&mut self, program: &Program, statement: &'p Statement, instruction: &Instruction) {
        let changes_flags = instruction.writes().meets(Parts::NZVC)
            || instruction.operation == Operation::Call
            || is_opaque(program, statement);

        if !instruction.operation.falls_through() {
            self.reset(Outcomes::NONE);
        } else if changes_flags || !self.since.is_empty() {
            self.since.push(statement);
        } else {
            // The flags stay, but after a store the same question may have another answer.
            self.asked.clear();
        }
    }

    /// The outcomes that a branch meets.
    fn at_branch(&mut self, program: &Program, usage: &Usage, is_before_data: bool) -> Outcomes {
        if !asks_again(program, &self.asked, &self.since) {
            // A student who tries a program with one fixed number means to try it with others, and wants
            // both ways checked. That cannot be so where only data lies one way.
            let constant = constant_tested(program, usage, &self.since)
                .filter(|&constant| constant <= TRUE || is_before_data);
            self.outcomes = constant.map_or(Outcomes::ANY, Outcomes::after_loading);
            std::mem::swap(&mut self.asked, &mut self.since);
        }
        self.since.clear();

        // What no known path reaches may still be reached through a pointer, with any flags.
        if self.outcomes == Outcomes::NONE {
            Outcomes::ANY
        } else {
            self.outcomes
        }
    }
}

impl Graph {
    /// Takes away the edge that each settled branch never follows.
    pub(super) fn settle_branches(&mut self, program: &Program, usage: &Usage) {
        let mut arriving = self.outcomes_known_beforehand();
        let mut flags = Flags {
            outcomes: Outcomes::ANY,
            asked: Vec::new(),
            since: Vec::new(),
        };

        for (index, statement) in program.statements.iter().enumerate() {
            if statement.extent.len == 0 {
                continue;
            }
            if arriving[index] != Outcomes::NONE {
                flags.reset(flags.outcomes().or(arriving[index]));
            }

            let instruction = statement
                .instruction()
                .filter(|_| !self.nodes[index].is_patched);
            let Some(instruction) = instruction else {
                flags.reset(Outcomes::ANY);
                continue;
            };
            let Operation::Branch(condition) = instruction.operation else {
                flags.pass(program, statement, instruction);
                continue;
            };

            let outcomes = flags.at_branch(program, usage, self.nodes[index].next.is_none());
            let passing = outcomes.without(Outcomes::taking(condition));
            let taken = outcomes.without(passing);
            self.drop_dead_edge(index, taken, passing);

            flags.outcomes = passing;
            for &target in self.jumps(index) {
                arriving[target] = arriving[target].or(taken);
            }
        }
    }

    /// For each statement, the outcomes that come to it from where the pass does not look.
    fn outcomes_known_beforehand(&self) -> Vec<Outcomes> {
        let mut arriving = vec![Outcomes::NONE; self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            for &to in self.jumps(from) {
                if to <= from || node.is_call || node.is_patched {
                    arriving[to] = Outcomes::ANY;
                }
            }
        }
        if let Some(start) = self.start {
            arriving[start] = Outcomes::ANY;
        }
        arriving
    }

    fn drop_dead_edge(&mut self, branch: usize, taken: Outcomes, passing: Outcomes) {
        let node = &mut self.nodes[branch];
        if passing == Outcomes::NONE {
            node.goes_on = false;
            node.next = None;
        }
        if taken == Outcomes::NONE {
            node.jumps = 0..0;
            node.is_open = false;
        }
    }
}

/// Whether the instructions `since` a branch leave the flags as those `asked` before it did.
fn asks_again(program: &Program, asked: &[&Statement], since: &[&Statement]) -> bool {
    let Some(start) = asked.len().checked_sub(since.len()) else {
        return false;
    };
    let is_question = match since {
        [] => true,
        [only] => is_load(only) || is_comparison(only),
        [first, second] => is_load(first) && is_comparison(second),
        _ => false,
    };

    // Past the program lies the input port, which gives another answer each time.
    let is_steady = |it: &Statement| match it.mode {
        Mode::Immediate | Mode::Stack => true,
        Mode::Direct => it.target().index() < program.bytes.len(),
        _ => false,
    };
    let is_repeated = |(old, new): (&&Statement, &&Statement)| {
        old.head == new.head && old.mode == new.mode && old.value == new.value && is_steady(new)
    };
    is_question && asked[start..].iter().zip(since).all(is_repeated)
}

/// The constant that these instructions end by loading, and perhaps comparing with 0.
fn constant_tested(program: &Program, usage: &Usage, before: &[&Statement]) -> Option<u16> {
    let (earlier, load) = match before {
        [earlier @ .., load, test] if compares_with_zero(load, test) => (earlier, load),
        [earlier @ .., load] => (earlier, load),
        [] => return None,
    };
    if !computes(load, Compute::LoadWord) || load.mode != Mode::Immediate {
        return None;
    }

    // Each of these is a mistake: a load between a comparison and its branch, and mode `i` on a
    // variable.
    let spoils_comparison = earlier.last().is_some_and(|it| is_comparison(it));
    let is_label = program
        .definition_of(load)
        .is_some_and(|it| !it.is(Dot::Equate));
    let is_variable = is_label || usage.of_operand(load, &[Use::AsOffset]);
    (!spoils_comparison && !is_variable).then_some(load.value)
}

fn compares_with_zero(load: &Statement, test: &Statement) -> bool {
    let Some(Operation::Compute(_, register)) = load.operation() else {
        return false;
    };
    test.operation() == Some(Operation::Compute(Compute::CompareWord, register))
        && test.mode == Mode::Immediate
        && test.value == 0
        && test.symbol().is_none()
}

fn is_load(statement: &Statement) -> bool {
    computes(statement, Compute::LoadWord) || computes(statement, Compute::LoadByte)
}

fn is_comparison(statement: &Statement) -> bool {
    computes(statement, Compute::CompareWord) || computes(statement, Compute::CompareByte)
}
