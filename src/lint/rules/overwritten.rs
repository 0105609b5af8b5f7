//! A register that does not hold what its user thinks, because printing or a call has changed it.

use super::Lint;
use crate::asm::Dot;
use crate::flow::Use;
use crate::isa::{Compute, Mode, Parts, Register};
use crate::lint::Kind;
use crate::lint::facts::{Held, Line};
use crate::lint::suspect::Suspect;

pub const LINTS: &[Lint] = &[
    Lint::Instruction(|at| held_registers(at).find_map(|held| by_printing(at, held))),
    Lint::Instruction(|at| held_registers(at).find_map(|held| by_call(at, held))),
];

/// How far a loop is followed in either direction, and how many RETs of a routine are looked at.
const LONGEST_LOOP: usize = 64;
const MOST_RETURNS: usize = 64;
/// How soon after the arithmetic its result is stored.
const SOON: usize = 3;
/// A counter of bytes steps by 1, and one of words by 2.
const LARGEST_STEP: u16 = 2;

/// The registers that an instruction reads: the one in its mnemonic, and X if it is indexed.
fn held_registers(at: Line) -> impl Iterator<Item = Held> {
    let index = at.mode().uses_index().then(|| at.held(Register::X));
    at.input().into_iter().chain(index)
}

/// A character is printed through a register, which is then used as if it still held a number.
///
/// ```pep
/// LDBA '.',i
/// STBA charOut,d
/// ADDA 1,i             ;LDWA count,d should come first
/// STWA count,d
/// ```
///
/// Quiet where the character itself may be meant: it is stepped to the next one, or was read in and
/// is tested. Only a hint if it was loaded as a whole word, and goes to a new variable.
fn by_printing(at: Line, held: Held) -> Option<Suspect> {
    let load = held.origin?;
    if !held.was_printed || !held.is_plain_byte() {
        return None;
    }
    let register = held.register;
    let store = store_of_sum(at, register).filter(|it| !it.has_same_operand(load));

    let is_counter =
        store.is_some_and(|it| it.is_used(&[Use::WordRead]) && !it.is_used(&[Use::ByteRead]));
    let is_wrong = if load.mode() == Mode::Immediate {
        // Nobody tests a constant, or stores it with a high byte that is left over.
        let stores_leftover = at.stores_word_of(register) && held.leftover.is_some();
        is_counter || is_tested(at, register) || stores_leftover
    } else {
        is_counter && is_small_step(at)
    };
    if !is_wrong {
        return None;
    }

    let message =
        format!("{register:?} holds the character that was just printed, not what it held before");
    let suspect = Suspect::warning(at, Kind::RegisterOverwritten, message)
        .related(load, format!("this changes {register:?}"))
        .only_a_hint_if(is_widened(load) && store.is_some_and(is_first_use))
        .covers_line(load);
    Some(with_reload(suspect, at, store, register))
}

/// Whether the register is cleared just before a byte is loaded, as it is to make a word of that.
fn is_widened(load: Line) -> bool {
    load.previous().is_some_and(|it| {
        it.does(Compute::LoadWord) && it.register() == load.register() && it.immediate() == Some(0)
    })
}

/// Whether a variable has had no value before this store, so that it is no running count.
fn is_first_use(store: Line) -> bool {
    let is_blank = store.definition().is_some_and(|it| it.is(Dot::Block));
    is_blank
        && store.first_use(Use::WordWritten) == Some(store)
        && store.first_use(Use::WordRead) > Some(store)
}

/// Whether the register is compared at once, or stepped and then tested.
fn is_tested(at: Line, register: Register) -> bool {
    let compares = |line: Line| line.compares() && line.register() == Some(register);
    let is_test = |line: Line| compares(line) || line.is_conditional_branch();
    compares(at) || at.adds_or_subtracts() && at.next().is_some_and(is_test)
}

fn is_small_step(at: Line) -> bool {
    at.adds_or_subtracts() && at.immediate().is_some_and(|step| step <= LARGEST_STEP)
}

/// For an addition or a subtraction, the word store that takes its result.
fn store_of_sum(at: Line, register: Register) -> Option<Line> {
    if !at.adds_or_subtracts() {
        return None;
    }
    let mut soon = at.after().take(SOON);
    let store = soon.find(|it| it.stores_word_of(register))?;
    (store.held(register).writer == Some(at)).then_some(store)
}

/// The variable that the sum is stored in is taken to be the one that it should have started from.
fn with_reload(suspect: Suspect, at: Line, store: Option<Line>, register: Register) -> Suspect {
    let Some(store) = store.filter(|it| !it.has_same_operand(at)) else {
        let help = "keep the value in a variable, and load it again here";
        return suspect.help(help).covers_line(store);
    };

    let (load, operand) = (format!("LDW{register:?}"), store.written());
    suspect
        .help(format!("load it again here, with `{load} {operand}`"))
        .fix(at.insert_before(&load, &operand))
        .covers_line(store)
}

/// A routine changes a register that its caller goes on using.
///
/// ```pep
/// LDWA count,d
/// CALL dot             ;which prints through A
/// ADDA 1,i             ;LDWA count,d should come first
/// STWA count,d
/// ```
///
/// Quiet if the routine reads the register, since it may save it or take it as an argument, and if
/// what it leaves there may be its result.
fn by_call(at: Line, held: Held) -> Option<Suspect> {
    let (call, register) = (held.writer?, held.register);
    let routine = call.callee()?;
    if routine.takes(Parts::low(register)) || routine.is_shared() {
        return None;
    }
    let returns = routine.returns().take(MOST_RETURNS);
    let exits: Vec<Held> = returns.map(|ret| ret.held(register)).collect();
    let changed = exits.iter().find(|it| it.writer.is_some() || it.is_spent)?;

    let store = store_of_sum(at, register);
    let leaves_printed_constant = exits
        .iter()
        .all(|exit| exit.was_printed && exit.origin.is_some_and(|it| it.mode() == Mode::Immediate));
    // What a routine means to give back, it has not used up.
    let is_scratch = exits.iter().all(|exit| exit.is_spent);
    let expects_old_value = continues_sum(call, at, store, register)
        || was_loaded_in_vain(call, register)
        || register == Register::X && at.mode().uses_index() && exits.iter().all(holds_field);

    let is_wrong = leaves_printed_constant
        || is_scratch && expects_old_value
        || is_loop_counter(at, call, register);
    if !is_wrong {
        return None;
    }

    let name = routine.name();
    let message =
        format!("{name} changes {register:?}, so it no longer holds what it did before the CALL");
    let suspect = Suspect::warning(at, Kind::RegisterOverwritten, message)
        .related(call, "the CALL")
        .related(changed.writer, format!("this changes {register:?}"))
        .covers_line(call);
    Some(with_reload(suspect, at, store, register))
}

/// Whether a variable is loaded before `call`, and stepped by `at` and stored back after it.
fn continues_sum(call: Line, at: Line, store: Option<Line>, register: Register) -> bool {
    let (Some(load), Some(store)) = (call.held(register).origin, store) else {
        return false;
    };
    load.has_same_operand(store) && at.mode() == Mode::Immediate
}

/// Clearing a register for nothing is a habit, and shows no intent.
fn was_loaded_in_vain(call: Line, register: Register) -> bool {
    let writer = call.held(register).writer;
    writer.is_some_and(|load| load.is_dead() && load.value() != 0)
}

/// Whether X holds a named constant, as it does to pick a field.
fn holds_field(x: &Held) -> bool {
    x.writer
        .is_some_and(|it| it.mode() == Mode::Immediate && it.is_named())
}

/// Whether a loop round `call` steps a register that was set up before it, and never loads it.
fn is_loop_counter<'f>(at: Line<'f>, call: Line<'f>, register: Register) -> bool {
    let top_of_loop = |end: Line<'f>| {
        let top = end.targets().next().filter(|_| !end.is_call())?;
        top.is_just_above(call, LONGEST_LOOP).then_some(top)
    };
    let mut rest = at.downward().take(LONGEST_LOOP);
    let Some((top, end)) = rest.find_map(|end| Some((top_of_loop(end)?, end))) else {
        return false;
    };

    let sets_up = |from: Line<'f>| {
        let held = from.held(register);
        let is_ready = held.writer.is_some() && !held.is_spent;
        from < top && (from.does_to(Compute::LoadWord, register) || is_ready)
    };
    let on_register = || {
        top.through(end)
            .filter(|it| it.register() == Some(register))
    };
    top.sources().any(sets_up)
        && on_register().any(is_small_step)
        && !on_register().any(Line::loads)
}
