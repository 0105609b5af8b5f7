//! The debug console: input for the program, expressions, and the commands of `pep9 debug`.

use super::running::END_OF_INPUT;
use super::wire::events::Event;
use super::wire::replies::{Completion, Reply};
use super::wire::requests::{Completions, Context, Evaluate};
use super::{Answer, DebugAdapter, Debuggee};
use crate::console::{self, Console, Vocabulary, greeting};
use crate::debug::Motion;

impl DebugAdapter {
    /// In the REPL a line is input if the program is waiting for some, and
    /// otherwise an expression or a command of the console.
    pub(super) fn evaluate(&mut self, request: Evaluate) -> Answer {
        let debuggee = self.debuggee()?;
        let line = request.expression.as_str();
        let is_repl = request.context == Some(Context::Repl);

        // The page has a terminal of its own for input.
        if is_repl && debuggee.is_waiting_for_input && !debuggee.launch.quiet {
            let typed = (line != END_OF_INPUT).then(|| format!("{line}\n"));
            self.give_input(typed)?;
            return Ok(Reply::said(""));
        }
        if is_repl && Console::is_command(&debuggee.session, line) {
            debuggee.console.frame = debuggee.frame_of(request.frame_id);
            return self.command(line, request.client_restarts);
        }
        debuggee.value_of(&request)
    }

    fn command(&mut self, line: &str, client_restarts: bool) -> Answer {
        let debuggee = self.debuggee()?;
        let before = debuggee.session.state().clone();

        match debuggee.console.execute(&mut debuggee.session, line)? {
            console::Reply::Text(text) => {
                if *debuggee.session.state() != before {
                    self.invalidate();
                }
                self.mirror_breakpoints();
                return Ok(Reply::said(text));
            }
            console::Reply::Moving => {
                debuggee.depart();
                self.notice_edits();
                self.outbox.send(Event::CONTINUED);
            }
            console::Reply::Restart { then_continue } if client_restarts => {
                self.outbox.send(Event::RestartAsked { then_continue });
            }
            console::Reply::Restart { then_continue } => {
                self.reload(None)?;
                if !then_continue {
                    self.stop_on_entry();
                    return Ok(Reply::said(greeting(&self.debuggee()?.session)));
                }
                self.resume(Motion::Continue)?;
            }
            console::Reply::Quit => self.exit(),
            console::Reply::Nothing => {}
        }
        Ok(Reply::said(""))
    }
}

impl Debuggee {
    pub(super) fn completions(&self, request: Completions) -> Reply {
        // Columns and lengths count UTF-16 units.
        let first_column = self.lines.numbering.first_column as usize;
        let cursor = request.column.unwrap_or(usize::MAX);
        let units = request.text.encode_utf16();
        let before_cursor: Vec<u16> = units.take(cursor.saturating_sub(first_column)).collect();
        let line = String::from_utf16_lossy(&before_cursor);

        // A first word may begin an expression as well as a command.
        let vocabulary = Vocabulary::of(self.session.image());
        let mut targets = finishings(&vocabulary, &line);
        if !line.trim_start().contains(' ') {
            targets.extend(finishings(&vocabulary, &format!("print {line}")));
        }
        Reply::Completions { targets }
    }
}

fn finishings(vocabulary: &Vocabulary, line: &str) -> Vec<Completion> {
    let (word_start, words) = vocabulary.complete(line);
    let length = line[word_start..].encode_utf16().count();
    let completion = |label| Completion { label, length };
    words.into_iter().map(completion).collect()
}
