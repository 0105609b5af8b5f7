//! A named byte that is taken for a word, and a named word for a byte.

use super::Lint;
use crate::asm::{Dot, Shape, Type};
use crate::diagnostic::{Edit, Fix};
use crate::flow::{Cells, Meaning, Use};
use crate::isa::{Compute, Mode, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Global, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(word_on_byte),
    Lint::Instruction(byte_stored_in_word),
    Lint::Instruction(byte_read_from_word),
];

const LARGEST_BYTE: u16 = 0xFF;

/// How many uses of the stack in one routine are searched for the other half of a word.
const MOST_SEARCHED: usize = 128;

/// A variable of one byte is used as a word.
///
/// ```pep
///        DECI count,d
/// count: .BLOCK 1      ;should be .BLOCK 2
/// ```
///
/// Quiet if it makes a word with the byte after it on purpose: see [`is_half_of_a_pair`].
fn word_on_byte(at: Line) -> Option<Suspect> {
    if at.jumps() || at.width() != Width::Word {
        return None;
    }
    let is_byte = match (at.mode(), at.meaning()) {
        (Mode::Stack, Meaning::Local { shape, .. }) => shape == Cells::OneByte,
        (Mode::Direct, _) => {
            let global = at.global()?;
            global.shape == Cells::OneByte && !is_half_of_a_pair(global)
        }
        _ => false,
    };
    if !is_byte {
        return None;
    }

    let name = at.operand();
    let message = format!("`{name}` is a single byte here, but this instruction moves a word");
    let help = match at.other_width() {
        Some(other) => format!("use {other}, or give the variable 2 bytes"),
        None => format!("{} needs a variable of 2 bytes", at.mnemonic()),
    };
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .with_definition(at)
        .help(help)
        .fix(widen(at).or_else(|| at.with_other_width()))
        .covers_symbol();
    Some(suspect)
}

/// Makes a `.BLOCK 1` a word, with its trace tag, if it is never used as a byte.
fn widen(at: Line) -> Option<Fix> {
    let block = at.definition().filter(|it| it.is(Dot::Block))?;
    let is_used_as_byte = at.is_used(&[Use::ByteRead, Use::ByteWritten, Use::ByteIndexed]);
    if block.extent().len != 1 || is_used_as_byte {
        return None;
    }

    let mut fix = block.rewritten(Dot::Block.name(), "2");
    if at.global_type().is_some() {
        // There is no tag for a character of two bytes.
        let comment = block.comment();
        let start = comment.find("#1d").or(comment.find("#1h"))?;
        fix.edits.push(Edit {
            span: block.source().span_of(&comment[start..start + 2]),
            text: "#2".into(),
        });
    }
    block.resized(fix)
}

/// Two labelled bytes may make a word: a zero that pads a byte for DECO, or a word that is split in
/// two.
fn is_half_of_a_pair(high: Global) -> bool {
    let is_zero = |global: Global| global.first.bytes() == [0];
    let Some(low) = high.next().filter(|low| low.size() == 1) else {
        return false;
    };

    let pads = !high.is_used(&[Use::WordWritten])
        && low.is_used(&[Use::ByteWritten])
        && !low.is_used(&[Use::WordRead]);
    let splits = is_zero(low)
        && low.is_used(&[Use::ByteRead])
        && !low.is_used(&[Use::ByteWritten, Use::WordWritten, Use::WordRead]);
    is_zero(high) && (pads || splits)
}

/// A byte is stored in a word that is read whole, so it lands in the high half.
///
/// ```pep
///        STBA count,d  ;should be STWA
///        DECO count,d
/// count: .BLOCK 2
/// ```
///
/// Quiet if the low half is stored too. Only a hint if the word is used in every way, as it is to
/// shift by 8.
fn byte_stored_in_word(at: Line) -> Option<Suspect> {
    if !at.stores() || !is_high_half(at) {
        return None;
    }
    let read = at.first_use(Use::WordRead)?;
    if uses_low_half(at) {
        return None;
    }

    let is_read_as_byte = at.is_used(&[Use::ByteRead]);
    let is_shift = is_read_as_byte && at.is_used(&[Use::WordWritten]) && tag_type(at).is_none();
    let name = at.operand();
    let message =
        format!("this stores a byte in the high half of `{name}`, which is read as a word");
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(read, "read here")
        .with_definition(at)
        .help(same_width_help(at, read))
        .fix_if(!is_read_as_byte, at.with_other_width())
        .only_a_hint_if(is_shift)
        .covers_symbol();
    Some(suspect)
}

/// The ways to make a store and a read agree, with the registers that they use.
pub fn same_width_help(store: Line, read: Line) -> String {
    let by_store = store.other_width().map(|it| format!("store it with {it}"));
    let by_read = read.other_width().map(|it| format!("read it with {it}"));
    let ways: Vec<String> = by_store.into_iter().chain(by_read).collect();
    ways.join(", or ")
}

/// A byte is read from a word, and so is its high half.
///
/// ```pep
///         STWA letter,d
///         LDBA letter,d  ;should be LDWA
/// letter: .BLOCK 2
/// ```
///
/// Quiet where the high half is wanted: a byte is stored there, the word is known to be large, or
/// the low half is read too. Only a hint if the word may be large.
fn byte_read_from_word(at: Line) -> Option<Suspect> {
    if at.stores() || !is_high_half(at) || at.is_used(&[Use::ByteWritten]) {
        return None;
    }
    let store = at.first_use(Use::WordWritten);
    let definition = at.definition()?;
    let first_value = definition.is(Dot::Word).then_some(definition.value());
    let starts_small = first_value.is_some_and(|value| (1..=LARGEST_BYTE).contains(&value));
    if store.is_none() && !starts_small {
        return None;
    }

    let is_large = first_value > Some(LARGEST_BYTE)
        || at
            .variable()
            .is_some_and(|it| it.stores().any(stores_large_word));
    if is_large && !is_stepped_and_stored_back(at) || uses_low_half(at) {
        return None;
    }

    let stores_small = |store: Line| store.input().is_some_and(|held| held.fits_byte());
    let is_small = store.is_none_or(stores_small) || at.is_used(&[Use::Counted]);
    let name = at.operand();
    let message = format!(
        "this reads only the high byte of the word `{name}`, which is 0 for any number below 256"
    );
    let suspect = Suspect::warning(at, Kind::WidthMismatch, message)
        .related(store, "a word is stored here")
        .with_definition(at)
        .help(whole_word_help(at)?)
        .fix(at.with_other_width())
        .only_a_hint_if(!is_small)
        .covers_symbol();
    Some(suspect)
}

/// Whether what `load` gives is added to, and then replaces the whole word.
fn is_stepped_and_stored_back(load: Line) -> bool {
    let sum = load.next().filter(|it| it.adds_or_subtracts());
    let store = sum
        .and_then(Line::next)
        .filter(|it| it.stores() && it.width() == Width::Word);
    store.is_some_and(|it| it.has_same_operand(load))
}

/// For an instruction that reads the high byte of a word.
pub fn whole_word_help(read: Line) -> Option<String> {
    let (other, register) = (read.other_width()?, read.register()?);
    if read.compares() {
        return Some(format!("compare the whole word, with {other}"));
    }
    Some(format!(
        "load the word with {other}: its low byte is then in the low half of {register:?}"
    ))
}

/// Whether a store's word is known to have a high byte that is not 0.
pub fn stores_large_word(store: Line) -> bool {
    let Some(held) = store.input().filter(|_| store.width() == Width::Word) else {
        return false;
    };
    if let Some(constant) = held.constant {
        return constant > LARGEST_BYTE;
    }
    let Some(writer) = held.writer else {
        return false;
    };

    let is_large = writer.fixed_operand().is_some_and(|it| it > LARGEST_BYTE);
    let sets_bits = [Compute::LoadWord, Compute::Or, Compute::Add]
        .into_iter()
        .any(|compute| writer.does(compute));
    // A byte load keeps the high half that the load before it gave.
    let keeps_large =
        writer.does(Compute::LoadByte) && writer.held(held.register).constant > Some(LARGEST_BYTE);
    is_large && sets_bits || keeps_large
}

/// Whether a byte instruction names a variable that is a word.
fn is_high_half(at: Line) -> bool {
    let moves_byte = at.width() == Width::Byte && !at.is_trap(Trap::StringOutput);
    if !moves_byte || !at.is_named() || at.is_used(&[Use::ByteIndexed]) {
        return false;
    }

    match (at.mode(), tag_type(at)) {
        (Mode::Direct | Mode::Stack, Some(ty)) => {
            matches!(ty.shape, Shape::Scalar(_)) && ty.size == 2
        }
        (Mode::Direct, None) => at.global().is_some_and(|global| {
            global.size() == 2 && !global.is_text() && !global.first.is(Dot::Byte)
        }),
        // An offset with no tag may stand for another cell in another routine.
        (Mode::Stack, None) => [Use::WordRead, Use::WordWritten]
            .into_iter()
            .filter_map(|way| at.first_use(way))
            .any(|other| other.routine() == at.routine() && other.depth() == at.depth()),
        _ => false,
    }
}

fn tag_type(at: Line<'_>) -> Option<&Type> {
    if at.mode().uses_stack() {
        at.offset_type()
    } else {
        at.global_type()
    }
}

/// Whether the byte after the operand is stored too, or read too, by its number or by another name.
fn uses_low_half(at: Line) -> bool {
    let (facts, low) = (at.facts, at.target() + 1);
    let (Some(high), Some(routine)) = (at.access(), at.routine()) else {
        let other = if at.stores() {
            facts.direct_store(low, Width::Byte)
        } else {
            facts.direct_read(low, Width::Byte)
        };
        return at.mode() == Mode::Direct && other.is_some();
    };

    routine.accesses().take(MOST_SEARCHED).any(|it| {
        it.position == high.position + 1 && it.width == Width::Byte && it.writes == high.writes
    })
}
