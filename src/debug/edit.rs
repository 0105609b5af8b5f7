//! The commands that change something without running: `break`, `watch`, `delete` and `set`.

use super::Debugger;
use super::breakpoints::{Breakpoint, Watchpoint};
use super::command::{Done, not_understood};
use crate::inspect::{CpuPart, Expression, Value};

impl Debugger<'_> {
    pub(super) fn add_breakpoint(&mut self, arguments: &str) -> Done {
        let padded = format!(" {arguments}");
        let (place, condition) =
            padded.rsplit_once(" if ").map_or((arguments, None), |(place, test)| (place.trim(), Some(test.trim())));
        let address = if place.is_empty() { self.state().location() } else { self.instruction_address(place)? };
        let condition = condition.map(|text| Done::Ok((text.to_owned(), self.parse_known(text)?))).transpose()?;
        let point = Breakpoint { number: self.breakpoints.next_number(), address, condition };
        let text = self.breakpoint_line(&point);
        self.breakpoints.breaks.push(point);
        Ok(text)
    }

    fn lvalue(&self, text: &str) -> Done<Value> {
        match self.scope().evaluate(&text.parse()?)? {
            Value::Number(_) => {
                not_understood(format!("`{text}` is not a variable or a register; for memory, write *ADDRESS"))
            }
            target => Ok(target),
        }
    }

    pub(super) fn add_watchpoint(&mut self, text: &str) -> Done {
        let target = self.lvalue(text)?;
        let slot = match &target {
            Value::Variable(variable) if !text.starts_with('*') => {
                self.scope().allocations.slot_at(variable.address).copied()
            }
            _ => None,
        };
        let number = self.breakpoints.next_number();
        let line = format!("Watchpoint {number}: {text} = {}", self.scope().show(&target));
        self.breakpoints.watches.push(Watchpoint { number, text: text.into(), target, slot });
        Ok(line)
    }

    pub(super) fn delete(&mut self, numbers: &[u32]) -> Done {
        if let Some(unknown) = numbers.iter().find(|&&number| !self.breakpoints.has(number)) {
            return not_understood(format!("there is no breakpoint or watchpoint {unknown}"));
        }
        self.breakpoints.delete(|number| numbers.is_empty() || numbers.contains(&number));
        Ok(if numbers.is_empty() { "Deleted all breakpoints and watchpoints." } else { "Deleted." }.into())
    }

    pub(super) fn set(&mut self, text: &str, value: &Expression) -> Done {
        let (target, value) = (self.lvalue(text)?, self.scope().number(value)?);
        self.scope().as_number(&target)?;
        match &target {
            Value::Variable(variable) if variable.ty.size == 1 && !(-128..=255).contains(&value) => {
                return not_understood(format!("{value} does not fit in the one byte of `{text}`"));
            }
            Value::Variable(variable)
                if variable.extent().addresses().any(|at| at >= self.state().memory.map.ram_end()) =>
            {
                return not_understood(format!("`{text}` is not in RAM, so it cannot be set"));
            }
            Value::Cpu(CpuPart::Flag(_)) if !(0..=1).contains(&value) => return not_understood("a flag is 0 or 1"),
            _ => {}
        }
        self.timeline.alter(|state, checker| match &target {
            Value::Cpu(part) => part.write(&mut state.cpu, value as u16),
            Value::Variable(variable) => {
                let bytes = (value as u16).to_be_bytes().into_iter().skip(2 - usize::from(variable.ty.len()));
                variable
                    .extent()
                    .addresses()
                    .zip(bytes)
                    .for_each(|(address, byte)| state.memory.set_byte(address, byte));
                checker.count_as_written(variable.extent());
            }
            Value::Number(_) => {}
        });
        Ok(format!("{text} = {}", self.scope().show(&target)))
    }
}
