//! The debug console: input for the program, expressions, and the commands of `pep9 debug`.

use serde_json::{Value, json};

use super::running::END_OF_INPUT;
use super::{Answer, DebugAdapter, Debuggee, THREAD, text};
use crate::console::{Console, Reply, Vocabulary, greeting};
use crate::debug::Motion;

impl DebugAdapter {
    /// In the REPL a line is input if the program is waiting for some, else an expression or a command of the console.
    pub(super) fn evaluate(&mut self, arguments: &Value) -> Answer {
        let (line, is_repl) = (
            text(arguments, "expression")?,
            arguments["context"] == "repl",
        );
        let said = |text: &str| Ok(json!({ "result": text, "variablesReference": 0 }));
        let debuggee = self.debuggee()?;
        if is_repl && debuggee.is_waiting_for_input && !debuggee.launch.quiet {
            self.give_input(
                (line != END_OF_INPUT)
                    .then(|| format!("{line}\n"))
                    .as_deref(),
            )?;
            return said("");
        } else if !is_repl || !Console::is_command(&debuggee.session, line) {
            return debuggee.value_of(line, arguments);
        }
        debuggee.console.frame = debuggee.frame_of(arguments);
        let before = debuggee.session.state().clone();
        match debuggee
            .console
            .execute(&mut debuggee.session, line)
            .map_err(|error| error.to_string())?
        {
            Reply::Text(text) => {
                if *debuggee.session.state() != before {
                    self.invalidate();
                }
                self.mirror_breakpoints();
                return said(&text);
            }
            Reply::Nothing => {}
            Reply::Moving => {
                debuggee.depart();
                self.event("continued", json!({ "threadId": THREAD }));
            }
            Reply::Restart { then_continue } => {
                self.restart(&Value::Null)?;
                if !then_continue {
                    self.stopped(json!({ "reason": "entry" }));
                    return said(&greeting(&self.debuggee()?.session));
                }
                self.resume(Motion::Continue)?;
                self.event("continued", json!({ "threadId": THREAD }));
            }
            Reply::Quit => self.exit(),
        }

        said("")
    }
}

impl Debuggee {
    pub fn completions(&self, arguments: &Value, first_column: u32) -> Answer {
        let column = arguments["column"].as_u64().map_or(usize::MAX, |column| {
            column.saturating_sub(first_column.into()) as usize
        });
        let line: String = text(arguments, "text")?.chars().take(column).collect();
        let (start, words) = Vocabulary::of(self.session.image()).complete(&line);
        let (start, length) = (
            line[..start].chars().count() + first_column as usize,
            line[start..].chars().count(),
        );
        let targets = words
            .iter()
            .map(|word| json!({ "label": word, "start": start, "length": length }));
        Ok(json!({ "targets": targets.collect::<Vec<_>>() }))
    }
}
