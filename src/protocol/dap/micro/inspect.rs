//! Where microcode stands, and its registers, wires and memory as variables.

use super::MicroDebuggee;
use crate::micro::{Field, Register, WireView, parse_field};
use crate::protocol::dap::Answer;
use crate::protocol::dap::error::RequestError;
use crate::protocol::dap::frames::file_name;
use crate::protocol::dap::wire::replies::{
    ExceptionDetails, Reply, ScopeEntry, SourceFile, StackFrame, ValueDetails, VariableEntry,
};
use crate::protocol::dap::wire::requests::{StackTrace, VariableName, Variables};
use crate::text::{count, visible};

#[derive(Clone, Copy)]
enum Scope {
    WiresInUse,
    Registers,
    Memory,
    OtherWires,
}

/// A scope's reference is its place here, counting from 1.
const SCOPES: [(Scope, &str); 4] = [
    (Scope::WiresInUse, "Wires in use"),
    (Scope::Registers, "Registers"),
    (Scope::Memory, "Memory"),
    (Scope::OtherWires, "Other wires"),
];

pub fn scopes() -> Reply {
    let entry = |(variables_reference, (_, name)): (usize, (Scope, &'static str))| ScopeEntry {
        name,
        presentation_hint: name.to_lowercase(),
        variables_reference,
        expensive: false,
    };
    let scopes = (1..).zip(SCOPES).map(entry).collect();
    Reply::Scopes { scopes }
}

pub fn watchable(variable: VariableName) -> Reply {
    match parse_field(&variable.name) {
        Some(_) => Reply::Watchable {
            description: variable.name.clone(),
            data_id: variable.name,
            access_types: ["write"],
        },
        None => Reply::Unwatchable {
            data_id: (),
            description: "only a register, a flag or memory can be watched".into(),
        },
    }
}

fn variable(name: String, value: String) -> VariableEntry {
    VariableEntry {
        name,
        value,
        details: ValueDetails::default(),
    }
}

impl MicroDebuggee {
    pub(super) fn source(&self) -> SourceFile {
        let path = &self.session.program.source.name;
        SourceFile::Real {
            name: file_name(path).into(),
            path: path.clone(),
        }
    }

    /// The one frame is named for what its cycle does. At the end, it stays on the last cycle.
    pub(super) fn stack_trace(&self, request: StackTrace) -> Reply {
        let session = &self.session;
        let name = match session.view() {
            Some(view) => format!(
                "cycle {}: {}",
                session.position() + 1,
                view.meaning.join(", ")
            ),
            None => format!("finished after {}", count(session.position(), "cycle")),
        };
        let line = match session.program.cycles.len().checked_sub(1) {
            Some(last) => self
                .lines
                .of_cycle(&session.program, session.position().min(last)),
            None => self.lines.numbering.first_line,
        };

        let frame = StackFrame {
            id: 1,
            name,
            source: Some(self.source()),
            line,
            column: self.lines.numbering.first_column,
            instruction_pointer_reference: String::new(),
        };
        let wanted = [frame].into_iter().skip(request.start_frame.unwrap_or(0));
        Reply::StackTrace {
            stack_frames: wanted.collect(),
            total_frames: 1,
        }
    }

    pub(super) fn exception(&self) -> Answer {
        let session = &self.session;
        let is_here = |cycle: usize| cycle == session.position();
        let crash = session
            .outcome()
            .crash
            .filter(|it| is_here(it.moment.cycle));
        let fault = crash
            .ok_or(RequestError::NoTrouble)?
            .diagnostic(&session.program);

        let mut lines = vec![fault.message.as_str()];
        lines.extend(fault.help.iter().map(String::as_str));
        Ok(Reply::Exception {
            exception_id: fault.code,
            description: visible(&lines.join("\n")),
            break_mode: "always",
            details: ExceptionDetails {
                message: fault.to_string(),
            },
        })
    }

    pub(super) fn variables(&self, request: Variables) -> Answer {
        let index = request.variables_reference.checked_sub(1);
        let scope = index.and_then(|index| SCOPES.get(index));
        let (scope, _) = scope.ok_or(RequestError::VariableGone)?;

        let cpu = &self.session.cpu;
        let variables = match scope {
            Scope::WiresInUse => self.wires(|wire| wire.is_in_use),
            Scope::OtherWires => self.wires(|wire| !wire.is_in_use),
            Scope::Registers => {
                let on_bus = Register::ALL.into_iter().filter(|it| it.is_on(cpu.bus));
                self.fields(on_bus.map(Field::Register))
            }
            Scope::Memory => self.fields(cpu.state.memory.keys().copied().map(Field::Byte)),
        };
        Ok(Reply::Variables { variables })
    }

    fn wires(&self, is_wanted: fn(&WireView) -> bool) -> Vec<VariableEntry> {
        let wires = self
            .session
            .view_or_rest()
            .wires
            .into_iter()
            .filter(is_wanted);
        wires
            .map(|wire| variable(wire.name(), wire.shown_value()))
            .collect()
    }

    fn fields(&self, fields: impl Iterator<Item = Field>) -> Vec<VariableEntry> {
        let state = &self.session.cpu.state;
        let entry = |field: Field| variable(field.to_string(), field.show(state.read(field)));
        fields.map(entry).collect()
    }
}
