//! An index that lies outside its array, and a heap object that is too small.

use super::Lint;
use super::counting::{CountingLoop, LARGEST_COUNT, Limit};
use super::indexes::is_constant_tested;
use crate::asm::Dot;
use crate::flow::Meaning;
use crate::flow::frames::FIRST_PARAMETER;
use crate::isa::{Compute, Condition, Mode, Operation, Register};
use crate::lint::Kind;
use crate::lint::facts::{Access, Holder, Line, Pointee};
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(constant_outside),
    Lint::Instruction(loop_goes_too_far),
    Lint::Instruction(loop_starts_too_far),
    Lint::Instruction(allocation_too_small),
];

/// How many uses of the stack in one routine are searched for a store to a parameter.
const MOST_SEARCHED: usize = 256;
/// How many callers of one routine are looked at.
const MOST_CALLERS: usize = 32;
/// One comparison has a branch for each of its outcomes at most.
const MOST_BRANCHES: usize = 3;

/// An array, and how an instruction comes by it.
#[derive(Clone, Copy)]
struct Array<'f> {
    /// The instruction that has its name as the operand.
    named_by: Line<'f>,
    size: u16,
}

impl<'f> Array<'f> {
    /// The array that `at` indexes, if its size is known. A parameter is taken as `call` passes it.
    fn of(at: Line<'f>, call: Option<Line<'f>>) -> Option<Self> {
        let size = match (at.mode(), at.meaning()) {
            (Mode::StackIndexed, Meaning::Local { shape, len }) if shape.are_several() => len,
            (Mode::Indexed, _) => at.global()?.reach?.len,
            (Mode::StackDeferredIndexed, _) => {
                let named_by = only_maker(at, at.pointer_holder()?, call)?;
                let size = Pointee::of(named_by)?.size()?;
                return Some(Self { named_by, size });
            }
            _ => return None,
        };
        Some(Self { named_by: at, size })
    }

    fn holds(self, index: u32, element: Line) -> bool {
        index + u32::from(element.width().bytes()) <= u32::from(self.size)
    }
}

/// The one line that makes the value of a variable at `at`. For a parameter, on the way through
/// `call`.
fn only_maker<'f>(at: Line<'f>, holder: Holder, call: Option<Line<'f>>) -> Option<Line<'f>> {
    let routine = at.routine()?;
    let is_parameter = matches!(holder, Holder::Cell(position) if position >= FIRST_PARAMETER || routine.is_handed(position));
    let Some(call) = call.filter(|_| is_parameter) else {
        return at.makers(holder).only_line();
    };

    let is_stored = |it: Access| it.writes && Holder::Cell(it.end() - 1) == holder;
    if routine.accesses().take(MOST_SEARCHED).any(is_stored) {
        return None;
    }
    call.makers(holder.shifted(-2 - call.depth()?)).only_line()
}

/// Each CALL of the routine that `at` is in. The main program has one run, with no CALL.
fn calls(at: Line<'_>) -> Vec<Option<Line<'_>>> {
    match at.routine().filter(|it| it.is_called()) {
        Some(routine) => routine.callers().take(MOST_CALLERS).map(Some).collect(),
        None => vec![None],
    }
}

/// X is a constant that lies past the end of the array.
///
/// ```pep
///       LDWX 6,i       ;the last word is at 4
///       DECO list,x
/// list: .BLOCK 6
/// ```
///
/// Quiet if the array's size is not known, and through a pointer, where a constant picks a field.
fn constant_outside(at: Line) -> Option<Suspect> {
    if !at.mode().uses_index() || at.mode().is_deferred() {
        return None;
    }
    let x = at.held(Register::X);
    let (index, array) = (x.constant?.into(), Array::of(at, None)?);
    if array.holds(index, at) || is_constant_tested(at) {
        return None;
    }

    let suspect = outside(at, array, index)
        .related(x.writer, "X is set here")
        .help("X counts bytes from 0, and a word takes 2");
    Some(suspect)
}

/// A loop counts up to a limit that takes it past the end of the array. Either may come from the
/// caller.
///
/// ```pep
/// next: DECO list,x
///       ADDX 2,i
///       CPWX 6,i
///       BRLE next      ;should be BRLT
/// list: .BLOCK 6
/// ```
///
/// Quiet if the size or the limit is not known. If the loop has another way out, it is only a hint,
/// and only for one turn too many. An element that is not used on every turn draws only a hint too,
/// unless the limit is just its array's length.
fn loop_goes_too_far(at: Line) -> Option<Suspect> {
    let counting = counting_loop(at)?;
    let limit = counting.limit()?;

    calls(at).into_iter().find_map(|call| {
        let (value, set_by) = known_operand(limit.given_by, call)?;
        let (last, array) = (counting.last_index(&limit, value)?, Array::of(at, call)?);
        let one_less = last.checked_sub(counting.stride(&limit));
        let is_one_too_many = limit.is_included && one_less.is_some_and(|it| array.holds(it, at));
        if array.holds(last, at) || !limit.is_only_exit && !is_one_too_many {
            return None;
        }

        let help = if is_one_too_many {
            format!(
                "an index stops short of the length: {}",
                how_to_stop_short(&limit)
            )
        } else {
            "check the limit and the size: X counts bytes from 0, and a word takes 2".into()
        };
        let branch = branches(&limit).next().filter(|_| is_one_too_many);
        let suspect = outside(at, array, last)
            .related(limit.test, "this lets X go so far")
            .related(branch, "this includes the limit")
            .related(set_by, "the limit comes from here")
            .help(help)
            .only_a_hint_if(!limit.is_only_exit || counting.may_skip_element() && !is_one_too_many);
        Some(suspect)
    })
}

/// The loop round an element that X picks, unless X is always the same.
fn counting_loop(at: Line) -> Option<CountingLoop> {
    if !at.mode().uses_index() || at.held(Register::X).constant.is_some() {
        return None;
    }
    CountingLoop::round(at)
}

fn branches<'f>(limit: &Limit<'f>) -> impl Iterator<Item = Line<'f>> {
    limit
        .test
        .after()
        .take(MOST_BRANCHES)
        .take_while(|it| it.is_conditional_branch())
}

fn how_to_stop_short(limit: &Limit) -> String {
    let is_swapped = limit.given_by != limit.test;
    let instead = |branch: Line| match (branch.operation(), is_swapped) {
        (Operation::Branch(Condition::Greater), false) => Some("leave the loop with BRGE"),
        (Operation::Branch(Condition::LessOrEqual), false) => Some("go round with BRLT"),
        (Operation::Branch(Condition::Less), true) => Some("leave the loop with BRLE"),
        (Operation::Branch(Condition::GreaterOrEqual), true) => Some("go round with BRGT"),
        _ => None,
    };

    match branches(limit).map(instead).collect::<Option<Vec<_>>>() {
        Some(ways) if !ways.is_empty() => ways.join(", and "),
        _ => "leave the loop when the two are equal".into(),
    }
}

/// A loop counts down, and starts past the end of the array.
///
/// ```pep
///       LDWX 6,i       ;the last word is at 4
/// next: DECO list,x
///       SUBX 2,i
///       BRGE next
/// list: .BLOCK 6
/// ```
///
/// Quiet if the size or the start is not known. Only a hint if a turn may leave the element out.
fn loop_starts_too_far(at: Line) -> Option<Suspect> {
    let counting = counting_loop(at)?;
    let start = counting.start()?;

    calls(at).into_iter().find_map(|call| {
        let (value, set_by) = known_operand(start.load, call)?;
        let (first, array) = (u32::from(value) << start.doublings, Array::of(at, call)?);
        if value > LARGEST_COUNT || array.holds(first, at) {
            return None;
        }

        let suspect = outside(at, array, first)
            .related(start.load, "the loop starts with this")
            .related(set_by, "that comes from here")
            .help(
                "the last element lies before the length: start there, or step X before it is used",
            )
            .only_a_hint_if(counting.may_skip_element());
        Some(suspect)
    })
}

/// The value of an instruction's operand, and the line that gives it.
fn known_operand<'f>(at: Line<'f>, call: Option<Line<'f>>) -> Option<(u16, Line<'f>)> {
    let maker = maker_of_operand(at, call)?;
    if !maker.doubles() {
        return Some((constant_of(maker)?, maker));
    }

    // A length is often doubled once, to be compared with X.
    let load = maker
        .input()?
        .writer
        .filter(|it| it.does(Compute::LoadWord))?;
    let maker = maker_of_operand(load, call.filter(|_| load.routine() == at.routine()))?;
    Some((constant_of(maker)?.checked_mul(2)?, maker))
}

fn maker_of_operand<'f>(at: Line<'f>, call: Option<Line<'f>>) -> Option<Line<'f>> {
    if at.immediate().is_some() {
        return Some(at);
    }
    let maker = only_maker(at, at.operand_holder()?, call)?;
    let gives_its_operand = maker.is(Dot::Word) || maker.does(Compute::LoadWord);
    (gives_its_operand || maker.doubles()).then_some(maker)
}

fn constant_of(maker: Line) -> Option<u16> {
    if maker.is(Dot::Word) {
        Some(maker.value())
    } else {
        maker.immediate()
    }
}

fn outside(at: Line, array: Array, index: u32) -> Suspect {
    let (name, size) = (array.named_by.operand(), count(array.size, "byte"));
    let index = index as i16;
    let message = format!("with X = {index}, this reaches outside `{name}`, which has only {size}");
    Suspect::warning(at, Kind::OutOfBounds, message)
        .with_definition(array.named_by)
        .related(array.named_by, "its address is passed from here")
        .covers_symbol()
        .covers_line(at.held(Register::X).origin)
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
