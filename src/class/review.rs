//! The verdicts on one program, in words for a teacher who reads it.

use serde::{Deserialize, Serialize};

use crate::grade::{Graded, ItemVerdict, Spec};

/// It is kept from the grading, since running the cases again may take seconds.
#[derive(Deserialize, Serialize)]
pub struct Review {
    pub can_run: bool,
    pub verdicts: Vec<ItemVerdict>,
}

impl Review {
    pub(super) fn of(spec: &Spec, graded: &Graded) -> Self {
        Self {
            can_run: graded.rejection.is_none(),
            verdicts: graded.items(spec).map(ItemVerdict::from).collect(),
        }
    }
}
