//! A number that is followed as a pointer, and a pointer that is indexed as if it were its array.

use super::Lint;
use crate::asm::{Dot, Shape, Type};
use crate::flow::contents::Content;
use crate::flow::{Cells, Use};
use crate::isa::{Mode, Trap};
use crate::lint::Kind;
use crate::lint::facts::{Line, WordVariable};
use crate::lint::suspect::{Suspect, Topic};

pub const LINTS: &[Lint] = &[
    Lint::Instruction(indexed_pointer),
    Lint::Instruction(indexed_global_pointer),
    Lint::Instruction(followed_array),
    Lint::Instruction(followed_number),
    Lint::Instruction(number_passed),
];

const HOW_TO_PASS: &str = "by mode `i` for a global, by MOVSPA and ADDA for a local";

/// Once a variable is known to be misused, its other uses and its frame follow from that.
pub fn covering(suspect: Suspect, variable: WordVariable) -> Suspect {
    suspect
        .covers_symbol()
        .covers(Topic::Variable(variable.id))
        .covers_frame()
}

/// A variable that holds an array's address is indexed as if it were the array.
///
/// ```pep
/// list: .EQUATE 2      ;parameter #2h
///       LDWA list,sx   ;should be list,sfx
/// ```
///
/// Quiet for a local array, which is rightly indexed by `sx`, whatever its first element holds.
fn indexed_pointer(at: Line) -> Option<Suspect> {
    if at.mode() != Mode::StackIndexed || !at.is_named() || is_local_array(at) {
        return None;
    }
    let variable = at.variable()?;
    let is_tagged_as_word = at
        .offset_type()
        .is_some_and(|ty| matches!(ty.shape, Shape::Scalar(_)) && ty.size == 2);
    let is_pointer =
        variable.content().is_address() || is_tagged_as_word && variable.is_parameter();
    if !is_pointer {
        return None;
    }

    let name = at.operand();
    let message = format!(
        "`{name}` holds the address of an array, but mode `sx` takes it for the array itself"
    );
    let source = variable.telling_store().map(Line::value_source);
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .related(source, "the address comes from here")
        .help(format!("to follow it, write `{name},sfx`"))
        .fix(at.with_mode(Mode::StackDeferredIndexed));
    Some(covering(suspect, variable))
}

/// A global that holds an array's address is indexed. No mode follows a global and then indexes.
///
/// ```pep
///       STWX list,d    ;the address from malloc
///       LDWA list,x    ;should add list,d to X, and use 0,x
/// list: .BLOCK 2
/// ```
///
/// Quiet if the global may be the first cell of a table.
fn indexed_global_pointer(at: Line) -> Option<Suspect> {
    let global = at.global()?;
    // A jump has no mode `n`, so this is how it follows a pointer.
    if at.jumps() {
        return None;
    }
    if at.mode() != Mode::Indexed || global.size() != 2 || !global.stands_alone() {
        return None;
    }
    let store = at.first_use(Use::WordWritten)?;
    if !store.stored_content().is_within(Content::ADDRESS_OF_MANY) {
        return None;
    }

    let name = at.operand();
    let message = format!(
        "`{name}` holds the address of an array, but mode `x` takes it for the array itself"
    );
    let suspect = Suspect::warning(at, Kind::AddressAsValue, message)
        .related(store, "the address is stored here")
        .help(format!("add `{name},d` to X, and use `0,x`"))
        .covers_symbol();
    Some(suspect)
}

/// An array on the stack is followed as if it held the address of one.
///
/// ```pep
/// list: .EQUATE 0      ;local #2d4a
///       DECI list,sfx  ;should be list,sx
/// ```
fn followed_array(at: Line) -> Option<Suspect> {
    if at.mode() != Mode::StackDeferredIndexed || !is_local_array(at) {
        return None;
    }

    let name = at.operand();
    let message = format!("`{name}` is an array, but mode `sfx` follows it as an address");
    let suspect = Suspect::warning(at, Kind::ConstantAsAddress, message)
        .with_definition(at)
        .help(format!("write `{name},sx`"))
        .fix(at.with_mode(Mode::StackIndexed));
    Some(covering(suspect, at.variable()?))
}

/// A variable that is only ever given numbers is followed as a pointer.
///
/// ```pep
/// DECI n,d
/// DECO n,n             ;should be n,d
/// ```
///
/// Quiet for HEXO, since a memory dump reads its address as a number.
fn followed_number(at: Line) -> Option<Suspect> {
    if !at.mode().is_deferred() || at.is_trap(Trap::HexOutput) {
        return None;
    }
    let variable = at.variable().filter(|it| it.content().is_number())?;

    let (name, mode) = (at.operand(), at.mode());
    let meant = match mode {
        Mode::Indirect => Some(Mode::Direct),
        Mode::StackDeferred => Some(Mode::Stack),
        _ => None,
    };
    let help = match meant {
        Some(meant) if variable.is_parameter() => {
            format!("write `{name},{meant}`, or pass the variable's address")
        }
        Some(meant) => format!("write `{name},{meant}`"),
        None if variable.is_parameter() => format!("pass the array's address: {HOW_TO_PASS}"),
        None => format!("store the array's address in it: {HOW_TO_PASS}"),
    };

    // For a parameter, the caller may as well be wrong.
    let fix = meant.and_then(|meant| at.with_mode(meant));
    let source = variable.telling_store().map(Line::value_source);
    let cell = at.variable_name();
    let message = format!("{cell} holds a number, but mode `{mode}` follows it as an address");
    let suspect = Suspect::warning(at, Kind::ConstantAsAddress, message)
        .related(source, "the number comes from here")
        .help(help)
        .fix_if(!variable.is_parameter(), fix)
        .covers_line(source);
    Some(covering(suspect, variable))
}

/// One caller passes a value where its routine takes an address.
///
/// ```pep
///       LDWA total,d   ;should be total,i
///       STWA -2,s
///       SUBSP 2,i
///       CALL show
/// show: DECO 2,sf
/// ```
///
/// Quiet for 0, which is the pointer to nothing.
fn number_passed(at: Line) -> Option<Suspect> {
    if !at.mode().is_deferred() {
        return None;
    }
    let variable = at.variable().filter(|it| it.follower() == Some(at))?;
    let store = variable.argument_stores().find(|&it| passes_value(it))?;

    let load = store.value_source();
    let is_global = load.global().is_some() && load.mode() == Mode::Direct;
    let cell = at.variable_name();
    let message = format!("this passes a value, but the routine follows {cell} as an address");
    let suspect = Suspect::warning(load, Kind::ConstantAsAddress, message)
        .related(at, "followed here")
        .help(format!("pass the address: {HOW_TO_PASS}"))
        .fix_if(is_global, load.with_mode(Mode::Immediate));
    Some(covering(suspect, variable))
}

fn passes_value(store: Line) -> bool {
    let content = store.stored_content();
    if content != Content::ZERO && content.is_number() {
        return true;
    }

    // The first element of an array or a text is no pointer, and nor is what the user types.
    let load = store.value_source();
    let is_number = || load.is_named_as_number() && !load.operand_content().is_address();
    match (load.mode(), load.global()) {
        (Mode::Direct, Some(global)) => {
            let is_array =
                global.size() > 2 && !global.first.is(Dot::Addrss) && global.shape != Cells::Fields;
            global.is_text() || is_array || is_number()
        }
        (Mode::Stack, _) => is_local_array(load) || is_number(),
        _ => false,
    }
}

/// Whether trace tags make the operand an array or a struct, and it is among the routine's own
/// locals.
fn is_local_array(at: Line) -> bool {
    let is_array = |ty: &Type| Cells::of(ty).are_several() && ty.size > 2;
    at.offset_type().is_some_and(is_array) && at.access().is_some_and(|it| it.position < 0)
}
