//! A jump table whose index was never doubled, wherever the index comes from.

use super::Lint;
use super::index_sources::Index;
use super::indexes::{index_not_doubled, is_jump_table, unscaled};
use crate::isa::{Compute, Register};
use crate::lint::facts::Line;
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[Lint::Instruction(index_never_doubled)];

/// The number of a case reaches a jump table without having been doubled.
///
/// ```pep
/// LDBX charIn,d
/// SUBX '0',i           ;ASLX should follow
/// BR cases,x
/// ```
///
/// The index is followed back through registers, variables, arguments, results, pointers and
/// arrays. Quiet if every value that is found is even. Only a hint if it is doubled on some other
/// path, or if its source is not found in a program that stores no doubled value.
fn index_never_doubled(at: Line) -> Option<Suspect> {
    if !is_jump_table(at) || at.targets().len() < 2 {
        return None;
    }
    let setter = at.held(Register::X).writer;
    if setter.is_some_and(|it| masks_to_a_case(it, at)) {
        return Some(unscaled(at, setter));
    }

    let index = Index::before(at);

    let Some(source) = index.odd_source else {
        let is_doubtful =
            index.is_unknown && !index.is_doubled && !at.facts.stores_a_doubled_value();
        return is_doubtful.then(|| unscaled(at, setter).only_a_hint_if(true));
    };
    let suspect = unscaled(at, setter)
        .related(source, "the number comes from here")
        .only_a_hint_if(index.is_doubled);
    Some(suspect)
}

/// Whether a mask leaves at most the number of the last case. Taken as an offset, that reaches only
/// half of the table.
fn masks_to_a_case(mask: Line, jump: Line) -> bool {
    let last_case = jump.targets().len() - 1;
    mask.does(Compute::And)
        && last_case % 2 == 1
        && mask.immediate().map(usize::from) == Some(last_case)
}

/// Whether this is a jump through a table that draws a warning for its index.
pub fn is_surely_undoubled(at: Line) -> bool {
    let lints = [index_not_doubled, index_never_doubled];
    at.jumps()
        && lints
            .iter()
            .filter_map(|lint| lint(at))
            .any(|it| !it.is_hint())
}
