//! What to say of a number that is used as an address. A run that meets one says the same.

use crate::asm::{Dot, Literal, Program, Statement};
use crate::flow::{Cells, Flow, Use, signed};
use crate::isa::{Address, Mode, Operation, Trap};
use crate::text::excerpt;

/// A hand-counted address is seldom off by more than two instructions.
const LARGEST_MISCOUNT: u16 = 6;

/// How many callers are asked how much they have on the stack.
const MOST_CALLERS: usize = 32;

pub struct ModeAdvice {
    /// The modes that may have been meant, the most likely first.
    pub modes: Vec<Mode>,
    pub help: String,
}

/// For an instruction that uses a constant or an offset as an address.
pub fn mode_advice(program: &Program, flow: &Flow, statement: &Statement) -> ModeAdvice {
    let operand = excerpt(program.operand_text(statement));
    let is_used = |ways: &[Use]| {
        let equate = statement.definition();
        equate.is_some_and(|equate| flow.usage.any(equate, ways))
    };
    let name = program.operand_name(statement);
    let ty = name.and_then(|name| program.tags.types.get(name));

    let is_array = match ty {
        Some(ty) => Cells::of(ty).are_several(),
        None => !is_used(&[Use::WordWritten, Use::AsPointer]),
    };
    let is_variable = is_used(&[Use::WordWritten, Use::ByteWritten]);
    let fits_stack = fits_stack(program, flow, statement);
    let is_offset = is_used(&[Use::AsOffset]) || ty.is_some() || is_variable && fits_stack;

    let (mode, purpose) = match statement.mode {
        Mode::Indexed if is_array => (Mode::StackIndexed, "for an array on the stack"),
        Mode::Indexed => (
            Mode::StackDeferredIndexed,
            "for an array whose address is on the stack",
        ),
        Mode::Indirect => (Mode::StackDeferred, "for a pointer on the stack"),
        _ if is_offset => (Mode::Stack, "for a cell on the stack"),
        _ => return for_number(&operand, statement, is_variable, fits_stack),
    };
    ModeAdvice {
        modes: vec![mode],
        help: format!("{purpose}, write `{operand},{mode}`"),
    }
}

/// For an operand that nothing else uses as an offset.
fn for_number(
    operand: &str,
    statement: &Statement,
    is_variable: bool,
    fits_stack: bool,
) -> ModeAdvice {
    let operation = statement.operation().unwrap_or_default();
    let (mut modes, mut help) = if operation == Operation::Trap(Trap::StringOutput) {
        (
            vec![],
            "STRO needs the label of an `.ASCII` line".to_owned(),
        )
    } else if operation.stores() || is_variable {
        (vec![], "a global is a label on a `.BLOCK`".to_owned())
    } else {
        let help = format!("for the value itself, write `{operand},i`");
        (vec![Mode::Immediate], help)
    };

    if fits_stack {
        modes.push(Mode::Stack);
        help += &format!("; for a cell on the stack, write `{operand},s`");
    }
    ModeAdvice { modes, help }
}

/// Whether the operand, taken as an offset from SP, would reach a cell that is in use.
fn fits_stack(program: &Program, flow: &Flow, statement: &Statement) -> bool {
    let written = program.definition_of(statement).unwrap_or(statement);
    if let Some((Literal::Character(_) | Literal::String(_), _)) = written.operand {
        return false;
    }
    let Some(index) = program.index_on(statement.line) else {
        return false;
    };
    let (Some(depth), Some(routine)) = (flow.depths.at(index), flow.routines.owner(index)) else {
        return true;
    };

    // An argument is stored below SP, in a program that calls something.
    let offset = signed(statement.value);
    if offset < 0 {
        return flow.routines.all.len() > 1 || statement.operation().is_some_and(Operation::stores);
    }

    let callers = flow.routines.all[routine].callers.iter().take(MOST_CALLERS);
    let of_callers = callers.filter_map(|&call| flow.depths.at(call)).max();
    let is_parameter = of_callers.is_some_and(|bytes| (2..2 + bytes).contains(&(offset - depth)));
    offset < depth || is_parameter
}

/// A hex address that was counted by hand, and misses its data.
pub struct MisplacedNumber {
    pub message: String,
    pub help: String,
    /// Where the data is.
    pub data: Address,
}

pub fn misplaced_number(
    program: &Program,
    flow: &Flow,
    statement: &Statement,
) -> Option<MisplacedNumber> {
    let target = statement.target();
    let hit = program.statement_at(target)?;
    let is_hex = matches!(statement.operand, Some((Literal::Hex(_), _)));
    if !is_hex || !hit.is_instruction() {
        return None;
    }

    let objects = &flow.data.objects;
    let next = objects.partition_point(|object| object.extent.start < target);
    let on_either_side = &objects[next.saturating_sub(1)..objects.len().min(next + 1)];
    let distance = |start: Address| start.0.abs_diff(target.0);
    let nearest = on_either_side
        .iter()
        .min_by_key(|object| distance(object.extent.start))?;
    let data = nearest.extent.start;

    // A number that is read, far from any data, is more likely a constant in the wrong mode.
    let operation = statement.operation()?;
    let needs_address = operation.stores() || operation == Operation::Trap(Trap::StringOutput);
    let is_near_miss = nearest.label.is_none() && distance(data) <= LARGEST_MISCOUNT;
    if !needs_address && !is_near_miss {
        return None;
    }

    let what = if program.statements[nearest.first].is(Dot::Ascii) {
        "string"
    } else {
        "nearest data"
    };
    let instruction = program.text_of(hit);
    Some(MisplacedNumber {
        message: format!(
            "{target} is the `{instruction}` instruction, not data; the {what} is at {data}"
        ),
        help: "adding or removing a line moves all that follows: count again, or use a label"
            .into(),
        data,
    })
}
