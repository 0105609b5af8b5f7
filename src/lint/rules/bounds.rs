//! An index that lies outside its array, and a heap object that is too small.

use super::Lint;
use crate::flow::Meaning;
use crate::isa::{Compute, Condition, Mode, Operation, Parts, Register};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(index_outside),
    Lint::Instruction(allocation_too_small),
];

/// How long a loop may be, and how far into it the index may be used.
const LONGEST_LOOP: usize = 48;
const LONGEST_LEAD_IN: usize = 12;
/// A loop may start with this many lines that load X, before those that lead up to the element.
const LONGEST_RELOAD: usize = 2;
/// A larger step or limit is more likely a negative number or an address.
const LARGEST_COUNT: u16 = 0x3FFF;
/// X is doubled at most this often for one element.
const MOST_DOUBLINGS: usize = 4;

/// X is a constant, or counts up to one, that takes it past the end of the array.
///
/// ```pep
/// next: DECO list,x
///       ADDX 2,i
///       CPWX 6,i
///       BRLE next      ;should be BRLT
/// list: .BLOCK 6
/// ```
///
/// Quiet if the array's size is not known, or the loop has another way out.
fn index_outside(at: Line) -> Option<Suspect> {
    if !at.mode().uses_index() {
        return None;
    }
    let size = array_size(at)?;

    let x = at.held(Register::X);
    let (last, cause, label) = match x.constant {
        Some(constant) => (u32::from(constant), x.writer, "X is set here"),
        None => {
            let counting = CountingLoop::round(at)?;
            let last = counting.last_index(counting.test.immediate()?)?;
            (last, Some(counting.test), "this lets X go so far")
        }
    };
    if last + u32::from(at.width().bytes()) <= u32::from(size) {
        return None;
    }

    let (name, size) = (at.operand(), count(size, "byte"));
    let last = last as i16;
    let message = format!("with X = {last}, this reaches outside `{name}`, which has only {size}");
    let suspect = Suspect::warning(at, Kind::OutOfBounds, message)
        .with_definition(at)
        .related(cause, label)
        .help("X counts bytes from 0, and a word takes 2")
        .covers_symbol()
        .covers_line(x.origin);
    Some(suspect)
}

fn array_size(at: Line) -> Option<u16> {
    match at.meaning() {
        Meaning::Local { shape, len } if shape.are_several() && at.mode() == Mode::StackIndexed => {
            Some(len)
        }
        _ => Some(at.global()?.reach?.len),
    }
}

/// A loop that steps X up by a constant, and has one way out: a comparison of X.
struct CountingLoop<'f> {
    test: Line<'f>,
    /// Whether the element is still used when X equals what it is compared with.
    includes_limit: bool,
    step: u32,
    /// How often X is doubled between the test and the element.
    doublings: usize,
}

impl<'f> CountingLoop<'f> {
    /// The loop round the use of an element.
    fn round(at: Line<'f>) -> Option<Self> {
        // Backward from the element, for as long as X is the counter.
        let keeps_counter =
            |it: &Line| !it.changes().meets(Parts::whole(Register::X)) || is_doubling(*it);
        let lead_in: Vec<Line> = at
            .before()
            .take(LONGEST_LEAD_IN)
            .take_while(keeps_counter)
            .collect();
        let top = lead_in.last().copied().unwrap_or(at);

        let goes_round = |it: &Line<'f>| {
            let target = it.targets().next().filter(|_| !it.is_call());
            target.is_some_and(|to| to.is_just_above(top, LONGEST_RELOAD + 1))
        };
        let end = at.downward().take(LONGEST_LOOP).find(goes_round)?;
        let step = only_step(at, end)?;

        // The test stands before the element and leaves the loop, or else it closes the loop.
        let guard = lead_in.iter().copied().find(|&it| {
            it.jumps()
                && it
                    .previous()
                    .is_some_and(|test| is_test(test) && test >= top)
        });
        let branch = match guard {
            Some(guard) => guard,
            None if end.branch_target() == Some(top) => end,
            None => return None,
        };
        let test = branch.previous().filter(|&it| is_test(it))?;
        let includes_limit = includes_limit(branch, guard.is_some())?;

        let leaves =
            |it: Line<'f>| it != branch && !it.is_call() && it.targets().any(|to| to > end);
        if top.until(end).any(leaves) {
            return None;
        }

        let after_test = lead_in.iter().take_while(|&&it| Some(it) != guard);
        Some(Self {
            test,
            includes_limit,
            step,
            doublings: after_test.filter(|&&it| is_doubling(it)).count(),
        })
    }

    /// The last value that X has at the element.
    fn last_index(&self, limit: u16) -> Option<u32> {
        if limit > LARGEST_COUNT {
            return None;
        }

        let limit = u32::from(limit);
        let counter = if self.includes_limit {
            limit - limit % self.step
        } else {
            limit.checked_sub(self.step)?
        };
        Some(counter << self.doublings.min(MOST_DOUBLINGS))
    }
}

fn is_doubling(at: Line) -> bool {
    at.does_to(Compute::ShiftLeft, Register::X)
}

fn is_test(at: Line) -> bool {
    at.does_to(Compute::CompareWord, Register::X)
}

/// The constant that is added to X between `at` and `end`, if just one is.
fn only_step<'f>(at: Line<'f>, end: Line<'f>) -> Option<u32> {
    let additions = at
        .until(end)
        .filter(|it| it.does_to(Compute::Add, Register::X));
    let mut steps = additions.filter_map(Line::immediate);
    match (steps.next(), steps.next()) {
        (Some(step @ 1..=LARGEST_COUNT), None) => Some(step.into()),
        _ => None,
    }
}

/// `branch` either leaves the loop, or goes round it.
fn includes_limit(branch: Line, leaves: bool) -> Option<bool> {
    let Operation::Branch(when) = branch.operation() else {
        return None;
    };
    match (leaves, when) {
        (true, Condition::GreaterOrEqual | Condition::Equal) => Some(false),
        (false, Condition::Less | Condition::NotEqual) => Some(false),
        (true, Condition::Greater) | (false, Condition::LessOrEqual) => Some(true),
        _ => None,
    }
}

/// malloc is asked for fewer bytes than the trace tags of its CALL describe.
///
/// ```pep
/// LDWA 2,i             ;should be 4
/// CALL malloc          ;allocate #data #next
/// ```
fn allocation_too_small(call: Line) -> Option<Suspect> {
    if !call.is_call() {
        return None;
    }
    let ty = call.facts.program.tags.allocations.get(&call.address())?;
    let a = call.held(Register::A);
    let asked = a.constant.filter(|&asked| u32::from(asked) < ty.size)?;

    let (asked, size) = (count(asked, "byte"), ty.size);
    let message = format!("malloc is asked for {asked}, but the trace tags describe {size}");
    let suspect = Suspect::warning(call, Kind::OutOfBounds, message)
        .related(a.writer, "the size is set here")
        .help("put the whole object's size in A");
    Some(suspect)
}
