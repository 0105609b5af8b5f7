//! The debugger for microcode, at a prompt or from a script.

use std::sync::Arc;

use super::Args;
use super::conversation::{self, Done, Face, Line, Lines};
use crate::cli::{Failure, Outcome, files, terminal};
use crate::console::Reply;
use crate::console::micro::{MicroConsole, greeting};
use crate::diagnostic::{Diagnostic, Source};
use crate::micro::{Quirks, Scenario, Session};
use crate::text::visible;

pub fn main(args: &Args, source: &Arc<Source>, is_at_terminal: bool) -> Outcome {
    let program = args.bus.load(source)?;
    let script = args.read_script()?;
    let scenario = args
        .implements
        .map_or(Scenario::Test(0), Scenario::Counterexample);
    let session = Session::new(program, scenario, Quirks::all_if(args.machine.quirks));

    let mut face = MicroPrompt {
        session: session.map_err(Failure::usage)?,
        console: MicroConsole::default(),
        args,
        lines: Lines::new(is_at_terminal && script.is_none())?,
    };
    match script {
        Some(commands) => conversation::run_script(&mut face, &commands),
        None => conversation::converse(&mut face),
    }
}

struct MicroPrompt<'a> {
    session: Session,
    console: MicroConsole,
    args: &'a Args,
    lines: Lines,
}

impl Face for MicroPrompt<'_> {
    fn greeting(&self) -> String {
        greeting(&self.session)
    }

    fn say(&mut self, text: &str) -> Outcome<()> {
        terminal::show(&format!("{text}\n"))
    }

    fn read_line(&mut self, prompt: &str) -> Outcome<Line> {
        self.lines.read(prompt)
    }

    fn execute(&mut self, line: &str) -> Outcome<Done> {
        match self.console.execute(&mut self.session, line) {
            Ok(Reply::Quit) => return Ok(Done::Quit),
            Ok(Reply::Text(text)) => self.say(&text)?,
            Ok(Reply::Restart { then_continue }) => return self.restart(then_continue),
            Ok(Reply::Nothing | Reply::Moving) => {}
            Err(error) => return self.complain(&error),
        }
        Ok(Done::Fine)
    }
}

impl MicroPrompt<'_> {
    fn restart(&mut self, then_continue: bool) -> Outcome<Done> {
        if let Err(failure) = self.read_again() {
            let kept = Diagnostic::error("nothing was restarted: mend the file, and try again");
            self.say(&format!("{:#}\n\n{kept:#}", failure.report))?;
            return Ok(Done::Fine);
        }

        self.session.restart();
        if then_continue {
            return self.execute("continue");
        }
        self.say(&self.greeting())?;
        Ok(Done::Fine)
    }

    fn read_again(&mut self) -> Outcome<()> {
        if !self.args.can_read_again() {
            return Ok(());
        }
        let source = files::read_source(&self.args.file)?;
        if source.text() == self.session.program.source.text() {
            return Ok(());
        }

        self.session.reload(self.args.bus.load(&source)?);
        self.say(&visible(&format!(
            "Reloaded {}, which has changed.",
            source.name
        )))
    }
}
