//! Calls one routine alone, as the textbook does: a cell for the result, the arguments in order, then CALL.

use toml::Value as Toml;

use crate::check::Checker;
use crate::image::Image;
use crate::isa::{Address, Extent, Mnemonics, Mode};
use crate::machine::{State, Step};
use crate::text::{count, excerpt, quote_bytes, string_to_latin1};

/// The space between one referenced value and the next, and between those and the routine's cells.
const GAP: u16 = 8;
/// The most that the arguments and what they refer to may take.
const MOST_BYTES: usize = 16_384;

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
    pub fn cell(value: &Toml) -> Result<Self, String> {
        let byte = value
            .as_table()
            .filter(|table| table.len() == 1)
            .and_then(|table| table.get("byte"));
        let bytes = match byte {
            Some(Toml::Integer(number @ -0x80..=0xFF)) => Some(vec![*number as u8]),
            Some(Toml::String(text)) => Some(string_to_latin1(text))
                .filter(|bytes| bytes.len() == 1 && text.chars().all(|c| c <= '\u{FF}')),
            _ => word(value).map(Vec::from),
        };
        let is_text = byte.is_some_and(Toml::is_str);
        Ok(Self {
            bytes: bytes.ok_or(
                "expected a 16-bit number, `{ byte = \"c\" }`, or for an argument `{ ref = ... }`",
            )?,
            is_text,
        })
    }

    fn referenced(value: &Toml) -> Result<Self, String> {
        match value {
            Toml::String(text) => Ok(Self {
                bytes: [string_to_latin1(text), vec![0]].concat(),
                is_text: true,
            }),
            Toml::Array(items) => {
                let words = items
                    .iter()
                    .map(word)
                    .collect::<Option<Vec<_>>>()
                    .ok_or("an array holds 16-bit numbers")?;
                Ok(Self {
                    bytes: words.concat(),
                    is_text: false,
                })
            }
            _ => Self::cell(value),
        }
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
    pub fn read(value: &Toml) -> Result<Self, String> {
        let Some((table, before)) = value
            .as_table()
            .and_then(|table| Some((table, table.get("ref")?)))
        else {
            return Datum::cell(value).map(Self::Plain);
        };
        if let Some(key) = table
            .keys()
            .find(|key| !["ref", "then"].contains(&key.as_str()))
        {
            return Err(format!(
                "unknown key `{}`: expected `ref` and `then`",
                excerpt(key)
            ));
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

impl RoutineCall {
    pub fn is_too_large(&self) -> bool {
        self.arguments
            .iter()
            .map(|argument| argument.room() + usize::from(GAP) + 2)
            .sum::<usize>()
            > MOST_BYTES
    }

    /// Puts a CALL, a STOP and the arguments at the top of the stack, and points PC at the CALL.
    pub fn stage(
        &self,
        image: &Image,
        state: &mut State,
        checker: &mut Checker,
    ) -> Result<Stage, String> {
        let entry = image
            .program
            .as_ref()
            .and_then(|program| program.definition(&self.name))
            .filter(|it| it.is_instruction());
        let entry = entry
            .ok_or_else(|| format!("the program has no routine `{}`", excerpt(&self.name)))?
            .address();
        let opcode = Mnemonics::default()
            .find("CALL")
            .map_or(0, |call| call.encode(Mode::Immediate));
        let mut sp = state.cpu.sp;
        let mut push = |bytes: &[u8], room: usize, has_value: bool| {
            sp = sp - room as u16;
            let extent = Extent::new(sp, room as u16);
            extent
                .addresses()
                .zip(bytes)
                .for_each(|(address, &byte)| state.memory.set_byte(address, byte));
            has_value.then(|| checker.count_as_written(extent));
            extent
        };
        let [high, low] = entry.0.to_be_bytes();
        let call = push(&[opcode, high, low, 0], 4, true).start;
        let mut referents = Vec::new();
        for argument in &self.arguments {
            push(&[], GAP.into(), false);
            referents.push(push(
                if let Argument::Reference { before, .. } = argument {
                    &before.bytes
                } else {
                    &[]
                },
                argument.room(),
                true,
            ));
        }
        let top = push(&[], GAP.into(), false).start;
        // The cell starts with a wrong answer, so that a routine which stores nothing cannot pass.
        let wrong: Vec<u8> = self
            .returns
            .iter()
            .flat_map(|returns| &returns.bytes)
            .map(|byte| byte ^ 0xA5)
            .collect();
        let result = push(&wrong, wrong.len(), false).start;
        for (argument, referent) in self.arguments.iter().zip(&referents) {
            match argument {
                Argument::Plain(datum) => push(&datum.bytes, datum.bytes.len(), true),
                Argument::Reference { .. } => push(&referent.start.0.to_be_bytes(), 2, true),
            };
        }
        (state.cpu.sp, state.cpu.pc) = (sp, call);
        Ok(Stage {
            exit: call + 3,
            sp,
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
        } else if state.cpu.sp != stage.sp {
            return Some(format!(
                "`{name}` returns with SP moved by {}",
                count((state.cpu.sp.above(stage.sp) as i16).abs(), "byte")
            ));
        }
        let result = self
            .returns
            .as_ref()
            .map(|wanted| (wanted.found_at(state, stage.result), wanted))
            .filter(|(got, wanted)| got != *wanted);
        let result = result.map(|(got, wanted)| {
            match got
                .bytes
                .iter()
                .zip(&wanted.bytes)
                .all(|(got, wanted)| got ^ wanted == 0xA5)
            {
                true => format!("`{name}` stores no result, but should return {wanted}"),
                false => format!("`{name}` returns {got}, but should return {wanted}"),
            }
        });
        result.or_else(|| {
            (1..).zip(&self.arguments).zip(&stage.referents).find_map(|((number, argument), referent)| {
                let Argument::Reference { after: Some(wanted), .. } = argument else { return None };
                let got = wanted.found_at(state, referent.start);
                (got != *wanted)
                    .then(|| format!("argument {number} refers to {got} afterwards, but should refer to {wanted}"))
            })
        })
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
