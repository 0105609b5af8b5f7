//! A register that was never loaded, or whose high byte is left over.

use super::Lint;
use crate::asm::Dot;
use crate::flow::Use;
use crate::isa::{Compute, Mode, Operation, Register, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Held, Line};
use crate::lint::suspect::{Suspect, Topic};

pub const LINTS: &[Lint] = &[
    Lint::Instruction(input_not_loaded),
    Lint::Instruction(never_loaded),
    Lint::Instruction(stale_high_byte),
];

/// How many other traps may lie between DECI and the use of its number.
const MOST_TRAPS: usize = 8;
/// How much of a loop is searched for a doubling.
const LONGEST_LOOP: usize = 32;
const LARGEST_BYTE: u16 = 0xFF;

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
/// to them or compared with them. Only a hint if the register holds an older value, and the number
/// is read elsewhere.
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

    let is_sure = held.is_untouched()
        || overwrites_input
        || held.was_printed
        || !input.is_used(&[Use::WordRead]);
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
    LEAVE_ZERO.iter().any(|&it| at.does(it))
        || is_compared_with_constant(at)
        || at.prints_character()
}

fn is_compared_with_constant(at: Line) -> bool {
    at.compares() && at.mode() == Mode::Immediate
}

fn unloaded(held: Held) -> Option<Topic> {
    held.is_unloaded.then_some(Topic::Unloaded(held.register))
}

/// A byte is loaded into a register that held a word, and the whole register is then compared or
/// stored.
///
/// ```pep
/// LDWA 500,i
/// STWA score,d
/// LDBA charIn,d
/// CPWA 'y',i           ;should be CPBA
/// ```
///
/// Quiet if that word was loaded and not used, since it is there to give the byte its high half.
/// Only a hint unless the word is likely to be 256 or more.
fn stale_high_byte(at: Line) -> Option<Suspect> {
    let held = at.input()?;
    let (word, load, register) = (held.leftover?, held.origin?, held.register);
    let is_compared = at.does(Compute::CompareWord);
    let is_stored = at.stores_word_of(register) && !at.facts.map.is_port(at.target());
    if !is_compared && !is_stored {
        return None;
    }

    let source = source_of_word(word, register);
    let is_typed = source.is_some_and(|it| it.is_used(&[Use::Input]));
    // A total that is multiplied on each turn of a loop soon needs its high byte.
    let mut rest_of_loop = load.until(word).take(LONGEST_LOOP);
    let grows = rest_of_loop.any(|it| it.does_to(Compute::ShiftLeft, register));
    let is_sure =
        source.is_some_and(loads_large_number) || is_typed && is_compared || grows && is_stored;

    Some(stale(at, load, word, register).only_a_hint_if(!is_sure))
}

/// The finding that `at` uses the high byte which `word` left, and `load` kept.
pub fn stale<'f>(at: Line<'f>, load: Line<'f>, word: Line<'f>, register: Register) -> Suspect {
    let compares_byte = at.does(Compute::CompareWord)
        && at.held(register).is_plain_byte()
        && at.immediate().is_some_and(|it| it <= LARGEST_BYTE);
    let load_word = format!("LDW{register:?}");
    let (help, fix) = if compares_byte {
        let help = format!("compare bytes with CPB{register:?}");
        (help, at.with_other_width())
    } else if load.mode() == Mode::Immediate {
        let help = format!("load the constant as a word, with {load_word}");
        (help, load.with_other_width())
    } else {
        let help = format!("clear {register:?} just before that load, with `{load_word} 0,i`");
        // Clearing X would lose the index of the byte.
        let needs_register = register == Register::X && load.mode().uses_index();
        (
            help,
            load.insert_before(&load_word, "0,i")
                .filter(|_| !needs_register),
        )
    };

    let message =
        format!("LDB{register:?} keeps the high byte of {register:?}, which this then uses");
    Suspect::warning(at, Kind::StaleHighByte, message)
        .related(load, "this loads only the low byte")
        .related(word, "the high byte is left from this")
        .help(help)
        .fix(fix)
        .covers_line(load)
}

/// The load that the word made by `writer` goes back to. What a CALL leaves is not known.
fn source_of_word(writer: Line, register: Register) -> Option<Line> {
    let origin = writer.input().and(writer.held(register).origin);
    Some(origin.unwrap_or(writer)).filter(|it| !it.is_call())
}

fn loads_large_number(load: Line) -> bool {
    let value = match load.definition() {
        Some(word) if word.is(Dot::Word) && load.mode() == Mode::Direct => Some(word.value()),
        _ => load.immediate(),
    };
    value > Some(LARGEST_BYTE)
}
