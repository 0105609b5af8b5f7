//! Reads a command's arguments and carries it out.

use super::breakpoints::{Breakpoint, Watchpoint};
use super::command::{Command, Verb};
use super::motion::Goal;
use super::{CommandError, Debugger, Flow, Host};
use crate::asm::Program;
use crate::inspect::{CpuPart, Expression, Value};
use crate::isa::{Address, Extent};
use crate::text::{excerpt, visible};

type Done<T = String> = Result<T, CommandError>;

fn not_understood<T>(message: impl Into<String>) -> Done<T> {
    Err(CommandError::NotUnderstood(message.into()))
}

/// Splits off a final word that is a count, if what comes before it stands alone.
fn split_count(arguments: &str) -> (&str, Option<u32>) {
    let split = arguments.rsplit_once(' ').filter(|(first, _)| first.parse::<Expression>().is_ok());
    split.and_then(|(first, last)| Some((first.trim(), Some(last.parse().ok()?)))).unwrap_or((arguments, None))
}

impl<'i> Debugger<'i> {
    /// Carries out one line. An empty one repeats the last motion.
    pub fn execute(&mut self, line: &str, host: &mut dyn Host) -> Done<Flow> {
        let line = if line.trim().is_empty() { self.repeat.clone().unwrap_or_default() } else { line.trim().into() };
        if line.is_empty() {
            return Ok(Flow::Continue);
        }
        self.repeat = None;
        let word_len = line.find(|c: char| c.is_whitespace() || "/*$&(".contains(c)).filter(|&len| len > 0);
        let (word, arguments) = line.split_at(word_len.unwrap_or(line.len()));
        let (command, arguments) = (Command::find(word)?, arguments.trim());
        if !arguments.is_empty() && command.usage == command.name() {
            return Err(command.misused());
        }
        if self.perform_motion(command, arguments, host)? {
            self.repeat = Some(line);
        } else if command.verb == Verb::Quit {
            return Ok(Flow::Quit);
        } else {
            let text = self.answer(command, arguments)?;
            self.repeat = matches!(command.verb, Verb::List | Verb::Examine).then(|| command.name().into());
            host.say(&visible(&text));
        }
        Ok(Flow::Continue)
    }

    /// Returns whether `command` is one that moves.
    fn perform_motion(&mut self, command: &Command, arguments: &str, host: &mut dyn Host) -> Done<bool> {
        let times = || {
            if arguments.is_empty() {
                Ok(1)
            } else {
                arguments.parse::<u64>().ok().filter(|&n| n > 0).ok_or(command.misused())
            }
        };
        let (now, depth) = (self.timeline.now(), self.state().calls.depth());
        match command.verb {
            Verb::Step => self.forward(Goal::Step(now.saturating_add(times()?)), 1, host)?,
            Verb::Next => self.forward(Goal::SameDepth, times()?, host)?,
            Verb::Finish if depth == 0 => {
                return Err(CommandError::NotNow("no call is live, so there is none to finish".into()));
            }
            Verb::Finish => self.forward(Goal::Return, 1, host)?,
            Verb::Continue => self.forward(Goal::None, 1, host)?,
            Verb::Until if arguments.is_empty() => return Err(command.misused()),
            Verb::Until => self.forward(Goal::Address(self.instruction_address(arguments)?), 1, host)?,
            Verb::ReverseStep => self.backward(Goal::Step(now.saturating_sub(times()?)), 1, host),
            Verb::ReverseNext => self.backward(Goal::SameDepth, times()?, host),
            Verb::ReverseContinue => self.backward(Goal::None, 1, host),
            Verb::Restart => {
                self.restart();
                self.greet(host);
            }
            Verb::Run => {
                self.restart();
                self.forward(Goal::None, 1, host)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn answer(&mut self, command: &Command, arguments: &str) -> Done {
        let number = |word: &str| word.parse::<u32>().map_err(|_| command.misused());
        Ok(match (command.verb, arguments) {
            (Verb::Break, _) => self.add_breakpoint(arguments)?,
            (Verb::Watch | Verb::Print | Verb::Info, "") => return Err(command.misused()),
            (Verb::Watch, _) => self.add_watchpoint(arguments)?,
            (Verb::Delete, _) => self.delete(&arguments.split_whitespace().map(number).collect::<Done<Vec<u32>>>()?)?,
            (Verb::Info, _) if "breakpoints".starts_with(arguments) || "watchpoints".starts_with(arguments) => {
                self.breakpoint_list()
            }
            (Verb::Info, _) if "registers".starts_with(arguments) => self.registers(),
            (Verb::Info, "locals" | "args" | "frame") => self.frames_text(Some(0))?,
            (Verb::Info, _) if "display".starts_with(arguments) => self.display_list(),
            (Verb::Display, "") => self.display_list(),
            (Verb::Check, "on" | "off" | "") => {
                self.stops_at_findings = if arguments.is_empty() { self.stops_at_findings } else { arguments == "on" };
                format!("Checks are {}.", if self.stops_at_findings { "on" } else { "off" })
            }
            (Verb::Print, _) => self.value_line(arguments, &arguments.parse()?)?,
            (Verb::Set, _) => {
                let (target, value) = arguments.split_once('=').ok_or(command.misused())?;
                self.set(target.strip_prefix("var ").unwrap_or(target).trim(), &value.parse()?)?
            }
            (Verb::Display, _) => {
                self.displays.push((arguments.into(), self.parse_known(arguments)?));
                self.display_lines().pop().unwrap_or_default()
            }
            (Verb::Undisplay, "") => {
                self.displays.clear();
                self.display_list()
            }
            (Verb::Undisplay, _) => {
                match (number(arguments)? as usize).checked_sub(1).filter(|&index| index < self.displays.len()) {
                    Some(index) => format!("No longer displaying {}.", self.displays.remove(index).0),
                    None => return not_understood(format!("there is no display {arguments}")),
                }
            }
            (Verb::Registers, _) => self.registers(),
            (Verb::Examine, _) => self.examine(arguments)?,
            (Verb::List, "") => self.list(None),
            (Verb::List, _) => self.list(Some(self.source_line(arguments)?)),
            (Verb::Disassemble, "") => self.disassembly(self.state().location(), None),
            (Verb::Disassemble, _) => {
                let (place, count) = split_count(arguments);
                self.disassembly(self.instruction_address(place)?, count)
            }
            (Verb::Backtrace, _) => self.image.backtrace(self.state(), usize::MAX).join("\n"),
            (Verb::Frame, "") => self.frames_text(None)?,
            (Verb::Frame, _) => self.frames_text(Some(number(arguments)? as usize))?,
            (Verb::Globals, _) => self.globals_text(),
            (Verb::Heap, _) => self.heap_text(),
            (Verb::Output, _) => self.output_text(),
            (Verb::Help, "") => Command::overview(),
            (Verb::Help, _) => Command::find(arguments)?.help(),
            _ => return Err(command.misused()),
        })
    }

    /// An expression that is to be evaluated later, and whose names exist.
    fn parse_known(&self, text: &str) -> Done<Expression> {
        let expression = text.parse()?;
        self.scope().check_names(&expression)?;
        Ok(expression)
    }

    /// A line number, `FILE:LINE`, a label or `*ADDRESS`, as a line of some source.
    fn source_line(&self, text: &str) -> Done<(&'i Program, u32)> {
        let (file, number) = text.rsplit_once(':').unwrap_or(("", text));
        if let Ok(line) = number.parse::<u32>() {
            let program = self.image.programs().find(|program| program.source.name.ends_with(file));
            return match program {
                Some(program) if (1..=program.source.line_count()).contains(&line) => Ok((program, line)),
                Some(program) => not_understood(format!("{} has no line {line}", program.source.name)),
                None => not_understood(format!("there is no source file `{}`", excerpt(file))),
            };
        }
        if text.starts_with('*') {
            let address = self.instruction_address(text)?;
            let place = self.image.locate(address).map(|place| (place.program, place.statement.line));
            return place.map_or_else(|| not_understood(format!("{address} has no source line")), Ok);
        }
        if text.starts_with("0x") {
            return not_understood(format!("an address needs a star: *{}", excerpt(text)));
        }
        let defined = self.image.programs().find_map(|program| Some((program, program.definition(text)?.line)));
        Ok(defined.ok_or_else(|| self.scope().unknown(text))?)
    }

    /// The same, as the address of the first instruction there or after.
    fn instruction_address(&self, text: &str) -> Done<Address> {
        if let Some(address) = text.strip_prefix('*') {
            return Ok(self.extent_of(&address.parse()?)?.start);
        }
        let (program, line) = self.source_line(text)?;
        if program
            .definition(text)
            .is_some_and(|it| !it.is_instruction() && (it.extent.len > 0 || program.address_of(text).is_none()))
        {
            return not_understood(format!("`{text}` is not an instruction's label; for data, try `watch {text}`"));
        }
        let instruction = program.statements_from(line).iter().find(|statement| statement.is_instruction());
        instruction.map_or_else(
            || not_understood(format!("there is no instruction from line {line} on")),
            |it| Ok(it.address()),
        )
    }

    /// A variable's own bytes, or else the place whose address is the value.
    fn extent_of(&self, expression: &Expression) -> Done<Extent> {
        Ok(match self.scope().evaluate(expression)? {
            Value::Variable(variable) => variable.extent(),
            other => Extent::new(Address(self.scope().as_number(&other)? as u16), 0),
        })
    }

    fn add_breakpoint(&mut self, arguments: &str) -> Done {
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

    fn add_watchpoint(&mut self, text: &str) -> Done {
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

    fn delete(&mut self, numbers: &[u32]) -> Done {
        if let Some(unknown) = numbers.iter().find(|&&number| !self.breakpoints.has(number)) {
            return not_understood(format!("there is no breakpoint or watchpoint {unknown}"));
        }
        self.breakpoints.delete(|number| numbers.is_empty() || numbers.contains(&number));
        Ok(if numbers.is_empty() { "Deleted all breakpoints and watchpoints." } else { "Deleted." }.into())
    }

    fn set(&mut self, text: &str, value: &Expression) -> Done {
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

    /// Takes `EXPR BYTES`, and also gdb's `/BYTES EXPR`.
    fn examine(&mut self, arguments: &str) -> Done {
        let (text, count) = match arguments.strip_prefix('/').and_then(|rest| rest.split_once(' ')) {
            Some((count, text)) => (text, count.trim_end_matches(char::is_alphabetic).parse().ok()),
            None => split_count(arguments),
        };
        let extent = match self.dumped {
            _ if !text.is_empty() => self.extent_of(&text.parse()?)?,
            Some((_, next)) => Extent::new(next, 0),
            None => Extent::new(Address::ZERO, 0),
        };
        Ok(self.dump(extent.start, count.unwrap_or(extent.len.max(16).into())))
    }
}
