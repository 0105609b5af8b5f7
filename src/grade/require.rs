//! What output cannot show: which routines were really called, and whether any recursed.

use std::collections::BTreeMap;

use super::spec_file::Requirements;
use crate::check::Finding;
use crate::diagnostic::Diagnostic;
use crate::image::Image;
use crate::isa::{Address, Operation};
use crate::machine::{Call, State, Step};
use crate::text::excerpt;

/// The conduct of one run.
pub struct Conduct<'r> {
    require: &'r Requirements,
    /// The required routines that have not been called yet, with their addresses if they exist.
    uncalled: Vec<(&'r str, Option<Address>)>,
    depths: BTreeMap<Address, usize>,
    recursion: Option<Call>,
    finding: Option<Finding>,
}

impl Requirements {
    pub fn needs_watching(&self) -> bool {
        self.recursion.is_some() || !self.calls.is_empty() || self.clean
    }
}

impl<'r> Conduct<'r> {
    pub fn new(require: &'r Requirements, image: &Image) -> Self {
        let address = |name: &str| image.program.as_ref()?.address_of(name);
        let uncalled = require.calls.iter().map(|name| (name.as_str(), address(name))).collect();
        Self { require, uncalled, depths: BTreeMap::new(), recursion: None, finding: None }
    }

    #[inline]
    pub fn observe(&mut self, step: &Step, state: &State, finding: Option<Finding>) {
        if self.finding.is_none() {
            self.finding = finding;
        }
        if step.operation != Operation::Call || state.calls.in_trap_handler() {
            return;
        }
        let Some((call, outer)) = state.calls.live().split_last() else { return };
        self.uncalled.retain(|&(_, address)| address != Some(call.routine));
        // Until there is recursion, a live routine can only be at the depth where it was last entered.
        let last_depth = self.depths.insert(call.routine, outer.len());
        if self.recursion.is_none()
            && last_depth.and_then(|depth| outer.get(depth)).is_some_and(|live| live.routine == call.routine)
        {
            self.recursion = Some(*call);
        }
    }

    pub fn breaches(&self, image: &Image) -> Vec<Diagnostic> {
        let size = self.require.max_bytes.filter(|&most| image.bytes.len() > most).map(|most| {
            Diagnostic::error(format!("the program has {} bytes, and max-bytes allows {most}", image.bytes.len()))
        });
        let recursion = match (self.require.recursion, self.recursion) {
            (Some(true), None) => {
                Some(Diagnostic::error("recursion is required, but no call re-entered a live routine"))
            }
            (Some(false), Some(call)) => {
                let routine = image.name_at(call.routine).unwrap_or("a routine");
                let error =
                    Diagnostic::error(format!("recursion is not allowed, but `{routine}` is called while it is live"));
                Some(Diagnostic { labels: image.label(call.site, "").into_iter().collect(), ..error })
            }
            _ => None,
        };
        let uncalled = self.uncalled.iter().map(|(name, address)| {
            let why = if address.is_some() { "it never was" } else { "the program has no such label" };
            Diagnostic::error(format!("`{}` must be called, but {why}", excerpt(name)))
        });
        let finding = self.finding.filter(|_| self.require.clean).map(|finding| finding.explain(image));
        size.into_iter().chain(recursion).chain(uncalled).chain(finding).collect()
    }
}
