//! What the debugger says about microcode.

use crate::diagnostic::MOST_SHOWN;
use crate::micro::{CycleView, Field, Halt, Program, Register, Session, Setting, State, WireView};
use crate::text::{count, visible};

/// `list` shows this many cycles on each side of the next.
const LISTED_AROUND: usize = 5;
/// A stop names this many changes.
const MOST_CHANGES: usize = 12;

pub fn place(program: &Program, cycle: usize) -> String {
    let (name, line) = (&program.source.name, program.line_of(cycle));
    format!("{name}:{line} (cycle {})", cycle + 1)
}

pub fn greeting(session: &Session) -> String {
    let program = &session.program;
    let scenario = session.title();
    let cycles = count(program.cycles.len(), "cycle");
    let mut lines = vec![format!(
        "Ready with {scenario}: {cycles} on {}",
        program.bus
    )];

    if !session.test.pre.is_empty() {
        let settings = Setting::list(session.test.pre.iter().map(|it| it.setting));
        lines.push(format!("UnitPre: {settings}"));
    }
    lines.extend(next_cycle(session));
    visible(&lines.join("\n"))
}

/// Where a motion has ended. `before` is the state in which it began.
pub fn arrival(session: &Session, halt: Halt, before: &State) -> String {
    let mut lines = Vec::from_iter(changes(before, &session.cpu.state));
    match halt {
        Halt::Stepped => {}
        Halt::Breakpoint => lines.push("Breakpoint".into()),
        Halt::Watched(field) => lines.push(format!("Watched: {field}")),
        Halt::AtStart => lines.push("At the start".into()),
        Halt::AtEnd => {}
        Halt::Fault(_) => lines.push("Stopped by a fault".into()),
    }

    match session.next_cycle() {
        Some(_) => lines.extend(next_cycle(session)),
        None => lines.extend(ending(session)),
    }
    lines.join("\n")
}

fn changes(before: &State, after: &State) -> Option<String> {
    let mut changes: Vec<String> = Vec::new();
    for field in after
        .fields()
        .filter(|&it| before.read(it) != after.read(it))
    {
        if changes.len() == MOST_CHANGES {
            changes.push("...".into());
            break;
        }
        let [old, new] = [before, after].map(|state| field.show(state.read(field)));
        changes.push(format!("{field} {old} -> {new}"));
    }

    if changes.is_empty() {
        return None;
    }
    Some(format!("changed: {}", changes.join(", ")))
}

/// How the test has gone, once the last cycle has run.
pub fn ending(session: &Session) -> Vec<String> {
    let finished = format!("Finished after {}", count(session.position(), "cycle"));
    if session.test.post.is_empty() {
        return vec![finished];
    }

    let run = session.outcome();
    let verdict = if run.holds() { "passes" } else { "fails" };
    let mut lines = vec![format!("{finished}, and the test {verdict}")];
    lines.extend(run.failures(&session.program).take(MOST_SHOWN));
    lines.extend(run.quirk_note(&session.program, &session.test));
    lines
}

fn source_line(program: &Program, cycle: usize) -> String {
    let line = program.line_of(cycle);
    format!("{line:5}  {}", program.source.line(line).trim())
}

fn next_cycle(session: &Session) -> Vec<String> {
    let Some(view) = session.view() else {
        return Vec::new();
    };
    let mut lines = vec![
        source_line(&session.program, session.position()),
        format!("       does {}", view.meaning.join(", ")),
    ];

    let mut in_use: Vec<String> = Vec::new();
    for wire in view.wires.iter().filter(|wire| wire.is_in_use) {
        let item = wire
            .headline()
            .map(|name| format!("{name} {}", wire.shown_value()));
        in_use.extend(item.filter(|item| !in_use.contains(item)));
    }
    if !in_use.is_empty() {
        lines.push(format!("       with {}", in_use.join(", ")));
    }
    lines.extend(view.fault.map(|fault| format!("       but {fault}")));
    lines
}

pub fn wires(session: &Session) -> String {
    let Some(CycleView { wires, .. }) = session.view() else {
        return "No cycle is left; `reverse-step` goes back to the last.".into();
    };
    let row = |wire: &WireView| {
        let mark = if wire.is_in_use { '*' } else { ' ' };
        format!("{mark} {:20}{}", wire.name(), wire.shown_value())
    };

    let mut lines = vec![format!(
        "The wires at {}; * marks those in use",
        place(&session.program, session.position())
    )];
    lines.extend(wires.iter().map(row));
    lines.join("\n")
}

pub fn registers(session: &Session) -> String {
    let state = &session.cpu.state;
    let rows: [fn(&Register) -> bool; 4] = [
        |it| matches!(it.name, "IR" | "A" | "X" | "SP" | "PC"),
        |it| it.name.starts_with('T'),
        |it| it.name.starts_with('M'),
        |it| it.is_flag(),
    ];
    let row = |belongs: fn(&Register) -> bool| {
        let registers = Register::ALL.into_iter().filter(belongs);
        let on_bus = registers.filter(|it| it.is_on(session.cpu.bus));
        Setting::list(on_bus.map(|it| state.setting(Field::Register(it))))
    };
    rows.map(row).join("\n")
}

pub fn listing(session: &Session) -> String {
    let next = session.position();
    let end = session.program.cycles.len().min(next + LISTED_AROUND + 1);
    let row = |cycle: usize| {
        let mark = if cycle == next { "=>" } else { "  " };
        format!("{mark}{}", source_line(&session.program, cycle))
    };
    let rows: Vec<String> = (next.saturating_sub(LISTED_AROUND)..end).map(row).collect();
    rows.join("\n")
}
