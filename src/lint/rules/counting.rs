//! Recognises a loop that counts an index up to a limit, or down from a start. The lints are in
//! `bounds`.
//!
//! The index is followed backward from the element, to the comparison that has let it through or to
//! its first value. So the order of the test, the step and the branches plays no part.

use std::collections::HashSet;

use super::loop_body::{LoopBody, sources_in_routine};
use super::paths::{flag_setter, mirrored};
use crate::flow::values::Parity;
use crate::isa::{Compute, Condition, Operation, Parts, Register};
use crate::lint::facts::{Holder, Line};

/// How many instructions the index is followed through.
const MOST_FOLLOWED: usize = 128;
/// A larger step or limit is more likely a negative number or an address.
pub const LARGEST_COUNT: u16 = 0x3FFF;
/// X is doubled at most this often for one element.
const MOST_DOUBLINGS: u32 = 4;

/// A loop that steps a counter by a constant, as one element in it sees that.
pub struct CountingLoop<'f> {
    element: Line<'f>,
    body: LoopBody<'f>,
    step: u32,
    counts_up: bool,
}

/// The comparison that ends a loop which counts up.
pub struct Limit<'f> {
    pub test: Line<'f>,
    /// The instruction whose operand is the limit: the test, or else the load before it.
    pub given_by: Line<'f>,
    /// Whether the element is still used when the counter equals the limit.
    pub is_included: bool,
    /// Whether the loop can end in no other way.
    pub is_only_exit: bool,
    doublings: u32,
}

/// The first value of a loop that counts down.
pub struct Start<'f> {
    pub load: Line<'f>,
    /// How often it is doubled to make the index.
    pub doublings: u32,
}

/// How a counter may stand to what it has been compared with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Relations {
    below: bool,
    equal: bool,
    above: bool,
}

impl Relations {
    const ANY: Self = Self {
        below: true,
        equal: true,
        above: true,
    };

    /// Those that are left once a branch has been taken, or not.
    fn after(self, when: Condition, is_taken: bool) -> Self {
        use Condition::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        Self {
            below: self.below && is_taken == matches!(when, Less | LessOrEqual | NotEqual),
            equal: self.equal && is_taken == matches!(when, Equal | LessOrEqual | GreaterOrEqual),
            above: self.above && is_taken == matches!(when, Greater | GreaterOrEqual | NotEqual),
        }
    }
}

/// Where the index is just before an instruction, on the way back from the element.
#[derive(Clone, Copy)]
struct Place<'f> {
    at: Line<'f>,
    holder: Holder,
    doublings: u32,
    /// By the branches that lie between the next comparison of the counter and the element.
    relations: Relations,
}

/// Where a way back from the element ends.
enum End<'f> {
    /// At a comparison that keeps the counter from being too large.
    Test(Place<'f>),
    /// At a load before the loop.
    Load(Place<'f>),
    /// At an instruction in the loop that changes the index.
    Change,
}

impl<'f> CountingLoop<'f> {
    /// The loop round the use of an element.
    pub fn round(element: Line<'f>) -> Option<Self> {
        let body = LoopBody::round(element)?;
        let load = element
            .held(Register::X)
            .origin
            .filter(|&it| body.contains(it));
        let is_step = |at: &Line<'f>| {
            let is_kept = match load {
                Some(load) => at
                    .next()
                    .is_some_and(|it| it.stores() && it.has_same_operand(load)),
                None => at.register() == Some(Register::X),
            };
            at.adds_or_subtracts() && is_kept
        };

        let steps: Vec<Line> = body.lines().filter(is_step).collect();
        let [step] = steps[..] else {
            return None;
        };
        let size = step
            .immediate()
            .filter(|it| (1..=LARGEST_COUNT).contains(it))?;
        Some(Self {
            element,
            body,
            step: size.into(),
            counts_up: step.does(Compute::Add),
        })
    }

    /// For a loop that counts up, and lets the counter get to the element only through one test.
    pub fn limit(&self) -> Option<Limit<'f>> {
        if !self.counts_up {
            return None;
        }
        let [End::Test(place)] = self.ends()?[..] else {
            return None;
        };

        let test = place.at;
        let is_by_test = |exit: Line<'f>| flag_setter(exit) == Some(test);
        if !place.relations.below || !self.body.exits().any(is_by_test) {
            return None;
        }

        let is_swapped = test.operand_holder() == Some(place.holder);
        Some(Limit {
            test,
            given_by: if is_swapped {
                test.input()?.writer.filter(|it| it.loads())?
            } else {
                test
            },
            is_included: place.relations.equal,
            is_only_exit: self.body.exits().all(is_by_test),
            doublings: place.doublings,
        })
    }

    /// For a loop that counts down, and uses the element before the first step.
    pub fn start(&self) -> Option<Start<'f>> {
        if self.counts_up {
            return None;
        }
        let mut ends = self.ends()?;
        ends.retain(|end| !matches!(end, End::Change));
        let [End::Load(place)] = ends[..] else {
            return None;
        };
        Some(Start {
            load: place.at,
            doublings: place.doublings,
        })
    }

    /// The last value that X has at the element, if the limit has this value.
    pub fn last_index(&self, limit: &Limit, value: u16) -> Option<u32> {
        if value > LARGEST_COUNT {
            return None;
        }

        // A loop over the low bytes of words never equals an even limit.
        let is_odd = self.element.held(Register::X).parity == Parity::Odd;
        let value = u32::from(value);
        let counter = match (limit.is_included, is_odd) {
            (true, true) => value.checked_sub(1)? | 1,
            (true, false) => value - value % self.step,
            (false, _) => value.checked_sub(self.step)?,
        };
        Some(counter << limit.doublings)
    }

    /// Whether some other test may keep a turn from using the element.
    pub fn may_skip_element(&self) -> bool {
        self.body.may_skip(self.element)
    }

    /// How far X moves from one turn to the next.
    pub fn stride(&self, limit: &Limit) -> u32 {
        self.step << limit.doublings
    }

    /// Gives nothing if the ways back are too long to follow.
    fn ends(&self) -> Option<Vec<End<'f>>> {
        let mut ends = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![Place {
            at: self.element,
            holder: Holder::LowByte(Register::X),
            doublings: 0,
            relations: Relations::ANY,
        }];

        while let Some(later) = waiting.pop() {
            for from in sources_in_routine(later.at) {
                // Counting up, only the later turns can go too far.
                if self.counts_up && !self.body.contains(from) {
                    continue;
                }
                let place = self.before_branch(from, later);
                if !seen.insert((from.id(), place.holder, place.doublings, place.relations)) {
                    continue;
                }
                if seen.len() > MOST_FOLLOWED || place.doublings > MOST_DOUBLINGS {
                    return None;
                }

                match self.before_instruction(place) {
                    Ok(earlier) => waiting.push(earlier),
                    Err(end) => ends.push(end),
                }
            }
        }
        Some(ends)
    }

    /// Goes back to `from`, and notes what it shows if it is a branch on the counter.
    fn before_branch(&self, from: Line<'f>, later: Place<'f>) -> Place<'f> {
        let mut place = Place { at: from, ..later };
        if let Operation::Branch(when) = from.operation()
            && from.is_conditional_branch()
            && let Some(test) = flag_setter(from)
        {
            let is_taken = from.next() != Some(later.at);
            if self.compares(test, place.holder) {
                place.relations = place.relations.after(when, is_taken);
            } else if test.compares() && test.operand_holder() == Some(place.holder) {
                place.relations = place.relations.after(mirrored(when), is_taken);
            }
        }
        place
    }

    /// Where the index was before the instruction ran, or else why the way ends there.
    fn before_instruction(&self, mut place: Place<'f>) -> Result<Place<'f>, End<'f>> {
        let at = place.at;
        if at.changes().meets(Parts::NZ) {
            // A number that the counter must not equal is a limit too, unless it counts down to 0.
            let Relations {
                below,
                equal,
                above,
            } = place.relations;
            let is_kept_from_limit =
                below && !equal && (self.counts_up || at.immediate() != Some(0) && !at.loads());
            if !above || is_kept_from_limit {
                return Err(End::Test(place));
            }
            place.relations = Relations::ANY;
        }

        let Holder::LowByte(register) = place.holder else {
            if at.stores() && at.operand_holder() == Some(place.holder) {
                place.holder = Holder::LowByte(at.register().ok_or(End::Change)?);
            }
            return Ok(place);
        };

        if at.does_to(Compute::ShiftLeft, register) {
            place.doublings += 1;
        } else if at.does_to(Compute::LoadWord, register) && !self.body.contains(at) {
            return Err(End::Load(place));
        } else if at.does_to(Compute::LoadWord, register) {
            place.holder = at.operand_holder().ok_or(End::Change)?;
        } else if at.changes().meets(Parts::whole(register)) {
            return Err(End::Change);
        }
        Ok(place)
    }

    /// Whether `test` compares the value that is in `holder` with its operand.
    fn compares(&self, test: Line<'f>, holder: Holder) -> bool {
        let is_comparison = test.does(Compute::CompareWord) || test.does(Compute::Subtract);
        let Some(register) = test.register().filter(|_| is_comparison) else {
            return false;
        };
        if holder == Holder::LowByte(register) {
            return test.compares();
        }

        // The register has been loaded from the variable or stored in it, on this turn or the last.
        let is_of_variable = |at: &Line| at.operand_holder() == Some(holder);
        let parts_them = |at: &Line| {
            at.changes().meets(Parts::whole(register)) || at.stores() && is_of_variable(at)
        };
        self.body.before(test).find(parts_them).is_some_and(|at| {
            is_of_variable(&at)
                && (at.does_to(Compute::LoadWord, register) || at.stores_word_of(register))
        })
    }
}
