//! An index that is not in X, is not used, or is not doubled.

use super::Lint;
use super::index_sources::Index;
use crate::flow::values::Parity;
use crate::flow::{Cells, Meaning, Use};
use crate::isa::{Compute, Mode, Parts, Register, Trap, Width};
use crate::lint::Kind;
use crate::lint::facts::Line;
use crate::lint::suspect::{Suspect, Topic};

pub const LINTS: &[Lint] = &[
    Lint::Instruction(index_not_loaded),
    Lint::Instruction(index_not_doubled),
    Lint::Instruction(pointer_as_index),
    Lint::Instruction(index_not_used),
    Lint::Instruction(counter_still_doubled),
];

const X: Parts = Parts::whole(Register::X);

/// How many instructions before its use X is made ready, or is stored as a pointer.
const LONGEST_SETUP: usize = 3;
const LONGEST_POINTER_SETUP: usize = 8;
/// How far after ASLX its element is used, and how far after that the loop steps X.
const LONGEST_USE: usize = 16;
const LONGEST_LOOP: usize = 64;

/// The index is worked out in A, or not at all.
///
/// ```pep
/// LDWA n,d             ;should be LDWX
/// ASLA                 ;should be ASLX
/// DECO list,x
/// ```
///
/// Quiet if A is used, and for an element at X = 0, which a loop may start from.
fn index_not_loaded(at: Line) -> Option<Suspect> {
    if !at.mode().uses_index() {
        return None;
    }
    let x = at.held(Register::X);
    let works_on_a = |line: &Line| {
        line.does_to(Compute::LoadWord, Register::A)
            || line.does_to(Compute::ShiftLeft, Register::A)
    };
    let in_a = at.previous().filter(works_on_a).filter(|it| it.is_dead());
    let doubling = in_a.filter(|it| it.does(Compute::ShiftLeft));

    let was_never_loaded = x.is_untouched() && (in_a.is_some() || at.jumps());
    let is_old_index = x.is_spent && doubling.is_some();
    if !was_never_loaded && !is_old_index {
        return None;
    }

    let help = match at.width() {
        Width::Word => "use LDWX and ASLX",
        Width::Byte => "use LDWX",
    };
    let load = doubling.and_then(|it| it.held(Register::A).origin);
    let mode = at.mode();
    let message = format!("mode `{mode}` adds X, but the index has not been loaded into X");
    let suspect = Suspect::warning(at, Kind::RegisterNotLoaded, message)
        .related(in_a, "this works on A")
        .related(load, "this loads A")
        .help(help)
        .covers(Topic::Unloaded(Register::X));
    Some(suspect)
}

/// X counts elements, but the elements are words.
///
/// ```pep
///       LDWX 1,i       ;ASLX should follow
///       DECO list,x
/// list: .WORD 10
///       .WORD 20
/// ```
///
/// An odd constant may be the offset of a field, so it is blamed only where the elements are known
/// to be words.
pub fn index_not_doubled(at: Line) -> Option<Suspect> {
    if !at.mode().uses_index() || at.width() != Width::Word {
        return None;
    }
    let x = at.held(Register::X);
    let is_wrong = match x.parity {
        Parity::Odd => has_words(at) && !is_constant_tested(at),
        Parity::Either => (has_words(at) || may_have_words(at)) && may_be_odd(at),
        Parity::Unknown => !at.jumps() && has_words(at) && is_number_of_element(at),
        Parity::Even => false,
    };
    if !is_wrong {
        return None;
    }

    let mut rest_of_loop = at.downward().take(LONGEST_LOOP);
    let step = rest_of_loop.find(|&it| x.writer.is_none() && steps_x_by_one(it));
    Some(unscaled(at, x.writer).related(step, "X steps by 1 here"))
}

/// Whether X is a constant that has just been compared, and so may never get as far as `at`.
pub fn is_constant_tested(at: Line) -> bool {
    let x = at.held(Register::X);
    let setup = at.before().take(LONGEST_POINTER_SETUP);
    let mut since_set = setup.take_while(|&it| Some(it) != x.writer);
    x.constant.is_some() && since_set.any(|it| it.does_to(Compute::CompareWord, Register::X))
}

/// A variable that counts in ones somewhere may have been given an even value since.
fn may_be_odd(at: Line) -> bool {
    let index = Index::before(at);
    index.odd_source.is_some() || index.is_unknown && !index.is_doubled
}

/// Whether X is typed in or counted in ones, however far away, and is doubled on no path.
fn is_number_of_element(at: Line) -> bool {
    let index = Index::before(at);
    !index.is_doubled && (index.counts_in_ones || !index.inputs.is_empty())
}

pub fn is_jump_table(at: Line) -> bool {
    at.jumps() && at.mode() == Mode::Indexed && at.targets().len() > 0
}

fn has_words(at: Line) -> bool {
    let shape = match at.meaning() {
        Meaning::Local { shape, .. } => Some(shape),
        _ => at.global().map(|global| global.shape),
    };
    is_jump_table(at) || shape == Some(Cells::Words)
}

/// Whether it is an array on the stack, or behind a pointer, that nothing shows to be one of bytes.
fn may_have_words(at: Line) -> bool {
    match at.meaning() {
        Meaning::Global(_) => false,
        Meaning::Local { shape, .. } => shape == Cells::Unknown && !at.is_used(&[Use::ByteIndexed]),
        _ => at.mode() == Mode::StackDeferredIndexed,
    }
}

pub fn unscaled(at: Line, setter: Option<Line>) -> Suspect {
    let what = if is_jump_table(at) {
        "an entry of the jump table"
    } else {
        "an element"
    };
    let x = at.held(Register::X);
    let help = match x.writer {
        Some(_) => "a word takes 2 bytes: double X with ASLX",
        None => "a word takes 2 bytes: double X with ASLX, or step it by 2",
    };

    // Doubling X would spoil it for whatever else counts with it.
    let counts_on = at
        .after()
        .take(LONGEST_USE)
        .find(|it| (it.reads() | it.changes()).meets(X));
    let is_only_index = !at.is_read_later(X) || counts_on.is_some_and(|it| it.mode().uses_index());
    let stray = stray_doubling(at);
    let is_fresh = x.writer.is_some() && (at.jumps() || x.writer == x.origin && !x.is_spent);

    let message =
        format!("X counts bytes, but has not been doubled, so it may land in the middle of {what}");
    Suspect::warning(at, Kind::UnscaledIndex, message)
        .related(setter, "X is set here")
        .related(stray, "what this doubles is not the index")
        .help(help)
        .fix_if(
            is_fresh && is_only_index && stray.is_none(),
            at.insert_before("ASLX", ""),
        )
        .covers_line(stray)
        .covers_symbol()
}

/// A doubling just before `at` whose result is lost: it is of A, or comes before X is loaded.
fn stray_doubling(at: Line) -> Option<Line> {
    let mut setup = at.before().take(LONGEST_SETUP);
    setup.find(|it| {
        it.does(Compute::ShiftLeft)
            && it
                .register()
                .is_some_and(|register| !it.is_read_later(Parts::low(register)))
    })
}

fn steps_x_by_one(at: Line) -> bool {
    at.adds_or_subtracts() && at.register() == Some(Register::X) && at.immediate() == Some(1)
}

/// X still holds the pointer that mode `sfx` adds it to.
///
/// ```pep
/// CALL malloc
/// STWX node,s
/// DECI node,sfx        ;LDWX with the field should come first
/// ```
fn pointer_as_index(at: Line) -> Option<Suspect> {
    if at.mode() != Mode::StackDeferredIndexed {
        return None;
    }
    let pointer = at.access()?;
    let stores_pointer = |line: &Line| {
        let is_same_cell = line
            .access()
            .is_some_and(|it| it.position == pointer.position);
        line.stores_word_of(Register::X) && line.mode() == Mode::Stack && is_same_cell
    };
    let writer_at = |line: Line| line.held(Register::X).writer.map(Line::id);
    let setup = || at.before().take(LONGEST_POINTER_SETUP);

    let store = match setup().find(stores_pointer) {
        Some(store) if writer_at(at).is_some() && writer_at(at) == writer_at(store) => store,
        Some(_) => return None,
        // The store may come just before a loop, whose first turn then starts with the pointer in
        // X.
        None => {
            let top = setup().last().unwrap_or(at);
            let store = top
                .sources()
                .find(|&from| from < top)
                .filter(stores_pointer)?;
            let is_same = writer_at(at).is_none() || writer_at(at) == writer_at(store);
            if writer_at(at) != writer_at(top) || !is_same {
                return None;
            }
            store
        }
    };

    let name = at.operand();
    let message =
        format!("X still holds the address in `{name}`, and mode `sfx` adds it to itself");
    let suspect = Suspect::warning(at, Kind::RegisterNotLoaded, message)
        .related(store, "X is the pointer here")
        .help("load X with the index, or with the offset of the field");
    Some(suspect)
}

/// X is made ready for an element, and then the mode leaves it out.
///
/// ```pep
/// LDWX n,d
/// ASLX
/// DECO list,d          ;should be list,x
/// ```
///
/// Quiet if anything else reads X, and if X is only cleared.
fn index_not_used(at: Line) -> Option<Suspect> {
    if at.jumps() || at.is_trap(Trap::StringOutput) {
        return None;
    }
    let meant = indexed_mode(at)?;
    let setter = at.held(Register::X).writer?;

    let mut setup = at.before().take(LONGEST_SETUP).take_while(|it| !it.jumps());
    let is_cleared = setter.literal().is_some() && !setter.is_named() && setter.value() == 0;
    if !setup.any(|it| it == setter) || is_cleared || !setter.is_dead() || setter.is_read_later(X) {
        return None;
    }

    let (name, mode) = (at.operand(), at.mode());
    let message = format!("X has been made ready, but mode `{mode}` does not add it");
    let suspect = Suspect::warning(at, Kind::UnscaledIndex, message)
        .related(setter, "X is set here")
        .help(format!("write `{name},{meant}`"))
        .fix(at.with_mode(meant))
        .covers_line(setter)
        .covers_symbol();
    Some(suspect)
}

/// The mode that would index the operand, if that is an array or a pointer.
fn indexed_mode(at: Line) -> Option<Mode> {
    match (at.mode(), at.meaning()) {
        (Mode::Direct, _) if at.global()?.size() > 2 => Some(Mode::Indexed),
        (Mode::Stack, Meaning::Local { shape, .. }) if shape.are_several() => {
            Some(Mode::StackIndexed)
        }
        (Mode::Stack | Mode::StackDeferred, _) if at.is_used(&[Use::AsPointer]) => {
            Some(Mode::StackDeferredIndexed)
        }
        (Mode::Stack, _) if at.is_used(&[Use::WordIndexed, Use::ByteIndexed]) => {
            Some(Mode::StackIndexed)
        }
        _ => None,
    }
}

/// A loop steps its counter in X, which it doubled for an element and has not loaded again.
///
/// ```pep
/// ASLX
/// DECI list,x
/// ADDX 1,i             ;LDWX with the counter should come first
/// CPWX 3,i
/// ```
///
/// Quiet if the result is used as an index, since it then picks the low byte of the element.
fn counter_still_doubled(at: Line) -> Option<Suspect> {
    if !steps_x_by_one(at) {
        return None;
    }
    let (next, x) = (at.next()?, at.held(Register::X));
    let is_used_index = x.parity == Parity::Even && x.is_spent && x.constant.is_none();
    let is_counter =
        next.stores() || next.jumps() || next.does_to(Compute::CompareWord, Register::X);
    if !is_used_index || !is_counter || next.mode().uses_index() {
        return None;
    }

    let writers = std::iter::successors(x.writer, |it| it.held(Register::X).writer);
    let doubling = writers
        .take(LONGEST_SETUP)
        .find(|it| it.does(Compute::ShiftLeft))?;
    let mut between = doubling
        .after()
        .take(LONGEST_USE)
        .take_while(|&it| it != at);
    between.find(|it| it.mode().uses_index() && it.width() == Width::Word)?;

    let message = "X is still doubled, so this does not step the counter by 1";
    let suspect = Suspect::warning(at, Kind::RegisterOverwritten, message)
        .related(doubling, "doubled here")
        .help("load the counter again first, or undo the doubling with ASRX");
    Some(suspect)
}
