//! Looking into a running program by the names in its source.

mod allocations;
mod changes;
mod cpu_part;
mod evaluate;
mod expression;
mod frames;
mod names;
mod show;
mod signature;
mod variable;

pub use allocations::{Allocations, Block, Slot};
pub use cpu_part::CpuPart;
pub use evaluate::{EvalError, Scope, Value};
pub use expression::{Expression, SyntaxError};
pub use frames::{Frame, Named, Storage};
pub use names::Reading;
pub use signature::ResultPlaces;
pub use variable::Variable;
