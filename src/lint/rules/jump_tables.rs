//! A jump table whose index was never doubled, wherever the index comes from.

use std::collections::HashSet;

use super::Lint;
use super::indexes::{is_jump_table, unscaled};
use crate::asm::Dot;
use crate::isa::{Compute, Operation, Register, Trap, Width};
use crate::lint::facts::{Holder, Line, Pointee};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[Lint::Instruction(index_never_doubled)];

/// How many instructions and first values one index may be made from.
const MOST_SOURCES: usize = 128;
/// A jump table seldom has more cases than this.
const LARGEST_CASE: u8 = 32;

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
/// path, or if its source is not found in a program that doubles nothing at all.
fn index_never_doubled(at: Line) -> Option<Suspect> {
    if !is_jump_table(at) || at.targets().len() < 2 {
        return None;
    }
    let index = Index::before(at);
    let setter = at.held(Register::X).writer;

    let Some(source) = index.odd_source else {
        let is_doubtful = index.is_unknown && !at.facts.doubles_anything();
        return is_doubtful.then(|| unscaled(at, setter).only_a_hint_if(true));
    };
    let suspect = unscaled(at, setter)
        .related(source, "the number comes from here")
        .only_a_hint_if(index.is_doubled);
    Some(suspect)
}

/// What is known of an index, from the sources that have been found so far.
#[derive(Default)]
struct Index<'f> {
    /// A line that makes it odd, or that may.
    odd_source: Option<Line<'f>>,
    /// On some path it is doubled.
    is_doubled: bool,
    /// On some path its source was not found.
    is_unknown: bool,
    waiting: Vec<Source<'f>>,
}

/// A line that gives a value on the way to the index.
#[derive(Clone, Copy)]
struct Source<'f> {
    line: Line<'f>,
    /// An odd number is added to that value before it becomes the index.
    is_flipped: bool,
}

impl<'f> Index<'f> {
    fn before(jump: Line<'f>) -> Self {
        let mut index = Self::default();
        index.follow(jump, Holder::LowByte(Register::X), false);

        // A counter is met twice, once flipped, which shows that it takes odd values too.
        let mut seen = HashSet::new();
        while let Some(source) = index.waiting.pop() {
            if seen.len() > MOST_SOURCES {
                index.is_unknown = true;
                break;
            }
            if seen.insert((source.line.id(), source.is_flipped)) {
                index.examine(source);
            }
        }
        index
    }

    /// Goes on to whatever has written `holder` before `at`.
    fn follow(&mut self, at: Line<'f>, holder: Holder, is_flipped: bool) {
        let trail = at.last_writers(holder);
        self.is_unknown |= trail.is_cut_short;
        self.wait_for(trail.lines, is_flipped);

        // A register starts as 0.
        if trail.may_be_unset && matches!(holder, Holder::LowByte(_)) && is_flipped {
            self.odd_source.get_or_insert(at);
        }
    }

    fn wait_for(&mut self, lines: impl IntoIterator<Item = Line<'f>>, is_flipped: bool) {
        let sources = lines.into_iter().map(|line| Source { line, is_flipped });
        self.waiting.extend(sources);
    }

    fn examine(&mut self, source: Source<'f>) {
        let Source { line, is_flipped } = source;
        match line.operation() {
            _ if !line.is_instruction() => {
                let low_byte = line.bytes().last().copied();
                self.note_constant(source, low_byte.unwrap_or(0).into());
            }
            Operation::Trap(Trap::DecimalInput) => self.note_any_number(line),
            Operation::Store(register, _) => {
                self.follow(line, Holder::LowByte(register), is_flipped)
            }
            _ if line.loads() => self.examine_load(source),
            Operation::Compute(compute, register) => self.examine_sum(source, compute, register),
            _ => self.is_unknown = true,
        }
    }

    fn note_constant(&mut self, source: Source<'f>, value: u16) {
        if is_odd(value) != source.is_flipped {
            self.odd_source.get_or_insert(source.line);
        }
    }

    fn note_any_number(&mut self, line: Line<'f>) {
        self.odd_source = Some(line);
    }

    fn examine_sum(&mut self, source: Source<'f>, compute: Compute, register: Register) {
        let Source { line, is_flipped } = source;
        let input = Holder::LowByte(register);
        match (compute, line.fixed_operand()) {
            _ if line.doubles() || compute == Compute::RotateLeft => self.is_doubled = true,
            (Compute::And, Some(mask)) if !is_odd(mask) => self.is_doubled = true,
            (Compute::And, Some(_)) | (Compute::Negate, _) => self.follow(line, input, is_flipped),
            (Compute::Or, Some(bits)) if !is_odd(bits) => self.follow(line, input, is_flipped),
            (Compute::Not, _) => self.follow(line, input, !is_flipped),
            (Compute::Add | Compute::Subtract, Some(step)) => {
                self.follow(line, input, is_flipped != is_odd(step));
            }
            _ => self.is_unknown = true,
        }
    }

    fn examine_load(&mut self, source: Source<'f>) {
        let Source { line, is_flipped } = source;
        if line.reads_character() {
            return self.note_any_number(line);
        }
        if let Some(value) = line.immediate() {
            return self.note_constant(source, value);
        }
        if let Some(holder) = line.operand_holder() {
            return self.follow(line, holder, is_flipped);
        }
        let Some(pointer) = line.pointer_holder() else {
            return self.examine_array(source, line.definition());
        };

        let pointers = line.makers(pointer);
        self.is_unknown |= pointers.is_cut_short;
        for maker in pointers.lines {
            let pointee = Pointee::of(maker);
            match pointee.and_then(Pointee::holder) {
                _ if line.mode().uses_index() => {
                    self.examine_array(source, pointee.and_then(Pointee::definition));
                }
                Some(holder) if line.width() == Width::Word => {
                    self.examine_pointee(source, maker, holder);
                }
                _ => self.is_unknown = true,
            }
        }
    }

    /// The variable is taken as it was when its address was, unless the routine stores through the
    /// pointer too.
    fn examine_pointee(&mut self, load: Source<'f>, taken_at: Line<'f>, holder: Holder) {
        let pointer = load.line.variable();
        if pointer.is_some_and(|it| it.uses().any(|at| at.stores() && at.mode().is_deferred())) {
            self.is_unknown = true;
            return;
        }
        self.follow(taken_at, holder, load.is_flipped);
    }

    /// An element may be any that the array is written out with, or that is stored in it by its
    /// name.
    fn examine_array(&mut self, load: Source<'f>, name: Option<Line<'f>>) {
        let Some((name, stores)) = name.and_then(|it| Some((it, it.stores_to_label()?))) else {
            self.is_unknown = true;
            return;
        };
        self.is_unknown |= stores.is_empty() && (name.is(Dot::Block) || name.is(Dot::Equate));
        self.wait_for(stores, load.is_flipped);

        let facts = name.facts;
        let table = facts
            .global_at(name.address())
            .filter(|_| !name.is(Dot::Equate));
        let Some(bytes) = table.and_then(|it| facts.bytes_in(it.extent)) else {
            return;
        };

        // A record may have other fields, which need not be even. So only a table of small numbers
        // counts.
        let size = usize::from(load.line.width().bytes());
        let low_bytes = || bytes.chunks_exact(size).map(|element| element[size - 1]);
        let is_one_sort = bytes.iter().all(|&byte| byte < LARGEST_CASE);
        if !is_one_sort {
            self.is_unknown = true;
        } else if low_bytes().any(|it| it != 0 && is_odd(it.into()) != load.is_flipped) {
            self.odd_source.get_or_insert(name);
        }
    }
}

fn is_odd(number: u16) -> bool {
    number % 2 == 1
}
