//! Scopes and variables, as a tree that opens on demand.

use super::breakpoint::data_id;
use super::error::RequestError;
use super::frames::most_wanted;
use super::wire::replies::{Reply, ScopeEntry, ValueDetails, VariableEntry};
use super::wire::requests::{Assign, Context, Evaluate, Filter, Scopes, VariableName, Variables};
use super::{Answer, Debuggee};
use crate::asm::Shape;
use crate::console::reading_note;
use crate::inspect::{CpuPart, Expression, Named, Scope, Storage, Value, Variable};
use crate::text::count;

/// An array's line shows this many characters; the rest is in its children.
const LONGEST_VALUE: usize = 120;

/// A node of the tree that has children.
#[derive(Clone)]
pub enum Container {
    Locals { frame: usize },
    Globals,
    Heap,
    Registers,
    Parts(Variable),
}

struct Child {
    name: String,
    value: Value,
}

impl Child {
    /// A cell with no name is called by its address, or on the stack by its offset.
    fn of(named: Named, scope: Scope) -> Self {
        let address = named.variable.address;
        let name = match named.storage {
            _ if !named.name.is_empty() => named.name,
            Storage::Heap => address.to_string(),
            _ => format!("{},s", address.above(scope.state.cpu.sp)),
        };
        let value = Value::Variable(named.variable);
        Self { name, value }
    }

    fn passes(&self, filter: Filter) -> bool {
        let is_element = self.name.starts_with('[');
        is_element == (filter == Filter::Indexed)
    }
}

impl Container {
    fn children(&self, scope: Scope) -> Vec<Child> {
        let child = |named| Child::of(named, scope);
        match self {
            Self::Locals { frame } => match scope.frames().nth(*frame) {
                Some(frame) => scope.cells(&frame).into_iter().map(child).collect(),
                None => Vec::new(),
            },
            Self::Globals => scope.globals().map(child).collect(),
            Self::Heap => {
                let objects = scope.allocations.objects().iter();
                let cells = objects.flat_map(|object| scope.heap_cells(object));
                cells.map(child).collect()
            }
            Self::Registers => {
                let register = |(name, part): (&str, CpuPart)| Child {
                    name: name.to_uppercase(),
                    value: Value::Cpu(part),
                };
                CpuPart::NAMES.map(register).into()
            }
            Self::Parts(whole) => {
                let part = |(name, part): (String, Variable)| Child {
                    name: name.trim_start_matches('.').into(),
                    value: Value::Variable(part),
                };
                scope.parts(whole).map(part).collect()
            }
        }
    }
}

/// What a variable opens to: its own parts, or those of what it points to.
fn opened(variable: &Variable, scope: Scope) -> Option<Variable> {
    let has_parts = |variable: &Variable| !matches!(variable.ty.shape, Shape::Scalar(_));
    if has_parts(variable) {
        return Some(variable.clone());
    }
    scope.whole_at(scope.pointee(variable)?).filter(has_parts)
}

impl Debuggee {
    /// References count from 1, because 0 means that there are no children.
    fn refer(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    fn container(&self, reference: usize) -> Result<&Container, RequestError> {
        let index = reference.checked_sub(1);
        let container = index.and_then(|index| self.containers.get(index));
        container.ok_or(RequestError::VariableGone)
    }

    fn text_of(&self, value: &Value) -> String {
        let scope = self.session.scope();
        let cpu = &scope.state.cpu;
        let text = match value {
            Value::Variable(variable) => scope.brief(variable),
            Value::Cpu(part @ CpuPart::Flag(_)) => part.read(cpu).to_string(),
            Value::Cpu(part @ (CpuPart::Sp | CpuPart::Pc)) => format!("0x{:04X}", part.read(cpu)),
            _ => scope.show(value),
        };

        if text.len() <= LONGEST_VALUE {
            return text;
        }
        format!("{}...", &text[..text.floor_char_boundary(LONGEST_VALUE)])
    }

    fn details_of(&mut self, value: &Value) -> ValueDetails {
        let Value::Variable(variable) = value else {
            return ValueDetails::default();
        };
        let mut details = ValueDetails {
            memory_reference: Some(variable.address.to_string()),
            size: Some(count(variable.ty.size, "byte")),
            ..ValueDetails::default()
        };

        if let Some(whole) = opened(variable, self.session.scope()) {
            if let Shape::Array(cell) = whole.ty.shape {
                details.indexed_variables = Some(whole.ty.len() / cell.width.bytes());
            }
            details.variables_reference = self.refer(Container::Parts(whole));
        }
        details
    }

    pub(super) fn scopes(&mut self, request: Scopes) -> Reply {
        let frame = self.frame_of(request.frame_id);
        let all = [
            ("Locals", Container::Locals { frame }),
            ("Globals", Container::Globals),
            ("Heap", Container::Heap),
            ("Registers", Container::Registers),
        ];

        let scopes = all.map(|(name, container)| ScopeEntry {
            name,
            presentation_hint: name.to_lowercase(),
            variables_reference: self.refer(container),
            expensive: false,
        });
        Reply::Scopes {
            scopes: scopes.into(),
        }
    }

    pub(super) fn variables(&mut self, request: Variables) -> Answer {
        let container = self.container(request.variables_reference)?;
        let variables = container
            .children(self.session.scope())
            .into_iter()
            .filter(|child| request.filter.is_none_or(|filter| child.passes(filter)))
            .skip(request.start.unwrap_or(0))
            .take(most_wanted(request.count))
            .map(|child| VariableEntry {
                value: self.text_of(&child.value),
                details: self.details_of(&child.value),
                name: child.name,
            })
            .collect();
        Ok(Reply::Variables { variables })
    }

    pub(super) fn value_of(&mut self, request: &Evaluate) -> Answer {
        let scope = self.session.scope_in(self.frame_of(request.frame_id));
        let expression: Expression = request.expression.parse()?;
        let value = scope.evaluate_whole(&expression)?;

        let mut result = self.text_of(&value);
        if request.context != Some(Context::Watch)
            && let Some(note) = reading_note(scope, &expression)
        {
            result = format!("{result}, {note}");
        }
        let details = self.details_of(&value);
        Ok(Reply::Evaluated { result, details })
    }

    fn find(&self, wanted: &VariableName) -> Result<Value, RequestError> {
        let Some(reference @ 1..) = wanted.variables_reference else {
            let frame = self.frame_of(wanted.frame_id);
            return Ok(self.session.assignable(&wanted.name, frame)?);
        };

        let children = self.container(reference)?.children(self.session.scope());
        match children.into_iter().find(|child| child.name == wanted.name) {
            Some(child) => Ok(child.value),
            None => Err(RequestError::NoChild(wanted.name.clone())),
        }
    }

    pub(super) fn assign(&mut self, Assign { variable, value }: Assign) -> Answer {
        let target = self.find(&variable)?;
        // A local's new value may name the other locals of its frame.
        let frame = match self.container(variable.variables_reference.unwrap_or(0)) {
            Ok(Container::Locals { frame }) => *frame,
            _ => self.frame_of(variable.frame_id),
        };

        let number = self.session.scope_in(frame).number(&value.parse()?)?;
        self.session.set(&variable.name, &target, number)?;
        Ok(Reply::Assigned {
            value: self.text_of(&target),
            details: self.details_of(&target),
        })
    }

    pub(super) fn watchable(&self, wanted: VariableName) -> Reply {
        let data_id = match self.find(&wanted) {
            Ok(Value::Variable(variable)) => {
                let is_found_by_name = matches!(
                    self.session.assignable(&wanted.name, 0),
                    Ok(Value::Variable(named)) if named.address == variable.address
                );
                data_id(&variable, if is_found_by_name { &wanted.name } else { "" })
            }
            Ok(_) => wanted.name.trim_start_matches('$').into(),
            Err(why) => {
                return Reply::Unwatchable {
                    data_id: (),
                    description: why.to_string(),
                };
            }
        };

        Reply::Watchable {
            data_id,
            description: wanted.name,
            access_types: ["write"],
        }
    }
}
