//! What the page and the editors ask about microcode.
//!
//! A run of microcode is short, and the same every time. So the page keeps no session: it
//! names a [`MicroCase`] and a place, and gets that [`MicroMoment`] of the text as it is now.

mod moment;
mod report;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use moment::{CyclePlace, MicroMoment};
pub use report::MicroReport;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::diagnostic::Source;
use crate::grade::{Spec, Worth};
use crate::micro::{
    Bus, ClaimError, Condition, Quirks, Scenario, ScenarioError, Setting, Test, UnitSide,
    parse_conditions,
};

/// All beside the microcode itself that a run of it depends on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MicroCase {
    title: String,
    /// Each is the items of a Unit line.
    pre: String,
    post: String,
    /// For a file whose signals fit both.
    pub(super) bus: Bus,
    pub(super) quirks: bool,
}

#[derive(Debug, Error)]
pub enum MicroError {
    #[error("the test cannot be read: {0}")]
    BadCase(String),
    #[error("the bus has 1 or 2 bytes, not {0}")]
    BadBus(i64),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error(transparent)]
    Claim(#[from] ClaimError),
}

/// A bus as a setting gives it: 1 or 2.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "i64")]
pub(super) struct BusWidth {
    pub bus: Bus,
}

impl TryFrom<i64> for BusWidth {
    type Error = MicroError;

    fn try_from(bytes: i64) -> Result<Self, MicroError> {
        let bus = Bus::of_width(bytes).ok_or(MicroError::BadBus(bytes))?;
        Ok(Self { bus })
    }
}

impl MicroCase {
    fn new(title: String, test: &Test, bus: Bus, quirks: bool) -> Self {
        let list = |conditions: &[Condition]| Setting::list(conditions.iter().map(|it| it.setting));
        Self {
            title,
            pre: list(&test.pre),
            post: list(&test.post),
            bus,
            quirks,
        }
    }

    /// What to debug for each item of a specification: a case itself, or a check's counterexample.
    /// An item that is no test of microcode has nothing.
    pub(super) fn of_items(spec: &Spec, source: &Arc<Source>) -> Vec<Option<Self>> {
        let program = spec.read_microcode(source);
        let case = |(index, worth): (usize, &Worth)| {
            let program = program.as_ref()?;
            let test = spec.microcode_test(program, index)?;
            // The comparison with an instruction never has the quirks.
            let quirks = spec.setup.quirks && index < spec.cases.len();
            Some(Self::new(worth.name.clone(), &test, program.bus, quirks))
        };
        spec.worths().enumerate().map(case).collect()
    }

    pub(super) fn scenario(&self) -> Result<Scenario, MicroError> {
        let read = |items: &str, side: UnitSide| {
            parse_conditions(items, side).map_err(|error| MicroError::BadCase(error.message))
        };
        let test = Test {
            pre: read(&self.pre, UnitSide::Pre)?,
            post: read(&self.post, UnitSide::Post)?,
        };

        let title = self.title.clone();
        Ok(Scenario::Given { title, test })
    }

    fn quirks(&self) -> Quirks {
        Quirks::all_if(self.quirks)
    }
}
