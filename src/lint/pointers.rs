//! A number that is followed as a pointer, and a pointer that is taken for what it points at.

use super::{Facts, Suspect, Topic};
use crate::asm::{Dot, Shape};
use crate::flow::contents::{Content, Record, Variable};
use crate::flow::frames::access;
use crate::flow::{Cells, Meaning, Use};
use crate::isa::{Compute, Mode, Operation, Parts, Register, Trap, Width};
use crate::lint::Kind;

/// How many uses or callers of one variable are looked at, and how far a loaded value is followed.
const MOST_LOOKED_AT: usize = 32;
const NEAR: usize = 6;

pub fn find(facts: &Facts, found: &mut Vec<Suspect>) {
    for index in facts
        .instructions()
        .filter(|&index| !facts.operation(index).jumps())
    {
        let contents = &facts.contents;
        let variable = contents.variable(index).or_else(|| contents.cell_of(index));
        let Some(record) = variable.and_then(|variable| contents.record(variable)) else {
            continue;
        };
        let case = Case {
            facts,
            index,
            record,
        };
        let suspect = match facts.at(index).mode {
            Mode::StackIndexed => case.indexed_pointer(),
            Mode::Direct | Mode::Stack => case
                .pointer_as_value()
                .or_else(|| case.address_passed())
                .or_else(|| case.typed_over()),
            _ => case.followed_number().or_else(|| case.number_passed()),
        };
        found.extend(suspect.map(|suspect| {
            suspect
                .about_symbol(facts)
                .about(variable.map(Topic::Variable))
                .about_frame(facts)
        }));
    }
    found.extend(
        facts
            .instructions()
            .filter_map(|index| indexed_global_pointer(facts, index)),
    );
}

/// An instruction, and the variable that it names.
struct Case<'c> {
    facts: &'c Facts<'c>,
    index: usize,
    record: &'c Record,
}

impl Case<'_> {
    fn uses(&self) -> impl Iterator<Item = usize> {
        self.record.uses.iter().copied().take(MOST_LOOKED_AT)
    }

    /// The stores that callers give it its value with, and what each stores.
    fn arguments(&self) -> impl Iterator<Item = (usize, Content)> {
        let stores = self
            .record
            .arguments
            .iter()
            .take(MOST_LOOKED_AT)
            .filter_map(|&(_, store)| store);
        stores.map(|store| (store, self.facts.contents.stored_by(store)))
    }

    /// For a parameter, what it holds when its routine is entered.
    fn content(&self) -> Content {
        let given = self
            .arguments()
            .map(|(_, content)| content)
            .reduce(|one, other| one | other);
        given
            .filter(|_| {
                self.record
                    .arguments
                    .iter()
                    .take(MOST_LOOKED_AT)
                    .all(|it| it.1.is_some())
            })
            .unwrap_or(self.record.content)
    }

    fn first_store(&self) -> Option<usize> {
        let own = self.uses().filter(|&at| {
            self.facts.operation(at).stores() && !self.facts.at(at).mode.is_deferred()
        });
        let stores = self.arguments().map(|(store, _)| store).chain(own);
        stores.min_by_key(|&store| self.facts.contents.stored_by(store) == Content::ZERO)
    }

    /// The instruction whose mode decided what a store stores.
    fn source_of(&self, store: Option<usize>) -> Option<usize> {
        self.facts
            .input(store?)
            .and_then(|(_, held)| held.origin)
            .or(store)
    }

    fn follower(&self) -> Option<usize> {
        self.uses().find(|&at| self.facts.at(at).mode.is_deferred())
    }

    fn indexed_pointer(&self) -> Option<Suspect> {
        let (facts, name) = (self.facts, self.facts.operand(self.index));
        let is_word = facts
            .program
            .tags
            .types
            .get(&name)
            .is_some_and(|ty| matches!(ty.shape, Shape::Scalar(_)) && ty.size == 2);
        let is_pointer =
            self.record.content.is_address() || is_word && !self.record.arguments.is_empty();
        (is_pointer && facts.at(self.index).symbol().is_some() && !is_array(facts, self.index))
            .then_some(())?;
        let message = format!(
            "`{name}` holds the address of an array, but mode `sx` takes it for the array itself"
        );
        let suspect = facts.warn(self.index, Kind::AddressAsValue, message);
        Some(
            suspect
                .related(
                    facts,
                    self.source_of(self.first_store()),
                    "the address comes from here",
                )
                .help(format!("to follow it, write `{name},sfx`"))
                .fix(facts.with_mode(self.index, Mode::StackDeferredIndexed)),
        )
    }

    fn followed_number(&self) -> Option<Suspect> {
        let (facts, name, mode) = (
            self.facts,
            self.facts.operand(self.index),
            self.facts.at(self.index).mode,
        );
        let is_array = mode == Mode::StackDeferredIndexed && is_array(facts, self.index);
        // A memory dump reads its address as a number.
        let dumps = facts.operation(self.index) == Operation::Trap(Trap::HexOutput);
        (is_array || self.record.content.is_number() && !dumps).then_some(())?;
        let (what, meant) = match mode {
            Mode::Indirect => ("holds a number", Some(Mode::Direct)),
            Mode::StackDeferred => ("holds a number", Some(Mode::Stack)),
            _ if is_array => ("is an array", Some(Mode::StackIndexed)),
            _ => ("holds a number", None),
        };
        let message = format!("`{name}` {what}, but mode `{mode}` follows it as an address");
        let help = match meant {
            Some(meant) if self.record.arguments.is_empty() => format!("write `{name},{meant}`"),
            Some(meant) => format!("write `{name},{meant}`, or pass the variable's address"),
            None => {
                "pass the array's address: by mode `i` for a global, by MOVSPA and ADDA for a local"
                    .into()
            }
        };
        let store = self.first_store().filter(|_| !is_array);
        Some(
            facts
                .warn(self.index, Kind::ConstantAsAddress, message)
                .related(facts, self.source_of(store), "the number comes from here")
                .about(self.source_of(store).map(Topic::Line))
                .help(help)
                .fix(
                    meant
                        .filter(|_| self.record.arguments.is_empty())
                        .and_then(|it| facts.with_mode(self.index, it)),
                ),
        )
    }

    /// A caller passes a value where its routine takes an address.
    fn number_passed(&self) -> Option<Suspect> {
        let facts = self.facts;
        (self.follower() == Some(self.index)).then_some(())?;
        let is_value = |&(store, content): &(usize, Content)| {
            let load = self
                .source_of(Some(store))
                .filter(|&load| facts.at(load).mode != Mode::Immediate);
            content != Content::ZERO && content.is_number()
                || load.is_some_and(|load| is_no_pointer(facts, load))
        };
        let load = self.source_of(Some(self.arguments().find(is_value)?.0))?;
        let message = format!(
            "this passes a value, but the routine follows `{}` as an address",
            facts.operand(self.index)
        );
        let suspect = facts.warn(load, Kind::ConstantAsAddress, message).related(
            facts,
            self.index,
            "followed here",
        );
        Some(
            suspect
                .help("pass the address: by mode `i` for a global, by MOVSPA and ADDA for a local")
                .fix(
                    facts
                        .global(load)
                        .and_then(|_| facts.with_mode(load, Mode::Immediate)),
                ),
        )
    }

    /// A caller passes an address where its routine takes a value.
    fn address_passed(&self) -> Option<Suspect> {
        let facts = self.facts;
        (self.follower().is_none() && self.takes_value(Content::OF_SCALAR)).then_some(())?;
        let load = self.source_of(Some(
            self.arguments()
                .find(|&(_, content)| content.is_within(Content::OF_SCALAR))?
                .0,
        ))?;
        let message = format!(
            "this passes an address, but the routine takes `{}` for a number",
            facts.operand(self.index)
        );
        let suspect =
            facts
                .warn(load, Kind::AddressAsValue, message)
                .related(facts, self.index, "used here");
        Some(
            suspect.help("pass the value").fix(
                facts
                    .global(load)
                    .and_then(|_| facts.with_mode(load, Mode::Direct)),
            ),
        )
    }

    fn pointer_as_value(&self) -> Option<Suspect> {
        let (facts, content, name) = (self.facts, self.content(), self.facts.operand(self.index));
        (content.is_address() && (self.takes_value(content) || self.is_overwritten(content)))
            .then_some(())?;
        let meant = if facts.at(self.index).mode == Mode::Direct {
            Mode::Indirect
        } else {
            Mode::StackDeferred
        };
        let (source, is_printed) = (
            self.source_of(self.first_store()),
            facts.operation(self.index) == Operation::Trap(Trap::DecimalOutput),
        );
        // Where nothing follows the pointer, the fault may as well lie where it was made.
        if let Some(load) =
            source.filter(|&at| self.follower().is_none() && facts.global(at).is_some())
            && content.is_within(Content::OF_SCALAR | Content::ZERO)
            && !facts.operation(self.index).stores()
            && self
                .uses()
                .all(|at| self.record.arguments.is_empty() || !facts.operation(at).stores())
        {
            let global = facts.operand(load);
            let message = format!(
                "`{global},i` is the address of `{global}`, but `{name}` is used as a number"
            );
            let suspect = facts.warn(load, Kind::AddressAsValue, message).related(
                facts,
                self.index,
                "used here",
            );
            let help = format!(
                "for its value, write `{global},d`; or follow the address with `{name},{meant}`"
            );
            return Some(suspect.help(help).fix(facts.with_mode(load, Mode::Direct)));
        }
        let message = format!(
            "`{name}` holds an address, so `{}` is not what it points at",
            facts.written(self.index)
        );
        let suspect = facts.warn(self.index, Kind::AddressAsValue, message);
        Some(
            suspect
                .related(facts, source, "the address comes from here")
                .help(format!("to follow it, write `{name},{meant}`"))
                .fix(facts.with_mode(self.index, meant))
                .only_a_hint_if(
                    is_printed && self.record.arguments.is_empty() && self.follower().is_none(),
                ),
        )
    }

    /// Whether the instruction does with its operand what makes no sense for an address.
    fn takes_value(&self, content: Content) -> bool {
        let (facts, is_scalar) = (self.facts, content.is_within(Content::OF_SCALAR));
        let has_number = |register: Register| {
            facts
                .contents
                .in_register(self.index, register)
                .is_within(Content::NUMBER)
        };
        match facts.operation(self.index) {
            Operation::Trap(trap) => matches!(trap, Trap::DecimalOutput | Trap::StringOutput),
            Operation::Compute(Compute::LoadByte | Compute::CompareByte, _) => true,
            Operation::Compute(Compute::CompareWord, register) => has_number(register),
            Operation::Compute(Compute::Add | Compute::Subtract, register) => {
                let origin = facts.values.before(self.index, register).origin;
                let is_whole =
                    |at: usize| matches!(facts.at(at).mode, Mode::Indirect | Mode::StackDeferred);
                let is_like_others =
                    origin.is_some_and(is_whole) && self.follower().is_some_and(is_whole);
                is_like_others
                    || is_scalar
                        && !facts
                            .contents
                            .in_register(self.index, register)
                            .is_address()
            }
            Operation::Compute(Compute::LoadWord, register) => {
                self.is_computed_with(register, is_scalar)
            }
            _ => false,
        }
    }

    fn is_computed_with(&self, register: Register, is_scalar: bool) -> bool {
        let facts = self.facts;
        let touches = |&at: &usize| {
            let effects = facts
                .flow
                .liveness
                .own(facts.program, &facts.flow.graph, at);
            (effects.reads | effects.changes).meets(Parts::whole(register))
        };
        let Some(next) = facts
            .flow
            .graph
            .straight_after(self.index)
            .take(NEAR)
            .find(touches)
        else {
            return false;
        };
        let is_same = facts.contents.variable(next) == facts.contents.variable(self.index);
        match facts.operation(next) {
            Operation::Compute(Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate, on) => {
                on == register
            }
            Operation::Compute(Compute::CompareWord, on) if on == register => {
                facts.contents.of_operand(next).is_within(Content::NUMBER)
                    && facts.at(next).value != u16::MAX
                    || is_scalar && facts.at(next).mode.is_deferred()
            }
            // A step of 2 may walk over separately named cells.
            Operation::Compute(Compute::Add | Compute::Subtract, on) if on == register => {
                let is_step = facts.at(next).mode == Mode::Immediate && facts.at(next).value == 2;
                is_scalar && (!is_step || self.follower().is_none() && register == Register::A)
            }
            Operation::Store(on, _) if on == register && facts.at(next).mode.is_deferred() => {
                is_scalar && (is_same || facts.at(next).mode == Mode::StackDeferred)
            }
            Operation::Store(on, Width::Word) if on == register => {
                is_scalar && facts.contents.is_named_as_number(next)
            }
            _ => false,
        }
    }

    /// Whether some caller takes a result from this parameter's cell.
    fn is_read_back(&self) -> bool {
        let (facts, flow) = (self.facts, self.facts.flow);
        let position = |at: usize| {
            access(facts.program, &flow.depths, at)
                .filter(|it| !it.writes)
                .map(|it| it.position)
        };
        self.record
            .arguments
            .iter()
            .take(MOST_LOOKED_AT)
            .any(|&(call, store)| {
                let cell = store
                    .and_then(|store| access(facts.program, &flow.depths, store))
                    .map(|it| it.position);
                let after = flow
                    .graph
                    .straight_after(call)
                    .take(NEAR)
                    .take_while(|&at| !flow.graph.nodes[at].is_call);
                after
                    .map(position)
                    .any(|read| read.is_some() && read == cell)
            })
    }

    /// The user's number replaces an address that the program has stored.
    fn typed_over(&self) -> Option<Suspect> {
        let facts = self.facts;
        let is_same_name = |&at: &usize| {
            facts
                .at(at)
                .definition()
                .is_some_and(|it| Some(it) == facts.at(self.index).definition())
        };
        let is_typed = |at: usize| facts.operation(at) == Operation::Trap(Trap::DecimalInput);
        let follower = self
            .follower()
            .filter(|at| is_typed(self.index) && is_same_name(at))?;
        let store = self.uses().filter(is_same_name).find(|&at| {
            at < self.index
                && facts.at(at).mode == facts.at(self.index).mode
                && facts.operation(at).stores()
                && !facts.contents.stored_by(at).is_number()
        })?;
        let (name, meant) = (facts.operand(self.index), facts.at(follower).mode);
        let message =
            format!("`{name}` holds an address, which this replaces with the number that is typed");
        let suspect = facts
            .warn(self.index, Kind::AddressAsValue, message)
            .related(facts, store, "the address is stored here");
        Some(
            suspect
                .help(format!("to follow it, write `{name},{meant}`"))
                .fix(facts.with_mode(self.index, meant)),
        )
    }

    /// Whether a number replaces the address that a routine was given.
    fn is_overwritten(&self, content: Content) -> bool {
        let facts = self.facts;
        let stored = facts.contents.stored_by(self.index);
        let is_value = stored.is_number() || content == Content::OF_NUMBER && !stored.is_address();
        !self.record.arguments.is_empty()
            && facts.operation(self.index).stores()
            && is_value
            && !self.is_read_back()
    }
}

fn is_array(facts: &Facts, index: usize) -> bool {
    matches!(facts.flow.meanings[index], Meaning::Local { shape, len } if shape.are_several() && len > 2)
        && facts
            .contents
            .cell_of(index)
            .is_some_and(|cell| matches!(cell, Variable::Stack { position: ..0, .. }))
}

fn is_number(facts: &Facts, load: usize) -> bool {
    facts.contents.is_named_as_number(load) && !facts.contents.of_operand(load).is_address()
}

/// Whether a load takes the first element of an array or a string, or a cell that the user types.
fn is_no_pointer(facts: &Facts, load: usize) -> bool {
    let is_text = |first: usize| facts.at(first).is(Dot::Ascii);
    match facts.at(load).mode {
        Mode::Direct => facts.global(load).is_some_and(|it| {
            is_text(it.first)
                || it.extent.len > 2
                    && !facts.at(it.first).is(Dot::Addrss)
                    && it.shape != Cells::Fields
                || is_number(facts, load)
        }),
        Mode::Stack => is_array(facts, load) || is_number(facts, load),
        _ => false,
    }
}

/// There is no mode that follows a global pointer and then indexes.
fn indexed_global_pointer(facts: &Facts, index: usize) -> Option<Suspect> {
    let object = facts
        .global(index)
        .filter(|it| facts.at(index).mode == Mode::Indexed && it.extent.len == 2)?;
    let store = facts
        .first_use(index, Use::WordWritten)
        .filter(|_| object.reach == Some(object.extent))?;
    facts
        .contents
        .stored_by(store)
        .is_within(Content::OF_MANY)
        .then_some(())?;
    let name = facts.operand(index);
    let message = format!(
        "`{name}` holds the address of an array, but mode `x` takes it for the array itself"
    );
    let suspect = facts.warn(index, Kind::AddressAsValue, message).related(
        facts,
        store,
        "the address is stored here",
    );
    Some(
        suspect
            .help(format!("add `{name},d` to X, and use `0,x`"))
            .about_symbol(facts),
    )
}
