//! Words for an access that does not fit its variable: too far, too wide, or between two elements.

use super::{Site, Words};
use crate::asm::{Dot, Shape};
use crate::check::finding::{Half, Overreach};
use crate::isa::Address;
use crate::text::count;

const CHECK_THE_LIMIT: &str =
    "check the loop's limit and the array's size: X counts bytes from 0, and a word takes 2";

pub const DOUBLE_THE_INDEX: &str = "X counts bytes, and a word takes 2: double the index with ASLX";

pub fn out_of_bounds(site: &Site, overreach: Overreach) -> Words {
    if let Some(words) = too_little_allocated(site, overreach) {
        return words;
    }

    let Overreach { offset, size, .. } = overreach;
    let starts_inside = (0..size).contains(&(offset as u16));
    let message = if starts_inside {
        format!("this word takes bytes {offset} and {size}, but the array ends with byte {offset}")
    } else {
        let bytes = count(size, "byte");
        format!("this reaches byte {offset} of an array that has only {bytes}")
    };
    let array = site.label(overreach.made_by, "the array is made here");

    Words::saying(message)
        .related(array.or_else(|| site.definition()))
        .help(CHECK_THE_LIMIT)
}

/// The access may be right, and `malloc` was asked for less than its trace tags describe.
fn too_little_allocated(site: &Site, overreach: Overreach) -> Option<Words> {
    let (_, object) = site.allocated_by(overreach.made_by?)?;
    if object.size <= overreach.size.into() {
        return None;
    }

    let asked = count(overreach.size, "byte");
    let needed = object.size;
    let thing = match object.shape {
        Shape::Struct(_) => "struct",
        _ => "variable",
    };
    let words = Words::saying(format!(
        "this reaches past the end of a heap object: \
         malloc was asked for {asked} of a {needed}-byte {thing}"
    ))
    .related(site.label(overreach.made_by, "it is made here"))
    .help("put the whole object's size in A before the CALL");
    Some(words)
}

pub fn outside_locals(site: &Site, x: i16) -> Words {
    Words::saying(format!(
        "with X = {x}, this reaches outside the routine's local variables"
    ))
    .related(site.definition())
    .help(CHECK_THE_LIMIT)
}

pub fn word_access_to_byte(site: &Site) -> Words {
    let variable = site.name_or("this variable");
    let help = match site.twin_at(site.at) {
        Some(twin) => format!("use {twin}, or give the variable 2 bytes"),
        None => "this instruction takes only words, so give the variable 2 bytes".into(),
    };

    Words::saying(format!(
        "{variable} is a single byte here, but this instruction moves a word"
    ))
    .related(site.definition())
    .help(help)
}

pub fn word_access_to_port(site: &Site) -> Words {
    let help = match site.twin_at(site.at) {
        Some(twin) => format!("use {twin}"),
        None => "read `charIn` with LDBA, and write `charOut` with STBA".into(),
    };

    Words::saying("a port is a single byte here, but this instruction moves a word")
        .related(site.definition())
        .help(help)
}

pub fn byte_in_word(site: &Site, store: Option<Address>, half: Half) -> Words {
    let cell = site.name_or("this cell");
    let what_was_stored = match half {
        Half::High => "a byte was stored in its high half",
        Half::Low => "only one byte was stored, in its low half",
    };

    let store_a_word = match store.and_then(|store| site.twin_at(store)) {
        Some(twin) => format!("store it with {twin}"),
        None => "store a whole word".into(),
    };
    // A byte instruction in this place would read the high half.
    let help = match (half, site.twin_at(site.at)) {
        (Half::High, Some(twin)) => format!("{store_a_word}, or read it with {twin}"),
        (Half::High, None) => store_a_word,
        (Half::Low, _) => "store its high byte too, or store a whole word".into(),
    };
    let store = site.label(store, "the byte was stored here");

    Words::saying(format!("{cell} is read as a word, but {what_was_stored}"))
        .related(store.or_else(|| site.definition()))
        .help(help)
}

pub fn odd_index(site: &Site, x: i16) -> Words {
    Words::saying(format!("X is {x}, which lies in the middle of an element"))
        .related(site.definition())
        .help(DOUBLE_THE_INDEX)
}

pub fn unterminated(site: &Site, string: Option<Address>) -> Words {
    let data = string.and_then(|string| site.image.locate(string));
    let data = data.map(|line| line.statement);

    let help = match data {
        Some(text) if text.is(Dot::Ascii) => r"end the string with `\x00`",
        Some(_) if is_one_byte(site, string) => return character_as_string(site, string),
        Some(table) if !table.is(Dot::Block) => "end the string with `.BYTE 0`",
        Some(_) => "leave room for a zero byte after the last character, and store one there",
        None => "store a zero byte after the last character",
    };

    Words::saying("STRO runs past the end of its string, which has no zero byte")
        .related(site.label(string, "the string starts here"))
        .help(help)
}

fn is_one_byte(site: &Site, variable: Option<Address>) -> bool {
    let (Some((model, _)), Some(variable)) = (site.model(), variable) else {
        return false;
    };
    let object = model.flow.data.object_at(variable);
    object.is_some_and(|object| object.extent.len == 1)
}

fn character_as_string(site: &Site, character: Option<Address>) -> Words {
    let variable = site.name_or("this variable");

    Words::saying(format!(
        "{variable} is one byte, but STRO prints on from there until it finds a zero byte"
    ))
    .related(site.label(character, "it is defined here"))
    .help("to print one character, load it with LDBA and then use `STBA charOut,d`")
}
