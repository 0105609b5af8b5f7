//! A pointer that is taken for what it points at.

use super::Lint;
use super::pointers::covering;
use crate::flow::contents::Content;
use crate::isa::{Compute, Mode, Operation, Parts, Register, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Line, WordVariable};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(pointer_as_value),
    Lint::Instruction(address_passed),
    Lint::Instruction(pointer_typed_over),
];

/// How far a loaded value is followed, and how soon after a CALL its result is read.
const NEAR: usize = 6;

/// -1, which a pointer may be compared with as a mark.
const END_MARK: u16 = u16::MAX;

/// The variable that an instruction reads or writes itself, rather than follows or indexes.
fn plain_variable(at: Line) -> Option<WordVariable> {
    if !matches!(at.mode(), Mode::Direct | Mode::Stack) {
        return None;
    }
    at.variable()
}

/// A variable that only holds addresses is computed with, printed, or given a number.
///
/// ```pep
/// double: LDWA where,s ;should be where,sf
///         ASLA
///         STWA where,sf
/// ```
///
/// Quiet for what is done with pointers: they are copied, compared with each other, and stepped
/// along an array. Only a hint if one that is never followed is printed.
fn pointer_as_value(at: Line) -> Option<Suspect> {
    let variable = plain_variable(at)?;
    let content = content_on_entry(variable);
    let is_followed_parameter =
        variable.is_parameter() && variable.follower().is_some() && !content.is_number();
    let prints_pointer = is_followed_parameter
        && at.is_trap(Trap::DecimalOutput)
        && variable.stores().next().is_none();
    if !content.is_address() && !prints_pointer {
        return None;
    }
    if !takes_value(at, variable, content) && !is_overwritten(at, variable, content) {
        return None;
    }

    let meant = match at.mode() {
        Mode::Direct => Mode::Indirect,
        _ => Mode::StackDeferred,
    };
    let (name, cell) = (at.operand(), at.variable_name());
    let source = variable.telling_store().map(Line::value_source);
    if let Some(load) = source.filter(|&load| may_be_the_fault(load, at, variable, content)) {
        let global = load.operand();
        let message =
            format!("`{global},i` is the address of `{global}`, but {cell} is used as a number");
        let suspect = Suspect::warning(load, Kind::AddressAsValue, message)
            .related(at, "used here")
            .help(format!(
                "for its value, write `{global},d`; or follow the address with `{name},{meant}`"
            ))
            .fix(load.with_mode(Mode::Direct));
        return Some(covering(suspect, variable));
    }

    let is_only_shown = at.is_trap(Trap::DecimalOutput)
        && !variable.is_parameter()
        && variable.follower().is_none();
    let operand = at.written();
    let message = format!("{cell} holds an address, so `{operand}` is not what it points at");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .related(source, "the address comes from here")
        .help(format!("to follow it, write `{name},{meant}`"))
        .fix(at.with_mode(meant))
        .only_a_hint_if(is_only_shown);
    Some(covering(suspect, variable))
}

/// For a parameter, what its callers give it. For another variable, all that is stored in it.
fn content_on_entry(variable: WordVariable) -> Content {
    if variable.arguments().any(|it| it.store.is_none()) {
        return variable.content();
    }

    let given = variable.argument_stores().map(Line::stored_content);
    given
        .reduce(|one, other| one | other)
        .unwrap_or(variable.content())
}

/// Where nothing follows the pointer, or stores a result in it, the fault may as well be that an
/// address was taken.
fn may_be_the_fault(load: Line, at: Line, variable: WordVariable, content: Content) -> bool {
    let takes_address = load.global().is_some() && load.mode() == Mode::Immediate;
    let is_given_result = variable.is_parameter() && variable.uses().any(Line::stores);
    takes_address
        && content.is_within(Content::OF_SCALAR | Content::ZERO)
        && variable.follower().is_none()
        && !at.stores()
        && !is_given_result
}

/// One caller passes an address where its routine takes a value.
///
/// ```pep
///       LDWA total,i   ;should be total,d
///       STWA -2,s
///       SUBSP 2,i
///       CALL show
/// show: DECO 2,s
/// ```
///
/// Quiet if the routine follows the parameter anywhere.
fn address_passed(at: Line) -> Option<Suspect> {
    let variable = plain_variable(at).filter(|it| it.is_parameter())?;
    if variable.follower().is_some() || !takes_value(at, variable, Content::OF_SCALAR) {
        return None;
    }
    let mut stores = variable.argument_stores();
    let store = stores.find(|it| it.stored_content().is_within(Content::OF_SCALAR))?;

    let load = store.value_source();
    let is_global = load.global().is_some() && load.mode() == Mode::Immediate;
    let cell = at.variable_name();
    let message = format!("this passes an address, but the routine takes {cell} for a number");
    let suspect = Suspect::warning(load, Kind::AddressAsValue, message)
        .related(at, "used here")
        .help("pass the value")
        .fix_if(is_global, load.with_mode(Mode::Direct));
    Some(covering(suspect, variable))
}

/// Whether `at` does with its operand what makes no sense for an address of this sort.
fn takes_value(at: Line, variable: WordVariable, content: Content) -> bool {
    // The address of one cell cannot be stepped or indexed.
    let is_of_scalar = content.is_within(Content::OF_SCALAR);
    let follows = |line: Line| matches!(line.mode(), Mode::Indirect | Mode::StackDeferred);

    match at.operation() {
        Operation::Trap(trap) => matches!(trap, Trap::DecimalOutput | Trap::StringOutput),
        Operation::Compute(Compute::LoadByte | Compute::CompareByte, _) => true,
        Operation::Compute(Compute::CompareWord, register) => {
            at.register_content(register).is_within(Content::NUMBER)
        }
        Operation::Compute(Compute::Add | Compute::Subtract, register) => {
            // It is added to what another pointer points at, and is itself followed elsewhere.
            let is_odd_one_out = at.held(register).origin.is_some_and(follows)
                && variable.follower().is_some_and(follows);
            is_odd_one_out || is_of_scalar && !at.register_content(register).is_address()
        }
        Operation::Compute(Compute::LoadWord, register) => {
            is_loaded_as_number(at, register, variable, is_of_scalar)
        }
        _ => false,
    }
}

/// Whether the next instruction that touches the register treats it as a number.
fn is_loaded_as_number(
    load: Line,
    register: Register,
    variable: WordVariable,
    is_of_scalar: bool,
) -> bool {
    let touches = |it: &Line| (it.reads() | it.changes()).meets(Parts::whole(register));
    let next = load.after().take(NEAR).find(touches);
    let Some(next) = next.filter(|it| it.register() == Some(register)) else {
        return false;
    };

    match next.operation() {
        Operation::Compute(Compute::ShiftLeft | Compute::ShiftRight | Compute::Negate, _) => true,
        Operation::Compute(Compute::CompareWord, _) => {
            let is_number =
                next.operand_content().is_within(Content::NUMBER) && next.value() != END_MARK;
            is_number || is_of_scalar && next.mode().is_deferred()
        }
        Operation::Compute(Compute::Add | Compute::Subtract, _) => {
            // A step of 2 may walk over cells that have a name each.
            let may_walk = variable.follower().is_some() || register == Register::X;
            is_of_scalar && !(may_walk && next.immediate() == Some(2))
        }
        Operation::Store(..) if next.mode().is_deferred() => {
            is_of_scalar && (next.has_same_variable(load) || next.mode() == Mode::StackDeferred)
        }
        _ => is_of_scalar && next.stores_word_of(register) && next.is_named_as_number(),
    }
}

/// Whether a number replaces the address that a routine was given, and no caller takes it as a
/// result.
fn is_overwritten(at: Line, variable: WordVariable, content: Content) -> bool {
    if !at.stores() || !variable.is_parameter() {
        return false;
    }

    let stored = at.stored_content();
    let is_number = stored.is_number() || content == Content::OF_NUMBER && !stored.is_address();
    is_number && !is_read_back(variable)
}

fn is_read_back(parameter: WordVariable) -> bool {
    parameter.arguments().any(|argument| {
        let Some(cell) = argument.store.and_then(Line::access) else {
            return false;
        };
        let after = argument.call.after().take(NEAR);
        after
            .take_while(|line| !line.is_call())
            .filter_map(Line::access)
            .any(|it| !it.writes && it.position == cell.position)
    })
}

/// The user's number replaces an address that the program has stored, and goes on to follow.
///
/// ```pep
/// STWX node,d          ;the address from malloc
/// DECI node,d          ;should be node,n
/// DECO node,n
/// ```
fn pointer_typed_over(at: Line) -> Option<Suspect> {
    if !at.is_trap(Trap::DecimalInput) || !at.is_named() {
        return None;
    }
    let variable = plain_variable(at)?;
    let follower = variable.follower().filter(|it| it.name() == at.name())?;

    let mut earlier = variable
        .stores()
        .filter(|&it| it < at && it.name() == at.name());
    let store = earlier.find(|it| it.mode() == at.mode() && !it.stored_content().is_number())?;

    let (name, meant) = (at.operand(), follower.mode());
    let message =
        format!("`{name}` holds an address, which this replaces with the number that is typed");
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .related(store, "the address is stored here")
        .help(format!("to follow it, write `{name},{meant}`"))
        .fix(at.with_mode(meant));
    Some(covering(suspect, variable))
}
