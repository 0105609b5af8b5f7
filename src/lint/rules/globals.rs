//! A global that is used, and is never given a value.

use super::Lint;
use crate::asm::Dot;
use crate::flow::Use;
use crate::isa::{Compute, Mode, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::{Global, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[Lint::Instruction(printed_but_never_stored)];

/// How far before the output its result may have been worked out.
const LONGEST_WAIT_FOR_OUTPUT: usize = 8;
/// How many labelled cells may form one table.
const LONGEST_TABLE: usize = 32;

/// A variable is printed, and nothing in the program can store to it.
///
/// ```pep
///         STWA feet,d  ;should be inches,d
///         DECO inches,d
/// inches: .BLOCK 2
/// ```
///
/// Only a hint, since a `.BLOCK` may be meant as a zero. Quiet wherever a store may reach it by
/// another way than its name: by its address, by an index from the data before it, or by a trap of
/// the user's own.
fn printed_but_never_stored(at: Line) -> Option<Suspect> {
    let is_printed = at.is_trap(Trap::DecimalOutput)
        || at.is_trap(Trap::HexOutput)
        || at.is_trap(Trap::StringOutput)
        || at.does(Compute::LoadByte) && at.next().is_some_and(Line::prints_character);
    if !is_printed || at.mode() != Mode::Direct {
        return None;
    }
    let global = at.global().filter(|it| it.first.is(Dot::Block))?;
    // A zero byte may be there to pad the byte after it into a word.
    let takes_in_more = at.width().bytes() > global.size();
    if takes_in_more || global.label?.may_change() || may_be_reached(global) {
        return None;
    }

    // A result that is left in a register is named by `unused_result`.
    let mut before = at.before().take(LONGEST_WAIT_FOR_OUTPUT);
    let last_result = before.find(|it| it.is_dead() || it.stores() && !it.prints_character());
    if last_result.is_some_and(Line::is_dead) {
        return None;
    }

    let name = at.operand();
    let message = format!("nothing in the program stores to `{name}`, so it is still 0 here");
    let suspect = Suspect::hint(at, Kind::UninitializedRead, message)
        .with_definition(at)
        .related(last_result, "the last store goes elsewhere")
        .help(format!(
            "store the result in `{name}`, or print the variable that has it"
        ))
        .covers_symbol()
        .unless_anything_else_is_wrong();
    Some(suspect)
}

fn may_be_reached(global: Global) -> bool {
    let (facts, start) = (global.first.facts, global.extent.start);
    let is_overlapped = facts.is_stored_to(start)
        || facts.is_stored_to(start + 1) && global.size() > 1
        || facts.direct_store(start - 1, Width::Word).is_some();

    // Cells with a label each may be filled as one table, from any label before them.
    let before = std::iter::successors(Some(global), |it| facts.global_at(it.extent.start - 1));
    let may_be_in_table = before
        .take(LONGEST_TABLE)
        .take_while(|it| it.size() <= 2)
        .any(|it| it.is_used(&[Use::Taken, Use::WrittenIndexed]));

    is_overlapped
        || may_be_in_table
        || global.reach.is_none()
        || facts.has_unknown_jumps()
        || facts.program.has_own_system
}
