//! `pep9/profile`: the counts and the tree of calls of the run so far.
//!
//! Each request does a slice of the work, so the client asks again until the answer is complete.

use serde::{Deserialize, Serialize};

use super::error::RequestError;
use super::wire::replies::Reply;
use super::{Answer, Debuggee};
use crate::image::Image;
use crate::run::{CallNode, Profile};

/// A browser takes some tens of milliseconds for this many steps.
const STEPS_IN_A_SLICE: u64 = 1 << 19;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ProfileWanted {
    /// The tree shows the call that is live at this step, and its calls from then on.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    tree_from: u64,
}

/// JavaScript has no other numbers, so each count is an `f64`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RunProfile {
    /// Whether it covers all that has run.
    is_complete: bool,
    steps: f64,
    /// Each line that has an instruction.
    lines: Vec<LineCount>,
    mnemonics: Vec<NamedCount>,
    modes: Vec<NamedCount>,
    /// In the order of their starts. The first is the root.
    calls: Vec<TreeCall>,
    /// What to give as `treeFrom` to see the calls around these.
    outer_from: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LineCount {
    line: u32,
    count: f64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct NamedCount {
    name: String,
    count: f64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TreeCall {
    title: String,
    result: Option<String>,
    level: u32,
    start: f64,
    end: Option<f64>,
    /// How many calls under it are not shown, and what to give as `treeFrom` to see them.
    hidden: f64,
    hidden_from: f64,
}

impl Debuggee {
    pub(super) fn profile(&mut self, wanted: ProfileWanted) -> Answer {
        let session = &self.session;
        if session.is_altered() {
            return Err(RequestError::AlteredRun);
        }

        let furthest = *session.history().end();
        let tree_from = wanted.tree_from.min(furthest);
        let is_of_use = |kept: &Profile| kept.tree.from() == tree_from && kept.steps() <= furthest;
        let kept = self.profile.take().filter(is_of_use);
        let mut profile = kept.unwrap_or_else(|| Profile::new(session.image(), tree_from));

        let is_complete = profile.catch_up(session.input(), furthest, STEPS_IN_A_SLICE);
        let answer = RunProfile::of(&profile, session.image(), is_complete);
        self.profile = Some(profile);
        Ok(Reply::Profile(Box::new(answer)))
    }
}

impl RunProfile {
    fn of(profile: &Profile, image: &Image, is_complete: bool) -> Self {
        let statements = image.shown().into_iter().flat_map(|it| &it.statements);
        let lines = statements
            .filter(|statement| statement.is_instruction())
            .map(|statement| LineCount {
                line: statement.line,
                count: profile.times_run(statement.address()) as f64,
            });

        let statistics = &profile.statistics;
        Self {
            is_complete,
            steps: profile.steps() as f64,
            lines: lines.collect(),
            mnemonics: named_counts(statistics.by_mnemonic(&image.setup.mnemonics)),
            modes: named_counts(statistics.by_mode()),
            calls: profile.tree.nodes().iter().map(TreeCall::of).collect(),
            outer_from: profile.tree.outer_from().map(|step| step as f64),
        }
    }
}

fn named_counts(rows: Vec<(&str, u64)>) -> Vec<NamedCount> {
    let named = |(name, count): (&str, u64)| NamedCount {
        name: name.into(),
        count: count as f64,
    };
    rows.into_iter().map(named).collect()
}

impl TreeCall {
    fn of(node: &CallNode) -> Self {
        Self {
            title: node.title.clone(),
            result: node.result.clone(),
            level: node.level as u32,
            start: node.start as f64,
            end: node.end.map(|step| step as f64),
            hidden: node.hidden as f64,
            hidden_from: node.hidden_from as f64,
        }
    }
}
