//! Correct programs in many styles, and the same with one known mistake. A seed decides everything.
//!
//! `invent` makes up a `plan`: a program in a small language like C. `compile` writes that out in
//! some `style`, as a `listing` whose lines know the mistakes that could be made in them.

mod compile;
mod dice;
mod invent;
mod listing;
mod mistake;
mod plan;
mod style;

pub use dice::Dice;
pub use listing::{Listing, Planted};
pub use mistake::Mistake;
pub use plan::Plan;
pub use style::Style;
