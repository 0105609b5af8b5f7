//! What each stop says: why it stopped, where, and what changed on the way.

use super::Console;
use crate::debug::{Arrival, Cause, Motion, Session, WatchHit};
use crate::diagnostic::Diagnostic;
use crate::inspect::Scope;
use crate::isa::Address;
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
        let (image, state, is_forward) = (
            session.image(),
            session.state(),
            arrival.motion.is_forward(),
        );
        let finding = arrival.finding.map(|finding| {
            finding
                .explain(image)
                .note("`reverse-step` goes back to before it happened")
        });
        let fault = match &arrival.cause {
            Some(Cause::Ended(ending @ Ending::Fault(_))) => ending.explain(image, state),
            _ => None,
        };
        let mut lines: Vec<String> = arrival
            .watches
            .iter()
            .map(|hit| watch_line(session, hit, is_forward))
            .collect();
        let why = match (&arrival.cause, arrival.breakpoint, arrival.motion) {
            (Some(Cause::Ended(Ending::Halted)), ..) => "Halted".into(),
            (Some(Cause::Ended(Ending::StepLimit)), ..) => "Step limit reached".into(),
            (Some(Cause::Ended(_)), ..) => "Faulted".into(),
            (_, Some(number), _) => {
                lines.extend(condition_problem(session, number));
                format!("Breakpoint {number}")
            }
            _ if finding.is_some() => "Stopped after the mistake".into(),
            (Some(Cause::Arrived), _, Motion::Out) => "Returned".into(),
            (Some(Cause::Arrived), _, Motion::Until(_)) => "Arrived".into(),
            (Some(Cause::Arrived), ..) if is_forward => "Stepped".into(),
            (Some(Cause::Arrived), ..) if state.steps > 0 => "Stepped back".into(),
            (Some(Cause::Arrived | Cause::NoMoreHistory), ..) => {
                let earlier = if state.steps == 0 {
                    "the start of the program"
                } else {
                    "earlier steps are no longer kept"
                };
                lines.push(format!("Reached the start of history: {earlier}."));
                "Stopped".into()
            }
            (Some(Cause::Paused), ..) => "Interrupted".into(),
            (Some(Cause::NeverWritten | Cause::SetByHand(_)) | None, ..) => "Stopped".to_owned(),
        };
        lines.extend(position_lines(session, &why));
        lines.extend(changes(session));
        lines.extend(self.display_lines(session));
        StopReport {
            diagnostics: finding.into_iter().chain(fault).collect(),
            text: visible(&lines.join("\n")),
        }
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
    Some(format!(
        "The condition `{}` has no value: {}.",
        condition.text,
        session.scope().number(&condition.expression).err()?
    ))
}

fn watch_line(
    session: &Session,
    WatchHit { number, old, new }: &WatchHit,
    is_forward: bool,
) -> String {
    let text = session
        .breakpoints
        .watches
        .iter()
        .find(|watch| watch.number == *number)
        .map_or("", |watch| &watch.text);
    format!(
        "Watchpoint {number}: {text}{}\n  old = {old}\n  new = {new}",
        if is_forward {
            ""
        } else {
            ", with this write undone"
        }
    )
}

fn changes(session: &Session) -> Option<String> {
    let (now, then) = (
        session.scope(),
        Scope {
            state: session.previous(),
            ..session.scope()
        },
    );
    let both = [&then.state.cpu, &now.state.cpu];
    let word = |word: u16| {
        if now.state.memory.map.is_port(Address(word)) {
            Address(word).to_string()
        } else {
            (word as i16).to_string()
        }
    };
    let registers = [
        ("A", both.map(|cpu| word(cpu.a))),
        ("X", both.map(|cpu| word(cpu.x))),
        ("SP", both.map(|cpu| cpu.sp.to_string())),
        ("NZVC", both.map(|cpu| format!("{:04b}", cpu.flags.bits()))),
    ];
    let changed = registers.into_iter().filter(|(_, [old, new])| old != new);
    let mut changes: Vec<String> = changed
        .map(|(name, [old, new])| format!("{name} {old} -> {new}"))
        .collect();
    let cells = now.changed_cells(then.state, MOST_CHANGES + 1 - changes.len());
    changes.extend(
        cells
            .iter()
            .map(|(name, cell)| format!("{name} {} -> {}", then.brief(cell), now.brief(cell))),
    );
    if changes.len() > MOST_CHANGES {
        changes[MOST_CHANGES] = "...".into();
    }
    (!changes.is_empty()).then(|| format!("changed: {}", changes.join(", ")))
}
