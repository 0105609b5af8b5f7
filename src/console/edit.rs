//! The commands that change something without running: `break`, `watch`, `delete` and `set`.

use super::command::{Done, not_understood};
use super::{places, views};
use crate::asm::{Format, Type};
use crate::debug::Session;
use crate::inspect::{Expression, Value, Variable};
use crate::isa::Width;

pub fn add_breakpoint(session: &mut Session, arguments: &str) -> Done {
    let padded = format!(" {arguments}");
    let (place, condition) = padded
        .rsplit_once(" if ")
        .map_or((arguments, None), |(place, test)| {
            (place.trim(), Some(test.trim()))
        });
    let address = if place.is_empty() {
        session.state().location()
    } else {
        places::instruction_address(session, place)?
    };
    let condition = condition.map(|text| session.condition(text)).transpose()?;
    let number = session.breakpoints.add(address, condition, None);
    Ok(session
        .breakpoints
        .get(number)
        .map(|point| views::breakpoint_line(session, point))
        .unwrap_or_default())
}

/// A variable or a register, or after the word `byte` only the first byte of a variable.
fn assignable(session: &Session, text: &str, frame: usize) -> Done<Value> {
    let Some(rest) = text.strip_prefix("byte ") else {
        return Ok(session.assignable(text, frame)?);
    };
    let address = places::extent_of(session.scope_in(frame), rest.trim())?.start;
    Ok(Value::Variable(Variable::new(
        address,
        Type::scalar(Width::Byte, Format::Decimal),
    )))
}

pub fn add_watchpoint(session: &mut Session, text: &str, frame: usize) -> Done {
    let target = assignable(session, text, frame)?;
    let value = session.scope().show(&target);
    Ok(format!(
        "Watchpoint {}: {text} = {value}",
        session.watch(text, target)
    ))
}

pub fn delete(session: &mut Session, numbers: &[u32]) -> Done {
    if let Some(unknown) = numbers
        .iter()
        .find(|&&number| !session.breakpoints.has(number))
    {
        return not_understood(format!("there is no breakpoint or watchpoint {unknown}"));
    }
    session
        .breakpoints
        .delete(|number| numbers.is_empty() || numbers.contains(&number));
    Ok(if numbers.is_empty() {
        "Deleted all breakpoints and watchpoints."
    } else {
        "Deleted."
    }
    .into())
}

pub fn set(session: &mut Session, text: &str, value: &Expression, frame: usize) -> Done {
    let (target, value) = (
        assignable(session, text, frame)?,
        session.scope_in(frame).number(value)?,
    );
    session.set(text, &target, value)?;
    Ok(format!("{text} = {}", session.scope().show(&target)))
}
