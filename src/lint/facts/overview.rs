//! What is true of the program as a whole. It is gathered once, so that no lint searches the
//! program for each line.

use std::collections::{HashMap, HashSet};

use super::{Facts, Line, LineId};
use crate::flow::Meaning;
use crate::isa::{Address, Compute, Mode, Operation, Parts, Register, Trap, Width};

/// A way of reaching memory by mode `d`.
#[derive(PartialEq, Eq, Hash)]
struct DirectUse {
    address: Address,
    width: Width,
    stores: bool,
}

#[derive(Default)]
pub(super) struct Overview {
    first_direct_uses: HashMap<DirectUse, LineId>,
    /// The operand specifiers of the instructions that read memory.
    read_specifiers: HashSet<u16>,
    follows_pointers: bool,
    stores_through_pointers: bool,
    prints: bool,
    stores_a_doubled_value: bool,
    highest_counted_address: Option<Address>,
}

impl Overview {
    fn of(facts: &Facts) -> Self {
        let mut overview = Self::default();
        for at in facts.reachable() {
            overview.follows_pointers |= at.goes_through_pointer();
        }
        for at in facts.instructions() {
            overview.note(at);
        }
        overview
    }

    fn note(&mut self, at: Line) {
        if at.mode() == Mode::Direct && !at.is_trap(Trap::StringOutput) {
            let direct = DirectUse {
                address: at.target(),
                width: at.width(),
                stores: at.stores(),
            };
            self.first_direct_uses.entry(direct).or_insert(at.id());
        }
        if at.mode() != Mode::Immediate && !at.stores() {
            self.read_specifiers.insert(at.value());
        }
        if is_counted_by_hand(at) {
            self.highest_counted_address = self.highest_counted_address.max(Some(at.target()));
        }

        let has_known_place = at.global().is_some() && !at.mode().is_deferred()
            || matches!(at.mode(), Mode::Direct | Mode::Stack);
        self.stores_through_pointers |= at.stores() && !has_known_place;
        self.stores_a_doubled_value |=
            (at.doubles() || at.does(Compute::RotateLeft)) && !is_only_an_index(at);
        self.prints |= match at.operation() {
            Operation::Trap(trap) => !matches!(trap, Trap::Nothing | Trap::DecimalInput),
            _ => at.prints_character(),
        };
    }
}

/// Whether what an instruction leaves in X picks the next one's element, and is used no further.
fn is_only_an_index(at: Line) -> bool {
    let picks_element =
        |next: Line| next.mode().uses_index() && !next.is_read_later(Parts::low(Register::X));
    at.register() == Some(Register::X) && at.next().is_some_and(picks_element)
}

/// Whether the operand is a number that stands for a place in the program.
fn is_counted_by_hand(at: Line) -> bool {
    if at.is_named() || at.literal().is_none() {
        return false;
    }
    let Some(hit) = at.facts.line_at(at.target()) else {
        return false;
    };

    match at.mode() {
        _ if at.jumps() => true,
        Mode::Direct | Mode::Indirect => at.is_hex() || at.meaning() != Meaning::Constant,
        Mode::Indexed => at.is_hex() && !hit.is_instruction(),
        _ => false,
    }
}

impl Line<'_> {
    /// Whether its operand is found by an address in memory or in X.
    pub fn goes_through_pointer(self) -> bool {
        self.mode().is_deferred() || self.mode() == Mode::Indexed && self.global().is_none()
    }
}

impl Facts<'_> {
    fn overview(&self) -> &Overview {
        self.overview.get_or_init(|| Overview::of(self))
    }

    /// The first instruction that reads a byte or a word at `address` by mode `d`.
    pub fn direct_read(&self, address: Address, width: Width) -> Option<Line<'_>> {
        self.first_direct_use(DirectUse {
            address,
            width,
            stores: false,
        })
    }

    /// The first instruction that stores a byte or a word at `address` by mode `d`.
    pub fn direct_store(&self, address: Address, width: Width) -> Option<Line<'_>> {
        self.first_direct_use(DirectUse {
            address,
            width,
            stores: true,
        })
    }

    /// Whether some instruction stores a byte or a word at `address` by mode `d`.
    pub fn is_stored_to(&self, address: Address) -> bool {
        let store = |width| self.direct_store(address, width);
        store(Width::Byte).or(store(Width::Word)).is_some()
    }

    fn first_direct_use(&self, direct: DirectUse) -> Option<Line<'_>> {
        let &id = self.overview().first_direct_uses.get(&direct)?;
        Some(self.line(id))
    }

    /// Whether some instruction that reads memory has this operand specifier.
    pub fn is_read(&self, address: Address) -> bool {
        self.overview().read_specifiers.contains(&address.0)
    }

    pub fn follows_pointers(&self) -> bool {
        self.overview().follows_pointers
    }

    /// Whether some store goes to a place that is known only when it runs.
    pub fn stores_through_pointers(&self) -> bool {
        self.overview().stores_through_pointers
    }

    pub fn stores_a_doubled_value(&self) -> bool {
        self.overview().stores_a_doubled_value
    }

    /// Whether the program has any output.
    pub fn prints(&self) -> bool {
        self.overview().prints
    }

    /// Whether the bytes from `start` on can move, which they cannot if some instruction knows one
    /// by its number.
    pub(super) fn can_move_from(&self, start: Address) -> bool {
        let highest = self.overview().highest_counted_address;
        highest.is_none_or(|highest| highest < start)
    }
}
