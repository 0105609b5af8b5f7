//! A byte load keeps the high half of its register, and that is then used.

use super::Lint;
use crate::asm::Dot;
use crate::flow::Use;
use crate::isa::{Compute, Mode, Register, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Held, Holder, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(stale_high_byte),
    Lint::Instruction(high_byte_from_afar),
];

/// How much of a loop is searched for a doubling.
const LONGEST_LOOP: usize = 32;
/// How many instructions may compute with a byte between its load and its use.
const LONGEST_SUM: usize = 8;
const LARGEST_BYTE: u16 = 0xFF;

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
    let is_sure = source.is_some_and(loads_large_number)
        || is_typed && (is_compared || load.immediate().is_some())
        || grows && is_stored;

    Some(stale(at, load, word, register).only_a_hint_if(!is_sure))
}

/// The finding that `at` uses the high byte which `word` left, and `load` kept.
fn stale<'f>(at: Line<'f>, load: Line<'f>, word: Line<'f>, register: Register) -> Suspect {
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
        _ if load.does(Compute::LoadWord) || load.is(Dot::Word) => load.immediate(),
        _ => None,
    };
    value > Some(LARGEST_BYTE)
}

/// A byte constant is loaded where a word was meant, into a register that a caller, a routine or a
/// test has left a word in.
///
/// ```pep
///        LDWX score,d
///        CALL bonus
/// bonus: LDBX 5,i      ;should be LDWX
///        ADDX score,d
///        STWX score,d
/// ```
///
/// Quiet if that word is known to be small, or was loaded just before to give the byte its high
/// half. Only a hint unless the word is likely to be 256 or more. A byte that is not a constant is
/// blamed only then.
fn high_byte_from_afar(at: Line) -> Option<Suspect> {
    let held = whole_register_used(at)?;
    let (load, register) = (held.origin?, held.register);
    if !held.is_byte || held.is_small || is_masked(held) {
        return None;
    }

    let is_meant = |word: Line| word.next() == Some(load) && word.does(Compute::LoadWord);
    let words = load.last_writers(Holder::HighByte(register)).lines;
    let mut doubtful = None;
    for word in words.into_iter().filter(|&it| !is_meant(it)) {
        match size_of_word(word, register) {
            Size::Large => return Some(stale(at, load, word, register)),
            Size::Typed if load.immediate().is_some() || at.compares() => {
                return Some(stale(at, load, word, register));
            }
            Size::Unknown if load.immediate().is_some() => doubtful = Some(word),
            _ => {}
        }
    }
    Some(stale(at, load, doubtful?, register).only_a_hint_if(true))
}

/// The register that an instruction needs all of: X as an index, or the one that it tests or
/// stores as a word.
fn whole_register_used(at: Line) -> Option<Held> {
    let index = at.mode().uses_index().then(|| at.held(Register::X));
    let uses_word = |held: &Held| {
        let is_constant = held.origin.and_then(Line::immediate).is_some();
        let is_tested_sum =
            at.adds_or_subtracts() && at.next().is_some_and(Line::is_conditional_branch);
        at.does(Compute::CompareWord)
            || at.stores_word_of(held.register) && !at.uses_port()
            || is_constant && is_tested_sum
    };
    index
        .filter(|it| it.is_byte && !it.is_small)
        .or(at.input().filter(uses_word))
}

/// Whether the high byte may have been masked off since the load.
fn is_masked(held: Held) -> bool {
    let writers = std::iter::successors(held.writer, |it| it.held(held.register).writer);
    let mut since_load = writers
        .take(LONGEST_SUM)
        .take_while(|&it| Some(it) != held.origin);
    held.writer.is_none() || since_load.any(|it| it.does(Compute::And))
}

enum Size {
    Small,
    Large,
    /// The user chooses it.
    Typed,
    Unknown,
}

/// What is known of the word that an instruction leaves in its register.
fn size_of_word(word: Line, register: Register) -> Size {
    let after = word.next().map(|next| next.held(register));
    if after.is_some_and(|it| it.writer == Some(word) && it.fits_byte()) {
        return Size::Small;
    }
    if word.does(Compute::MoveSpToA) || loads_large_number(word) {
        return Size::Large;
    }
    if !word.does(Compute::LoadWord) {
        return Size::Unknown;
    }
    let Some(variable) = word.operand_holder() else {
        return word.immediate().map_or(Size::Unknown, |_| Size::Small);
    };

    let makers = word.makers(variable);
    let is_small = |it: &Line| it.loads() && it.immediate().is_some() || !it.is_instruction();
    if makers.lines.iter().any(|&it| loads_large_number(it)) {
        Size::Large
    } else if makers.lines.iter().any(|it| it.is_trap(Trap::DecimalInput)) {
        Size::Typed
    } else if !makers.is_cut_short && makers.lines.iter().all(is_small) {
        Size::Small
    } else {
        Size::Unknown
    }
}
