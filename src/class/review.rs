//! The verdicts on one program, in words for a teacher who reads it.

use serde::{Deserialize, Serialize};

use crate::grade::{Graded, Item, Spec, rounded};

/// It is kept from the grading, since running the cases again may take seconds.
#[derive(Deserialize, Serialize)]
pub struct Review {
    pub can_run: bool,
    pub verdicts: Vec<ItemVerdict>,
}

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

impl Review {
    pub(super) fn of(spec: &Spec, graded: &Graded) -> Self {
        let verdicts = graded.items(spec).map(|item| ItemVerdict {
            name: item.worth.name.clone(),
            passed: item.passed(),
            points: rounded(item.points()),
            worth: item.worth.points,
            reason: item.reason(),
            explanation: item.explanation(),
            input: input_to_debug(item),
        });

        Self {
            can_run: graded.rejection.is_none(),
            verdicts: verdicts.collect(),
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
