//! A register that was never loaded.

use super::Lint;

use crate::flow::Use;
use crate::isa::{Compute, Mode, Operation, Register, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Held, Line};
use crate::lint::suspect::{Suspect, Topic};

pub const LINTS: &[Lint] = &[
    Lint::Instruction(input_not_loaded),
    Lint::Instruction(never_loaded),
];

/// How many other traps may lie between DECI and the use of its number.
const MOST_TRAPS: usize = 8;

/// The DECI before an instruction, if only traps lie between them.
fn input_before(at: Line) -> Option<Line> {
    let before = at.before().take(MOST_TRAPS);
    let mut traps = before.take_while(|it| matches!(it.operation(), Operation::Trap(_)));
    traps.find(|it| it.is_trap(Trap::DecimalInput))
}

/// A register is used as if DECI had put its number there.
///
/// ```pep
/// DECI age,d
/// CPWA 18,i            ;LDWA age,d should come first
/// ```
///
/// A and X start as 0, which a total or a count may rely on, so it is quiet if the number is added
/// to them or compared with them. Only a hint if the register holds an older value, and that is a
/// count, or the number is read elsewhere.
fn input_not_loaded(at: Line) -> Option<Suspect> {
    let held = at.input()?;
    let input = input_before(at)?;
    let register = held.register;

    let overwrites_input = at.stores() && at.has_same_operand(input);
    let uses_zero = held.is_untouched() && (makes_no_sense_on_zero(at) || ignores(at, input));
    let tests_old_value = is_compared_with_constant(at)
        && held.is_spent
        && register == Register::A
        && !input.mode().uses_index();
    if !overwrites_input && !uses_zero && !tests_old_value {
        return None;
    }

    let is_count = held
        .writer
        .is_some_and(|it| it.adds_or_subtracts() && it.immediate() == Some(1));
    let is_ignored = !input.is_used(&[Use::WordRead]) && !is_count;
    let is_sure = held.is_untouched() || overwrites_input || held.was_printed || is_ignored;
    let (load, operand) = (format!("LDW{register:?}"), input.written());
    let message =
        format!("{register:?} does not hold the number that was read: DECI stores it in memory");
    let suspect = Suspect::warning(at, Kind::RegisterNotLoaded, message)
        .related(input, format!("this leaves {register:?} as it was"))
        .help(format!("load it first, with `{load} {operand}`"))
        .fix(at.insert_before(&load, &operand))
        .only_a_hint_if(!is_sure)
        .covers(unloaded(held));
    Some(suspect)
}

/// Whether `at` goes on to work with the register, and leaves out the number that `input` has just
/// read.
fn ignores(at: Line, input: Line) -> bool {
    match at.operation() {
        Operation::Compute(Compute::Add | Compute::Subtract | Compute::Or, register) => {
            register == Register::A && at.mode() == Mode::Immediate
        }
        Operation::Store(..) => input.is_named() && !input.is_used(&[Use::WordRead]),
        _ => at.compares() && !at.has_same_operand(input),
    }
}

/// A register is used before anything has been loaded into it.
///
/// ```pep
/// STBA charOut,d       ;LDBA should come first
/// ```
///
/// Quiet where the 0 that it starts as may be meant: it is added to, or stored.
fn never_loaded(at: Line) -> Option<Suspect> {
    let held = at.input().filter(|it| it.is_untouched())?;
    if !makes_no_sense_on_zero(at) {
        return None;
    }

    let register = held.register;
    let message = format!("nothing has loaded {register:?} yet");
    let suspect = Suspect::warning(at, Kind::RegisterNotLoaded, message)
        .help(format!(
            "load it first, with LDW{register:?} or LDB{register:?}"
        ))
        .covers(unloaded(held));
    Some(suspect)
}

fn makes_no_sense_on_zero(at: Line) -> bool {
    const LEAVE_ZERO: [Compute; 4] = [
        Compute::ShiftLeft,
        Compute::ShiftRight,
        Compute::Negate,
        Compute::And,
    ];
    let clears = at.does(Compute::And) && at.immediate() == Some(0);
    !clears && LEAVE_ZERO.iter().any(|&it| at.does(it))
        || is_compared_with_constant(at)
        || at.prints_character()
}

fn is_compared_with_constant(at: Line) -> bool {
    at.compares() && at.mode() == Mode::Immediate
}

fn unloaded(held: Held) -> Option<Topic> {
    held.is_unloaded.then_some(Topic::Unloaded(held.register))
}
