//! A string whose zero byte is missing, or comes too soon.

use std::collections::HashSet;

use super::Lint;
use crate::asm::Dot;
use crate::diagnostic::Fix;
use crate::flow::Use;
use crate::isa::{Compute, Condition, Extent, Mode, Operation, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Facts, Global, Line, LineId, Pointee};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Program(printed_strings),
    Lint::Program(unterminated_by_pointer),
    Lint::Instruction(unterminated_scan),
];

/// How many instructions may lie between the load of a character and its comparison with 0.
const LONGEST_TEST: usize = 3;
/// How many of the instructions that read a string through a pointer are looked at.
const MOST_READERS: usize = 16;

/// The terminator that may follow a string under another label: a `.BYTE 0` or a `.WORD 0`.
const LONGEST_TERMINATOR: u16 = 2;

/// A string as one STRO finds it.
struct Printed<'f> {
    stro: Line<'f>,
    global: Global<'f>,
    /// From where STRO starts to as far as the string may go.
    bytes: &'f [u8],
}

/// Looks once at each string that STRO prints by mode `d`. Quiet about one that the program may
/// store a zero in.
fn printed_strings(facts: &Facts) -> Vec<Suspect> {
    let zero_stores = facts.instructions().filter(|&at| may_store_zero(at));
    let zeroed: HashSet<LineId> = zero_stores
        .filter_map(Line::definition)
        .map(Line::id)
        .collect();
    let is_zeroed = |global: Global| global.label.is_some_and(|it| zeroed.contains(&it.id()));

    let mut seen = HashSet::new();
    facts
        .instructions()
        .filter(|at| at.is_trap(Trap::StringOutput) && at.mode() == Mode::Direct)
        .filter(|stro| seen.insert(stro.target()))
        .filter_map(printed_by)
        .filter(|printed| !is_zeroed(printed.global))
        .filter_map(|printed| unterminated_print(&printed).or_else(|| text_after_zero(&printed)))
        .collect()
}

fn printed_by(stro: Line) -> Option<Printed> {
    let (facts, start) = (stro.facts, stro.target());
    if !facts.line_at(start)?.is(Dot::Ascii) {
        return None;
    }

    let global = facts.global_at(start)?;
    let bytes = facts.bytes_in(Extent::new(start, global.text.end().above(start)))?;
    Some(Printed {
        stro,
        global,
        bytes,
    })
}

/// A character that is typed or written out is not a zero.
fn may_store_zero(at: Line) -> bool {
    if !at.stores() {
        return false;
    }

    let load = at.input().filter(|it| it.is_byte).and_then(|it| it.origin);
    let is_character = |load: Line| load.reads_character() || load.immediate() > Some(0);
    !(at.width() == Width::Byte && load.is_some_and(is_character))
}

/// STRO prints a string that has no zero byte.
///
/// ```pep
///      STRO yes,d
/// yes: .ASCII "yes"    ;should end in \x00
/// ```
fn unterminated_print(printed: &Printed) -> Option<Suspect> {
    if printed.bytes.contains(&0) {
        return None;
    }
    let message = "STRO runs past the end of its string, which has no zero byte";
    unterminated(printed.stro, printed.global, message)
}

/// A string with no zero byte is known only by its address, in a program that prints through
/// pointers.
///
/// ```pep
///      LDWA yes,i
///      STWA chosen,d
///      STRO chosen,n
/// yes: .ASCII "yes"    ;should end in \x00
/// ```
///
/// Quiet if the string is indexed too, since its length may then be known, or if those pointers are
/// known to lead elsewhere.
fn unterminated_by_pointer(facts: &Facts) -> Vec<Suspect> {
    let reads_to_zero = |at: &Line| at.is_trap(Trap::StringOutput) || seeks_zero(*at);
    let through_pointers = facts.instructions().filter(|at| at.goes_through_pointer());
    let readers: Vec<Line> = through_pointers
        .filter(reads_to_zero)
        .take(MOST_READERS)
        .collect();
    if readers.is_empty() {
        return Vec::new();
    }

    let handed_on = |global: Global| {
        let taken = global.label?.first_use_of_label(Use::Taken)?;
        if global.is_used(&[Use::ByteIndexed, Use::WordIndexed]) || !lacks_zero(global) {
            return None;
        }
        let &reader = readers.iter().find(|&&it| may_read(it, global))?;
        let suspect = unterminated(taken, global, "this string has no zero byte to end it")?;
        Some(suspect.related(reader, "this goes on until a zero"))
    };
    facts.globals().filter_map(handed_on).collect()
}

/// Whether the pointer that `reader` follows may be the address of `string`.
fn may_read(reader: Line, string: Global) -> bool {
    let Some(pointer) = reader.pointer_holder() else {
        return true;
    };

    let makers = reader.makers(pointer);
    let takes_other_address = |maker: &Line| match Pointee::of(*maker) {
        Some(Pointee::Global(other)) => other.extent != string.extent,
        Some(Pointee::Local(_)) => true,
        None => false,
    };
    makers.is_cut_short || !makers.lines.iter().all(takes_other_address)
}

/// A loop of the program's own looks for the zero at the end of a string that has none.
///
/// ```pep
/// next: LDBA yes,x
///       BREQ done
/// yes:  .ASCII "yes"   ;should end in \x00
/// ```
fn unterminated_scan(at: Line) -> Option<Suspect> {
    if at.mode() != Mode::Indexed || !seeks_zero(at) {
        return None;
    }
    let global = at.global().filter(|&it| lacks_zero(it))?;

    let message = "this looks for the zero byte at the end of a string that has none";
    unterminated(at, global, message)
}

/// Whether a byte is loaded, perhaps compared with 0, and then tested for being equal.
fn seeks_zero(at: Line) -> bool {
    if !at.does(Compute::LoadByte) {
        return false;
    }

    let mut soon = at.after().take(LONGEST_TEST).take_while(|it| !it.jumps());
    let comparison = soon.find(|it| it.compares() && it.immediate() == Some(0));
    let branch = comparison.unwrap_or(at).next().map(Line::operation);
    matches!(
        branch,
        Some(Operation::Branch(Condition::Equal | Condition::NotEqual))
    )
}

fn lacks_zero(global: Global) -> bool {
    let text = global.first.facts.bytes_in(global.text);
    global.is_text() && !global.is_stored_to() && text.is_some_and(|text| !text.contains(&0))
}

fn unterminated(at: Line, global: Global, message: &str) -> Option<Suspect> {
    let last = at.facts.line_at(global.text.end() - 1)?;
    let fix = inside_quotes(last)
        .and_then(|text| last.with_literal(r"Add `\x00`", &format!("\"{text}\\x00\"")));

    let suspect = Suspect::warning(at, Kind::UnterminatedString, message)
        .related(last, "the string ends here")
        .related(global.first, "it starts here")
        .help(r"end the string with `\x00`")
        .fix(last.resized(fix))
        .covers_line(last);
    Some(suspect)
}

/// The string of an `.ASCII` line, as it is written.
fn inside_quotes(line: Line<'_>) -> Option<&str> {
    if !line.is(Dot::Ascii) {
        return None;
    }
    line.operand_text().strip_prefix('"')?.strip_suffix('"')
}

/// A string goes on after its zero byte.
///
/// ```pep
/// title: .ASCII "Hi\x00\n"   ;should be "Hi\n\x00"
/// ```
///
/// Quiet where one line may hold several strings, because it is reached by number, by index or by
/// address. Quiet too if the zero stands for a character that Pep/9 lacks, which the assembler
/// reports. Only a hint if what follows is on another line, or is only blanks.
fn text_after_zero(printed: &Printed) -> Option<Suspect> {
    let &Printed {
        stro,
        global,
        bytes,
    } = printed;
    let is_one_string = global.text.len <= global.size().saturating_add(LONGEST_TERMINATOR)
        && !global.is_stored_to()
        && stro.global().is_some()
        && !stro.is_used(&[Use::ByteIndexed, Use::WordIndexed, Use::Taken]);
    if !is_one_string {
        return None;
    }

    let zero = bytes.iter().position(|&byte| byte == 0)?;
    let hidden = zero + bytes[zero..].iter().position(|&byte| byte != 0)?;
    let line_of = |offset: usize| stro.facts.line_at(stro.target() + offset as u16);
    let (ends, goes_on) = (line_of(zero)?, line_of(hidden)?);
    let has_wide_character = ends
        .operand_text()
        .chars()
        .any(|it| u8::try_from(it).is_err());
    if !goes_on.is(Dot::Ascii) || has_wide_character {
        return None;
    }

    let last_text = bytes.iter().rposition(|&byte| byte != 0)?;
    let is_all_on_one_line = line_of(last_text)? == ends;
    let is_only_blanks = bytes[zero..].iter().all(|byte| [0, b' '].contains(byte));
    let message = r"STRO stops at `\x00`, so it never prints the text after it";
    let suspect = Suspect::warning(ends, Kind::TextAfterZero, message)
        .related(stro, "printed here")
        .help(r"put `\x00` only at the very end")
        .fix_if(is_all_on_one_line, move_zero_to_end(ends))
        .only_a_hint_if(ends != goes_on || is_only_blanks);
    Some(suspect)
}

fn move_zero_to_end(line: Line) -> Option<Fix> {
    let mut rest = inside_quotes(line)?;
    let mut kept = String::new();
    let mut zeros = 0;
    while !rest.is_empty() {
        let (piece, after) = rest.split_at_checked(first_piece_len(rest))?;
        if piece.eq_ignore_ascii_case(r"\x00") {
            zeros += 1;
        } else {
            kept += piece;
        }
        rest = after;
    }

    // All the zeros move, so that the line keeps its size.
    let moved = format!("\"{kept}{}\"", r"\x00".repeat(zeros));
    line.with_literal(r"Move `\x00` to the end", &moved)
}

/// How much of a string's text stands for its first byte: an escape, or a character.
fn first_piece_len(text: &str) -> usize {
    match text.as_bytes() {
        [b'\\', b'x' | b'X', ..] => r"\x00".len(),
        [b'\\', ..] => r"\n".len(),
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}
