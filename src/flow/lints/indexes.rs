//! An index that was never doubled or that lies outside its array, and a heap object that is too small.

use super::{Facts, Suspect, Topic};
use crate::flow::values::Parity;
use crate::flow::{Cells, Kind, Meaning, Use};
use crate::isa::{Extent, Mode, Register, Width};
use crate::text::count;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let indexed = facts.instructions().filter(|&index| facts.at(index).mode.uses_index());
    found.extend(indexed.filter_map(|index| unscaled(facts, index).or_else(|| outside(facts, index))));
    found.extend(facts.instructions().filter_map(|index| too_small(facts, index)));
}

fn unscaled(facts: &Facts, index: usize) -> Option<Suspect> {
    let (statement, x) = (facts.at(index), facts.values.before(index, Register::X));
    (facts.operation(index).width() == Width::Word).then_some(())?;
    let is_table = facts.operation(index).jumps() && !facts.flow.graph.jumps(index).is_empty();
    let (is_words, may_be_words) = match facts.flow.meanings[index] {
        Meaning::Global(_) => (is_table || facts.global(index)?.shape == Cells::Words, false),
        Meaning::Local { shape, .. } => {
            (shape == Cells::Words, shape == Cells::Unknown && !facts.is_used(index, &[Use::ByteIndexed]))
        }
        _ => (is_table, statement.mode == Mode::StackDeferredIndexed),
    };
    (x.parity == Parity::Odd && is_words || x.parity == Parity::Either && (is_words || may_be_words)).then_some(())?;
    let what = if is_table { "an entry of the jump table" } else { "an element" };
    let message = format!("X counts bytes, but has not been doubled, so it lands in the middle of {what}");
    let is_loaded = x.writer.is_some() && x.writer == x.origin && !x.is_spent;
    let suspect =
        facts.warn(index, Kind::UnscaledIndex, message).related(facts, x.writer, "X is set here").about_symbol(facts);
    Some(
        suspect
            .help("a word takes 2 bytes: double X with ASLX, or step it by 2")
            .fix(is_loaded.then(|| facts.program.insert_before(statement, "ASLX", ""))),
    )
}

fn outside(facts: &Facts, index: usize) -> Option<Suspect> {
    let x = facts.values.before(index, Register::X);
    let size = match facts.flow.meanings[index] {
        Meaning::Global(_) => facts.global(index)?.reach?.len,
        Meaning::Local { shape, len } if shape.are_several() && facts.at(index).mode == Mode::StackIndexed => len,
        _ => return None,
    };
    let (offset, width) = (x.constant?, facts.operation(index).width().bytes());
    (!Extent::new(Default::default(), size).covers(Extent::new(crate::isa::Address(offset), width))).then_some(())?;
    let message = format!(
        "with X = {}, this reaches outside `{}`, which has only {}",
        offset as i16,
        facts.operand(index),
        count(size, "byte")
    );
    let suspect =
        facts.warn(index, Kind::OutOfBounds, message).defined(facts).related(facts, x.writer, "X is set here");
    Some(suspect.help("X counts bytes from 0, and a word takes 2").about_symbol(facts).about(x.origin.map(Topic::Line)))
}

fn too_small(facts: &Facts, call: usize) -> Option<Suspect> {
    let ty = facts.program.tags.allocations.get(&facts.at(call).address())?;
    let a = facts.values.before(call, Register::A);
    let asked = a.constant.filter(|&asked| u32::from(asked) < ty.size)?;
    let message = format!("malloc is asked for {}, but the trace tags describe {}", count(asked, "byte"), ty.size);
    Some(
        facts
            .warn(call, Kind::OutOfBounds, message)
            .related(facts, a.writer, "the size is set here")
            .help("put the whole object's size in A"),
    )
}
