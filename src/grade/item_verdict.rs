//! The verdict on one case or check, in words, as the page shows it.

use serde::{Deserialize, Serialize};

use super::{Item, rounded};

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ItemVerdict {
    name: String,
    passed: bool,
    points: f64,
    worth: f64,
    reason: String,
    explanation: String,
    /// The input that it failed on, if running the whole program on that shows the failure.
    input: Option<String>,
}

impl From<Item<'_>> for ItemVerdict {
    fn from(item: Item) -> Self {
        Self {
            name: item.worth.name.clone(),
            passed: item.passed(),
            points: rounded(item.points()),
            worth: item.worth.points,
            reason: item.reason(),
            explanation: item.explanation(),
            input: input_to_debug(item),
        }
    }
}

fn input_to_debug(item: Item) -> Option<String> {
    match item.case {
        Some(case) if case.is_plain_run() => item.input(),
        Some(_) => None,
        None => item.failure()?.check_input.clone(),
    }
}
