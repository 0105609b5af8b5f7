//! Bytes taken for words, and words for bytes.

use super::{Facts, Suspect};
use crate::asm::{Dot, Shape};
use crate::flow::values::Parity;
use crate::flow::{Cells, Meaning, Object, Use};
use crate::isa::{Address, Compute, Mode, Operation, Register, Trap, Width};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for index in facts
        .instructions()
        .filter(|&index| !facts.operation(index).jumps())
    {
        let suspect = match facts.operation(index) {
            Operation::Trap(Trap::StringOutput) => None,
            _ if facts.at(index).mode.uses_index() => on_element(facts, index),
            operation if operation.width() == Width::Word => word_on_byte(facts, index),
            _ => byte_on_word(facts, index),
        };
        found.extend(suspect.map(|suspect| suspect.about_symbol(facts)));
    }
}

/// LDBA for LDWA, STWX for STBX, and so on.
pub fn other_width(facts: &Facts, index: usize) -> Option<crate::diagnostic::Fix> {
    let mnemonic = facts.mnemonic(index);
    let other = match mnemonic.get(..3)? {
        "LDW" | "STW" | "CPW" => mnemonic.replace('W', "B"),
        "LDB" | "STB" | "CPB" => mnemonic.replace('B', "W"),
        _ => return None,
    };
    Some(facts.with_mnemonic(index, &other))
}

fn word_on_byte(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, name) = (facts.at(index), facts.operand(index));
    if statement.mode == Mode::Direct && facts.map.is_port(Address(statement.value)) {
        let half = if facts.operation(index).stores() {
            ", and sends it the high byte"
        } else {
            ""
        };
        let suspect = facts.warn(
            index,
            Kind::WidthMismatch,
            format!("a port is a single byte, but this instruction moves a word{half}"),
        );
        return Some(
            suspect
                .help(
                    "use LDBA or STBA for a character, and DECI or DECO on a variable for a number",
                )
                .fix(other_width(facts, index)),
        );
    }
    let is_byte = match (facts.flow.meanings[index], statement.mode) {
        (Meaning::Global(_), Mode::Direct) => facts
            .global(index)
            .is_some_and(|it| it.shape == Cells::OneByte && !is_half_of_pair(facts, it)),

        (Meaning::Local { shape, .. }, Mode::Stack) => shape == Cells::OneByte,

        _ => false,
    };
    is_byte.then_some(())?;
    let is_number = !facts.is_used(index, &[Use::ByteRead, Use::ByteWritten, Use::ByteIndexed]);
    let block = facts
        .program
        .definition_of(statement)
        .filter(|it| it.is(Dot::Block) && it.extent.len == 1 && is_number);
    let fix = block
        .map(|block| facts.program.rewrite(block, ".BLOCK", "2"))
        .or_else(|| other_width(facts, index));
    let suspect = facts.warn(
        index,
        Kind::WidthMismatch,
        format!("`{name}` is a single byte here, but this instruction moves a word"),
    );
    Some(
        suspect
            .defined(facts)
            .help("use LDBA, STBA or CPBA, or give the variable 2 bytes")
            .fix(fix),
    )
}

/// The width of the field that X has been loaded with the name of.
fn field_width(facts: &Facts, index: usize) -> Option<Width> {
    let load = facts
        .values
        .before(index, Register::X)
        .writer
        .filter(|&at| facts.at(at).mode == Mode::Immediate)?;
    matches!(
        facts.operation(load),
        Operation::Compute(Compute::LoadWord, _)
    )
    .then_some(())?;
    let (tags, base) = (&facts.program.tags, facts.operand(index));
    let is_array = tags
        .globals
        .get(&base)
        .or(tags.types.get(&base))
        .is_some_and(|ty| matches!(ty.shape, Shape::Array(_)));
    match tags
        .types
        .get(facts.program.operand_name(facts.at(load))?)
        .filter(|_| !is_array)?
        .shape
    {
        Shape::Scalar(cell) => Some(cell.width),
        _ => None,
    }
}

/// The width of an array's elements, by its tags, by how it is written out, or by how it is indexed elsewhere.
fn element_width(facts: &Facts, index: usize) -> Option<Width> {
    let (object, operation) = (facts.global(index), facts.operation(index));
    let is_direct = facts.at(index).mode != Mode::StackDeferredIndexed;
    let shape = match facts.flow.meanings[index] {
        Meaning::Local { shape, .. } if is_direct => shape,
        _ => object
            .filter(|it| it.ty.is_some())
            .map(|it| it.shape)
            .unwrap_or_default(),
    };
    let lines = || {
        let lines = object
            .map_or(&[][..], |it| &facts.program.statements[it.first..])
            .iter();
        lines
            .take(32)
            .take_while(|line| object.is_some_and(|it| it.extent.contains(line.address())))
    };
    let is_all =
        |dots: &[Dot]| object.is_some() && lines().all(|line| dots.iter().any(|&dot| line.is(dot)));
    let x = facts.values.before(index, Register::X);
    let is_doubled = x.writer.is_some_and(|at| {
        matches!(
            facts.operation(at),
            Operation::Compute(Compute::ShiftLeft, _)
        )
    });
    let holds_byte = facts
        .input(index)
        .is_some_and(|(_, held)| held.is_byte && held.writer == held.origin);
    let counts = x.parity == Parity::Either;
    match shape {
        Cells::Bytes => Some(Width::Byte),
        Cells::Words => Some(Width::Word),
        _ if is_all(&[Dot::Byte, Dot::Ascii]) && !is_doubled && x.parity != Parity::Even => {
            Some(Width::Byte)
        }
        _ if is_all(&[Dot::Word]) && object?.extent.len > 2 => Some(Width::Word),
        _ if facts.is_used(index, &[Use::ByteIndexed])
            && is_direct
            && (holds_byte || counts)
            && !is_doubled =>
        {
            Some(Width::Byte)
        }
        _ if holds_byte && counts && operation.stores() => Some(Width::Byte),
        _ if is_doubled && facts.is_used(index, &[Use::WordIndexed]) && is_direct => {
            Some(Width::Word)
        }
        _ => None,
    }
}

fn on_element(facts: &Facts, index: usize) -> Option<Suspect> {
    let (operation, x) = (
        facts.operation(index),
        facts.values.before(index, Register::X),
    );
    let field = field_width(facts, index);
    let width = field
        .or_else(|| element_width(facts, index))
        .filter(|&width| width != operation.width())?;
    // Bytes may be cleared or copied two at a time, and the low byte of a word lies at an odd index.
    let is_on_purpose = match width {
        Width::Byte => {
            let stores_zero = operation.stores()
                && facts
                    .input(index)
                    .is_some_and(|(_, held)| held.constant == Some(0));
            stores_zero || x.parity == Parity::Even && x.constant.is_none()
        }
        Width::Word => x.parity != Parity::Even,
    };
    (field.is_some() || !is_on_purpose).then_some(())?;
    let what = if field.is_some() {
        "this field".into()
    } else {
        format!("an element of `{}`", facts.operand(index))
    };
    let (is, moves) = if width == Width::Byte {
        ("a single byte", "a word")
    } else {
        ("a word", "only its high byte")
    };
    let suspect = facts.warn(
        index,
        Kind::WidthMismatch,
        format!("{what} is {is}, but this instruction moves {moves}"),
    );
    Some(
        suspect
            .defined(facts)
            .related(
                facts,
                x.writer.filter(|_| field.is_some()),
                "the field is chosen here",
            )
            .help("LDBA, STBA and CPBA move a byte; LDWA, STWA and CPWA a word")
            .fix(other_width(facts, index)),
    )
}

/// Two labelled bytes may make a word on purpose: to pad a byte for DECO, or to split a word.
fn is_half_of_pair(facts: &Facts, high: &Object) -> bool {
    let uses = |object: &Object, ways: &[Use]| {
        object
            .label
            .is_some_and(|label| facts.flow.usage.any(label, ways))
    };
    let is_zero = |object: &Object| facts.program.bytes_of(facts.at(object.first)) == [0];
    facts
        .flow
        .data
        .object_at(high.extent.end())
        .filter(|low| low.extent.len == 1 && is_zero(high))
        .is_some_and(|low| {
            let pads = !uses(high, &[Use::WordWritten])
                && uses(low, &[Use::ByteWritten])
                && !uses(low, &[Use::WordRead]);
            let splits = is_zero(low)
                && uses(low, &[Use::ByteRead])
                && !uses(low, &[Use::ByteWritten, Use::WordWritten, Use::WordRead]);
            pads || splits
        })
}

fn byte_on_word(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, name) = (facts.at(index), facts.operand(index));
    let definition = facts.program.definition_of(statement)?;
    let tags = &facts.program.tags;
    let ty = if statement.mode.uses_stack() {
        tags.types.get(&name)
    } else {
        tags.globals.get(&name)
    };
    let is_word = match (statement.mode, ty) {
        (Mode::Direct | Mode::Stack, Some(ty)) => {
            matches!(ty.shape, Shape::Scalar(_)) && ty.size == 2
        }
        (Mode::Direct, None) => {
            facts.global(index)?.extent.len == 2
                && !definition.is(Dot::Ascii)
                && !definition.is(Dot::Byte)
        }
        // An untagged offset may be reused in another routine for another cell.
        (Mode::Stack, None) => [Use::WordRead, Use::WordWritten]
            .into_iter()
            .filter_map(|way| facts.first_use(index, way))
            .any(|other| {
                facts.flow.routines.owner(other) == facts.flow.routines.owner(index)
                    && facts.flow.depths.at(other) == facts.flow.depths.at(index)
            }),
        _ => false,
    };
    (is_word && !facts.is_used(index, &[Use::ByteIndexed])).then_some(())?;
    let suspect = if facts.operation(index).stores() {
        let read = facts.first_use(index, Use::WordRead)?;
        let suspect = facts.warn(
            index,
            Kind::WidthMismatch,
            format!("this stores a byte in the high half of `{name}`, which is read as a word"),
        );
        // Clearing a word and then filling its high half is a shift by 8.
        suspect
            .related(facts, read, "read here")
            .help("store it with STWA, or read it with LDBA")
            .only_a_hint_if(
                facts.is_used(index, &[Use::WordWritten])
                    && ty.is_none()
                    && facts.is_used(index, &[Use::ByteRead]),
            )
    } else {
        let is_small_constant = definition.is(Dot::Word) && (1..0x100).contains(&definition.value);
        let store = facts.first_use(index, Use::WordWritten);
        (!facts.is_used(index, &[Use::ByteWritten]) && (store.is_some() || is_small_constant))
            .then_some(())?;
        let holds_small = store.is_none_or(|store| {
            facts
                .input(store)
                .is_some_and(|(_, held)| held.is_small || held.is_byte)
        });
        let suspect = facts.warn(
            index,
            Kind::WidthMismatch,
            format!("this reads only the high byte of the word `{name}`, which is 0 for any number below 256"),
        );
        let suspect = suspect
            .related(facts, store, "a word is stored here")
            .help("load the word with LDWA: its low byte is then in the low half of A");
        suspect.only_a_hint_if(!holds_small && !facts.is_used(index, &[Use::Counted]))
    };
    Some(suspect.defined(facts).fix(other_width(facts, index)))
}
