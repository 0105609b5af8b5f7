//! A finding in a student's words: what happened, the line that it goes back to, and what to try.

use super::{Detail, Finding};
use crate::asm::Dot;
use crate::diagnostic::{Diagnostic, Label, Severity};
use crate::image::{Image, Place};
use crate::isa::{Address, Mode, Operation, Trap};
use crate::text::{count, excerpt};

/// The offending instruction, as far as its source is known.
struct Site<'i> {
    image: &'i Image,
    place: Option<Place<'i>>,
}

impl Site<'_> {
    fn operand(&self) -> Option<String> {
        let Place { program, statement } = self.place?;
        statement.operand.as_ref().map(|&(_, span)| excerpt(program.source.slice(span)))
    }

    fn symbol(&self) -> Option<&str> {
        self.place.and_then(|place| Some(place.program.source.slice(place.statement.symbol()?)))
    }

    /// The operand's name in quotes, or else `otherwise`.
    fn name_or(&self, otherwise: &str) -> String {
        self.symbol().map_or(otherwise.into(), |name| format!("`{name}`"))
    }

    fn mode(&self) -> Option<Mode> {
        self.place.map(|place| place.statement.mode)
    }

    fn definition(&self) -> Option<Label> {
        let (program, name) = (self.place?.program, self.symbol()?);
        Some(Label::new(&program.source, program.definition(name)?.span, format!("`{name}` is defined here")))
    }

    fn related(&self, address: Option<Address>, text: &str) -> Option<Label> {
        self.image.label(address?, text)
    }

    /// Whether the operand is a constant or an offset, but the mode treats it as an address.
    fn misuses_constant(&self) -> bool {
        let definition = self.place.zip(self.symbol()).and_then(|(place, name)| place.program.definition(name));
        self.mode() == Some(Mode::Direct)
            && (self.symbol().is_none() || definition.is_some_and(|it| it.is(Dot::Equate)))
    }

    fn mode_advice(&self) -> String {
        let operand = self.operand().unwrap_or_default();
        let is_store = self.place.is_some_and(|place| {
            matches!(place.statement.operation(), Some(Operation::Store(..) | Operation::Trap(Trap::DecimalInput)))
        });
        match self.mode() {
            Some(Mode::Indexed) => format!("for an array on the stack, write `{operand},sx`"),
            Some(Mode::Indirect) => format!("for a pointer on the stack, write `{operand},sf`"),
            _ if is_store => format!("for a cell on the stack, write `{operand},s`; a global needs a `.BLOCK`"),
            _ => format!("for the number itself, write `{operand},i`; for a cell on the stack, `{operand},s`"),
        }
    }
}

/// The message, the related line, and the help.
type Words = (String, Option<Label>, String);

impl Finding {
    pub fn explain(&self, image: &Image) -> Diagnostic {
        let site = Site { image, place: image.locate(self.at) };
        let (message, related, help) = self.words(&site);
        let mut diagnostic = Diagnostic::new(Severity::Warning, message).help(help);
        diagnostic.code = Some(self.kind().name());
        match image.label(self.at, "") {
            Some(label) => diagnostic.labels.extend([label].into_iter().chain(related)),
            None => diagnostic.notes.push(format!("at address {}", self.at)),
        }
        if let Detail::Unbalanced { pushed_by, .. } = self.detail {
            diagnostic.labels.extend(site.related(pushed_by, "this push was not undone"));
        }
        diagnostic
    }

    fn words(&self, site: &Site) -> Words {
        match self.detail {
            Detail::Unbalanced { call, left, .. } => {
                let bytes = count(left.unsigned_abs(), "byte");
                let (message, help) = if left > 0 {
                    (format!("RET finds {bytes} still on the stack, on top of the return address"), format!("pop them first, with `ADDSP {left},i`"))
                } else {
                    (format!("RET finds that {bytes} too many have been popped, so it misses the return address"), "make each ADDSP match its SUBSP".into())
                };
                (message, site.related(Some(call), "called from here"), help)
            }
            Detail::ReturnWithoutCall => (
                "RET has no CALL to return to".into(),
                None,
                "enter a routine with CALL, not by a branch or by running into it; end the program with STOP".into(),
            ),
            Detail::ReturnAddress { call } => (
                "this store overwrites a return address, so RET will go astray".into(),
                site.related(call, "this CALL pushed it"),
                "check the offset and any index: the return address takes the 2 bytes between the locals and the parameters".into(),
            ),
            Detail::Overflow { depth, call, has_heap, .. } => (
                format!("the stack has grown into the program{}, {} deep", if has_heap { "'s heap" } else { "" }, count(depth, "call")),
                site.related(call.filter(|&call| call != self.at), "called from here"),
                if depth > 100 { "make sure that the recursion reaches its base case" } else { "make sure that every SUBSP has its ADDSP, in loops too" }.into(),
            ),
            Detail::Uninitialized { pushed_by, on_stack: true, .. } => (
                format!("{} is read before anything is stored in it", site.name_or("this stack cell")),
                site.related(pushed_by, "this reserved it, but did not give it a value").or_else(|| site.definition()),
                "store a value first, on every path; the stack holds whatever earlier calls left there".into(),
            ),
            Detail::Uninitialized { target, .. } => (
                format!("address {target} is outside the program, and is read before anything is stored there"),
                site.definition(),
                "check the pointer and the addressing mode, or store a value first".into(),
            ),
            Detail::OutOfBounds { offset, size, array } => (
                match size {
                    Some(size) => format!("this reaches byte {offset} of an array that has only {}", count(size, "byte")),
                    None => format!("with X = {offset}, this reaches outside the routine's local variables"),
                },
                site.related(array, "the array is made here").or_else(|| site.definition()),
                "check the loop's limit and the array's size: X counts bytes from 0, and a word takes 2".into(),
            ),
            Detail::WordAccessToByte { is_port } => (
                format!("{} is a single byte here, but this instruction moves a word", if is_port { "a port".into() } else { site.name_or("this variable") }),
                site.definition(),
                format!("use LDBA, STBA or CPBA{}", if is_port { "" } else { ", or give the variable 2 bytes" }),
            ),
            Detail::ByteInWord { store } => (
                format!("{} is read as a word, but a byte was stored in its high half", site.name_or("this cell")),
                site.related(store, "the byte was stored here").or_else(|| site.definition()),
                "store it with STWA, or read it with LDBA".into(),
            ),
            Detail::Unterminated { string } => (
                "STRO runs past the end of its string, which has no zero byte".into(),
                site.related(string, "the string starts here"),
                if string.is_some() { r"end the string with `\x00`" } else { "store a zero byte after the last character" }.into(),
            ),
            Detail::ConstantAsAddress { target } => (
                format!("`{}` is a number, not a variable, so this uses whatever lies at address {target}", site.operand().unwrap_or_default()),
                site.definition(),
                site.mode_advice(),
            ),
            Detail::ExecutesData { from } => (
                "this data is being executed as if it were an instruction".into(),
                site.related(from, "control came from here"),
                if from.is_some() { "put STOP, RET or BR before the data" } else { "start the program with `BR main`, to jump over the data" }.into(),
            ),
            Detail::WritesCode { target } => (
                format!("this store overwrites the instruction at address {target}"),
                site.related(Some(target), "this is overwritten"),
                if site.misuses_constant() { site.mode_advice() } else { "check the operand, its mode, and any pointer or index".into() },
            ),
            Detail::WritesRom { target } => (
                format!("address {target} is in ROM, so this store does nothing"),
                site.definition(),
                match site.operand().filter(|operand| operand.starts_with('-')) {
                    Some(_) => site.mode_advice(),
                    None => "check the address; the output port is `charOut`".into(),
                },
            ),
            Detail::BranchDiffers { cause, is_taken } => (
                format!("this branch is {}taken here, but goes the other way in the official Pep9 tools", if is_taken { "" } else { "not " }),
                site.related(Some(cause), "they set the flags wrongly for this"),
                DIFFERS_HELP.into(),
            ),
            Detail::RegisterDiffers { cause, register, here, there } => (
                format!("{register:?} becomes 0x{here:04X} here, but 0x{there:04X} in the official Pep9 tools"),
                site.related(cause, "they set the flags wrongly for this"),
                DIFFERS_HELP.into(),
            ),
        }
    }
}

const DIFFERS_HELP: &str = "if it must run there, write it another way: see `pep9 explain differs-in-pep9`";
