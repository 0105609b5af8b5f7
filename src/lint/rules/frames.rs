//! An offset that reaches past the cells that a routine has.

use super::Lint;
use crate::isa::Width;
use crate::lint::Kind;
use crate::lint::facts::{Access, Line, Routine};
use crate::lint::suspect::Suspect;
use crate::text::count;

pub const LINTS: &[Lint] = &[
    Lint::Access(return_address),
    Lint::Access(above_the_stack),
    Lint::Access(beyond_the_arguments),
];

/// How many callers of one routine are looked at.
const MOST_CALLERS: usize = 32;
/// How far before a CALL the SUBSP of its arguments may be.
const LONGEST_CALL_SETUP: usize = 8;
/// The offsets of up to this many bytes of locals are listed one by one.
const MOST_LISTED_BYTES: i32 = 6;

/// With a number for its offset, an indexed access may be to any cell: X says which.
fn is_anywhere(access: Access) -> bool {
    access.is_indexed && !access.at.is_named()
}

/// An offset hits the return address.
///
/// ```pep
/// show: DECO 0,s       ;the nearest parameter is at 2,s
///       RET
/// ```
///
/// Quiet in a routine that moves its return address on purpose, or that never returns.
fn return_address(access: Access) -> Option<Suspect> {
    let (at, routine) = (access.at, access.at.routine()?);
    let is_hit = access.position < 2 && access.end() > 0 && !is_anywhere(access);
    let needs_it =
        !routine.is_main() && routine.pops_for_caller().is_none() && routine.entry().can_return();
    if !is_hit || !needs_it {
        return None;
    }

    let (depth, call) = (at.depth()?, routine.callers().next()?);
    let has_parameters = call.depth() != Some(0);
    let operand = at.written();
    let relation = if access.position == 0 && access.width == Width::Word {
        "is"
    } else {
        "overlaps"
    };
    let suspect = if access.writes {
        let message = format!(
            "`{operand}` {relation} the return address, so after this store RET will go astray"
        );
        Suspect::warning(at, Kind::ReturnAddressOverwritten, message)
    } else {
        let message =
            format!("`{operand}` {relation} the return address, not a local or a parameter");
        Suspect::warning(at, Kind::ReadsReturnAddress, message)
    };

    // If the routine uses no parameter yet, and its caller has pushed some, this was meant as the
    // first.
    let is_first_parameter = has_parameters && routine.parameter_bytes() == 0 && !access.writes;
    let suspect = suspect
        .with_definition(at)
        .related(call, "this CALL pushes it")
        .help(layout(at, depth, has_parameters))
        .fix_if(is_first_parameter, at.with_offset(depth + 2))
        .covers_frame_of(call.routine().filter(|_| finds_no_result(call)))
        .covers_frame()
        .covers_symbol();
    Some(suspect)
}

/// Whether the caller goes on to read an empty cell, as it does if all of its routine's offsets are
/// too low.
fn finds_no_result(call: Line) -> bool {
    let first = call.accesses_after().next();
    first.is_some_and(|it| it.is_plain_read() && it.at.is_unset(it.position))
}

/// Where the locals, the return address and the parameters lie at `at`.
fn layout(at: Line, depth: i32, has_parameters: bool) -> String {
    let mut words = match locals(at, depth) {
        Some(locals) => format!("{locals}, and {depth} is the return address"),
        None if has_parameters => format!("with no locals, {depth} is the return address"),
        None => return "reserve a local with SUBSP before using it".into(),
    };
    if has_parameters {
        words += &format!("; the nearest parameter is at offset {}", depth + 2);
    }
    words
}

/// The offsets that have been reserved at `at`, if any have.
fn locals(at: Line, depth: i32) -> Option<String> {
    let push = at.pushes().next().filter(|_| depth > 0)?;
    let are_words = depth % 2 == 0 && at.width() == Width::Word;
    let offsets = match depth {
        1 => "the only local is at 0".to_owned(),
        2 if are_words => "the only local is at 0".to_owned(),
        ..=MOST_LISTED_BYTES if are_words => {
            let lower: Vec<String> = (0..depth - 2).step_by(2).map(|it| it.to_string()).collect();
            format!("the locals are at {} and {}", lower.join(", "), depth - 2)
        }
        _ => format!("the locals take the bytes from 0 to {}", depth - 1),
    };

    let is_only_push = push.from == 0 && push.to == depth;
    if is_only_push {
        return Some(format!("after `{}` {offsets}", push.site.text()));
    }
    Some(format!("here {offsets}"))
}

/// The main program uses stack that it has not reserved.
///
/// ```pep
/// size: .EQUATE 0
///       DECI size,s    ;should come after SUBSP 2,i
/// ```
///
/// Quiet below SP, where arguments are stored.
fn above_the_stack(access: Access) -> Option<Suspect> {
    let (at, routine) = (access.at, access.at.routine()?);
    if !routine.is_main() || routine.is_called() || access.end() <= 0 || is_anywhere(access) {
        return None;
    }

    let depth = at.depth()?;
    let needed = count(depth + access.end(), "byte");
    let pop = at
        .before()
        .take(LONGEST_CALL_SETUP)
        .find(|it| it.moves_sp());
    let pop = pop.filter(|it| it.is_pop());
    let help = match (pop, locals(at, depth)) {
        (Some(_), _) => "every ADDSP shifts the offsets: use the cell before it is popped".into(),
        (None, Some(locals)) => {
            format!("{locals}: check the offset and the mode, or reserve {needed} in all")
        }
        (None, None) => {
            format!("reserve {needed} with SUBSP first, or check the offset and the mode")
        }
    };

    let (operand, bytes) = (at.written(), count(depth, "byte"));
    let message = if depth > 0 {
        format!("`{operand}` is not reserved: it reaches above the {bytes} on the stack")
    } else {
        format!("`{operand}` is not reserved: nothing is on the stack here")
    };
    let suspect = Suspect::warning(at, Kind::OutsideFrame, message)
        .with_definition(at)
        .related(at.last_push(), "the last push")
        .related(pop, "this has popped the stack")
        .help(help)
        .covers_frame()
        .covers_symbol();
    Some(suspect)
}

/// A routine reaches past all that its callers push for it. Either side may be wrong, so it points
/// at both.
///
/// ```pep
///       SUBSP 2,i
///       CALL show
/// show: DECO 4,s       ;should be 2,s
/// ```
///
/// Quiet if any caller has enough.
fn beyond_the_arguments(access: Access) -> Option<Suspect> {
    let (at, routine) = (access.at, access.at.routine()?);
    if routine.is_main() || routine.is_shared() || access.position < 2 || is_anywhere(access) {
        return None;
    }

    let mut given = 0;
    for call in routine.callers().take(MOST_CALLERS) {
        if !passes_callers_frame(access, call) && !hits_other_tags(access, call) {
            return None;
        }
        given = given.max(pushed_for(access, call)?);
    }

    let call = routine.callers().next()?;
    let mut setup = call.before().take(LONGEST_CALL_SETUP);
    let push = setup.find(|it| it.is_push());
    let result = call
        .accesses_after()
        .next()
        .filter(|it| access.writes && !it.writes);

    let (operand, name) = (at.written(), routine.name());
    let bytes = count(given, "byte");
    let message = format!("`{operand}` lies beyond the {bytes} that the caller pushes for {name}");
    let suspect = Suspect::warning(at, Kind::OutsideFrame, message)
        .with_definition(at)
        .related(call, "called from here")
        .related(push, "its last push")
        .related(result.map(|it| it.at), "it looks for the result here")
        .help(either_side(routine, at.depth()?, given))
        .covers_frame_of(call.routine())
        .covers_frame()
        .covers_symbol();
    Some(suspect)
}

/// The bytes that `call` pushes for a routine which reaches too far.
fn pushed_for(access: Access, call: Line) -> Option<i32> {
    if hits_other_tags(access, call) {
        return Some(bytes_above_locals(call));
    }
    Some(call.argument_bytes().min(call.depth()?))
}

/// A routine's first push is taken to be for its locals.
fn bytes_above_locals(call: Line) -> i32 {
    let later_pushes = call.pushes().filter(|push| push.from > 0);
    later_pushes.map(|push| push.to - push.from).sum()
}

/// The two ways to make a routine and its caller agree.
fn either_side(routine: Routine, depth: i32, given: i32) -> String {
    let needed = count(routine.parameter_bytes(), "byte");
    if given == 0 {
        return format!("either the caller must push {needed}, or this is not a parameter");
    }

    let (first, last) = (depth + 2, depth + 1 + given);
    let excess = routine.parameter_bytes() - given;
    format!(
        "here those bytes are at offsets {first} to {last}: either the routine's offsets are up to {excess} too high, \
        or the caller must push {needed}"
    )
}

/// Past the caller's own return address lie its parameters, which a helper may reach on purpose.
fn passes_callers_frame(access: Access, call: Line) -> bool {
    let Some(cell) = access.seen_from(call) else {
        return false;
    };
    cell.end() > 0 && (call.is_in_main() || cell.position < 2)
}

/// Whether it passes the arguments, and lands among locals whose trace tags have no cell of its
/// name.
fn hits_other_tags(access: Access, call: Line) -> bool {
    let (Some(name), Some(_)) = (access.at.name(), access.at.offset_type()) else {
        return false;
    };
    let arguments = bytes_above_locals(call);
    if arguments == 0 || access.position - 2 < arguments {
        return false;
    }

    let cells = call.tagged_cells();
    !cells.is_empty() && cells.iter().all(|cell| cell.field.name != name)
}
