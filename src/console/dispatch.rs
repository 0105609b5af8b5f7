//! Reads a command's arguments and carries it out.

use super::command::{Command, Done, Verb, not_understood};
use super::{Console, Repeat, Reply, edit, frames, places, views};
use crate::debug::{Motion, Session};
use crate::inspect::Expression;
use crate::isa::{Address, Extent};
use crate::text::visible;

/// `x` shows at least one line.
const SHORTEST_DUMP: u16 = 16;

/// Splits off a final word that is a count, if what comes before it stands alone.
fn split_count(arguments: &str) -> (&str, Option<u32>) {
    let Some((first, last)) = arguments.rsplit_once(' ') else {
        return (arguments, None);
    };

    let first = first.trim();
    let stands_alone =
        first.parse::<Expression>().is_ok() || places::dumped_address(first).is_some();
    // In `n +2`, the last word is part of a sum.
    match last.parse() {
        Ok(count) if stands_alone && !last.starts_with('+') => (first, Some(count)),
        _ => (arguments, None),
    }
}

/// The command that a line starts with, and its arguments.
fn split(line: &str) -> Done<(&'static Command, &str)> {
    let word_len = line
        .find(|c: char| c.is_whitespace() || "/*$&(".contains(c))
        .filter(|&len| len > 0);
    let (word, arguments) = line.split_at(word_len.unwrap_or(line.len()));
    Ok((Command::find(word)?, arguments.trim()))
}

fn number(command: &Command, word: &str) -> Done<u32> {
    word.parse().map_err(|_| command.misused())
}

/// What `on` or `off` says, or else `otherwise`.
fn switch(command: &Command, arguments: &str, otherwise: bool) -> Done<bool> {
    match arguments {
        "on" => Ok(true),
        "off" => Ok(false),
        "" => Ok(otherwise),
        _ => Err(command.misused()),
    }
}

fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

impl Console {
    /// Whether `line` is meant as a command, in a console that also takes bare expressions.
    pub fn is_command(session: &Session, line: &str) -> bool {
        let Ok(expression) = line.parse::<Expression>() else {
            return true;
        };

        // A variable called `n` outweighs the short form of `next`.
        let is_value = session.scope().check_names(&expression).is_ok();
        !is_value && split(line.trim()).is_ok()
    }

    pub fn repeat(&mut self, session: &mut Session) -> Done<Reply> {
        match self.repeat.take() {
            None => Ok(Reply::Nothing),
            Some(Repeat::Motion(motion)) => self.start(session, motion),
            Some(Repeat::Command(name)) => self.execute(session, name),
        }
    }

    pub fn overview() -> String {
        Command::overview()
    }

    /// Carries out one line. An empty one repeats the last motion.
    pub fn execute(&mut self, session: &mut Session, line: &str) -> Done<Reply> {
        let line = line.trim();
        if line.is_empty() {
            return self.repeat(session);
        }

        self.repeat = None;
        let (command, arguments) = split(line)?;
        let takes_arguments = command.usage != command.name();
        if !arguments.is_empty() && !takes_arguments {
            return Err(command.misused());
        }
        if let Some(motion) = motion(session, command, arguments)? {
            return self.start(session, motion);
        }

        let reply = match command.verb {
            Verb::Quit => Reply::Quit,
            Verb::Restart | Verb::Run => {
                self.listed = None;
                self.frame = 0;
                let then_continue = command.verb == Verb::Run;
                Reply::Restart { then_continue }
            }
            _ => Reply::Text(visible(&self.answer(session, command, arguments)?)),
        };

        if let Verb::List | Verb::Examine | Verb::Restart | Verb::Run = command.verb {
            self.repeat = Some(Repeat::Command(command.name()));
        }
        Ok(reply)
    }

    /// The commands that answer with text.
    fn answer(&mut self, session: &mut Session, command: &Command, arguments: &str) -> Done {
        match (command.verb, arguments) {
            (Verb::Watch | Verb::Print | Verb::Info, "") => Err(command.misused()),

            (Verb::Break, _) => edit::add_breakpoint(session, arguments),
            (Verb::Watch, _) => edit::add_watchpoint(session, arguments, self.frame),
            (Verb::Delete, _) => {
                let words = arguments.split_whitespace();
                let numbers: Done<Vec<u32>> = words.map(|word| number(command, word)).collect();
                edit::delete(session, &numbers?)
            }
            (Verb::Set, _) => {
                let (target, value) = arguments.split_once('=').ok_or(command.misused())?;
                // gdb's users write `set var`.
                let target = target.strip_prefix("var ").unwrap_or(target).trim();
                edit::set(session, target, &value.parse()?, self.frame)
            }

            (Verb::Check, _) => {
                let is_on = switch(command, arguments, session.stops_at_findings)?;
                session.stops_at_findings = is_on;
                Ok(format!("Checks are {}.", on_or_off(is_on)))
            }
            (Verb::Addresses, _) => {
                let are_on = switch(command, arguments, !self.shows_addresses(session))?;
                self.show_addresses(are_on);
                let state = on_or_off(are_on);
                Ok(format!("Addresses and object bytes are {state}."))
            }

            (Verb::Display, "") => Ok(self.display_list(session)),
            (Verb::Display, _) => {
                self.displays.push(session.condition(arguments)?);
                Ok(self.display_lines(session).pop().unwrap_or_default())
            }
            (Verb::Undisplay, _) => self.undisplay(session, command, arguments),

            _ => self.look(session, command, arguments),
        }
    }

    /// The commands that change nothing in the session.
    fn look(&mut self, session: &Session, command: &Command, arguments: &str) -> Done {
        let state = session.state();
        match (command.verb, arguments) {
            (Verb::Info, _) => self.info(session, command, arguments),
            (Verb::Print, _) => {
                views::value_line(session.scope_in(self.frame), arguments, &arguments.parse()?)
            }
            (Verb::Registers, _) => Ok(views::registers(session)),
            (Verb::Examine, _) => self.examine(session, arguments),
            (Verb::Output, _) => Ok(views::output_text(session)),

            (Verb::List, "") => Ok(self.list(session, None)),
            (Verb::List, _) => {
                let centre = places::source_line(session, arguments)?;
                Ok(self.list(session, Some(centre)))
            }
            (Verb::Disassemble, "") => Ok(views::disassembly(session, state.location(), None)),
            (Verb::Disassemble, _) => {
                let (place, count) = split_count(arguments);
                let start = places::instruction_address(session, place)?;
                Ok(views::disassembly(session, start, count))
            }

            (Verb::Backtrace, _) => Ok(session.image().backtrace(state, usize::MAX).join("\n")),
            (Verb::Frame, "") => frames::stack_text(session, None),
            (Verb::Frame, _) => {
                frames::stack_text(session, Some(number(command, arguments)? as usize))
            }
            (Verb::Globals, _) => Ok(frames::globals_text(session.scope())),
            (Verb::Heap, _) => Ok(frames::heap_text(session.scope())),

            (Verb::Help, "") => Ok(Command::overview()),
            (Verb::Help, _) => Ok(Command::find(arguments)?.help()),
            _ => Err(command.misused()),
        }
    }

    fn info(&self, session: &Session, command: &Command, topic: &str) -> Done {
        let begins = |word: &str| word.starts_with(topic);
        if begins("breakpoints") || begins("watchpoints") {
            Ok(views::breakpoint_list(session))
        } else if begins("registers") {
            Ok(views::registers(session))
        } else if ["locals", "args", "frame"].contains(&topic) {
            frames::stack_text(session, Some(self.frame))
        } else if begins("display") {
            Ok(self.display_list(session))
        } else {
            Err(command.misused())
        }
    }

    fn undisplay(&mut self, session: &Session, command: &Command, arguments: &str) -> Done {
        if arguments.is_empty() {
            self.displays.clear();
            return Ok(self.display_list(session));
        }

        let number = number(command, arguments)? as usize;
        if !(1..=self.displays.len()).contains(&number) {
            return not_understood(format!("there is no display {arguments}"));
        }
        let removed = self.displays.remove(number - 1);
        Ok(format!("No longer displaying {}.", removed.text))
    }

    /// Takes `EXPR BYTES`, and also gdb's `/BYTES EXPR`. With no `EXPR`, it goes on from the last dump.
    fn examine(&mut self, session: &Session, arguments: &str) -> Done {
        let (text, count) = match arguments.strip_prefix('/') {
            Some(rest) => {
                let (format, text) = rest.split_once(' ').unwrap_or((rest, ""));
                let count = format.trim_end_matches(char::is_alphabetic).parse().ok();
                (text.trim(), count)
            }
            None => split_count(arguments),
        };

        let extent = if text.is_empty() {
            let next = self.dumped.map_or(Address::ZERO, |(_, next)| next);
            Extent::new(next, 0)
        } else {
            places::extent_of(session.scope_in(self.frame), text)?
        };

        let len = count.unwrap_or(extent.len.max(SHORTEST_DUMP).into());
        Ok(self.dump(session, extent.start, len))
    }
}

/// The motion that a command stands for, if it is one that moves.
fn motion(session: &Session, command: &Command, arguments: &str) -> Done<Option<Motion>> {
    let times = || match arguments.parse::<u64>() {
        _ if arguments.is_empty() => Ok(1),
        Ok(times) if times > 0 => Ok(times),
        _ => Err(command.misused()),
    };

    Ok(Some(match command.verb {
        Verb::Step => Motion::Step(times()?),
        Verb::Next => Motion::Over(times()?),
        Verb::Finish => Motion::Out,
        Verb::Continue => Motion::Continue,
        Verb::Until if arguments.is_empty() => return Err(command.misused()),
        Verb::Until => Motion::Until(places::instruction_address(session, arguments)?),
        Verb::ReverseStep => Motion::Back(times()?),
        Verb::ReverseNext => Motion::BackOver(times()?),
        Verb::ReverseContinue => Motion::RunBack,
        _ => return Ok(None),
    }))
}
