//! Scopes and variables, as a tree that opens on demand.

use serde_json::{Value, json};

use super::{Answer, Debuggee, text};
use crate::asm::Shape;
use crate::console::reading_note;
use crate::inspect::{CpuPart, Expression, Named, Scope, Storage, Value as Target, Variable};
use crate::text::count;

/// An array's line shows this many characters; the rest is in its children.
const LONGEST_VALUE: usize = 120;

#[derive(Clone)]
pub enum Container {
    Locals(usize),
    Globals,
    Heap,
    Registers,
    Parts(Variable),
}

fn value_text(scope: Scope, target: &Target) -> String {
    let text = match target {
        Target::Variable(variable) => scope.brief(variable),
        Target::Cpu(part @ CpuPart::Flag(_)) => part.read(&scope.state.cpu).to_string(),
        Target::Cpu(part @ (CpuPart::Sp | CpuPart::Pc)) => {
            format!("0x{:04X}", part.read(&scope.state.cpu))
        }
        _ => scope.show(target),
    };
    if text.len() > LONGEST_VALUE {
        format!("{}...", &text[..text.floor_char_boundary(LONGEST_VALUE)])
    } else {
        text
    }
}

impl Debuggee {
    fn refer(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    pub fn scopes(&mut self, arguments: &Value) -> Value {
        let all = [
            ("Locals", Container::Locals(self.frame_of(arguments))),
            ("Globals", Container::Globals),
            ("Heap", Container::Heap),
            ("Registers", Container::Registers),
        ];
        let scopes = all.map(|(name, container)| {
            let (hint, reference) = (name.to_lowercase(), self.refer(container));
            json!({ "name": name, "presentationHint": hint, "variablesReference": reference, "expensive": false })
        });
        json!({ "scopes": scopes })
    }

    fn container(&self, arguments: &Value) -> Option<&Container> {
        self.containers
            .get((arguments["variablesReference"].as_u64()? as usize).checked_sub(1)?)
    }

    fn children(&self, arguments: &Value) -> Result<Vec<(String, Target)>, String> {
        let scope = self.session.scope();
        let named = |Named {
                         name,
                         variable,
                         storage,
                     }: Named| {
            let nameless = || {
                if storage == Storage::Heap {
                    variable.address.to_string()
                } else {
                    format!("{},s", variable.address.above(scope.state.cpu.sp))
                }
            };
            (
                if name.is_empty() { nameless() } else { name },
                Target::Variable(variable),
            )
        };
        Ok(
            match self
                .container(arguments)
                .ok_or("that variable is gone, since the program has moved")?
            {
                Container::Locals(frame) => scope
                    .frames()
                    .nth(*frame)
                    .into_iter()
                    .flat_map(|frame| scope.cells(&frame))
                    .map(named)
                    .collect(),
                Container::Globals => scope.globals().map(named).collect(),
                Container::Heap => scope
                    .allocations
                    .objects()
                    .iter()
                    .flat_map(|object| scope.heap_cells(object))
                    .map(named)
                    .collect(),
                Container::Registers => CpuPart::NAMES
                    .map(|(name, part)| (name.to_uppercase(), Target::Cpu(part)))
                    .into(),
                Container::Parts(whole) => scope
                    .parts(whole)
                    .map(|(name, part)| {
                        (name.trim_start_matches('.').into(), Target::Variable(part))
                    })
                    .collect(),
            },
        )
    }

    /// `key` is what the request calls the value's text.
    fn describe(&mut self, target: &Target, key: &str) -> Value {
        let mut described =
            json!({ key: value_text(self.session.scope(), target), "variablesReference": 0 });
        if let Target::Variable(variable) = target {
            (described["memoryReference"], described["type"]) = (
                variable.address.to_string().into(),
                count(variable.ty.size, "byte").into(),
            );
            let scope = self.session.scope();
            let opened = match variable.ty.shape {
                Shape::Scalar(_) => scope
                    .pointee(variable)
                    .and_then(|address| scope.whole_at(address))
                    .filter(|it| !matches!(it.ty.shape, Shape::Scalar(_))),
                _ => Some(variable.clone()),
            };
            if let Some(opened) = opened {
                if let Shape::Array(cell) = opened.ty.shape {
                    described["indexedVariables"] = (opened.ty.len() / cell.width.bytes()).into();
                }
                described["variablesReference"] = self.refer(Container::Parts(opened)).into();
            }
        }
        described
    }

    pub fn variables(&mut self, arguments: &Value) -> Answer {
        let [start, count] =
            ["start", "count"].map(|key| arguments[key].as_u64().unwrap_or(0) as usize);
        let is_filtered_out = |name: &str| {
            arguments["filter"]
                == if name.starts_with('[') {
                    "named"
                } else {
                    "indexed"
                }
        };
        let children = self
            .children(arguments)?
            .into_iter()
            .filter(|(name, _)| !is_filtered_out(name))
            .skip(start)
            .take(if count == 0 { usize::MAX } else { count });
        let variables = children.map(|(name, target)| {
            let mut described = self.describe(&target, "value");
            described["name"] = name.into();
            described
        });
        Ok(json!({ "variables": variables.collect::<Vec<_>>() }))
    }

    pub fn value_of(&mut self, text: &str, arguments: &Value) -> Answer {
        let (scope, expression) = (
            self.session.scope_in(self.frame_of(arguments)),
            text.parse::<Expression>()
                .map_err(|error| error.to_string())?,
        );
        let (target, note) = (
            scope
                .evaluate_whole(&expression)
                .map_err(|error| error.to_string())?,
            reading_note(scope, &expression),
        );
        let mut described = self.describe(&target, "result");
        if let Some(note) = note.filter(|_| arguments["context"] != "watch") {
            described["result"] = format!(
                "{}, {note}",
                described["result"].as_str().unwrap_or_default()
            )
            .into();
        }
        Ok(described)
    }

    /// A child of a container, or else an expression.
    fn target(&self, arguments: &Value, name: &str) -> Result<Target, String> {
        if arguments["variablesReference"].as_u64().unwrap_or(0) == 0 {
            return self
                .session
                .assignable(name, self.frame_of(arguments))
                .map_err(|error| error.to_string());
        }
        self.children(arguments)?
            .into_iter()
            .find(|(child, _)| child == name)
            .map(|(_, target)| target)
            .ok_or_else(|| format!("there is no `{name}` here"))
    }

    pub fn assign(&mut self, arguments: &Value) -> Answer {
        let name = text(arguments, "name").or(text(arguments, "expression"))?;
        let (target, value) = (
            self.target(arguments, name)?,
            text(arguments, "value")?
                .parse::<Expression>()
                .map_err(|error| error.to_string())?,
        );
        let frame = if let Some(&Container::Locals(frame)) = self.container(arguments) {
            frame
        } else {
            self.frame_of(arguments)
        };
        let number = self
            .session
            .scope_in(frame)
            .number(&value)
            .map_err(|error| error.to_string())?;
        self.session
            .set(name, &target, number)
            .map_err(|error| error.to_string())?;
        Ok(self.describe(&target, "value"))
    }

    pub fn watchable(&self, arguments: &Value) -> Answer {
        let name = text(arguments, "name")?;
        Ok(match self.target(arguments, name) {
            Ok(Target::Variable(it)) => {
                // By its name, a global is found again after an edit.
                let by_name = self.session.assignable(name, 0);
                let is_named =
                    matches!(by_name, Ok(Target::Variable(named)) if named.address == it.address);
                let id = format!(
                    "{}/{}/{}",
                    it.address,
                    it.ty.len(),
                    if is_named { name } else { "" }
                );
                json!({ "dataId": id, "description": name, "accessTypes": ["write"] })
            }
            Ok(_) => {
                json!({ "dataId": name.trim_start_matches('$'), "description": name, "accessTypes": ["write"] })
            }
            Err(why) => json!({ "dataId": null, "description": why }),
        })
    }
}
