//! Follows an index back to where it comes from, to see whether it is even. The lints are in `indexes`
//! and `jump_tables`.

use std::collections::HashSet;

use crate::asm::Dot;
use crate::isa::{Compute, Operation, Register, Trap, Width};
use crate::lint::facts::{Holder, Line, Pointee};

/// How many instructions and first values one index may be made from.
const MOST_SOURCES: usize = 128;
/// A jump table seldom has more cases than this.
const LARGEST_CASE: u8 = 32;
/// How many sums of two variables may lie within one another.
const MOST_NESTED_SUMS: usize = 2;

/// What is known of an index, from the sources that have been found so far.
#[derive(Default)]
pub struct Index<'f> {
    /// A line that makes it odd, or that may.
    pub odd_source: Option<Line<'f>>,
    /// On some path it is doubled, or may be.
    pub is_doubled: bool,
    /// On some path its source was not found.
    pub is_unknown: bool,
    /// It is a counter that takes odd and even values by turns.
    pub counts_in_ones: bool,
    /// The lines that read it from the input.
    pub inputs: Vec<Line<'f>>,
    /// How many sums the search lies within.
    nesting: usize,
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
    /// Of X, at an instruction that uses it.
    pub fn before(at: Line<'f>) -> Self {
        Self::search(at, Holder::LowByte(Register::X), 0)
    }

    fn search(at: Line<'f>, holder: Holder, nesting: usize) -> Self {
        let mut index = Self {
            nesting,
            ..Self::default()
        };
        index.follow(at, holder, false);

        // A counter is met twice, once flipped, which shows that it takes odd values too.
        let mut seen = HashSet::new();
        while let Some(source) = index.waiting.pop() {
            if seen.len() > MOST_SOURCES {
                index.is_unknown = true;
                break;
            }
            if seen.insert((source.line.id(), source.is_flipped)) {
                index.counts_in_ones |= source.line.immediate() == Some(1)
                    && source.line.adds_or_subtracts()
                    && seen.contains(&(source.line.id(), !source.is_flipped));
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
        self.inputs.push(line);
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
            (Compute::Add | Compute::Subtract, None) => {
                self.examine_terms(line, input, line.operand_holder())
            }
            (Compute::ShiftRight, _) => self.examine_half(line, input),
            _ => self.is_unknown = true,
        }
    }

    /// All that is known of one value that goes into `line`, if all its sources are found.
    fn term(&self, line: Line<'f>, holder: Option<Holder>) -> Option<Self> {
        if self.nesting >= MOST_NESTED_SUMS {
            return None;
        }
        Some(Self::search(line, holder?, self.nesting + 1)).filter(|term| !term.is_unknown)
    }

    /// A sum may be odd if one of its terms is typed in, unless the other is that very number.
    fn examine_terms(&mut self, sum: Line<'f>, input: Holder, operand: Option<Holder>) {
        let (Some(one), Some(other)) = (self.term(sum, Some(input)), self.term(sum, operand))
        else {
            // A loop that adds may be multiplying by 2.
            self.is_doubled |= sum.next().is_some_and(|next| next.leads_to(sum));
            self.is_unknown = true;
            return;
        };

        let is_twice_the_same = one.inputs.iter().any(|it| other.inputs.contains(it));
        self.is_doubled |= is_twice_the_same || one.is_doubled || other.is_doubled;
        match one.inputs.iter().chain(&other.inputs).next() {
            Some(&typed) if !is_twice_the_same => self.note_any_number(typed),
            _ => self.is_unknown = true,
        }
    }

    /// Half of a number that is typed in may be odd.
    fn examine_half(&mut self, shift: Line<'f>, input: Holder) {
        let whole = self.term(shift, Some(input)).filter(|it| !it.is_doubled);
        match whole.and_then(|it| it.inputs.first().copied()) {
            Some(typed) => self.note_any_number(typed),
            None => self.is_unknown = true,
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
            return self.examine_element(source);
        };

        let pointers = line.makers(pointer);
        self.is_unknown |= pointers.is_cut_short;
        for maker in pointers.lines {
            let pointee = Pointee::of(maker);
            match pointee.and_then(Pointee::holder) {
                _ if pointee.is_none() => self.examine_heap(source),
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

    /// For mode `x` or `sx`. An operand that is a number is the offset of a field, or an address.
    fn examine_element(&mut self, load: Source<'f>) {
        if load.line.is_named() {
            return self.examine_array(load, load.line.definition());
        }

        let stores = load.line.stores_to_operand().unwrap_or_default();
        self.is_unknown |= stores.is_empty();
        self.wait_for(stores, load.is_flipped);
    }

    /// A cell that has no name holds what is stored through the same pointer, in the same field.
    fn examine_heap(&mut self, load: Source<'f>) {
        let field = |at: Line| {
            at.held(Register::X)
                .constant
                .filter(|_| at.mode().uses_index())
        };
        let is_alike = |it: &Line| {
            it.stores() && it.mode() == load.line.mode() && field(*it) == field(load.line)
        };
        let uses = load.line.variable().into_iter().flat_map(|it| it.uses());
        let stores: Vec<Line> = uses.filter(is_alike).collect();

        self.is_unknown |= stores.is_empty();
        self.wait_for(stores, load.is_flipped);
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
        // counts, or a text of digits.
        let size = usize::from(load.line.width().bytes());
        let low_bytes = || bytes.chunks_exact(size).map(|element| element[size - 1]);
        let is_digit = |byte: &u8| byte.is_ascii_digit() || *byte == 0;
        let is_one_sort = bytes.iter().all(|&byte| byte < LARGEST_CASE)
            || size == 1 && bytes.iter().all(is_digit);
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
