//! The client's breakpoints. They may come before the program does, and outlive it.

use serde_json::{Value, json};

use super::frames::source_of;
use super::{Answer, DebugAdapter, Debuggee, memory, text};
use crate::asm::{Cell, Format, Program, Shape, Type};
use crate::debug::{Arrival, HitCount, Session};
use crate::image::Image;
use crate::inspect::{CpuPart, Value as Target, Variable};
use crate::isa::{Address, Width};
use crate::protocol::settings::read_source;

#[derive(PartialEq)]
enum Place {
    Line {
        path: String,
        line: u32,
    },
    Instruction(Address),
    Label(String),
    /// A register's name, or `ADDRESS/SIZE/NAME`.
    Data(String),
}

pub struct Requested {
    id: u32,
    place: Place,
    condition: String,
    hit_count: String,
    /// Its number in the session, once it is there.
    number: Option<u32>,
    /// Its line is of a newer text than the one that is running.
    is_ahead: bool,
}

/// Editors differ in their slashes, and on Windows in the case of the drive.
fn is_same_path(one: &str, other: &str) -> bool {
    let is_windows = one.get(1..2) == Some(":");
    let plain = |path: &str| path.to_lowercase().replace('\\', "/");
    one == other || is_windows && plain(one) == plain(other)
}

fn program_at<'i>(image: &'i Image, path: &str) -> Option<&'i Program> {
    image
        .programs()
        .find(|program| is_same_path(&program.source.name, path))
}

impl Place {
    fn address(&self, image: &Image) -> Result<Address, String> {
        match self {
            Self::Line { path, line } => {
                let program =
                    program_at(image, path).ok_or("this file is not part of the program")?;
                Ok(program
                    .instruction_from(*line)
                    .ok_or("there is no instruction from this line on")?
                    .address())
            }
            Self::Instruction(address) => Ok(*address),
            Self::Label(name) => image
                .programs()
                .find_map(|program| program.address_of(name))
                .ok_or("there is no such label".into()),
            Self::Data(_) => Err("no program is running".into()),
        }
    }

    /// The request that sets its kind, and the reason for a stop at it.
    fn kind(&self) -> (&'static str, &'static str) {
        match self {
            Self::Line { .. } => ("setBreakpoints", "breakpoint"),
            Self::Instruction(_) => ("setInstructionBreakpoints", "instruction breakpoint"),
            Self::Label(_) => ("setFunctionBreakpoints", "function breakpoint"),
            Self::Data(_) => ("setDataBreakpoints", "data breakpoint"),
        }
    }
}

fn watched(id: &str) -> Option<Target> {
    let Some((address, size)) = id.split_once('/') else {
        return CpuPart::named(id).map(Target::Cpu);
    };
    let cell = |width: Width| Cell {
        width,
        format: Format::Decimal,
    };
    let size: u16 = size
        .split('/')
        .next()?
        .parse()
        .ok()
        .filter(|&size| size > 0)?;
    let shape = match size {
        2 => Shape::Scalar(cell(Width::Word)),
        _ => Shape::Array(cell(Width::Byte)),
    };
    Some(Target::Variable(Variable::new(
        memory::address(address).ok()?,
        Type {
            shape,
            size: size.into(),
        },
    )))
}

impl Requested {
    fn install(&mut self, session: &mut Session) -> Result<(), String> {
        session
            .breakpoints
            .delete(|number| Some(number) == self.number);
        self.number = None;
        if let Place::Data(id) = &self.place {
            if !self.condition.is_empty() || !self.hit_count.is_empty() {
                return Err("a data breakpoint has no condition or hit count".into());
            }
            let name = id
                .splitn(3, '/')
                .nth(2)
                .filter(|name| !name.is_empty())
                .unwrap_or(id);
            self.number = Some(session.watch(name, watched(id).ok_or("this cannot be watched")?));
            return Ok(());
        }
        let condition = (!self.condition.is_empty())
            .then(|| session.condition(&self.condition))
            .transpose()
            .map_err(|error| error.to_string())?;
        let hit_count = (!self.hit_count.is_empty())
            .then(|| self.hit_count.parse::<HitCount>())
            .transpose()
            .map_err(|error| error.to_string())?;
        self.number = Some(session.breakpoints.add(
            self.place.address(session.image())?,
            condition,
            hit_count,
        ));
        Ok(())
    }

    /// A client sends all of a file's breakpoints for each change. One that stays keeps its number and its hits.
    fn inherit_number(&mut self, old: &mut [Self], session: &Session) {
        let Ok(address) = self.place.address(session.image()) else {
            return;
        };
        let is_same = |old: &&mut Self| {
            (&old.condition, &old.hit_count) == (&self.condition, &self.hit_count)
                && old
                    .number
                    .and_then(|number| session.breakpoints.get(number))
                    .is_some_and(|it| it.address == address)
        };
        self.number = old
            .iter_mut()
            .find(is_same)
            .and_then(|old| old.number.take());
    }

    fn describe(&self, found: Result<Option<(&Image, Address)>, String>, first_line: u32) -> Value {
        let mut described = json!({ "id": self.id, "verified": found.is_ok() });
        match found {
            Err(why) => described["message"] = why.into(),
            Ok(None) => {}
            Ok(Some((image, address))) => {
                described["instructionReference"] = address.to_string().into();
                image.locate(address).inspect(|place| {
                    described["line"] = (place.statement.line - 1 + first_line).into()
                });
            }
        }
        described
    }

    /// With all that a client needs to draw it without having asked for it.
    fn mirrored(&self, image: &Image, first_line: u32) -> Value {
        let address = self.place.address(image).ok();
        let mut described = self.describe(Ok(address.map(|address| (image, address))), first_line);
        described["condition"] = self.condition.as_str().into();
        if let Some(place) = address.and_then(|address| image.locate(address)) {
            described["source"] = source_of(image, place);
        }
        described
    }

    fn in_session(&mut self, session: &mut Session, is_kept: bool, first_line: u32) -> Value {
        let installed = if is_kept {
            Ok(())
        } else {
            self.install(session)
        };
        let address = self
            .number
            .and_then(|number| session.breakpoints.get(number))
            .map(|point| point.address);
        self.describe(
            installed.map(|()| address.map(|address| (&**session.image(), address))),
            first_line,
        )
    }
}

impl DebugAdapter {
    /// The name that the launch gave this file, or else its one spelling. A disassembly stands for its object file.
    fn known_name(&self, path: &str) -> String {
        let Some(Debuggee { launch, .. }) = &self.debuggee else {
            return (self.locate)(path);
        };
        let is_disassembly = path
            .strip_suffix(".pep")
            .is_some_and(|name| launch.program.ends_with(name) && name.contains('.'));
        let (path, mut own) = (
            (self.locate)(path),
            [&launch.program, &launch.settings.os].into_iter(),
        );
        own.find(|own| is_disassembly || is_same_path(&(self.locate)(own), &path))
            .cloned()
            .unwrap_or(path)
    }

    pub(super) fn set_breakpoints(&mut self, command: &str, arguments: &Value) -> Answer {
        let source = &arguments["source"];
        let path = &self.known_name(
            source["path"]
                .as_str()
                .or(source["name"].as_str())
                .unwrap_or_default(),
        );
        let by_lines = || {
            arguments["lines"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|line| json!({ "line": line }))
                .collect()
        };
        let mut new = Vec::new();
        for item in arguments["breakpoints"]
            .as_array()
            .cloned()
            .unwrap_or_else(by_lines)
        {
            let place = match command {
                "setBreakpoints" => {
                    let line = item["line"]
                        .as_u64()
                        .and_then(|line| u32::try_from(line).ok())
                        .ok_or("`line` is missing")?;
                    Place::Line {
                        path: path.into(),
                        line: line.saturating_add(1 - self.first_line),
                    }
                }
                "setInstructionBreakpoints" => Place::Instruction(
                    memory::address(text(&item, "instructionReference")?)?
                        + item["offset"].as_i64().unwrap_or(0) as u16,
                ),
                "setFunctionBreakpoints" => Place::Label(text(&item, "name")?.into()),
                _ => Place::Data(text(&item, "dataId")?.into()),
            };
            self.last_id += 1;
            let [condition, hit_count] = ["condition", "hitCondition"]
                .map(|key| item[key].as_str().unwrap_or_default().trim().into());
            new.push(Requested {
                id: self.last_id,
                place,
                condition,
                hit_count,
                number: None,
                is_ahead: false,
            });
        }
        let is_replaced = |old: &mut Requested| {
            old.place.kind().0 == command
                && !matches!(&old.place, Place::Line { path: other, .. } if !is_same_path(path, other))
        };
        let mut replaced: Vec<Requested> = self.breakpoints.extract_if(.., is_replaced).collect();

        let described: Vec<Value> = match &mut self.debuggee {
            Some(debuggee) if debuggee.launch.no_debug => new
                .iter()
                .map(|it| it.describe(Err("the program is running without debugging".into()), 1))
                .collect(),
            Some(debuggee) => {
                new.iter_mut()
                    .for_each(|it| it.inherit_number(&mut replaced, &debuggee.session));
                debuggee
                    .session
                    .breakpoints
                    .delete(|number| replaced.iter().any(|old| old.number == Some(number)));
                let image = debuggee.session.image().clone();
                let running =
                    program_at(&image, path).filter(|_| image.program.is_some() && !new.is_empty());
                let is_ahead = running.is_some_and(|it| {
                    read_source(&self.files, path).is_ok_and(|now| now.text() != it.source.text())
                });
                new.iter_mut().for_each(|it| it.is_ahead = is_ahead);
                new.iter_mut()
                    .map(|it| {
                        it.in_session(&mut debuggee.session, it.number.is_some(), self.first_line)
                    })
                    .collect()
            }
            None => {
                let preview = crate::protocol::MachineOptions::default()
                    .load(&self.files, path)
                    .map_err(|_| "the program has not been launched yet".to_owned());
                let found = |it: &Requested| {
                    preview
                        .as_ref()
                        .map_err(String::clone)
                        .and_then(|(image, _)| Ok(Some((image, it.place.address(image)?))))
                };
                new.iter()
                    .map(|it| it.describe(found(it), self.first_line))
                    .collect()
            }
        };
        self.breakpoints.extend(new);
        Ok(json!({ "breakpoints": described }))
    }

    /// After a reload the session has moved its breakpoints with their instructions.
    pub(super) fn install_breakpoints(&mut self, is_reload: bool) {
        for index in 0..self.breakpoints.len() {
            if let Place::Line { path, line } = &self.breakpoints[index].place {
                self.breakpoints[index].place = Place::Line {
                    path: self.known_name(path),
                    line: *line,
                };
            }
        }
        let Some(debuggee) = self.debuggee.as_mut().filter(|it| !it.launch.no_debug) else {
            return;
        };
        let changed = self.breakpoints.iter_mut().map(|requested| {
            requested.number = requested.number.filter(|_| is_reload);
            let is_kept = requested.number.is_some() && !std::mem::take(&mut requested.is_ahead);
            requested.in_session(&mut debuggee.session, is_kept, self.first_line)
        });
        for breakpoint in changed.collect::<Vec<_>>() {
            self.event(
                "breakpoint",
                json!({ "reason": "changed", "breakpoint": breakpoint }),
            );
        }
    }

    /// Tells the client what a command of the console did to the breakpoints.
    pub(super) fn mirror_breakpoints(&mut self) {
        let Some(Debuggee {
            session, launch, ..
        }) = &self.debuggee
        else {
            return;
        };
        let (image, mut changes) = (session.image(), Vec::new());
        let is_deleted = |it: &mut Requested| {
            it.number
                .is_some_and(|number| !session.breakpoints.has(number))
        };
        for gone in self.breakpoints.extract_if(.., is_deleted) {
            changes.push(("removed", gone.mirrored(image, self.first_line)));
        }
        for point in &session.breakpoints.breaks {
            let is_known = self
                .breakpoints
                .iter()
                .any(|it| it.number == Some(point.number));
            // The event has no standard field for a condition, so an editor would send it back without one.
            let is_told_whole = point.condition.is_none() || launch.quiet;
            let found = image
                .locate(point.address)
                .filter(|it| it.statement.address() == point.address);
            let Some(found) =
                found.filter(|it| !is_known && is_told_whole && it.statement.is_instruction())
            else {
                continue;
            };
            self.last_id += 1;
            let adopted = Requested {
                id: self.last_id,
                place: Place::Line {
                    path: found.program.source.name.clone(),
                    line: found.statement.line,
                },
                condition: point
                    .condition
                    .as_ref()
                    .map(|it| it.text.clone())
                    .unwrap_or_default(),
                hit_count: String::new(),
                number: Some(point.number),
                is_ahead: false,
            };
            changes.push(("new", adopted.mirrored(image, self.first_line)));
            self.breakpoints.push(adopted);
        }
        for (reason, breakpoint) in changes {
            self.event(
                "breakpoint",
                json!({ "reason": reason, "breakpoint": breakpoint }),
            );
        }
    }

    /// The client's id for each breakpoint that stopped the run, with the reason to give.
    pub(super) fn ids_of(&self, arrival: &Arrival) -> Vec<(u32, &'static str)> {
        let is_hit = |number: u32| {
            arrival.breakpoint == Some(number)
                || arrival.watches.iter().any(|hit| hit.number == number)
        };
        self.breakpoints
            .iter()
            .filter(|it| it.number.is_some_and(is_hit))
            .map(|it| (it.id, it.place.kind().1))
            .collect()
    }
}
