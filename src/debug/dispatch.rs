//! Reads a command's arguments and carries it out.

use super::command::{Command, Done, Verb, not_understood};
use super::motion::Goal;
use super::{CommandError, Debugger, Flow, Host};
use crate::inspect::Expression;
use crate::isa::{Address, Extent};
use crate::text::visible;

/// Splits off a final word that is a count, if what comes before it stands alone.
fn split_count(arguments: &str) -> (&str, Option<u32>) {
    let split = arguments
        .rsplit_once(' ')
        .filter(|(first, last)| !last.starts_with('+') && first.parse::<Expression>().is_ok());
    split.and_then(|(first, last)| Some((first.trim(), Some(last.parse().ok()?)))).unwrap_or((arguments, None))
}

impl Debugger<'_> {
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
    pub(super) fn parse_known(&self, text: &str) -> Done<Expression> {
        let expression = text.parse()?;
        self.scope().check_names(&expression)?;
        Ok(expression)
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
