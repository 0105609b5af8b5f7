//! A label that is not the variable that it is taken for.

use super::Lint;
use super::code_stores::is_patched;
use crate::asm::Dot;
use crate::flow::Use;
use crate::isa::Mode;
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(label_as_offset),
    Lint::Instruction(empty_block),
    Lint::Instruction(code_as_variable),
];

/// A global is used with a stack mode.
///
/// ```pep
///        DECI total,s  ;should be total,d
/// total: .BLOCK 2
/// ```
fn label_as_offset(at: Line) -> Option<Suspect> {
    let meant = match at.mode() {
        Mode::Stack => Mode::Direct,
        Mode::StackDeferred => Mode::Indirect,
        Mode::StackIndexed | Mode::StackDeferredIndexed => Mode::Indexed,
        _ => return None,
    };
    // The names of the ports have no line that defines them.
    let is_label = match at.definition() {
        Some(definition) => !definition.is(Dot::Equate),
        None => at.is_named(),
    };
    if !is_label {
        return None;
    }

    let (name, mode) = (at.operand(), at.mode());
    let message =
        format!("`{name}` is a global's address, but mode `{mode}` takes it for an offset from SP");
    let suspect = Suspect::warning(at, Kind::LabelAsOffset, message)
        .with_definition(at)
        .help(format!(
            "write `{name},{meant}`; a local is defined with .EQUATE"
        ))
        .fix(at.with_mode(meant))
        .covers_symbol();
    Some(suspect)
}

/// A variable is given no bytes, as if the number were its first value.
///
/// ```pep
/// count: .BLOCK 0      ;should be .BLOCK 2
/// main:  DECI count,d
/// ```
///
/// Quiet if what follows is data that is not a variable of its own: the label is then a second name
/// for it.
fn empty_block(at: Line) -> Option<Suspect> {
    let block = at.definition()?;
    if !block.is(Dot::Block) || block.extent().len > 0 || !at.uses_memory() {
        return None;
    }
    let owner = at.facts.line_at(block.address())?;
    let is_other_variable =
        owner.is_label_used(&[Use::WordWritten, Use::ByteWritten, Use::Printed]);
    let is_harmful = owner.is_instruction() || is_other_variable && at.stores();
    if !is_harmful {
        return None;
    }

    let is_word = at.is_used(&[Use::WordRead, Use::WordWritten, Use::AsPointer]);
    let is_array = at.is_used(&[Use::WordIndexed, Use::ByteIndexed]);
    let fix = block.rewritten(Dot::Block.name(), if is_word { "2" } else { "1" });

    let name = at.operand();
    let message =
        format!("`.BLOCK 0` reserves no bytes, so `{name}` shares its address with what follows");
    let suspect = Suspect::warning(block, Kind::EmptyBlock, message)
        .related(owner, "this has that address")
        .related(at, "used here")
        .help("the number is a size, not a first value: a word takes `.BLOCK 2`")
        .fix_if(!is_array, block.resized(fix))
        .covers_symbol_defined_by(block)
        .covers_line(at);
    Some(suspect)
}

/// The label of an instruction is read as if it were a variable.
///
/// ```pep
/// show:  DECO show,d   ;should be shown,d
/// shown: .BLOCK 2
/// ```
///
/// Quiet if the program changes that instruction on purpose, since it may read it first.
fn code_as_variable(at: Line) -> Option<Suspect> {
    let code = at.definition().filter(|it| it.is_instruction())?;
    let reads_it = at.uses_memory() && (!at.stores() || at.mode().is_deferred());
    if !reads_it || is_patched(code) {
        return None;
    }

    let message = format!("`{}` labels an instruction, not a variable", at.operand());
    let suspect = Suspect::warning(at, Kind::CodeAsVariable, message)
        .related(code, "the instruction")
        .help("a variable is a label on `.BLOCK`, `.WORD` or `.BYTE`")
        .covers_symbol();
    Some(suspect)
}
