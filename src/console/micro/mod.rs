//! The debugger's commands for microcode. They keep the names that they have for assembly language.

mod results;
mod views;

pub use results::{RunReport, changes, details};
pub use views::{ending, greeting};

use super::command::{Command, Verb};
use super::{CommandError, Reply};
use crate::micro::{Claim, Field, Scenario, Session, parse_field};
use crate::text::{excerpt, visible};

const HELP: &str = "\
step [N]             run one cycle, or N (s, n)
reverse-step [N]     undo one cycle, or N (rs)
continue             run to a breakpoint or the end (c)
reverse-continue     go back to a breakpoint or the start (rc)
restart              go back to the start, and read the file again if it has changed
run                  restart, then continue
break LINE           stop before the cycle on that line (b)
watch NAME           stop when that changes
delete               remove the breakpoints and the watches
wires                show every wire's value in the next cycle
registers            show every register and flag
print NAME           show a register, a flag, or a word such as Mem[0x0012] (p)
list                 show the cycles around the next one
test N               start from the file's test N
counterexample [I]   start from a state in which the microcode is not its instruction, or I
quit                 leave the debugger

An empty line repeats the last step.";

type Answer = Result<Reply, CommandError>;

#[derive(Default)]
pub struct MicroConsole {
    /// What an empty line does.
    repeat: String,
}

impl MicroConsole {
    /// Never answers [`Reply::Moving`], since microcode has no loops to wait for.
    pub fn execute(&mut self, session: &mut Session, line: &str) -> Answer {
        let line = match line.trim() {
            "" if self.repeat.is_empty() => return Ok(Reply::Nothing),
            "" => self.repeat.clone(),
            line => line.to_owned(),
        };
        let (word, argument) = line.split_once([' ', '\t']).unwrap_or((&line, ""));
        let argument = argument.trim();

        let verb = match word.to_ascii_lowercase().as_str() {
            "wires" => return say(views::wires(session)),
            "test" => return switch(session, Scenario::Test(number(argument)? - 1)),
            "counterexample" => return counterexample(session, argument),
            _ => Command::find(word)?.verb,
        };
        if matches!(
            verb,
            Verb::Step | Verb::Next | Verb::ReverseStep | Verb::ReverseNext
        ) {
            self.repeat.clone_from(&line);
        }
        obey(session, verb, word, argument)
    }
}

fn obey(session: &mut Session, verb: Verb, word: &str, argument: &str) -> Answer {
    if !argument.is_empty() && takes_no_argument(verb) {
        let word = excerpt(word);
        return not_understood(format!("for microcode, `{word}` takes no argument"));
    }

    match verb {
        Verb::Step | Verb::Next => forward(session, cycle_count(argument)?),
        Verb::ReverseStep | Verb::ReverseNext => backward(session, cycle_count(argument)?),
        Verb::Continue => forward(session, usize::MAX),
        Verb::ReverseContinue => backward(session, usize::MAX),
        Verb::Restart | Verb::Run => {
            let then_continue = verb == Verb::Run;
            Ok(Reply::Restart { then_continue })
        }

        Verb::Break => add_breakpoint(session, number(argument)?),
        Verb::Watch => {
            let field = field(argument)?;
            session.watches.push(field);
            say(format!("Watching {}", session.cpu.state.setting(field)))
        }
        Verb::Delete => {
            session.breakpoints.clear();
            session.watches.clear();
            say("There are no breakpoints or watches now.".into())
        }

        Verb::Print => say(session.cpu.state.setting(field(argument)?).to_string()),
        Verb::Registers => say(views::registers(session)),
        Verb::Info if argument == "registers" => say(views::registers(session)),
        Verb::List => say(views::listing(session)),
        Verb::Help => say(HELP.into()),
        Verb::Quit => Ok(Reply::Quit),
        _ => {
            let word = excerpt(word);
            not_understood(format!("`{word}` does not apply to microcode; see `help`"))
        }
    }
}

fn forward(session: &mut Session, cycles: usize) -> Answer {
    let before = session.cpu.state.clone();
    let halt = session.forward(cycles);
    say(views::arrival(session, halt, &before))
}

fn backward(session: &mut Session, cycles: usize) -> Answer {
    let before = session.cpu.state.clone();
    let halt = session.backward(cycles);
    say(views::arrival(session, halt, &before))
}

fn cycle_count(argument: &str) -> Result<usize, CommandError> {
    if argument.is_empty() {
        return Ok(1);
    }
    number(argument)
}

/// Whether microcode has this command, in a form with no argument.
fn takes_no_argument(verb: Verb) -> bool {
    use Verb::*;
    matches!(
        verb,
        Continue | ReverseContinue | Restart | Run | Delete | Registers | List | Quit
    )
}

fn say(text: String) -> Answer {
    Ok(Reply::Text(visible(&text)))
}

fn not_understood<T>(message: String) -> Result<T, CommandError> {
    Err(CommandError::NotUnderstood(message))
}

fn number(argument: &str) -> Result<usize, CommandError> {
    match argument.parse() {
        Ok(number @ 1..) => Ok(number),
        _ if argument.is_empty() => not_understood("this command needs a number".into()),
        _ => not_understood(format!("`{}` is not a number from 1 up", excerpt(argument))),
    }
}

fn field(argument: &str) -> Result<Field, CommandError> {
    match parse_field(argument.trim_start_matches('$')) {
        Some(field) => Ok(field),
        None => not_understood(format!(
            "`{}` is not a register, a flag, or memory such as `Mem[0x0012]`",
            excerpt(argument)
        )),
    }
}

fn add_breakpoint(session: &mut Session, line: usize) -> Answer {
    let program = &session.program;
    let Some(cycle) = program.cycle_from_line(u32::try_from(line).unwrap_or(u32::MAX)) else {
        return Err(CommandError::NotNow(format!(
            "there is no cycle on or after line {line}"
        )));
    };

    let place = views::place(program, cycle);
    session.breakpoints.insert(cycle);
    say(format!("Breakpoint at {place}"))
}

fn counterexample(session: &mut Session, argument: &str) -> Answer {
    let claim = match (argument, session.program.claim, &session.scenario) {
        ("", _, Scenario::Counterexample(claim)) => *claim,
        ("", Some(comment), _) => comment.claim,
        ("", None, _) => {
            return not_understood("name the instruction, as in `counterexample ADDSP,i`".into());
        }
        (text, ..) => text
            .parse::<Claim>()
            .or_else(|error| not_understood(error.to_string()))?,
    };
    switch(session, Scenario::Counterexample(claim))
}

fn switch(session: &mut Session, scenario: Scenario) -> Answer {
    match session.switch_to(scenario) {
        Ok(()) => say(greeting(session)),
        Err(error) => Err(CommandError::NotNow(error.to_string())),
    }
}
