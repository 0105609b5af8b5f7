//! Calls one routine alone, as the textbook does: a cell for the result, the arguments in order, then CALL.

use toml::Value as Toml;

use super::expect::SceneError;
use super::load::problem::SpecProblem;
use crate::check::Checker;
use crate::image::Image;
use crate::isa::{Address, Extent, Mnemonics, Mode};
use crate::machine::{State, Step};
use crate::text::{count, excerpt, quote_bytes, string_to_latin1};

/// The space between one referenced value and the next, and between those and the routine's cells.
const GAP: u16 = 8;
/// The most that the arguments and what they refer to may take.
const MOST_BYTES: usize = 16_384;
/// The result's cell starts as the answer with these bits flipped, so that a
/// routine which stores nothing cannot pass.
const SPOILER: u8 = 0xA5;

/// A number, an array or a string as it lies in memory.
#[derive(Clone, PartialEq)]
pub struct Datum {
    bytes: Vec<u8>,
    is_text: bool,
}

pub enum Argument {
    Plain(Datum),
    Reference { before: Datum, after: Option<Datum> },
}

pub struct RoutineCall {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub returns: Option<Datum>,
}

fn word(value: &Toml) -> Option<[u8; 2]> {
    match value {
        Toml::Integer(number @ -0x8000..=0xFFFF) => Some((*number as u16).to_be_bytes()),
        Toml::Boolean(flag) => Some([0, (*flag).into()]),
        _ => None,
    }
}

impl Datum {
    /// A word, or `{ byte = ... }`.
    pub fn cell(value: &Toml) -> Result<Self, SpecProblem> {
        let single_key = value.as_table().filter(|table| table.len() == 1);
        let byte = single_key.and_then(|table| table.get("byte"));
        let bytes = match byte {
            Some(Toml::Integer(number @ -0x80..=0xFF)) => vec![*number as u8],
            Some(Toml::String(text)) if text.chars().count() == 1 && text.as_str() <= "\u{FF}" => {
                string_to_latin1(text)
            }
            _ => word(value).ok_or(SpecProblem::BadCell)?.into(),
        };
        Ok(Self {
            bytes,
            is_text: byte.is_some_and(Toml::is_str),
        })
    }

    fn referenced(value: &Toml) -> Result<Self, SpecProblem> {
        match value {
            Toml::String(text) => Ok(Self {
                bytes: [string_to_latin1(text), vec![0]].concat(),
                is_text: true,
            }),
            Toml::Array(items) => {
                let words: Option<Vec<_>> = items.iter().map(word).collect();
                Ok(Self {
                    bytes: words.ok_or(SpecProblem::BadArray)?.concat(),
                    is_text: false,
                })
            }
            _ => Self::cell(value),
        }
    }

    fn spoiled(&self) -> Vec<u8> {
        self.bytes.iter().map(|byte| byte ^ SPOILER).collect()
    }

    /// What lies at `address`, read in the way that this is.
    pub fn found_at(&self, state: &State, address: Address) -> Self {
        let bytes = Extent::new(address, self.bytes.len() as u16)
            .addresses()
            .map(|at| state.memory.byte(at))
            .collect();
        Self { bytes, ..*self }
    }
}

impl std::fmt::Display for Datum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words: Vec<i16> = self
            .bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| i16::from_be_bytes(word))
            .collect();
        f.write_str(&excerpt(&match (&self.bytes[..], &words[..]) {
            (&[byte], _) if self.is_text => quote_bytes(&[byte], '\''),
            (bytes, _) if self.is_text => {
                quote_bytes(bytes.strip_suffix(&[0]).unwrap_or(bytes), '"')
            }
            (&[byte], _) => byte.to_string(),
            (_, &[word]) => word.to_string(),
            _ => format!("{words:?}"),
        }))
    }
}

impl std::fmt::Display for RoutineCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let arguments = self.arguments.iter().map(|argument| match argument {
            Argument::Plain(datum) => datum.to_string(),
            Argument::Reference { before, .. } => format!("the address of {before}"),
        });
        write!(
            f,
            "{}({})",
            excerpt(&self.name),
            arguments.collect::<Vec<_>>().join(", ")
        )
    }
}

impl Argument {
    pub fn read(value: &Toml) -> Result<Self, SpecProblem> {
        let (Some(table), Some(before)) = (value.as_table(), value.get("ref")) else {
            return Datum::cell(value).map(Self::Plain);
        };
        if let Some(key) = table.keys().find(|key| *key != "ref" && *key != "then") {
            return Err(SpecProblem::UnknownReferenceKey(key.clone()));
        }

        Ok(Self::Reference {
            before: Datum::referenced(before)?,
            after: table.get("then").map(Datum::referenced).transpose()?,
        })
    }

    /// The bytes that its referent needs.
    fn room(&self) -> usize {
        match self {
            Self::Plain(_) => 0,
            Self::Reference { before, after } => before
                .bytes
                .len()
                .max(after.as_ref().map_or(0, |after| after.bytes.len())),
        }
    }
}

/// Where a call has been laid out.
pub struct Stage {
    /// The STOP that the routine must return to.
    exit: Address,
    sp: Address,
    pub result: Address,
    /// By argument.
    pub referents: Vec<Extent>,
    /// From above the routine's own cells to the end of RAM.
    pub above: Extent,
}

/// Lays bytes out downward from the top of the stack.
struct Pusher<'p> {
    state: &'p mut State,
    checker: &'p mut Checker,
}

impl Pusher<'_> {
    /// Room that the checks count as holding no value, whatever `bytes` are.
    fn reserve(&mut self, bytes: &[u8], room: usize) -> Extent {
        self.state.cpu.sp = self.state.cpu.sp - room as u16;
        let extent = Extent::new(self.state.cpu.sp, room as u16);
        for (address, &byte) in extent.addresses().zip(bytes) {
            self.state.memory.set_byte(address, byte);
        }
        extent
    }

    fn push(&mut self, bytes: &[u8], room: usize) -> Extent {
        let extent = self.reserve(bytes, room);
        self.checker.count_as_written(extent);
        extent
    }
}

impl RoutineCall {
    pub fn is_too_large(&self) -> bool {
        let needs = |argument: &Argument| argument.room() + usize::from(GAP) + 2;
        self.arguments.iter().map(needs).sum::<usize>() > MOST_BYTES
    }

    /// The object code of a CALL to the routine, and a STOP.
    fn caller(&self, image: &Image) -> Result<[u8; 4], SceneError> {
        let definition = image
            .program
            .as_ref()
            .and_then(|it| it.definition(&self.name));
        let Some(entry) = definition.filter(|it| it.is_instruction()) else {
            return Err(SceneError::NoRoutine(self.name.clone()));
        };

        let call = Mnemonics::default().find("CALL");
        let opcode = call.map_or(0, |call| call.encode(Mode::Immediate));
        let [high, low] = entry.address().0.to_be_bytes();
        Ok([opcode, high, low, 0])
    }

    /// Puts a CALL, a STOP and the arguments at the top of the stack, and points PC at the CALL.
    pub fn stage(
        &self,
        image: &Image,
        state: &mut State,
        checker: &mut Checker,
    ) -> Result<Stage, SceneError> {
        let caller = self.caller(image)?;
        let mut stack = Pusher { state, checker };
        let call = stack.push(&caller, caller.len()).start;

        let mut referents = Vec::new();
        for argument in &self.arguments {
            let bytes = match argument {
                Argument::Reference { before, .. } => &before.bytes[..],
                Argument::Plain(_) => &[],
            };
            stack.reserve(&[], GAP.into());
            referents.push(stack.push(bytes, argument.room()));
        }
        let top = stack.reserve(&[], GAP.into()).start;

        let wrong_answer = self
            .returns
            .as_ref()
            .map(Datum::spoiled)
            .unwrap_or_default();
        let result = stack.reserve(&wrong_answer, wrong_answer.len()).start;
        for (argument, referent) in self.arguments.iter().zip(&referents) {
            match argument {
                Argument::Plain(datum) => stack.push(&datum.bytes, datum.bytes.len()),
                Argument::Reference { .. } => stack.push(&referent.start.0.to_be_bytes(), 2),
            };
        }

        state.cpu.pc = call;
        Ok(Stage {
            exit: call + 3,
            sp: state.cpu.sp,
            result,
            referents,
            above: Extent::new(top, state.memory.map.ram_end().above(top)),
        })
    }

    /// What is wrong once the machine has halted.
    pub fn complaint(&self, stage: &Stage, state: &State) -> Option<String> {
        let name = excerpt(&self.name);
        if state.location() != stage.exit {
            return Some(format!("`{name}` does not return to its caller"));
        }
        if state.cpu.sp != stage.sp {
            let moved = (state.cpu.sp.above(stage.sp) as i16).unsigned_abs();
            return Some(format!(
                "`{name}` returns with SP moved by {}",
                count(moved, "byte")
            ));
        }

        if let Some(wanted) = &self.returns {
            let got = wanted.found_at(state, stage.result);
            if got.bytes == wanted.spoiled() {
                return Some(format!(
                    "`{name}` stores no result, but should return {wanted}"
                ));
            }
            if got != *wanted {
                return Some(format!(
                    "`{name}` returns {got}, but should return {wanted}"
                ));
            }
        }

        for (index, argument) in self.arguments.iter().enumerate() {
            let Argument::Reference {
                after: Some(wanted),
                ..
            } = argument
            else {
                continue;
            };
            let got = wanted.found_at(state, stage.referents[index].start);
            if got != *wanted {
                let number = index + 1;
                return Some(format!(
                    "argument {number} refers to {got} afterwards, but should refer to {wanted}"
                ));
            }
        }
        None
    }
}

impl Stage {
    /// Whether `step` wrote a cell of the caller's.
    pub fn is_trespass(&self, step: &Step, state: &State) -> bool {
        let is_forbidden = |address: Address| {
            self.above.contains(address) && !self.referents.iter().any(|it| it.contains(address))
        };
        let is_systems = state.calls.in_trap_handler();
        step.written.is_some_and(|written| {
            written
                .addresses()
                .any(|at| is_forbidden(at) && !(is_systems && at >= state.memory.user_stack_top()))
        })
    }
}
