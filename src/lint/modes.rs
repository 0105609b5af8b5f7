//! An addressing mode that does not suit what its operand stands for.

use std::collections::HashSet;

use super::{Facts, Suspect, Topic};
use crate::asm::{Dot, Literal};
use crate::flow::values::Parity;
use crate::flow::{Meaning, Use, misplaced_number, mode_advice};
use crate::isa::{Address, Mode, Register};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let stores = || {
        facts
            .instructions()
            .filter(|&index| facts.operation(index).stores())
    };
    let stored: HashSet<u16> = stores()
        .filter(|&at| facts.at(at).mode == Mode::Direct)
        .map(|at| facts.at(at).value)
        .collect();
    let stores_anywhere = stores().any(|at| {
        facts.global(at).is_none() && !matches!(facts.at(at).mode, Mode::Direct | Mode::Stack)
    });
    for index in facts
        .instructions()
        .filter(|&index| facts.at(index).mode != Mode::Immediate && !facts.operation(index).jumps())
    {
        let value = facts.at(index).value;
        let is_stored = stores_anywhere
            || (-1..=1).any(|near| stored.contains(&value.wrapping_add_signed(near)));
        let suspect = label_as_offset(facts, index)
            .or_else(|| empty_block(facts, index))
            .or_else(|| code_as_variable(facts, index))
            .or_else(|| constant_as_address(facts, index, is_stored))
            .or_else(|| wrong_port(facts, index));
        found.extend(suspect);
    }
}

fn label_as_offset(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, name) = (facts.at(index), facts.operand(index));
    let is_label = facts
        .program
        .definition_of(statement)
        .map_or(statement.symbol().is_some(), |it| !it.is(Dot::Equate));
    (is_label && statement.mode.uses_stack()).then_some(())?;
    let mode = match statement.mode {
        Mode::Stack => Mode::Direct,
        Mode::StackDeferred => Mode::Indirect,
        _ => Mode::Indexed,
    };
    let message = format!(
        "`{name}` is a global's address, but mode `{}` takes it for an offset from SP",
        statement.mode
    );
    let suspect = facts
        .warn(index, Kind::LabelAsOffset, message)
        .defined(facts)
        .about_symbol(facts);
    Some(
        suspect
            .help(format!(
                "write `{name},{mode}`; a local is defined with .EQUATE"
            ))
            .fix(facts.with_mode(index, mode)),
    )
}

fn empty_block(facts: &Facts, index: usize) -> Option<Suspect> {
    let definition = facts.at(index).definition()?;
    let (block, name) = (facts.at(definition), facts.operand(index));
    (block.is(Dot::Block) && block.extent.len == 0).then_some(())?;
    let owner = facts.program.index_at(block.address())?;
    let is_other_variable = facts
        .flow
        .usage
        .any(owner, &[Use::WordWritten, Use::ByteWritten, Use::Printed]);
    (facts.at(owner).is_instruction() || is_other_variable && facts.operation(index).stores())
        .then_some(())?;
    let bytes = facts.operation(index).width().bytes().to_string();
    let message =
        format!("`.BLOCK 0` reserves no bytes, so `{name}` shares its address with what follows");
    let suspect = facts
        .warn(definition, Kind::EmptyBlock, message)
        .related(facts, owner, "this has that address")
        .related(facts, index, "used here");
    let suspect = suspect
        .help("the number is a size, not a first value: a word takes `.BLOCK 2`")
        .about(Topic::Symbol(definition));
    Some(suspect.fix(facts.program.rewrite(block, ".BLOCK", &bytes)))
}

fn code_as_variable(facts: &Facts, index: usize) -> Option<Suspect> {
    let code = facts
        .at(index)
        .definition()
        .filter(|&it| facts.at(it).is_instruction())?;
    let name = facts.operand(index);
    let suspect = if facts.operation(index).stores() {
        facts.warn(
            index,
            Kind::WritesCode,
            format!("`{name}` labels an instruction, which this store overwrites"),
        )
    } else {
        facts.warn(
            index,
            Kind::CodeAsVariable,
            format!("`{name}` labels an instruction, not a variable"),
        )
    };
    Some(
        suspect
            .related(facts, code, "the instruction")
            .help("a variable is a label on `.BLOCK`, `.WORD` or `.BYTE`")
            .about_symbol(facts),
    )
}

fn constant_as_address(facts: &Facts, index: usize, is_stored: bool) -> Option<Suspect> {
    let (statement, target) = (facts.at(index), Address(facts.at(index).value));
    let x = facts.values.before(index, Register::X);
    // In `field,x` the address is in X, so an offset is wrong there only if X is an index.
    let is_index = x.parity != Parity::Unknown
        && x.origin
            .is_none_or(|load| !facts.is_used(load, &[Use::Taken]) || facts.global(load).is_none());
    let is_wrong = match facts.flow.meanings[index] {
        Meaning::Constant => true,
        Meaning::Doubtful => {
            !is_stored && !facts.operation(index).stores() && target < facts.map.ram_end()
        }
        _ => {
            statement.mode == Mode::Indexed
                && facts.is_used(index, &[Use::AsOffset])
                && facts.global(index).is_none()
                && is_index
        }
    };
    is_wrong.then_some(())?;
    if let Some((message, help, data)) =
        misplaced_number(facts.program, &facts.flow.data, statement)
    {
        // A byte stored over an opcode is how a program modifies itself.
        let is_patch = facts.mnemonic(index).starts_with("STB")
            && facts
                .program
                .statement_at(target)
                .is_some_and(|it| it.address() == target);
        let suspect = facts.warn(
            index,
            if facts.operation(index).stores() {
                Kind::WritesCode
            } else {
                Kind::ConstantAsAddress
            },
            message,
        );
        return Some(
            suspect
                .related(facts, facts.program.index_at(data), "the data")
                .help(help)
                .only_a_hint_if(is_patch),
        );
    }
    let (mode, help) = mode_advice(facts.program, &facts.flow.usage, statement);
    let what = if mode.is_some_and(Mode::uses_stack) {
        "an offset on the stack"
    } else {
        "a number, not a variable"
    };
    let message = format!(
        "`{}` is {what}, so this uses whatever lies at address {target}",
        facts.operand(index)
    );
    let is_free_memory = facts.flow.meanings[index] == Meaning::Doubtful
        && matches!(statement.operand, Some((Literal::Hex(_), _)));
    let suspect = facts
        .warn(index, Kind::ConstantAsAddress, message)
        .defined(facts)
        .help(help)
        .about_symbol(facts);
    let suspect = if statement.symbol().is_none() && facts.operation(index).stores() {
        suspect.about_frame(facts)
    } else {
        suspect
    };
    Some(
        suspect
            .fix(mode.and_then(|mode| facts.with_mode(index, mode)))
            .only_a_hint_if(is_free_memory && target.0 >= 0x100),
    )
}

fn wrong_port(facts: &Facts, index: usize) -> Option<Suspect> {
    let target =
        Some(Address(facts.at(index).value)).filter(|_| facts.at(index).mode == Mode::Direct)?;
    let stores = facts.operation(index).stores();
    if target
        == if stores {
            facts.map.char_in
        } else {
            facts.map.char_out
        }
    {
        let (message, port) = match stores {
            true => (
                "this stores to the input port, which prints nothing",
                "charOut",
            ),
            false => ("this reads the output port, which takes no input", "charIn"),
        };
        let fix =
            facts
                .program
                .rewrite(facts.at(index), facts.mnemonic(index), &format!("{port},d"));
        // The output port holds the last byte that was printed.
        let suspect = facts
            .warn(index, Kind::WrongPort, message)
            .help(format!("write `{port},d`"));
        return Some(
            suspect.fix(fix).only_a_hint_if(
                !stores
                    && facts
                        .instructions()
                        .take_while(|&at| at < index)
                        .take(256)
                        .any(|at| {
                            facts.at(at).target() == facts.map.char_in
                                && facts.at(at).mode == Mode::Direct
                        }),
            ),
        );
    }
    let suspect = facts.warn(
        index,
        Kind::WritesRom,
        format!("address {target} is in ROM, so this store does nothing"),
    );
    (stores && facts.map.is_rom(target))
        .then(|| suspect.help("check the address; the output port is `charOut`"))
}
