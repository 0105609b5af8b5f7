//! Reads a command's arguments and carries it out.

use super::command::{Command, Done, Verb, not_understood};
use super::{Console, Repeat, Reply, edit, frames, places, views};
use crate::debug::{Motion, Session};
use crate::inspect::Expression;
use crate::isa::{Address, Extent};
use crate::text::visible;

/// Splits off a final word that is a count, if what comes before it stands alone.
fn split_count(arguments: &str) -> (&str, Option<u32>) {
    let stands_alone = |text: &str| {
        text.parse::<Expression>().is_ok() || places::dumped_address(text.trim()).is_some()
    };
    let split = arguments
        .rsplit_once(' ')
        .filter(|(first, last)| !last.starts_with('+') && stands_alone(first));
    split
        .and_then(|(first, last)| Some((first.trim(), Some(last.parse().ok()?))))
        .unwrap_or((arguments, None))
}

/// The command that a line starts with, and its arguments.
fn split(line: &str) -> Done<(&'static Command, &str)> {
    let word_len = line
        .find(|c: char| c.is_whitespace() || "/*$&(".contains(c))
        .filter(|&len| len > 0);
    let (word, arguments) = line.split_at(word_len.unwrap_or(line.len()));
    Ok((Command::find(word)?, arguments.trim()))
}

impl Console {
    /// Whether `line` is meant as a command, in a console that also takes bare expressions.
    pub fn is_command(session: &Session, line: &str) -> bool {
        let is_value = line
            .parse::<Expression>()
            .is_ok_and(|expression| session.scope().check_names(&expression).is_ok());
        !is_value && (split(line.trim()).is_ok() || line.parse::<Expression>().is_err())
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
        if !arguments.is_empty() && command.usage == command.name() {
            return Err(command.misused());
        }
        if let Some(motion) = motion(session, command, arguments)? {
            return self.start(session, motion);
        }
        if matches!(
            command.verb,
            Verb::List | Verb::Examine | Verb::Restart | Verb::Run
        ) {
            self.repeat = Some(Repeat::Command(command.name()));
        }
        Ok(match command.verb {
            Verb::Quit => Reply::Quit,
            Verb::Restart | Verb::Run => {
                (self.listed, self.frame) = (None, 0);
                Reply::Restart {
                    then_continue: command.verb == Verb::Run,
                }
            }
            _ => Reply::Text(visible(
                &self
                    .answer(session, command, arguments)
                    .inspect_err(|_| self.repeat = None)?,
            )),
        })
    }

    fn answer(&mut self, session: &mut Session, command: &Command, arguments: &str) -> Done {
        let number = |word: &str| word.parse::<u32>().map_err(|_| command.misused());
        let switch = |is_on: bool| {
            if arguments.is_empty() {
                is_on
            } else {
                arguments == "on"
            }
        };
        let on_or_off = |is_on: bool| if is_on { "on" } else { "off" };
        Ok(match (command.verb, arguments) {
            (Verb::Break, _) => edit::add_breakpoint(session, arguments)?,
            (Verb::Watch | Verb::Print | Verb::Info, "") => return Err(command.misused()),
            (Verb::Watch, _) => edit::add_watchpoint(session, arguments, self.frame)?,
            (Verb::Delete, _) => edit::delete(
                session,
                &arguments
                    .split_whitespace()
                    .map(number)
                    .collect::<Done<Vec<u32>>>()?,
            )?,
            (Verb::Info, _)
                if "breakpoints".starts_with(arguments) || "watchpoints".starts_with(arguments) =>
            {
                views::breakpoint_list(session)
            }
            (Verb::Info, _) if "registers".starts_with(arguments) => views::registers(session),
            (Verb::Info, "locals" | "args" | "frame") => {
                frames::stack_text(session, Some(self.frame))?
            }
            (Verb::Info, _) if "display".starts_with(arguments) => self.display_list(session),
            (Verb::Display, "") => self.display_list(session),
            (Verb::Check, "on" | "off" | "") => {
                session.stops_at_findings = switch(session.stops_at_findings);
                format!("Checks are {}.", on_or_off(session.stops_at_findings))
            }
            (Verb::Addresses, "on" | "off" | "") => {
                self.show_addresses(switch(!self.shows_addresses(session)));
                format!(
                    "Addresses and object bytes are {}.",
                    on_or_off(self.shows_addresses(session))
                )
            }
            (Verb::Print, _) => {
                views::value_line(session.scope_in(self.frame), arguments, &arguments.parse()?)?
            }
            (Verb::Set, _) => {
                let (target, value) = arguments.split_once('=').ok_or(command.misused())?;
                edit::set(
                    session,
                    target.strip_prefix("var ").unwrap_or(target).trim(),
                    &value.parse()?,
                    self.frame,
                )?
            }
            (Verb::Display, _) => {
                self.displays.push(session.condition(arguments)?);
                self.display_lines(session).pop().unwrap_or_default()
            }
            (Verb::Undisplay, "") => {
                self.displays.clear();
                self.display_list(session)
            }
            (Verb::Undisplay, _) => {
                match (number(arguments)? as usize)
                    .checked_sub(1)
                    .filter(|&index| index < self.displays.len())
                {
                    Some(index) => {
                        format!("No longer displaying {}.", self.displays.remove(index).text)
                    }
                    None => return not_understood(format!("there is no display {arguments}")),
                }
            }
            (Verb::Registers, _) => views::registers(session),
            (Verb::Examine, _) => self.examine(session, arguments)?,
            (Verb::List, "") => self.list(session, None),
            (Verb::List, _) => self.list(session, Some(places::source_line(session, arguments)?)),
            (Verb::Disassemble, "") => {
                views::disassembly(session, session.state().location(), None)
            }
            (Verb::Disassemble, _) => {
                let (place, count) = split_count(arguments);
                views::disassembly(session, places::instruction_address(session, place)?, count)
            }
            (Verb::Backtrace, _) => session
                .image()
                .backtrace(session.state(), usize::MAX)
                .join("\n"),
            (Verb::Frame, "") => frames::stack_text(session, None)?,
            (Verb::Frame, _) => frames::stack_text(session, Some(number(arguments)? as usize))?,
            (Verb::Globals, _) => frames::globals_text(session.scope()),
            (Verb::Heap, _) => frames::heap_text(session.scope()),
            (Verb::Output, _) => views::output_text(session),
            (Verb::Help, "") => Command::overview(),
            (Verb::Help, _) => Command::find(arguments)?.help(),
            _ => return Err(command.misused()),
        })
    }

    /// Takes `EXPR BYTES`, and also gdb's `/BYTES EXPR`.
    fn examine(&mut self, session: &Session, arguments: &str) -> Done {
        let (text, count) = match arguments
            .strip_prefix('/')
            .map(|rest| rest.split_once(' ').unwrap_or((rest, "")))
        {
            Some((count, text)) => (
                text.trim(),
                count.trim_end_matches(char::is_alphabetic).parse().ok(),
            ),
            None => split_count(arguments),
        };
        let extent = match self.dumped {
            _ if !text.is_empty() => places::extent_of(session.scope_in(self.frame), text)?,
            Some((_, next)) => Extent::new(next, 0),
            None => Extent::new(Address::ZERO, 0),
        };
        Ok(self.dump(
            session,
            extent.start,
            count.unwrap_or(extent.len.max(16).into()),
        ))
    }
}

fn motion(session: &Session, command: &Command, arguments: &str) -> Done<Option<Motion>> {
    let times = || {
        if arguments.is_empty() {
            Ok(1)
        } else {
            arguments
                .parse::<u64>()
                .ok()
                .filter(|&n| n > 0)
                .ok_or(command.misused())
        }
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
