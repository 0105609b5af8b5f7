//! What is known of the value in one register, and what is left of that where paths join.

/// Whether a value is fit to index an array of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parity {
    #[default]
    Unknown,
    Even,
    Odd,
    /// It counts in ones.
    Either,
}

impl Parity {
    fn of(number: u16) -> Self {
        if number.is_multiple_of(2) {
            Self::Even
        } else {
            Self::Odd
        }
    }

    fn join(self, other: Self) -> Self {
        if self == other {
            self
        } else if self == Self::Unknown || other == Self::Unknown {
            Self::Unknown
        } else {
            Self::Either
        }
    }

    /// After a constant is added or subtracted.
    pub(super) fn after_step(self, step: u16) -> Self {
        match self {
            _ if step.is_multiple_of(2) => self,
            // An odd step other than 1 is the size of a struct, whose words may lie anywhere.
            _ if step != 1 => Self::Unknown,
            Self::Even => Self::Odd,
            Self::Odd => Self::Even,
            Self::Either | Self::Unknown => self,
        }
    }
}

/// Each fact holds on every path, unless it says otherwise. The default is to know nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held {
    /// The load or CALL that the value goes back to, whatever has been done to it since.
    pub origin: Option<usize>,
    /// The instruction that changed it last.
    pub writer: Option<usize>,
    pub constant: Option<u16>,
    pub parity: Parity,
    /// Nothing has been loaded since the program began.
    pub is_unloaded: bool,
    /// It was loaded as a byte.
    pub is_byte: bool,
    /// It went to the output port after it was loaded.
    pub was_printed: bool,
    /// It has been stored, compared or used as an index since it last changed.
    pub is_spent: bool,
    /// The high byte is known to be 0.
    pub is_small: bool,
    /// After a byte load, on some path: the instruction whose word the high byte is left over from.
    pub leftover: Option<usize>,
    /// On some path: the instruction that made a word which has since been used.
    pub(super) used_word: Option<usize>,
}

impl Held {
    /// The machine starts with 0 in both registers.
    pub(super) fn at_start() -> Self {
        let unloaded = Self {
            is_unloaded: true,
            is_spent: true,
            ..Self::default()
        };
        unloaded.with_constant(Some(0))
    }

    /// A new value, of which only its maker is known.
    pub(super) fn made_by(index: usize) -> Self {
        Self {
            origin: Some(index),
            writer: Some(index),
            ..Self::default()
        }
    }

    /// Sets the constant, and what follows from it. Without one, the parity stays.
    pub(super) fn with_constant(self, constant: Option<u16>) -> Self {
        Self {
            constant,
            parity: constant.map_or(self.parity, Parity::of),
            is_small: constant.is_some_and(fits_a_byte),
            ..self
        }
    }

    /// Notes a word that has been used, whose high byte a byte load would keep by mistake. One that
    /// was loaded and not used is there to give the byte its high half.
    pub(super) fn noting_used_word(self) -> Self {
        let is_word = !self.is_byte && !self.is_small;
        let used_word = match self.writer {
            _ if !self.is_spent => None,
            Some(writer) if is_word => Some(writer),
            _ => self.used_word,
        };
        Self { used_word, ..self }
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self {
            origin: on_both(self.origin, other.origin),
            writer: on_both(self.writer, other.writer),
            constant: on_both(self.constant, other.constant),
            parity: self.parity.join(other.parity),
            is_unloaded: self.is_unloaded && other.is_unloaded,
            is_byte: self.is_byte && other.is_byte,
            was_printed: self.was_printed && other.was_printed,
            is_spent: self.is_spent && other.is_spent,
            is_small: self.is_small && other.is_small,
            leftover: on_either(self.leftover, other.leftover),
            used_word: on_either(self.used_word, other.used_word),
        }
    }
}

pub(super) fn fits_a_byte(number: u16) -> bool {
    u8::try_from(number).is_ok()
}

fn on_both<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<T> {
    if one == other { one } else { None }
}

/// Of two instructions the earlier is kept, so that the answer does not depend on the order of work.
fn on_either(one: Option<usize>, other: Option<usize>) -> Option<usize> {
    one.into_iter().chain(other).min()
}
