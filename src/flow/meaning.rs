//! What an instruction's operand specifier stands for.

use std::collections::HashSet;

use super::{Cells, Data, Usage, Use};
use crate::asm::{Dot, Literal, Program, Statement, Type};
use crate::isa::{Address, MemoryMap, Mode, Operation, Trap};
use crate::text::excerpt;

/// A hex number below this is more likely a mask or a character than the address of free memory.
const LOWEST_SCRATCH: u16 = 0x100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    #[default]
    Other,
    /// The label of the object with this index.
    Global(u16),
    /// A named offset from SP.
    Local { shape: Cells, len: u16 },
    /// A number that is not meant as an address, yet is used as one.
    Constant,
    /// A number that is an address only if the program has stored something there.
    Doubtful,
}

struct Classifier<'c> {
    program: &'c Program,
    data: &'c Data,
    usage: &'c Usage,
    map: MemoryMap,
    stack_names: HashSet<&'c str>,
    /// The specifiers of the instructions that read memory, or that may be making a pointer.
    mentioned: HashSet<u16>,
}

pub fn classify(program: &Program, data: &Data, usage: &Usage, map: MemoryMap) -> Vec<Meaning> {
    let reading = program
        .statements
        .iter()
        .filter(|it| it.operation().is_some_and(|it| !it.stores()));
    let mentioned = reading
        .map(|it| it.value)
        .filter(|&value| usize::from(value) >= program.bytes.len())
        .collect();
    let classifier = Classifier {
        program,
        data,
        usage,
        map,
        stack_names: program.tags.stack_names().collect(),
        mentioned,
    };
    let meaning = |it: &Statement| {
        it.operation().map_or(Meaning::Other, |operation| {
            classifier.meaning(it, operation)
        })
    };
    program.statements.iter().map(meaning).collect()
}

impl Classifier<'_> {
    fn meaning(&self, statement: &Statement, operation: Operation) -> Meaning {
        let (program, target) = (self.program, Address(statement.value));
        let name = program.operand_name(statement);
        let written = match (name, program.definition_of(statement)) {
            (None, _) => statement,
            (_, Some(equate)) if equate.is(Dot::Equate) => equate,
            _ => {
                return self
                    .data
                    .index_at(target)
                    .map_or(Meaning::Other, |index| Meaning::Global(index as u16));
            }
        };
        let is_hex = matches!(written.operand, Some((Literal::Hex(_), _)));
        let is_negative = matches!(written.operand, Some((Literal::Decimal(..0), _)));
        let object = || {
            self.data
                .object_at(target)
                .filter(|_| name.is_none() || is_hex)
        };
        let is_in_string = || {
            operation.width() != crate::isa::Width::Byte
                && program
                    .statement_at(target)
                    .is_some_and(|it| it.is(Dot::Ascii))
        };
        let is_read_back =
            || (-1..=1).any(|near| self.mentioned.contains(&target.0.wrapping_add_signed(near)));
        let is_offset = || {
            statement
                .definition()
                .is_some_and(|equate| self.usage.any(equate, &[Use::AsOffset]))
        };
        match statement.mode {
            Mode::Stack | Mode::StackIndexed if name.is_some() => {
                let ty = name.and_then(|name| program.tags.types.get(name));
                Meaning::Local {
                    shape: ty.map(Cells::of).unwrap_or_default(),
                    len: ty.map_or(0, Type::len),
                }
            }
            Mode::Direct | Mode::Indirect | Mode::Indexed
                if name.is_some_and(|name| self.stack_names.contains(name)) =>
            {
                Meaning::Constant
            }
            Mode::Direct | Mode::Indirect if is_offset() => Meaning::Constant,
            Mode::Direct if self.map.is_port(target) => Meaning::Other,
            Mode::Direct if is_negative => Meaning::Constant,
            // Programs that are written without symbols reach their data by number.
            Mode::Direct
                if object()
                    .is_some_and(|object| is_hex && !is_in_string() || object.label.is_none()) =>
            {
                Meaning::Other
            }
            Mode::Direct if target.index() < program.bytes.len() => Meaning::Constant,
            Mode::Direct if name.is_some() && !is_hex && target.0 < LOWEST_SCRATCH => {
                Meaning::Constant
            }
            Mode::Direct
                if !is_hex
                    && operation.stores()
                    && target < self.map.ram_end()
                    && !is_read_back() =>
            {
                Meaning::Constant
            }
            Mode::Direct if !is_hex || target.0 < LOWEST_SCRATCH => Meaning::Doubtful,
            _ => Meaning::Other,
        }
    }
}

/// The mode that was most likely meant, where a constant or an offset is used as an address, and the advice.
pub fn mode_advice(
    program: &Program,
    usage: &Usage,
    statement: &Statement,
) -> (Option<Mode>, String) {
    let operand = excerpt(program.operand_text(statement));
    let uses = |way: Use| {
        statement
            .definition()
            .is_some_and(|equate| usage.any(equate, &[way]))
    };
    let ty = program
        .operand_name(statement)
        .and_then(|name| program.tags.types.get(name));
    let is_offset = uses(Use::AsOffset) || ty.is_some();
    let is_array = ty.map_or(!uses(Use::WordWritten) && !uses(Use::AsPointer), |ty| {
        Cells::of(ty).are_several()
    });
    let operation = statement.operation().unwrap_or_default();
    let (mode, words) = match statement.mode {
        Mode::Indexed if is_array => (Mode::StackIndexed, "for an array on the stack"),
        Mode::Indexed => (
            Mode::StackDeferredIndexed,
            "for an array whose address is on the stack",
        ),
        Mode::Indirect => (Mode::StackDeferred, "for a pointer on the stack"),
        _ if is_offset => (Mode::Stack, "for a cell on the stack"),
        _ if operation.stores() || operation == Operation::Trap(Trap::StringOutput) => {
            return (
                None,
                format!("for a cell on the stack, write `{operand},s`; a global needs a `.BLOCK`"),
            );
        }
        _ => {
            let advice = format!(
                "for the number itself, write `{operand},i`; for a cell on the stack, `{operand},s`"
            );
            return (Some(Mode::Immediate), advice);
        }
    };
    (Some(mode), format!("{words}, write `{operand},{mode}`"))
}

/// For a hex address that was counted by hand and misses its data: what is wrong, the advice, and the data.
pub fn misplaced_number(
    program: &Program,
    data: &Data,
    statement: &Statement,
) -> Option<(String, String, Address)> {
    let Some((Literal::Hex(_), _)) = statement.operand else {
        return None;
    };
    let (target, operation) = (Address(statement.value), statement.operation()?);
    let hit = program
        .statement_at(target)
        .filter(|it| it.is_instruction())?;
    let is_string = operation == Operation::Trap(Trap::StringOutput);
    let after = data
        .objects
        .partition_point(|object| object.extent.start < target);
    let around = &data.objects[after.saturating_sub(1)..data.objects.len().min(after + 1)];
    let near = around
        .iter()
        .min_by_key(|object| object.extent.start.0.abs_diff(target.0))?;
    // A number far from any data is more likely a constant in the wrong mode.
    (is_string
        || operation.stores()
        || near.label.is_none() && near.extent.start.0.abs_diff(target.0) <= 6)
        .then(|| {
            let what = if program.statements[near.first].is(Dot::Ascii) {
                "string"
            } else {
                "nearest data"
            };
            let message = format!(
                "{target} is the `{}` instruction, not data; the {what} is at {}",
                program.text_of(hit),
                near.extent.start
            );
            (
                message,
                "adding or removing a line moves all that follows: count again, or use a label"
                    .into(),
                near.extent.start,
            )
        })
}
