//! The answer to a question that could otherwise be guessed.

/// Whose file this is, which file is the program, which row is theirs.
///
/// A doubt holds its reason and no value, and there is no `unwrap` and no
/// default. So nothing can be graded or filled in from a doubt.
#[must_use]
#[derive(Clone, Debug, PartialEq)]
pub enum Certainty<T, Why> {
    Sure(T),
    InDoubt(Why),
}

impl<T, Why> Certainty<T, Why> {
    pub fn sure(&self) -> Option<&T> {
        match self {
            Self::Sure(value) => Some(value),
            Self::InDoubt(_) => None,
        }
    }

    pub fn doubt(&self) -> Option<&Why> {
        match self {
            Self::Sure(_) => None,
            Self::InDoubt(why) => Some(why),
        }
    }
}

/// So that a decision can be made with `?`, and given out as what it is.
impl<T, Why> From<Result<T, Why>> for Certainty<T, Why> {
    fn from(result: Result<T, Why>) -> Self {
        result.map_or_else(Self::InDoubt, Self::Sure)
    }
}
