//! The findings that any program has while it is only half written.

use crate::diagnostic::Diagnostic;
use crate::lint::Kind;

/// Each is mended by lines that the writer has not come to yet: an ADDSP, a STOP, a use or a store.
const OF_MISSING_LINES: [Kind; 10] = [
    Kind::UnbalancedStack,
    Kind::StackOverflow,
    Kind::ExecutesData,
    Kind::LeavesByBranch,
    Kind::UnreachableCode,
    Kind::EndlessLoop,
    Kind::UnusedResult,
    Kind::RegisterOverwritten,
    Kind::UninitializedRead,
    Kind::ArgumentNotStored,
];

/// Whether `diagnostic` may only follow from work that is not finished.
pub fn may_be_unfinished(diagnostic: &Diagnostic) -> bool {
    let kind = diagnostic.code.parse::<Kind>();
    kind.is_ok_and(|kind| OF_MISSING_LINES.contains(&kind))
}
