//! What each stop says: why it stopped, where, and what changed on the way.

use super::Console;
use crate::debug::{Arrival, Cause, Motion, Session, WatchHit};
use crate::diagnostic::Diagnostic;
use crate::inspect::Scope;
use crate::isa::Address;
use crate::machine::State;
use crate::run::Ending;
use crate::text::visible;

const MOST_CHANGES: usize = 8;

pub struct StopReport {
    /// To be shown first.
    pub diagnostics: Vec<Diagnostic>,
    pub text: String,
}

/// Says where the program stands before it has run.
pub fn greeting(session: &Session) -> String {
    visible(&position_lines(session, "Ready").join("\n"))
}

impl Console {
    pub fn report(&self, session: &Session, arrival: &Arrival) -> StopReport {
        let image = session.image();
        let finding = arrival.finding.map(|finding| {
            finding
                .explain(image)
                .note("`reverse-step` goes back to before it happened")
        });
        let fault = match &arrival.cause {
            Some(Cause::Ended(ending @ Ending::Fault(_))) => ending.explain(image, session.state()),
            _ => None,
        };

        let is_forward = arrival.motion.is_forward();
        let hits = arrival.watches.iter();
        let mut lines: Vec<String> = hits
            .map(|hit| watch_line(session, hit, is_forward))
            .collect();

        let Why { heading, remark } = why(session, arrival);
        lines.extend(remark);
        lines.extend(position_lines(session, &heading));
        lines.extend(changes(session));
        lines.extend(self.display_lines(session));

        StopReport {
            diagnostics: finding.into_iter().chain(fault).collect(),
            text: visible(&lines.join("\n")),
        }
    }
}

struct Why {
    /// The words before "in main at p.pep:3".
    heading: String,
    /// A line to go above them.
    remark: Option<String>,
}

/// A stop can have several reasons. The one that matters most is given.
fn why(session: &Session, arrival: &Arrival) -> Why {
    let plain = |heading: &str| Why {
        heading: heading.into(),
        remark: None,
    };
    if let Some(Cause::Ended(ending)) = &arrival.cause {
        return plain(match ending {
            Ending::Halted => "Halted",
            Ending::StepLimit => "Step limit reached",
            _ => "Faulted",
        });
    }
    if let Some(number) = arrival.breakpoint {
        return Why {
            heading: format!("Breakpoint {number}"),
            remark: condition_problem(session, number),
        };
    }
    if arrival.finding.is_some() {
        return plain("Stopped after the mistake");
    }

    let is_at_start = session.state().steps == 0;
    match (&arrival.cause, arrival.motion) {
        (Some(Cause::Arrived), Motion::Out) => plain("Returned"),
        (Some(Cause::Arrived), Motion::Until(_)) => plain("Arrived"),
        (Some(Cause::Arrived), motion) if motion.is_forward() => plain("Stepped"),
        (Some(Cause::Arrived), _) if !is_at_start => plain("Stepped back"),
        (Some(Cause::Arrived | Cause::NoMoreHistory), _) => {
            let earlier = if is_at_start {
                "the start of the program"
            } else {
                "earlier steps are no longer kept"
            };
            Why {
                remark: Some(format!("Reached the start of history: {earlier}.")),
                ..plain("Stopped")
            }
        }
        (Some(Cause::Paused), _) => plain("Interrupted"),
        _ => plain("Stopped"),
    }
}

fn position_lines(session: &Session, why: &str) -> Vec<String> {
    let (image, state) = (session.image(), session.state());
    let address = state.location();
    let heading = format!(
        "{why} in {} at {} (step {})",
        image.routine_name(state, 0),
        image.position(address),
        state.steps
    );

    let Some(place) = session
        .place()
        .filter(|place| place.statement.address() == address)
    else {
        let instruction = image.instruction_at(&state.memory, address);
        return vec![heading, format!("{address}  {instruction}")];
    };

    let number = place.statement.line;
    let text = place.program.source.line(number).trim_end();
    let mut lines = vec![heading, format!("{number:5}  {text}")];
    if let Some(instruction) = session.scope().rewritten(place) {
        lines.push(format!("       overwritten: memory holds {instruction}"));
    }
    lines
}

fn condition_problem(session: &Session, number: u32) -> Option<String> {
    let condition = session.breakpoints.get(number)?.condition.as_ref()?;
    let problem = session.scope().number(&condition.expression).err()?;
    let text = &condition.text;
    Some(format!("The condition `{text}` has no value: {problem}."))
}

fn watch_line(session: &Session, hit: &WatchHit, is_forward: bool) -> String {
    let WatchHit { number, old, new } = hit;
    let mut watches = session.breakpoints.watches.iter();
    let watch = watches.find(|watch| watch.number == *number);
    let text = watch.map_or("", |watch| &watch.text);

    let undone = if is_forward {
        ""
    } else {
        ", with this write undone"
    };
    format!("Watchpoint {number}: {text}{undone}\n  old = {old}\n  new = {new}")
}

/// The registers and cells that differ from the last stop.
fn changes(session: &Session) -> Option<String> {
    let now = session.scope();
    let then = Scope {
        state: session.previous(),
        ..now
    };

    let mut changes = register_changes(then.state, now.state);
    // One more than is shown, to know whether there are more.
    let room = MOST_CHANGES + 1 - changes.len();
    for (name, cell) in now.changed_cells(then.state, room) {
        let (old, new) = (then.brief(&cell), now.brief(&cell));
        changes.push(format!("{name} {old} -> {new}"));
    }

    if changes.len() > MOST_CHANGES {
        changes[MOST_CHANGES] = "...".into();
    }
    (!changes.is_empty()).then(|| format!("changed: {}", changes.join(", ")))
}

fn register_changes(then: &State, now: &State) -> Vec<String> {
    // A port's address would be hard to know as a negative number.
    let word = |word: u16| {
        if now.memory.map.is_port(Address(word)) {
            Address(word).to_string()
        } else {
            (word as i16).to_string()
        }
    };

    let both = [&then.cpu, &now.cpu];
    let registers = [
        ("A", both.map(|cpu| word(cpu.a))),
        ("X", both.map(|cpu| word(cpu.x))),
        ("SP", both.map(|cpu| cpu.sp.to_string())),
        ("NZVC", both.map(|cpu| format!("{:04b}", cpu.flags.bits()))),
    ];
    registers
        .into_iter()
        .filter(|(_, [old, new])| old != new)
        .map(|(name, [old, new])| format!("{name} {old} -> {new}"))
        .collect()
}
