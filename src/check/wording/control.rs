//! Words for control that goes where no instruction starts.

use super::sizes::DOUBLE_THE_INDEX;
use super::{Site, Words};
use crate::isa::Address;

pub fn odd_jump(site: &Site, x: i16) -> Words {
    Words::saying(format!(
        "X is {x}, which lies in the middle of an entry of the jump table"
    ))
    .related(site.definition())
    .help(DOUBLE_THE_INDEX)
}

pub fn undoubled_jump(site: &Site, x: i16) -> Words {
    let outcome = match x {
        0 => "so this takes the right entry only because X is 0".into(),
        _ => format!("so with X = {x} this takes entry {} of the table", x / 2),
    };

    Words::saying(format!("the index was never doubled, {outcome}"))
        .related(site.definition())
        .help(DOUBLE_THE_INDEX)
}

pub fn into_instruction(site: &Site, target: Address) -> Words {
    Words::saying(format!(
        "this goes to address {target}, which is inside an instruction"
    ))
    .related(site.label(target, "this one"))
    .help("give the instruction a label, and go to that")
}

pub fn executes_data(site: &Site, from: Option<Address>) -> Words {
    let help = match from {
        Some(_) => "put STOP, RET or BR before the data",
        None => "start the program with `BR main`, to jump over the data",
    };

    Words::saying("this data is being executed as if it were an instruction")
        .related(site.label(from, "control came from here"))
        .help(help)
}
