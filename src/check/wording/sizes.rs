//! Words for an access that does not fit its variable: too far, too wide, or between two elements.

use super::{Site, Words};
use crate::asm::Shape;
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
    Words::saying(format!(
        "{variable} is a single byte here, but this instruction moves a word"
    ))
    .related(site.definition())
    .help("use LDBA, STBA or CPBA, or give the variable 2 bytes")
}

pub fn word_access_to_port(site: &Site) -> Words {
    Words::saying("a port is a single byte here, but this instruction moves a word")
        .related(site.definition())
        .help("use LDBA, STBA or CPBA")
}

pub fn byte_in_word(site: &Site, store: Option<Address>, half: Half) -> Words {
    let cell = site.name_or("this cell");
    let what_was_stored = match half {
        Half::High => "a byte was stored in its high half",
        Half::Low => "only one byte was stored, in its low half",
    };
    let store = site.label(store, "the byte was stored here");

    Words::saying(format!("{cell} is read as a word, but {what_was_stored}"))
        .related(store.or_else(|| site.definition()))
        .help("store it with STWA, or read it with LDBA")
}

pub fn odd_index(site: &Site, x: i16) -> Words {
    Words::saying(format!("X is {x}, which lies in the middle of an element"))
        .related(site.definition())
        .help(DOUBLE_THE_INDEX)
}

pub fn unterminated(site: &Site, string: Option<Address>) -> Words {
    let help = match string {
        Some(_) => r"end the string with `\x00`",
        None => "store a zero byte after the last character",
    };

    Words::saying("STRO runs past the end of its string, which has no zero byte")
        .related(site.label(string, "the string starts here"))
        .help(help)
}
