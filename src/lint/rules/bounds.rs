//! An index that lies outside its array, and a heap object that is too small.

use super::Lint;
use super::counting::CountingLoop;
use crate::asm::Dot;
use crate::flow::Meaning;
use crate::isa::{Compute, Mode, Register};
use crate::lint::Kind;
use crate::lint::facts::{Access, Holder, Line, Pointee};
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(constant_outside),
    Lint::Instruction(loop_goes_too_far),
    Lint::Instruction(allocation_too_small),
];

/// How many callers of one routine are looked at.
const MOST_CALLERS: usize = 32;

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
    let (Holder::Cell(2..), Some(call)) = (holder, call) else {
        return at.makers(holder).only_line();
    };

    let is_stored = |it: Access| it.writes && Holder::Cell(it.end() - 1) == holder;
    if at.routine()?.parameters().any(is_stored) {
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
    if array.holds(index, at) {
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
/// Quiet if the size or the limit is not known, or the loop has another way out.
fn loop_goes_too_far(at: Line) -> Option<Suspect> {
    if !at.mode().uses_index() || at.held(Register::X).constant.is_some() {
        return None;
    }
    let counting = CountingLoop::round(at)?;

    calls(at).into_iter().find_map(|call| {
        let (limit, set_by) = limit(counting.test, call)?;
        let (last, array) = (counting.last_index(limit)?, Array::of(at, call)?);
        if array.holds(last, at) {
            return None;
        }

        let one_less = counting.last_index_short_of(limit);
        let is_one_too_many =
            counting.includes_limit && one_less.is_some_and(|it| array.holds(it, at));
        let help = match (is_one_too_many, counting.branch.branch_target() > Some(at)) {
            (true, true) => "an index stops short of the length: leave the loop with BRGE",
            (true, false) => "an index stops short of the length: go round with BRLT",
            (false, _) => "check the limit and the size: X counts bytes from 0, and a word takes 2",
        };
        let suspect = outside(at, array, last)
            .related(counting.test, "this lets X go so far")
            .related(
                is_one_too_many.then_some(counting.branch),
                "this includes the limit",
            )
            .related(set_by, "the limit comes from here")
            .help(help);
        Some(suspect)
    })
}

/// What `test` compares with, and the line that gives that value.
fn limit<'f>(test: Line<'f>, call: Option<Line<'f>>) -> Option<(u16, Line<'f>)> {
    if let Some(limit) = test.immediate() {
        return Some((limit, test));
    }

    let maker = only_maker(test, test.operand_holder()?, call)?;
    let is_constant =
        maker.is(Dot::Word) || maker.does(Compute::LoadWord) && maker.immediate().is_some();
    is_constant.then_some((maker.value(), maker))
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
