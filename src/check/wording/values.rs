//! Words for a read of memory that holds no value of the program's.

use super::{Site, Words};
use crate::isa::{Address, Mode};

pub fn unset_on_stack(site: &Site, pushed_by: Option<Address>) -> Words {
    let cell = site.name_or("this stack cell");
    let push = site.label(pushed_by, "this reserved it, but did not give it a value");

    Words::saying(format!("{cell} is read before anything is stored in it"))
        .related(push.or_else(|| site.definition()))
        .help(
            "store a value first, on every path; \
             the stack holds whatever earlier calls left there",
        )
}

/// Either the routine's offset is wrong or the caller's stores are, and a run cannot tell which.
pub fn unset_by_caller(site: &Site, call: Address) -> Words {
    let cell = site.name_or("this stack cell");

    Words::saying(format!(
        "{cell} lies among the caller's cells, and nothing has been stored in it"
    ))
    .related(site.label(call, "called from here"))
    .related(site.definition())
    .help("check this offset against the cells that the caller stores before its CALL")
}

pub fn unset_in_heap(site: &Site, offset: u16, made_by: Address) -> Words {
    let part = match field_at(site, made_by, offset) {
        Some(name) => format!("the field `{name}`"),
        None => format!("byte {offset}"),
    };

    Words::saying(format!(
        "{part} of this heap object is read before anything is stored in it"
    ))
    .related(site.label(made_by, "this made it, but did not give it a value"))
    .help("malloc does not clear what it gives: set every field, a last link to 0")
}

/// The name of the field that lies `offset` bytes into the object that was made at `made_by`.
fn field_at<'i>(site: &Site<'i>, made_by: Address, offset: u16) -> Option<&'i str> {
    let (tags, object) = site.allocated_by(made_by)?;
    let (_, field) = tags
        .members(object)
        .find(|&(start, field)| offset.wrapping_sub(start) < field.ty.len())?;
    Some(&field.name)
}

pub fn unset_elsewhere(site: &Site, target: Address) -> Words {
    Words::saying(format!(
        "address {target} is outside the program, and is read before anything is stored there"
    ))
    .related(site.definition())
    .help("check the pointer and the addressing mode, or store a value first")
}

pub fn dead_local(site: &Site) -> Words {
    let is_below_sp = site
        .statement()
        .is_some_and(|statement| statement.mode == Mode::Stack && (statement.value as i16) < 0);
    if !is_below_sp {
        return Words::saying("this cell belongs to a routine that has returned").help(
            "a local ends at RET: give a result back in a cell that the caller pushed, \
             or in a register",
        );
    }

    // The cell may have been meant as this routine's own, or as the other's result.
    Words::saying(format!(
        "`{},s` lies below SP, in bytes that an earlier CALL and its routine have used",
        site.operand()
    ))
    .related(site.definition())
    .help(
        "what must outlast a CALL needs a cell that SUBSP has reserved, \
         and such a cell has an offset of 0 or more",
    )
}
