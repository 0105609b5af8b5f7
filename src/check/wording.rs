//! A finding in a student's words: what happened, the line that it goes back to, and what to try.

use super::{Finding, Mistake};
use crate::asm::{Dot, Statement, Tags, Type};
use crate::diagnostic::{Diagnostic, Label, Severity};
use crate::flow::{misplaced_number, mode_advice};
use crate::image::{Image, Model, Place};
use crate::isa::{Address, Mode};
use crate::text::{count, excerpt};

/// The offending instruction, as far as its source is known.
struct Site<'i> {
    image: &'i Image,
    place: Option<Place<'i>>,
}

impl Site<'_> {
    fn operand(&self) -> Option<String> {
        let Place { program, statement } = self.place?;
        statement
            .operand
            .as_ref()
            .map(|&(_, span)| excerpt(program.source.slice(span)))
    }

    fn symbol(&self) -> Option<&str> {
        self.place
            .and_then(|place| Some(place.program.source.slice(place.statement.symbol()?)))
    }

    /// The operand's name in quotes, or else `otherwise`.
    fn name_or(&self, otherwise: &str) -> String {
        self.symbol()
            .map_or(otherwise.into(), |name| format!("`{name}`"))
    }

    fn mode(&self) -> Option<Mode> {
        self.place.map(|place| place.statement.mode)
    }

    fn definition(&self) -> Option<Label> {
        let (program, name) = (self.place?.program, self.symbol()?);
        Some(Label::new(
            &program.source,
            program.definition(name)?.span,
            format!("`{name}` is defined here"),
        ))
    }

    fn related(&self, address: Option<Address>, text: &str) -> Option<Label> {
        self.image.label(address?, text)
    }

    /// Whether the operand is a constant or an offset, but the mode treats it as an address.
    fn misuses_constant(&self) -> bool {
        let definition = self
            .place
            .zip(self.symbol())
            .and_then(|(place, name)| place.program.definition(name));
        self.mode() == Some(Mode::Direct)
            && (self.symbol().is_none() || definition.is_some_and(|it| it.is(Dot::Equate)))
    }

    /// The offending statement, with the model of its program.
    fn model(&self) -> Option<(Model<'_>, &Statement)> {
        let statement = self.place?.statement;
        Some((self.image.model_at(statement.address())?.0, statement))
    }

    fn mode_advice(&self) -> String {
        self.model()
            .map(|(model, statement)| mode_advice(model.program, &model.flow.usage, statement).1)
            .unwrap_or_default()
    }

    /// For a hex address that misses the data that it was counted for.
    fn misplaced(&self) -> Option<Words> {
        let (model, statement) = self.model()?;
        let (message, help, data) = misplaced_number(model.program, &model.flow.data, statement)?;
        Some((message, self.related(Some(data), "the data"), help))
    }

    /// What the tags on the CALL at `site` say that it makes.
    fn allocated(&self, site: Option<Address>) -> Option<(&Tags, &Type)> {
        let tags = &self.image.program.as_ref()?.tags;
        Some((tags, tags.allocations.get(&site?)?))
    }
}

/// The message, the related line, and the help.
type Words = (String, Option<Label>, String);

impl Finding {
    pub fn explain(&self, image: &Image) -> Diagnostic {
        let site = Site {
            image,
            place: image.locate(self.at),
        };
        let (message, related, help) = self.words(&site);
        let mut diagnostic = self
            .kind()
            .diagnostic(Severity::Warning, message)
            .help(help);
        match image.label(self.at, "") {
            Some(label) => diagnostic.labels.extend([label].into_iter().chain(related)),
            None => diagnostic.notes.push(format!("at address {}", self.at)),
        }
        if let Mistake::Unbalanced { pushed_by, .. } = self.mistake {
            diagnostic
                .labels
                .extend(site.related(pushed_by, "this push was not undone"));
        }
        diagnostic
    }

    fn words(&self, site: &Site) -> Words {
        match self.mistake {
            Mistake::Unbalanced { call, left, .. } => {
                let bytes = count(left.unsigned_abs(), "byte");
                let (message, help) = if left > 0 {
                    (
                        format!("RET finds {bytes} still on the stack, on top of the return address"),
                        format!("pop them first, with `ADDSP {left},i`"),
                    )
                } else {
                    (
                        format!("RET finds that {bytes} too many have been popped, so it misses the return address"),
                        "make each ADDSP match its SUBSP".into(),
                    )
                };
                (message, site.related(Some(call), "called from here"), help)
            }
            Mistake::ReturnWithoutCall => (
                "RET has no CALL to return to".into(),
                None,
                "enter a routine with CALL, not by a branch or by running into it; end the program with STOP".into(),
            ),
            Mistake::ReturnAddress { call } => (
                "this store overwrites a return address, so RET will go astray".into(),
                site.related(call, "this CALL pushed it"),
                "check the offset and any index: \
                    the return address takes the 2 bytes between the locals and the parameters"
                    .into(),
            ),
            Mistake::Overflow { depth, call, has_heap, .. } => (
                format!(
                    "the stack has grown into the program{}, {} deep",
                    if has_heap { "'s heap" } else { "" },
                    count(depth, "call")
                ),
                site.related(call.filter(|&call| call != self.at), "called from here"),
                if depth > 100 {
                    "make sure that the recursion reaches its base case"
                } else {
                    "make sure that every SUBSP has its ADDSP, in loops too"
                }
                .into(),
            ),
            Mistake::Uninitialized { pushed_by, on_stack: true, .. } => (
                format!("{} is read before anything is stored in it", site.name_or("this stack cell")),
                site.related(pushed_by, "this reserved it, but did not give it a value").or_else(|| site.definition()),
                "store a value first, on every path; the stack holds whatever earlier calls left there".into(),
            ),
            Mistake::Uninitialized { target, .. } => (
                format!("address {target} is outside the program, and is read before anything is stored there"),
                site.definition(),
                "check the pointer and the addressing mode, or store a value first".into(),
            ),
            Mistake::UnsetInHeap { offset, made_by } => {
                let field = site.allocated(Some(made_by)).and_then(|(tags, ty)| {
                    tags.members(ty).find(|&(start, field)| offset.wrapping_sub(start) < field.ty.len())
                });
                (
                    format!(
                        "{} of this heap object is read before anything is stored in it",
                        field.map_or(format!("byte {offset}"), |(_, field)| format!("the field `{}`", field.name))
                    ),
                    site.related(Some(made_by), "this made it, but did not give it a value"),
                    "malloc does not clear what it gives: set every field, a last link to 0".into(),
                )
            }
            Mistake::DeadLocal => (
                "this cell belongs to a routine that has returned".into(),
                None,
                "a local ends at RET: give a result back in a cell that the caller pushed, or in a register".into(),
            ),
            Mistake::ReadsReturnAddress { call, offset } => (
                format!(
                    "{} is the return address, not a parameter",
                    site.place.map_or("this cell".into(), |place| format!(
                        "`{},{}`",
                        site.operand().unwrap_or_default(),
                        place.statement.mode
                    ))
                ),
                site.related(Some(call), "this CALL pushed it"),
                format!(
                    "the return address takes 2 bytes, so the nearest parameter is at offset {}",
                    offset.wrapping_add(2)
                ),
            ),
            Mistake::Unscaled { x, is_jump } => (
                format!(
                    "X is {}, which lies in the middle of {}",
                    x as i16,
                    if is_jump { "an entry of the jump table" } else { "an element" }
                ),
                site.definition(),
                "X counts bytes, and a word takes 2: double the index with ASLX".into(),
            ),
            Mistake::NullPointer { overwrites_code } => (
                format!(
                    "the pointer is 0, so this {} the start of the program",
                    if overwrites_code { "overwrites" } else { "uses" }
                ),
                None,
                "give the pointer an address first, or test it for 0 before following it".into(),
            ),
            Mistake::HeapOverrun { target, made_by } => (
                format!(
                    "the heap has grown over {}",
                    site.image
                        .locate(target)
                        .and_then(|place| place.program.label_of(place.statement))
                        .map_or("the program".into(), |name| format!("`{name}`"))
                ),
                site.related(Some(target), "this is overwritten")
                    .or_else(|| site.related(Some(made_by), "allocated here")),
                "the heap grows upward from its label, so put that last, just before .END".into(),
            ),
            Mistake::IntoInstruction { target, .. } => (
                format!("this goes to address {target}, which is inside an instruction"),
                site.related(Some(target), "this one"),
                "give the instruction a label, and go to that".into(),
            ),
            Mistake::OutOfBounds { size: Some(size), array, .. }
                if let Some((_, ty)) = site.allocated(array).filter(|(_, ty)| ty.size > size.into()) =>
            {
                (
                    format!(
                        "this reaches past the end of a heap object: \
                    malloc was asked for {} of a {}-byte {}",
                        count(size, "byte"),
                        ty.size,
                        if matches!(ty.shape, crate::asm::Shape::Struct(_)) { "struct" } else { "variable" }
                    ),
                    site.related(array, "it is made here"),
                    "put the whole object's size in A before the CALL".into(),
                )
            }
            Mistake::OutOfBounds { offset, len, size, array } => (
                match size {
                    Some(size) if len == 2 && (0..size).contains(&(offset as u16)) => {
                        format!("this word takes bytes {offset} and {size}, but the array ends with byte {offset}")
                    }
                    Some(size) => {
                        format!("this reaches byte {offset} of an array that has only {}", count(size, "byte"))
                    }
                    None => format!("with X = {offset}, this reaches outside the routine's local variables"),
                },
                site.related(array, "the array is made here").or_else(|| site.definition()),
                "check the loop's limit and the array's size: X counts bytes from 0, and a word takes 2".into(),
            ),
            Mistake::WordAccessToByte { is_port } => (
                format!(
                    "{} is a single byte here, but this instruction moves a word",
                    if is_port { "a port".into() } else { site.name_or("this variable") }
                ),
                site.definition(),
                format!("use LDBA, STBA or CPBA{}", if is_port { "" } else { ", or give the variable 2 bytes" }),
            ),
            Mistake::ByteInWord { store, is_high } => (
                format!(
                    "{} is read as a word, but {}",
                    site.name_or("this cell"),
                    if is_high {
                        "a byte was stored in its high half"
                    } else {
                        "only one byte was stored, in its low half"
                    }
                ),
                site.related(store, "the byte was stored here").or_else(|| site.definition()),
                "store it with STWA, or read it with LDBA".into(),
            ),
            Mistake::Unterminated { string } => (
                "STRO runs past the end of its string, which has no zero byte".into(),
                site.related(string, "the string starts here"),
                if string.is_some() {
                    r"end the string with `\x00`"
                } else {
                    "store a zero byte after the last character"
                }
                .into(),
            ),
            Mistake::ConstantAsAddress { .. } | Mistake::WritesCode { .. } if let Some(words) = site.misplaced() => {
                words
            }
            Mistake::ConstantAsAddress { target } => (
                format!(
                    "`{}` is a number, not a variable, so this uses whatever lies at address {target}",
                    site.operand().unwrap_or_default()
                ),
                site.definition(),
                site.mode_advice(),
            ),
            Mistake::ExecutesData { from } => (
                "this data is being executed as if it were an instruction".into(),
                site.related(from, "control came from here"),
                if from.is_some() {
                    "put STOP, RET or BR before the data"
                } else {
                    "start the program with `BR main`, to jump over the data"
                }
                .into(),
            ),
            Mistake::WritesCode { target } => (
                format!("this store overwrites the instruction at address {target}"),
                site.related(Some(target), "this is overwritten"),
                if site.misuses_constant() {
                    site.mode_advice()
                } else {
                    "check the operand, its mode, and any pointer or index".into()
                },
            ),
            Mistake::WritesRom { target } => (
                format!("address {target} is in ROM, so this store does nothing"),
                site.definition(),
                match site.operand().filter(|operand| operand.starts_with('-')) {
                    Some(_) => site.mode_advice(),
                    None => "check the address; the output port is `charOut`".into(),
                },
            ),
            Mistake::BranchDiffers { cause, is_taken } => (
                format!(
                    "this branch is {}taken here, but goes the other way in the official Pep9 tools",
                    if is_taken { "" } else { "not " }
                ),
                site.related(Some(cause), "they set the flags wrongly for this"),
                DIFFERS_HELP.into(),
            ),
            Mistake::RegisterDiffers { cause, register, here, there } => (
                format!("{register:?} becomes 0x{here:04X} here, but 0x{there:04X} in the official Pep9 tools"),
                site.related(cause, "they set the flags wrongly for this"),
                DIFFERS_HELP.into(),
            ),
        }
    }
}

const DIFFERS_HELP: &str =
    "if it must run there, write it another way: see `pep9 explain differs-in-pep9`";
