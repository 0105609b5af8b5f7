//! A word that is stored or read by halves, where no name or tag says that it is one.

use std::collections::HashMap;

use super::widths::other_width;
use super::{Facts, Suspect, Topic};
use crate::asm::Dot;
use crate::isa::{Address, Mode, Operation, Trap, Width};
use crate::lint::Kind;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    let moves_data = |&index: &usize| {
        !facts.operation(index).jumps()
            && facts.operation(index) != Operation::Trap(Trap::StringOutput)
    };
    let direct = || {
        facts
            .instructions()
            .filter(moves_data)
            .filter(|&index| facts.at(index).mode == Mode::Direct)
    };
    let key = |index: usize| {
        (
            facts.at(index).target(),
            facts.operation(index).width(),
            facts.operation(index).stores(),
        )
    };
    let mut first = Firsts(HashMap::new());
    direct().for_each(|index| _ = first.0.entry(key(index)).or_insert(index));
    let numbered = direct().filter(|&index| facts.at(index).symbol().is_none());
    found.extend(numbered.filter_map(|index| by_number(facts, index, &first)));
    found.extend(
        facts
            .instructions()
            .filter(moves_data)
            .filter_map(|index| of_argument(facts, index)),
    );
}

/// The first instruction that reaches each address at each width, to read or to store.
struct Firsts(HashMap<(Address, Width, bool), usize>);

impl Firsts {
    fn read(&self, address: Address, width: Width) -> Option<usize> {
        self.0.get(&(address, width, false)).copied()
    }

    fn store(&self, address: Address, width: Width) -> Option<usize> {
        self.0.get(&(address, width, true)).copied()
    }
}

fn by_number(facts: &Facts, index: usize, first: &Firsts) -> Option<Suspect> {
    let (address, operation) = (facts.at(index).target(), facts.operation(index));
    let line = facts
        .program
        .statement_at(address)
        .filter(|it| it.address() == address && !it.is_instruction());
    let is_word = line.is_some_and(|it| it.extent.len == 2 && !it.is(Dot::Ascii));
    let is_low_half_used = first
        .read(address + 1, Width::Byte)
        .or(first.store(address + 1, Width::Byte))
        .is_some();
    let (message, other, what) = match (operation.width(), operation.stores()) {
        (Width::Byte, true) if !is_low_half_used && first.store(address, Width::Word).is_none() => {
            (
                format!("this stores a byte in the high half of the word at {address}"),
                first
                    .read(address, Width::Word)
                    .filter(|_| !facts.map.is_port(address))?,
                "it is read as a word here",
            )
        }
        (Width::Byte, false)
            if is_word && !is_low_half_used && first.store(address, Width::Byte).is_none() =>
        {
            (
                format!(
                    "this reads only the high byte of the word at {address}, which is 0 for any number below 256"
                ),
                first.store(address, Width::Word).or_else(|| {
                    facts.program.index_at(address).filter(|&at| {
                        (1..0x100).contains(&facts.at(at).value) && facts.at(at).is(Dot::Word)
                    })
                })?,
                "the word comes from here",
            )
        }
        (Width::Word, _) if line.is_some_and(|it| it.extent.len == 1) => {
            let next = facts.program.index_at(address + 1);
            let is_apart = next
                .is_none_or(|at| facts.at(at).is_instruction() || facts.at(at).is(Dot::Ascii))
                || first.store(address + 1, Width::Word).is_some()
                || first.store(address, Width::Byte).is_some()
                    && facts.flow.graph.nodes[index]
                        .next
                        .is_some_and(|at| facts.prints(at));
            let byte = facts.program.index_at(address).filter(|_| is_apart)?;
            (
                format!("{address} is a single byte, but this instruction moves a word"),
                byte,
                "the byte",
            )
        }
        _ => return None,
    };
    let suspect = facts
        .warn(index, Kind::WidthMismatch, message)
        .related(facts, other, what);
    Some(
        suspect
            .help("use the same width to store and to read; the low byte of a word is at its second address")
            .fix(other_width(facts, index))
            .about(facts.program.index_at(address).map(Topic::Symbol)),
    )
}

/// Every caller stores a word, and the routine reads a byte of it.
fn of_argument(facts: &Facts, index: usize) -> Option<Suspect> {
    let operation = facts.operation(index);
    (facts.at(index).mode == Mode::Stack
        && operation.width() == Width::Byte
        && !operation.stores())
    .then_some(())?;
    let record = facts.contents.record(facts.contents.variable(index)?)?;
    let is_small_word = |store: usize| {
        facts.operation(store).width() == Width::Word
            && facts
                .input(store)
                .is_some_and(|(_, held)| held.is_small || held.is_byte)
    };
    let store = record
        .arguments
        .iter()
        .take(32)
        .filter_map(|it| it.1)
        .find(|&store| is_small_word(store))?;
    let message = format!(
        "`{}` is the high byte of the word that was passed, which is 0",
        facts.written(index)
    );
    let suspect = facts.warn(index, Kind::WidthMismatch, message).related(
        facts,
        store,
        "a word is stored here",
    );
    Some(
        suspect
            .help("pass a byte with STBA, or read the word with LDWA")
            .about_symbol(facts)
            .about_frame(facts)
            .about(Topic::Line(store)),
    )
}
