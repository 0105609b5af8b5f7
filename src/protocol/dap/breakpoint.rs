//! One breakpoint of the client's, and its counterpart in the session.

use super::error::BreakpointError;
use super::frames::source_of;
use super::lines::Lines;
use super::memory;
use super::wire::events::Reason;
use super::wire::replies::Breakpoint;
use crate::asm::{CellType, Format, Program, Shape, Type};
use crate::debug::{Arrival, HitCount, Session};
use crate::image::Image;
use crate::inspect::{CpuPart, Value, Variable};
use crate::isa::{Address, Width};

/// Where a breakpoint was asked for.
pub enum Site {
    Line {
        path: String,
        /// In the client's text.
        line: u32,
        /// The same line in the text that runs, unless it was added since.
        line_in_run: Option<u32>,
    },
    Instruction(Address),
    Label(String),
    /// A register's name, or what [`data_id`] gave.
    Data(String),
}

pub struct Requested {
    pub id: u32,
    pub site: Site,
    /// Either is empty if there is none.
    pub condition: String,
    pub hit_count: String,
    /// Its number in the session, once it is there.
    pub number: Option<u32>,
    /// Its line is of a newer text than the one that is running.
    pub is_ahead: bool,
}

/// Editors differ in their slashes, and on Windows in their capitals.
pub fn is_same_path(one: &str, other: &str) -> bool {
    let plain = |path: &str| path.to_lowercase().replace('\\', "/");
    let is_on_drive = one.get(1..2) == Some(":");
    let is_on_share = plain(one).starts_with("//");
    one == other || ((is_on_drive || is_on_share) && plain(one) == plain(other))
}

fn program_at<'i>(image: &'i Image, path: &str) -> Option<&'i Program> {
    image
        .programs()
        .find(|program| is_same_path(&program.source.name, path))
}

impl Site {
    /// Data has none.
    pub fn address(&self, image: &Image) -> Result<Address, BreakpointError> {
        match self {
            Self::Line {
                path, line_in_run, ..
            } => {
                let program = program_at(image, path).ok_or(BreakpointError::OtherFile)?;
                let line = line_in_run.ok_or(BreakpointError::NewLine)?;
                let instruction = program.instruction_from(line);
                Ok(instruction.ok_or(BreakpointError::NoInstruction)?.address())
            }
            Self::Instruction(address) => Ok(*address),
            Self::Label(name) => image
                .programs()
                .find_map(|program| program.address_of(name))
                .ok_or(BreakpointError::NoLabel),
            Self::Data(_) => Err(BreakpointError::NotLaunched),
        }
    }

    /// The reason to give for a stop here.
    pub fn reason(&self) -> Reason {
        match self {
            Self::Line { .. } => Reason::Breakpoint,
            Self::Instruction(_) => Reason::InstructionBreakpoint,
            Self::Label(_) => Reason::FunctionBreakpoint,
            Self::Data(_) => Reason::DataBreakpoint,
        }
    }
}

/// `ADDRESS/SIZE/NAME`. By its name, if it has one, a global is found again after an edit.
pub fn data_id(variable: &Variable, name: &str) -> String {
    format!("{}/{}/{name}", variable.address, variable.ty.len())
}

/// What a data breakpoint watches, and what to call it.
fn watched(id: &str) -> Option<(Value, &str)> {
    if let Some(part) = CpuPart::named(id) {
        return Some((Value::Cpu(part), id));
    }

    let mut fields = id.splitn(3, '/');
    let address = memory::address(fields.next()?).ok()?;
    let size: u16 = fields.next()?.parse().ok()?;
    let name = fields.next().filter(|name| !name.is_empty());

    let decimal = |width| CellType {
        width,
        format: Format::Decimal,
    };
    let shape = match size {
        0 => return None,
        2 => Shape::Scalar(decimal(Width::Word)),
        _ => Shape::Array(decimal(Width::Byte)),
    };
    let size = size.into();
    let variable = Variable::new(address, Type { shape, size });
    Some((Value::Variable(variable), name.unwrap_or(id)))
}

impl Requested {
    pub fn is_hit_by(&self, arrival: &Arrival) -> bool {
        let Some(number) = self.number else {
            return false;
        };
        arrival.breakpoint == Some(number) || arrival.watches.iter().any(|hit| hit.number == number)
    }

    /// Where it is in the session. A data breakpoint is at no address.
    pub fn address_in(&self, session: &Session) -> Option<Address> {
        Some(session.breakpoints.get(self.number?)?.address)
    }

    /// Takes it out of the session, if it is there.
    pub fn uninstall(&mut self, session: &mut Session) {
        if let Some(own) = self.number.take() {
            session.breakpoints.delete(|number| number == own);
        }
    }

    /// Puts it in the session unless it is there, and says how that went.
    pub fn install(&mut self, session: &mut Session, lines: &Lines) -> Breakpoint {
        if self.number.is_none() {
            match self.add_to(session) {
                Ok(number) => self.number = Some(number),
                Err(why) => return self.refused(why),
            }
        }
        self.placed(self.address_in(session), session.image(), lines)
    }

    fn add_to(&self, session: &mut Session) -> Result<u32, BreakpointError> {
        if let Site::Data(id) = &self.site {
            if !self.condition.is_empty() || !self.hit_count.is_empty() {
                return Err(BreakpointError::ConditionOnData);
            }
            let (target, name) = watched(id).ok_or(BreakpointError::Unwatchable)?;
            return Ok(session.watch(name, target));
        }

        let condition = match self.condition.as_str() {
            "" => None,
            text => Some(session.condition(text)?),
        };
        let hit_count = match self.hit_count.as_str() {
            "" => None,
            text => Some(text.parse::<HitCount>()?),
        };
        let address = self.site.address(session.image())?;
        Ok(session.breakpoints.add(address, condition, hit_count))
    }

    /// A client sends all of a file's breakpoints for each change. One that
    /// stays keeps its number, and so its hits.
    pub fn inherit_number(&mut self, replaced: &mut [Self], session: &Session) {
        let Ok(address) = self.site.address(session.image()) else {
            return;
        };
        let same = replaced.iter_mut().find(|old| {
            old.condition == self.condition
                && old.hit_count == self.hit_count
                && old.address_in(session) == Some(address)
        });
        self.number = same.and_then(|old| old.number.take());
    }

    pub fn refused(&self, why: BreakpointError) -> Breakpoint {
        Breakpoint {
            id: self.id,
            verified: false,
            message: Some(why.to_string()),
            ..Breakpoint::default()
        }
    }

    pub fn placed(&self, address: Option<Address>, image: &Image, lines: &Lines) -> Breakpoint {
        let place = address.and_then(|address| image.locate(address));
        Breakpoint {
            id: self.id,
            verified: true,
            instruction_reference: address.map(|address| address.to_string()),
            line: place.map(|place| lines.of(place)),
            ..Breakpoint::default()
        }
    }

    /// With all that a client needs to draw it without having asked for it.
    pub fn mirrored(&self, image: &Image, lines: &Lines) -> Breakpoint {
        let address = self.site.address(image).ok();
        let place = address.and_then(|address| image.locate(address));
        Breakpoint {
            condition: Some(self.condition.clone()),
            source: place.map(|place| source_of(image, place)),
            ..self.placed(address, image, lines)
        }
    }
}

#[test]
fn only_windows_spells_one_path_in_several_ways() {
    assert!(is_same_path(r"C:\Lab\a.pep", "c:/lab/a.pep"));
    assert!(is_same_path(r"\\HOST\share\a.pep", "//host/share/a.pep"));
    assert!(!is_same_path("/lab/A.pep", "/lab/a.pep"));
}
