//! Looking into a running program by the names in its source.

mod allocations;
mod cpu_part;
mod evaluate;
mod expression;
mod show;

pub use allocations::{Allocations, Slot};
pub use cpu_part::CpuPart;
pub use evaluate::{EvalError, Scope, Value, Variable};
pub use expression::{Expression, SyntaxError};
